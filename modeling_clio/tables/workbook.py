"""Sheets as an Excel workbook. Users' text is written as text, so none becomes a formula or a link."""

import io
import logging
import re
from collections.abc import Sequence
from datetime import date
from itertools import count
from typing import Any

from xlsxwriter import Workbook

from ..errors import ClioError
from ..formats.validation import one_line
from ..model.documents_clio import STATUSES
from .sheets import NO_EVENT, OPENING, UNKNOWN, Column, Remark, Sheet, as_day, storable

logger = logging.getLogger(__name__)

MENTIONS, NO_ROWS = "Mentions", "No rows"
# Excel's limits.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _LONGEST_NAME, _FIRST_DAY = 2**20, 2**14, 32_767, 31, date(1900, 3, 1)
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\\x00-\x1f]|^'|'$")
_WIDEST, _WIDEST_EVIDENCE, _LONGEST_NOTE = 40, 90, 1000
_LONG_COLUMNS = ("evidence", "sentence", OPENING)
_DOUBTFUL = {"bg_color": "#FFF2CC"}


def workbook_bytes(by_type: dict[str, Sheet], mentions: Sheet, rowless: Sheet) -> bytes:
    output, taken = (
        io.BytesIO(),
        {MENTIONS.casefold(), NO_ROWS.casefold(), "history"},
    )  # Excel keeps the last for itself
    with Workbook(output, {"in_memory": True}) as book:
        for name, sheet in by_type.items():
            _write_sheet(book, _sheet_name(name, taken), sheet, [*STATUSES, UNKNOWN, NO_EVENT])
        if rowless.rows:
            _write_sheet(book, NO_ROWS, rowless, [NO_EVENT])
        _write_sheet(book, MENTIONS, mentions)
    return output.getvalue()


def _sheet_name(wanted: str, taken: set[str]) -> str:
    suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
    names = (_NOT_IN_NAMES.sub("_", storable(wanted)[: _LONGEST_NAME - len(suffix)]) + suffix for suffix in suffixes)
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _write_sheet(book: Workbook, name: str, sheet: Sheet, statuses: Sequence[str] = ()) -> None:
    if len(sheet.rows) >= _MOST_ROWS or len(sheet.columns) > _MOST_COLUMNS:
        size = f"{len(sheet.rows):,} rows and {len(sheet.columns):,} columns"
        raise ClioError(f"the sheet {name} would have {size}, more than Excel holds; write .parquet or .csv")
    page = book.add_worksheet(name)
    # The format "@" keeps a cell text when someone edits it.
    heading = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
    forms: dict[type, dict[str, Any]] = {str: {"num_format": "@"}, date: {"num_format": "yyyy-mm-dd", "align": "left"}}
    styles = {
        (kind, is_doubtful): book.add_format(forms.get(kind, {}) | (_DOUBTFUL if is_doubtful else {}))
        for kind in (str, date, float)
        for is_doubtful in (False, True)
    }
    for index, column in enumerate(sheet.columns):
        cells = [row[index] for row in sheet.rows]
        style = styles[str, False] if column.kind is str and column.name not in _LONG_COLUMNS else None
        page.set_column(index, index, _width(column.name, cells), style, {"hidden": column.hidden})
        _write_text(page, 0, index, column.name, heading)
        for row, cell in enumerate(cells, 1):
            is_doubtful, others = sheet.remarks.get((row - 1, column.name), Remark(False, []))
            if column.kind is date and (day := as_day(cell)) and day >= _FIRST_DAY:
                page.write_datetime(row, index, day, styles[date, is_doubtful])
            elif isinstance(cell, str):  # Old Excel shows #### for a long text in the format "@".
                _write_text(page, row, index, cell, styles[str if len(cell) < 256 else float, is_doubtful])
            elif cell is not None or is_doubtful:
                page.write(row, index, cell, styles[float, is_doubtful])
            if others:
                page.write_comment(row, index, storable("\n".join(["Or:", *map(one_line, others)]))[:_LONGEST_NOTE])
        if column == Column("status", str) and statuses:
            page.data_validation(1, index, _MOST_ROWS - 1, index, {"validate": "list", "source": list(statuses)})
    page.freeze_panes(1, 0)
    page.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)


def _write_text(page: Any, row: int, column: int, text: str, style: Any) -> None:
    text = storable(text)
    if len(text) > _LONGEST_CELL:
        message = "a cell in row %d of the sheet %s is cut to Excel's %d characters; the other formats hold all of it"
        logger.warning(message, row + 1, page.name, _LONGEST_CELL)
        text = text[: _LONGEST_CELL - 1] + "…"
    if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would copy into the file as XML
        page.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        page.write_string(row, column, text, style)


def _width(name: str, cells: Sequence[Any]) -> int:
    longest = max((len(str(cell)) for cell in cells if cell is not None), default=0)
    return max(len(name) + 4, min(longest + 2, _WIDEST_EVIDENCE if name in _LONG_COLUMNS else _WIDEST))
