"""What one row of a coded table says: its type, its status, its date and its cells."""

import logging
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..errors import ClioError
from ..formats.validation import quote
from ..model.documents_clio import STATUSES
from ..model.schema_clio import EventSchema, EventType, Role
from ..values.dates import order_of_column, read_date
from .finding import dates_of, numbers_in, numbers_of
from .saved import DOCUMENT_COLUMNS, Line
from .sheets import AS_WRITTEN, NO_EVENT, OWN_COLUMNS, UNKNOWN, column_of

logger = logging.getLogger(__name__)

UNSURE = "?"
_ROW_DATE = Role("date", kind="date")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|#+)")
is_passed_over = re.compile(r"column_1|Unnamed: 0|#.*", re.DOTALL).fullmatch  # a frame's index, or the user's notes


@dataclass(frozen=True)
class CodedRow:
    """In `cells`, an empty list is "not stated", and a role of which the table says nothing is absent."""

    type: str
    cells: dict[str, list[str]]
    status: str | None = None
    date: str | None = None
    where: str = ""
    shared: bool = False  # it names several documents, so a value may stand in another


class RowReader:
    """For the lines of one sheet. Its faults do not name the row."""

    def __init__(self, lines: list[Line], schema: EventSchema) -> None:
        self.schema = schema
        names = list(dict.fromkeys(name for line in lines for name in line.cells))
        self.orders = {name: order_of_column(line.cells.get(name, "") for line in lines) for name in names}
        self.decimal_commas = {
            name for line in lines for name, cell in line.cells.items() if re.fullmatch(r"\s*-?[\d.]+,\d\d?\s*", cell)
        }
        self.roles = _role_columns(names, schema.role_names)
        free = [name for name in names if name not in self.roles.values()]
        self.numbers, self.periods = (
            {role: name for role, own in self.roles.items() if (name := _beside(free, f"{own}_{suffix}"))}
            for suffix in ("number", "period")
        )
        for role in schema.role_names:  # a number's column may be all that is left of its role
            if role not in self.roles and (name := _beside(free, f"{column_of(role, schema.role_names)}_number")):
                self.roles[role] = name
        self.own = {own: name for own in (*OWN_COLUMNS, "text") if (name := same_name(free, own))}
        known = {name for own in (self.roles, self.numbers, self.periods, self.own) for name in own.values()}
        self.unknown = [name for name in names if name not in known and not is_passed_over(name)]
        self.holds_texts = "text" in self.own and "document_ids" not in self.own

    def get(self, line: Line, column: str) -> str:
        return line.cells.get(self.own.get(column, ""), "").strip()

    def status(self, line: Line) -> str | None:
        status = self.get(line, "status").casefold()
        if status not in (*STATUSES, NO_EVENT, UNKNOWN, UNSURE, ""):
            raise ClioError(f"the status must be {', '.join(STATUSES)}, {UNKNOWN} or {NO_EVENT}, not {quote(status)}")
        return None if status in (UNKNOWN, UNSURE, "") else status

    def is_bare(self, line: Line) -> bool:
        """Whether it names a document and says nothing of an event."""
        return not (self.get(line, "type") or any(line.cells.get(name, "").strip() for name in self.roles.values()))

    def read(self, line: Line) -> CodedRow | None:
        """None for a row that says that there is no such event."""
        for name in self.unknown:
            if line.cells.get(name, "").strip():
                hint = _nearest(name, [*self.schema.role_names, "document_ids", "type", "status"])
                advice = "add it to the schema, or put # before its name to have it passed over"
                raise ClioError(f"the column {quote(name)} is no role of the schema; {hint or advice}")
        status, day = self.status(line), None if self.holds_texts else self.day(line)
        always = len(self.schema.types) == 1 and self.schema.types[0].per_document
        if status == NO_EVENT or (self.is_bare(line) and not (status or day or always)):
            return None
        kind = self._type(line)
        cells = {role.name: self._cell(line, role) for role in kind.roles if role.name in self.roles}
        for role, name in self.roles.items():
            if role not in cells and line.cells.get(name, "").strip() not in ("", UNSURE):
                raise ClioError(f"the type {quote(kind.name)} has no role {quote(role)}; empty that cell")
        return CodedRow(
            kind.name, {role: own for role, own in cells.items() if own is not None}, status, day, line.where
        )

    def day(self, line: Line) -> str | None:
        text = _or_period(self.get(line, "date"), self.get(line, "period"))
        if text in ("", UNSURE):
            return None
        days = dates_of(self._settled(text, self.own.get("date", "")), _ROW_DATE)
        if len(days) != 1:
            cause = f"is ambiguous: it may be {' or '.join(sorted(days))}" if days else "cannot be read"
            raise ClioError(f"the date {quote(text)} {cause}; write it as YYYY-MM-DD, YYYY-MM or YYYY")
        return days.pop()

    def _settled(self, text: str, column: str) -> str:
        """A date such as 06/03/2024, in the order that its column shows."""
        with suppress(ClioError):
            if self.orders.get(column) and len(dates_of(text, _ROW_DATE)) > 1:
                return str(read_date(text, self.orders[column]))
        return text

    def _figure(self, text: str, column: str) -> str:
        """In a column that has 2,5 somewhere, 1.200 is 1200."""
        text = unicodedata.normalize("NFKC", text)
        if column in self.decimal_commas and re.fullmatch(r"-?\d+(?:\.\d{3})*(?:,\d+)?", text):
            return text.replace(".", "").replace(",", ".")
        return text

    def _type(self, line: Line) -> EventType:
        types = {one.name: one for one in self.schema.types}
        if given := self.get(line, "type"):
            if (name := same_name(types, given)) is None:
                hint = _nearest(given, types) or f"it has {quote(list(types))}"
                raise ClioError(f"the type {quote(given)} is not in the schema; {hint}")
            return types[name]
        name = next(iter(types)) if len(types) == 1 else same_name(types, line.sheet or "")
        if name is None:
            raise ClioError("the schema has several types, so the row needs one in a column named type")
        return types[name]

    def _cell(self, line: Line, role: Role) -> list[str] | None:
        column = self.roles[role.name]
        text = _or_period(*(line.cells.get(name, "").strip() for name in (column, self.periods.get(role.name, ""))))
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise ClioError(f"{column} holds the spreadsheet's error {text}; type the value, or {UNSURE}")
        parts = [text] if same_name(role.choices, text) else text.replace("\0", "").split(";")
        values = list(dict.fromkeys(" ".join(part.split()) for part in parts if part.strip().strip("-–—")))
        if UNSURE in values:
            return None
        if role.choices:
            return [_choice(value, role) for value in values]
        if role.kind == "date":
            values = [self._settled(value, column) for value in values]
            return [min(days) if len(days := dates_of(value, role)) == 1 else value for value in values]
        if role.kind == "number":
            values = [self._figure(value, column) for value in values]
            if others := [value for value in values if not (numbers_of(value) or any(numbers_in(value)))]:
                logger.warning(
                    "%s: %s in %s is no number, so it counts as %s", line.where, quote(others[0]), column, UNSURE
                )
                return None
        return self._with_number(line, role, values) if role.name in self.numbers else values

    def _with_number(self, line: Line, role: Role, values: list[str]) -> list[str] | None:
        """Either of the two columns may have been corrected. The number that CLIO wrote shows which."""
        column = self.numbers[role.name]
        typed = self._figure(line.cells.get(column, "").strip().rstrip("-–—"), column)
        noted = re.search(rf"(?:^|; ){re.escape(column)}=([^;]*)", self.get(line, AS_WRITTEN), re.IGNORECASE)
        number, written = numbers_of(typed), numbers_of(noted[1] if noted else "")
        if typed and typed != UNSURE and not number:
            raise ClioError(f"{column} must be a number, not {quote(typed)}")
        held: list[set[Any]] = [numbers_of(one) or {word.number for word in numbers_in(one)} for one in values]
        if typed == UNSURE or (written and not number and any(written & own for own in held)):
            return None  # the number is wrong, and nothing says what is right
        if not number or number & written or any(number & own for own in held):
            return values
        if stale := [index for index, own in enumerate(held) if written & own]:
            return [typed if index == stale[0] else value for index, value in enumerate(values)]
        if any(held):
            words = f"{self.roles[role.name]} says {quote('; '.join(values))}"
            raise ClioError(f"{words}, and {column} says {typed}; make them agree, or empty the second")
        return [typed]


