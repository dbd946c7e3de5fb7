"""A tool shows only part of a mention. The rest travels beside the text, and returns to what was not corrected."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...model.documents_clio import Document, Event
from ..files import PathLike
from ..validation import Fields, check_document

ORIGINALS = "clio_originals"
_DETAILS = ("phrase", "name", "number")
_READING = ("record", "row", "read_as")
# Besides the spans and their labels.
RETURNING = (*_DETAILS, *_READING, "status", "time")


def shown_events(document: Document) -> list[Event]:
    """The row of a type with `per: document` may have no mention, and so nothing to draw."""
    return [event for event in document["events"] if not _is_bare_row(event)]


def originals_of(document: Document) -> Fields:
    """The field that `with_originals` needs, if the tool would lose anything."""
    events = document["events"]
    parts: list[Any] = [*events, *(argument for event in events for argument in event["arguments"])]
    return {ORIGINALS: events} if any(name in part for part in parts for name in (*_DETAILS, *_READING, "time")) else {}


def with_originals(record: Fields, path: PathLike) -> Document:
    """The checked document, from what a tool gave back."""
    fields = {name: value for name, value in record.items() if name != ORIGINALS}
    document = check_document(fields, path, None, labelled=True)
    if record.get(ORIGINALS):
        originals = check_document(fields | {"events": record[ORIGINALS]}, path, None, labelled=True)["events"]
        _restore(document["events"], [event for event in originals if not _is_bare_row(event)])
        document["events"] += filter(_is_bare_row, originals)
    return document


def _restore(events: Sequence[Any], originals: list[Any]) -> None:
    remaining = originals
    pairs: list[tuple[Any, Any]] = []
    for key in (_content, _place):  # Unchanged mentions pair up first, since two may share a trigger.
        waiting: dict[object, list[Any]] = {}
        for original in remaining:
            waiting.setdefault(key(original), []).append(original)
        paired = {id(event) for event, _ in pairs}
        pairs += [(one, waiting[key(one)].pop(0)) for one in events if id(one) not in paired and waiting.get(key(one))]
        remaining = [original for own in waiting.values() for original in own]

    for event, original in pairs:
        if event.get("time") and _offsets(event["time"]) == _offsets(original.get("time")):
            event["time"] = original["time"]
        # In their first order, `read_as` fits the arguments unless they were corrected, as after an edit in JSON.
        places = {_filling(one): place for place, one in enumerate(original["arguments"])}
        event["arguments"].sort(key=lambda one, places=places: places.get(_filling(one), math.inf))
        for argument in event["arguments"]:
            if (place := places.get(_filling(argument))) is not None:
                argument |= _picked(original["arguments"][place], _DETAILS)
        event |= _picked(original, _READING)


def _filling(argument: Mapping[str, Any]) -> object:
    return argument["role"], _offsets(argument)


def _is_bare_row(event: Event) -> bool:
    return event["trigger"] is None and not event["arguments"] and "row" in event


def _place(event: Event) -> object:
    return event["type"], _offsets(event["trigger"])


def _content(event: Event) -> object:
    return _place(event), frozenset(map(_filling, event["arguments"]))


def _offsets(span: Mapping[str, Any] | None) -> tuple[int, int] | None:
    return (span["start"], span["end"]) if span else None


def _picked(fields: Mapping[str, Any], names: Sequence[str]) -> Fields:
    return {name: fields[name] for name in names if name in fields}
