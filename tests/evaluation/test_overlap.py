import pytest

from modeling_clio.evaluation.overlap import overlap_scores
from modeling_clio.model.documents_clio import span_of

TEXT = "abcdefghijklmnopqrst"


def document(*events):
    """An event is (type, start, end, (role, start, end), ...)."""
    listed = [
        {
            "type": name,
            "trigger": span_of(TEXT, start, end),
            "arguments": [{"role": role, **span_of(TEXT, *span)} for role, *span in arguments],
        }
        for name, start, end, *arguments in events
    ]
    return [{"id": "a", "text": TEXT, "events": listed}]


def test_a_span_matches_once_and_only_in_its_type_and_role():
    gold = document(("Die", 0, 4, ("Victim", 10, 12), ("Victim", 13, 15), ("Place", 16, 18)), ("Die", 6, 8))
    found = document(("Die", 1, 2, ("Victim", 10, 15), ("Killer", 16, 18)), ("Die", 3, 6), ("Sale", 6, 8))
    scores = overlap_scores(gold, found)
    assert (scores["overlap_trigger_precision"], scores["overlap_trigger_recall"]) == pytest.approx((1 / 3, 1 / 2))
    assert (scores["overlap_argument_precision"], scores["overlap_argument_recall"]) == pytest.approx((1 / 2, 1 / 3))


def test_a_wide_span_leaves_a_narrow_one_its_only_match():
    gold, found = document(("Die", 0, 4), ("Die", 3, 8)), document(("Die", 0, 4), ("Die", 1, 2))
    assert overlap_scores(gold, found)["overlap_trigger_f1"] == 1


def test_an_argument_of_another_trigger_is_wrong():
    gold, found = document(("Die", 0, 2, ("Victim", 10, 12))), document(("Die", 4, 6, ("Victim", 10, 12)))
    assert overlap_scores(gold, found)["overlap_argument_f1"] == 0
