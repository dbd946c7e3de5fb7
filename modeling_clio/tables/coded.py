"""A table that people coded or corrected, as each document's rows."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from ..errors import ClioError
from ..formats.inputs.items import find_name
from ..formats.schema import SchemaSource, load_schema
from ..formats.validation import as_id, quote
from ..model.documents_clio import Schema
from ..model.schema_clio import EventSchema
from .coded_rows import CodedRow, RowReader, is_passed_over, same_name
from .saved import Line, read_lines
from .sheets import AS_WRITTEN, NO_EVENT, OPENING, OWN_COLUMNS, mention_digest

logger = logging.getLogger(__name__)

__all__ = ["CodedDocument", "CodedRow", "read_coded", "schema_of_tables"]


@dataclass(frozen=True)
class CodedDocument:
    """`rows` are all of the document's events."""

    document: dict[str, Any]
    rows: list[CodedRow] = field(default_factory=list)


class _Entry(NamedTuple):
    line: Line
    row: CodedRow | None
    names: str  # of its documents, as typed
    record: str | None  # None in a table that CLIO did not write
    own: dict[str, Any] | None  # the document, if the row holds it
    denies_all: bool


def read_coded(
    table: Any,
    schema: SchemaSource,
    documents: Iterable[Mapping[str, Any]] | None = None,
    *,
    encoding: str = "utf-8",
    needs_texts: bool = True,
) -> list[CodedDocument]:
    """The documents that a CSV file, a workbook or a data frame names, in its order.

    Without `needs_texts`, a document that is neither in the table nor in `documents` has only its id.
    """
    lines = read_lines(table, encoding)
    entries = _agreed(list(_entries([line for line in lines if not _is_mention(line)], load_schema(schema))))
    wanted = {name for entry in entries for name in (entry.names, *_split(entry.names))}
    known = _held(entries)
    for document in () if documents is None else documents:
        name = as_id(document["id"])
        # A spreadsheet takes the id 007 for the number 7.
        for key in wanted & {name, name.strip(), name.lstrip("0") if name.isdigit() else name}:
            if key not in known or (key == name and known[key]["id"] != name):
                known[key] = {**document, "id": name}
    coded: dict[str, CodedDocument] = {}
    denied: dict[str, str] = {}
    for entry in entries:
        names = [entry.names] if entry.names in known or entry.record is None else _split(entry.names)
        for name in names:
            if name not in known and needs_texts:
                cause = "is not among the documents" if documents is not None else "has no text; give --documents"
                raise ClioError(f"{entry.line.where}: the document {quote(name)} {cause}")
            document = known.get(name, {"id": name})
            own = coded.setdefault(document["id"], CodedDocument(document))
            if entry.row:
                own.rows.append(replace(entry.row, shared=len(names) > 1))
            elif entry.denies_all:
                denied[document["id"]] = entry.line.where
    for name, where in denied.items():
        if rows := coded[name].rows:
            raise ClioError(
                f"{where}: the document {quote(name)} is marked as having no event, but {rows[0].where} has one"
            )
    _warn_of_mentions(list(filter(_is_mention, lines)), {*coded, *wanted})
    return list(coded.values())


def schema_of_tables(tables: Iterable[Any], found: Schema, encoding: str = "utf-8") -> EventSchema:
    """For tables that come with no schema: the types and roles that were `found`, and any others that they name."""
    types, roles = list(found), [role for own in found.values() for role in own]
    for line in (line for table in tables for line in read_lines(table, encoding) if not _is_mention(line)):
        types.append(line.cells.get(find_name(line.cells, "type") or "", "").strip())
        columns = [name for name in line.cells if name.casefold() not in (*OWN_COLUMNS, "text")]
        beside = {f"{name}_{suffix}" for name in [*roles, *columns] for suffix in ("number", "period")}
        own = [name for name in columns if name not in beside and not is_passed_over(name)]
        roles += [role for name in own if not same_name(roles, role := name.removeprefix("role_"))]
    distinct = {name.casefold(): name for name in reversed(types) if name}
    return EventSchema.from_dict({name: list(dict.fromkeys(roles)) for name in sorted(distinct.values()) or ["Event"]})


