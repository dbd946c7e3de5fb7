import csv
import random

import openpyxl
import pandas as pd
import pytest

from modeling_clio import ClioError, event_table, write_documents
from modeling_clio.cli.main import main
from modeling_clio.tables.coded import read_coded
from tests.merging.articles import article

SCHEMA = {"Layoff": ["Company", "Jobs"], "Strike": ["Strikers"]}
DOCUMENTS = [
    article("a", "[Company =Norvik] [*Layoff cut] [Jobs 1,200 jobs] [time on 5 March 2024], not 900 or 70."),
    article("b", "[Strikers Dockers] [*Strike struck] in Leith."),
    article("c", "Nothing happened."),
]
FALLS = {
    "Fall": {
        "roles": {
            "Height": {"kind": "number"},
            "Day": {"kind": "date"},
            "Outcome": {"choices": ["fatal", "in hospital"]},
            "Hurt": {"several": True},
        }
    }
}


def said(table, schema=SCHEMA, documents=DOCUMENTS):
    return {one.document["id"]: [row.cells for row in one.rows] for one in read_coded(table, schema, documents)}


@pytest.fixture
def written(tmp_path):
    def write(name):
        write_documents(DOCUMENTS, tmp_path / "in.jsonl")
        assert main(["table", str(tmp_path / "in.jsonl"), "--output", str(tmp_path / name)]) == 0
        return tmp_path / name

    return write


@pytest.fixture
def typed(tmp_path):
    def save(text):
        (tmp_path / "coded.csv").write_text(text, "utf-8")
        return tmp_path / "coded.csv"

    return save


def edit(path, sheet, row, **cells):
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book[sheet][1]]
    for name, value in cells.items():
        book[sheet].cell(row, header.index(name) + 1).value = value
    for cell in (cell for page in book for row in page for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv", "t.tsv", None])
def test_a_written_table_is_read_back(written, name, caplog):
    layoff, strike = read_coded(written(name) if name else event_table(DOCUMENTS), SCHEMA, iter(DOCUMENTS))
    (row,) = layoff.rows
    assert (row.type, row.status, row.date, row.shared) == ("Layoff", "happened", "2024-03-05", False)
    assert row.cells == {"Company": ["=Norvik"], "Jobs": ["1,200 jobs"]}
    assert (strike.document["text"], strike.rows[0].cells) == (DOCUMENTS[1]["text"], {"Strikers": ["Dockers"]})
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    ("changes", "jobs"),
    [
        ({"Jobs": "900"}, ["900"]),
        ({"Jobs_number": 900}, ["900"]),
        ({"Jobs": "900 posts", "Jobs_number": 900}, ["900 posts"]),
        ({"Jobs": None}, []),
        ({"Jobs": None, "Jobs_number": 70}, ["70"]),
        ({"Jobs_number": None}, None),
        ({"Jobs": "?"}, None),
    ],
)
def test_a_correction_counts_in_either_of_a_roles_columns(written, changes, jobs):
    assert said(edit(written("t.xlsx"), "Layoff", 2, **changes))["a"][0].get("Jobs") == jobs


def test_rows_are_added_denied_and_deleted(written, caplog):
    path = edit(written("t.xlsx"), "No rows", 2, status="None")
    edit(path, "Layoff", 3, document_ids="a; b", Company="Leith", Jobs_number=3)
    edit(path, "Layoff", 2, status="none")
    a, b, c = read_coded(path, SCHEMA, DOCUMENTS)
    assert [(row.cells, row.shared, row.status) for row in a.rows] == [
        ({"Company": ["Leith"], "Jobs": ["3"]}, True, None)
    ]
    assert ([row.type for row in b.rows], c.rows) == (["Layoff", "Strike"], [])
    assert a.rows[0].where == f"{path} (sheet Layoff), row 3"

    book = openpyxl.load_workbook(written("t.xlsx"))
    book["Strike"].delete_rows(2)
    book.save(path)
    assert list(said(edit(path, "Mentions", 2, Jobs="70"))) == ["a"]
    assert "(sheet Mentions), row 2 was changed" in caplog.text and 'such as "b", have no row left' in caplog.text


def test_sheets_that_disagree_are_named(written):
    path = edit(written("t.xlsx"), "No rows", 2, status="none")
    with pytest.raises(ClioError, match=r"No rows\), row 2: .* no event, but .*\(sheet Strike\), row 3 has one"):
        said(edit(path, "Strike", 3, document_ids="c", Strikers="Nothing"))
    with pytest.raises(ClioError, match=r"row 2: Jobs says \"70\", and Jobs_number says 900"):
        said(edit(written("t.xlsx"), "Layoff", 2, Jobs="70", Jobs_number=900))
    book = openpyxl.load_workbook(written("t.xlsx"))
    book.copy_worksheet(book["Strike"]).title = "Checked"
    book.save(path)
    assert said(path)["b"] == [{"Strikers": ["Dockers"]}]
    with pytest.raises(ClioError, match=r"Checked\), row 2: disagrees with .*Strike\), row 2"):
        said(edit(path, "Checked", 2, Strikers="Leith"))


