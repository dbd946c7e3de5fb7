"""The schema: the types of event to find, their roles, and what the user says of them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from operator import attrgetter
from typing import Any

from .documents_clio import RoleRule, Rules, Schema

_TYPE_KEYS = ("description", "examples", "roles", "per")
_RULE_KEYS = ("takes", "required", "split")
_CELL_KEYS = ("kind", "several", "choices")
KINDS = ("text", "number", "date")
_FILLERS = ("span", "entity", "event")
_SPLITS = ("together", "each", "across")
_FILLER_NAME_PARTS = re.compile(r"\b(?:unspecified|n/a)\b", re.IGNORECASE)

Place = tuple[str | int, ...]


class SchemaError(ValueError):
    """`place` holds the keys and list indices that lead to the fault, from which a file's reader finds the line."""

    def __init__(self, cause: str, place: Place = ()) -> None:
        super().__init__(cause)
        self.place = place


@dataclass(frozen=True)
class Role:
    """`takes`, `required` and `split` are its rule, and None where the schema is silent. See docs/nested.md."""

    name: str
    description: str = ""
    takes: tuple[str, ...] | None = None
    required: bool | None = None
    split: str | None = None
    kind: str = "text"
    several: bool = False
    choices: tuple[str, ...] = ()

    @property
    def cell_keys(self) -> dict[str, Any]:
        """What the schema says of its cell, beyond the defaults."""
        keys = {"kind": self.kind != "text" and self.kind, "several": self.several, "choices": list(self.choices)}
        return {key: value for key, value in keys.items() if value}

    @property
    def words(self) -> str | dict[str, Any]:
        """All but its rule, in the shortest form."""
        return {"description": self.description, **self.cell_keys} if self.cell_keys else self.description

    @property
    def rule(self) -> RoleRule:
        takes = None if self.takes is None else list(self.takes)
        rule: dict[str, Any] = {"takes": takes, "required": self.required, "split": self.split}
        stated: Any = {key: value for key, value in rule.items() if value is not None}
        return stated

    @property
    def learned(self) -> bool:
        """A role that takes nothing is accepted in the data, and left out of training and output."""
        return self.takes != ()


@dataclass(frozen=True)
class EventType:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ()
    per_document: bool = False

    @property
    def shapes_cells(self) -> bool:
        return self.per_document or any(role.cell_keys for role in self.roles)

    @property
    def words(self) -> dict[str, Any]:
        """All but its roles' rules."""
        per = {"per": "document"} if self.per_document else {}
        roles = {role.name: role.words for role in self.roles}
        return {"description": self.description, **per, "examples": list(self.examples), "roles": roles}

    @property
    def has_rules(self) -> bool:
        return any(role.rule for role in self.roles)

    @property
    def is_described(self) -> bool:
        return bool(self.description or self.examples or self.per_document or any(role.words for role in self.roles))


@dataclass(frozen=True)
class EventSchema:
    """Frozen and hashable, so that a model can encode it once. Types and roles keep the user's order."""

    types: tuple[EventType, ...]

    @classmethod
    def from_dict(cls, schema: "EventSchema | Mapping[str, Any]") -> "EventSchema":
        """From the content of a schema file, in any of its forms."""
        if isinstance(schema, EventSchema):
            return schema
        if not isinstance(schema, Mapping) or not schema:
            raise SchemaError(f'a schema must be {{"Type": ["Role", ...]}}, or describe its types, not {schema!r:.60}')
        _check_names([(name, (name,)) for name in schema], "the types")
        return cls(tuple(_event_type(name, body) for name, body in schema.items()))

    @classmethod
    def from_parts(cls, names: Schema, rules: Rules, descriptions: Mapping[str, Any]) -> "EventSchema":
        """From `names`, `rules` and `descriptions`, as `config.json` holds them. That file sorts the keys of a dict."""
        types = []
        for name, roles in names.items():
            words, own_rules = descriptions.get(name, {}), rules.get(name, {})
            described = {role: _as_keys(words.get("roles", {}).get(role)) for role in roles}
            roles_body = {role: described[role] | own_rules.get(role, {}) for role in roles}  # type: ignore[operator]
            types.append(_event_type(name, {"description": None, **words, "roles": roles_body}))
        return cls(tuple(types))

    def to_dict(self) -> dict[str, Any]:
        """The shortest form that `from_dict` reads back."""
        return {one.name: _type_body(one) for one in self.types}

    @property
    def names(self) -> Schema:
        return {one.name: [role.name for role in one.roles] for one in self.types}

    @cached_property
    def rules(self) -> Rules:
        return {one.name: {role.name: role.rule for role in one.roles} for one in self.types if one.has_rules}

    @property
    def descriptions(self) -> dict[str, dict[str, Any]]:
        return {one.name: one.words for one in self.types if one.is_described}

    @property
    def role_names(self) -> list[str]:
        """Every role once."""
        return list(dict.fromkeys(role.name for one in self.types for role in one.roles))

    def with_words_of(self, known: "EventSchema") -> "EventSchema":
        """Gives each type that has only names the descriptions of the `known` type of that name."""
        words = known.descriptions | self.descriptions
        return EventSchema.from_parts(self.names, self.rules, words) if known.descriptions else self

    def sorted(self) -> "EventSchema":
        """For comparing two schemas, whose order means nothing."""
        by_name = attrgetter("name")
        types = (replace(one, roles=tuple(sorted(one.roles, key=by_name))) for one in self.types)
        return EventSchema(tuple(sorted(types, key=by_name)))

    def takes(self, filler: str) -> bool:
        """Whether any role may be filled by an `entity`, or by an `event`."""
        return any(filler in (role.takes or ()) for one in self.types for role in one.roles)


