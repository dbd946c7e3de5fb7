"""The files that the page offers, each as its command writes it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...formats.outputs.spreadsheet import Spreadsheet
from ...merging.records import merge_mentions
from ...merging.summaries import Merged
from ...tables.outputs import opening_of, table_bytes
from ...tables.sheets import NO_EVENT
from ..findings import findings_of
from ..report import report_of
from ..views import CHECKED
from .corrections import Corrected
from .uploads import as_lines


class Download(NamedTuple):
    label: str
    write: Callable[[Corrected], bytes]


def table_of(result: Corrected, suffix: str) -> bytes:
    """A checked document that has no event gets a row that says so, or teaching would pass over it."""
    named = {mention.source.id for one in result.merged for mention in one.mentions}
    stand_in: Any = {"type": result.schema.types[0].name, "trigger": None, "arguments": []}
    empty = [{**one, "events": [stand_in]} for one in result.documents if CHECKED in one and one["id"] not in named]
    denials = [
        Merged({**record, "id": f"{NO_EVENT}{number}", "status": NO_EVENT}, mentions)
        for number, (record, mentions) in enumerate(merge_mentions(empty, "none"), 1)
    ]
    openings = {document["id"]: opening_of(document) for document in result.documents}
    return table_bytes([*result.merged, *denials], suffix, result.schema, openings)


def _report(result: Corrected) -> bytes:
    documents = {document["id"]: document for document in result.documents}
    return report_of(findings_of(documents, result.merged, result.schema)).encode()


def _rows_of_arguments(result: Corrected) -> bytes:
    sheet = Spreadsheet(name for document in result.documents for name in document)
    return (sheet.header() + "".join(map(sheet.rows, result.documents))).encode()


DOWNLOADS = {
    "records.xlsx": Download("table (Excel)", lambda result: table_of(result, ".xlsx")),
    "records.csv": Download("table (CSV)", lambda result: table_of(result, ".csv")),
    "report.html": Download("report", _report),
    "events.jsonl": Download("JSON Lines", lambda result: as_lines(result.documents).encode()),
    "events.csv": Download("CSV", _rows_of_arguments),
}
