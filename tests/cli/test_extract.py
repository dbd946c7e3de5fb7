import csv
import io
import json
import shutil
import sys
from types import SimpleNamespace

import pytest

from modeling_clio.cli.main import main


def write_lines(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def mentions(document):
    return {
        (
            event["type"],
            event["trigger"]["text"],
            argument["role"],
            document["text"][argument["start"] : argument["end"]],
        )
        for event in document["events"]
        for argument in event["arguments"]
    }


@pytest.fixture
def extract(tiny_model_dir):
    def run(*arguments):
        return main(["extract", "--model", str(tiny_model_dir), "--backend", "torch", *map(str, arguments)])

    return run


@pytest.fixture
def example(training_documents):
    return next(document for document in training_documents if mentions(document))


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


def test_json_lines_in_and_out(extract, training_documents, tmp_path, output, capsys):
    bare = [{"id": document["id"], "text": document["text"], "source": "wire"} for document in training_documents]
    assert extract(write_lines(tmp_path / "in.jsonl", [*bare, {"text": ""}]), "--output", output) == 0
    *found, empty = read_lines(output)
    assert [mentions(document) for document in found] == [mentions(document) for document in training_documents]
    assert [{name: document[name] for name in ("id", "text", "source")} for document in found] == bare
    assert empty == {"id": f"document-{len(bare) + 1}", "text": "", "events": []}
    captured = capsys.readouterr()
    assert captured.out == ""
    assert f"in {len(bare) + 1} documents to {output}" in captured.err


def test_offsets_index_a_windows_text_file(extract, example, tmp_path, output):
    text = f"\r\n\r\n{example['text']}\r\n"
    (tmp_path / "report.txt").write_bytes(text.encode("utf-16"))
    assert extract(tmp_path / "report.txt", "--encoding", "utf-16", "--output", output) == 0
    (found,) = read_lines(output)
    assert (found["id"], found["text"], mentions(found)) == ("report", text, mentions(example))


def test_a_spreadsheet_in_and_out(extract, example, tmp_path):
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows([("Ref", "Body", "date"), (7, example["text"], "2024-05-01")])
    flags = ["--text-column", "body", "--id-column", "ref", "--output", tmp_path / "out.csv"]
    assert extract(tmp_path / "in.csv", *flags) == 0
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["role"]]
    assert {(row["type"], row["trigger"], row["role"], row["argument"]) for row in rows} == mentions(example)
    assert {(row["id"], row["date"]) for row in rows} == {("7", "2024-05-01")}


def test_standard_input_gives_a_table_or_json_lines(extract, example, monkeypatch, capsys):
    def piped(*flags):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(example["text"].encode())))
        assert extract("-", *flags) == 0
        return capsys.readouterr().out

    rows = piped().splitlines()[3:]
    assert all(any(role in row and text in row for row in rows) for _, _, role, text in mentions(example))
    assert mentions(json.loads(piped("--output", "-"))) == mentions(example)


def test_given_triggers_are_the_only_ones_answered(extract, example, tmp_path, output):
    given = {**example["events"][0], "arguments": []}
    source = write_lines(
        tmp_path / "in.jsonl", [{**example, "events": [given]}, {**example, "id": "none", "events": []}]
    )
    assert extract(source, "--given", "triggers", "--output", output) == 0
    one, none = read_lines(output)
    assert mentions(one) == mentions({**example, "events": example["events"][:1]})
    assert none["events"] == []


def test_thresholds_reach_the_model(extract, example, tmp_path, output):
    source = write_lines(tmp_path / "in.jsonl", [example])
    assert extract(source, "--argument-threshold", "0", "--output", output) == 0
    assert len(mentions(read_lines(output)[0])) > len(mentions(example))
    assert extract(source, "--threshold", "0", "--output", output) == 0
    assert len(read_lines(output)[0]["events"]) > len(example["events"])


def test_a_document_that_the_model_refuses_is_skipped(extract, example, tmp_path, output, capsys):
    untriggered = {"id": "bad", "text": "x", "events": [{"type": "Any", "trigger": None, "arguments": []}]}
    source = write_lines(tmp_path / "in.jsonl", [untriggered, example])
    assert extract(source, "--given", "positions", "--on-error", "skip", "--output", output) == 0
    assert [document["id"] for document in read_lines(output)] == [example["id"]]
    assert [(fault["line"], fault["id"]) for fault in read_lines(tmp_path / "out.jsonl.skipped.jsonl")] == [(1, "bad")]
    assert "skipped 1 bad document;" in capsys.readouterr().err


