"""A schema's YAML or JSON as plain values, with the line on which each of them stands."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from ..errors import InputError
from ..model.schema_clio import Place
from .files import PathLike
from .jsonl import parse_json
from .limits import MAX_NESTING, MAX_SCHEMA_VALUES, TOO_DEEP

Lines = dict[Place, int]

_JSON_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[\[\]{}]|[^\s,\[\]{}]+')
_SWITCHES = ("required", "several")
_YAML_ADVICE = {
    "mapping values are not allowed": "put quotes around text that holds a colon, and check the indentation",
    "found character '\\t'": "indent with spaces, not tabs",
    "found character '`'": "remove the lines of backticks around the schema",
    "expected <block end>": "check the indentation, and quote the whole of a text that opens with a quote",
}


def parse_json_schema(source: str, path: PathLike) -> tuple[Any, Lines]:
    content, lines = parse_json(source, path), Lines()
    place: list[Any] = []  # In a list, the index of the last item.
    line, position = 1, 0
    for token in _JSON_TOKEN.finditer(source):
        line, position = line + source.count("\n", position, token.start()), token.start()
        if token[0] in "]}":
            place.pop()
        elif token[2] or (place and isinstance(place[-1], int)):
            place[-1] = json.loads(token[1]) if token[2] else place[-1] + 1
            _note(lines, tuple(place), line, path)
        if token[0] in "[{":
            place.append(-1 if token[0] == "[" else "")
    return content, lines


def parse_yaml_schema(source: str, path: PathLike) -> tuple[Any, Lines]:
    """`No`, `On` and `1.10` stay text. Only an absent value and a switch are read as something else."""
    lines = Lines()

    def value_of(node: yaml.Node, place: Place) -> Any:
        if len(place) > MAX_NESTING:
            raise InputError(path, lines[place], TOO_DEEP)
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node, place)
        values = {}
        for key, line, inner in _children(node, path):
            _note(lines, (*place, key), line, path)
            values[key] = value_of(inner, (*place, key))
        return values if isinstance(node, yaml.MappingNode) else list(values.values())

    # Text copied from a web page has no-break spaces, which YAML would take for part of a name.
    source = source.replace("\xa0", " ")
    try:
        tree = yaml.compose(source, yaml.SafeLoader)
        return tree and value_of(tree, ()), lines
    except RecursionError:
        raise InputError(path, None, TOO_DEEP) from None
    except yaml.reader.ReaderError as error:
        cause = f"not valid YAML: it holds the control character U+{error.character:04X}"
        raise InputError(path, source.count("\n", 0, error.position) + 1, cause) from None
    except yaml.MarkedYAMLError as error:
        raise _yaml_fault(error, path) from None
    except (ValueError, OverflowError) as error:  # From an escape such as "\U99999999".
        raise InputError(path, None, f"not valid YAML: {error}") from None


def _note(lines: Lines, place: Place, line: int, path: PathLike) -> None:
    # Both parsers keep only the last of two equal keys, which would lose the first.
    if place in lines:
        raise InputError(path, line, f"{place[-1]!r} is repeated from line {lines[place]}")
    # Aliases of aliases can make a few lines stand for gigabytes.
    if len(lines) == MAX_SCHEMA_VALUES:
        raise InputError(path, line, f"the schema has more than the limit of {MAX_SCHEMA_VALUES:,} values")
    lines[place] = line


def _children(node: yaml.Node, path: PathLike) -> Iterator[tuple[str | int, int, yaml.Node]]:
    if isinstance(node, yaml.SequenceNode):
        yield from ((index, item.start_mark.line + 1, item) for index, item in enumerate(node.value))
        return
    for key, inner in node.value:
        if key.tag.endswith(":merge") or not isinstance(key, yaml.ScalarNode):
            cause = "a key must be a name; to share roles, write `roles: *anchor` or list them again"
            raise InputError(path, key.start_mark.line + 1, cause)
        yield key.value, key.start_mark.line + 1, inner


def _scalar(node: yaml.ScalarNode, place: Place) -> Any:
    is_item = bool(place) and isinstance(place[-1], int)
    if node.tag.endswith(":null") and not (is_item and node.value):
        return None
    if node.tag.endswith(":bool") and len(place) > 2 and str(place[-1]).lower() in _SWITCHES and place[-2] != "roles":
        return node.value.lower() in ("true", "yes", "on")
    return node.value


def _yaml_fault(error: yaml.MarkedYAMLError, path: PathLike) -> InputError:
    cause = ", ".join(filter(None, (error.context, error.problem)))
    advice = "".join(f"; {text}" for sign, text in _YAML_ADVICE.items() if sign in cause)
    # A bracket or quote that is never closed is noticed far below the line that opened it.
    is_open = any(sign in cause for sign in ("a flow", "quoted scalar", "simple key"))
    mark = (error.context_mark if is_open else None) or error.problem_mark
    return InputError(path, mark.line + 1 if mark else None, f"not valid YAML: {cause}{advice}")
