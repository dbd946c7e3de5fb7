import json
import shutil

import pytest
import torch

from experiments import predict, table1
from experiments.claims import claims
from experiments.isotropy import mean_cosine
from experiments.results import read_row
from experiments.rows import TITLES, TRIGGER_ROWS, commonest_types, row_flags, row_recipe
from experiments.variants import cut_at, without_types
from modeling_clio import ClioError
from modeling_clio.evaluation.scores import Comparison
from modeling_clio.model.schema_clio import EventSchema
from modeling_clio.training.data import TrainingData


@pytest.fixture
def run(tiny_encoder_dir, training_file, tmp_path, capsys):
    flags = f"""--scale cpu --output {tmp_path} --model_name_or_path {tiny_encoder_dir} --train_file {training_file}
        --validation_file {training_file} --window_size 48 --window_overlap 16 --head_size 32 --head_dropout 0
        --per_device_train_batch_size 6 --learning_rate 3e-3 --head_learning_rate 2e-2 --bf16 false --use_cpu
        --empty_window_share 1 --disable_tqdm true --eval_strategy no --encoder_layers 1 --frozen_layers 0"""

    def run(more):
        table1.main([*flags.split(), *more.split()])
        return capsys.readouterr().out

    return run


def test_one_command_makes_every_row_and_keeps_no_text(run, tmp_path):
    table = run("--max_steps 2")
    rows = TITLES.keys() - {*TRIGGER_ROWS}
    assert all(f"| {TITLES[row]} |" in table for row in rows) and "More isotropic vectors" in table
    assert (tmp_path / "figure5.png").is_file()
    assert not any("Rebels" in path.read_text() for path in tmp_path.glob("*.json"))
    for row in rows:
        shutil.rmtree(tmp_path / row)
    assert run("--max_steps 2") == table and not (tmp_path / "clio").exists()
    with pytest.raises(ClioError, match="other settings"):
        run("--max_steps 3")


def test_the_triggers_mark_is_tried_on_both_models_and_only_where_triggers_are_given(run, tmp_path):
    with pytest.raises(ClioError, match="--corpus rams"):
        run("--rows clio-marked")
    table = run("--corpus rams --max_steps 2 --rows clio clio-marked crf crf-unmarked")
    assert "Marking the trigger helps CLIO" in table and "Marking the trigger helps the tagger" in table
    for pair in (("clio", "clio-marked"), ("crf", "crf-unmarked")):
        first, second = ((tmp_path / row / "model.safetensors").read_bytes() for row in pair)
        assert first != second


@pytest.mark.parametrize("row", ["clio", "crf"])
def test_a_finished_row_finds_in_bare_texts_what_it_found_on_dev(run, tmp_path, training_documents, write_lines, row):
    texts = write_lines("texts.jsonl", [{"id": one["id"], "text": one["text"]} for one in training_documents])
    command = list(map(str, (tmp_path / row, texts, tmp_path / "found.json")))
    with pytest.raises(ClioError, match="not a finished row"):
        predict.main(command)
    run(f"--rows {row} --max_steps 100")
    predict.main(command)
    assert (tmp_path / "found.json").read_text() == (tmp_path / f"{row}.json").read_text()
    assert read_row(tmp_path / "found.json", training_documents).total("eae").correct > 0


def test_only_the_commonest_types_and_their_documents_are_kept(make_document):
    def documents(*types):
        return [make_document(n, "Mara met Ivo.", *((name, "met", {}) for name in own)) for n, own in enumerate(types)]

    schema = EventSchema.from_dict({"A": ["Who"], "B": ["Who"], "C": ["Who"]})
    data = TrainingData("letters", documents("C", "A", "AC", "BC", ""), documents("B", "A", "AB", "C"), schema)
    kept = commonest_types(data, 2)
    assert [one.name for one in kept.schema.types] == ["A", "C"]
    assert kept.train == data.train[:3] and kept.dev == [data.dev[1], data.dev[3]]


def test_each_variant_forgives_its_own_kind_of_mistake(make_document):
    text = "Mara met Ivo in Oslo."
    gold = make_document(0, text, ("Meet", "met", {"Host": "Mara", "Guest": "Ivo", "Place": "Oslo"}))
    found = make_document(0, text, ("Meet", "met", {"Host": "Mara"}), ("Call", "met", {"Guest": "Ivo"}))
    comparison = Comparison([gold], [found])
    scored = [comparison, without_types(comparison), cut_at(comparison, {gold["id"]: len("Mara met Ivo")})]
    counts = [one.total("eae") for one in scored]
    assert [(one.correct, one.predicted, one.gold) for one in counts] == [(1, 2, 3), (2, 2, 3), (1, 2, 2)]


def test_the_tagger_learns_all_but_nested_arguments_and_resumes(run, tmp_path, training_documents):
    flags = "--rows crf --max_steps 100 --save_steps 90"
    run(flags)
    first = (tmp_path / "crf.json").read_text()
    eae = read_row(tmp_path / "crf.json", training_documents).total("eae")
    # Of 21 arguments, 5 share their words with another. So short a run may add a few, by the processor's rounding.
    assert (eae.correct, eae.gold) == (16, 21)
    assert eae.precision > 0.7
    typed = read_row(tmp_path / "crf-gold-types.json", training_documents).total("ed")
    assert typed.correct == typed.predicted > 0

    (tmp_path / "crf.json").unlink()
    shutil.rmtree(tmp_path / "crf/checkpoint-100")
    earlier = (tmp_path / "crf/checkpoint-90/trainer_state.json").stat().st_mtime_ns
    run(flags)
    assert json.loads((tmp_path / "crf.json").read_text()) == json.loads(first)
    assert (tmp_path / "crf/checkpoint-90/trainer_state.json").stat().st_mtime_ns == earlier


@pytest.mark.parametrize("corpus", ["wikievents", "rams"])
def test_the_paper_scale_is_the_papers_recipe_and_each_ablation_changes_one_setting(corpus, tmp_path):
    recipes = {row: row_recipe(row, corpus, row_flags(row, corpus, "paper"), tmp_path) for row in TITLES}
    plain = row_recipe("clio", corpus, [], tmp_path)
    assert recipes["clio"] == plain
    for row, change in (("no-cl", {"contrastive_weight": 0}), ("no-norm", {"norm_weighting": False})):
        assert vars(recipes[row].model) == vars(plain.model) | change
    assert (recipes["default"].data.dataset, recipes["default"].training.given) == (corpus, plain.training.given)


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ("1111111111", "1000000000", "holds"),
        ("1000000000", "1111111111", "does not hold"),
        ("1111100000", "0000111100", "cannot be told at this scale"),
        ("111", "000", "cannot be told at this scale"),
    ],
)
def test_a_verdict_needs_an_interval_clear_of_zero(make_document, ours, theirs, verdict):
    def documents(rights):
        who = {"1": "Mara", "0": "Ivo"}
        return [make_document(n, "Mara met Ivo.", ("Meet", "met", {"Host": who[one]})) for n, one in enumerate(rights)]

    gold = documents("1" * len(ours))
    (claim,) = claims({"clio": Comparison(gold, documents(ours)), "crf": Comparison(gold, documents(theirs))}, {})
    assert (claim.name, claim.verdict) == ("Better than tagging", verdict)
    assert claim.difference.value == pytest.approx((ours.count("1") - theirs.count("1")) / len(ours))


def test_the_mean_cosine_is_over_pairs_of_different_words():
    assert mean_cosine(torch.tensor([[1.0, 0], [0, 2], [3, 0]])) == pytest.approx(1 / 3)
