"""The reader, for documents that are read many times over. Its encoder sees each question once."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from ..merging.records import merge_events
from ..model.documents_clio import Event
from ..model.questions_clio import Asked, collate
from ..model.rows_clio import Found, RowReader
from ..tables.coded import CodedDocument
from ..training.stored_vectors import StoredVectors
from ..values.completion import complete_mentions

# Where a lesson decides which mentions count, fainter ones are put before it, so that an added row can raise them.
LOW_THRESHOLD = 0.15


class _BothStates(nn.Module):
    def __init__(self, reader: nn.Module) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, **inputs: Tensor) -> tuple[Tensor]:
        return (torch.cat(self.reader(**inputs), -1),)


class RememberingReader(RowReader):
    """The states are kept in `folder`, since those of a thousand documents would not fit in memory."""

    def __init__(self, pipeline: Any, documents: Sequence[CodedDocument], folder: str) -> None:
        plain = pipeline.row_reader()
        super().__init__(plain.model, pipeline.processor, plain.lexicon, plain.batch_tokens)
        self.stored, self.schema = StoredVectors(_BothStates(self.model.reader), folder), pipeline.schema
        texts = [one.document["text"] for one in documents]
        self.threshold = self.model.config.thresholds_for(self.schema)[0]
        lowest = None if all(one.per_document for one in self.schema.types) else min(LOW_THRESHOLD, self.threshold)
        self.documents, self.candidates = documents, pipeline(texts, cells=False, threshold=lowest)
        self.texts = list(map(pipeline.processor.encode, texts))

    def encode(self, asked: Sequence[Asked]) -> list[list[Tensor]]:
        inputs = {name: one.to(self.model.device) for name, one in collate(asked, self.padding_id).items()}
        rows = self.stored(**inputs)[0]
        return [list(row[: len(one.marks)].chunk(2, -1)) for row, one in zip(rows, asked, strict=True)]

    def _mentions(self, index: int) -> list[Event]:
        return deepcopy([event for event in self.candidates[index] if event.get("score", 1) >= self.threshold])

    def found(self, indices: Sequence[int]) -> list[list[Found]]:
        return self.read([self.texts[one] for one in indices], list(map(self._mentions, indices)), self.schema)

    def records(self, indices: Sequence[int]) -> list[Any]:
        """As `clio table --merge document` would give them, with the lessons as they now are."""
        events = list(map(self._mentions, indices))
        self.add_rows([self.texts[one] for one in indices], events, self.schema)
        documents = [self.documents[one].document for one in indices]
        documents = [one | {"events": complete_mentions(one, own)} for one, own in zip(documents, events, strict=True)]
        return merge_events(documents, merge="document")
