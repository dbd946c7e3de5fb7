"""Runs the model over the windows of several documents."""

from typing import Any

from .lexicon_clio import Lexicon
from .mentions_clio import Batch, Reading
from .processing_clio import ClioProcessor
from .windows_clio import Window, batches_of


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

    def length(item: tuple[Reading, Window]) -> int:
        piece_starts, window = item[0].encoded.piece_starts, item[1]
        return piece_starts[window.stop] - piece_starts[window.start] + processor.added_pieces

    for rows in batches_of(windows, length, batch_tokens):
        inputs = processor.inputs([(reading.encoded, window) for reading, window in rows])
        model.read(Batch(rows), head, lexicon, **{name: tensor.to(model.device) for name, tensor in inputs.items()})
    if head is not None:
        for reading in readings:
            head.conclude(reading)
