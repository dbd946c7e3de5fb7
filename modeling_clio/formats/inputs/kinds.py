"""Which reader a file gets."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ...errors import ClioError
from ..files import NotReadableError, open_bytes, open_text, plain_suffix
from ..jsonl import JSON_LINES_SUFFIXES
from ..signatures import OPENING_BYTES, PARQUET, PDF
from .delimited import read_delimited
from .items import InputOptions, Items, Warn
from .json_files import read_json
from .parquet import read_parquet
from .pdf import read_pdf
from .plain_text import read_email, read_markdown, read_text
from .web_pages import ARCHIVE_SUFFIXES, read_web_page
from .word import read_word
from .workbooks import read_workbook


@dataclass(frozen=True)
class Kind:
    """A file with `rows` holds many documents. Only `text` may be gzipped. `library` comes with the extra `files`."""

    read: Callable[[Path, InputOptions, Warn], Items]
    suffixes: tuple[str, ...]
    rows: bool = False
    text: bool = False
    library: str | None = None


KINDS = {
    "text": Kind(read_text, (".txt", ".text"), text=True),
    "markdown": Kind(read_markdown, (".md", ".markdown", ".mdown", ".mkd"), text=True),
    "email": Kind(read_email, (".eml",), text=True),
    "jsonl": Kind(read_json, (*JSON_LINES_SUFFIXES, ".json"), rows=True, text=True),
    "csv": Kind(read_delimited, (".csv", ".tsv"), rows=True, text=True),
    "parquet": Kind(read_parquet, (".parquet",), rows=True),
    "html": Kind(read_web_page, (".html", ".htm", ".xhtml", *ARCHIVE_SUFFIXES), text=True, library="trafilatura"),
    "pdf": Kind(read_pdf, (".pdf",), library="pypdfium2"),
    "word": Kind(read_word, (".docx",), library="docx"),
    "excel": Kind(read_workbook, (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), rows=True, library="python_calamine"),
}
_NAME_OF_SUFFIX = {suffix: name for name, kind in KINDS.items() for suffix in kind.suffixes}
_NAME_OF_MEMBER = {"word/document.xml": "word", "xl/workbook.xml": "excel"}


def format_by_suffix(path: Path) -> str | None:
    return _NAME_OF_SUFFIX.get(plain_suffix(path))


def kind_of(path: Path, options: InputOptions) -> Kind:
    """By `--format`, else by the suffix, else by the content."""
    name = options.format or format_by_suffix(path) or _format_by_content(path, options)
    kind = KINDS[name]
    if path.suffix.lower() == ".gz" and not kind.text:
        raise NotReadableError(path, None, "is compressed with gzip, which is read only around text; unpack it first")
    if kind.library and not find_spec(kind.library):
        raise ClioError(f'reading {path} needs the files extra: in a clone of CLIO, run pip install -e ".[files]"')
    return kind


def _format_by_content(path: Path, options: InputOptions) -> str:
    with path.open("rb") as file:
        opening = file.read(OPENING_BYTES)
    if opening.startswith((PDF, PARQUET)):
        return "pdf" if opening.startswith(PDF) else "parquet"
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        for member in _NAME_OF_MEMBER.keys() & archive.namelist():
            return _NAME_OF_MEMBER[member]
    if suffix := plain_suffix(path):
        with open_bytes(path):  # It says what a picture, an old Office file or an archive is.
            cause = f"cannot read {suffix} files; if it is one of {', '.join(KINDS)}, say which with --format"
            raise NotReadableError(path, None, cause)
    with open_text(path, options.encoding) as text:
        start = "".join(text.read(1000).split()).lower()
    if start.startswith(('{"', '[{"')):
        return "jsonl"
    if start.startswith(("<!doctypehtml", "<html")):
        return "html"
    # Asking for a column shows that the input is a table.
    has_columns = options.id_column or options.date_column or options.text_column != InputOptions.text_column
    return "csv" if has_columns else "text"
