"""A record's cells, from the reader's stored rows and from arguments."""

from copy import deepcopy

import pytest

from modeling_clio import merge_events
from modeling_clio.merging.summaries import doubt, is_doubtful
from modeling_clio.model.documents_clio import digest_of, span_of
from modeling_clio.values.completion import complete_mentions
from tests.merging.articles import article

LINES = [
    "A [*Fire fire] gutted [Building the mill] on Monday.",
    "The [*Fire blaze] at Halden Mill killed [Dead two] and hurt two guards and two cooks.",
    "Critics opened [*Fire fire] on the mayor.",
    "It may reopen on Friday, or soon.",
]
TEXT = article("a", *LINES)["text"]


def span(words):
    return span_of(TEXT, TEXT.index(words), TEXT.index(words) + len(words))


def cell(role, kind="text", values=(), alternatives=(), **more):
    sides = {"values": (values, 0.9), "alternatives": (alternatives, 0.3)}
    answers = {side: [span(one) | {"score": score} | more for one in own] for side, (own, score) in sides.items()}
    return {"role": role, "kind": kind, **answers}


def read(*cells, name="a", records=("1", "1", None), date="2022-05-04", **row):
    document = article(name, *LINES, date=date)
    for event, record in zip(document["events"], records, strict=True):
        event |= {"read_as": digest_of(event)} | ({"record": record} if record else {})
    document["events"][0]["row"] = {"score": 0.8, "cells": list(cells), **row}
    return document


def texts(record, side="roles"):
    return {role: [value["text"] for value in values] for role, values in record[side].items()}


MILL = cell("Building", values=["Halden Mill"], alternatives=["the mayor"])


def test_a_stored_row_gives_the_cells_with_or_without_its_numbers_and_dates():
    document = read(
        MILL,
        cell("Hurt", "number", ["two guards", "two cooks"]),
        cell("Dead", "number", ["the mayor"], ["two"]),
        cell("Reopens", "date", ["Monday"], ["soon"]),
        cell("Outcome", values=["killed"], choice="fatal"),
        cell("Cause"),
        time=span("Monday") | {"score": 0.9},
    )
    given = deepcopy(document)
    [record] = merge_events([document])
    assert document == given
    assert (record["date"], record["score"], len(record["mentions"])) == ("2022-05-02", 0.8, 2)
    rest = {"score": 0.9, "mentions": 1, "document": "a"}
    assert record["roles"]["Outcome"] == [span("killed") | {"text": "fatal", "evidence": "killed"} | rest]
    assert record["roles"]["Reopens"] == [span("Monday") | {"date": "2022-05-02"} | rest]
    assert [one["number"] for one in record["roles"]["Hurt"]] == [2, 2]
    assert list(record["roles"]) == ["Building", "Hurt", "Reopens", "Outcome"]
    assert texts(record, "alternatives") == {"Building": ["the mayor"], "Dead": ["two"]}
    events = complete_mentions(document, document["events"])
    assert events[0]["row"]["time"]["value"] == "2022-05-02"
    assert events[0]["row"]["cells"][1]["values"][0]["number"] == 2
    assert events[0]["arguments"][0]["name"] == span("Halden Mill")
    assert merge_events([document | {"events": events}])[0]["roles"]["Hurt"] == record["roles"]["Hurt"]


def test_a_day_of_the_week_stays_as_text_in_an_undated_document():
    [record] = merge_events([read(cell("Reopens", "date", ["Friday"]), date=None)])
    assert texts(record) == {"Reopens": ["Friday"]} and "date" not in record["roles"]["Reopens"][0]


def test_the_readers_records_hold_and_gold_labels_are_not_looked_at():
    assert len(merge_events([read(MILL, records="123"), read(MILL, name="b", records="123")])) == 3
    gold = read(MILL, records="123")
    for event in gold["events"]:
        del event["read_as"]
    assert [texts(one) for one in merge_events([gold])] == [{"Building": ["the mill"], "Dead": ["two"]}]
    assert [texts(one) for one in merge_events([read(MILL)], merge="none")] == [
        {"Building": ["the mill"]},
        {"Dead": ["two"]},
        {},
    ]


@pytest.mark.parametrize("merge", ["all", "document", "none"])
def test_a_row_per_document_is_never_merged_or_split_and_may_be_empty(merge):
    empty = {"type": "Fire", "trigger": None, "arguments": [], "record": "1"}
    empty |= {"read_as": digest_of(empty), "row": {"score": 1.0, "cells": [cell("Cause")], "per": "document"}}
    documents = [read(MILL, name=name, per="document") for name in "abc"] + [{"id": "d", "text": "", "events": [empty]}]
    for event in [documents[1]["events"][0], *documents[2]["events"]]:
        event["status"] = "negated"
    records = merge_events(documents, merge=merge)
    assert [one["status"] for one in records] == ["happened", "happened", "negated", "happened"]
    assert [texts(one) for one in records] == [{"Building": ["Halden Mill"]}] * 3 + [{}]


def test_a_persons_changes_win_for_the_roles_that_they_touch():
    def after(change):
        document = read(MILL, cell("Dead", "number", ["two"]))
        change(document["events"])
        [record] = merge_events([document])
        return texts(record)

    cooks = {"role": "Dead", **span("two cooks")}
    added = {"type": "Fire", "trigger": span("killed"), "arguments": [cooks]}
    corrected = {"Building": ["Halden Mill"], "Dead": ["two cooks"]}
    assert after(lambda events: events[1].update(arguments=[cooks])) == corrected
    assert after(lambda events: events.append(added)) == corrected
    assert after(lambda events: events[1]["arguments"].clear()) == {"Building": ["Halden Mill"]}
    assert after(lambda events: events.pop(0)) == {"Dead": ["two"]}


def test_a_models_arguments_give_one_value_unless_they_are_listed():
    document = article("a", "Police [*Arrest held] [Who Ada Moss] and [Who Piet Doran] as [Who the crowd] jeered.")
    for argument in document["events"][0]["arguments"]:
        argument["score"] = 0.7
    del document["events"][0]["status"]
    [record] = merge_events([document])
    assert (texts(record), texts(record, "alternatives")) == (
        {"Who": ["Ada Moss", "Piet Doran"]},
        {"Who": ["the crowd"]},
    )
    assert record["status"] is None


@pytest.mark.parametrize(
    ("days", "shown", "others"),
    [((4, 4, 5), [19], [12]), ((4, 4, 4), [12, 19], []), ((5, 5, 4), [12, 19], [])],
)
def test_a_running_total_is_the_latest_and_a_disagreement_shows_both(days, shown, others):
    line = "[Name Storm Ola] [*Storm struck] [Place Doran], and [Dead {} people] died, {} said."
    tolls = zip("abc", (12, 12, 19), ("police", "doctors", "ministers"), days, strict=True)
    [record] = merge_events(
        [article(name, line.format(toll, who), date=f"2022-05-0{day}") for name, toll, who, day in tolls]
    )
    assert [[one["number"] for one in record[side].get("Dead", [])] for side in ("roles", "alternatives")] == [
        shown,
        others,
    ]


def test_doubt_counts_the_row_its_values_and_what_an_empty_cell_may_have_missed():
    [record] = merge_events([read(MILL, cell("Dead", "number", alternatives=["two"]))])
    assert doubt(record) == pytest.approx(1 - 0.8 * 0.9 * 0.7)
    assert not is_doubtful(record["roles"]["Building"][0]) and is_doubtful(record["alternatives"]["Dead"][0])
