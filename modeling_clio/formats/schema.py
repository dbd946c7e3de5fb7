"""Schemas: from YAML or JSON, by the name of a ready one, or from labelled documents."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Mapping
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ..errors import ClioError, InputError
from ..model.documents_clio import MAX_DOCUMENT_CHARACTERS, Document, Rules, Schema
from ..model.schema_clio import EventSchema, EventType, SchemaError, gives_rules
from .files import PathLike, open_text
from .schema_syntax import parse_json_schema, parse_yaml_schema
from .validation import quote

logger = logging.getLogger(__name__)

SchemaSource = PathLike | Mapping[str, Any] | EventSchema

_READY = {
    path.stem: path
    for path in sorted(Path(str(files("modeling_clio.configuration") / "schemas")).iterdir())
    if path.suffix in (".json", ".yaml")
}
SCHEMA_NAMES = tuple(_READY)


class _RoleNames(list[str]):
    """A plain list to the user, which keeps what the schema said of its type."""

    words: dict[str, Any]

    @classmethod
    def of(cls, event_type: EventType) -> "_RoleNames":
        names = cls(role.name for role in event_type.roles)
        names.words = event_type.words
        return names


for _dumper in (yaml.SafeDumper, yaml.Dumper):
    _dumper.add_representer(_RoleNames, yaml.SafeDumper.represent_list)


def load_schema(source: SchemaSource, *, encoding: str | None = "utf-8-sig") -> EventSchema:
    """The schema in a YAML or JSON file, a ready one by its name, or one given as a dict."""
    if isinstance(source, str | os.PathLike):
        return _read(source, encoding)[0]
    try:
        return _with_kept_words(source, EventSchema.from_dict(source))
    except SchemaError as error:
        raise ClioError(str(error)) from None


def parse_schema(text: str, name: PathLike = "the schema") -> EventSchema:
    """The schema in a text, such as one typed into a page. `name` stands for the file in messages."""
    return _parse(text, name)[0]


def read_schema(path_or_name: PathLike, *, encoding: str = "utf-8-sig") -> Schema:
    """Each type's roles by name, in the file's order. Given as a schema, it still has the file's descriptions."""
    return {one.name: _RoleNames.of(one) for one in load_schema(path_or_name, encoding=encoding).types}


def read_rules(path_or_name: PathLike, *, encoding: str = "utf-8-sig") -> Rules:
    """The rules of those types that have any, or whose roles the schema gives as `{"Role": RULE}`."""
    schema, content = _read(path_or_name, encoding)
    ruled = [one for one in schema.types if one.has_rules or gives_rules(content[one.name])]
    return {one.name: {role.name: role.rule for role in one.roles} for one in ruled}


def schema_path(path_or_name: PathLike) -> Path:
    return _READY[path_or_name] if isinstance(path_or_name, str) and path_or_name in _READY else Path(path_or_name)


def _with_kept_words(source: Any, schema: EventSchema) -> EventSchema:
    bodies = source.items() if isinstance(source, Mapping) else ()
    kept = {name: roles.words for name, roles in bodies if isinstance(roles, _RoleNames)}
    return EventSchema.from_parts(schema.names, schema.rules, schema.descriptions | kept) if kept else schema


def _read(path_or_name: PathLike, encoding: str | None) -> tuple[EventSchema, Any]:
    path = schema_path(path_or_name)
    if not path.exists():
        raise InputError(path, None, f"no such schema file; the built-in schemas are {', '.join(SCHEMA_NAMES)}")
    with open_text(path, "utf-8" if path_or_name in SCHEMA_NAMES else encoding) as file:
        return _parse(file.read(MAX_DOCUMENT_CHARACTERS + 1), path)


def _parse(text: str, path: PathLike) -> tuple[EventSchema, Any]:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(path, None, f"the schema is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
    suffix = Path(path).suffix.lower()
    is_json = suffix == ".json" or (suffix not in (".yaml", ".yml") and "".join(text[:200].split()).startswith('{"'))
    content, lines = (parse_json_schema if is_json else parse_yaml_schema)(text, path)
    if content is None:
        raise InputError(path, None, "the schema is empty; name a type and its roles, as in `Recall: [Company]`")
    try:
        _check_indentation(content)
        return EventSchema.from_dict(content), content
    except SchemaError as error:
        known = (lines.get(error.place[:depth]) for depth in range(len(error.place), 0, -1))
        raise InputError(path, next(filter(None, known), min(lines.values(), default=1)), str(error)) from None


def _check_indentation(content: Any) -> None:
    """At the margin, under a type that has nothing, `roles` would pass for a type of its own."""
    for above, key in pairwise(content if isinstance(content, dict) else ()):
        if content[above] is None and key in ("description", "examples", "roles", "per"):
            raise SchemaError(f"{key} must be indented under {above!r}", (key,))


def schema_of(documents: Iterable[Document]) -> Schema:
    """The types and roles that the documents use, sorted. Warns of two that may be one label, mistyped."""
    roles: dict[str, set[str]] = {}
    for document in documents:
        for event in document["events"]:
            roles.setdefault(event["type"], set()).update(argument["role"] for argument in event["arguments"])
    schema = {event_type: sorted(roles[event_type]) for event_type in sorted(roles)}
    _warn_of_look_alikes(schema)
    return schema


def _warn_of_look_alikes(schema: Schema) -> None:
    """Labels stay as they are spelled, so a slip such as `victim ` for `Victim` makes a label of its own."""
    groups = {"event types": list(schema)} | {f"roles of {quote(name)}": roles for name, roles in schema.items()}
    for group, names in groups.items():
        first_spellings: dict[str, str] = {}
        for name in names:
            first = first_spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().strip(" \t."), name)
            if first != name:
                logger.warning("%s and %s look alike, but count as two %s", quote(first), quote(name), group)