def _role_columns(names: list[str], roles: list[str]) -> dict[str, str]:
    """In a table that CLIO wrote, a column such as `date` is its own, even if a role has that name."""
    is_written = {"document_ids", "evidence"} <= set(names)
    free = [name for name in names if not (is_written and name in OWN_COLUMNS)]
    exact = {role: name for role in roles for name in (role, column_of(role, roles)) if name in free}
    free = [name for name in free if name not in (*exact.values(), *DOCUMENT_COLUMNS)]
    return exact | {role: name for role in roles if role not in exact and (name := same_name(free, role))}


def _beside(names: list[str], wanted: str) -> str | None:
    return same_name(names, f"role_{wanted}") or same_name(names, wanted)


def same_name(names: Iterable[str], wanted: str) -> str | None:
    """`wanted` as `names` spells it, in whatever case, and with a space or an underscore between its words."""
    plain = {" ".join(name.replace("_", " ").casefold().split()): name for name in names}
    return wanted if wanted in names else plain.get(" ".join(wanted.replace("_", " ").casefold().split()))


def _nearest(name: str, names: Iterable[str]) -> str | None:
    return next((f"did you mean {quote(near)}?" for near in get_close_matches(name, list(names), 1, 0.7)), None)


def _or_period(day: str, period: str) -> str:
    """A data frame has a month or a year only as its period. A whole day there, beside no date, was taken out."""
    return day or ("" if re.fullmatch(r"\d{4}-\d\d-\d\d", period) else period)


def _choice(value: str, role: Role) -> str:
    if (choice := same_name(role.choices, value)) is None:
        hint = _nearest(value, role.choices) or f"they are {quote(role.choices)}"
        raise ClioError(f"{quote(value)} is none of the choices of {role.name}; {hint}")
    return choice
