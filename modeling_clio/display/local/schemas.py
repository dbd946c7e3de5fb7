"""The schemas that the page offers, and what it says of the one in its editor."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ...errors import ClioError, InputError
from ...formats.files import open_text
from ...formats.schema import parse_schema, schema_path
from ...model.schema_clio import EventSchema, EventType
from ..type_names import readable_names

READY = ("company-news", "disasters", "courts", "politics")


@dataclass
class Choice:
    name: str
    text: str


@dataclass
class Outline:
    """What a model would look for, and its thresholds for that."""

    types: tuple[EventType, ...]
    type_names: dict[str, str]
    thresholds: dict[str, float]


class Schemas:
    """The page opens on the first of `choices`: the file or name that was `given`, or else the model's own."""

    def __init__(self, pipe: Any, given: str | None) -> None:
        self._config = pipe.model.config
        self._own = Choice("The model's own", _as_yaml(self._config.event_schema))
        choices = [self._own, *(_from_file(name) for name in READY if name != given)]
        self.choices = [] if not pipe.reads_schemas else choices if given is None else [_from_file(given), *choices]

    def parse(self, text: str | None) -> EventSchema | None:
        """None for the model's own, unedited. Given as a schema, its types would be read like any others."""
        try:
            return None if text is None or text == self._own.text else parse_schema(text)
        except InputError as error:
            raise ClioError(f"Line {error.line} of the schema: {error.cause}" if error.line else error.cause) from None

    def outline(self, schema: EventSchema | None) -> Outline:
        config = self._config
        event, argument = config.schema_thresholds if schema else (config.event_threshold, config.argument_threshold)
        shown = schema or config.event_schema
        return Outline(shown.types, readable_names(shown.names), {"threshold": event, "argument_threshold": argument})


def _from_file(path_or_name: str) -> Choice:
    with open_text(schema_path(path_or_name)) as file:
        return Choice(Path(path_or_name).name, file.read())


class _Dumper(yaml.SafeDumper):
    """Writes each list on one line, as the ready schemas have them."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, flow_style=True)


def _as_yaml(schema: EventSchema) -> str:
    return yaml.dump(schema.to_dict(), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