def name_words(name: str) -> list[str]:
    """A type or role name as a phrase: `Justice.TrialHearing.Unspecified` is "justice trial hearing"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _FILLER_NAME_PARTS.sub("", name))
    return list(dict.fromkeys(re.findall(r"[^\W_]+", spaced.lower()) or [name]))


def gives_rules(body: object) -> bool:
    """Whether a type is in the form `{"Role": RULE}`, in which a role may itself be called `description`."""
    if not isinstance(body, Mapping):
        return False
    only_rules = all(isinstance(rule, Mapping) and rule.keys() <= set(_RULE_KEYS) for rule in body.values())
    describes = any(str(key).casefold() in _TYPE_KEYS and not _is_role_called_per(key, body[key]) for key in body)
    return only_rules or (not describes and any(isinstance(rule, Mapping) for rule in body.values()))


def _is_role_called_per(key: object, value: object) -> bool:
    return str(key).casefold() == "per" and isinstance(value, Mapping)


def _event_type(name: str, body: Any) -> EventType:
    if body is None or isinstance(body, list | tuple) or gives_rules(body):
        return EventType(name, roles=_roles(body, name, (name,)))
    if not isinstance(body, Mapping):
        cause = f"{name!r} must have a list of names as its roles, or a description, examples and roles"
        raise SchemaError(f"{cause}, not {body!r:.60}", (name,))
    keys: dict[str, Any] = {}
    for key in body:
        if (known := str(key).casefold()) not in _TYPE_KEYS:
            nearest = get_close_matches(known, _TYPE_KEYS, n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else "a role goes under roles"
            raise SchemaError(f"{name!r} may have {_listed(_TYPE_KEYS)}, not {key!r}; {hint}", (name, key))
        if keys.setdefault(known, key) != key:
            raise SchemaError(f"{known} is repeated in {name!r}", (name, key))
    description, examples, roles, per = (keys.get(key, key) for key in _TYPE_KEYS)
    if str(body.get(per, "document")).casefold() != "document":
        raise SchemaError(f'"per" of {name!r} must be document, or be left out, not {body[per]!r:.60}', (name, per))
    return EventType(
        name,
        _text(body.get(description), f"the description of {name!r}", (name, description)),
        _phrases(body.get(examples), f"the examples of {name!r}", (name, examples)),
        _roles(body.get(roles), name, (name, roles)),
        per in body,
    )


def _text(value: Any, owner: str, place: Place) -> str:
    if value is not None and not isinstance(value, str):
        raise SchemaError(f"{owner} must be text, not {value!r:.60}", place)
    return " ".join((value or "").split())


def _phrases(value: Any, owner: str, place: Place) -> tuple[str, ...]:
    listed = value.split(",") if isinstance(value, str) else [] if value is None else value
    if not isinstance(listed, list | tuple):
        raise SchemaError(f"{owner} must be a list of words, not {value!r:.60}", place)
    texts = (_text(one, f"each of {owner}", (*place, index)) for index, one in enumerate(listed))
    return tuple(dict.fromkeys(filter(None, texts)))


def _roles(value: Any, name: str, place: Place) -> tuple[Role, ...]:
    entries: list[tuple[Any, Any, Place]] = []
    if isinstance(value, Mapping):
        entries = [(role, body, (*place, role)) for role, body in value.items()]
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):  # `- Company: who cuts the jobs` is a mapping of one
            role, body = next(iter(item.items())) if isinstance(item, Mapping) and len(item) == 1 else (item, None)
            entries.append((role, body, (*place, index)))
    elif value is not None:
        raise SchemaError(f"the roles of {name!r} must be a list of names, or describe each, not {value!r:.60}", place)
    _check_names([(role, at) for role, _, at in entries], f"the roles of {name!r}")
    return tuple(_role(role, body, f"{role!r} of {name!r}", at) for role, body, at in entries)


def _role(name: str, body: Any, owner: str, place: Place) -> Role:
    if body is None or isinstance(body, str):
        return Role(name, _text(body, owner, place))
    allowed = ("description", *_CELL_KEYS, *_RULE_KEYS)
    if isinstance(body, Mapping) and len(lowered := {str(key).casefold(): body[key] for key in body}) == len(body):
        body = lowered
    if not isinstance(body, Mapping) or not body.keys() <= set(allowed):
        raise SchemaError(f"{owner} may have {_listed(allowed)}, and is {body!r:.60}", place)
    takes, required, split = (body.get(key) for key in _RULE_KEYS)
    if "takes" in body and not (isinstance(takes, list | tuple) and all(filler in _FILLERS for filler in takes)):
        cause = f'"takes" of {owner} must list any of {", ".join(_FILLERS)}, not {takes!r:.60}'
        raise SchemaError(cause, (*place, "takes"))
    if "required" in body and not isinstance(required, bool):
        raise SchemaError(f'"required" of {owner} must be true or false, not {required!r:.60}', (*place, "required"))
    if "split" in body and split not in _SPLITS:
        cause = f'"split" of {owner} must be one of {", ".join(_SPLITS)}, not {split!r:.60}'
        raise SchemaError(cause, (*place, "split"))
    if required and takes is not None and not takes:
        raise SchemaError(f"{owner} is required, and takes nothing", place)
    description = _text(body.get("description"), f"the description of {owner}", (*place, "description"))
    return Role(name, description, None if takes is None else tuple(takes), required, split, *_cell(body, owner, place))


def _cell(body: Mapping[str, Any], owner: str, place: Place) -> tuple[str, bool, tuple[str, ...]]:
    kind, several = str(body.get("kind", "text")).casefold(), body.get("several", False)
    if kind not in KINDS:
        cause = f'"kind" of {owner} must be one of {", ".join(KINDS)}, not {body["kind"]!r:.60}'
        raise SchemaError(cause, (*place, "kind"))
    if not isinstance(several, bool):
        raise SchemaError(f'"several" of {owner} must be true or false, not {several!r:.60}', (*place, "several"))
    choices = _phrases(body.get("choices"), f"the choices of {owner}", (*place, "choices"))
    if "choices" in body and len(choices) < 2:
        raise SchemaError(f"{owner} must have two choices or more", (*place, "choices"))
    if choices and kind != "text":
        raise SchemaError(f"{owner} has choices, which are text, so it cannot be of the kind {kind}", (*place, "kind"))
    return kind, several, choices


def _as_keys(words: Any) -> dict[str, Any]:
    return dict(words) if isinstance(words, Mapping) else {"description": words}


def _listed(keys: tuple[str, ...]) -> str:
    return f"{', '.join(keys[:-1])} and {keys[-1]}"


def _check_names(names: Iterable[tuple[Any, Place]], owner: str) -> None:
    seen = set()
    for name, place in names:
        if not isinstance(name, str) or not name.strip():
            raise SchemaError(f"{owner} must be a list of names, and {name!r:.60} is none", place)
        if name in seen:
            raise SchemaError(f"{name!r} is repeated among {owner}", place)
        seen.add(name)


def _type_body(event_type: EventType) -> Any:
    roles = event_type.roles
    if not event_type.is_described:
        return {role.name: role.rule for role in roles} if event_type.has_rules else [role.name for role in roles]
    ruled = {role.name: {**_as_keys(role.words), **role.rule} if role.rule else role.words for role in roles}
    return event_type.words | {"roles": ruled}
