import csv
import json
import re
import signal
import subprocess
import sys
import tracemalloc

import pytest

from modeling_clio.corpus.extraction import OneProcess
from modeling_clio.corpus.runs import Run, extract_to_file, extract_to_stream
from modeling_clio.errors import ClioError
from modeling_clio.formats.inputs.corpus import Corpus
from modeling_clio.formats.inputs.items import InputOptions
from modeling_clio.opening.fingerprint import model_digest

COUNT = 600  # Three chunks.
IDS = [f"d{number}" for number in range(COUNT)]


class Finder:
    """Finds the word "fired". `hook` sees each document first."""

    def __init__(self, hook=lambda document: None):
        self.hook, self.seen = hook, []

    def __call__(self, documents):
        for document in documents:
            self.hook(document)
        self.seen += [document["id"] for document in documents]
        return [
            [
                {"type": "Attack", "trigger": {"text": "fired", "start": m.start(), "end": m.end()}, "arguments": []}
                for m in re.finditer("fired", document["text"])
            ]
            for document in documents
        ]


def failing_at(identifier, error):
    def hook(document):
        if document["id"] == identifier:
            raise error

    return Finder(hook)


def write_corpus(path, count=COUNT):
    lines = (json.dumps({"id": f"d{n}", "text": f"Unit {n} fired é.", "day": n % 7}) + "\n" for n in range(count))
    path.write_text("".join(lines))
    return path


def job(source, finder, model="one", threshold=None, **options):
    corpus = Corpus([source], InputOptions())
    return Run(corpus, lambda: OneProcess(finder), lambda: {"the model": model}, {"--threshold": threshold}, **options)


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def interrupt(source, output, **options):
    with pytest.raises(KeyboardInterrupt):
        extract_to_file(job(source, failing_at("d400", KeyboardInterrupt()), **options), output)


@pytest.fixture
def source(tmp_path):
    return write_corpus(tmp_path / "in.jsonl")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


def test_a_run_keeps_order_and_fields_and_leaves_only_its_output(source, output):
    steps = []
    tally = extract_to_file(job(source, Finder(), progress=lambda *step: steps.append(step)), output)
    event = {"type": "Attack", "trigger": {"text": "fired", "start": 8, "end": 13}, "arguments": []}
    assert [document["id"] for document in read(output)] == IDS
    assert read(output)[10] == {"id": "d10", "text": "Unit 10 fired é.", "day": 3, "events": [event]}
    assert (tally.documents, tally.events, steps) == (600, 600, [(0, 600), (256, 600), (512, 600), (600, 600)])
    assert sorted(output.parent.iterdir()) == [source, output]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_a_resumed_run_does_only_the_rest_and_writes_the_same_bytes(source, tmp_path, suffix):
    whole, output = tmp_path / f"whole{suffix}", tmp_path / f"out{suffix}"
    extract_to_file(job(source, Finder()), whole)
    output.write_text("an earlier output")
    interrupt(source, output)
    assert output.read_text() == "an earlier output"
    with (tmp_path / f"out{suffix}.partial" / "results").open("ab") as file:
        file.write(b'{"id": "d256", "text": "half a li')

    finder = Finder()
    assert extract_to_file(job(source, finder), output).documents == COUNT
    assert finder.seen == IDS[256:]
    assert output.read_bytes() == whole.read_bytes()


@pytest.mark.slow
def test_a_killed_process_is_resumed(source, output):
    program = (
        "import os, runpy, signal, sys; from pathlib import Path; t = runpy.run_path(sys.argv[1])\n"
        "finder = t['Finder'](lambda document: document['id'] == 'd550' and os.kill(os.getpid(), signal.SIGKILL))\n"
        "t['extract_to_file'](t['job'](Path(sys.argv[2]), finder), Path(sys.argv[3]))"
    )
    assert subprocess.run([sys.executable, "-c", program, __file__, source, output]).returncode == -signal.SIGKILL
    assert not output.exists()
    finder = Finder()
    extract_to_file(job(source, finder), output)
    assert finder.seen == IDS[512:]
    assert [document["id"] for document in read(output)] == IDS


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"model": "two"}, "the model changed"), ({"threshold": 0.5}, "--threshold changed"), ({}, "the input changed")],
)
def test_another_run_is_refused_until_it_restarts(source, output, change, reason):
    interrupt(source, output)
    if not change:
        source.write_text(source.read_text().replace("Unit 599", "Unit 995"))
    finder = Finder()
    with pytest.raises(ClioError, match=f"{reason}.*--restart"):
        extract_to_file(job(source, finder, **change), output)
    extract_to_file(job(source, finder, **change), output, restart=True)
    assert finder.seen == [document["id"] for document in read(output)] == IDS


@pytest.mark.parametrize("name", ["results", "state.json"])
def test_damaged_work_is_refused(source, output, name):
    interrupt(source, output)
    (output.parent / "out.jsonl.partial" / name).write_text("{")
    with pytest.raises(ClioError, match=f"{name} is damaged"):
        extract_to_file(job(source, Finder()), output)


