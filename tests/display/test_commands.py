import json
import re
import sys

import pytest

from modeling_clio.cli.main import main
from modeling_clio.formats.schema import schema_of

EVENT = {"type": "Attack", "trigger": {"text": "shelled", "start": 7, "end": 14}, "arguments": []}
DOCUMENT = {"id": "a", "text": "Rebels shelled Varn.", "events": [EVENT]}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, *documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))


def views_in(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))[1])[
        "views"
    ]


def test_report_keeps_every_document_in_order(tmp_path, capsys):
    write(tmp_path / "p.jsonl", {"id": 7, "text": "", "events": []}, {**DOCUMENT, "note": "half \ud83d"})
    assert main(["report", "p.jsonl", "--output", "out.html"]) == 0
    assert [(view["id"], view["fields"]) for view in views_in(tmp_path / "out.html")] == [
        ("7", []),
        ("a", [["note", "half \ud83d"]]),
    ]
    assert capsys.readouterr().out == ""


def test_report_shows_gold_documents_that_have_no_prediction(tmp_path, capsys):
    write(tmp_path / "p.jsonl")
    write(tmp_path / "g.jsonl", DOCUMENT)
    assert main(["report", "p.jsonl", "--gold", "g.jsonl", "--output", "out.html"]) == 0
    [[entry]] = [view["entries"] for view in views_in(tmp_path / "out.html")]
    assert (entry["gold"], entry["kept_until"]) == (True, None)
    assert "1 of 1 gold documents have no prediction" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("prediction", "output", "message"),
    [
        ({**DOCUMENT, "text": "Short."}, "out.html", "p.jsonl:1: "),
        ({**DOCUMENT, "text": "Rebels shelled Oslo."}, "out.html", "one text in the gold and another"),
        (DOCUMENT, "p.jsonl", "is also the input"),
        (DOCUMENT, "g.jsonl", "is also the input"),
    ],
)
def test_report_refuses_in_one_line_and_changes_no_file(tmp_path, capsys, prediction, output, message):
    write(tmp_path / "p.jsonl", prediction)
    write(tmp_path / "g.jsonl", DOCUMENT)
    (tmp_path / "out.html").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["report", "p.jsonl", "--gold", "g.jsonl", "--output", output]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_report_reads_events_under_any_name(tmp_path):
    write(tmp_path / "predictions.txt", DOCUMENT)
    assert main(["report", "predictions.txt", "--output", "out.html"]) == 0
    assert [view["text"] for view in views_in(tmp_path / "out.html")] == [DOCUMENT["text"]]


def test_report_extracts_where_there_are_no_events(tmp_path, tiny_model_dir, training_documents, capsys):
    (tmp_path / "new.txt").write_text("A sniper murdered Ivo and Petra.")
    (tmp_path / "own.json").write_text(json.dumps(schema_of(training_documents)))
    command = ["report", "new.txt", "--model", str(tiny_model_dir), "--backend", "torch", "-o", "out.html"]
    assert main([*command, "--schema", "own.json"]) == 0
    types = [[entry["type"] for entry in view["entries"]] for view in views_in(tmp_path / "out.html")]
    assert types == [["Attack", "Die"]]
    assert main([*command, "--schema", "courts"]) == 1
    assert "cannot take another schema" in capsys.readouterr().err


def test_serve_names_the_line_of_a_fault_in_its_schema(tmp_path, capsys):
    pytest.importorskip("fastapi", reason="the serve extra is not installed")
    (tmp_path / "s.yaml").write_text("Recall:\n  rols: [Company]\n")
    assert main(["serve", "--schema", "s.yaml"]) == 1
    assert "s.yaml:2: " in capsys.readouterr().err


def test_serve_names_the_extra_that_it_needs(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "[serve]" in line


def test_serve_refuses_a_port_that_cannot_exist(capsys):
    with pytest.raises(SystemExit):
        main(["serve", "--port", "70000"])
    assert "from 1 to 65535" in capsys.readouterr().err
