import csv
import json
from datetime import date, datetime

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest

from modeling_clio import ClioError, event_table, merge_events, write_documents
from modeling_clio.cli.main import main
from modeling_clio.model.documents_clio import digest_of, span_of
from modeling_clio.tables.coded import read_coded
from tests.merging.articles import NORVIK, article

EVIDENCE = "Norvik Steel cut about 1,200 jobs in Gdansk on Tuesday."


@pytest.fixture
def table(tmp_path):
    def run(output, *flags, documents=NORVIK, status=0):
        write_documents(documents, tmp_path / "in.jsonl")
        target = ["--output", str(tmp_path / output)] if output else []
        assert main(["table", str(tmp_path / "in.jsonl"), *target, *flags]) == status
        return output and tmp_path / output

    return run


def test_a_frame_has_typed_columns_and_no_date_finer_than_the_text():
    frame = event_table(NORVIK, schema={"Layoff": ["Place", "Company", "Jobs", "Reason"]})
    assert frame.iloc[0].dropna().to_dict() == {
        **{"id": "r1", "type": "Layoff", "status": "happened", "date": datetime(2024, 3, 5), "period": "2024-03-05"},
        **{"Place": "Gdansk", "Company": "Norvik Steel", "Jobs": "about 1,200 jobs; 900 jobs", "Jobs_number": 1200},
        **{"time_text": "on Tuesday", "doubt": 0, "as_written": "Jobs_number=1200"},
        **{"documents": 3, "evidence": EVIDENCE, "evidence_document": "a", "document_ids": "a; b; c", "mentions": 4},
    }
    assert list(frame.columns[5:11]) == ["Place", "Company", "Jobs", "Jobs_number", "Reason", "Strikers"]
    assert (pd.isna(frame["date"][1]), frame["period"][1], frame["Jobs_number"].sum()) == (True, "2019", 1500)
    assert list(event_table([]).columns[:4]) == ["id", "type", "status", "date"]


def test_only_rows_without_events_are_extracted():
    def model(documents, threshold):
        assert ([(one["id"], one["text"]) for one in documents], threshold) == ([("y", NORVIK[1]["text"])], 0.7)
        return [NORVIK[1]["events"]]

    columns = {"body": [one["text"] for one in NORVIK], "day": pd.to_datetime(["2024-03-06", "2024-03-06", None])}
    frame = pd.DataFrame(columns | {"events": [NORVIK[0]["events"], None, []]}, index=["x", "y", "z"])
    found = event_table(frame, model=model, text_column="body", date_column="day", threshold=0.7)
    assert list(found["document_ids"]) == ["x; y", "x", "y"]
    assert found["period"][0] == "2024-03-05"


def test_a_frame_that_came_from_arrow_gives_the_same_table():
    pd.testing.assert_frame_equal(event_table(pyarrow.Table.from_pylist(NORVIK).to_pandas()), event_table(NORVIK))


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        (pd.DataFrame({"body": ["A text."]}), 'document 1 has no field "text", only \\["body"]'),
        (pd.DataFrame({"text": ["A text.", None]}), "the text of document 2 must be a string"),
        ([{"id": 1, "text": ""}] * 2, 'the id "1" is repeated'),
        (["A text.", 7], "document 2 must be a text or a dict"),
    ],
)
def test_bad_input_is_named_before_a_model_loads(inputs, cause):
    with pytest.raises(ClioError, match=cause):
        event_table(inputs, model="never/loaded")


