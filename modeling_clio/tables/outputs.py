"""Records as a file, in the format that its suffix names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import ClioError
from ..formats.files import PathLike
from ..formats.jsonl import dump_document
from ..formats.outputs.spreadsheet import BYTE_ORDER_MARK, csv_lines
from ..merging.summaries import Merged, doubt
from ..model.schema_clio import EventSchema
from .sheets import mention_sheet, record_sheet, rowless_sheet, sheets_by_type

SUFFIXES = (".xlsx", ".csv", ".tsv", ".parquet", ".jsonl")
ORDERS = ("documents", "doubt")
_OPENING_CHARACTERS = 200


def table_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ClioError(f"cannot write a table to {path}; name a file that ends in {', '.join(SUFFIXES)}")
    return suffix


def in_order(merged: Sequence[Merged], order: str) -> list[Merged]:
    """By doubt, a row brings along the other rows of its documents: to teach from a document, all must be right."""
    check_order(order)
    if order != "doubt":
        return list(merged)
    ranked = sorted(merged, key=lambda one: -doubt(one.record))
    turns: dict[str, int] = {}
    for turn, one in enumerate(ranked):
        for mention in one.mentions:
            turns.setdefault(mention.source.id, turn)
    return sorted(ranked, key=lambda one: min(turns[mention.source.id] for mention in one.mentions))


def check_order(order: str) -> None:
    if order not in ORDERS:
        raise ClioError(f"order must be one of {', '.join(ORDERS)}, not {order!r}")


def opening_of(document: Mapping[str, Any]) -> str:
    return " ".join(document["text"][:_OPENING_CHARACTERS].split())


def table_bytes(
    merged: Sequence[Merged], suffix: str, schema: EventSchema | None = None, openings: Mapping[str, str] | None = None
) -> bytes:
    """The schema gives the order of the columns, and those of roles that nothing fills.

    With the `openings` of all documents by their ids, a workbook lists those that gave no row.
    """
    if suffix == ".jsonl":
        return "".join(dump_document(one.record) + "\n" for one in merged).encode()
    if suffix == ".xlsx":
        from .workbook import workbook_bytes

        mentions = mention_sheet(merged, schema.role_names if schema else ())
        return workbook_bytes(sheets_by_type(merged, schema), mentions, rowless_sheet(merged, openings or {}))
    sheet = record_sheet(merged, schema)
    if suffix == ".parquet":
        from .frames import as_frame  # pandas is slow to import

        frame = as_frame(sheet)
        return frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), "date32[pyarrow]")).to_parquet(index=False)
    header = [column.name for column in sheet.columns]
    return (BYTE_ORDER_MARK + csv_lines([header, *sheet.rows], "\t" if suffix == ".tsv" else ",")).encode()