def test_a_full_disk_keeps_the_earlier_output_and_the_work(source, output, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    output.write_text("an earlier output")
    filling = Finder(lambda document: document["id"] == "d300" and monkeypatch.setattr("os.fsync", full))
    with pytest.raises(OSError, match=r"No space.*out\.jsonl"):
        extract_to_file(job(source, filling), output)
    assert output.read_text() == "an earlier output"
    monkeypatch.undo()
    extract_to_file(job(source, Finder()), output)
    assert [document["id"] for document in read(output)] == IDS


def test_an_input_that_changes_under_a_run_gives_no_output(source, output):
    growing = Finder(lambda document: document["id"] == "d0" and write_corpus(source, COUNT + 1))
    with pytest.raises(ClioError, match="changed while"):
        extract_to_file(job(source, growing), output)
    assert list(output.parent.iterdir()) == [source]


def test_a_second_run_for_the_same_output_is_refused(source, output):
    def second_run(document):
        if document["id"] == "d300":
            with pytest.raises(ClioError, match="another run"):
                extract_to_file(job(source, Finder()), output)

    extract_to_file(job(source, Finder(second_run)), output)
    assert [document["id"] for document in read(output)] == IDS


def test_a_fault_on_the_last_line_stops_the_run_before_the_model_loads(source, output):
    source.write_text(source.read_text() + "{\n")
    run = Run(Corpus([source], InputOptions()), lambda: pytest.fail("the model was loaded"), dict, {})
    with pytest.raises(ClioError, match="in.jsonl:601: broken JSON"):
        extract_to_file(run, output)
    assert list(output.parent.iterdir()) == [source]


def test_skipped_documents_are_listed_once_across_a_resume(source, output):
    source.write_text("{\n" + source.read_text() + '{"id": "d1", "text": "Again."}\n')
    interrupt(source, output, skip_errors=True)
    tally = extract_to_file(job(source, failing_at("d300", ValueError("refused")), skip_errors=True), output)
    listing = output.parent / "out.jsonl.skipped.jsonl"
    assert [(fault["line"], fault["id"]) for fault in read(listing)] == [(1, None), (302, "d300"), (602, "d1")]
    assert read(listing)[1] == {"file": str(source), "line": 302, "id": "d300", "cause": "refused"}
    assert [document["id"] for document in read(output)] == IDS[:300] + IDS[301:]
    assert (tally.documents, tally.skipped) == (599, 3)

    extract_to_file(job(write_corpus(source, 1), Finder()), output)
    assert not listing.exists()


def test_a_document_that_the_model_refuses_is_named(source, output):
    with pytest.raises(ClioError, match="in.jsonl:301: refused"):
        extract_to_file(job(source, failing_at("d300", ValueError("refused"))), output)


def test_a_stream_logs_what_it_skips(source, caplog):
    source.write_text('{\n{"text": "Calm."}\n')
    pieces = []
    extract_to_stream(job(source, Finder(), skip_errors=True), pieces.append)
    assert json.loads("".join(pieces)) == {"id": "document-2", "text": "Calm.", "events": []}
    assert "in.jsonl:1: broken JSON" in caplog.text


def test_a_table_has_the_columns_of_the_last_document_too(source, tmp_path):
    source.write_text(source.read_text() + '{"text": "It fired.", "late": "yes"}')
    extract_to_file(job(source, Finder()), tmp_path / "out.tsv")
    with (tmp_path / "out.tsv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["late"] for row in csv.DictReader(file, delimiter="\t")] == [""] * COUNT + ["yes"]


def test_the_output_never_replaces_an_input(source, tmp_path):
    (tmp_path / "link.jsonl").symlink_to(source)
    (tmp_path / "a.txt").write_text("It fired.")
    listing = write_corpus(tmp_path / "out.jsonl.skipped.jsonl", 1)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for given, name in (
        (source, "in.jsonl"),
        (source, "link.jsonl"),
        (tmp_path, "a.txt"),
        (tmp_path, "in.jsonl"),
        (listing, "out.jsonl"),
    ):
        with pytest.raises(ClioError, match="name another output"):
            extract_to_file(job(given, Finder()), tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_run_inside_its_input_folder_never_reads_its_own_files(source, output):
    source.write_text(source.read_text() + "{")
    for _ in range(2):
        interrupt(source.parent, output, skip_errors=True)
        tally = extract_to_file(job(source.parent, Finder(), skip_errors=True), output)
        assert ([document["id"] for document in read(output)], tally.skipped) == (IDS, 1)


def test_another_command_gets_the_documents_and_loses_no_work_when_it_fails(source, tmp_path):
    def keeping(start):
        return Run(Corpus([source], InputOptions(), keep_events=True), start, dict, {})

    finished = {"id": "corrected", "text": "It fired.", "events": []}
    source.write_text(json.dumps(finished) + "\n" + source.read_text())
    first, second, documents = Finder(), Finder(), []
    with pytest.raises(ZeroDivisionError):
        extract_to_file(keeping(lambda: OneProcess(first)), tmp_path / "out.xlsx", use=lambda documents: 1 / 0)
    extract_to_file(keeping(lambda: OneProcess(second)), tmp_path / "out.xlsx", use=documents.extend)
    assert (first.seen, second.seen, documents[0], len(documents[-1]["events"])) == (IDS, [], finished, 1)
    assert list(tmp_path.iterdir()) == [source]

    source.write_text(json.dumps(finished))
    extract_to_file(keeping(lambda: pytest.fail("the model was loaded")), tmp_path / "out.xlsx", use=documents.extend)
    assert documents[-1] == finished


def test_memory_does_not_grow_with_the_corpus(tmp_path, output):
    def peak(count):
        run = job(write_corpus(tmp_path / "in.jsonl", count), lambda documents: [[] for _ in documents])
        tracemalloc.start()
        try:
            extract_to_file(run, output)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4000) < 1.25 * peak(800)


def test_a_model_is_known_by_its_content(tmp_path):
    def digest(name, weights=b"weights", config=b"{}", card=b""):
        (tmp_path / name).mkdir()
        for file, content in (("model.safetensors", weights), ("config.json", config), ("README.md", card)):
            (tmp_path / name / file).write_bytes(content)
        return model_digest(tmp_path / name)

    original = digest("original")
    assert digest("moved", card=b"A new card") == original
    assert original not in (digest("retrained", weights=b"weighty"), digest("recalibrated", config=b"{ }"))
