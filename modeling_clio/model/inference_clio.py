"""Runs the model over the windows of several documents."""

from collections.abc import Iterator
from typing import Any

from .lexicon_clio import Lexicon
from .mentions_clio import Batch, Reading
from .processing_clio import ClioProcessor
from .windows_clio import Window


def find_mentions(
    model: Any, processor: ClioProcessor, lexicon: Lexicon | None, readings: list[Reading], batch_tokens: int
) -> None:
    """Fills in each reading's `mentions`. The readings share a schema."""
    head = model.head if readings and readings[0].schema == model.config.event_schema else None
    windows = [
        (reading, window)
        for reading in readings
        for window in processor.windows(reading.encoded)
        if reading.given is None or reading.given_in(window) or (reading.given and not model.finds_triggers)
    ]
    for rows in _batches(windows, processor.added_pieces, batch_tokens):
        inputs = processor.inputs([(reading.encoded, window) for reading, window in rows])
        model.read(Batch(rows), head, lexicon, **{name: tensor.to(model.device) for name, tensor in inputs.items()})
    if head is not None:
        for reading in readings:
            head.conclude(reading)


def _batches(
    windows: list[tuple[Reading, Window]], added_pieces: int, batch_tokens: int
) -> Iterator[list[tuple[Reading, Window]]]:
    """Windows of like length, with at most `batch_tokens` wordpieces in a batch, padding included."""

    def length(item: tuple[Reading, Window]) -> int:
        piece_starts, window = item[0].encoded.piece_starts, item[1]
        return piece_starts[window.stop] - piece_starts[window.start] + added_pieces

    batch: list[tuple[Reading, Window]] = []
    for item in sorted(windows, key=length, reverse=True):
        if batch and ((len(batch) + 1) * length(batch[0]) > batch_tokens or length(item) < 0.8 * length(batch[0])):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
