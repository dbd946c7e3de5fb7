import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_clio import load_documents, read_rules, read_schema
from modeling_clio.evaluation.scores import Comparison
from modeling_clio.evaluation.shared_task import task1_counts
from modeling_clio.formats.validation import check_document
from modeling_clio.model.documents_clio import span_of
from modeling_clio.model.nesting_clio import build_trees

# Each character is a word: proteins in capitals, and triggers in lower case.
TEXT = "ABrsbCDeF"
PROTEINS = [span_of(TEXT, place, place + 1) for place, letter in enumerate(TEXT) if letter.isupper()]
TYPES = {"r": "Regulation", "s": "Positive_regulation", "b": "Binding", "e": "Gene_expression"}
SCHEMA, RULES = read_schema("ge11"), read_rules("ge11")


def span(letter):
    return span_of(TEXT, TEXT.index(letter), TEXT.index(letter) + 1)


def flat(trigger, themes="", causes="", score=0.9):
    pairs = [*(("Theme", letter) for letter in themes), *(("Cause", letter) for letter in causes)]
    arguments = [{"role": role, **span(letter), "score": score} for role, letter in pairs]
    return {"type": TYPES[trigger], "trigger": span(trigger), "arguments": arguments}


def written(*triggers, rules=RULES):
    events = {event["id"]: event for event in build_trees(list(triggers), PROTEINS, SCHEMA, rules)}

    def tree(event):
        fillers = [tree(events[one["event"]]) if "event" in one else one["text"] for one in event["arguments"]]
        return f"{event['trigger']['text']}({' '.join(fillers)})"

    return sorted(map(tree, events.values()))


def test_splits_multiply_up_a_tree_of_three_levels():
    assert written(flat("r", "s", "A"), flat("s", "e"), flat("e", "DF")) == [
        *("e(D)", "e(F)"),
        *("r(s(e(D)) A)", "r(s(e(F)) A)"),
        *("s(e(D))", "s(e(F))"),
    ]


def test_binding_pairs_the_themes_across_its_trigger():
    assert written(flat("b", "ABC")) == ["b(A C)", "b(B C)"]
    assert written(flat("b", "CD")) == ["b(C)", "b(D)"]


def test_the_rules_are_data():
    assert written(flat("b", "ABC"), rules={"Binding": {"Theme": {"takes": ["entity"]}}}) == ["b(A B C)"]


def test_a_trigger_without_its_required_role_gives_no_event_and_fills_no_role():
    assert written(flat("r", "e", "A"), flat("e")) == []
    assert written(flat("e", "b"), flat("b", "A")) == ["b(A)"]


def test_the_weakest_edge_of_a_cycle_is_dropped():
    assert written(flat("r", "s", score=0.9), flat("s", "rA", score=0.6)) == ["r(s(A))", "s(A)"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.text(TEXT, max_size=4), st.text(TEXT, max_size=2)), min_size=4, max_size=4))
def test_any_edges_give_valid_events_without_a_cycle(edges):
    triggers = [flat(trigger, *own) for trigger, own in zip(TYPES, edges, strict=True)]
    events = build_trees(triggers, PROTEINS, SCHEMA, RULES)
    check_document({"id": "a", "text": TEXT, "events": events}, "trees", 1, labelled=True, schema=SCHEMA)
    for event in events:
        roles = [argument["role"] for argument in event["arguments"]]
        assert 1 <= roles.count("Theme") <= 1 + (event["type"] == "Binding")
        assert roles.count("Cause") <= 1


@pytest.mark.skipif(not Path(os.environ.get("CLIO_DATA", "absent"), "ge11").is_dir(), reason="needs ge11 in CLIO_DATA")
def test_the_gold_edges_of_devel_decode_to_over_90():
    def decoded(document):
        triggers = {}
        for event in document["events"]:
            own = triggers.setdefault((event["type"], event["trigger"]["start"]), {**event, "arguments": []})
            own.pop("id", None)
            own["arguments"] += [
                {key: one[key] for key in ("role", "text", "start", "end")} for one in event["arguments"]
            ]
        return {**document, "events": build_trees(list(triggers.values()), document["entities"], SCHEMA, RULES)}

    devel = load_documents("ge11", "validation")
    assert task1_counts(Comparison(devel, map(decoded, devel)))[None].f1 == pytest.approx(0.954, abs=1e-3)
