"""The user's corrections, written into the documents and their records, from which every download is made."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from zlib import crc32

from ...errors import ClioError
from ...formats.validation import quote
from ...merging.mentions import mentions_of
from ...merging.records import merge_mentions
from ...merging.sources import Source, read_sources
from ...merging.summaries import Merged
from ...model.documents_clio import Document, digest_of, span_of
from ...model.schema_clio import EventSchema
from ...values.completion import answer_of_kind
from ..views import CHECKED

Fields = dict[str, Any]

_NO_MENTION: Any = {"type": "", "trigger": None, "arguments": []}


@dataclass
class Given:
    """A value. One that was typed, and stands nowhere in the documents, has no place."""

    role: str
    text: str
    number: float | None = None
    document: str | None = None
    start: int | None = None
    end: int | None = None


@dataclass
class Correction:
    """A whole row as the user wants it. One that was added has no `record`."""

    record: str | None
    type: str
    documents: list[str]
    rejected: bool
    status: Literal["happened", "possible", "negated"] | None
    date: str | None
    values: list[Given]


@dataclass
class Corrections:
    rows: list[Correction] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)


class Corrected(NamedTuple):
    documents: list[Document]
    merged: list[Merged]
    schema: EventSchema


def corrected(documents: list[Document], corrections: Corrections, schema: EventSchema) -> Corrected:
    """The records are not merged again, so that they stay as the page shows them."""
    merged = {one.record["id"]: one for one in merge_mentions(documents)}
    sources = {source.id: source for source in read_sources(documents)}
    rejected: defaultdict[Any, list[Any]] = defaultdict(list)
    records = {}
    for number, row in enumerate(corrections.rows, 1):
        if not row.documents or not sources.keys() >= set(row.documents) or row.record not in (None, *merged):
            raise ClioError("the corrections do not fit the result; extract the events again")
        found = merged.get(row.record or "")
        events: dict[str, list[Any]] = defaultdict(list)
        for mention in found.mentions if found else ():
            position = next(at for at, one in enumerate(mention.source.document["events"]) if one is mention.event)
            events[mention.source.id].append(sources[mention.source.id].document["events"][position])
        if row.rejected:
            merged.pop(row.record or "", None)
            for name, own in events.items():
                rejected[name] += own
            continue
        for name in row.documents if not found else ():
            events[name].append({"type": row.type, "trigger": None, "arguments": []})
            sources[name].document["events"].append(events[name][0])
        group = f"checked-{crc32(ascii([row, sources[row.documents[0]].text, number]).encode()):08x}"
        record = _write(row, group, {sources[name]: own for name, own in events.items()}, found, schema)
        records[group] = record | {"id": row.record or f"added{number}"}
    for name, own in rejected.items():
        _remove(sources[name].document, own)
    written: list[Any] = [sources[document["id"]].document for document in documents]
    checked = [document for document in written if document["id"] in {*corrections.checked}]
    for document in checked:
        document[CHECKED] = f"{crc32(ascii(document['events']).encode()):08x}"
    mentions = defaultdict(list)
    for mention in (mention for source in read_sources(checked) for mention in mentions_of(source)):
        mentions[mention.event.get("record")].append(mention)
    merged |= {record["id"]: Merged(record, mentions[group]) for group, record in records.items()}  # type: ignore[arg-type]
    return Corrected(written, list(merged.values()), schema)


def _write(
    row: Correction, group: str, events: dict[Source, list[Any]], found: Merged | None, schema: EventSchema
) -> Fields:
    """Make each document's mentions and stored row say what the user says, and return the record."""
    kind = next((one for one in schema.types if one.name == row.type), None)
    kinds = {role.name: role.kind for role in kind.roles} if kind else {}
    kinds |= found.kinds if found else {}
    kinds |= {value.role: "text" for value in row.values if value.role not in kinds}
    known = {(role, one["text"]): one for role, own in (found.record["roles"] if found else {}).items() for one in own}
    first = next(iter(events))
    roles: dict[str, list[Fields]] = defaultdict(list)
    answers: dict[Source, list[tuple[str, Fields]]] = defaultdict(list)
    for value in row.values:
        home = next((source for source in events if source.id == value.document), first)
        span = span_of(home.text, value.start or 0, value.end) if value.end else _anchor(home, events[home])
        earlier: Any = known.get((value.role, value.text))
        meaning = _meaning(value, kinds[value.role], home, earlier)
        # Other words than the text's are stored as a choice is, beside a place in the text.
        is_quoted = span["text"].split() == value.text.split()
        answer = {**span, "score": 1.0, **meaning, **({} if is_quoted else {"choice": value.text})}
        answers[home].append((value.role, answer))
        said = {"text": value.text, **{"date" if key == "value" else key: own for key, own in meaning.items()}}
        place = {"document": home.id, "start": span["start"], "end": span["end"]}
        roles[value.role].append(said | {"score": 1.0, "mentions": earlier["mentions"] if earlier else 1} | place)
        # The other documents keep their own words for it, by which they are merged again.
        for source in events.keys() - {home}:
            alike = (one for event in events[source] for one in event["arguments"] if _supports(one, value))
            if argument := next(alike, None):
                span = span_of(source.text, argument["start"], argument["end"])
                answers[source].append((value.role, {**span, "score": 1.0, **meaning}))
    for source, own in events.items():
        stored: Fields = {"score": 1.0, "cells": [_cell(role, kinds[role], answers[source]) for role in kinds]}
        if (kind and kind.per_document) or any(event.get("row", {}).get("per") for event in own):
            stored["per"] = "document"
        if row.date:
            times = (time for event in own for time in (event.get("row", {}).get("time"), event.get("time")) if time)
            time = next(times, None) or {**_anchor(source, own), "choice": row.date}
            stored["time"] = {**time, "score": 1.0, "value": row.date}
        for event in own:
            _mend(event, row, answers[source] if event is own[0] else [], found)
            event |= {"record": group, "read_as": digest_of(event)}
        own[0]["row"] = stored
    triggers = (
        found.record["mentions"] if found else [{"document": one.id, "start": None, "end": None} for one in events]
    )
    said = {"type": row.type, "status": row.status, "date": row.date, "score": 1.0}
    return said | {"roles": dict(roles), "alternatives": {}, "mentions": triggers}


