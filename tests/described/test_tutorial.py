"""Runs the commands of docs/tutorial.md, with the tiny model in the starter's place."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from modeling_clio import load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.formats.schema import read_schema
from modeling_clio.opening import locating
from modeling_clio.opening.adapters import add_adapter, save_adapter

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
MAPPING = json.loads((ROOT / "examples" / "tutorial" / "mapping.json").read_text())


@pytest.fixture
def tiny_starter(two_head_dir, tmp_path, monkeypatch):
    """Like the real one, an adapter on a base encoder and a label encoder."""
    tiny, encoder, starter = load_pipeline(two_head_dir, backend="torch"), tmp_path / "encoder", tmp_path / "starter"
    tiny.model.encoder.save_pretrained(encoder)
    tiny.processor.tokenizer.save_pretrained(encoder)
    config = tiny.model.config
    config.base_encoder, config.lora_rank = str(encoder), 4
    config.save_pretrained(starter)
    shutil.copy(two_head_dir / "processor_config.json", starter)
    tiny.model.label_encoder.requires_grad_(False)
    add_adapter(tiny.model)
    save_adapter(tiny.model, starter)
    monkeypatch.setattr(locating, "__file__", str(tmp_path / "opening" / "locating.py"))
    monkeypatch.setattr("modeling_clio.opening.loading.onnx_is_installed", lambda: False)


def test_the_commands_run_from_articles_to_an_upload(tiny_starter, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    outputs = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)).splitlines():
        match shlex.split(line, comments=True):
            case ["cp", "-r", source, target]:
                shutil.copytree(ROOT / source, target)
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["clio", command, *arguments] if command != "publish" or "--dry-run" in arguments:
                status = main([command, *arguments])
                outputs[command] = capsys.readouterr()
                assert status == 0, f"{line}\n{outputs[command].err}"
            case _:
                pytest.fail(f"this test cannot run `{line}`")

    texts = [{d["id"]: d["text"] for d in read_documents(name)} for name in ("corrected.jsonl", "labelled.jsonl")]
    assert texts[0] == texts[1]
    assert load_pipeline("model", backend="torch").reads_schemas and Path("events.xlsx").is_file()
    assert load_pipeline("model", backend="torch").model.config.schema == read_schema("schema.json")
    assert "Recall / Hazard" in outputs["evaluate"].out
    assert "model.safetensors" in outputs["publish"].out
    assert "fine-tuned from the CLIO starter" in Path("model/README.md").read_text(encoding="utf-8")


def test_the_mapping_is_the_one_shown_and_fits_the_real_starters_schema():
    assert json.loads(re.search(r"```json\n(.*?)```", TUTORIAL, re.DOTALL)[1]) == MAPPING
    (known_type,) = MAPPING["types"].values()
    assert set(MAPPING["roles"].values()) < set(read_schema("wikievents")[known_type])
