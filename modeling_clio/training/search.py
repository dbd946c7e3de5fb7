"""A grid of settings, tried through `Trainer.hyperparameter_search`."""

import json
import logging
from copy import deepcopy
from dataclasses import asdict, replace
from hashlib import sha256
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

import optuna
from transformers import TrainerCallback

from ..errors import ClioError, InputError, explaining
from ..formats.files import atomic_output
from ..opening.fingerprint import model_digest
from ..opening.locating import read_json
from .building import build_for
from .data import TrainingData, load_training_data
from .recipes import Recipe
from .run import replace_progress
from .trainer import ClioTrainer

logger = logging.getLogger(__name__)

# These change neither the windows nor the labels, which all trials share.
_MODEL_SETTINGS = ("head_size", "trigger_size", "head_dropout", "graph_layers", "lora_rank", "contrastive_weight")
_TRAINING_SETTINGS = ("learning_rate", "head_learning_rate", "weight_decay", "num_train_epochs", "seed")


def read_grid(name: str) -> dict[str, list[float]]:
    """A JSON file of `{"setting": [value, ...]}`, or `table4`, the GEANet appendix's grid."""
    path = Path(str(files("modeling_clio.configuration")), "grids", "table4.json") if name == "table4" else Path(name)
    grid = read_json(path)
    for setting, values in grid.items() or [("", None)]:
        if setting not in (*_MODEL_SETTINGS, *_TRAINING_SETTINGS):
            raise InputError(path, None, f"a grid may vary {', '.join(_MODEL_SETTINGS + _TRAINING_SETTINGS)}")
        if not (isinstance(values, list) and values and all(isinstance(value, int | float) for value in values)):
            raise InputError(path, None, f"{setting} must be a list of numbers")
    return grid


class _SavedTrials(optuna.samplers.RandomSampler):
    """Keeps each finished trial in a file, through the only hook that `hyperparameter_search` passes on to optuna.

    It samples nothing, since all trials are queued. optuna's own grid and storage would never rerun one that was cut.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.trials: list[dict[str, Any]] = read_json(path).get("trials", []) if path.is_file() else []

    def fill(self, study: optuna.Study, grid: dict[str, list[float]]) -> int:
        """Adds each combination to the study, as finished or as waiting. Returns how many wait."""
        choices: Any = {name: optuna.distributions.CategoricalDistribution(values) for name, values in grid.items()}
        combinations = [dict(zip(grid, values, strict=True)) for values in dict.fromkeys(product(*grid.values()))]
        waiting = 0
        for settings in combinations:
            if saved := next((trial for trial in self.trials if trial["settings"] == settings), None):
                study.add_trial(optuna.trial.create_trial(params=settings, distributions=choices, value=saved["score"]))
            else:
                study.enqueue_trial(settings)
                waiting += 1
        if waiting < len(combinations):
            logger.info("Going on after %d of %d trials.", len(combinations) - waiting, len(combinations))
        return waiting

    def after_trial(self, study: Any, trial: Any, state: Any, values: Any) -> None:
        if state == optuna.trial.TrialState.COMPLETE:
            self.trials.append({"settings": trial.params, "score": values[0]})
            with atomic_output(self.path) as file:
                json.dump({"trials": self.trials}, file)


def search_grid(recipe: Recipe, grid: dict[str, list[float]], progress: list[TrainerCallback]) -> dict[str, Any]:
    """The best settings, with the recipe's dev `metric` and their `score` in it.

    A trial that fails is passed over. One that an interrupted search with this recipe finished is not run again.
    """
    if recipe.model.teacher:
        raise ClioError("a search cannot distil; leave out --teacher")
    if recipe.training.push_to_hub:
        raise ClioError("a search saves no model to upload; give `--push_to_hub false`")
    args = deepcopy(recipe.training)
    if "head_learning_rate" in grid:
        args.described_learning_rate = None
    metric = f"eval_{(args.metric_for_best_model or 'mean_f1').removeprefix('eval_')}"
    # A trial is judged by its last weights, and leaves none behind.
    args.save_strategy, args.load_best_model_at_end, args.average_checkpoints = "no", False, 1
    with recipe.lines.naming():
        data = load_training_data(recipe.data, args.seed)
    if not data.dev:
        raise ClioError("a search needs dev data: give --validation_file")

    def suggested(trial: Any, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: trial.suggest_categorical(name, grid[name]) for name in names if trial and name in grid}

    def build(trial: Any) -> Any:
        return build_for(replace(recipe.model, **suggested(trial, _MODEL_SETTINGS)), data, recipe.retired)

    with recipe.lines.naming():
        trainer = ClioTrainer(
            model_init=lambda trial: build(trial)[0],
            args=args,
            processing_class=build(None)[1],
            train_dataset=data.train,
            eval_dataset=data.dev,
        )
    replace_progress(trainer, progress)
    saved = _SavedTrials(Path(args.output_dir, f"search-{_digest(recipe, data)}.partial"))
    study: dict[str, Any] = {
        "study_name": recipe.name,
        "storage": optuna.storages.InMemoryStorage(),
        "direction": "maximize",
    }
    waiting = saved.fill(optuna.create_study(**study), grid)
    with explaining("finish the search", ValueError):  # Such as when every trial has failed.
        best: Any = trainer.hyperparameter_search(
            hp_space=lambda trial: suggested(trial, _TRAINING_SETTINGS),
            compute_objective=lambda scores: scores[metric],
            n_trials=waiting,
            backend="optuna",
            load_if_exists=True,
            sampler=saved,
            pruner=optuna.pruners.NopPruner(),
            catch=(ClioError,),
            **study,
        )
    saved.path.unlink(missing_ok=True)
    return {"metric": metric.removeprefix("eval_"), "score": best.objective, **best.hyperparameters}


def _digest(recipe: Recipe, data: TrainingData) -> str:
    """Of all that decides a trial's score, apart from its own settings."""
    training = recipe.training.to_dict() | dict.fromkeys(("output_dir", "disable_tqdm", "resume_from_checkpoint"))
    folders = filter(None, (recipe.model.model_name_or_path, recipe.model.knowledge_graph, recipe.model.label_encoder))
    parts = [training, asdict(recipe.model), data.train, data.dev, data.schema]
    parts += [model_digest(Path(folder)) for folder in folders]
    return sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
