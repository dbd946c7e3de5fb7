import pytest

from modeling_clio import score_documents
from modeling_clio.model.documents_clio import digest_of, span_of

TEXT = "abcdefghij"


def documents(field, values):
    """The mention at each letter has that value in the field. "-" leaves the mention out, and None the field."""
    events = [
        {"type": "Any", "trigger": span_of(TEXT, at, at + 1), "arguments": []} | ({field: value} if value else {})
        for at, value in enumerate(values)
        if value != "-"
    ]
    return [{"id": "a", "text": TEXT, "events": events}]


def added(gold, predictions):
    return dict(list(score_documents(gold, predictions).items())[12:])


def test_b_cubed_over_the_mentions_found():
    # By mention, precision is 1, 1, 1/3, 2/3, 2/3 and recall 2/3, 2/3, 1/3, 1, 1.
    scores = added(documents("record", "xxxyyy"), documents("record", "ppqqq-"))
    assert scores == pytest.approx(
        dict.fromkeys(["b3_precision", "b3_recall", "b3_f1"], 11 / 15) | {"b3_coverage": 5 / 6}
    )


def test_predictions_without_records_are_merged():
    scores = added(documents("record", "xxx"), documents("status", ["happened", "happened", "negated"]))
    assert (scores["b3_precision"], scores["b3_recall"]) == pytest.approx((1, 5 / 9))


def test_the_readers_records_hold_within_a_document_and_what_it_rejected_is_not_found():
    gold, predictions = documents("record", "xxy"), documents("record", ["p", "p", None])
    for event in predictions[0]["events"]:
        event["read_as"] = digest_of(event)
    other_gold = documents("record", "z--")[0] | {"id": "b"}
    other = {"id": "b", "text": TEXT, "events": predictions[0]["events"][:1]}
    scores = added([*gold, other_gold], [*predictions, other])
    assert (scores["b3_f1"], scores["b3_coverage"]) == (1, 3 / 4)


def test_status_is_judged_where_the_gold_has_one():
    gold = documents("status", ["happened", "negated", "possible", "possible", None, "happened"])
    scores = added(gold, documents("status", ["possible", "possible", "possible", None, "negated", None]))
    assert (scores["status_accuracy"], scores["not_happened_f1"], scores["negated_recall"]) == pytest.approx(
        (0.4, 2 / 3, 0)
    )


def test_a_date_must_be_exactly_the_golds():
    def dated(*values):
        return documents("time", [span_of(TEXT, 9, 10) | {"value": value} for value in values])

    scores = added(dated("2020-01-02", "2020-01-02", "2020", None), dated("2020-01-02", "2020-01", None, "1999"))
    assert scores == pytest.approx({"date_precision": 1 / 2, "date_recall": 1 / 3, "date_f1": 2 / 5})
