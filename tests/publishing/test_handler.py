import json
import runpy

import pytest
import transformers

from modeling_clio import load_pipeline

ATTACK = "Rebels shelled the town."


@pytest.fixture(scope="module")
def build(exported_dir):
    """The exported handler on the package's pipeline. test_portability.py has it load the folder's own code."""
    extract = load_pipeline(exported_dir, backend="torch")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transformers, "pipeline", lambda *_, **__: extract)
        handler_class = runpy.run_path(str(exported_dir / "handler.py"))["EndpointHandler"]
    return lambda: handler_class(str(exported_dir))


@pytest.fixture
def handler(build, monkeypatch):
    monkeypatch.delenv("CLIO_OUTPUT", raising=False)
    return build()


def marks(text, spans):
    assert all(span.keys() == {"entity_group", "score", "word", "start", "end"} for span in spans)
    assert all(text[span["start"] : span["end"]] == span["word"] and 0 < span["score"] <= 1 for span in spans)
    return [(span["word"], span["entity_group"]) for span in json.loads(json.dumps(spans))]


def test_events_are_the_default_for_one_text_or_several(handler):
    (event,) = handler({"inputs": ATTACK})
    assert (event["type"], [argument["text"] for argument in event["arguments"]]) == ("Attack", ["Rebels", "town"])
    assert handler({"inputs": ["", {"text": ATTACK}], "parameters": None})[0] == []
    assert [len(events) for events in handler({"inputs": [ATTACK]})] == [1]
    assert handler({"inputs": []}) == []


def test_thresholds_and_given_triggers_reach_the_model(handler):
    assert handler({"inputs": ATTACK, "parameters": {"threshold": 1}}) == []
    assert handler({"inputs": ATTACK, "parameters": {"argument_threshold": 1}})[0]["arguments"] == []
    document = {"text": ATTACK, "events": [{"type": "Die", "trigger": {"start": 19, "end": 23}}]}
    (event,) = handler({"inputs": document, "parameters": {"given": "triggers"}})
    assert (event["type"], event["trigger"]["text"]) == ("Die", "town")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ATTACK, [("Rebels", "Attacker"), ("shelled", "Attack"), ("town", "Target")]),
        (
            "Mara drove a Kestrel van north.",
            [
                ("Mara", "Passenger, Transporter"),
                ("drove", "Transport"),
                ("Kestrel", "Vehicle"),
                ("van", "Origin, Vehicle"),
            ],
        ),
    ],
)
def test_the_widgets_spans_never_overlap_and_lose_no_label(handler, text, expected):
    assert marks(text, handler({"inputs": text, "parameters": {"output": "token-classification"}})) == expected
    assert marks(text, handler({"inputs": text, "parameters": {"aggregation_strategy": "simple"}})) == expected


def test_rows_come_back_unless_cells_is_false(handler, tiny_reader_dir, table_schema):
    handler.extract = load_pipeline(tiny_reader_dir, backend="torch")
    parameters = {"schema": table_schema, "threshold": 1, "argument_threshold": 0}
    (event,) = handler({"inputs": ATTACK, "parameters": parameters})
    assert [cell["role"] for cell in event["row"]["cells"]] == ["Attacker", "Target"]
    assert handler({"inputs": ATTACK, "parameters": parameters | {"cells": False}}) == []
    spans = handler({"inputs": ATTACK, "parameters": parameters | {"output": "token-classification"}})
    filled = {cell["role"] for cell in event["row"]["cells"] if cell["values"]}
    assert {role for span in spans for role in span["entity_group"].split(", ")} == filled != set()


def test_the_environment_sets_the_output_of_a_request_without_parameters(build, monkeypatch):
    monkeypatch.setenv("CLIO_OUTPUT", "token-classification")
    assert marks(ATTACK, build()({"inputs": ATTACK}))[0] == ("Rebels", "Attacker")
    assert build()({"inputs": ATTACK, "parameters": {"output": "events"}})[0]["type"] == "Attack"
    monkeypatch.setenv("CLIO_OUTPUT", "spans")
    with pytest.raises(ValueError, match="CLIO_OUTPUT must be events or token-classification"):
        build()


@pytest.mark.parametrize(
    ("request_body", "cause"),
    [
        ({"text": ATTACK}, "a request must be"),
        (ATTACK, "a request must be"),
        ({"inputs": None}, "an input must be a text"),
        ({"inputs": [ATTACK, 7]}, "an input must be a text.*not 7"),
        ({"inputs": ATTACK, "parameters": []}, "parameters must be an object"),
        ({"inputs": ATTACK, "parameters": {"treshold": 0.5}}, "unknown parameter 'treshold'"),
        ({"inputs": ATTACK, "parameters": {"threshold": "0.5"}}, "threshold must be a number"),
        ({"inputs": ATTACK, "parameters": {"threshold": True}}, "threshold must be a number"),
        ({"inputs": ATTACK, "parameters": {"argument_threshold": 50}}, "argument_threshold must be a number"),
        ({"inputs": ATTACK, "parameters": {"schema": "wikievents"}}, "schema must be an object"),
        ({"inputs": ATTACK, "parameters": {"schema": ["Attack"]}}, "schema must be an object"),
        ({"inputs": ATTACK, "parameters": {"schema": {}}}, "schema must"),
        ({"inputs": ATTACK, "parameters": {"schema": {"Recall": ["Company"]}}}, "cannot take another schema"),
        ({"inputs": ATTACK, "parameters": {"cells": "no"}}, "cells must be true or false"),
        ({"inputs": ATTACK, "parameters": {"output": "csv"}}, "output must be events or"),
        ({"inputs": ATTACK, "parameters": {"given": "positions"}}, "each input needs"),
        ({"inputs": {"text": ATTACK, "events": [{"trigger": {}}]}, "parameters": {"given": "positions"}}, "needs"),
        ({"inputs": {"text": ATTACK, "events": []}, "parameters": {"given": "all"}}, "given must be positions"),
    ],
)
def test_a_bad_request_names_its_cause(handler, request_body, cause):
    with pytest.raises(ValueError, match=cause):
        handler(request_body)
