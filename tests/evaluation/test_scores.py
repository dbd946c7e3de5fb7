import pytest

from modeling_clio.errors import ClioError
from modeling_clio.evaluation.scores import Comparison, Item, items, score_documents
from modeling_clio.model.documents_clio import span_of

TEXT = "abcdefghij"


def event(event_type, trigger, *arguments, score=None):
    """Each span is one letter. An argument is (role, position) or (role, position, score)."""
    record = {
        "type": event_type,
        "trigger": None if trigger is None else span_of(TEXT, trigger, trigger + 1),
        "arguments": [
            {"role": role, **span_of(TEXT, start, start + 1), **({"score": rest[0]} if rest else {})}
            for role, start, *rest in arguments
        ],
    }
    return record if score is None else {**record, "score": score}


def document(name, *events):
    return {"id": name, "text": TEXT, "events": list(events)}


GOLD = [
    document("a", event("Attack", 0, ("Target", 5)), event("Attack", 1, ("Target", 5), ("Place", 6))),
    document("b", event("Die", 2, ("Victim", 7))),
]
PREDICTIONS = [
    document("b", event("Sale", 2, ("Victim", 7, 0.1), score=0.1)),
    document(
        "a",
        event("Attack", 0, ("Target", 5, 1.0), ("Place", 6, 0.8), score=0.9),
        event("Attack", 3, score=0.85),
        event("Meet", 4, score=0.6),
    ),
]


def test_each_measure_against_counts_made_on_paper():
    # Correct, predicted and gold: ed 1, 3, 2; eae 2, 3, 3; trigger 1, 4, 3; argument 1, 3, 4.
    assert score_documents(GOLD, PREDICTIONS) == pytest.approx(
        {"ed_precision": 1 / 3, "ed_recall": 1 / 2, "ed_f1": 2 / 5}
        | {"eae_precision": 2 / 3, "eae_recall": 2 / 3, "eae_f1": 2 / 3}
        | {"trigger_precision": 1 / 4, "trigger_recall": 1 / 3, "trigger_f1": 2 / 7}
        | {"argument_precision": 1 / 3, "argument_recall": 1 / 4, "argument_f1": 2 / 7}
    )


def test_breakdowns_cover_the_types_and_roles_of_the_gold():
    scores = score_documents(GOLD, PREDICTIONS, per_type=True)
    assert {key.split("/")[0] for key in scores if "/" in key} == {"Attack", "Die"}
    assert (scores["Attack/eae_f1"], scores["Attack/argument_f1"], scores["Die/ed_f1"]) == (1, 0.4, 0)
    assert Comparison(GOLD, PREDICTIONS).role_f1() == {"Attack": {"Place": 1, "Target": 1}, "Die": {"Victim": 0}}


def test_precision_by_score_band():
    bands = Comparison(GOLD, PREDICTIONS).precision_by_score_band()
    assert bands["events"] == [(0, 0.2, 1, 0), (0.2, 0.4, 0, 0), (0.4, 0.6, 0, 0), (0.6, 0.8, 1, 0), (0.8, 1, 2, 0.5)]
    assert [(band.predicted, band.precision) for band in bands["arguments"]] == [(1, 0), *[(0, 0)] * 3, (2, 0.5)]


def test_records_without_triggers_count_for_ed_and_eae_alone():
    records = [document("a", event("Attack", None, ("Place", 6, 0.9), score=0.9)), document("b")]
    assert items(records[0], "eae") == {Item("a", "Attack", role="Place", span=(6, 7))}
    scores = score_documents(GOLD, records)
    assert (scores["ed_precision"], scores["eae_precision"], scores["trigger_f1"], scores["argument_f1"]) == (
        1,
        1,
        0,
        0,
    )
    assert Comparison(GOLD, records).precision_by_score_band()["arguments"][-1] == (0.8, 1, 1, 1)


def test_a_repeated_prediction_counts_once():
    doubled = [{**record, "events": record["events"] * 2} for record in PREDICTIONS]
    assert score_documents(GOLD, doubled) == score_documents(GOLD, PREDICTIONS)


def test_a_document_with_no_prediction_is_missed(caplog):
    scores = score_documents(GOLD, GOLD[:1])
    assert (scores["trigger_precision"], scores["trigger_recall"]) == (1, 2 / 3)
    assert '1 of 2 gold documents have no prediction, the first being "b"' in caplog.text
    assert set(score_documents(GOLD, []).values()) == {0}


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        ([*GOLD, document("c")], 'not in the gold, the first being "c"'),
        ([{**GOLD[0], "text": TEXT + "!"}], "one text in the gold and another"),
        (GOLD * 2, "repeated in the predictions"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(predictions, cause):
    with pytest.raises(ClioError, match=cause):
        score_documents(GOLD, predictions)
