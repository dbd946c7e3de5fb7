"""The Arrow type of a document's events. An engine that infers it fails when its first batch has no events."""

from collections.abc import Collection
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow

from ...model.documents_clio import Event

_SCALARS = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}


def arrow_type(annotation: Any, without: Collection[str] = ()) -> pyarrow.DataType:
    """Of a type in `documents_clio`, which alone declares the shape. An absent field is null."""
    if is_typeddict(annotation):
        hints = get_type_hints(annotation).items()
        return pyarrow.struct([(name, arrow_type(hint, without)) for name, hint in hints if name not in without])
    options = [option for option in get_args(annotation) if option is not NoneType]
    if get_origin(annotation) is list:
        return pyarrow.list_(arrow_type(options[0], without))
    return arrow_type(float if float in options else options[0], without) if options else _SCALARS[annotation]


EVENTS_FIELD = pyarrow.field("events", arrow_type(list[Event], without=("id", "event")))
# For a model with rules, whose events have ids and may hold one another.
NESTED_EVENTS_FIELD = pyarrow.field("events", arrow_type(list[Event]))
