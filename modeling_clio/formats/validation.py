"""The checks that every document passes, whatever format it came from."""

import json
import math
import re
from contextlib import suppress
from datetime import date
from graphlib import CycleError, TopologicalSorter
from typing import Any, cast

from ..errors import ClioError, InputError
from ..model.documents_clio import (
    MAX_DOCUMENT_CHARACTERS,
    STATUSES,
    Answer,
    Argument,
    Document,
    Event,
    Row,
    Schema,
    clusters_of,
    given_entities,
    span_of,
)
from ..model.schema_clio import KINDS
from .files import PathLike

Fields = dict[str, Any]

_KIND_NAMES = {str: "a string", list: "a list", dict: "an object", int: "a whole number"}


def check_document(
    record: Any, path: PathLike, line: int | None, *, labelled: bool, schema: Schema | None = None
) -> Document:
    """A checked copy of the record, with ids as strings, or an `InputError` at `path:line`.

    A labelled record needs `id`, `text` and `events`, and its labels must be in `schema` if one is given. Any other
    needs only `text`: its events are not looked at, and a missing id becomes the line number.
    """
    try:
        text = field(record, "text", str, "the document")
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise ClioError(f"the text has {len(text):,} characters, over the limit of {MAX_DOCUMENT_CHARACTERS:,}")
        if not labelled:
            name = line if record.get("id") is None else record["id"]
            return cast(Document, {"id": None, **record, "events": record.get("events", [])} | {"id": as_id(name)})
        document = {**record, "id": as_id(field(record, "id", object, "the document"))}
        document["events"] = [
            _check_event(event, text, schema, f"event {number}")
            for number, event in enumerate(field(record, "events", list, "the document"), 1)
        ]
        _check_nesting(document["events"])
        if entities := given_entities(record):
            document["entities"] = [
                _check_span(entity, text, f"entity {number}") for number, entity in enumerate(entities, 1)
            ]
        if clusters := clusters_of(record):
            document["coreference"] = [
                _check_cluster(cluster, text, f"coreference cluster {number}")
                for number, cluster in enumerate(clusters, 1)
            ]
        return cast(Document, document)
    except ClioError as error:
        raise InputError(path, line, str(error)) from None


def field(record: Any, name: str, kind: type, owner: str) -> Any:
    """`record[name]`, or a `ClioError` that says how `owner` falls short."""
    if not isinstance(record, dict):
        raise ClioError(f"{owner} must be an object, not {quote(record)}")
    if name not in record:
        raise ClioError(f'{owner} has no "{name}" field')
    value = record[name]
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)  # As data frames write them.
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise ClioError(f'"{name}" of {owner} must be {_KIND_NAMES[kind]}, not {quote(value)}')
    return value


def as_id(value: Any, owner: str = 'an "id"') -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        raise ClioError(f"{owner} must be a number or a string that is not empty, not {quote(value)}")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def quote(value: Any) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    shown = json.dumps(value, ensure_ascii=False, default=str)
    return one_line(shown if len(shown) <= 80 else f"{shown[:77]}...")


def _check_event(event: Any, text: str, schema: Schema | None, owner: str) -> Fields:
    event_type = _label(event, "type", owner)
    if schema is not None and event_type not in schema:
        raise ClioError(f"{owner} has the type {quote(event_type)}, which is not in the schema")
    trigger = field(event, "trigger", object, owner)
    arguments = []
    for number, argument in enumerate(field(event, "arguments", list, owner), 1):
        argument_name = f"argument {number} of {owner}"
        role = _label(argument, "role", argument_name)
        if schema is not None and role not in schema[event_type]:
            raise ClioError(f"{owner} has the role {quote(role)}, which the schema lacks for {quote(event_type)}")
        arguments.append(_check_optional(_check_span(argument, text, argument_name), Argument, text, argument_name))
    if trigger is not None:
        trigger = _check_span(trigger, text, f"the trigger of {owner}")
    return _check_optional({**event, "trigger": trigger, "arguments": arguments}, Event, text, owner)


def _label(record: Any, name: str, owner: str) -> str:
    label: str = field(record, name, str, owner)
    if not label.strip():
        raise ClioError(f'"{name}" of {owner} is empty')
    return label


def _check_span(span: Any, text: str, owner: str) -> Fields:
    start, end = field(span, "start", int, owner), field(span, "end", int, owner)
    if start >= end:
        raise ClioError(f"the span {start}:{end} of {owner} is empty; its end must lie after its start")
    if start < 0 or end > len(text):
        raise ClioError(f"the span {start}:{end} of {owner} is outside the text, which has {len(text)} characters")
    if field(span, "text", str, owner) != text[start:end]:
        raise ClioError(
            f"the span of {owner} differs from the text: "
            f"it says {quote(span['text'])}, but text[{start}:{end}] is {quote(text[start:end])}"
        )
    # Annotation tools often take in the space beside a word.
    if words := span["text"].strip():
        start += len(span["text"]) - len(span["text"].lstrip())
        end = start + len(words)
    return {**span, **span_of(text, start, end)}


