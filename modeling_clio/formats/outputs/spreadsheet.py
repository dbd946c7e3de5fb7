"""Events as CSV, with one row per argument."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...model.documents_clio import Argument, Document, Event, Span
from ...model.sentences_clio import sentence_around
from ..inputs.items import free_name
from ..pages import PAGE_STARTS, page_of

EVENT_COLUMNS = (
    *("event", "type", "event_score", "trigger", "trigger_start", "trigger_end"),
    *("role", "argument", "start", "end", "score", "sentence", "argument_event"),
)
LATER_COLUMNS = ("status", "time", "time_value", "phrase", "name", "number", "record", "page")
# Without it, Excel reads a file in the system's legacy encoding.
BYTE_ORDER_MARK = "\ufeff"
_DOCUMENT_FIELDS = ("id", "text", "events", PAGE_STARTS)
_STARTS_LIKE_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]").match
_IS_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?").fullmatch


class Spreadsheet:
    """`header`, then `rows` for each document. `fields` names the documents' fields, which become columns."""

    def __init__(self, fields: Iterable[str] = (), separator: str = ",") -> None:
        self._carried = [name for name in dict.fromkeys(fields) if name not in _DOCUMENT_FIELDS]
        self._separator = separator

    def header(self) -> str:
        taken = [*EVENT_COLUMNS, *self._carried]
        carried = [free_name(name, taken) if name in EVENT_COLUMNS else name for name in self._carried]
        # A user's column of such a name kept it before these existed, and programs may rely on that.
        later = [free_name(name, carried, "event_") for name in LATER_COLUMNS]
        return BYTE_ORDER_MARK + csv_lines([["id", *carried, *EVENT_COLUMNS, *later]], self._separator)

    def rows(self, document: Document) -> str:
        fields: Mapping[str, Any] = document
        shared = [document["id"], *(fields.get(name) for name in self._carried)]
        return csv_lines(([*shared, *cells] for cells in _event_cells(document)), self._separator)


def csv_lines(rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    """No cell becomes a formula."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def unescaped(cell: str) -> str:
    """Without the mark that `csv_lines` puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and _STARTS_LIKE_FORMULA(cell, 1) else cell


def _event_cells(document: Document) -> Iterator[list[Any]]:
    for number, event in enumerate(document["events"], start=1):
        event_cells = [event.get("id", number), event["type"], event.get("score"), *_span_cells(event["trigger"])]
        arguments: Sequence[Argument | None] = event["arguments"] or [None]
        for argument in arguments:
            role, score = (argument["role"], argument.get("score")) if argument else (None, None)
            evidence, inner = _evidence(document["text"], event, argument), argument and argument.get("event")
            yield [
                *event_cells,
                role,
                *_span_cells(argument),
                score,
                evidence,
                inner,
                *_later_cells(document, event, argument),
            ]


def _later_cells(document: Document, event: Mapping[str, Any], argument: Mapping[str, Any] | None) -> list[Any]:
    time, filler, anchor = event.get("time") or {}, argument or {}, event["trigger"] or argument
    phrase, name = ((filler.get(key) or {}).get("text") for key in ("phrase", "name"))
    page = page_of(document, anchor["start"]) if anchor else None
    when = [time.get("text"), time.get("value")]
    return [event.get("status"), *when, phrase, name, filler.get("number"), event.get("record"), page]


def _span_cells(span: Span | None) -> list[Any]:
    return [span["text"], span["start"], span["end"]] if span else [None] * 3


def _evidence(text: str, event: Event, argument: Argument | None) -> str:
    spans = [span for span in (event["trigger"], argument) if span]
    if not spans:
        return ""
    return sentence_around(text, min(span["start"] for span in spans), max(span["end"] for span in spans))


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
        if not value.startswith(("[", "{")):
            return value
    # A lone surrogate is legal in JSON, and has no UTF-8 form.
    text = value.encode(errors="backslashreplace").decode()
    return f"'{text}" if _STARTS_LIKE_FORMULA(text) and not _IS_NEGATIVE_NUMBER(text) else text
