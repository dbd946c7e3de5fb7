"""The shipped fast model, on sentences written for these tests."""

import os
import shutil

import pytest

from modeling_clio import load_documents, load_pipeline, score_documents
from modeling_clio.opening.locating import locate_model, read_json
from modeling_clio.publishing.card import model_card

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def extract():
    return load_pipeline("fast", device="cpu", backend="torch")


def roles(event):
    return {(argument["role"], argument["text"]) for argument in event["arguments"]}


def test_it_is_small_and_finds_the_starters_types(extract):
    assert sum(file.stat().st_size for file in locate_model("fast").iterdir()) <= 25_000_000
    assert len(extract.model.encoder.encoder.layer) == 4
    assert extract.model.config.event_types == read_json(locate_model() / "config.json")["event_types"]
    (event,) = extract("Police arrested Daniel Orlik in Leeds on Friday.")
    assert roles(event) == {("Jailer", "Police"), ("Detainee", "Daniel Orlik"), ("Place", "Leeds")}


def test_it_reads_a_schema_and_gives_status_and_date(extract):
    schema = {"Recall": {"examples": ["recalled", "recall"], "roles": {"Company": "who recalls", "Product": "what"}}}
    texts = ["Orla Foods recalled its frozen peas on Tuesday.", "Halden Marine did not recall the engines."]
    (recalled,), (denied,) = extract([{"text": text, "date": "2024-03-07"} for text in texts], schema=schema)
    assert roles(recalled) == {("Company", "Orla Foods"), ("Product", "its frozen peas")}
    assert (recalled["status"], recalled["time"]["value"], denied["status"]) == ("happened", "2024-03-05", "negated")


def test_cached_vectors_are_those_of_the_label_encoder(extract):
    cached = load_pipeline("fast", device="cpu", backend="torch").lexicon
    assert "attacked" in cached.stock
    extract.lexicon.stock, extract.lexicon.known = {}, {}
    assert (cached(["attacked"]) @ extract.lexicon(["attacked"]).T).item() == pytest.approx(1, abs=2e-3)


def test_a_users_own_model_called_fast_keeps_its_name(tiny_model_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fast").mkdir()
    assert locate_model("fast").parent == locate_model().parent
    shutil.copytree(tiny_model_dir, "fast", dirs_exist_ok=True)
    assert locate_model("fast").resolve() == tmp_path / "fast"


def test_its_card_credits_its_encoder_and_its_teacher():
    card = model_card(read_json(locate_model("fast") / "config.json"), shipped="fast")
    assert "[deepset/tinyroberta-squad2]" in card and "distilled from the CLIO starter" in card


@pytest.mark.skipif("CLIO_DATA" not in os.environ, reason="needs the corpora")
def test_it_loses_at_most_three_points_to_the_starter(extract):
    gold = load_documents("wikievents", "validation")
    found = [{**document, "events": events} for document, events in zip(gold, extract(gold), strict=True)]
    starter = read_json(locate_model() / "config.json")["training_report"]["dev_scores"]["eae_f1"]
    assert score_documents(gold, found)["eae_f1"] >= starter - 0.03
