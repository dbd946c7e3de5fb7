"""What a mention has besides its spans, through brat and Label Studio and back."""

import json

import pytest

from modeling_clio import merge_events, read_documents
from modeling_clio.cli.main import main
from modeling_clio.model.documents_clio import digest_of

TEXT = "Pike did not shut 3 depots on Monday, but may in June."


@pytest.fixture
def document(make_document, span_in):
    events = [("Closure", "shut", {"Sites": "3 depots", "Time": "Monday", "Company": "Pike"}), ("Closure", "may", {})]
    document = make_document("a", TEXT, *events, date="2023-04-11")
    denial, plan = document["events"]
    denial["arguments"][0]["number"] = 3
    denial |= {"status": "negated", "time": span_in(TEXT, "Monday") | {"value": "2023-04-10"}, "record": "1"}
    cell = {"role": "Company", "kind": "text", "values": [span_in(TEXT, "Pike") | {"score": 0.9}], "alternatives": []}
    denial |= {"row": {"score": 0.8, "cells": [cell]}, "read_as": digest_of(denial)}
    plan["status"] = "possible"
    bare = {"type": "Notice", "trigger": None, "arguments": [], "row": {"score": 1.0, "cells": [], "per": "document"}}
    document["events"].append(bare)
    return document


@pytest.fixture
def through(document, write_lines, tmp_path):
    def convert(tool, correct=lambda content: content):
        sent, back = tmp_path / ("review" if tool == "brat" else "tasks.json"), tmp_path / "back.jsonl"
        assert main(["convert", write_lines("a.jsonl", [document]), "--to", tool, "--output", str(sent)]) == 0
        file = sent / "a.ann" if tool == "brat" else sent
        file.write_text(correct(file.read_text()))
        assert main(["convert", str(sent), "--from", tool, "--output", str(back)]) == 0
        return next(read_documents(back))

    return convert


@pytest.mark.parametrize("tool", ["brat", "label-studio"])
def test_an_uncorrected_document_comes_back_whole(document, through, tool, capsys):
    assert through(tool) == document
    assert "warning: these fields" not in capsys.readouterr().err


def test_a_status_and_a_time_corrected_in_brat_stand(through, span_in):
    def correct(lines):
        return lines.replace("E1 negated", "E1 possible").replace("EventTime 30 36\tMonday", "EventTime 49 53\tJune")

    event = through("brat", correct)["events"][0]
    assert (event["status"], event["time"]) == ("possible", span_in(TEXT, "June"))


def test_an_argument_deleted_in_label_studio_is_gone_from_the_readers_cell(through):
    def correct(content):
        [task] = json.loads(content)
        kept = [one for one in task["predictions"][0]["result"] if one.get("labels") != ["Company"]]
        return json.dumps([task | {"annotations": [{"result": kept[::-1]}]}])

    [record] = (one for one in merge_events([through("label-studio", correct)]) if one["status"] == "negated")
    assert record["date"] == "2023-04-10" and not record["roles"].get("Company")
