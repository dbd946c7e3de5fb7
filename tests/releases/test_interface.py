"""`interface.json` lists what the user docs and `--help` promise. A release may add to it, and never take away."""

import argparse
import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest

import modeling_clio
from modeling_clio.cli.main import COMMANDS
from modeling_clio.training.recipes import flag_parser, recipe_names

PINNED = json.loads(Path(__file__).with_name("interface.json").read_bytes())


@pytest.mark.parametrize(("name", "pinned"), PINNED["python"].items())
def test_a_public_name_keeps_its_arguments(name, pinned):
    owner, _, method = name.partition(".")
    assert owner in modeling_clio.__all__
    target = getattr(getattr(modeling_clio, owner), method) if method else getattr(modeling_clio, owner)
    if pinned is None:
        return
    parameters = [one for one in inspect.signature(target).parameters.values() if one.name != "self"]
    positional = [one.name for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
    named = [one for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
    assert positional[: len(pinned["positional"])] == pinned["positional"]
    assert set(pinned["keywords"]) <= {one.name for one in named}
    assert {one.name for one in named if one.default is one.empty} <= set(pinned["required"])


@pytest.mark.parametrize(("command", "pinned"), PINNED["flags"].items())
def test_a_command_keeps_its_flags_and_their_choices(command, pinned):
    assert command in COMMANDS
    parser = flag_parser() if command == "train" else argparse.ArgumentParser()
    if command != "train":
        import_module(f"modeling_clio.cli.{command}").add_arguments(parser)
    offered = {flag: action.choices or () for action in parser._actions for flag in action.option_strings}
    assert not [flag for flag, choices in pinned.items() if flag not in offered or set(choices) - set(offered[flag])]


def test_the_recipes_keep_their_names():
    assert set(PINNED["recipes"]) <= set(recipe_names())


def test_whatever_is_public_is_pinned_and_documented():
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    assert {name.partition(".")[0] for name in PINNED["python"]} == set(modeling_clio.__all__)
    assert PINNED["flags"].keys() == COMMANDS.keys()
    assert not [
        name for name in (*modeling_clio.__all__, *map("clio {}".format, COMMANDS)) if f"`{name}" not in reference
    ]
