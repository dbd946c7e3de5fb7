"""Files of a few fixed columns, such as triples, which need no header."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from logging import getLogger
from pathlib import Path

from ...errors import InputError
from ..files import PathLike, open_text
from ..limits import MAX_LINE_CHARACTERS
from ..validation import quote
from .delimited import ROWS_SEARCHED_FOR_HEADER, SEPARATORS, quotes_cells, read_delimited, read_rows
from .items import InputOptions, find_name

Rows = Iterator[tuple[int, list[str]]]


def read_columns(path: PathLike, headers: Sequence[tuple[str, ...]], encoding: str) -> Rows:
    """Each row's line and cells. Under one of `headers`, the columns may stand in any order, among others."""
    with open_text(path, encoding) as file:
        opening = list(islice(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), ROWS_SEARCHED_FOR_HEADER))
    names = [{cell.strip().strip('"') for cell in re.split(f"[{SEPARATORS}]", line.casefold())} for line in opening]
    header = next((header for header in headers if any(row.issuperset(header) for row in names)), None)
    rows = _under_header(Path(path), header, encoding) if header else _in_order(Path(path), opening, encoding)
    for line, cells in rows:
        if len(cells) != len(headers[0]) or not all(cells):
            cause = f"expected {'<tab>'.join(headers[0])}, not {quote(cells)}"
            raise InputError(path, line, cause if header else f"{cause}; a title or more columns need such a header")
        yield line, cells


def _under_header(path: Path, header: tuple[str, ...], encoding: str) -> Rows:
    options = InputOptions(text_column=header[1], id_column=header[0], encoding=encoding)
    for item in read_delimited(path, options, getLogger(__name__).warning):
        if isinstance(item, InputError):
            raise item
        yield item.line or 0, [item.fields.get(find_name(item.fields, name) or "", "").strip() for name in header]


def _in_order(path: Path, opening: list[str], encoding: str) -> Rows:
    unquoted = re.sub(r'"[^"\n]*"', "", "".join(opening))
    separator = next((separator for separator in "\t;," if separator in unquoted), "\t")
    quoted = separator != "\t" or quotes_cells(path, encoding)
    with open_text(path, encoding) as file:
        for row in read_rows(file, path, separator, strict=True, quoted=quoted):
            cells = [cell.strip("\ufeff").strip() for cell in row.cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield row.first_line, cells
