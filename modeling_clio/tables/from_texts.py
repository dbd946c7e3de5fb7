"""From texts to one row per real event, in one call."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import ClioError
from ..formats.schema import load_schema
from ..formats.validation import quote
from ..merging.records import check_merge, merge_mentions
from ..model.schema_clio import EventSchema
from ..opening.locating import taught_schema
from ..values.dates import DATE_ORDERS, order_of_column, settled_date
from .frames import as_frame
from .outputs import check_order, in_order
from .sheets import record_sheet


def event_table(
    inputs: Any,
    schema: Any = None,
    *,
    model: Any = None,
    merge: str = "all",
    order: str = "documents",
    text_column: str = "text",
    id_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    **parameters: Any,
) -> pd.DataFrame:
    """A data frame with one row per record.

    Args:
        inputs: A text or a document, a list of them, a series of texts, or a data frame with a document in each row.
            Documents that have `events` are used as they stand. If all do, no model is loaded.
        schema: A file, the name of a ready schema, or a dict. By default, the model's own types.
        model: A folder, a Hub id, `fast`, or a pipeline that is already loaded. By default, the starter.
        merge: `all`, `document` or `none`, as in `merge_events`.
        order: `documents` puts first the rows with most of them, and `doubt` those that are likeliest to be wrong.
        text_column, id_column, date_column: The fields with the text, the id and the day of writing. A document with
            no id gets its label in a frame's index, or its position from 1.
        date_order: `day-first` or `month-first`, for days such as 06/03/2024 where no other shows the order.
        parameters: For `load_pipeline`, such as `threshold`, `device` and `backend`.
    """
    check_merge(merge)
    check_order(order)
    if date_order not in (None, *DATE_ORDERS):
        raise ClioError(f"date_order must be one of {', '.join(DATE_ORDERS)}, not {date_order!r}")
    documents = list(as_documents(inputs, {"text": text_column, "id": id_column, "date": date_column}))
    if schema is None:
        schema = getattr(model, "taught_schema", None) if callable(model) else taught_schema(model)
    described = None if schema is None else load_schema(schema)
    shown = order_of_column(one.get("date") for one in documents)
    for document in documents:
        if day := settled_date(document.get("date"), lambda: shown or date_order):
            document["date"] = day
    add_events(documents, described, model, **parameters)
    return as_frame(record_sheet(in_order(merge_mentions(documents, merge), order), described))


def add_events(documents: list[dict[str, Any]], schema: EventSchema | None, model: Any, **parameters: Any) -> None:
    """To those that have none."""
    if waiting := [one for one in documents if "events" not in one or parameters.get("given")]:
        if schema:
            parameters["schema"] = schema
        if callable(model):
            found = model(waiting, **parameters)
        else:
            from ..opening.loading import load_pipeline

            found = load_pipeline(model, **parameters)(waiting)
        for document, events in zip(waiting, found, strict=True):
            document["events"] = events


def as_documents(inputs: Any, columns: dict[str, str | None]) -> Iterator[dict[str, Any]]:
    seen = set()
    for number, (label, given) in enumerate(_labelled(inputs), 1):
        if isinstance(given, str):
            given = {columns["text"]: given}
        if not isinstance(given, Mapping):
            raise ClioError(f"document {number} must be a text or a dict, not {quote(given)}")
        if missing := [column for column in columns.values() if column is not None and column not in given]:
            raise ClioError(f"document {number} has no field {quote(missing[0])}, only {quote(list(given))}")
        renamed = {**given, **{name: given[column] for name, column in columns.items() if column is not None}}
        document = {"id": label} | {name: _plain(value) for name, value in renamed.items() if not _is_missing(value)}
        if not isinstance(document.get("text"), str):
            raise ClioError(f"the text of document {number} must be a string, not {quote(renamed['text'])}")
        if (name := str(document["id"])) in seen:  # found now, before the model has run
            raise ClioError(f"document {number}: the id {quote(name)} is repeated")
        seen.add(name)
        yield document


def _labelled(inputs: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(inputs, pd.DataFrame | pd.Series):
        rows = inputs.to_dict("records") if isinstance(inputs, pd.DataFrame) else inputs.tolist()
        return zip(map(str, inputs.index), rows, strict=True) if inputs.index.is_unique else enumerate(rows, 1)
    return enumerate([inputs] if isinstance(inputs, str | Mapping) or not isinstance(inputs, Iterable) else inputs, 1)


def _is_missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and pd.isna(value)


def _plain(value: Any) -> Any:
    """A frame that came from Arrow holds arrays in place of lists."""
    if isinstance(value, list | np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value.item() if isinstance(value, np.number) else value
