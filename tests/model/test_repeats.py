"""A text that comes again is read once, and each document still gets a result of its own."""

import json

import pytest

from modeling_clio import load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.model import repeats_clio
from modeling_clio.model.processing_clio import ClioProcessor

SHELLED, MURDERED = "Rebels shelled the town.", "A sniper murdered Ivo and Petra."


@pytest.fixture
def texts_read(monkeypatch):
    texts, encode = [], ClioProcessor.encode
    monkeypatch.setattr(ClioProcessor, "encode", lambda self, one: texts.append(one["text"]) or encode(self, one))
    return texts


def test_a_call_reads_each_text_once_however_far_apart(tiny_model_dir, texts_read):
    extract = load_pipeline(tiny_model_dir, backend="torch")
    found = extract([SHELLED, *[MURDERED] * 600, SHELLED])

    assert texts_read == [SHELLED, MURDERED]
    assert [events[0]["trigger"]["text"] for events in found] == ["shelled", *["murdered"] * 600, "shelled"]
    found[0][0]["arguments"].clear()
    assert found[-1][0]["arguments"]


def test_a_later_call_may_have_other_parameters(tiny_model_dir):
    extract = load_pipeline(tiny_model_dir, backend="torch")
    assert extract(SHELLED) and not extract(SHELLED, threshold=1)


def test_given_triggers_may_differ_in_one_text(tiny_model_dir, make_document):
    documents = [make_document(word, SHELLED, ("Attack", word, {})) for word in ("shelled", "town")]
    found = load_pipeline(tiny_model_dir, backend="torch")(documents, given="triggers")
    assert [event["trigger"]["text"] for (event,) in found] == ["shelled", "town"]


def test_memory_is_bounded_by_forgetting(tiny_model_dir, texts_read, monkeypatch):
    monkeypatch.setattr(repeats_clio, "_MOST_BYTES", 0)
    found = load_pipeline(tiny_model_dir, backend="torch")([SHELLED] * 513)
    assert texts_read == [SHELLED] * 2 and found[0] == found[-1] != []


def test_the_command_remembers_across_its_chunks(tiny_model_dir, write_lines, texts_read, tmp_path):
    source = write_lines("wire.jsonl", [{"id": number, "text": SHELLED} for number in range(600)])
    flags = ["--model", str(tiny_model_dir), "--backend", "torch", "--output", str(tmp_path / "out.jsonl")]
    assert main(["extract", source, *flags]) == 0

    found = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert texts_read.count(SHELLED) == 1
    assert [(one["id"], len(one["events"])) for one in found] == [(str(number), 1) for number in range(600)]
