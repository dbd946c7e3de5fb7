"""What the browser draws for a document: one entry per mention, with gold and predictions merged where they agree."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from typing import Any

from ..formats.pages import page_of
from ..merging.fillers import filler_of
from ..merging.sources import read_sources
from ..model.documents_clio import Argument, Document, Event, Span, Time
from ..model.sentences_clio import sentence_spans
from ..values.completion import day_written
from .value_views import ValueView, value_view

CHECKED = "checked_in_clio"  # the field of a document whose rows a person has confirmed

# Every inner event also has rows of its own, so the rest of a larger tree is still on the page.
_MOST_BRANCHES = 40

Branch = tuple[int, str]  # the depth and the label of a line of a tree


@dataclass(kw_only=True)
class Item:
    """Something that the gold has, the predictions have, or both."""

    gold: bool = False
    score: float | None = None
    # The highest setting of the score filter that keeps the prediction; None if it was not predicted.
    kept_until: float | None = None

    def note(self, *, gold: bool, score: float | None, kept_until: float) -> None:
        if gold:
            self.gold = True
        elif self.kept_until is None or kept_until > self.kept_until:
            self.score, self.kept_until = score, kept_until


@dataclass
class Part(Item):
    """A trigger (no role) or an argument. Offsets count code points, as Python does."""

    text: str
    start: int
    end: int
    role: str | None = None
    details: dict[str, Any] = field(default_factory=dict)  # any of its phrase, name and number
    trees: dict[str, list[Branch]] = field(default_factory=dict)  # of an event as argument: gold, predicted or both


@dataclass
class Entry(Item):
    type: str
    status: str | None = None
    time: Time | None = None
    parts: list[Part] = field(default_factory=list)
    records: list[str] = field(default_factory=list)  # several only where gold joins predictions that share a trigger
    missed: list[ValueView] = field(default_factory=list)  # the arguments that only the gold has
    page: int | None = None

    def part_at(self, span: Span, role: str | None = None) -> Part:
        for part in self.parts:
            if (part.start, part.end, part.role) == (span["start"], span["end"], role):
                return part
        self.parts.append(Part(span["text"], span["start"], span["end"], role))
        return self.parts[-1]


@dataclass
class DocumentView:
    """The browser keeps corrections under `key`, which changes with the text, and once they are written into it."""

    id: str
    key: str
    text: str
    sentence_starts: list[int]
    written: str | None
    checked: bool
    fields: list[tuple[str, str]]
    entries: list[Entry]
    compared: bool
    has_prediction: bool


def view_of(
    prediction: Document | None, gold: Document | None = None, records: Mapping[int, str] | None = None, name: str = ""
) -> DocumentView:
    """Lay out a document's mentions in reading order. `records` has the predicted ones' records, by their positions.

    With `gold`, mentions agree on type and trigger span, as for `trigger_f1` and `argument_f1`. Where one has no
    trigger, all the document's mentions of that type are compared as one, as for `ed_f1` and `eae_f1`.
    """
    sides = [(side["events"], is_gold) for side, is_gold in ((prediction, False), (gold, True)) if side]
    whole_types = {event["type"] for events, _ in sides for event in events if event["trigger"] is None}
    entries: dict[Hashable, Entry] = {}
    for events, is_gold in sides:
        by_id = {event["id"]: event for event in events if "id" in event}
        for position, event in enumerate(events):
            entry = entries.setdefault(_match_key(event, whole_types) if gold else position, Entry(event["type"]))
            _add_event(entry, event, is_gold, by_id)
            if records and not is_gold and position in records and records[position] not in entry.records:
                entry.records.append(records[position])
    document: dict[str, Any] = {**(gold or {}), **(prediction or {})}
    text, written = document["text"], day_written(document)
    key = sha256(ascii([name, text, document.get(CHECKED)]).encode()).hexdigest()[:16]
    for entry in entries.values():
        entry.parts.sort(key=lambda part: (part.role is not None, part.start, part.end))
        entry.page = page_of(document, entry.parts[0].start) if entry.parts else None
    for source in read_sources([gold] if gold else []):
        for event, checked in zip(sides[-1][0], source.document["events"], strict=True):
            entry = entries[_match_key(event, whole_types)]
            for given, argument in zip(event["arguments"], checked["arguments"], strict=True):
                if entry.part_at(given, given["role"]).kept_until is None:
                    entry.missed.append(value_view(filler_of(source, argument), key))
    return DocumentView(
        id=document["id"],
        key=key,
        text=text,
        sentence_starts=[start for start, _ in sentence_spans(text)],
        written=str(written) if written else None,
        checked=CHECKED in document,
        fields=_plain_fields(document),
        entries=sorted(entries.values(), key=lambda entry: entry.parts[0].start if entry.parts else -1),
        compared=gold is not None,
        has_prediction=prediction is not None,
    )


def kept_until(scored: Event | Argument) -> float:
    score = scored.get("score")
    return 1.0 if score is None else max(score, 0.0)


def _match_key(event: Event, whole_types: set[str]) -> Hashable:
    trigger = event["trigger"]
    if trigger is None or event["type"] in whole_types:
        return event["type"]
    return event["type"], trigger["start"], trigger["end"]


def _add_event(entry: Entry, event: Event, gold: bool, by_id: dict[str, Event]) -> None:
    """Where both sides give a status, a time or a detail, the prediction's is shown."""
    score, limit = event.get("score"), kept_until(event)
    entry.note(gold=gold, score=score, kept_until=limit)
    if not gold or entry.kept_until is None:
        entry.status, entry.time = entry.status or event.get("status"), entry.time or event.get("time")
    if event["trigger"] is not None:
        entry.part_at(event["trigger"]).note(gold=gold, score=score, kept_until=limit)
    for argument in event["arguments"]:
        part = entry.part_at(argument, argument["role"])
        part.note(gold=gold, score=argument.get("score"), kept_until=min(limit, kept_until(argument)))
        if not gold or part.kept_until is None:
            part.details = _details(argument) | part.details
        if "event" in argument:
            tree = part.trees.setdefault("gold" if gold else "predicted", [])
            inner = by_id[argument["event"]]
            branches = [(0, inner["type"]), *islice(_branches(inner, by_id, 1), _MOST_BRANCHES + 1)]
            tree += [*branches[:-1], (1, "…")] if len(branches) > _MOST_BRANCHES + 1 else branches


def _details(argument: Mapping[str, Any]) -> dict[str, Any]:
    return {name: argument[name] for name in ("phrase", "name", "number") if argument.get(name) is not None}


def _branches(event: Event, by_id: dict[str, Event], depth: int) -> Iterator[Branch]:
    for argument in event["arguments"]:
        inner = by_id[argument["event"]] if "event" in argument else None
        yield depth, f"{argument['role']}: {argument['text']}" + (f" ({inner['type']})" if inner else "")
        if inner:
            yield from _branches(inner, by_id, depth + 1)


def _plain_fields(document: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The document's own columns, such as a date or a source."""
    return [
        (name, str(value))
        for name, value in document.items()
        if name not in ("id", "text", CHECKED) and isinstance(value, str | int | float) and value != ""
    ]
