"""What rules add to the network's output: the values of times, and the `number` and `name` of an argument."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from ..errors import ClioError
from ..model.documents_clio import Answer, Argument, Event, Row, Span
from .dates import read_date
from .names import NameFinder
from .numbers import number_of
from .times import value_of

logger = logging.getLogger(__name__)

_ANY_DAY = date(2000, 6, 15)


def complete_mentions(document: Mapping[str, Any], events: Sequence[Event]) -> list[Event]:
    """Copies of `events` with the fields that they lack. What they have stands, a null `value` included."""
    text = document["text"]
    written, names = day_written(document), NameFinder(text)
    cells: dict[tuple[str | None, str], list[Span]] = {
        (event.get("record"), cell["role"]): [*cell["values"]]
        for event in events
        if "row" in event
        for cell in event["row"]["cells"]
    }
    completed = []
    for event in events:
        copy = event.copy()
        copy["arguments"] = [
            _complete_argument(text, argument, names, cells.get((event.get("record"), argument["role"]), []))
            for argument in event["arguments"]
        ]
        if (time := event.get("time")) and "value" not in time:
            copy["time"] = {**time, "value": value_of(text, event, written)}
        if "row" in event:
            copy["row"] = complete_row(text, event, written)
        completed.append(copy)
    return completed


def complete_row(text: str, event: Event, written: date | None) -> Row:
    """A copy of the event's row, whose answers have their `number` or `value`."""

    def completed(answers: list[Answer], kind: str) -> list[Answer]:
        return [_complete_answer(text, event, written, answer, kind) for answer in answers]

    row = event["row"].copy()
    row["cells"] = [
        {
            **cell,
            "values": completed(cell["values"], cell["kind"]),
            "alternatives": completed(cell["alternatives"], cell["kind"]),
        }
        for cell in row["cells"]
    ]
    if "time" in row:
        row["time"] = _complete_answer(text, event, written, row["time"], "date")
    return row


def answer_of_kind(text: str, event: Event, written: date | None, answer: Answer, kind: str) -> Answer | None:
    """None if it is not the number or the date that `kind` asks for. "Tuesday" is a date even in an undated text."""
    done = _complete_answer(text, event, written, answer, kind)
    if kind == "date" and "value" not in done:
        return done if "value" in _complete_answer(text, event, _ANY_DAY, answer, kind) else None
    return None if kind == "number" and "number" not in done else done


def _complete_answer(text: str, event: Event, written: date | None, answer: Any, kind: str) -> Answer:
    found: dict[str, Any] = {}
    if kind == "date":
        found["value"] = answer.get("value") or value_of(text, {**event, "time": answer}, written)
    elif "number" not in answer and (kind == "number" or "choice" not in answer):
        found["number"] = number_of(text, answer, expected=True) if kind == "number" else number_of(text, answer)
    done: Answer = answer | {name: value for name, value in found.items() if value is not None}
    return done


def day_written(document: Mapping[str, Any]) -> date | None:
    try:
        return read_date(document.get("date"))
    except ClioError as error:
        owner = f"document {str(document['id'])!r:.60}: " if "id" in document else ""
        logger.warning("%s%s. Times such as 'Tuesday' get no value", owner, error)
        return None


def _complete_argument(text: str, argument: Argument, names: NameFinder, cell: list[Span]) -> Argument:
    copy = argument.copy()
    if argument.get("event") is not None:
        return copy
    if "number" not in copy and (number := number_of(text, argument)) is not None:
        copy["number"] = number
    if "name" not in copy and (name := names.name_of(argument, cell)):
        copy["name"] = name
    return copy
