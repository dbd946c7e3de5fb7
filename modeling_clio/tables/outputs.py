"""Records as a file, in the format that its suffix names."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import ClioError
from ..formats.files import PathLike, atomic_output
from ..formats.jsonl import dump_document
from ..formats.outputs.spreadsheet import BYTE_ORDER_MARK, csv_lines
from ..merging.summaries import Merged
from ..model.schema_clio import EventSchema
from .sheets import mention_sheet, record_sheet, sheets_by_type

SUFFIXES = (".xlsx", ".csv", ".tsv", ".parquet", ".jsonl")


def table_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ClioError(f"cannot write a table to {path}; name a file that ends in {', '.join(SUFFIXES)}")
    return suffix


def write_table(merged: Sequence[Merged], path: PathLike, schema: EventSchema | None = None) -> None:
    """The schema gives the order of the columns, and those of roles that nothing fills."""
    content = table_bytes(merged, table_suffix(path), schema)
    with atomic_output(path) as file:
        file.buffer.write(content)


def table_bytes(merged: Sequence[Merged], suffix: str, schema: EventSchema | None = None) -> bytes:
    roles = schema.role_names if schema else []
    if suffix == ".jsonl":
        return "".join(dump_document(one.record) + "\n" for one in merged).encode()
    if suffix == ".xlsx":
        from .workbook import workbook_bytes

        return workbook_bytes(sheets_by_type(merged, schema), mention_sheet(merged, roles))
    sheet = record_sheet(merged, roles)
    if suffix == ".parquet":
        from .frames import as_frame  # pandas is slow to import

        return as_frame(sheet).astype({"date": "date32[pyarrow]"}).to_parquet(index=False)
    header = [column.name for column in sheet.columns]
    return (BYTE_ORDER_MARK + csv_lines([header, *sheet.rows], "\t" if suffix == ".tsv" else ",")).encode()