def _mend(event: Any, row: Correction, answers: list[tuple[str, Fields]], found: Merged | None) -> None:
    kept = [one for one in event["arguments"] if "event" in one or any(_supports(one, value) for value in row.values)]
    for role, answer in answers:
        start, end = answer["start"], answer["end"]
        if "choice" not in answer and not any(
            one["role"] == role and one["start"] < end and start < one["end"] for one in kept
        ):
            kept.append({"role": role, "text": answer["text"], "start": start, "end": end})
    event["arguments"] = kept
    for name in ("row", "status", *(["time"] if found and row.date != found.record["date"] else [])):
        event.pop(name, None)
    event |= {"status": row.status} if row.status else {}


def _supports(argument: Fields, value: Given) -> bool:
    """Whether it has the value's number, its words, or some of them."""
    if argument["role"] == value.role and value.number is not None and "number" in argument:
        return bool(argument["number"] == value.number)
    spans = (span for span in (argument, argument.get("name")) if span and argument["role"] == value.role)
    return any(f" {' '.join(span['text'].split())} " in f" {value.text} " for span in spans)


def _meaning(value: Given, kind: str, source: Source, earlier: Fields | None) -> Fields:
    """Its `number`, or the `value` of its date."""
    if earlier:
        return {"value" if key == "date" else key: earlier[key] for key in ("number", "date") if key in earlier}
    words: Any = span_of(value.text, 0, len(value.text))
    answer: Any = answer_of_kind(value.text, _NO_MENTION, source.written, words, kind)
    if answer is None:
        raise ClioError(f"{value.role} must be a {kind}, so mend or empty the cell that says {quote(value.text)}")
    return {key: answer[key] for key in ("number", "value") if key in answer}


def _cell(role: str, kind: str, answers: list[tuple[str, Fields]]) -> Fields:
    return {"role": role, "kind": kind, "values": [one for own, one in answers if own == role], "alternatives": []}


def _anchor(source: Source, events: list[Any]) -> Any:
    """The first trigger, or else the first word."""
    if trigger := next((event["trigger"] for event in events if event["trigger"]), None):
        return trigger
    if not (word := re.search(r"\S+", source.text)):
        raise ClioError(f"the document {quote(source.id)} has no text, so its row can have no values")
    return span_of(source.text, *word.span())


def _remove(document: Document, events: list[Any]) -> None:
    names = {event["id"] for event in events if "id" in event}
    document["events"] = [event for event in document["events"] if not any(event is one for one in events)]
    for event in document["events"]:
        event["arguments"] = [one for one in event["arguments"] if one.get("event") not in names]
