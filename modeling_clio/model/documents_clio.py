"""The one format of training data, gold data and output. Offsets are string indices, end exclusive."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict
from zlib import crc32

MAX_DOCUMENT_CHARACTERS = 5_000_000

STATUSES = ("happened", "negated", "possible")

Schema = dict[str, list[str]]


class RoleRule(TypedDict, total=False):
    """What may fill a role, and how a trigger with several fillers splits into events. See docs/nested.md."""

    takes: list[str]
    required: bool
    split: str


Rules = dict[str, dict[str, RoleRule]]  # by type and role


class Span(TypedDict):
    text: str
    start: int
    end: int


class Argument(Span):
    role: str
    score: NotRequired[float]
    event: NotRequired[str]
    phrase: NotRequired[Span]  # the whole phrase, where the span is only its head
    name: NotRequired[Span]  # a span elsewhere that names the same person or thing
    number: NotRequired[int | float]


class Time(Span):
    value: NotRequired[str | None]  # YYYY, YYYY-MM or YYYY-MM-DD


class Answer(Span):
    """Words that the reader gives for a cell."""

    score: float
    choice: NotRequired[str]  # the one of the role's `choices` that they stand for
    number: NotRequired[int | float]
    value: NotRequired[str]  # of a date: YYYY, YYYY-MM or YYYY-MM-DD


class Cell(TypedDict):
    role: str
    kind: str
    values: list[Answer]
    alternatives: list[Answer]


class Row(TypedDict):
    """What the reader found for one record in one document. The record's first mention holds it."""

    score: float
    cells: list[Cell]
    time: NotRequired[Answer]
    per: NotRequired[str]


class Event(TypedDict):
    """A mention: one place where a text speaks of an event."""

    type: str
    trigger: Span | None
    arguments: list[Argument]
    score: NotRequired[float]
    id: NotRequired[str]
    status: NotRequired[str]
    time: NotRequired[Time]
    record: NotRequired[str]  # mentions with the same value are one real event
    row: NotRequired[Row]
    read_as: NotRequired[str]  # its `digest_of` when the reader met it. Without a `record`, it was read as no event


class Document(TypedDict):
    """Further fields, such as a date or given `entities`, are carried through."""

    id: str
    text: str
    events: list[Event]


def span_of(text: str, start: int, end: int) -> Span:
    return {"text": text[start:end], "start": start, "end": end}


def digest_of(event: Event) -> str:
    """Shows whether someone has corrected a mention since the reader met it."""
    spans = [(event["type"], event["trigger"]), *((one["role"], one) for one in event["arguments"])]
    places = [(label, span and (span["start"], span["end"])) for label, span in spans]
    time = event.get("time")
    return f"{crc32(ascii([places, time and (time['start'], time['end'])]).encode()):08x}"


def takes_entities(rules: Rules) -> bool:
    return any("entity" in rule.get("takes", ()) for own in rules.values() for rule in own.values())


def given_entities(document: Mapping[str, Any]) -> list[Any]:
    """`entities`, if it lists spans. A field of that name with any other shape is the user's own, and is left alone."""
    entities: Any = document.get("entities")
    return entities if _lists_spans(entities) else []


def clusters_of(document: Mapping[str, Any]) -> list[Any]:
    """`coreference`, if it lists lists of spans. Those of one list are mentions of one thing."""
    clusters = document.get("coreference")
    return clusters if isinstance(clusters, list) and any(map(_lists_spans, clusters)) else []


def concept_links(document: Mapping[str, Any]) -> list[Any]:
    """`concepts`, if it lists spans. Each has the `id` of a concept in the model's knowledge graph."""
    links: Any = document.get("concepts")
    return links if _lists_spans(links) else []


def check_spans(text: str, spans: list[Any], kind: str) -> list[Any]:
    for span in spans:
        match span:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(text):
                if span.get("text") not in (None, text[start:end]):
                    raise ValueError(f"the given {kind} {span!r:.80} differs from the text, {text[start:end]!r:.40}")
            case _:
                raise ValueError(f"a given {kind} must have a start and an end inside the text, not {span!r:.80}")
    return spans


def _lists_spans(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "start" in item for item in value)
