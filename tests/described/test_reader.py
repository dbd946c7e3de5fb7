"""A tiny reader, trained on tables, through the interfaces that users call."""

import json
from copy import deepcopy

import pytest
from transformers import pipeline

from modeling_clio import load_pipeline, merge_events, read_documents, write_documents
from modeling_clio.cli.main import main
from modeling_clio.formats.schema import load_schema
from modeling_clio.publishing.export import export_model
from modeling_clio.training.recipes import load_recipe
from modeling_clio.training.run import run_recipe

TOWN = "Pirates raided a bank. The weather stayed mild in Lyon. Police arrested 17 men."
NO_TOWN = "Rebels raided a bank. The weather stayed mild. Police arrested 12 men."


@pytest.fixture(scope="module")
def read(reader_dir, raid_schema):
    return load_pipeline(reader_dir, backend="torch", schema=raid_schema, threshold=0.1)


def cells(read, text, **options):
    records = merge_events([{"id": "a", "text": text, "events": read(text, **options)}])
    return [{role: [one["text"] for one in own] for role, own in record["roles"].items() if own} for record in records]


def each_document(schema):
    schema = deepcopy(schema)
    schema["Attack"]["per"] = "document"
    return schema


def test_a_cell_comes_from_anywhere_in_the_document_and_is_empty_where_nothing_is_stated(read):
    assert cells(read, TOWN) == [{"Attacker": ["Pirates"], "Place": ["Lyon"], "Held": ["17"]}]
    assert cells(read, NO_TOWN) == [{"Attacker": ["Rebels"], "Held": ["12"]}]


def test_a_documents_rows_do_not_depend_on_the_others(read):
    together = [[event.get("record") for event in own] for own in read([TOWN, NO_TOWN, "Mild."])]
    assert together == [[event.get("record") for event in read(text)] for text in (TOWN, NO_TOWN, "Mild.")]
    assert together[0] != together[1] and all(together[0] + together[1])


@pytest.mark.parametrize("text", ["", " \n", "...", "Mild.", TOWN, f"{TOWN} {NO_TOWN} " * 6])
def test_per_document_gives_exactly_one_row(read, raid_schema, text):
    assert len(cells(read, text, schema=each_document(raid_schema))) == 1


@pytest.mark.parametrize(
    ("least", "repeats", "settled"), [(0.0, 80, {"Attacker", "Place"}), (1.0, 80, set()), (0.0, 30, set())]
)
def test_a_long_documents_opening_settles_only_sure_text(read, raid_schema, monkeypatch, least, repeats, settled):
    monkeypatch.setitem(read.model.config.reader_calibration, "least_settled", least)
    schema = load_schema(each_document(raid_schema))
    text = read.processor.encode(TOWN + " The weather stayed mild." * repeats)
    ((found,),) = read.row_reader().read([text], [[]], schema)
    last = {role.name: max(one.asked.passage.words[-1] for one in own) for role, own in found.questions.items()}
    assert {name for name, word in last.items() if word < len(text.words) - 1} == settled
    assert last.keys() == {*raid_schema["Attack"]["roles"], ""}


def test_thresholds_and_cells_off(read):
    assert cells(read, TOWN, argument_threshold=1) == [{}]
    assert not any({"row", "record"} & event.keys() for event in read(TOWN, cells=False))
    assert not any("row" in event for event in read(TOWN, schema=read.model.config.event_schema))


def test_stored_events_give_the_same_table_with_no_model(read, reader_dir, raid_schema, tmp_path):
    documents = [{"id": "a", "text": TOWN, "events": read(TOWN)}]
    write_documents(documents, tmp_path / "events.jsonl")
    assert list(read_documents(tmp_path / "events.jsonl")) == documents
    assert main(["table", str(tmp_path / "events.jsonl"), "-o", str(tmp_path / "rows.jsonl")]) == 0
    (record,) = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    (held,) = record["roles"]["Held"]
    assert (held["number"], held["document"], TOWN[held["start"] : held["end"]]) == (17, "a", "17")


@pytest.mark.slow
def test_an_export_reads_the_same_cells_with_transformers_alone_and_on_onnx(read, reader_dir, raid_schema, tmp_path):
    export_model(reader_dir, tmp_path / "export", onnx=True)
    options = {"schema": raid_schema, "threshold": 0.1}
    plain = pipeline("event-extraction", model=str(tmp_path / "export"), trust_remote_code=True, **options)
    on_onnx = load_pipeline(tmp_path / "export", backend="onnx", **options)
    assert cells(plain, TOWN) == cells(on_onnx, TOWN) == cells(read, TOWN)


def test_a_reader_learns_its_teachers_answers_where_the_labels_give_none(
    reader_dir, two_head_dir, tiny_encoder_dir, tiny_recipe, raids, raid_schema, tmp_path
):
    unlabelled = deepcopy(raids)
    for document in unlabelled:
        document["tables"][0]["rows"][0]["cells"] = {}
    file = tmp_path / "raids.jsonl"
    file.write_text("".join(json.dumps(one) + "\n" for one in unlabelled))
    flags = f"--model_name_or_path {two_head_dir} --reader_encoder {tiny_encoder_dir} --freeze_encoder true "
    flags += f"--train_file {file} --validation_file {file} --passage_size 60 --max_steps 300 --learning_rate 3e-3 "
    flags += f"--head_learning_rate 1e-2 --teacher {reader_dir} --distillation_weight 30 --output_dir {tmp_path}/run"
    run_recipe(load_recipe(str(tiny_recipe), flags.split()))
    student = load_pipeline(tmp_path / "run", backend="torch", schema=raid_schema, threshold=0.1)
    assert cells(student, TOWN) == [{"Attacker": ["Pirates"], "Place": ["Lyon"], "Held": ["17"]}]
