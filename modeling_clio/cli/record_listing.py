"""Records as tables for the terminal."""

from rich import box
from rich.table import Table
from rich.text import Text

from ..tables.sheets import SEPARATOR, Sheet
from .listing import new_console, plain_text, rendered

_MOST_VALUES = 4
_LEAST_WIDTH = {"role": 16, "evidence": 32, "fixed": 36}  # the last for the status, the date and the count


def render_records(by_type: dict[str, Sheet]) -> str:
    """A table for each type that has records."""
    console = new_console()
    parts = [
        part
        for name, sheet in by_type.items()
        if sheet.rows
        for part in (plain_text(name, "bold cyan"), _table(sheet, console.width))
    ]
    return rendered(console, *parts or [Text("No events.")])


def _table(sheet: Sheet, width: int) -> Table:
    rows = [dict(zip((column.name for column in sheet.columns), row, strict=True)) for row in sheet.rows]
    roles = [one.name for one in sheet.columns if one.role and not one.repeats]
    roles = [name for name in roles if any(row[name] is not None for row in rows)]
    # Where a column for each role would be too narrow to read, the roles share one.
    is_stacked = _LEAST_WIDTH["fixed"] + _LEAST_WIDTH["evidence"] + _LEAST_WIDTH["role"] * len(roles) > width
    table = Table(box=box.SIMPLE_HEAD, leading=is_stacked)
    for heading in ("status", "date", *(["roles"] if is_stacked and roles else roles), "documents", "evidence"):
        is_short = heading in ("status", "documents")
        justify = "right" if heading == "documents" else "left"
        table.add_column(plain_text(heading), overflow="fold", no_wrap=is_short, justify=justify)  # type: ignore[arg-type]
    table.columns[1].min_width = len("YYYY-MM-DD")
    for row in rows:
        cells = [plain_text(_best_values("" if row[role] is None else str(row[role]))) for role in roles]
        if is_stacked and roles:
            lines = (plain_text(f"{role}: ", "green") + cell for role, cell in zip(roles, cells, strict=True) if cell)
            cells = [Text("\n").join(lines)]
        evidence = plain_text(row["evidence"] or "", "dim")
        table.add_row(
            row["status"], plain_text(row["date"] or row["time_text"] or ""), *cells, str(row["documents"]), evidence
        )
    return table


def _best_values(cell: str) -> str:
    values = cell.split(SEPARATOR)
    return (
        cell
        if len(values) <= _MOST_VALUES
        else f"{SEPARATOR.join(values[:_MOST_VALUES])} (+{len(values) - _MOST_VALUES})"
    )