def _split(names: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, names.split(";")))))


def _is_mention(line: Line) -> bool:
    return {"record", "document", "trigger"} <= line.cells.keys() and "document_ids" not in line.cells


def _entries(lines: list[Line], schema: EventSchema) -> Iterator[_Entry]:
    made_up: dict[str, str] = {}
    position = 0
    for _, group in groupby(lines, key=lambda line: line.sheet):
        sheet = list(group)
        reader = RowReader(sheet, schema)
        for line in sheet:
            position += 1
            try:
                status = reader.status(line)
                if OPENING in reader.own and status != NO_EVENT:  # the list of documents that gave no row
                    if status:
                        raise ClioError(f"only the status {NO_EVENT} counts here; add a row to the event's own sheet")
                    continue
                row, text = reader.read(line), line.cells.get(reader.own.get("text", ""), "")
                record = reader.get(line, "id") if "document_ids" in reader.own else None
                names = reader.get(line, "id") if record is None else reader.get(line, "document_ids")
                if not names and text.strip():
                    names = made_up.setdefault(text, f"document-{position}")
                if not (names := names or reader.get(line, "evidence_document")):
                    column = next(reader.own[name] for name in ("document_ids", "id", "text") if name in reader.own)
                    raise ClioError(f"the row names no document; fill in its {column}")
                day = {"date": reader.day(line)} if reader.holds_texts and reader.get(line, "date") else {}
            except ClioError as error:
                raise ClioError(f"{line.where}: {error}") from None
            own = {"id": names, "text": text, **day} if text.strip() else None
            yield _Entry(line, row, names, record, own, status == NO_EVENT and reader.is_bare(line))


def _held(entries: list[_Entry]) -> dict[str, dict[str, Any]]:
    first: dict[str, _Entry] = {}
    for entry in entries:
        earlier = first.setdefault(entry.names, entry) if entry.own else None
        if earlier and earlier.own and entry.own and earlier.own["text"].split() != entry.own["text"].split():
            raise ClioError(
                f"{entry.line.where}: the document {quote(entry.names)} has another text in {earlier.line.where}"
            )
    return {name: entry.own for name, entry in first.items() if entry.own}


def _agreed(entries: list[_Entry]) -> list[_Entry]:
    """Two sheets may both have a record, or a document's rows of one type. Then they count once, and must agree."""
    groups: dict[object, dict[str | None, list[_Entry]]] = {}
    for entry in entries:
        key = (entry.names, entry.row.type) if entry.record is None and entry.row else entry.record
        if key:
            groups.setdefault(key, {}).setdefault(entry.line.sheet, []).append(entry)
    repeated: set[Any] = set()
    for first, *others in (by_sheet.values() for by_sheet in groups.values()):
        for other in others:
            if sorted(map(_content, first)) != sorted(map(_content, other)):
                cause = f"disagrees with {first[0].line.where}; make them agree, or delete one"
                raise ClioError(f"{other[0].line.where}: {cause}")
            repeated.update(map(id, other))
    return [entry for entry in entries if id(entry) not in repeated]


def _content(entry: _Entry) -> str:
    return repr((entry.names, entry.row and replace(entry.row, where="", cells=dict(sorted(entry.row.cells.items())))))


def _warn_of_mentions(mentions: list[Line], named: set[str]) -> None:
    for line in mentions:
        if (written := line.cells.get(AS_WRITTEN)) and written != mention_digest(line.cells):
            logger.warning("%s was changed, but mentions are not read; correct the row on its type's sheet", line.where)
    if gone := [*dict.fromkeys(line.cells["document"] for line in mentions if line.cells["document"] not in named)]:
        message = "%d documents, such as %s, have no row left and do not count; to say that a row is no event, set its"
        logger.warning(f"{message} status to {NO_EVENT}", len(gone), quote(gone[0]))
