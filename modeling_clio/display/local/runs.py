"""One extraction, which says how far it is and can be stopped between two batches of windows."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from copy import copy
from dataclasses import dataclass
from typing import Any

from ...merging.records import merge_mentions
from ...model.documents_clio import Document
from ...model.schema_clio import EventSchema
from ..findings import Findings, findings_of
from .messages import collecting_warnings
from .uploads import as_lines


@dataclass
class Result:
    findings: Findings
    documents: str  # JSON Lines, from which the downloads are made
    warnings: list[str]


class Run:
    """`finish` works in one thread, while another reads `progress` and may set `stopped`.

    A document that has `events` keeps them.
    """

    def __init__(self, pipe: Any, documents: list[Document], parameters: dict[str, Any]) -> None:
        self.documents, self.parameters = documents, parameters
        self._waiting = [document for document in documents if "events" not in document]
        self.cells = 0  # that the reader has been asked. Their total is not known beforehand
        self.started = self.stopped = False
        self._characters = max(sum(len(document["text"]) for document in self._waiting), 1)
        self._done = 0.0
        self._pipe = copy(pipe)
        self._pipe.processor = _WatchedProcessor(pipe.processor, self)
        self._pipe.row_reader = lambda *settings: self._watched(pipe.row_reader(*settings))

    def _watched(self, reader: Any) -> Any:
        def encode(asked: Sequence[Any]) -> Any:
            self.advance(0)
            self.cells += len(asked)
            return type(reader).encode(reader, asked)

        reader.encode = encode
        return reader

    @property
    def progress(self) -> float | None:
        """From 0 to 1, and None while it waits for its turn."""
        return min(self._done / self._characters, 1.0) if self.started else None

    def advance(self, characters: float) -> None:
        if self.stopped:
            raise CancelledError
        self._done += characters

    def finish(self) -> Result:
        self.started = True
        with collecting_warnings() as warnings:
            events = iter(self._pipe(self._waiting, **self.parameters))
            found: list[Document] = [
                one if "events" in one else {**one, "events": next(events)} for one in self.documents
            ]
            schema: EventSchema = self.parameters.get("schema") or self._pipe.schema
            findings = findings_of({document["id"]: document for document in found}, merge_mentions(found), schema)
        if kept := len(found) - len(self._waiting):
            warnings.append(f"Events that came in the files are kept, whatever the schema: {kept:,} of the documents.")
        return Result(findings, as_lines(found), warnings)


class _WatchedProcessor:
    """Counts the windows on their way to the model. Cutting the text into pieces instead would change its events."""

    def __init__(self, processor: Any, run: Run) -> None:
        self._processor, self._run = processor, run
        self._characters_per_window: dict[int, float] = {}
        self._in_hand = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._processor, name)

    def windows(self, encoded: Any) -> Any:
        windows = self._processor.windows(encoded)
        self._characters_per_window[id(encoded)] = len(encoded.text) / max(len(windows), 1)
        return windows

    def inputs(self, batch: Sequence[tuple[Any, Any]]) -> Any:
        self._run.advance(self._in_hand)  # The model is through with a batch when it asks for the next.
        self._in_hand = sum(self._characters_per_window[id(encoded)] for encoded, _ in batch)
        return self._processor.inputs(batch)
