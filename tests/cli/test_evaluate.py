import json

import pytest

from modeling_clio.cli.main import main

TEXT = "Rebels shelled the town."
REBELS = {"role": "Attacker", "text": "Rebels", "start": 0, "end": 6, "score": 0.9}
TOWN = {"role": "Target", "text": "town", "start": 19, "end": 23}
ATTACK = {"type": "Attack", "trigger": {"text": "shelled", "start": 7, "end": 14}, "score": 0.5}
GOLD = {"id": "a", "text": TEXT, "events": [{**ATTACK, "arguments": [REBELS, TOWN]}]}
FOUND = {"id": "a", "text": TEXT, "events": [{**ATTACK, "arguments": [REBELS]}]}


@pytest.fixture
def evaluate(tmp_path, capsys):
    def evaluate(gold, predictions, *options):
        for name, documents in (("gold", gold), ("predictions", predictions)):
            (tmp_path / name).write_text("".join(json.dumps(document) + "\n" for document in documents))
            options += (f"--{name}", str(tmp_path / name))
        return main(["evaluate", *options]), *capsys.readouterr()

    return evaluate


def test_json_is_one_flat_object_of_numbers(evaluate):
    status, out, err = evaluate([GOLD], [FOUND], "--json", "--per-type", "--bands")
    scores = json.loads(out)
    assert (status, err) == (0, "")
    assert all(isinstance(value, int | float) for value in scores.values())
    assert (scores["eae_f1"], scores["Attack/eae_recall"], scores["Attack/Target/role_f1"]) == (2 / 3, 0.5, 0)
    assert (scores["events/0.4-0.6/count"], scores["arguments/0.8-1.0/precision"]) == (1, 1)


def test_the_tables(evaluate):
    _, out, _ = evaluate([GOLD], [FOUND], "--per-type", "--bands")
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert "eae 100.0% 50.0% 66.7% 1 1 2" in rows
    assert "Attack 100.0% 66.7% 100.0% 66.7% 1" in rows
    assert "Attack / Target 0.0% 1" in rows
    assert "0.8-1.0 0 - 1 100.0%" in rows


def test_overlap_is_added_on_request_and_status_where_the_gold_has_it(evaluate):
    gold = {**GOLD, "events": [{**ATTACK, "status": "negated", "arguments": [TOWN]}]}
    wider = {**TOWN, "text": "the town", "start": 15}
    _, out, _ = evaluate([gold], [{**GOLD, "events": [{**gold["events"][0], "arguments": [wider]}]}], "--overlap")
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert {"argument 0.0% 0.0% 0.0% 0 1 1", "overlap_argument 100.0% 100.0% 100.0% 1 1 1"} <= set(rows)
    assert {"negated 100.0% 100.0% 100.0%", "status_accuracy: 100.0%"} <= set(rows)
    assert "status" not in evaluate([GOLD], [gold], "--json")[1]


def test_warnings_stay_out_of_the_result(evaluate):
    status, out, err = evaluate([GOLD, {**GOLD, "id": "b"}], [GOLD], "--json")
    assert (status, json.loads(out)["ed_recall"]) == (0, 0.5)
    assert "count as missed" in err


@pytest.mark.parametrize(
    ("gold", "predictions", "cause"),
    [
        ([], [FOUND], "gold: holds no documents"),
        ([GOLD], [{"id": "a", "text": TEXT}], 'predictions:1: the document has no "events"'),
        ([GOLD], [{**FOUND, "id": "z"}], "not in the gold"),
    ],
)
def test_a_fault_is_one_line_and_no_scores(evaluate, gold, predictions, cause):
    status, out, err = evaluate(gold, predictions)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


@pytest.fixture
def against_table(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coded.csv").write_text("id;attacker;Target\na;rebels;the town\n")
    (tmp_path / "schema.yaml").write_text("Attack: [Attacker, Target]")
    (tmp_path / "events.jsonl").write_text(json.dumps(FOUND) + "\n" + json.dumps(GOLD | {"id": "uncoded"}))

    def evaluate(*options):
        capsys.readouterr()
        return main(["evaluate", "--gold", "coded.csv", *options]), *capsys.readouterr()

    return evaluate


@pytest.mark.parametrize("name", ["events.jsonl", "records.jsonl", "table.csv", "table.xlsx"])
@pytest.mark.parametrize("schema", [[], ["--schema", "schema.yaml"]])
def test_a_table_is_scored_in_any_stored_form(against_table, name, schema):
    is_events = name == "events.jsonl"
    assert is_events or main(["table", "events.jsonl", "--merge", "document", "--output", name]) == 0
    status, out, _ = against_table("--predictions", name, "--json", *schema, *["--merge", "document"] * is_events)
    scores = json.loads(out)
    assert (status, scores["cells_precision"], scores["cells_recall"], scores["rows_f1"]) == (0, 1, 0.5, 0)
    assert scores["Attack/Attacker/cells_f1"] == 1


def test_the_model_reads_only_the_coded_documents(against_table, monkeypatch):
    def pipeline(documents):
        assert documents == [{"id": "a", "text": TEXT}]
        return [GOLD["events"]]

    monkeypatch.setattr("modeling_clio.opening.loading.load_pipeline", lambda model, schema: pipeline)
    _, out, _ = against_table("--schema", "schema.yaml", "--documents", "events.jsonl")
    rows = {" ".join(line.split()) for line in out.splitlines()}
    assert {"cells 100.0% 100.0% 100.0% 2 2 2", "rows 100.0% 100.0% 100.0% 1 1 1"} <= rows
    assert "Target 100.0% 100.0% 100.0% 1 1 1" in rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give --schema"),
        (["--schema", "schema.yaml"], 'row 2: the document "a" has no text; give --documents'),
        (["--predictions", "events.jsonl", "--model", "fast"], "--model does not apply"),
        (["--predictions", "events.jsonl", "--bands"], "--bands does not apply"),
        (["--predictions", "events.jsonl", "--schema", "courts"], 'the type "Attack" is not in the schema'),
    ],
)
def test_what_cannot_be_scored_is_refused(against_table, options, cause):
    status, out, err = against_table(*options)
    assert (status, out) == (1, "")
    assert cause in err
