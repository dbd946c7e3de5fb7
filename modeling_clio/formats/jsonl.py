"""JSON Lines: one document per line, as training data, gold data and output."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from ..errors import ClioError, InputError
from ..model.documents_clio import Document, Schema
from .files import PathLike, atomic_output, open_text
from .limits import MAX_LINE_CHARACTERS, TOO_DEEP, TOO_LONG, nests_too_deeply
from .validation import check_document, quote

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines")
# Legal in JSON as they are, but many tools would take them for the end of a line.
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def parse_json(source: str, path: PathLike, line: int | None = None) -> Any:
    """The value of one line of a file, or of the whole file if `line` is None."""
    try:
        value = json.loads(source)
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at').removesuffix(' starting')}"
        if line is not None and source.strip() in ("[", "{"):
            cause += "; JSON Lines has one whole document on each line"
        raise InputError(path, line or error.lineno, cause) from None
    except RecursionError:
        raise InputError(path, line, TOO_DEEP) from None
    except ValueError as error:
        raise InputError(path, line, f"broken JSON: {error}") from None
    if nests_too_deeply(value):
        raise InputError(path, line, TOO_DEEP)
    return value


def json_lines(path: PathLike, encoding: str) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank. A bad line's value is its `InputError`."""
    with open_text(path, encoding) as file:
        for number in count(1):
            line = file.readline(MAX_LINE_CHARACTERS)
            if not line:
                return
            if len(line) == MAX_LINE_CHARACTERS:
                yield number, InputError(path, number, TOO_LONG)
                while line and not line.endswith(("\n", "\r")):
                    line = file.readline(1 << 20)
            # Files joined end to end keep their byte-order marks.
            elif source := line.removeprefix("\ufeff").rstrip():
                try:
                    yield number, parse_json(source, path, number)
                except InputError as error:
                    yield number, error


def read_json_lines(path: PathLike, encoding: str = "utf-8-sig") -> Iterator[tuple[int, Any]]:
    """The same, up to the first bad line, whose fault is raised."""
    for number, value in json_lines(path, encoding):
        if isinstance(value, InputError):
            raise value
        yield number, value


def read_documents(
    path: PathLike,
    *,
    encoding: str = "utf-8-sig",
    schema: Schema | None = None,
    convert: Callable[[Any], Any] | None = None,
) -> Iterator[Document]:
    """Labelled documents, checked. `convert` turns a line of some corpus's own format into a document first."""
    first_lines: dict[str, int] = {}
    for line, record in read_json_lines(path, encoding):
        try:
            converted = convert(record) if convert else record
        except ClioError as error:
            raise InputError(path, line, str(error)) from None
        document = check_document(converted, path, line, labelled=True, schema=schema)
        first_line = first_lines.setdefault(document["id"], line)
        if first_line != line:
            raise InputError(path, line, f"the id {quote(document['id'])} is repeated from line {first_line}")
        yield document


def dump_document(document: Mapping[str, Any]) -> str:
    """The document as one line, with no line end, that UTF-8 can hold."""
    line = json.dumps(document, ensure_ascii=False)
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line.encode(errors="backslashreplace").decode()


def write_documents(documents: Iterable[Document], path: PathLike) -> int:
    """Write all of the documents or none, and return their number."""
    written = 0
    with atomic_output(path) as file:
        for document in documents:
            file.write(dump_document(document) + "\n")
            written += 1
    return written