def test_each_format_holds_the_same_records(table):
    assert [json.loads(line) for line in table("out.jsonl").read_text().splitlines()] == merge_events(NORVIK)
    rows = list(csv.DictReader(table("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["date"], row["Jobs_number"]) for row in rows[:2]] == [("2024-03-05", "1200"), ("2019", "300")]
    first = pyarrow.parquet.read_table(table("out.parquet")).to_pylist()[0]
    assert (first["date"], first["Jobs_number"], first["evidence"]) == (date(2024, 3, 5), 1200, EVIDENCE)
    assert len(table("none.jsonl", "--merge", "none").read_text().splitlines()) == 7


def test_a_workbook_has_a_sheet_per_type_and_one_of_mentions(table):
    book = openpyxl.load_workbook(table("out.xlsx"))
    assert {sheet.title: (sheet.max_row, sheet.freeze_panes) for sheet in book} == {
        "Layoff": (4, "A2"),
        "Strike": (2, "A2"),
        "Mentions": (8, "A2"),
    }
    assert all(sheet.auto_filter.ref == sheet.dimensions for sheet in book)
    header, *rows = book["Layoff"].values
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert (columns["date"], columns["Jobs_number"]) == ((datetime(2024, 3, 5), "2019", None), (1200, 300, None))
    assert "Strikers" not in header
    assert [row[0] for row in book["Mentions"].values] == ["record", *["r1"] * 4, "r2", "r3", "r4"]


def test_users_text_stays_text(table):
    texts = ["=1+2", "<r>a&b</r>", "http://example.org", "007", "\ud800"]
    kinds = ["mentions", "=a/b:", "x" * 40, "X" * 41, "'History'"]
    documents = [
        article(text, f"[=Role {text}] [*{kind} went] [date away].") for text, kind in zip(texts, kinds, strict=True)
    ]
    book = openpyxl.load_workbook(table("out.xlsx", documents=documents))
    assert len(book.sheetnames) == 6
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert {*texts[:4], "=Role", "role_date"} <= {cell.value for cell in cells}
    rows = csv.reader(table("out.csv", documents=documents).read_text("utf-8-sig").splitlines())
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert len(pd.read_parquet(table("out.parquet", documents=documents))) == 5


def test_a_page_is_named_beside_the_evidence():
    assert list(event_table([NORVIK[0] | {"page_starts": [0, 100]}])["page"]) == [1, 2]


def test_with_no_output_it_prints_a_table_per_type(table, capsys):
    table(None, documents=[*NORVIK, article("d", "A [*Fire fire] \x1b[31m broke out.")])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[:3] == ["Layoff", "", "status date Company Jobs Place documents evidence"]
    assert f"happened 2024-03-05 Norvik Steel about 1,200 jobs; 900 jobs Gdansk 3 {EVIDENCE}" in lines
    assert "happened 1 A fire \\x1b[31m broke out." in lines


def test_a_wrong_output_is_refused(table, capsys):
    assert not table("out.html", status=1).exists()
    assert "name a file that ends in .xlsx" in capsys.readouterr().err
    assert table("in.jsonl", status=1).read_text().count("\n") == 3


def read(name, text, score=0.9, **cells):
    """A document as the reader stores it for a type that is `per: document`. A cell is its words with their scores."""
    kinds = {"Dead": "number", "Reopens": "date", "Place": "text"}
    row = {"score": score, "per": "document", "cells": []}
    for role, kind in kinds.items():
        own = cells.get(role, {}).items()
        answers = [
            span_of(text, text.index(words), text.index(words) + len(words)) | {"score": score} for words, score in own
        ]
        values, others = ([one for one in answers if (one["score"] > 0.3) == side] for side in (True, False))
        row["cells"].append({"role": role, "kind": kind, "values": values, "alternatives": others})
    event = {"type": "Fire", "trigger": None, "arguments": [], "record": "1", "row": row}
    return {"id": name, "text": text, "events": [event | {"read_as": digest_of(event)}]}


FIRES = [
    read(
        "a", "A mill shut. Two men died. It opens on 4 May 2025.", Dead={"Two men": 0.99}, Reopens={"4 May 2025": 0.9}
    ),
    read(
        "b",
        "Hull or Leith lost 12 lives. It opens in June 2025.",
        Place={"Hull": 0.4, "Leith": 0.2},
        Reopens={"June 2025": 0.9},
    ),
    read("c", "Nothing is stated."),
    {"id": "d", "text": "=Nothing\nburned.", "events": []},
]


def test_a_roles_kind_is_its_columns_type_and_an_empty_row_stays(table):
    frame = event_table(FIRES).set_index("document_ids")
    assert (frame["Dead"].dtype, frame["Dead"].tolist()) == ("Int64", [2, pd.NA, pd.NA])
    assert (frame["Reopens"]["a"], frame["Reopens_period"]["b"]) == (datetime(2025, 5, 4), "2025-06")
    assert (frame["Place"]["b"], frame["alternatives"]["b"]) == ("Hull", "Place: Leith")
    assert (frame["evidence"]["a"], frame["Dead_number"]["a"]) == ("Two men died.", 2)
    first = pyarrow.parquet.read_table(table("out.parquet", documents=FIRES)).to_pylist()[0]
    assert (first["Dead"], first["Reopens"]) == (2, date(2025, 5, 4))
    schema = {
        "Fire": {"per": "document", "roles": {"Dead": {"kind": "number"}, "Reopens": {"kind": "date"}, "Place": ""}}
    }
    frame.loc["a", "Dead"] = 3
    assert [one.rows[0].cells for one in read_coded(frame, schema, FIRES)] == [
        {"Dead": ["3"], "Reopens": ["2025-05-04"], "Place": []},
        {"Dead": [], "Reopens": ["2025-06"], "Place": ["Hull"]},
        {"Dead": [], "Reopens": [], "Place": []},
    ]


def test_a_workbook_marks_doubt_notes_alternatives_and_lists_documents_with_no_row(table):
    book = openpyxl.load_workbook(table("out.xlsx", documents=FIRES))
    columns = {column[0].value: column[1:] for column in book["Fire"].columns}
    assert (columns["Dead"][0].value, columns["Reopens"][0].value) == (2, datetime(2025, 5, 4))
    cells = [cell for column in columns.values() for cell in column]
    assert [cell.value for cell in cells if cell.fill.fill_type] == ["Hull"]
    assert [(cell.value, cell.comment.text) for cell in cells if cell.comment] == [("Hull", "Or:\nLeith")]
    assert list(book["No rows"].values)[1:] == [("d", None, "=Nothing burned.")]


def test_a_missing_status_is_unknown():
    (event,) = (document := article("a", "A mill [*Fire burned]."))["events"]
    del event["status"]
    assert list(event_table([document])["status"]) == ["unknown"]


def test_by_doubt_a_documents_rows_stay_together(table):
    mixed = article("e", "A mill [*Fire burned].", "Staff [*Strike struck].")
    for event, score in zip(mixed["events"], (0.99, 0.7), strict=True):
        event["score"] = score
    frame = event_table([*FIRES, mixed], order="doubt")
    assert list(zip(frame["document_ids"], frame["doubt"], strict=True)) == [
        ("b", 0.68),
        ("e", 0.3),
        ("e", 0.01),
        ("a", 0.2),
        ("c", 0.1),
    ]
    assert list(pd.read_csv(table("out.csv", "--order", "doubt", documents=FIRES))["document_ids"]) == ["b", "a", "c"]
    with pytest.raises(ClioError, match="order must be one of documents, doubt"):
        event_table(FIRES, order="score")


def test_a_day_of_writing_is_settled_by_its_column_or_by_the_order_given():
    cut = article("a", "Norvik [*Layoff cut] jobs [time yesterday].", date="06/03/2024")
    assert event_table([cut, article("b", "", date="25/03/2024")])["period"][0] == "2024-03-05"
    assert event_table([cut], date_order="month-first")["period"][0] == "2024-06-02"
