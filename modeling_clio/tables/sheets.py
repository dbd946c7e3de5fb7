"""Records and mentions as rows, before they take any file's form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple
from zlib import crc32

from ..formats.inputs.items import free_name
from ..formats.pages import page_of
from ..merging.mentions import Mention, position_of
from ..merging.summaries import Merged, Value, doubt, is_doubtful
from ..model.schema_clio import EventSchema
from ..model.sentences_clio import sentence_around

SEPARATOR = "; "
UNKNOWN, NO_EVENT = "unknown", "none"  # as a status
# What shows which cells a person has changed since the table was written.
AS_WRITTEN = "as_written"
OPENING = "text_opening"
# Those of all sheets, so that a role's column has one name throughout. Frames add `period`.
OWN_COLUMNS = frozenset(
    ["id", "type", "status", "date", "period", "documents", "evidence", "evidence_document", "page", "document_ids"]
    + ["mentions", "record", "document", "trigger", "start", "end", "score", "time_text", "sentence"]
    + ["doubt", "alternatives", AS_WRITTEN, OPENING]
)
_TYPES = {"text": str, "number": float, "date": date}


class Column(NamedTuple):
    name: str
    kind: type  # str, int, float or date
    role: str | None = None
    repeats: bool = False  # the role's own column comes before it
    hidden: bool = False  # from people, in a workbook


class Remark(NamedTuple):
    is_doubtful: bool
    others: list[str]


class Sheet(NamedTuple):
    """An empty cell is None. A cell of a `date` column may name only a month or a year, or be the text's own words."""

    columns: list[Column]
    rows: list[list[Any]]
    remarks: Mapping[tuple[int, str], Remark] = {}  # by the index of the row and the name of the column


def record_sheet(merged: Sequence[Merged], schema: EventSchema | None = None) -> Sheet:
    """One row per record. The schema's roles come first, and have their columns even if nothing fills them."""
    kinds = [(role.name, role.kind) for one in (schema.types if schema else ()) for role in one.roles]
    read = [pair for one in merged for pair in one.kinds.items()]
    # What the reader was asked counts for more than a schema that is given afterwards.
    asked = {role for role, _ in read}
    roles = dict.fromkeys(role for role, _ in kinds) | _agreed(
        [*(pair for pair in kinds if pair[0] not in asked), *read]
    )
    role_columns = _role_columns(roles, [one.record["roles"] for one in merged])
    numbers = [column for column in role_columns if column.repeats]
    columns = [Column("id", str), Column("type", str), Column("status", str), Column("date", date), *role_columns]
    columns += [Column("time_text", str), Column("documents", int), Column("evidence", str)]
    columns += [Column("evidence_document", str), Column("page", int), Column("document_ids", str)]
    columns += [Column("mentions", int), Column("doubt", float), Column("alternatives", str, hidden=True)]
    columns += [Column(AS_WRITTEN, str, hidden=True)] * bool(numbers)
    rows = []
    remarks: dict[Any, Any] = {}
    for index, one in enumerate(merged):
        record, mentions = one
        best = max(mentions, key=lambda mention: _telling(mention, record["status"], record["date"]))
        sources = list(dict.fromkeys(mention.source.id for mention in mentions))
        own = {column.name: _remark(column, one) for column in role_columns if not column.repeats}
        others = [f"{name}: {SEPARATOR.join(remark.others)}" for name, remark in own.items() if remark.others]
        counted = zip(numbers, _role_cells(numbers, record["roles"]), strict=True)
        written = SEPARATOR.join(f"{column.name}={_as_text(cell)}" for column, cell in counted if cell is not None)
        remarks |= {(index, name): remark for name, remark in own.items() if any(remark)}
        place = _place(best, record["roles"])
        rows.append(
            [record["id"], record["type"], record["status"] or UNKNOWN, record["date"]]
            + _role_cells(role_columns, record["roles"])
            + [one.time_text, len(sources), _sentence(best, place), best.source.id, _page(best, place)]
            + [SEPARATOR.join(sources), len(mentions), round(doubt(record), 2), " | ".join(others) or None]
            + [written or None] * bool(numbers)
        )
    return _without_unused_pages(Sheet(columns, rows, remarks))


def mention_sheet(merged: Sequence[Merged], roles: Iterable[str] = ()) -> Sheet:
    """One row per mention, beside its record's id."""
    pairs = [(record["id"], mention, _roles_of(mention)) for record, mentions in merged for mention in mentions]
    role_columns = _role_columns(dict.fromkeys(roles, "text"), [filled for _, _, filled in pairs])
    columns = [Column("record", str), Column("document", str), Column("page", int), Column("type", str)]
    columns += [Column("status", str), Column("date", date), Column("time_text", str), Column("trigger", str)]
    columns += [
        *role_columns,
        Column("sentence", str),
        Column("score", float),
        Column("start", int),
        Column("end", int),
    ]
    rows = []
    for name, mention, filled in pairs:
        time, trigger = (dict(span or {}) for span in (mention.event.get("time"), mention.event["trigger"]))
        place = position_of(mention.event)
        row = (
            [name, mention.source.id, _page(mention, place), mention.type, mention.status or UNKNOWN, mention.value]
            + [time.get("text"), trigger.get("text"), *_role_cells(role_columns, filled), _sentence(mention, place)]
            + [mention.event.get("score"), trigger.get("start"), trigger.get("end")]
        )
        rows.append([*row, mention_digest({column.name: cell for column, cell in zip(columns, row, strict=True)})])
    return _without_unused_pages(Sheet([*columns, Column(AS_WRITTEN, str, hidden=True)], rows))


