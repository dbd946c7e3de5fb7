"""A table as someone saved it: the sheets of a workbook, a CSV file or a data frame, with every cell as text."""

import logging
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ClioError, InputError
from ..formats.files import NotReadableError
from ..formats.inputs.items import InputOptions, Item, find_name
from ..formats.inputs.kinds import KINDS, format_by_suffix, kind_of
from ..formats.outputs.spreadsheet import unescaped

logger = logging.getLogger(__name__)

# The first that a sheet has says which document a row is of.
DOCUMENT_COLUMNS = ("document_ids", "id", "text")
_MENTION_COLUMN = "trigger"
_NO_DOCUMENT_COLUMN = "no column says which document a row is of; name one document_ids, id or text"
_PASSED_OVER = "passed over the sheets without"


class Line(NamedTuple):
    cells: dict[str, str]
    where: str
    sheet: str | None


def is_table(path: Path) -> bool:
    return format_by_suffix(path) in ("csv", "excel")


def read_lines(table: Any, encoding: str = "utf-8") -> list[Line]:
    """The rows under the header of each sheet that names documents, and those of CLIO's sheet of mentions."""
    if not isinstance(table, str | Path):
        return _frame_lines(table)
    path = Path(table)
    if not path.is_file():
        raise InputError(path, None, "no such file")
    options = InputOptions(format_by_suffix(path), encoding=encoding)
    if not is_table(path):
        raise InputError(path, None, "is no table; name a .csv, .tsv or .xlsx file")
    kind_of(path, options)  # for its word on a missing extra
    columns = (*DOCUMENT_COLUMNS, _MENTION_COLUMN) if options.format == "excel" else DOCUMENT_COLUMNS
    by_sheet: dict[str, list[Item]] = {}
    faults: list[InputError] = []
    warnings: list[str] = []
    for column in columns:
        found: dict[str, list[Item]] = {}
        try:
            for item in KINDS[str(options.format)].read(path, replace(options, text_column=column), warnings.append):
                if isinstance(item, InputError):
                    raise item
                found.setdefault(item.path, []).append(item)
        except NotReadableError as fault:
            faults.append(fault)
            continue
        by_sheet = found | by_sheet
        if options.format == "csv":
            break
    if len(faults) == len(columns):
        cause = faults[0].cause
        raise InputError(faults[0].path, faults[0].line, _NO_DOCUMENT_COLUMN if "--text-column" in cause else cause)
    _warn(warnings, len(columns) - len(faults))
    return [_line(item, str(path)) for items in by_sheet.values() for item in items]


def _warn(warnings: list[str], readings: int) -> None:
    """Each once. A sheet is unread only if every reading, each for one column, passed it over."""
    passed: Counter[str] = Counter()
    for warning in warnings:
        if _PASSED_OVER in warning:
            passed.update(warning.rpartition(": ")[2].split(", "))
    for warning in dict.fromkeys(one for one in warnings if _PASSED_OVER not in one):
        logger.warning("%s", warning)
    for sheet in (name for name, count in passed.items() if count == readings):
        logger.warning("the sheet %s is not read, since %s", sheet, _NO_DOCUMENT_COLUMN)


def _line(item: Item, file: str) -> Line:
    sheet = item.path.removeprefix(f"{file} (sheet ").removesuffix(")") if item.path != file else None
    cells = {unescaped(name): unescaped(cell) for name, cell in item.fields.items() if (name, cell) != ("sheet", sheet)}
    return Line(cells, f"{item.path}, row {item.line}", sheet)


def _frame_lines(frame: Any) -> list[Line]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise ClioError(f"a table must be a file's name or a data frame, not {type(frame).__name__}")
    labels = frame.index.tolist()
    frame = frame.reset_index() if find_name(DOCUMENT_COLUMNS, str(frame.index.name)) else frame
    names = [str(name).strip() for name in frame.columns]
    if len(set(names)) < len(names):
        raise ClioError(f"the data frame has more than one column named {max(names, key=names.count)!r}")
    if not any(find_name(names, column) for column in DOCUMENT_COLUMNS):
        raise ClioError(_NO_DOCUMENT_COLUMN)

    def as_text(cell: Any) -> str:
        if pd.api.types.is_list_like(cell):
            return "; ".join(map(as_text, cell))
        if pd.isna(cell):
            return ""
        if isinstance(cell, float):
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
        return cell.date().isoformat() if isinstance(cell, datetime) else unescaped(str(cell))

    rows = zip(labels, frame.itertuples(index=False, name=None), strict=True)
    lines = (
        Line(dict(zip(names, map(as_text, row), strict=True)), f"the data frame, row {label}", None)
        for label, row in rows
    )
    return [line for line in lines if any(map(str.strip, line.cells.values()))]
