import json
import subprocess
import sys

import pytest
import torch

from modeling_clio.cli.main import main
from modeling_clio.formats.schema import read_schema

REPORT = {
    "dev_documents": 4,
    "given": None,
    "train_counts": {
        "life.die.n/a": {"events": 1200, "roles": {"victim": 30, "place": 0}},
        "Amende\x1b[2J": {"events": 3, "roles": {}},
    },
    "dev_scores": {"life.die.n/a/trigger_f1": 0.625, "life.die.n/a/ed_f1": 0.75, "life.die.n/a/eae_f1": 0.25},
    "dev_role_f1": {"life.die.n/a": {"victim": 0.0}},
}


@pytest.fixture
def schema_command(tmp_path, capsys):
    def run(*flags, **config):
        names = {"event_types": list(REPORT["train_counts"]), "event_roles": [["victim", "place"], []]}
        config = {"model_type": "clio", "mode": "per_trigger", "training_report": REPORT, **names, **config}
        (tmp_path / "config.json").write_text(json.dumps(config))
        assert main(["schema", "--model", str(tmp_path), *flags]) == 0
        return capsys.readouterr().out

    return run


def test_the_table_tells_a_score_of_zero_from_no_dev_example(schema_command):
    table, legend = schema_command().split("\n\n")
    assert [line.split() for line in table.splitlines()[1:]] == [
        ["life.die.n/a", "1,200", "62.5%"],
        ["victim", "30", "0.0%"],
        ["place", "0", "-"],
        ["Amende\\x1b[2J", "3", "-"],
    ]
    assert "Trigger F1" in legend and "given text only" in legend


def test_json_is_flat_with_null_for_no_dev_example(schema_command):
    assert json.loads(schema_command("--json")) == {
        "given": "text only",
        "dev_documents": 4,
        "type_measure": "trigger",
        "life.die.n/a/train_events": 1200,
        "life.die.n/a/dev_f1": 0.625,
        "life.die.n/a/victim/train_arguments": 30,
        "life.die.n/a/victim/dev_role_f1": 0.0,
        "life.die.n/a/place/train_arguments": 0,
        "life.die.n/a/place/dev_role_f1": None,
        "Amende\x1b[2J/train_events": 3,
        "Amende\x1b[2J/dev_f1": None,
    }


@pytest.mark.parametrize(
    ("config", "f1"),
    [
        ({"mode": "per_type"}, 0.75),
        ({"training_report": REPORT | {"given": "triggers"}}, 0.25),
        ({"training_report": REPORT | {"given": "triggers", "dev_role_f1": {}}}, None),
        ({"training_report": None}, None),
    ],
)
def test_a_type_is_scored_by_what_the_model_had_to_find(schema_command, config, f1):
    assert json.loads(schema_command("--json", **config))["life.die.n/a/dev_f1"] == f1


def test_a_model_without_scores_says_why(schema_command):
    assert "no training report" in schema_command(training_report=None)
    assert "without dev data" in schema_command(training_report=REPORT | {"dev_scores": {}, "dev_role_f1": {}})


def test_the_output_is_a_schema_file_and_never_the_config(schema_command, tmp_path):
    assert schema_command("--output", str(tmp_path / "schema.json")) == ""
    schema = read_schema(tmp_path / "schema.json")
    assert list(schema.items()) == [("life.die.n/a", ["victim", "place"]), ("Amende\x1b[2J", [])]
    assert main(["schema", "--model", str(tmp_path), "--output", str(tmp_path / "config.json")]) == 1
    assert "training_report" in (tmp_path / "config.json").read_text()


@pytest.mark.slow
def test_a_trained_models_schema_and_card_need_no_torch(tiny_model_dir):
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None)\n"
        "import modeling_clio.cli.publish, modeling_clio.cli.export\n"
        "from modeling_clio.cli.main import main\n"
        "from modeling_clio.opening.locating import Path, read_json\n"
        "from modeling_clio.publishing.card import model_card\n"
        "model_card(read_json(Path(sys.argv[1], 'config.json')))\n"
        "main(['schema', '--json', '--model', sys.argv[1]])"
    )
    result = subprocess.run([sys.executable, "-c", program, tiny_model_dir], capture_output=True, text=True, check=True)
    figures = json.loads(result.stdout)
    assert (figures["Attack/train_events"], figures["Attack/Target/train_arguments"]) == (5, 6)
    assert figures["Attack/dev_f1"] == 1.0


class Unlike:
    """A lexicon in which nothing is like anything else."""

    def __call__(self, phrases):
        return torch.eye(len(phrases))

    def padded(self, phrases):
        return self(phrases)[:, None]


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("modeling_clio.opening.loading.load_lexicon", lambda folder: Unlike())

    def run(roles, **keys):
        kind = {"description": "A ship sinks.", "examples": ["sank", "wreck", "sinking"], "roles": roles, **keys}
        (tmp_path / "ships.json").write_text(json.dumps({"Wreck": kind}))
        assert main(["schema", str(tmp_path / "ships.json")]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("role", "description", "keys", "advice"),
    [
        ("Lost", "How many sailors drowned?", {"kind": "number"}, "`kind: number`"),
        ("Age", "", {"kind": "number", "description": "how old it was"}, "`kind: number`"),
        ("Built", "when the ship was built", {"kind": "date"}, "`kind: date`"),
        ("Insured", "whether it was insured", {"choices": ["yes", "no"]}, "`choices`"),
        ("Owners", "who owned it", {"several": True}, "`several: true`"),
        ("Crew", "who was aboard, or how many", {"description": "who was aboard"}, "two roles"),
        ("Cargo", "what it carried; leave empty if unknown", {"description": "what it carried"}, "an instruction"),
    ],
)
def test_advice_fits_the_wording_and_ends_once_it_is_taken(check, role, description, keys, advice):
    assert advice in check({role: description})
    assert "Weak points: none" in check({role: {"description": description} | keys})


def test_the_keys_are_shown(check):
    roles = {"Lost": {"kind": "number"}, "Fate": {"choices": ["raised", "left"], "several": True}}
    assert check(roles, per="document").startswith(
        "Wreck (one row per document)\n  Lost: number\n  Fate: one of raised, left, several\n"
    )
    assert "`per: document`" in check({}, description="Each report tells of a wreck.")