def _check_cluster(cluster: Any, text: str, owner: str) -> list[Fields]:
    if not isinstance(cluster, list):
        raise ClioError(f"{owner} must be a list of spans, not {quote(cluster)}")
    return [_check_span(span, text, f"a mention of {owner}") for span in cluster]


def _check_optional(given: Fields, shape: Any, text: str, owner: str) -> Fields:
    """Check the fields that `shape` declares optional. Null counts as absent, since tables write it for that."""
    checked = {}
    for name, value in given.items():
        if name not in shape.__optional_keys__:
            checked[name] = value
        elif value is not None:
            checked[name] = _check_value(name, value, text, f'"{name}" of {owner}')
    return checked


def _check_value(name: str, value: Any, text: str, owner: str) -> Any:
    match name:
        case "id" | "event" | "record" | "read_as":
            return as_id(value, owner)
        case "score" | "number":
            if isinstance(value, bool) or not isinstance(value, int | float) or not -math.inf < value < math.inf:
                raise ClioError(f"{owner} must be a number, not {quote(value)}")
            # Arrow holds every number as a float.
            return int(value) if name == "number" and abs(value) < 2**53 and value == int(value) else value
        case "status":
            if (status := str(value).strip().lower()) not in STATUSES:
                raise ClioError(f"{owner} must be one of {', '.join(STATUSES)}, not {quote(value)}")
            return status
        case "time":
            time = _check_span(value, text, owner)
            if time.get("value") is not None and not _is_date(time["value"]):
                raise ClioError(f"the value of {owner} must be YYYY, YYYY-MM or YYYY-MM-DD, not {quote(time['value'])}")
            return time
        case "phrase" | "name":
            return _check_span(value, text, owner)
        case "row":
            return _check_row(value, text, owner)
        case "per" if value != "document":
            raise ClioError(f'{owner} must be "document", not {quote(value)}')
        case "choice" if not isinstance(value, str):
            raise ClioError(f"{owner} must be a string, not {quote(value)}")
        case "value" if not _is_date(value):
            raise ClioError(f"{owner} must be YYYY, YYYY-MM or YYYY-MM-DD, not {quote(value)}")
    return value


def _check_row(row: Any, text: str, owner: str) -> Fields:
    _check_value("score", field(row, "score", object, owner), text, f'"score" of {owner}')
    cells: dict[str, Fields] = {}
    for number, cell in enumerate(field(row, "cells", list, owner), 1):
        name = f"cell {number} of {owner}"
        if (role := _label(cell, "role", name)) in cells:
            raise ClioError(f"{name} repeats the role {quote(role)}")
        if field(cell, "kind", str, name) not in KINDS:
            raise ClioError(f'"kind" of {name} must be one of {", ".join(KINDS)}, not {quote(cell["kind"])}')
        cells[role] = cell | {
            side: [_check_answer(one, text, f'one of the "{side}" of {name}') for one in field(cell, side, list, name)]
            for side in ("values", "alternatives")
        }
    checked = _check_optional({**row, "cells": list(cells.values()), "time": None}, Row, text, owner)
    if row.get("time") is not None:
        checked["time"] = _check_answer(row["time"], text, f'"time" of {owner}')
    return checked


def _check_answer(answer: Any, text: str, owner: str) -> Fields:
    _check_value("score", field(answer, "score", object, owner), text, f'"score" of {owner}')
    return _check_optional(_check_span(answer, text, owner), Answer, text, owner)


def _is_date(value: Any) -> bool:
    with suppress(ValueError, TypeError):
        return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", value) and date.fromisoformat(f"{value}-01-01"[:10]))
    return False


def _check_nesting(events: list[Fields]) -> None:
    by_id: dict[str, Fields] = {}
    for event in events:
        if "id" in event and by_id.setdefault(event["id"], event) is not event:
            raise ClioError(f"the event id {quote(event['id'])} is repeated")
    links = [
        (number, event, argument)
        for number, event in enumerate(events, 1)
        for argument in event["arguments"]
        if "event" in argument
    ]
    graph: TopologicalSorter[str | None] = TopologicalSorter()
    for number, event, argument in links:
        if argument["event"] not in by_id:
            raise ClioError(
                f"an argument of event {number} names the event {quote(argument['event'])}, which is absent"
            )
        graph.add(event.get("id"), argument["event"])
    try:
        graph.prepare()
    except CycleError as error:
        raise ClioError(f"events form a cycle: {quote(' -> '.join(reversed(error.args[1])))}") from None
    for number, _, argument in links:
        trigger = by_id[argument["event"]]["trigger"]
        if trigger is None or (trigger["start"], trigger["end"]) != (argument["start"], argument["end"]):
            raise ClioError(
                f"an argument of event {number} names the event {quote(argument['event'])}, "
                "but does not have the span of that event's trigger"
            )