def mention_digest(cells: Mapping[str, Any]) -> str:
    """Of what a person might correct, in a form that saving the workbook does not change."""
    own = (cell for name, cell in cells.items() if name in ("type", "status") or name not in OWN_COLUMNS)
    letters = sorted(filter(None, (re.sub(r"\W", "", storable(_as_text(cell))) for cell in own)))
    return f"m{crc32(' '.join(letters).encode()):x}"


def sheets_by_type(merged: Sequence[Merged], schema: EventSchema | None = None) -> dict[str, Sheet]:
    """Each with its own roles. Types of the schema that have no record come last."""
    alone = {one.name: EventSchema((one,)) for one in (schema.types if schema else ())}
    by_type: dict[str, list[Merged]] = {}
    for one in merged:
        by_type.setdefault(one.record["type"], []).append(one)
    return {name: record_sheet(by_type.get(name, []), alone.get(name)) for name in dict.fromkeys([*by_type, *alone])}


def rowless_sheet(merged: Sequence[Merged], openings: Mapping[str, str]) -> Sheet:
    """The documents that gave no row, with room for a person to confirm that they have no event."""
    used = {mention.source.id for one in merged for mention in one.mentions}
    rows: list[list[Any]] = [[name, None, opening] for name, opening in openings.items() if name not in used]
    return Sheet([Column("document_ids", str), Column("status", str), Column(OPENING, str)], rows)


def column_of(role: str, roles: Iterable[str]) -> str:
    return free_name(role, {*OWN_COLUMNS, *roles}, "role_") if role in OWN_COLUMNS else role


def _agreed(kinds: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A role that is of one kind in one type, and of another in another, has a column of text."""
    agreed: dict[str, str] = {}
    for role, kind in kinds:
        agreed[role] = kind if agreed.get(role, kind) == kind else "text"
    return agreed


def _roles_of(mention: Mention) -> dict[str, list[dict[str, Any]]]:
    roles: dict[str, list[dict[str, Any]]] = {}
    for filler in mention.fillers:
        number = {} if filler.number is None else {"number": filler.number}
        roles.setdefault(filler.role, []).append({"text": filler.text, **number})
    return roles


def _role_columns(kinds: Mapping[str, str | None], filled: Sequence[Any]) -> list[Column]:
    counted = {role for own in filled for role, values in own.items() if any("number" in value for value in values)}
    roles = list(dict.fromkeys([*kinds, *(role for own in filled for role in own)]))
    columns, taken = [], {*OWN_COLUMNS, *roles}
    for role in roles:
        name, kind = column_of(role, roles), _TYPES[kinds.get(role) or "text"]
        columns.append(Column(name, kind, role))
        if role in counted and kind is not date:
            columns.append(Column(free_name(f"{name}_number", taken, "role_"), float, role, True, kind is float))
        taken |= {name, columns[-1].name}
    return columns


def _role_cells(columns: list[Column], filled: Any) -> list[Any]:
    cells: list[Any] = []
    for column in columns:
        shown = _shown(column, filled.get(column.role, ()))
        if column.kind is str or not shown:
            cells.append(SEPARATOR.join(value["text"] for value in shown) or None)
        else:
            cells.append(shown[0]["number"] if column.kind is float else shown[0].get("date", shown[0]["text"]))
    return cells


def _shown(column: Column, values: Sequence[Value]) -> Sequence[Value]:
    """A cell of text holds all of a role's values, and any other the first that is of its kind."""
    if column.kind is date:
        return sorted(values, key=lambda value: "date" not in value)[:1]
    return values if column.kind is str else [value for value in values if "number" in value][:1]


def _remark(column: Column, one: Merged) -> Remark:
    values = one.record["roles"].get(str(column.role), [])
    shown = _shown(column, values)
    left_out = [value for value in values if value not in shown]
    others = [*left_out, *one.record["alternatives"].get(str(column.role), [])]
    return Remark(bool(left_out) or any(map(is_doubtful, shown)), [value["text"] for value in others])


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    return "" if cell is None else str(cell)


def _telling(mention: Mention, status: str | None, day: str | None) -> tuple[bool, float]:
    """How much of its record a mention shows."""
    facts = {filler.role: 1 + bool(filler.names or filler.number is not None) for filler in mention.fillers}
    is_dated = bool(mention.event.get("time")) and mention.value == day
    is_in_lead = position_of(mention.event)[0] < len(mention.source.lead)
    return mention.status == status, sum(facts.values()) + 2 * is_dated + 2 * is_in_lead + mention.event.get("score", 1)


def _place(mention: Mention, roles: Mapping[str, list[Value]]) -> tuple[int, int]:
    """A row that has no trigger is shown by its surest value."""
    own = [value for values in roles.values() for value in values if value["document"] == mention.source.id]
    if mention.event["trigger"] or not own:
        return position_of(mention.event)
    surest = max(own, key=lambda value: value["score"])
    return surest["start"], surest["end"]


def _sentence(mention: Mention, place: tuple[int, int]) -> str | None:
    return " ".join(sentence_around(mention.source.text, *place).split()) if place[1] else None


def _page(mention: Mention, place: tuple[int, int]) -> int | None:
    return page_of(mention.source.document, place[0])


def _without_unused_pages(sheet: Sheet) -> Sheet:
    index = sheet.columns.index(Column("page", int))
    if all(row[index] is None for row in sheet.rows):
        for row in (sheet.columns, *sheet.rows):
            del row[index]
    return sheet


def storable(text: str) -> str:
    """A lone surrogate is legal in JSON, and has no UTF-8 form."""
    return text.encode(errors="backslashreplace").decode()


def as_day(value: str | None) -> date | None:
    """None for a month or a year, which no day can stand for."""
    with suppress(ValueError):
        return date.fromisoformat(value) if value and re.fullmatch(r"\d{4}-\d\d-\d\d", value) else None
    return None
