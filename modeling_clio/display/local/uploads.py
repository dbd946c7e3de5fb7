"""Uploaded files as documents, by the readers of `clio extract`."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from ...errors import ClioError, InputError
from ...formats.inputs.items import InputOptions
from ...formats.jsonl import dump_document, parse_json
from ...formats.validation import check_document
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS, Document
from ...values.date_columns import open_dated_corpus
from .messages import collecting_warnings, for_the_page

MAX_UPLOAD_BYTES = 100_000_000


@dataclass
class Upload:
    """`documents` is JSON Lines, which the browser keeps unparsed, since its numbers would lose digits."""

    documents: str = ""
    count: int = 0
    faulty: list[int] = field(default_factory=list)  # the positions of the files that were left out
    problems: list[str] = field(default_factory=list)


def read_uploads(files: Iterable[tuple[str, BinaryIO]], options: InputOptions) -> Upload:
    """A file with a fault is left out whole and named among the problems. The others are read."""
    upload = Upload()
    documents: dict[str, Document] = {}
    undated: list[str | None] = []
    for position, (given_name, content) in enumerate(files):
        name = Path(given_name).name.strip(".") or "upload"
        room = MAX_DOCUMENT_CHARACTERS - sum(len(document["text"]) for document in documents.values())
        with TemporaryDirectory(prefix="clio-") as folder, collecting_warnings() as problems:
            try:
                read, complaint = _read(Path(folder, name), content.read(), options, room)
                undated.append(complaint and f"{name}: {for_the_page(complaint)}")
                for document in read:
                    # A corrected copy takes the place of its original.
                    while documents.get(document["id"], document)["text"] != document["text"]:
                        document["id"] = f"{name}#{document['id']}"
                    documents[document["id"]] = document
            except (ClioError, OSError) as error:
                problems.append(for_the_page(str(error)))
                upload.faulty.append(position)
            upload.problems += [problem.replace(folder + os.sep, "") for problem in problems]
    # Some files may lack the date column. If all do, its name is mistyped.
    upload.problems += list(filter(None, undated))[:1] if all(undated) else []
    upload.documents, upload.count = as_lines(documents.values()), len(documents)
    return upload


def _read(path: Path, content: bytes, options: InputOptions, room: int) -> tuple[list[Document], str | None]:
    """The documents, and what is to be said if none has the date column."""
    path.write_bytes(content)
    documents: list[Any] = []
    complaint = None
    with open_dated_corpus(path, _own_options(content, options), keep_events=True) as corpus:
        try:
            for entry in corpus:
                if isinstance(entry, InputError):
                    raise entry
                documents.append({key: own for key, own in entry.document.items() if entry.finished or key != "events"})
                room -= len(entry.document["text"])
                if room < 0:
                    cause = (
                        f"this page takes {MAX_DOCUMENT_CHARACTERS:,} characters at a time; for more, run clio table"
                    )
                    raise InputError(path, None, cause)
        except InputError as error:
            if not error.cause.endswith("the right one with --date-column"):
                raise
            complaint = error.cause
    if not any(document["text"].strip() for document in documents):
        raise InputError(path, None, "holds no text")
    return documents, complaint


def _own_options(content: bytes, options: InputOptions) -> InputOptions:
    """The named encoding is for the files that need one. Other text is next to never valid UTF-8 by chance."""
    with suppress(UnicodeDecodeError):
        if not content.decode().isascii():
            return replace(options, encoding="utf-8")
    return options


def as_lines(documents: Iterable[Document]) -> str:
    return "".join(dump_document(document) + "\n" for document in documents)


def from_lines(lines: str, date: str | None = None) -> list[Document]:
    """The documents that the browser sends. Those with no date of their own get `date`."""
    documents = []
    try:
        for number, line in enumerate(filter(None, lines.split("\n")), 1):
            given = parse_json(line, "", number)
            labelled = isinstance(given, dict) and "events" in given
            document: Any = check_document(given, "", number, labelled=labelled)
            if not labelled:
                del document["events"]
            documents.append(document | {"date": date} if date and not document.get("date") else document)
    except InputError as error:
        raise ClioError(error.cause) from None
    return documents
