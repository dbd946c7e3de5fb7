"""A mention's optional fields, from reading to every output."""

import csv
import io
import json

import datasets
import pyarrow
import pyarrow.parquet
import pytest

from modeling_clio import EVENTS_FIELD, InputError, read_documents, write_documents
from modeling_clio.cli.listing import render_table
from modeling_clio.formats.inputs.corpus import open_corpus
from modeling_clio.formats.outputs.spreadsheet import Spreadsheet

TEXT = "Al Roy fled. He killed three officers on Tuesday."


def span(words):
    return {"text": words, "start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


VICTIM = {"role": "Victim", **span("officers"), "phrase": span("three officers"), "number": 3}
COUNT = {**span("three officers"), "score": 0.5, "number": 3}
CELLS = [
    {"role": "Victim", "kind": "number", "values": [COUNT], "alternatives": []},
    {
        "role": "Means",
        "kind": "text",
        "values": [],
        "alternatives": [{**span("killed"), "score": 0.25, "choice": "gun"}],
    },
]
ROW = {
    "score": 0.75,
    "cells": CELLS,
    "time": {**span("Tuesday"), "score": 0.5, "value": "2016-11-08"},
    "per": "document",
}
KILLING = {
    "type": "Die",
    "trigger": span("killed"),
    "status": "happened",
    "time": {**span("Tuesday"), "value": "2016-11-08"},
    "record": "r1",
    "read_as": "00c0ffee",
    "row": ROW,
    "arguments": [{"role": "Killer", **span("He"), "name": span("Al Roy")}, VICTIM],
}
DOCUMENT = {"id": "a", "text": TEXT, "events": [{"type": "Flee", "trigger": span("fled"), "arguments": []}, KILLING]}


def read_back(tmp_path, **changes):
    write_documents([{**DOCUMENT, "events": [{**KILLING, **changes}]}], tmp_path / "a.jsonl")
    return next(read_documents(tmp_path / "a.jsonl"))["events"][0]


def test_they_are_read_as_written_or_as_people_type_them(tmp_path):
    assert read_back(tmp_path) == read_back(tmp_path, status="Happened ", trigger=span(" killed ")) == KILLING
    assert read_back(tmp_path, record=7)["record"] == "7"
    for value in ("2016", "2016-11", None):
        assert read_back(tmp_path, time={**span(" Tuesday"), "value": value})["time"] == {
            **span("Tuesday"),
            "value": value,
        }


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"status": "planned"}, '"status" of event 1 must be one of happened, negated, possible'),
        ({"time": "Tuesday"}, '"time" of event 1 must be an object'),
        ({"time": {**span("Tuesday"), "value": "2016-02-30"}}, "must be YYYY, YYYY-MM or YYYY-MM-DD"),
        ({"time": {**span("Tuesday"), "value": "2016-11-08T10:00"}}, "must be YYYY, YYYY-MM or YYYY-MM-DD"),
        ({"row": []}, '"row" of event 1 must be an object'),
        ({"row": {"cells": []}}, '"row" of event 1 has no "score"'),
        ({"row": {**ROW, "per": "page"}}, '"per" of "row" of event 1 must be "document"'),
        ({"row": {**ROW, "time": {**ROW["time"], "value": "Tuesday"}}}, '"value" of "time" of "row" .* must be YYYY'),
        ({"row": {**ROW, "cells": CELLS * 2}}, 'cell 3 of "row" of event 1 repeats the role "Victim"'),
        ({"row": {**ROW, "cells": [{**CELLS[0], "kind": "count"}]}}, "must be one of text, number, date"),
        ({"row": {**ROW, "cells": [{**CELLS[0], "values": [{**COUNT, "end": 30}]}]}}, '"values" of cell 1 .* differs'),
        (
            {"row": {**ROW, "cells": [{**CELLS[0], "values": [{**COUNT, "score": None}]}]}},
            '"score" .* must be a number',
        ),
        ({"row": {**ROW, "cells": [{**CELLS[0], "values": [{**COUNT, "choice": 3}]}]}}, '"choice" .* must be a string'),
        ({"record": []}, '"record" of event 1 must be a number or a string'),
        ({"arguments": [{**VICTIM, "number": "3"}]}, '"number" of argument 1 of event 1 must be a number'),
        ({"arguments": [{**VICTIM, "phrase": {**span("three"), "end": 30}}]}, '"phrase" of argument 1 .* differs'),
        ({"arguments": [{**VICTIM, "name": {"text": "Al"}}]}, '"name" of argument 1 of event 1 has no "start"'),
    ],
)
def test_a_bad_one_is_named(tmp_path, changes, cause):
    with pytest.raises(InputError, match=f"a.jsonl:1: .*{cause}"):
        read_back(tmp_path, **changes)


def test_they_survive_a_mapped_dataset_and_its_parquet(tmp_path):
    dataset = datasets.Dataset.from_dict({"id": ["quiet", "a"], "text": ["", TEXT]})
    dataset.map(
        lambda batch: {"events": [DOCUMENT["events"] if text else [] for text in batch["text"]]},
        batched=True,
        batch_size=1,
        features=datasets.Features.from_arrow_schema(dataset.data.schema.append(EVENTS_FIELD)),
        new_fingerprint="test",
    ).to_parquet(tmp_path / "a.parquet")
    with open_corpus(tmp_path / "a.parquet", keep_events=True) as corpus:
        assert json.dumps(list(corpus)[1].document, sort_keys=True) == json.dumps(DOCUMENT, sort_keys=True)
    assert pyarrow.array([DOCUMENT["events"]], EVENTS_FIELD.type)[0][1]["time"]["value"].as_py() == "2016-11-08"


def test_they_are_columns_that_displace_none_of_the_users():
    document = {**DOCUMENT, "status": "draft", "page_starts": [0, 13]}
    sheet = Spreadsheet(document)
    header, *rows = csv.reader(io.StringIO(sheet.header() + sheet.rows(document)))
    assert header[1:3] == ["status", "event"]
    assert [row[-8:] for row in (header, *rows)] == [
        ["event_status", "time", "time_value", "phrase", "name", "number", "record", "page"],
        ["", "", "", "", "", "", "", "1"],
        ["happened", "Tuesday", "2016-11-08", "", "Al Roy", "", "r1", "2"],
        ["happened", "Tuesday", "2016-11-08", "three officers", "", "3", "r1", "2"],
    ]


def test_the_terminal_shows_them():
    lines = render_table({**DOCUMENT, "page_starts": [0, 13]}).splitlines()[1:]
    assert [" ".join(line.split()) for line in lines if line and "─" not in line] == [
        "Event Trigger Score Status Page Role Argument Score",
        "Flee fled 1",
        "Die killed happened 2 Killer He = Al Roy",
        "Victim three officers [3]",
        "(time) Tuesday = 2016-11-08",
    ]
