"""A recipe is a YAML mapping of settings. Flags override it."""

import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from importlib.resources import files
from json import dumps
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser

from ..errors import ClioError, InputError
from ..formats.limits import TOO_DEEP
from .arguments import ClioTrainingArguments, DataArguments, ModelArguments

_SETTINGS: tuple[Any, ...] = (DataArguments, ModelArguments, ClioTrainingArguments)
_SHIPPED = Path(str(files("modeling_clio.configuration"))) / "recipes"
# No longer settings, but a stored recipe may hold them. Those that a stored model's config holds too go straight there.
_RETIRED = {"score_powers": dict, "event_heads": bool, "second_opinion": bool}

# A setting's name in a message, outside any path. One such as `mode` or `schema` is a plain word unless it comes first.
_MENTION = re.compile(r"(?:^\W*\w+|(?<![\w/.])\w+_\w+)(?![\w/]|\.\w)")


@dataclass
class RecipeLines:
    """The line of each setting that comes from a user's own recipe, and that no flag replaces."""

    path: Path = Path()
    lines: dict[str, int] = field(default_factory=dict)

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Puts the file and line ahead of an error about such a setting. Many are checked only against the model."""
        try:
            yield
        except InputError:
            raise
        except ClioError as error:
            words = (mention.lstrip("`-") for mention in _MENTION.findall(str(error)))
            name = next((word for word in words if word in _setting_names()), None)
            if name not in self.lines:
                raise
            raise InputError(self.path, self.lines[name], str(error)) from error


@dataclass
class Recipe:
    name: str
    data: DataArguments
    model: ModelArguments
    training: ClioTrainingArguments
    lines: RecipeLines = field(default_factory=RecipeLines)
    retired: dict[str, Any] = field(default_factory=dict)


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ClioError(message)


def recipe_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yaml"))


def flag_parser() -> HfArgumentParser:
    usage = f"clio train RECIPE [--flag value ...]\n\nRECIPE is a YAML file, or one of: {', '.join(recipe_names())}"
    return _Parser(_SETTINGS, usage=usage, allow_abbrev=False)


def load_recipe(recipe: str, flags: Sequence[str] = ()) -> Recipe:
    """The settings of a recipe, named or in a file, with command-line `flags` applied on top."""
    path = Path(recipe) if Path(recipe).is_file() else _SHIPPED / f"{recipe}.yaml"
    if not path.is_file():
        raise ClioError(f"{recipe} is neither a file nor one of the recipes {', '.join(recipe_names())}")
    stated, stated_lines = _read_settings(path)
    retired = {name: value for name in _RETIRED if (value := stated.pop(name, None)) is not None}
    settings = {"output_dir": f"runs/{path.stem}", **stated}
    chosen = {flag.partition("=")[0].replace("-", "_").lstrip("_") for flag in flags if flag.startswith("--")}
    own = {} if path.parent == _SHIPPED else {name: line for name, line in stated_lines.items() if name not in chosen}
    lines = RecipeLines(path, own)

    parser = flag_parser()
    _give_way(settings, parser.parse_known_args(list(flags))[0], chosen)
    with lines.naming():
        try:
            data, model, training, unknown = parser.parse_args_into_dataclasses(
                [*as_flags(settings), *flags], return_remaining_strings=True, look_for_args_file=False
            )
        except ValueError as error:
            raise ClioError(" ".join(str(error).split())) from None
        _check_trainers_ranges(training)
    if unknown:
        raise ClioError(_unknown_setting(unknown[0].lstrip("-")))
    return Recipe(path.stem, data, model, training, lines, retired)


def _check_trainers_ranges(training: ClioTrainingArguments) -> None:
    """transformers checks none of these. torch fails on some much later, and with no epochs nothing is trained."""
    for name in ("num_train_epochs", "adam_epsilon", "dataloader_num_workers", "logging_steps"):
        if not getattr(training, name) >= 0:
            raise ClioError(f"{name} must be 0 or more, not {getattr(training, name)}")
    for name in ("adam_beta1", "adam_beta2"):
        if not 0 <= getattr(training, name) < 1:
            raise ClioError(f"{name} must be at least 0 and under 1, not {getattr(training, name)}")


def _give_way(settings: dict[str, Any], values: Namespace, chosen: set[str]) -> None:
    """Changes the recipe's settings that would clash with those `chosen` by flags, whose `values` are parsed."""
    if "model_name_or_path" in chosen:
        settings.pop("model_revision", None)  # The recipe's revision belongs to the recipe's encoder.
    if "head_learning_rate" in chosen:
        settings.pop("described_learning_rate", None)
    if not settings.get("load_best_model_at_end"):
        return
    # The best checkpoint can only be kept if saving and evaluation happen together.
    strategies = {getattr(values, name) for name in chosen & {"eval_strategy", "save_strategy"}}
    if "no" in strategies or len(strategies) > 1:
        settings |= {"load_best_model_at_end": False, "metric_for_best_model": None}
    elif strategies:
        settings["eval_strategy"] = settings["save_strategy"] = strategies.pop()
        for name in chosen & {"eval_steps", "save_steps"}:
            settings["eval_steps"] = settings["save_steps"] = getattr(values, name)


def _read_settings(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """The settings, and the line of each."""
    try:
        content = path.read_bytes()
        # Aliases of aliases can make a few lines stand for gigabytes.
        for event in yaml.parse(content, yaml.SafeLoader):
            if isinstance(event, yaml.CollectionStartEvent) and event.anchor:
                line = event.start_mark.line + 1 if event.start_mark else None
                raise InputError(path, line, "only a single value may have an anchor")
        settings, tree = yaml.safe_load(content), yaml.compose(content, yaml.SafeLoader)
    except InputError:
        raise
    except RecursionError:
        raise InputError(path, None, TOO_DEEP) from None
    except (yaml.YAMLError, ValueError) as error:  # A date such as 2024-13-01 is a ValueError.
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        raise InputError(path, mark and mark.line + 1, f"not valid YAML: {cause}") from None
    if tree is None or not isinstance(settings, dict):
        raise InputError(path, None, "a recipe must be a mapping of settings, such as `learning_rate: 5e-4`")
    parser, lines = flag_parser(), {}
    for key, _ in tree.value:
        name, line = key.value, key.start_mark.line + 1
        if name in _RETIRED and isinstance(settings[name], _RETIRED[name] | None):
            continue
        if name not in _setting_names() or name not in settings:
            raise InputError(path, line, _unknown_setting(str(name)))
        if name in lines:
            raise InputError(path, line, f"{name} is repeated")
        lines[name] = line
        try:
            parser.parse_known_args(as_flags({name: settings[name]}))
        except ClioError as error:
            raise InputError(path, line, str(error).removeprefix("argument ")) from None
    return settings, lines


def as_flags(settings: dict[str, Any]) -> list[str]:
    """Recipes go through the same parser as flags, so both are checked and converted alike."""
    flags = []
    for name, value in settings.items():
        if isinstance(value, list):
            flags += [f"--{name}", *map(str, value)]
        elif value is False and name.endswith("_strategy"):
            flags.append(f"--{name}=no")  # YAML reads a bare `no` as false.
        elif value is not None:
            flags.append(f"--{name}={dumps(value, default=str) if isinstance(value, dict) else value}")
    return flags


def _setting_names() -> list[str]:
    return [setting.name for group in _SETTINGS for setting in fields(group)]


def _unknown_setting(name: str) -> str:
    nearest = get_close_matches(name, _setting_names(), n=1)
    return f"unknown setting {name!r}" + (f"; did you mean {nearest[0]}?" if nearest else "")
