"""Teaching a tiny reader a column that it has never met, from rows alone."""

import json
from copy import deepcopy

import pandas as pd
import pytest

from modeling_clio import ClioError, event_table, load_pipeline, teach
from modeling_clio.cli.main import main
from modeling_clio.publishing.export import export_model

NEW = "Pirates raided a bank. The weather stayed mild in Lyon. Police arrested 77 men."


@pytest.fixture(scope="module")
def wider(raid_schema):
    schema = deepcopy(raid_schema)
    schema["Attack"]["per"] = "document"
    schema["Attack"]["roles"] |= {"Jailer": "police", "Side": {"description": "gunmen", "choices": ["sea", "land"]}}
    return schema


@pytest.fixture(scope="module")
def table(raids):
    def row(document):
        who = document["text"].split()[0]
        side = "sea" if who == "Pirates" else "land"
        return {"text": document["text"], "Attacker": who.upper(), "Place": "?", "Jailer": "police", "Side": side}

    return pd.DataFrame(map(row, raids[:15]))


@pytest.fixture(scope="module")
def taught(table, wider, reader_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught") / "model"
    return folder, teach(table, wider, folder, model=reader_dir, backend="torch")


def row_of(model, **options):
    (row,) = [event["row"] for event in load_pipeline(model, backend="torch", **options)(NEW) if "row" in event]
    return {cell["role"]: [one.get("choice", one["text"]) for one in cell["values"]] for cell in row["cells"]}


def test_it_learns_a_column_and_a_category_and_keeps_what_was_right(taught, reader_dir, wider):
    folder, lesson = taught
    columns = {one.role: one for one in lesson.columns}
    assert (columns["Attacker"].found, columns["Attacker"].before, columns["Attacker"].kept) == (15, 100, False)
    assert columns["Jailer"].before < 50 and columns["Jailer"].after == 100 and columns["Jailer"].kept
    assert (columns["Place"].values, columns["Place"].before) == (0, None)
    assert row_of(reader_dir, schema=wider)["Jailer"] != ["Police"]
    row = row_of(folder)
    assert (row["Attacker"], row["Jailer"], row["Side"]) == (["Pirates"], ["Police"], ["sea"])


def test_a_column_in_the_coders_own_words_keeps_answers_that_are_akin(table, wider, reader_dir, tmp_path):
    coded = table.assign(Attacker=table["Attacker"] + " OF NO KNOWN GROUP", Jailer="the state")
    lesson = teach(coded, wider, tmp_path / "model", model=reader_dir, backend="torch")
    columns = {one.role: (one.found, one.before, one.kept) for one in lesson.columns}
    assert (columns["Attacker"], columns["Jailer"]) == ((0, 100, False), (0, 0, False))


def test_another_schema_is_read_exactly_as_before(taught, reader_dir, wider):
    other = {"Raid": wider["Attack"]}
    before, after = (load_pipeline(one, backend="torch", schema=other)(NEW) for one in (reader_dir, taught[0]))
    assert before == after != []


def test_a_column_that_was_not_kept_is_read_as_before_in_a_long_document(taught, reader_dir, wider):
    def attackers(model):
        read = load_pipeline(model, backend="torch", schema=wider)
        read.model.config.reader_calibration["least_settled"] = 0.0
        events = read(f"Rebels raided a bank. {'The weather stayed mild. ' * 80}{NEW}")
        return next(event["row"]["cells"][0] for event in events if "row" in event)

    before = attackers(reader_dir)
    assert attackers(taught[0]) == before and before["values"]


def test_a_taught_model_exports_and_holds_no_text(taught, table, tmp_path):
    export_model(taught[0], tmp_path / "export")
    assert row_of(tmp_path / "export") == row_of(taught[0])
    assert list(event_table([NEW], model=taught[0], backend="torch")["Jailer"]) == ["Police"]
    files = [file for folder in (taught[0], tmp_path / "export") for file in folder.rglob("*") if file.is_file()]
    assert not any(text.encode() in file.read_bytes() for file in files for text in ("raided a bank", "PIRATES"))


def test_the_command_names_what_it_could_not_find(raids, wider, reader_dir, tmp_path, capsys):
    (tmp_path / "schema.json").write_text(json.dumps(wider))
    pd.DataFrame(raids[:6])[["id", "text"]].to_csv(tmp_path / "texts.csv", index=False)
    pd.DataFrame({"id": [one["id"] for one in raids[:6]], "Jailer": "the state"}).to_csv(
        tmp_path / "t.csv", index=False
    )
    flags = f"--schema {tmp_path}/schema.json --documents {tmp_path}/texts.csv --model {reader_dir} --backend torch"
    assert main(["teach", str(tmp_path / "t.csv"), "-o", str(tmp_path / "model"), *flags.split()]) == 0
    printed = capsys.readouterr().out
    assert "0 of 6" in printed and "`choices`" in printed and printed.count("'the state'") == 6
    assert row_of(tmp_path / "model") == row_of(reader_dir, schema=wider)


def test_a_folder_with_other_files_is_never_replaced(table, wider, reader_dir, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ClioError, match="something other than a taught model"):
        teach(table, wider, tmp_path, model=reader_dir)
    with pytest.raises(ClioError, match="the table names 2"):
        teach(table[:2], wider, tmp_path / "new", model=reader_dir)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]
