"""What users stored under each format version still opens, and gives what it gave. Never edit a version's folder."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file
from transformers import AutoModel, AutoProcessor

from modeling_clio import (
    ClioConfig,
    EventExtractionPipeline,
    load_pipeline,
    merge_events,
    read_documents,
    write_documents,
)
from modeling_clio.cli.main import main
from modeling_clio.training.recipes import load_recipe

V1 = Path(__file__).with_name("v1")
DESCRIBED = Path(__file__).with_name("v1_described")
MODELS = ["per_trigger", "per_type", "nested_with_graph"]


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def within_rounding(events):
    return json.loads(json.dumps(events), parse_float=lambda score: pytest.approx(float(score), abs=2e-3))


@pytest.mark.parametrize("name", MODELS)
def test_a_checkpoint_gives_its_events(name):
    documents, expected = lines(V1 / "documents.jsonl"), lines(V1 / name / "expected.jsonl")
    model, processor = (auto.from_pretrained(V1 / name) for auto in (AutoModel, AutoProcessor))
    assert any(event["arguments"] for events in expected for event in events)
    assert load_pipeline(V1 / name, backend="torch", device="cpu")(documents) == within_rounding(expected)
    assert EventExtractionPipeline(model=model, processor=processor, device="cpu")(documents) == within_rounding(
        expected
    )


def test_a_checkpoint_that_reads_schemas_gives_its_events():
    documents = lines(DESCRIBED / "described.jsonl")
    expected = [document.pop("events") for document in documents]
    extract = load_pipeline(DESCRIBED / "model", backend="torch", device="cpu", schema=DESCRIBED / "schema.yaml")
    assert extract(documents) == within_rounding(expected)


def test_a_checkpoint_with_two_heads_opens_whole_and_finds_its_own_triggers():
    """Its stored arguments are those of a time when one head corrected the other."""
    extract, documents = (
        load_pipeline(DESCRIBED / "model", backend="torch", device="cpu"),
        lines(DESCRIBED / "own.jsonl"),
    )
    weights, stored = extract.model.state_dict(), load_file(DESCRIBED / "model" / "model.safetensors")
    assert weights.keys() == stored.keys() and all(weights[name].equal(one.float()) for name, one in stored.items())
    found, expected = (
        [[(event["type"], event["trigger"], event["status"]) for event in own] for own in events]
        for events in (extract(documents), [document["events"] for document in documents])
    )
    assert found == expected and any(found)


def test_stored_mentions_open_whole_and_each_lies_in_a_record():
    documents = list(read_documents(DESCRIBED / "described.jsonl"))
    assert documents == lines(DESCRIBED / "described.jsonl")
    records, stored = merge_events(documents), lines(DESCRIBED / "records.jsonl")
    now, then = (sorted(str(mention) for one in own for mention in one["mentions"]) for own in (records, stored))
    assert now == then != []
    assert records[0].keys() >= stored[0].keys()


def test_json_lines_opens_whole(tmp_path):
    write_documents(read_documents(V1 / "documents.jsonl"), tmp_path / "again.jsonl")
    assert lines(tmp_path / "again.jsonl") == lines(V1 / "documents.jsonl")


def test_a_recipe_trains_a_stored_model_with_a_stored_schema_and_graph(tmp_path, monkeypatch):
    monkeypatch.chdir(V1)
    recipe = load_recipe("recipe.yaml")
    assert (recipe.training.head_learning_rate, recipe.training.label_coverage) == (0.02, 0.9)
    assert (recipe.retired["score_powers"], recipe.data.leave_out) == ({"Attack": 2}, ["calm"])
    assert main(["train", "recipe.yaml", "--output_dir", str(tmp_path)]) == 0
    config = ClioConfig.from_pretrained(tmp_path)
    assert config.schema == {"Attack": ["Attacker", "Target"], "Prevent": ["Agent", "Effect"]}
    assert (config.graph_shape, config.lora_rank, config.training_report["train_documents"]) == ([3, 1, 2], 2, 2)


@pytest.mark.parametrize(
    "command",
    [
        "extract documents.jsonl --model",
        "schema --model",
        "train recipe.yaml --model_name_or_path",
        "train recipe.yaml --knowledge_graph",
    ],
)
def test_a_newer_format_is_refused(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(V1)
    source, name = ("graph", "graph.json") if "graph" in command else ("per_trigger", "config.json")
    file = shutil.copytree(source, tmp_path / "newer") / name
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"format_version": 99}))
    output = ["--output_dir", str(tmp_path / "run")] * command.startswith("train")
    assert main([*command.split(), str(file.parent), *output]) == 1
    assert "format version 99" in capsys.readouterr().err
    if source == "per_trigger":
        with pytest.raises(ValueError, match="upgrade modeling-clio"):
            AutoModel.from_pretrained(file.parent)


def test_code_in_a_models_folder_is_not_run(tmp_path):
    folder = shutil.copytree(V1 / "per_trigger", tmp_path / "model")
    for name in ("configuration", "modeling", "processing", "pipeline"):
        (folder / f"{name}_clio.py").write_text("raise SystemExit('the folder ran its own code')")
    assert load_pipeline(folder, backend="torch", device="cpu")("Rebels shelled the town.")
