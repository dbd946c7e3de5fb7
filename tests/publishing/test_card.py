import configparser
import html
import json
import re
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from modeling_clio.publishing.card import model_card, starter_card
from modeling_clio.publishing.hub_files import write_hub_files

ROOT = Path(__file__).parents[2]
ENCODER = "deepset/roberta-base-squad2"


def scores(**f1):
    return {
        f"{measure}_{name}": value + shift
        for measure, value in f1.items()
        for name, shift in (("precision", 0.1), ("recall", -0.1), ("f1", 0))
    }


def config_of(mode="per_trigger", **report):
    return {
        "mode": mode,
        "event_types": ["Recall", "Fine"],
        "event_roles": [["Company", "Product"], ["Payer"]],
        "base_encoder": ENCODER,
        "lora_rank": 16,
        "training_report": {
            "base_model": ENCODER,
            "dataset": "wikievents",
            "recipe": "default",
            "train_documents": 194,
            "dev_documents": 20,
            "given": None,
            "train_counts": {
                "Recall": {"events": 1200, "roles": {"Company": 30, "Product": 7}},
                "Fine": {"events": 3, "roles": {"Payer": 0}},
            },
            "dev_scores": scores(ed=0.7, eae=0.41, trigger=0.55, argument=0.36) | {"Recall/trigger_f1": 0.625},
            "dev_role_f1": {"Recall": {"Company": 0.0}},
            **report,
        },
    }


def section(card, heading):
    return re.search(rf"\n#+ {heading}\n(.*?)(?=\n#+ |$)", card, re.DOTALL)[1]


def figures(card):
    return {(result.dataset_config, result.metric_type): result for result in ModelCard(card).data.eval_results}


@pytest.fixture
def without_onnx(monkeypatch):
    monkeypatch.setattr("modeling_clio.opening.loading.onnx_is_installed", lambda: False)


def test_the_packaged_starters_snippet_runs(tiny_starter, without_onnx, capsys):
    (snippet,) = re.findall(r"```python\n(.*?)```", starter_card(), re.DOTALL)
    exec(snippet, {})
    assert "load_pipeline()" in snippet
    assert capsys.readouterr().out.startswith("Arrest [")


def test_the_snippet_of_a_model_that_needs_triggers_gives_one(tiny_starter, without_onnx):
    card = model_card(config_of(given="positions"), location=None)
    names = {}
    exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], names)
    assert names["event"]["trigger"]["text"] == "arrested"


def test_each_figure_names_its_split_and_setting_and_settings_stay_apart():
    further = {"triggers": scores(ed=0.9, eae=0.66, trigger=0.9, argument=0.64)}
    card = model_card(config_of(further_dev_scores=further))
    assert {key: result.metric_value for key, result in figures(card).items()} == {
        ("text-only", "ed_f1"): 70.0,
        ("text-only", "eae_f1"): 41.0,
        ("text-only", "trigger_f1"): 55.0,
        ("text-only", "argument_f1"): 36.0,
        ("triggers-and-types", "eae_f1"): 66.0,
        ("triggers-and-types", "argument_f1"): 64.0,
    }
    result = figures(card)["triggers-and-types", "argument_f1"]
    assert (result.dataset_type, result.dataset_split) == ("wikievents", "dev")
    assert result.metric_name == "Argument F1 (dev, given triggers and types, thresholds calibrated on the same dev)"
    assert "| 51.0 | 31.0 | 41.0 |" in section(card, "Given text only")
    assert "| 74.0 | 54.0 | 64.0 |" in section(card, "Given triggers and types")
    assert "64.0" not in section(card, "Given text only")


def test_figures_claim_no_more_than_the_run_did():
    card = model_card(config_of("per_type", dev_documents=5, calibrated=False))
    assert set(figures(card)) == {("text-only", "ed_f1"), ("text-only", "eae_f1")}
    assert "WikiEvents dev" not in card and "calibrated" not in card
    assert "two events of one type are merged" in section(card, "What it is bad at")


@pytest.mark.parametrize(
    "stored", [list, lambda band: dict(zip(("low", "high", "predicted", "precision"), band, strict=True))]
)
def test_score_bands(stored):
    events, arguments = [(0.0, 0.2, 0, 0.0), (0.8, 1.0, 40, 0.75)], [(0.0, 0.2, 3, 0.0), (0.8, 1.0, 9, 1.0)]
    bands = {"events": list(map(stored, events)), "arguments": list(map(stored, arguments))}
    table = section(model_card(config_of(score_bands=bands)), "What a score means")
    assert "| 0.0 to 0.2 | 0 | – | 3 | 0.0 |\n| 0.8 to 1.0 | 40 | 75.0 | 9 | 100.0 |" in table


def test_it_opens_with_what_it_is_good_and_bad_at_and_lists_no_types():
    card = model_card(config_of())
    assert re.findall(r"\n## (.*)", card)[:3] == ["What it is good at", "What it is bad at", "Use"]
    assert "41.0 F1" in section(card, "What it is good at") and "`Recall`" not in card


