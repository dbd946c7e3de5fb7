"""Uploaded files as documents, by the readers of `clio extract`."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ...errors import ClioError, InputError
from ...formats.inputs.corpus import open_corpus
from ...formats.inputs.items import InputOptions
from ...formats.jsonl import dump_document, parse_json
from ...formats.validation import check_document
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS, Document
from .messages import collecting_warnings, for_the_page

MAX_UPLOAD_BYTES = 100_000_000


@dataclass
class Upload:
    """`documents` is JSON Lines, which the browser keeps unparsed, since its numbers would lose digits."""

    documents: str = ""
    count: int = 0
    files: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_uploads(files: Iterable[tuple[str, BinaryIO]], options: InputOptions) -> Upload:
    """A file with a fault is left out whole and named among the problems. The others are read."""
    upload = Upload()
    documents: dict[str, Document] = {}
    for given_name, content in files:
        name = Path(given_name).name.strip(".") or "upload"
        room = MAX_DOCUMENT_CHARACTERS - sum(len(document["text"]) for document in documents.values())
        with TemporaryDirectory(prefix="clio-") as folder, collecting_warnings() as problems:
            try:
                for document in _read(Path(folder, name), content, options, room):
                    while document["id"] in documents:
                        document["id"] = f"{name}#{document['id']}"
                    documents[document["id"]] = document
                upload.files.append(name)
            except (ClioError, OSError) as error:
                problems.append(for_the_page(str(error)))
            upload.problems += [problem.replace(folder + os.sep, "") for problem in problems]
    upload.documents, upload.count = as_lines(documents.values()), len(documents)
    return upload


def _read(path: Path, content: BinaryIO, options: InputOptions, room: int) -> list[Document]:
    with path.open("wb") as copy:
        shutil.copyfileobj(content, copy)
    documents = []
    with open_corpus(path, options) as corpus:
        for entry in corpus:
            if isinstance(entry, InputError):
                raise entry
            documents.append(entry.document)
            room -= len(entry.document["text"])
            if room < 0:
                cause = f"this page takes {MAX_DOCUMENT_CHARACTERS:,} characters at a time; for more, run clio table"
                raise InputError(path, None, cause)
    if not any(document["text"].strip() for document in documents):
        raise InputError(path, None, "holds no text")
    return documents


def as_lines(documents: Iterable[Document]) -> str:
    return "".join(dump_document(document) + "\n" for document in documents)


def from_lines(lines: str, *, labelled: bool) -> list[Document]:
    """The documents that the browser sends."""
    try:
        return [
            check_document(parse_json(line, "", number), "", number, labelled=labelled)
            for number, line in enumerate(filter(None, lines.split("\n")), 1)
        ]
    except InputError as error:
        raise ClioError(error.cause) from None