def test_a_table_may_hold_its_documents(typed):
    lines = [
        "Falls of 2024",
        "",
        "Text;height ;Day;OUTCOME;Hurt;# note;date",
        'One.;8;25/03/2024;Fatal;"Al; Bo";x;2024-04-01',
    ]
    first, second = read_coded(typed("\n".join([*lines, "One.;?;03/04/2024;;-;;", "Two.;;;;;;"])), FALLS)
    assert first.document == {"id": "document-1", "text": "One.", "date": "2024-04-01"}
    assert [row.cells for row in first.rows] == [
        {"Height": ["8"], "Day": ["2024-03-25"], "Outcome": ["fatal"], "Hurt": ["Al", "Bo"]},
        {"Day": ["2024-04-03"], "Outcome": [], "Hurt": []},
    ]
    assert (first.rows[0].date, second.rows) == (None, [])
    always = {"Fall": FALLS["Fall"] | {"per": "document"}}
    assert said(typed("text,Hurt\nTwo.,\n"), always, None) == {"document-1": [{"Hurt": []}]}


def test_a_frame_has_numbers_dates_and_gaps():
    frame = pd.DataFrame(
        {"id": [7, 8], "Height": [8, None], "Day": pd.to_datetime(["2006-03-09", None]), "Hurt": [None, ["Al", "Bo"]]}
    )
    assert said(frame.set_index("id"), FALLS, [{"id": "007", "text": ""}, {"id": 8, "text": ""}]) == {
        "007": [{"Height": ["8"], "Day": ["2006-03-09"], "Hurt": []}],
        "8": [{"Height": [], "Day": [], "Hurt": ["Al", "Bo"]}],
    }


@pytest.mark.parametrize(
    ("schema", "text", "cause"),
    [
        (FALLS, "id,Hieght\na,3", 'row 2: the column "Hieght" is no role of the schema; did you mean "Height"'),
        (FALLS, "id,Height\na,3\nz,4", 'row 3: the document "z" is not among the documents'),
        (FALLS, "id,Height\n,3", "row 2: the row names no document"),
        (FALLS, "file,Height\na,3", "no column says which document"),
        (FALLS, "id,Outcome\na,fine", 'row 2: "fine" is none of the choices of Outcome'),
        (FALLS, "id,Height\na,#N/A", "row 2: Height holds the spreadsheet's error"),
        (FALLS, "id,status\na,maybe", "row 2: the status must be"),
        (FALLS, "id,date\na,03/04/2024", "row 2: the date .* is ambiguous"),
        (FALLS, "id,text,Height\na,One.,1\na,Two.,2", 'row 3: the document "a" has another text in .* row 2'),
        (SCHEMA, "id,Jobs\na,3", "row 2: the schema has several types"),
        (SCHEMA, "id,type,Jobs\na,Strike,3", 'row 2: the type "Strike" has no role "Jobs"'),
        (SCHEMA, "id,type\na,Layof", 'row 2: the type "Layof" is not in the schema; did you mean "Layoff"'),
    ],
)
def test_a_fault_names_its_row(typed, schema, text, cause):
    with pytest.raises(ClioError, match=cause):
        said(typed(text), schema)


def test_any_cell_survives_any_separator_and_order_of_columns(tmp_path):
    rng = random.Random(5)
    words = ["a,b", 'say "x"', "Łódź", "1 200", "x|y", "None", "NA", "007"]
    for _ in range(15):
        rows = [
            {"id": name, "Hurt": rng.sample(words, rng.randint(1, 3)), "Height": [str(rng.random())]} for name in "abc"
        ]
        with (tmp_path / "t.csv").open("w", encoding=rng.choice(["utf-8", "utf-8-sig"]), newline="") as file:
            writer = csv.DictWriter(file, rng.sample(list(rows[0]), 3), delimiter=rng.choice(",;\t"))
            writer.writeheader()
            writer.writerows({name: "; ".join(cell) for name, cell in row.items()} for row in rows)
        assert said(tmp_path / "t.csv", FALLS) == {row.pop("id"): [row] for row in rows}


def test_a_column_settles_its_numbers_and_what_is_no_number_does_not_count(typed, caplog):
    heights = said(typed("Id;Height;Time Text\na;2,5;now\nb;１.２００;\nc;n/a;"), FALLS)
    assert heights == {"a": [{"Height": ["2.5"]}], "b": [{"Height": ["1200"]}], "c": [{}]}
    assert 'row 4: "n/a" in Height is no number' in caplog.text


def test_a_sheet_that_names_no_documents_is_not_dropped_silently(written, caplog):
    assert list(said(edit(written("t.xlsx"), "Strike", 1, id="row", document_ids="source"))) == ["a"]
    assert caplog.text.count("is not read") == caplog.text.count("the sheet Strike is not read") == 1
