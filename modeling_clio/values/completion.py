"""What rules add to the network's mentions: `time.value`, and each argument's `number` and `name`."""

import logging
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from ..errors import ClioError
from ..model.documents_clio import Argument, Event
from .dates import read_date
from .names import NameFinder
from .numbers import number_of
from .times import value_of

logger = logging.getLogger(__name__)


def complete_mentions(document: Mapping[str, Any], events: Sequence[Event]) -> list[Event]:
    """Copies of `events` with the fields that they lack. What they have stands, a null `value` included."""
    text = document["text"]
    written, names = day_written(document), NameFinder(text)
    completed = []
    for event in events:
        copy = event.copy()
        copy["arguments"] = [_complete_argument(text, argument, names) for argument in event["arguments"]]
        if (time := event.get("time")) and "value" not in time:
            copy["time"] = {**time, "value": value_of(text, event, written)}
        completed.append(copy)
    return completed


def day_written(document: Mapping[str, Any]) -> date | None:
    try:
        return read_date(document.get("date"))
    except ClioError as error:
        owner = f"document {str(document['id'])!r:.60}: " if "id" in document else ""
        logger.warning("%s%s. Times such as 'Tuesday' get no value", owner, error)
        return None


def _complete_argument(text: str, argument: Argument, names: NameFinder) -> Argument:
    copy = argument.copy()
    if argument.get("event") is not None:
        return copy
    if "number" not in copy and (number := number_of(text, argument)) is not None:
        copy["number"] = number
    if "name" not in copy and (name := names.name_of(argument)):
        copy["name"] = name
    return copy
