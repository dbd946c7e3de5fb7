"""The schemas that the page offers, and what it says of the one in its editor."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from ...errors import ClioError, InputError
from ...formats.files import open_text
from ...formats.schema import parse_schema, schema_path
from ...model.schema_clio import EventSchema, EventType
from ..type_names import readable_names
from .messages import schema_fault

READY = ("company-news", "disasters", "courts", "politics")
_COMMENT = re.compile(r"""(?<!\S)(?:"[^"\n]*"|'[^'\n]*'|(#.*))""")


@dataclass
class Keys:
    """What the page's controls say of a type, or of a role."""

    per_document: bool = False
    kind: str = "text"
    several: bool = False
    choices: tuple[str, ...] = ()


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
        self._config, self.own = pipe.model.config, pipe.schema
        self._own = Choice("The model's own", _as_yaml(self.own))
        choices = [self._own, *(_from_file(name) for name in READY if name != given)]
        self.choices = [] if not pipe.reads_schemas else choices if given is None else [_from_file(given), *choices]

    def parse(self, text: str | None) -> EventSchema | None:
        """None for the model's own, unedited. Given as a schema, its types would be read like any others."""
        try:
            return None if text is None or text == self._own.text else parse_schema(text)
        except InputError as error:
            raise ClioError(schema_fault(error)) from None

    def outline(self, schema: EventSchema | None) -> Outline:
        config = self._config
        shown = schema or self.own
        event, argument = config.thresholds_for(shown)
        if config.reader_config is not None and shown != config.event_schema:
            argument = config.reader_calibration.get("least_value", argument)
        return Outline(shown.types, readable_names(shown.names), {"threshold": event, "argument_threshold": argument})

    def with_keys(self, text: str, name: str, role: str | None, keys: Keys) -> str:
        """The text with other keys for a type or one of its roles. Only that type's lines are written anew."""
        schema = self.parse(text) or self.own
        types = [_changed(one, role, keys) if one.name == name else one for one in schema.types]
        start, end = 0, len(text)
        with suppress(yaml.YAMLError, StopIteration):  # JSON, and what is laid out like it, is written anew whole
            tree: Any = yaml.compose(text.replace("\xa0", " "), yaml.SafeLoader)
            key, body = next(pair for pair in tree.value if pair[0].value == name and not tree.flow_style)
            if not key.start_mark.column and not any(isinstance(one, yaml.AnchorToken) for one in yaml.scan(text)):
                while isinstance(body, yaml.CollectionNode) and not body.flow_style:
                    body = body.value[-1][1] if isinstance(body, yaml.MappingNode) else body.value[-1]
                start, end = key.start_mark.index, len(text[: body.end_mark.index].rstrip())
                types = [one for one in types if one.name == name]
        comments = "".join(f"{comment}\n" for comment in _COMMENT.findall(text[start:end]) if comment)
        changed = text[:start] + comments + _as_yaml(EventSchema(tuple(types))).rstrip() + text[end:]
        self.parse(changed)
        return changed


def _changed(kind: EventType, name: str | None, keys: Keys) -> EventType:
    if name is None:
        return replace(kind, per_document=keys.per_document)
    own: dict[str, Any] = {"kind": keys.kind, "several": keys.several, "choices": keys.choices}
    return replace(kind, roles=tuple(replace(role, **own) if role.name == name else role for role in kind.roles))


def _from_file(path_or_name: str) -> Choice:
    with open_text(schema_path(path_or_name)) as file:
        return Choice(Path(path_or_name).name, file.read())


class _Dumper(yaml.SafeDumper):
    """Writes each list on one line, as the ready schemas have them."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, flow_style=True)


def _as_yaml(schema: EventSchema) -> str:
    """Without the keys that say nothing."""
    content = schema.to_dict()
    for one in (one for one in schema.types if one.is_described):
        content[one.name] = {key: value for key, value in content[one.name].items() if value}
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
