"""Documents to events, a chunk at a time.

Where a chunk ends depends on the input alone. A document therefore shares its batches with the same neighbours in a
run that resumes or that has more processes, so not even rounding differs, unless a text repeats: each process reads
one only the first time that it meets it.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol, TypeGuard

from ..errors import InputError
from ..formats.inputs.corpus import DocumentError, Entry
from ..model.documents_clio import Document, Event

CHUNK_CHARACTERS = 64_000
CHUNK_DOCUMENTS = 256

Extractor = Callable[[list[Document]], list[list[Event]]]
# A document's events, or why the extractor refused it.
Outcome = list[Event] | str


class Workers(Protocol):
    """Extracts up to `count` chunks at once."""

    count: int

    def extract(self, chunks: list[list[Document]]) -> list[list[Outcome]]: ...


class OneProcess:
    count = 1

    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor

    def extract(self, chunks: list[list[Document]]) -> list[list[Outcome]]:
        return [extract_chunk(self._extractor, chunk) for chunk in chunks]


def extract_chunk(extractor: Extractor, documents: list[Document]) -> list[Outcome]:
    """One refused document fails its whole chunk, which is then halved until that document is alone."""
    try:
        return list(extractor(documents)) if documents else []
    except ValueError as error:
        if len(documents) == 1:
            return [str(error)]
    half = len(documents) // 2
    return extract_chunk(extractor, documents[:half]) + extract_chunk(extractor, documents[half:])


def extract_entries(entries: Iterable[Entry | InputError], workers: Workers) -> Iterator[list[Document | InputError]]:
    """For each chunk, one result per entry: the document with its events, or its fault."""
    chunks = _chunks(entries)
    while taken := list(islice(chunks, workers.count)):
        documents = [[entry.document for entry in chunk if needs_events(entry)] for chunk in taken]
        for chunk, outcomes in zip(taken, workers.extract(documents), strict=True):
            remaining = iter(outcomes)
            yield [_result(entry, remaining) if isinstance(entry, Entry) else entry for entry in chunk]


def needs_events(entry: Entry | InputError) -> TypeGuard[Entry]:
    return isinstance(entry, Entry) and not entry.finished


def _result(entry: Entry, outcomes: Iterator[Outcome]) -> Document | InputError:
    outcome = entry.document["events"] if entry.finished else next(outcomes)
    if isinstance(outcome, str):
        return DocumentError(entry.path, entry.line, outcome, entry.document["id"])
    return {**entry.document, "events": outcome}


def _chunks(entries: Iterable[Entry | InputError]) -> Iterator[list[Entry | InputError]]:
    chunk: list[Entry | InputError] = []
    characters = 0
    for entry in entries:
        size = len(entry.document["text"]) if isinstance(entry, Entry) else 0
        if chunk and (characters + size > CHUNK_CHARACTERS or len(chunk) == CHUNK_DOCUMENTS):
            yield chunk
            chunk, characters = [], 0
        chunk.append(entry)
        characters += size
    if chunk:
        yield chunk