def test_ctrl_c_and_the_same_command_again(extract, example, tiny_model_dir, tmp_path, output, monkeypatch, capsys):
    def interrupt(self, done, total):
        if done:
            raise KeyboardInterrupt

    source = write_lines(tmp_path / "in.jsonl", [{**example, "id": name} for name in "abc"])
    monkeypatch.setattr("modeling_clio.corpus.extraction.CHUNK_DOCUMENTS", 2)
    with monkeypatch.context() as patch:
        patch.setattr("modeling_clio.cli.progress.Progress.__call__", interrupt)
        assert extract(source, "--output", output) == 130
    assert extract(source, "--output", output, "--threshold", "0.9") == 1
    assert "--threshold changed" in capsys.readouterr().err

    model = shutil.copytree(tiny_model_dir, tmp_path / "moved")
    config = (model / "config.json").read_text()
    (model / "config.json").write_text(json.dumps({**json.loads(config), "event_threshold": 0.123}))
    assert extract(source, "--output", output, "--model", model) == 1
    assert "the model changed" in capsys.readouterr().err

    (model / "config.json").write_text(config)
    assert extract(source, "--output", output, "--model", model) == 0
    assert "Resuming after 2 documents" in capsys.readouterr().err
    assert [(found["id"], mentions(found)) for found in read_lines(output)] == [(n, mentions(example)) for n in "abc"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--device", "abacus"], "--device abacus cannot be used"),
        (["--device", "cuda:99"], "--device cuda:99 cannot be used"),
        (["--encoding", "klingon"], "not a known text encoding"),
        (["--text-column", "body"], "in.jsonl:1: there is no 'body'"),
        (["--output", "out.xlsx"], "cannot write .xlsx files"),
        (["--output", "in.jsonl"], "is also the input"),
        (["--output", "."], "is a folder"),
        (["--model", "."], "is not a CLIO model"),
    ],
)
def test_a_mistake_is_one_line_and_keeps_the_earlier_output(extract, output, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(output.parent)
    write_lines(output.parent / "in.jsonl", [{"text": "Calm."}])
    output.write_text("an earlier output")
    assert extract("in.jsonl", "--output", output, *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert output.read_text() == "an earlier output"
    assert sorted(path.name for path in output.parent.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_the_schema_and_the_date_reach_the_pipeline_and_a_run_keeps_its_schema(tmp_path, output, monkeypatch, capsys):
    class Pipeline:
        model, device = SimpleNamespace(encoder=None), SimpleNamespace(type="cpu")

        def __init__(self, model, **parameters):
            schemas.append(parameters.get("schema", "none given"))

        def __call__(self, documents):
            if isinstance(documents, list) and documents[0]["text"] == "Stop." and len(schemas) == 1:
                raise KeyboardInterrupt
            dates.extend(document["date"] for document in documents if isinstance(document, dict))
            return [[] for _ in documents]

    schemas, dates = [], []
    monkeypatch.setattr("modeling_clio.opening.loading.load_pipeline", Pipeline)
    monkeypatch.setattr("modeling_clio.corpus.extraction.CHUNK_DOCUMENTS", 1)
    (tmp_path / "in.csv").write_text("Text,Sent\nGo.,1 May\nStop.,2 May\n", encoding="utf-16")
    (tmp_path / "s.yaml").write_text("Layoff: [Company]")
    command = f"extract {tmp_path}/in.csv --encoding utf-16 --date-column sent --output {output}".split()
    assert main([*command, "--schema", str(tmp_path / "s.yaml")]) == 130
    (tmp_path / "s.yaml").write_text("Layoff: {roles: {Company: who cuts the jobs}}")
    assert main([*command, "--schema", str(tmp_path / "s.yaml")]) == 1
    assert "the schema changed" in capsys.readouterr().err
    assert main([*command, "--restart"]) == 0
    assert (schemas[0].names, schemas[1], dates) == ({"Layoff": ["Company"]}, "none given", ["1 May", "1 May", "2 May"])
