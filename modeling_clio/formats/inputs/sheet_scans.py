"""What calamine does not tell of a sheet before it has read it: its extent, and formulas that were never worked out."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import IO, Any
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")
# A sheet's name, a row and a column from 1, and whether the cell there holds a value.
_Cells = Iterator[tuple[str, int, int, bool]]


@dataclass
class Scan:
    """`uncomputed` has the first row of each column in which a formula has no stored value."""

    filled: int = 0
    rows: int = 0
    columns: int = 0
    uncomputed: dict[int, int] = field(default_factory=dict)


def scan_sheets(archive: zipfile.ZipFile) -> dict[str, Scan]:
    scans: dict[str, Scan] = {}
    names = archive.namelist()
    cells = (
        _excel_cells(archive) if "xl/workbook.xml" in names else _open_cells(archive) if "content.xml" in names else ()
    )
    for name, row, column, has_value in cells:
        scan = scans.get(name) or scans.setdefault(name, Scan())
        scan.filled, scan.rows, scan.columns = scan.filled + 1, max(scan.rows, row), max(scan.columns, column)
        if not has_value:
            scan.uncomputed.setdefault(column, row)
    return scans


def _excel_cells(archive: zipfile.ZipFile) -> _Cells:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    # A program that cannot calculate stores 0 for each formula, and asks Excel to work them all out.
    is_stale = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
    for sheet in (one for one in book.iterfind("{*}sheets/{*}sheet") if one.get("state", "visible") == "visible"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        with archive.open(targets[link]) as file:
            row = 0
            for element in _elements(file, "}row"):
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    place = _REFERENCE.fullmatch(cell.get("r", ""))
                    column = (
                        reduce(lambda sum, letter: 26 * sum + ord(letter) - 64, place[1], 0) if place else column + 1
                    )
                    if parts := {part.tag.rpartition("}")[2]: part.text for part in cell}:
                        value = parts.get("v")
                        is_blank = not value and not ("v" in parts and cell.get("t") == "str") and "is" not in parts
                        has_value = "f" not in parts or not (is_blank or (is_stale and value == "0"))
                        yield sheet.get("name", ""), int(place[2]) if place else row, column, has_value


def _open_cells(archive: zipfile.ZipFile) -> _Cells:
    with archive.open("content.xml") as file:
        for table in _elements(file, f"{_TABLE}table"):
            row = 0
            for element in table.iter(f"{_TABLE}table-row"):
                row, column = row + int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                for cell in element:
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    has_value = any(key.endswith("}value-type") for key in cell.attrib) or len(cell) > 0
                    if has_value or f"{_TABLE}formula" in cell.attrib:
                        yield table.get(f"{_TABLE}name", ""), row, column, has_value


def _elements(file: IO[bytes], ending: str) -> Iterator[Any]:
    for _, element in ElementTree.iterparse(file):
        if element.tag.endswith(ending):
            yield element
            element.clear()
