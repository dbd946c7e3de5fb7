"""The files that the page offers, each as its command writes it."""

from collections.abc import Callable
from typing import NamedTuple

from ...formats.outputs.spreadsheet import Spreadsheet
from ...merging.records import merge_mentions
from ...model.documents_clio import Document
from ...model.schema_clio import EventSchema
from ...tables.outputs import table_bytes
from ..report import render_report
from .uploads import as_lines


class Download(NamedTuple):
    label: str
    write: Callable[[list[Document], EventSchema | None], bytes]


def _table(suffix: str) -> Callable[[list[Document], EventSchema | None], bytes]:
    return lambda documents, schema: table_bytes(merge_mentions(documents), suffix, schema)


def _rows_of_arguments(documents: list[Document], _: EventSchema | None) -> bytes:
    sheet = Spreadsheet(name for document in documents for name in document)
    return (sheet.header() + "".join(map(sheet.rows, documents))).encode()


DOWNLOADS = {
    "records.xlsx": Download("table (Excel)", _table(".xlsx")),
    "records.csv": Download("table (CSV)", _table(".csv")),
    "report.html": Download("report", lambda documents, _: render_report(documents).encode()),
    "events.jsonl": Download("JSON Lines", lambda documents, _: as_lines(documents).encode()),
    "events.csv": Download("CSV", _rows_of_arguments),
}
