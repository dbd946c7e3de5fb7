"""Tiny models that read schemas. The random test encoder is their label encoder too."""

import json
from random import Random

import pytest

from modeling_clio import load_pipeline
from modeling_clio.training.recipes import load_recipe
from modeling_clio.training.run import run_recipe

DESCRIBED = {
    "Attack": {
        "description": "Rebels raided a town.",
        "examples": ["shelled", "stormed", "raided"],
        "roles": {"Attacker": "gunmen", "Target": "a bank", "Place": "in Lyon"},
    },
    "Arrest": {"examples": ["arrested"], "roles": ["Jailer", "Detainee", "Place"]},
    "Die": {"examples": ["murdered"], "roles": ["Victim", "Killer"]},
}
RAID = {
    "Attack": {
        **DESCRIBED["Attack"],
        "roles": {"Attacker": "gunmen", "Place": "town", "Held": {"description": "men", "kind": "number"}},
    }
}


@pytest.fixture(scope="session")
def described_schema():
    return DESCRIBED


@pytest.fixture(scope="session")
def passages(make_document, span_in):
    rows = [
        ("Rebels shelled the town all week.", "Attack", "shelled", {"Attacker": "Rebels", "Target": "the town"}),
        ("Police arrested Ivo and Petra.", "Arrest", "arrested", {"Jailer": "Police", "Detainee": ["Ivo", "Petra"]}),
        ("No pirates raided a Kestrel tanker.", "Attack", "raided", {"Target": "a Kestrel tanker"}),
        ("A sniper murdered two men.", "Die", "murdered", {"Killer": "A sniper", "Victim": "two men"}),
    ]
    documents = [make_document(f"p{number}", text, event) for number, (text, *event) in enumerate(rows)]
    for document in documents:
        document["events"][0]["status"] = "negated" if document["text"].startswith("No") else "happened"
    documents[0]["events"][0]["time"] = span_in(documents[0]["text"], "all week")
    return [*documents, make_document("calm", "The weather stayed mild.")]


@pytest.fixture(scope="session")
def mixture(passages, tmp_path_factory):
    """One corpus whose documents bring their own schema, and one with a schema for all of them."""
    folder = tmp_path_factory.mktemp("mixture")
    (folder / "schema.json").write_text(json.dumps(DESCRIBED))
    (folder / "own.jsonl").write_text("".join(json.dumps({**one, "schema": DESCRIBED}) + "\n" for one in passages[:2]))
    (folder / "shared.jsonl").write_text("".join(json.dumps(one) + "\n" for one in passages[2:]))
    corpora = {"own": {"file": "own.jsonl"}, "shared": {"file": "shared.jsonl", "schema": "schema.json"}}
    (folder / "corpora.yaml").write_text(json.dumps({"train": corpora, "dev": corpora}))
    return folder / "corpora.yaml"


@pytest.fixture(scope="session")
def two_head_dir(tiny_recipe, tiny_model_dir, tiny_encoder_dir, mixture, tmp_path_factory):
    """Made as the starter is: the described head is added to a trained model, whose encoder stays as it is."""
    folder = tmp_path_factory.mktemp("two_heads")
    flags = f"--model_name_or_path {tiny_model_dir} --label_encoder {tiny_encoder_dir} --freeze_encoder true "
    flags += f"--corpora {mixture} --described_size 32 --head_learning_rate 6e-3 --max_steps 150 --output_dir {folder}"
    run_recipe(load_recipe(str(tiny_recipe), flags.split()))
    return folder


@pytest.fixture(scope="session")
def extract(two_head_dir):
    return load_pipeline(two_head_dir, device="cpu", backend="torch")


@pytest.fixture(scope="session")
def raids():
    """Forty reports that are labelled as tables. Every third names no town."""
    rng, documents = Random(0), []
    for number in range(40):
        who, town = rng.choice(["Rebels", "Pirates", "Soldiers"]), rng.choice(["Lyon", "Petra", "Kestrel"])
        where = f" in {town}" if number % 3 else ""
        text = f"{who} raided a bank. The weather stayed mild{where}. Police arrested {number} men."
        cells = {"Attacker": who, "Place": town, "Held": f" {number}"}
        spans = {role: [[text.index(its), text.index(its) + len(its)]] for role, its in cells.items() if its in text}
        row = {"mentions": [[len(who) + 1, len(who) + 7]], "cells": spans}
        tables = [{"schema": RAID, "rows": [row], "none": []}]
        documents.append({"id": f"raid-{number}", "text": text, "events": [], "tables": tables})
    return documents


@pytest.fixture(scope="session")
def raid_schema():
    return RAID


@pytest.fixture(scope="session")
def reader_dir(tiny_recipe, two_head_dir, tiny_encoder_dir, raids, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "raids.jsonl").write_text("".join(json.dumps(one) + "\n" for one in raids))
    flags = f"--model_name_or_path {two_head_dir} --reader_encoder {tiny_encoder_dir} --freeze_encoder true "
    flags += f"--train_file {folder}/raids.jsonl --validation_file {folder}/raids.jsonl --passage_size 60 "
    flags += f"--learning_rate 3e-3 --head_learning_rate 1e-2 --max_steps 300 --output_dir {folder}/model"
    run_recipe(load_recipe(str(tiny_recipe), flags.split()))
    return folder / "model"
