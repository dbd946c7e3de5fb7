import copy
import json
from itertools import pairwise

import pytest

from modeling_clio import EventExtractionPipeline, load_pipeline

MODES = ["per_trigger", "per_type"]
TEXT = "Rebels shelled the town."
MIXED = "Gunmen arrested a sniper in the bank and Petra raided Lyon while two pirates murdered soldiers. Ivo drove."


def span(text, phrase):
    return {"text": phrase, "start": text.index(phrase), "end": text.index(phrase) + len(phrase)}


def with_triggers(text, *events):
    return {"text": text, "events": [{"type": name, "trigger": span(text, phrase)} for name, phrase in events]}


def outline(events):
    return [
        (event["type"], event["trigger"], [(a["role"], a["start"], a["end"]) for a in event["arguments"]])
        for event in events
    ]


def test_a_score_power_lowers_one_types_scores(extract, monkeypatch):
    before = extract(MIXED, threshold=0)
    monkeypatch.setattr(extract.model.config, "score_powers", {"Attack": 3})
    expected = [event["score"] ** (3 if event["type"] == "Attack" else 1) for event in before]
    assert [event["score"] for event in extract(MIXED, threshold=0)] == pytest.approx(expected, abs=1e-3)
    assert expected != [event["score"] for event in before]


def test_an_event_has_the_fields_of_the_record_format(extract):
    (event,) = json.loads(json.dumps(extract("\n  " + TEXT)))
    scores = [item.pop("score") for item in (event, *event["arguments"])]
    assert all(0.5 < score <= 1 for score in scores)
    assert event == {
        "type": "Attack",
        "trigger": {"text": "shelled", "start": 10, "end": 17},
        "arguments": [
            {"role": "Attacker", "text": "Rebels", "start": 3, "end": 9},
            {"role": "Target", "text": "town", "start": 22, "end": 26},
        ],
    }


@pytest.mark.parametrize("mode", MODES)
def test_a_text_without_words_has_no_events(untrained, mode):
    assert untrained[mode]("", threshold=0) == []
    assert untrained[mode](["", " \n\u200b"], threshold=0) == [[], []]


def test_lists_iterators_and_documents_keep_their_order(extract, training_documents):
    texts = ["", *(document["text"] for document in training_documents), ""]
    alone = [outline(extract(text)) for text in texts]
    assert [len(events) for events in alone] == [0, 1, 2, 1, 2, 2, 0, 0]
    for inputs in (texts, tuple(texts), iter(texts), [{"text": text} for text in texts]):
        assert [outline(events) for events in extract(inputs)] == alone
    assert extract([]) == []


@pytest.mark.parametrize("mode", MODES)
def test_the_batch_size_changes_nothing_in_a_long_text(untrained, mode):
    one_by_one, together = (
        untrained[mode](MIXED * 4, threshold=0, argument_threshold=0, batch_tokens=size) for size in (1, 4096)
    )
    assert outline(one_by_one) == outline(together) != []


def test_every_word_of_a_long_text_can_be_a_trigger_and_none_twice(fresh):
    model, processor = fresh()
    model.head.trigger_scorer.weight.data.zero_()
    text = " ".join(["town"] * 100)
    events = EventExtractionPipeline(model=model, processor=processor, device="cpu")(
        text, threshold=0, argument_threshold=0
    )
    assert [event["trigger"]["start"] for event in events] == list(range(0, 500, 5))


def test_a_higher_threshold_only_takes_away(extract):
    found = []
    for threshold in (0, 0.001, 0.1, 0.5, 0.9, 0.999, 1):
        events = extract(MIXED, threshold=threshold, argument_threshold=threshold)
        assert all(item["score"] >= threshold for event in events for item in (event, *event["arguments"]))
        found.append({(name, at["start"], item) for name, at, items in outline(events) for item in (None, *items)})
    assert all(higher <= lower for lower, higher in pairwise(found))
    assert len(set(map(len, found))) >= 4


def test_a_higher_threshold_only_takes_away_types(untrained):
    events = untrained["per_type"](MIXED, threshold=0)
    middle = sum(sorted(event["score"] for event in events)[1:3]) / 2
    kept = [event["type"] for event in untrained["per_type"](MIXED, threshold=middle)]
    assert kept == [event["type"] for event in events if event["score"] > middle]
    assert len(kept) == 2


