import json
from dataclasses import asdict

import pytest

from modeling_clio import ClioConfig, ClioError
from modeling_clio.training.recipes import load_recipe, recipe_names
from modeling_clio.training.run import run_recipe

# Section 3.1 of the paper.
PAPER = {
    "model_name_or_path": "google-bert/bert-base-cased",
    "per_device_train_batch_size": 16,
    "gradient_accumulation_steps": 1,
    "num_train_epochs": 100,
    "head_dropout": 0.3,
    "learning_rate": 2e-5,
    "head_learning_rate": 2e-3,
    "warmup_steps": 0.1,
    "contrastive_temperature": 0.07,
    "mode": "per_type",
    "role_encoding": "joint",
    "span_scheme": "runs",
    "norm_weighting": True,
    "type_vectors": False,
    "loss_weighting": "dynamic",
    "lora_rank": 0,
    "mask_probability": 0,
    "swap_probability": 0,
}
WIKIEVENTS = {"dataset": "wikievents", "argument_threshold": 0.65, "contrastive_weight": 0.05, "given": None}
RAMS = {"dataset": "rams", "argument_threshold": 0.6, "contrastive_weight": 0.5, "given": "positions"}


def test_the_recipes_of_the_contract_are_shipped():
    assert {"default", "quick", "paper-wikievents", "paper-rams"} <= set(recipe_names())


@pytest.mark.parametrize("name", recipe_names())
def test_every_shipped_recipe_parses_and_keeps_its_best_checkpoint_by_f1(name):
    training = load_recipe(name).training
    if name in ("described", "fast", "fast-described", "fast-reader", "finetune-quick", "reader"):  # the last weights
        assert not training.load_best_model_at_end
        return
    assert training.load_best_model_at_end and training.greater_is_better
    assert training.metric_for_best_model.endswith("_f1")


@pytest.mark.parametrize(("name", "own"), [("paper-wikievents", WIKIEVENTS), ("paper-rams", RAMS)])
def test_the_papers_recipes_have_the_papers_settings(name, own):
    recipe = load_recipe(name)
    settings = asdict(recipe.data) | asdict(recipe.model) | vars(recipe.training)
    assert {setting: settings[setting] for setting in PAPER | own} == PAPER | own
    assert recipe.training.optim.startswith("adamw")
    assert bool(recipe.model.trigger_weighting) == (name == "paper-rams")


def test_flags_override_a_recipe():
    flags = ["--learning_rate", "1e-2", "--keep_empty_documents=true", "--model_name_or_path", "other"]
    recipe = load_recipe("default", flags)
    assert (recipe.training.learning_rate, recipe.data.keep_empty_documents) == (1e-2, True)
    assert (recipe.model.model_name_or_path, recipe.model.model_revision) == ("other", None)


@pytest.mark.parametrize("stored", [{}, {"event_heads": False, "score_powers": {"Die": 2}, "second_opinion": True}])
def test_a_stored_recipes_retired_settings_still_reach_the_model(tiny_recipe, tmp_path, stored):
    own = {"mode": "per_type", "type_vectors": False, "max_steps": 1, "calibrate_thresholds": False, **stored}
    (tmp_path / "old.yaml").write_text(json.dumps(json.loads(tiny_recipe.read_text()) | own))
    run_recipe(load_recipe(str(tmp_path / "old.yaml"), ["--output_dir", str(tmp_path / "run")]))
    config = ClioConfig.from_pretrained(tmp_path / "run")
    assert (config.event_heads, config.score_powers) == ((False, {"Die": 2}) if stored else (True, {}))

    flags = ["--model_name_or_path", str(tmp_path / "run"), "--max_steps=1", "--calibrate_thresholds=false"]
    further = run_recipe(load_recipe(str(tiny_recipe), [*flags, "--output_dir", str(tmp_path / "further")])).model
    assert (further.config.event_heads, further.config.score_powers) == (not stored, {})


def test_a_retired_setting_is_no_flag_and_is_not_saved_again():
    with pytest.raises(ClioError, match="unknown setting 'score_powers'"):
        load_recipe("quick", ["--score_powers", "{}"])
    assert "second_opinion" not in ClioConfig.from_dict({"second_opinion": True}).to_dict()


def test_yaml_values_mean_what_they_look_like(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("learning_rate: 5e-4\nsave_strategy: no\nnorm_weighting: off\ntrain_file: -my file.jsonl\n")
    recipe = load_recipe(str(path))
    assert (recipe.training.learning_rate, recipe.training.save_strategy) == (5e-4, "no")
    assert (recipe.model.norm_weighting, recipe.data.train_file) == (False, "-my file.jsonl")


@pytest.mark.parametrize(
    ("flags", "evaluation", "saving", "keeps_best"),
    [
        ("--save_strategy no", "epoch", "no", False),
        ("--eval_strategy=no", "no", "epoch", False),
        ("--eval_strategy steps --eval_steps 7", "steps", "steps", True),
        ("--eval_strategy epoch --save_strategy steps", "epoch", "steps", False),
    ],
)
def test_a_strategy_flag_needs_no_other_flag(flags, evaluation, saving, keeps_best):
    training = load_recipe("quick", flags.split()).training
    assert (training.eval_strategy, training.save_strategy) == (evaluation, saving)
    assert training.load_best_model_at_end == keeps_best
