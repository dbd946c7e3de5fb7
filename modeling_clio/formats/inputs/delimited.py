"""CSV and TSV as spreadsheets save them: any common separator, and perhaps a title above the header."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from pathlib import Path
from typing import TextIO

from ...errors import InputError
from ..files import NotReadableError, open_text, plain_suffix
from ..limits import MAX_LINE_CHARACTERS, TOO_LONG
from .items import InputOptions, Item, Items, Warn, find_name, missing_column

SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
ROWS_SEARCHED_FOR_HEADER = 30


@dataclass(frozen=True)
class Row:
    cells: list[str]
    separator: str
    first_line: int

    @property
    def names(self) -> list[str]:
        return [cell.strip().strip('"') for cell in self.cells]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def read_delimited(path: Path, options: InputOptions, warn: Warn) -> Items:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    header = _find_header(path, options)
    # Spaces that open a cell are the user's text, unless the header shows them to be padding.
    padded = any(cell.startswith(" ") for cell in header.cells[1:])
    is_tsv = header.separator == "\t" or (header.separator == _NO_SEPARATOR and plain_suffix(path) == ".tsv")
    quoted = not is_tsv or quotes_cells(path, options.encoding, header.first_line)

    with open_text(path, options.encoding) as file:
        if any(line.strip(f' \r\n"{SEPARATORS}') for line in list(islice(file, header.first_line - 1))):
            warn(f"{path}: took line {header.first_line} as the header, and what is above it as a title")
        rows = read_rows(
            file, path, header.separator, first_line=header.first_line, padded=padded, strict=True, quoted=quoted
        )
        next(rows)
        yield from items_under(header, rows, str(path))


def quotes_cells(path: Path, encoding: str, first_line: int = 1) -> bool:
    """Spreadsheets quote a TSV file's cells as in CSV. Most programs do not, and a quotation mark is then text."""
    with open_text(path, encoding) as file:
        lines: Iterator[str] = islice(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), first_line - 1, None)
        header = next(lines, "")
        lines, copies = tee(chain([header], lines))
        reader, read = csv.reader(lines, delimiter="\t", strict=True), 0
        try:
            for _ in reader:
                taken, read = list(islice(copies, reader.line_num - read)), reader.line_num
                # Two marks that happen to pair up would swallow the whole rows between them.
                if len(taken) > 1 and all(line.count("\t") == header.count("\t") > 0 for line in taken):
                    return False
        except csv.Error:
            return read > 0 and header.startswith('"')  # Under a quoted header, it is a fault.
    return True


def items_under(header: Row, rows: Iterable[Row], path: str) -> Items:
    names = header.names
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(path, header.first_line, f"the header has more than one column named {repeated[0]!r}")
    for row in rows:
        is_empty_text = len(names) == 1 and row.cells == [""]
        is_header_again = len(names) > 1 and row.names == names
        if (row.filled or is_empty_text) and not is_header_again:
            yield _item(row, names, path)


def _item(row: Row, names: list[str], path: str) -> Item | InputError:
    # A row with other cells than the header has is shifted or broken, and its text would be the wrong one.
    named = max(index for index, name in enumerate(names) if name) + 1
    if len(row.cells) < named or any(cell.strip() for cell in row.cells[len(names) :]):
        cause = f"the row has {len(row.cells)} cells and the header has {len(names)}"
        advice = f"a cell that holds {row.separator!r} or a line break needs quotes"
        return InputError(path, row.first_line, f"{cause}; {advice}")
    cells = enumerate(zip(names, row.cells, strict=False), start=1)
    fields = {name or f"column_{number}": cell for number, (name, cell) in cells if name or cell.strip()}
    return Item(fields, path, row.first_line)


def _find_header(path: Path, options: InputOptions) -> Row:
    """The first row that names the text column, split at the separator that gives it the most cells."""
    headers, others = [], []
    for separator in SEPARATORS:
        with open_text(path, options.encoding) as file, suppress(_BrokenRow):
            above = None
            for row in islice(read_rows(file, path, separator), ROWS_SEARCHED_FOR_HEADER):
                if is_header(row, above, options):
                    headers.append(row)
                    break
                others.append(replace(row, cells=[cell[:100] for cell in row.cells]))
                above = row
    if not headers and not any(row.filled for row in others):
        raise NotReadableError(path, None, "there is no header row")

    header = min(headers, key=lambda row: (row.first_line, -len(row.cells))) if headers else likeliest_header(others)
    if cause := missing_column(header.names, options):
        raise NotReadableError(path, header.first_line, cause)
    # With one column, a comma in an unquoted cell separates nothing.
    return header if len(header.cells) > 1 else replace(header, separator=_NO_SEPARATOR)


def likeliest_header(rows: list[Row]) -> Row:
    """Where no row names the text column, the one whose cells a message should show."""
    return min((row for row in rows if row.filled), key=lambda row: (row.filled < 2, row.first_line))


def is_header(row: Row, above: Row | None, options: InputOptions) -> bool:
    if find_name(row.names, options.text_column) is None:
        return False
    # Directly under a row as full as itself, "text" is more likely a value than the name of a column.
    under_data = above is not None and above.filled >= max(row.filled, 2)
    return not under_data or find_name(row.names, options.id_column or "id") is not None


class _BrokenRow(InputError):
    """Never skipped: after it, there is no telling where the next row starts."""


def read_rows(
    file: TextIO,
    path: Path,
    separator: str,
    *,
    first_line: int = 1,
    padded: bool = False,
    strict: bool = False,
    quoted: bool = True,
) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        while line := file.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(path, start, TOO_LONG)
            yield line

    mark = '"' if quoted else None
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=padded, strict=strict, quotechar=mark)
    start = first_line
    try:
        for cells in reader:
            yield Row(cells, separator, start)
            start = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            raise _BrokenRow(path, start, f"{TOO_LONG}, or a quote is never closed") from None
        advice = "a quoted cell must be closed, and a quote inside it doubled"
        raise _BrokenRow(path, start, f"broken quoting ({error}); {advice}") from None
