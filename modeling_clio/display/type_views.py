"""The types that a page knows, each with the cells that its rows can have."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..merging.fillers import is_place_role
from ..merging.summaries import Merged
from ..model.schema_clio import EventSchema, Role
from ..tables.sheets import column_of
from .type_names import readable_names
from .views import DocumentView


@dataclass
class RoleView:
    """`column` is its name in a table."""

    name: str
    column: str
    kind: str
    several: bool
    choices: tuple[str, ...]
    is_place: bool


@dataclass
class TypeView:
    name: str
    label: str
    per_document: bool
    roles: list[RoleView]


def type_views(views: Sequence[DocumentView], merged: Sequence[Merged], schema: EventSchema | None) -> list[TypeView]:
    """The schema's, and any other type or role that the documents have."""
    types = {one.name: {role.name: role for role in one.roles} for one in (schema.types if schema else ())}
    found = [(one.record["type"], one.kinds) for one in merged]
    for entry in (entry for view in views for entry in view.entries):
        found.append((entry.type, {part.role: "text" for part in entry.parts if part.role is not None}))
    for name, kinds in found:
        own = types.setdefault(name, {})
        own |= {role: Role(role, kind=kind) for role, kind in kinds.items() if role not in own}
    labels, names = readable_names(types), [role for own in types.values() for role in own]

    def role_view(role: Role) -> RoleView:
        column = column_of(role.name, names)
        return RoleView(role.name, column, role.kind, role.several, role.choices, is_place_role(role.name))

    whole = {one.name for one in (schema.types if schema else ()) if one.per_document}
    return [TypeView(name, labels[name], name in whole, [*map(role_view, own.values())]) for name, own in types.items()]
