"""Records and mentions as rows, before they take any file's form."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from ..formats.pages import page_of
from ..merging.mentions import Mention, position_of
from ..merging.summaries import Merged
from ..model.schema_clio import EventSchema
from ..model.sentences_clio import sentence_around

SEPARATOR = "; "
# Those of both sheets, so that a role's column has one name throughout. Frames add `period`.
_OWN_COLUMNS = frozenset(
    ["id", "type", "status", "date", "period", "documents", "evidence", "evidence_document", "page", "document_ids"]
    + ["mentions", "record", "document", "trigger", "start", "end", "score", "time_text", "sentence"]
)


class Column(NamedTuple):
    name: str
    kind: type  # str, int, float or date
    role: str | None = None


class Sheet(NamedTuple):
    """An empty cell is None. A cell of a `date` column is a calendar value, which may name only a month or a year."""

    columns: list[Column]
    rows: list[list[Any]]


def record_sheet(merged: Sequence[Merged], roles: Iterable[str] = ()) -> Sheet:
    """One row per record. `roles` come first, and have their columns even if nothing fills them."""
    filled = [one.record["roles"] for one in merged]
    role_columns = _role_columns(roles, filled)
    columns = [Column("id", str), Column("type", str), Column("status", str), Column("date", date), *role_columns]
    columns += [
        Column("time_text", str),
        Column("documents", int),
        Column("evidence", str),
        Column("evidence_document", str),
    ]
    columns += [Column("page", int), Column("document_ids", str), Column("mentions", int)]
    rows = []
    for record, mentions in merged:
        best = max(mentions, key=lambda mention: _telling(mention, record["status"], record["date"]))
        sources = list(dict.fromkeys(mention.source.id for mention in mentions))
        rows.append(
            [record["id"], record["type"], record["status"], record["date"]]
            + _role_cells(role_columns, record["roles"])
            + [
                _time_words(mentions, record["date"]),
                len(sources),
                _sentence(best),
                best.source.id,
                _page(best),
                SEPARATOR.join(sources),
                len(mentions),
            ]
        )
    return _without_unused_pages(Sheet(columns, rows))


def mention_sheet(merged: Sequence[Merged], roles: Iterable[str] = ()) -> Sheet:
    """One row per mention, beside its record's id."""
    pairs = [(record["id"], mention, _roles_of(mention)) for record, mentions in merged for mention in mentions]
    role_columns = _role_columns(roles, [filled for _, _, filled in pairs])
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
        rows.append(
            [name, mention.source.id, _page(mention), mention.type, mention.status, mention.value]
            + [time.get("text"), trigger.get("text"), *_role_cells(role_columns, filled), _sentence(mention)]
            + [mention.event.get("score"), trigger.get("start"), trigger.get("end")]
        )
    return _without_unused_pages(Sheet(columns, rows))


def sheets_by_type(merged: Sequence[Merged], schema: EventSchema | None = None) -> dict[str, Sheet]:
    """Each with its own roles. Types of the schema that have no record come last."""
    names = schema.names if schema else {}
    by_type: dict[str, list[Merged]] = {}
    for one in merged:
        by_type.setdefault(one.record["type"], []).append(one)
    return {name: record_sheet(by_type.get(name, []), names.get(name, ())) for name in [*by_type, *names]}


def _roles_of(mention: Mention) -> dict[str, list[dict[str, Any]]]:
    roles: dict[str, list[dict[str, Any]]] = {}
    for filler in mention.fillers:
        number = {} if filler.number is None else {"number": filler.number}
        roles.setdefault(filler.role, []).append({"text": filler.text, **number})
    return roles


def _role_columns(first: Iterable[str], filled: Sequence[Any]) -> list[Column]:
    counted = {role for own in filled for role, values in own.items() if any("number" in value for value in values)}
    roles = list(dict.fromkeys([*first, *(role for own in filled for role in own)]))
    columns, taken = [], {*_OWN_COLUMNS, *roles}

    def free(name: str) -> str:
        while name in taken:
            name = f"role_{name}"
        taken.add(name)
        return name

    for role in roles:
        columns.append(Column(free(role) if role in _OWN_COLUMNS else role, str, role))
        if role in counted:
            columns.append(Column(free(f"{columns[-1].name}_number"), float, role))
    return columns


def _role_cells(columns: list[Column], filled: Any) -> list[Any]:
    """All of a role's values, the best supported first, and the first number among them."""
    cells: list[Any] = []
    for column in columns:
        values = filled.get(column.role, ())
        if column.kind is str:
            cells.append(SEPARATOR.join(value["text"] for value in values) or None)
        else:
            cells.append(next((value["number"] for value in values if "number" in value), None))
    return cells


def _time_words(mentions: list[Mention], day: str | None) -> str | None:
    """The commonest of those that give the record its date, or that would in a dated document."""
    times = (one.event["time"] for one in mentions if one.event.get("time") and one.value == day)
    words = Counter(" ".join(time["text"].split()) for time in times)
    return max(words, key=words.__getitem__, default=None)


def _telling(mention: Mention, status: str, day: str | None) -> tuple[bool, float]:
    """How much of its record a mention shows."""
    facts = {filler.role: 1 + bool(filler.names or filler.number is not None) for filler in mention.fillers}
    is_dated = bool(mention.event.get("time")) and mention.value == day
    is_in_lead = position_of(mention.event)[0] < len(mention.source.lead)
    return mention.status == status, sum(facts.values()) + 2 * is_dated + 2 * is_in_lead + mention.event.get("score", 1)


def _sentence(mention: Mention) -> str | None:
    start, end = position_of(mention.event)
    return " ".join(sentence_around(mention.source.text, start, end).split()) if end else None


def _page(mention: Mention) -> int | None:
    return page_of(mention.source.document, position_of(mention.event)[0])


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
    return date.fromisoformat(value) if value and len(value) == len("YYYY-MM-DD") else None
