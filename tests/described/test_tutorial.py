"""Runs the commands of docs/tutorial.md and docs/spans.md, with the tiny model in the starter's place."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from modeling_clio import load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.formats.schema import read_schema
from modeling_clio.opening import locating
from modeling_clio.opening.adapters import add_adapter, save_adapter

ROOT = Path(__file__).parents[2]
TUTORIAL, SPANS = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("tutorial.md", "spans.md"))
MAPPING = json.loads((ROOT / "examples" / "tutorial" / "mapping.json").read_text())


@pytest.fixture
def tiny_starter(reader_dir, tmp_path, monkeypatch):
    """Like the real one, adapters on a base encoder, and a label encoder."""
    tiny, encoder, starter = load_pipeline(reader_dir, backend="torch"), tmp_path / "encoder", tmp_path / "starter"
    tiny.model.encoder.save_pretrained(encoder)
    tiny.processor.tokenizer.save_pretrained(encoder)
    config = tiny.model.config
    config.base_encoder, config.lora_rank = str(encoder), 4
    config.save_pretrained(starter)
    shutil.copy(reader_dir / "processor_config.json", starter)
    shutil.copy(reader_dir / locating.ADAPTER_FILE, starter / locating.READER_FILE)
    tiny.model.label_encoder.requires_grad_(False)
    tiny.model.reader.requires_grad_(False)
    add_adapter(tiny.model)
    save_adapter(tiny.model, starter)
    monkeypatch.setattr(locating, "__file__", str(tmp_path / "opening" / "locating.py"))
    monkeypatch.setattr("modeling_clio.opening.loading.onnx_is_installed", lambda: False)


@pytest.fixture
def follow(tiny_starter, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")

    def run(page):
        outputs = {}
        for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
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
        return outputs

    return run


def test_the_commands_run_from_articles_to_an_upload(follow, capsys):
    outputs = follow(TUTORIAL)
    assert "Recall: Hazard" in outputs["teach"].out and "model.safetensors" in outputs["publish"].out
    assert {"Recall", "Fine", "Arrest"} <= set(pd.ExcelFile("new.xlsx", engine="calamine").sheet_names)
    small = {"config.json", "lesson.json", locating.READER_FILE, locating.LESSONS_FILE}
    assert {file.name for file in Path("model").iterdir()} == small
    assert main(["schema", "--model", "model"]) == 0 and "Suspect: text" in capsys.readouterr().out
    assert (
        main(shlex.split("teach corrected.csv --schema schema.json --documents articles.csv -o m --model model")) == 1
    )
    assert "was taught nearly all of these documents" in capsys.readouterr().err


def test_the_commands_run_from_marked_spans_to_a_score(follow):
    outputs = follow(SPANS)
    texts = [{d["id"]: d["text"] for d in read_documents(name)} for name in ("corrected.jsonl", "labelled.jsonl")]
    assert texts[0] == texts[1]
    assert load_pipeline("model", backend="torch").model.config.schema == read_schema("schema.json")
    assert "Recall / Hazard" in outputs["evaluate"].out
    assert "fine-tuned from the CLIO starter" in Path("model/README.md").read_text(encoding="utf-8")


def test_the_mapping_is_the_one_shown_and_fits_the_real_starters_schema():
    assert json.loads(re.search(r"```json\n(.*?)```", SPANS, re.DOTALL)[1]) == MAPPING
    (known_type,) = MAPPING["types"].values()
    assert set(MAPPING["roles"].values()) < set(read_schema("wikievents")[known_type])
