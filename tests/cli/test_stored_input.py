"""Flags on input that has its events already, and dates that only their column makes clear."""

import io
import json
import sys

import pytest

from modeling_clio.cli.main import main
from modeling_clio.formats.inputs.items import InputOptions
from modeling_clio.values.date_columns import open_dated_corpus


@pytest.fixture
def stored(make_document, write_lines):
    return write_lines("a.jsonl", [make_document("a", "Pike shut a depot.", ("Łódź", "shut", {"Company": "Pike"}))])


@pytest.mark.parametrize("command", [["table"], ["report", "--output", "page.html"]])
@pytest.mark.parametrize("flags", ["--schema courts", "--threshold 0.9", "--argument-threshold 0", "--model fast"])
def test_a_flag_that_stored_events_cannot_follow_is_refused(stored, command, flags, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*command, stored, *flags.split()]) == 1
    printed, message = capsys.readouterr()
    assert flags.split()[0] in message and "clio extract" in message
    assert not printed and not list(tmp_path.glob("page.html*"))


@pytest.mark.parametrize(("roles", "status"), [(["Site", "Company"], 0), (["Site"], 1)])
def test_a_schema_serves_only_if_it_has_the_stored_labels(stored, tmp_path, roles, status, capsys):
    (tmp_path / "schema.json").write_text(json.dumps({"Łódź": roles}))
    assert main(["table", stored, "--schema", str(tmp_path / "schema.json")]) == status
    assert ("Company" if status else "Site") + " of Łódź" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["evaluate --per-type --gold {0} --predictions {0}", "table {0}"])
def test_a_console_that_lacks_a_letter_gets_its_escape(stored, command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main([part.format(stored) for part in command.split()]) == 0
    assert "\\u0141ód\\u017a" in sys.stdout.buffer.getvalue().decode("cp1252")


def test_each_file_settles_its_own_dates_and_the_option_settles_the_rest(tmp_path):
    for name, other in (("a", "30/11/2023"), ("b", "11/30/2023"), ("c", "2023-11-30")):
        (tmp_path / f"{name}.csv").write_text(f"text,Sent\nOne.,04/11/2023\nTwo.,{other}\n")

    def first_dates(order):
        with open_dated_corpus(tmp_path, InputOptions(date_column="sent", date_order=order)) as corpus:
            return [entry.document["date"] for entry in corpus][::2]

    assert first_dates(None) == ["2023-11-04", "2023-04-11", "04/11/2023"]
    assert first_dates("month-first") == ["2023-11-04", "2023-04-11", "2023-04-11"]


def test_the_flag_dates_a_tables_events(make_document, write_lines, span_in, capsys):
    document = make_document("a", "Pike shut today.", ("Closure", "shut", {"Company": "Pike"}), date="04/11/2023")
    document["events"][0]["time"] = span_in(document["text"], "today")
    assert main(["table", write_lines("a.jsonl", [document]), "--date-order", "day-first", "--output", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["date"] == "2023-11-04"
