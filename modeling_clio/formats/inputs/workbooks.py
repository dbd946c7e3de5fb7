"""Workbooks, whose sheets are read as their CSV files would be."""

import datetime
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..files import NotReadableError
from ..limits import MAX_EMPTY_CELLS, MAX_WORKBOOK_BYTES
from .archives import ZIP_ERRORS, check_size
from .delimited import ROWS_SEARCHED_FOR_HEADER, Row, is_header, items_under, likeliest_header
from .items import InputOptions, Items, Warn, find_name, missing_column, refusal
from .sheet_scans import Scan, scan_sheets


def read_workbook(path: Path, options: InputOptions, warn: Warn) -> Items:
    """Every visible sheet that has the text column."""
    scans = _scans(path)
    sheets = {name: rows for name, rows in _sheets(path, warn) if rows}
    headers = {name: _header(rows, options) for name, rows in sheets.items()}
    found = {name: header for name, header in headers.items() if header and not missing_column(header.names, options)}
    if not sheets:
        raise NotReadableError(path, None, "the workbook is empty")
    if not found:
        name = next((name for name in headers if headers[name]), next(iter(sheets)))
        header = headers[name] or likeliest_header(sheets[name][:ROWS_SEARCHED_FOR_HEADER])
        cause = missing_column(header.names, options) or "no row is clearly the header; leave a blank row above it"
        raise NotReadableError(f"{path} (sheet {name})", header.first_line, cause)
    if others := [name for name in sheets if name not in found]:
        warn(f"{path}: passed over the sheets without the columns to read: {', '.join(others)}")
    for name, header in found.items():
        _check_formulas(f"{path} (sheet {name})", header, scans.get(name, Scan()), options, warn)
    for name, header in found.items():
        place, rows = f"{path} (sheet {name})", sheets[name]
        if rows[0] is not header:
            warn(f"{place}: took row {header.first_line} as the header, and what is above it as a title")
        below = (row for row in rows if row.first_line > header.first_line)
        for item in items_under(header, below, place):
            if len(found) > 1 and not isinstance(item, InputError):
                item.fields.setdefault("sheet", name)
            yield item


def _header(rows: list[Row], options: InputOptions) -> Row | None:
    for above, row in pairwise([None, *rows[:ROWS_SEARCHED_FOR_HEADER]]):
        if row and is_header(row, above if above and above.first_line == row.first_line - 1 else None, options):
            return row
    return None


def _check_formulas(place: str, header: Row, scan: Scan, options: InputOptions, warn: Warn) -> None:
    needed = (options.text_column, options.id_column or "id", options.date_column or "date")
    names = dict(enumerate(header.names, start=1))
    for column, row in scan.uncomputed.items():
        name = names.get(column) or f"column_{column}"
        cause = f"a formula in {name!r} has no stored value; open the workbook in a spreadsheet program and save it"
        if row > header.first_line and find_name(needed, name):
            raise InputError(place, row, cause)
        warn(f"{place}:{row}: {cause}")


def _scans(path: Path) -> dict[str, Scan]:
    if not zipfile.is_zipfile(path):
        return {}
    try:
        with path.open("rb") as file, zipfile.ZipFile(path) as archive:
            check_size(file, path, MAX_WORKBOOK_BYTES, "workbook")
            scans = scan_sheets(archive)
    except InputError:
        raise
    except (*ZIP_ERRORS, KeyError, ValueError, SyntaxError) as error:
        raise refusal(path, "workbook", error) from None
    for name, scan in scans.items():
        if scan.rows * scan.columns > MAX_EMPTY_CELLS + 5 * scan.filled:
            extent = f"row {scan.rows:,} and column {scan.columns:,}"
            cause = f"is nearly empty, but reaches {extent}; delete the stray cells there, or save it as CSV"
            raise InputError(f"{path} (sheet {name})", None, cause)
    return scans


def _sheets(path: Path, warn: Warn) -> Iterator[tuple[str, list[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            if hidden := [one.name for one in workbook.sheets_metadata if one.visible != SheetVisibleEnum.Visible]:
                warn(f"{path}: passed over the hidden sheets: {', '.join(hidden)}")
            for name in (name for name in workbook.sheet_names if name not in hidden):
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                margin = [""] * (sheet.start or (0, 0))[1]
                numbered: Any = enumerate(sheet.iter_rows(preserve_errors=True) if sheet.height else (), start=1)
                filled = ((line, cells) for line, cells in numbered if cells.count("") < len(cells))
                rows = (Row([*margin, *map(_cell, cells)], "", line) for line, cells in filled)
                yield name, [row for row in rows if row.filled]
    except PasswordError:
        raise NotReadableError(path, None, "is an encrypted workbook; save a copy with no password") from None
    except CalamineError as error:
        raise refusal(path, "workbook", error) from None


def _cell(value: Any) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(getattr(value, "value", value))  # An error has its name there, such as #N/A.
