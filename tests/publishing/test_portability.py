"""Every kind of saved folder opens where only transformers and torch can be imported, offline."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from modeling_clio import load_pipeline
from modeling_clio.publishing.export import export_model

pytestmark = pytest.mark.slow

TEXTS = ["Rebels shelled the town.", "🔥 Police arrested two men in Lyon after gunmen stormed a bank. " * 8, ""]
DOCUMENTS = [{"text": text, "entities": []} for text in TEXTS]
THRESHOLD = 0.1
SCHEMA = {
    "Shelling": {"description": "Guns fire on a place.", "examples": ["shelled"], "roles": {"Gunner": "who fires"}},
    "Detention": {"examples": ["arrested"], "roles": ["Officer", "Suspect"]},
}
REQUESTS = {
    "own schema": {"inputs": DOCUMENTS, "parameters": {"threshold": THRESHOLD}},
    "schema": {"inputs": DOCUMENTS, "parameters": {"threshold": THRESHOLD, "schema": SCHEMA}},
    "surrogate": {"inputs": TEXTS[0], "parameters": {"threshold": THRESHOLD, "schema": {"\ud800": SCHEMA["Shelling"]}}},
    "path": {"inputs": TEXTS[0], "parameters": {"schema": "config.json"}},
    "misspelt": {"inputs": TEXTS[0], "parameters": {"schema": {"Recall": {"descripton": "Goods go back."}}}},
    "empty": {"inputs": TEXTS[0], "parameters": {"schema": {}}},
}


@pytest.fixture(scope="module")
def folders(exported_dir, tiny_model_dir, lora_model_dir, tmp_path_factory):
    graph = tmp_path_factory.mktemp("graph")
    export_model(Path(__file__).parents[1] / "releases/v1/nested_with_graph", graph)
    checkpoint = lora_model_dir / "checkpoint-30"
    return {
        "export": exported_dir,
        "trained": tiny_model_dir,
        "lora": lora_model_dir,
        "checkpoint": checkpoint,
        "graph": graph,
    }


@pytest.fixture(scope="module")
def results(folders, downloaded, exported_reading_dir, tiny_reader_dir, table_schema):
    home, published = downloaded
    cards = [(folder / "README.md").read_text("utf-8") for folder in (folders["export"], published)]
    snippets = [re.search(r"```python\n(.*?)```", card, re.DOTALL)[1] for card in cards]
    job = {"folders": folders, "texts": DOCUMENTS, "threshold": THRESHOLD, "snippets": snippets}
    requests = {name: json.dumps(request) for name, request in REQUESTS.items()} | {"cut": '{"inputs": '}
    job |= {"reading": exported_reading_dir, "schema": SCHEMA, "requests": requests}
    job |= {"reader": tiny_reader_dir, "table_schema": table_schema}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("without_the_package.py")],
        input=json.dumps(job, default=str),
        env=environment | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(home), "CUDA_VISIBLE_DEVICES": ""},
        cwd=home,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("kind", ["export", "trained", "lora", "checkpoint", "graph"])
def test_the_auto_classes_and_the_pipeline_agree_with_the_package(results, folders, kind):
    extract = load_pipeline(folders[kind], device="cpu", backend="torch")
    expected = extract(DOCUMENTS, threshold=THRESHOLD)
    assert expected[0] and (expected[1] or kind == "graph")
    assert results["events"][kind] == expected
    logits = extract.model(**extract.processor(TEXTS[0])).trigger_logits
    assert results["logits"][kind] == pytest.approx(logits.flatten().tolist(), abs=1e-5)


def test_the_hubs_snippet_gives_spans(results):
    expected = [("Rebels", "Attacker"), ("shelled", "Attack"), ("town", "Target")]
    assert [[(one["word"], one["entity_group"]) for one in spans] for spans in results["spans"]] == [expected] * 2


def test_the_reader_gives_its_rows_without_the_package(results, tiny_reader_dir, table_schema):
    def rows(found):
        return [[event["row"] for event in events if "row" in event] for events in found]

    assert rows(results["rows"]) == rows(predicted(tiny_reader_dir, schema=table_schema))
    assert list(map(len, rows(results["rows"]))) == [1, 1, 1]


def answer(results, name, status=200):
    assert results["served"][name][0] == status, results["served"][name]
    return json.loads(results["served"][name][1])


def test_the_containers_command_serves_the_model_without_the_package(results, reading_model_dir):
    assert answer(results, "health")
    assert answer(results, "own schema") == predicted(reading_model_dir) != [[], [], []]
    assert answer(results, "surrogate")[0]["type"] == "\ud800"
    assert results["imported"] == []


def predicted(folder, **parameters):
    """The package's events, without the dates, numbers and names that only the package adds."""
    found = load_pipeline(folder, device="cpu", backend="torch")(DOCUMENTS, threshold=THRESHOLD, **parameters)
    added = ("value", "number", "name")
    return json.loads(json.dumps(found), object_hook=lambda one: {key: one[key] for key in one if key not in added})


def test_a_schema_gives_the_same_events_through_transformers_and_the_handler(results, reading_model_dir):
    expected = predicted(reading_model_dir, schema=SCHEMA)
    assert {event["type"] for events in expected for event in events} == SCHEMA.keys()
    assert any(event["arguments"] for events in expected for event in events)
    assert results["with_schema"] == answer(results, "schema") == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("path", "schema must be an object"),
        ("misspelt", "did you mean description?"),
        ("empty", "a schema must be"),
        ("cut", "not valid JSON"),
    ],
)
def test_a_bad_request_gets_status_400_and_its_cause(results, name, cause):
    assert cause in answer(results, name, 400)["error"]


def test_the_snippets_of_an_export_and_of_an_upload_print_the_events(results, folders):
    text = re.search(r'text = "(.*)"', (folders["export"] / "README.md").read_text("utf-8"))[1]
    events = load_pipeline(folders["export"], device="cpu", backend="torch")(text)
    expected = "".join(f"{e['type']} {[(a['role'], a['text']) for a in e['arguments']]}\n" for e in events)
    assert "Arrest [('Jailer', 'Police')" in expected
    assert results["snippets"] == [expected, expected]