def test_the_reader_is_credited_and_its_tables_are_scored():
    tables = [{"name": "falls", "documents": 1200, "f1": 77.84, "untrained_f1": 72.4}]
    config = config_of(reader={"dataset": "real_text", "train_documents": 1813, "questions": 9000}, tables=tables)
    parts = {
        "reader_config": {"model_type": "roberta"},
        "reader_encoder": "ada/answers",
        "schema_thresholds": [0.3, 0.2],
    }
    card = model_card(config | parts | {"label_encoder_config": {"model_type": "bert"}})
    assert "| `falls` | 1,200 | 77.8 | 72.4 |" in section(card, "Whole tables")
    assert "9,000 questions about 1,813 documents" in section(card, "Training")
    assert all(credit in section(card, "Credits and terms") for credit in ("`ada/answers`", "model-labelled"))
    assert "reader" not in model_card(config_of())


def test_the_starters_limits_credits_and_command():
    card = model_card(config_of(), shipped="starter")
    for limit in ("English news", "2 types, 1 had fewer than 10", "no time role", "appear twice", "denied or planned"):
        assert limit in section(card, "What it is bad at")
    for credit in (ENCODER, "CC BY 4.0", "Li, Ji and Han", "third-party news"):
        assert credit in section(card, "Credits and terms")
    assert "```sh\nclio train default\n```" in card
    data = ModelCard(card).data
    assert (data.base_model, data.pipeline_tag, data.language) == (ENCODER, "token-classification", "en")


def test_a_fine_tuned_model_inherits_the_credits_and_gets_no_licence():
    config = config_of(base_model="starter", dataset="my news.jsonl", recipe="finetune") | {"base_encoder": None}
    card = model_card(config)
    assert all(credit in card for credit in ("CC BY 4.0", "Li, Ji and Han"))
    assert "clio train finetune --train_file 'my news.jsonl'\n" in card
    assert "no time role" not in card and "WikiEvents dev" not in card
    assert (ModelCard(card).data.license, ModelCard(card).data.language) == (None, None)


def test_only_what_was_used_is_credited():
    config = config_of(base_model="/home/me/bert", dataset="rams", recipe="mine") | {"base_encoder": "/home/me/bert"}
    card = model_card(config)
    assert "CC BY-SA 4.0" in card
    assert "clio train mine.yaml --dataset rams --model_name_or_path bert --lora_rank 16\n" in card
    assert not any(word in card for word in ("deepset", "WikiEvents", "/home"))


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (config_of() | {"training_report": None}, "no training report"),
        (config_of(dev_scores={}, dev_role_f1={}, dev_documents=0, recipe=None, dataset=None), "without dev data"),
    ],
)
def test_a_model_without_scores_shows_none(config, words):
    card = model_card(config)
    assert words in card and "None" not in card
    assert ModelCard(card).data.eval_results is None


def test_users_names_stay_text():
    names = ["<img src=x>", "a\\|b | `c`", "[x](http://y) *z* _w_ &amp;", "{{ 7 * 7 }}", "www.x.org"]
    columns = [
        {"type": n, "role": n, "values": 5, "found": 5, "before": None, "after": None, "kept": False} for n in names
    ]
    lesson = {"documents": 5, "before": 1.0, "after": 2.0, "columns": columns}
    config = config_of(dataset="x\n```\n---\n# <b>.jsonl", lesson=lesson)
    config |= {"taught_types": json.dumps({name: [name] for name in names}), "schema_thresholds": [0.3, 0.2]}
    page = MarkdownIt("commonmark").enable("table").render(ModelCard(model_card(config)).text)
    rows = re.findall(r"<tr>(.*?)</tr>", page.rpartition("<tbody>")[2], re.DOTALL)
    shown = [[html.unescape(name) for name in re.findall(r"<code>([^<]*)</code>", row)] for row in rows]
    assert shown == [[name, name] for name in names]
    assert "<b>" not in page and page.count("<h1>") == 1


def test_hub_files_follow_the_config_until_a_user_edits_them(tmp_path, caplog):
    for documents in (11, 22):
        (tmp_path / "config.json").write_text(json.dumps(config_of(train_documents=documents)))
        write_hub_files(tmp_path)
    card = (tmp_path / "README.md").read_text("utf-8")
    assert "Trained on 22 documents" in card and not caplog.records

    own = {"README.md": card.replace("22", "twenty-two").encode(), "requirements.txt": b"caf\xe9\n"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    write_hub_files(tmp_path)
    assert {name: (tmp_path / name).read_bytes() for name in own} == own
    assert len(caplog.records) == 2


def test_the_requirements_are_the_packages(exported_dir):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    expected = {line for line in setup["options"]["install_requires"].split() if line.startswith(("torch", "transf"))}
    assert set(re.sub("#.*", "", (exported_dir / "requirements.txt").read_text()).split()) == expected