def test_thresholds_come_from_the_call_then_the_pipeline_then_the_config(tiny_model_dir, extract):
    loose = load_pipeline(tiny_model_dir, device="cpu", threshold=0, backend="torch")
    config = extract.model.config
    assert loose(MIXED) == extract(MIXED, threshold=0) != extract(MIXED)
    assert loose(MIXED, threshold=config.event_threshold, argument_threshold=config.argument_threshold) == extract(
        MIXED
    )


def test_given_positions_are_typed_and_nothing_else_is_found(extract):
    text = "Police arrested two men in Lyon after gunmen stormed a bank."
    document = with_triggers(text, ("Die", "stormed"), ("Arrest", "stormed"))
    assert outline(extract(document, given="positions")) == [
        ("Attack", span(text, "stormed"), [("Attacker", 38, 44), ("Target", 55, 59)])
    ]


@pytest.mark.parametrize("mode", MODES)
def test_a_given_position_stands_at_any_threshold(untrained, mode):
    assert len(untrained[mode](with_triggers(TEXT, ("Die", "the")), given="positions", threshold=1)) == 1


@pytest.mark.parametrize("mode", MODES)
def test_given_triggers_keep_their_type_and_their_exact_span(untrained, schema, mode):
    text = "the town " * 30 + TEXT
    document = with_triggers(text, ("Die", "the town " * 20), ("Arrest", "hell"), ("Attack", "hell"))
    before = copy.deepcopy(document)
    events = untrained[mode](document, given="triggers", argument_threshold=0)

    assert [{"type": event["type"], "trigger": event["trigger"]} for event in events] == before["events"]
    assert [{a["role"] for a in event["arguments"]} for event in events] == [set(schema[e["type"]]) for e in events]
    assert document == before


@pytest.mark.parametrize("mode", MODES)
def test_a_given_type_that_the_model_lacks_is_kept_with_a_warning(untrained, caplog, mode):
    events = untrained[mode](with_triggers(TEXT, ("Wedding", "shelled")), given="triggers", argument_threshold=0)
    assert outline(events) == [("Wedding", span(TEXT, "shelled"), [])]
    assert "1 given events have a type that the model does not know" in caplog.text


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("given", ["positions", "triggers"])
def test_nothing_given_gives_nothing(untrained, mode, given):
    assert untrained[mode]({"text": TEXT, "events": []}, given=given, threshold=0) == []


def test_a_model_that_weights_by_trigger_asks_for_one(fresh, paper_settings):
    model, processor = fresh(**paper_settings, trigger_weighting=True)
    with pytest.raises(ValueError, match="needs given positions"):
        EventExtractionPipeline(model=model, processor=processor, device="cpu")(TEXT)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"threshold": 1.5}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"argument_threshold": "high"}, "from 0 to 1"),
        ({"given": "types"}, "positions or triggers"),
        ({"treshold": 0.5}, "treshold"),
        ({"batch_tokens": "many"}, "batch_tokens"),
        ({"batch_tokens": -1}, "batch_tokens"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(extract, parameters, cause):
    with pytest.raises(ValueError, match=cause):
        extract(TEXT, **parameters)


@pytest.mark.parametrize("inputs", [None, 7, b"bytes", [TEXT, None], {"body": TEXT}, [[TEXT]]], ids=str)
def test_what_is_not_text_is_refused(extract, inputs):
    with pytest.raises(ValueError, match="expected a string"):
        extract(inputs)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (None, "has no events"),
        ([{"type": "Attack", "trigger": None}], "no trigger"),
        ([{"type": "Attack", "trigger": {"start": 7, "end": 99}}], "no trigger inside its text"),
        ([{"type": "Attack", "trigger": {"start": 6, "end": 7}}], "holds no word"),
        ([{"trigger": {"start": 7, "end": 14}}], "has no type"),
        ([{"type": "Attack", "trigger": {"text": "shelled"}}], "no trigger"),
        ([{"type": "Attack", "trigger": "shelled"}], "no trigger"),
    ],
    ids=["no events", "null", "outside", "a space", "no type", "no offsets", "a string"],
)
def test_a_bad_given_trigger_is_refused(extract, events, cause):
    with pytest.raises(ValueError, match=cause):
        extract({"id": "a", "text": TEXT, "events": events}, given="triggers")
