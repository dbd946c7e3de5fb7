"""The meaning of a word or a label on its own, as a unit vector of the frozen label encoder."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoTokenizer

from .schema_clio import EventSchema, EventType, Role, name_words

_BATCH_PIECES = 1024
_MOST_KEY_WORDS = 10
_FUNCTION_WORD = re.compile(
    "a|an|the|of|to|in|on|at|by|for|from|with|into|as|or|and|is|are|was|were|be|been|being|has|have|had|it|its|that|"
    "this|their|they|them|who|whom|whose|what|which|such|some|someone|something|one|other|another"
)


def label_phrases(label: EventType | Role) -> list[str]:
    """Its name, the name with its description, and then a type's examples."""
    name = " ".join(name_words(label.name))
    return [name, f"{name}: {label.description}" if label.description else name, *getattr(label, "examples", ())]


def key_words(label: EventType | Role) -> list[str]:
    """The words of its name and description that say something alone. The phrases' vectors still hold all of them."""
    words = dict.fromkeys([*name_words(label.name), *re.findall(r"[^\W_]+", label.description.lower())])
    return [word for word in words if not _FUNCTION_WORD.fullmatch(word)][:_MOST_KEY_WORDS] or list(words)[:1]


def schema_phrases(schema: EventSchema) -> list[str]:
    """All that a `Lexicon` is asked for this schema, as it keeps them."""
    labels: list[EventType | Role] = [*schema.types, *(role for one in schema.types for role in one.roles)]
    return sorted({phrase.lower() for label in labels for phrase in (*label_phrases(label), *key_words(label))})


class Lexicon:
    """Each phrase is encoded once, so a schema costs nothing after its first use, nor does a word that was seen."""

    def __init__(self, encoder: Any, tokenizer: Any, capacity: int = 30_000) -> None:
        self.encoder, self.tokenizer, self.capacity = encoder, tokenizer, capacity
        self.known: Any = {}
        self.stock: dict[str, np.ndarray] = {}  # Encoded ahead of time, and never forgotten.

    @classmethod
    def of(cls, model: Any, processor: Any, **options: Any) -> "Lexicon | None":
        """A processor that was built by hand has no label tokenizer, and gets the label encoder's."""
        config = model.config
        if config.reads_schemas and processor.label_tokenizer is None:
            processor.label_tokenizer = AutoTokenizer.from_pretrained(
                config.label_encoder, revision=config.label_revision
            )
        return cls(model.label_encoder, processor.label_tokenizer, **options) if config.reads_schemas else None

    def __call__(self, phrases: Sequence[str]) -> Tensor:
        """[phrases, width]"""
        phrases = [phrase.lower() for phrase in phrases]
        known = self.known = self.known if len(self.known) < self.capacity else {}
        known.update({one: torch.from_numpy(self.stock[one]) for one in set(phrases) if one in self.stock})
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]:
            known.update(self._encode(new))
        vectors = torch.stack([known[phrase] for phrase in phrases]) if phrases else torch.empty(0, self.width)
        return vectors.to(self.encoder.device, torch.float32)

    def padded(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """[rows, longest, width], with zeros after each row's end."""
        parts = self([phrase for row in rows for phrase in row]).split([len(row) for row in rows])
        if not parts:
            return self([]).reshape(0, 0, self.width)
        return torch.nn.utils.rnn.pad_sequence(list(parts), batch_first=True)

    @property
    def width(self) -> int:
        return int(self.encoder.config.hidden_size)

    @torch.no_grad()
    def _encode(self, phrases: list[str]) -> dict[str, Tensor]:
        """In batches of one length and rounded to 16 bits, so that a vector hardly depends on the other phrases.

        A description that is longer than the encoder's input is read in parts.
        """
        room = self.encoder.config.max_position_embeddings - 2
        encodable = [phrase.encode(errors="replace").decode() for phrase in phrases]
        by_length = defaultdict(list)
        for index, pieces in enumerate(self.tokenizer(encodable, verbose=False)["input_ids"]):
            for start in range(1, max(len(pieces) - 1, 2), room):
                part = [pieces[0], *pieces[start : min(start + room, len(pieces) - 1)], pieces[-1]]
                by_length[len(part)].append((index, part))
        sums = torch.zeros(len(phrases), self.width)
        self.encoder.eval()
        for length, parts in by_length.items():
            size = max(_BATCH_PIECES // length, 1)
            for first in range(0, len(parts), size):
                owners, rows = zip(*parts[first : first + size], strict=True)
                hidden = self.encoder(input_ids=torch.tensor(rows, device=self.encoder.device))[0]
                sums.index_add_(0, torch.tensor(owners), hidden.sum(1).float().cpu())
        return dict(zip(phrases, F.normalize(sums, dim=-1).half(), strict=True))
