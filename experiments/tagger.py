"""Table 1's baseline: an encoder with a CRF over BIO tags. A word has one tag, so arguments cannot nest.

The tags are roles, and a softmax gives each span its event type. One tag for each pair of a type and a role would make
the CRF ten times as slow as its encoder.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchcrf import CRF

from modeling_clio import ClioConfig, ClioProcessor
from modeling_clio.model.documents_clio import Argument, Document, Event
from modeling_clio.model.head_clio import Example
from modeling_clio.model.processing_clio import EncodedText, Pieces
from modeling_clio.model.windows_clio import Window

OUTSIDE = 0  # Role `r` begins with the tag 2r + 1, and goes on with 2r + 2.
_NO_TYPE = -100
_OUTSIDE_BIAS = 7.0


class Tagger(nn.Module):
    def __init__(self, encoder: Any, config: ClioConfig) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(config.head_dropout)
        self.tags = nn.Linear(encoder.config.hidden_size, 2 * len(config.roles) + 1)
        self.types = nn.Linear(encoder.config.hidden_size, len(config.event_types))
        self.crf = CRF(self.tags.out_features, batch_first=True)
        nn.init.constant_(self.tags.bias[:1], _OUTSIDE_BIAS)  # As CLIO's heads do, training starts from "no".

    def score(self, word_positions: Tensor, word_mask: Tensor, **encoder_inputs: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.encoder(**encoder_inputs)[0]
        words = self.dropout(hidden[torch.arange(len(hidden), device=hidden.device)[:, None], word_positions])
        return self.tags(words).float(), self.types(words).float()

    def forward(self, tags: Tensor, types: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        tag_logits, type_logits = self.score(**inputs)
        typing = F.cross_entropy(type_logits.flatten(0, 1), types.flatten(), ignore_index=_NO_TYPE, reduction="sum")
        return {"loss": (typing - self.crf(tag_logits, tags, inputs["word_mask"])) / len(tags)}


@dataclass
class TagCollator:
    """With `marks_triggers`, the given triggers are the encoder's second segment."""

    processor: ClioProcessor
    marks_triggers: bool

    def inputs(self, windows: Sequence[list[Pieces]], triggers: Sequence[list[tuple[int, int]]]) -> dict[str, Tensor]:
        batch = self.processor.collate(windows, with_roles=False)
        if self.marks_triggers:
            batch["token_type_ids"] = torch.zeros_like(batch["input_ids"])
            for row, own in enumerate(triggers):
                for start, stop in own:
                    batch["token_type_ids"][row, batch["word_positions"][row, start:stop]] = 1
        return batch

    def __call__(self, examples: list[Example]) -> dict[str, Tensor]:
        triggers = [[event.trigger for event in example.events if event.trigger] for example in examples]
        batch = self.inputs([example.words for example in examples], triggers)
        tags, types = (torch.full_like(batch["word_positions"], fill) for fill in (OUTSIDE, _NO_TYPE))
        for row, example in enumerate(examples):
            for event in example.events:
                for role, start, stop in event.arguments:
                    if not tags[row, start:stop].any():  # Of arguments that overlap, the first one keeps the words.
                        tags[row, start], tags[row, start + 1 : stop] = 2 * role + 1, 2 * role + 2
                        types[row, start] = event.type_id
        return {**batch, "tags": tags, "types": types}


class ScoredWindow(NamedTuple):
    window: Window
    tag_logits: Tensor
    type_logits: Tensor


@torch.inference_mode()
def score_document(tagger: Tagger, collator: TagCollator, document: Document) -> tuple[EncodedText, list[ScoredWindow]]:
    encoded = collator.processor.encode(document["text"])
    given = [encoded.words_of(event["trigger"]) for event in document["events"] if event["trigger"]]
    scored = []
    for window in collator.processor.windows(encoded):
        inside = [(start - window.start, stop - window.start) for start, stop in given if start >= window.start]
        inputs = collator.inputs([encoded.pieces[window.start : window.stop]], [inside])
        tags, types = tagger.eval().score(**{name: value.to(tagger.tags.bias.device) for name, value in inputs.items()})
        scored.append(ScoredWindow(window, tags[0], types[0]))
    return encoded, scored


@torch.inference_mode()
def decode(
    tagger: Tagger,
    config: ClioConfig,
    encoded: EncodedText,
    windows: list[ScoredWindow],
    boldness: float,
    types: Collection[str] | None = None,
) -> list[Event]:
    """One record per type, as in the paper's mode. `boldness` lowers the outside tag, as a lower threshold would.

    With `types`, a span takes the likeliest of them that has its role, and is dropped if none has.
    """
    roles = config.roles
    allowed = [index for index, name in enumerate(config.event_types) if types is None or name in types]
    arguments: dict[str, list[Argument]] = defaultdict(list)
    for window, tag_logits, type_logits in windows:
        shifted = torch.cat([tag_logits[:, :1] - boldness, tag_logits[:, 1:]], -1)
        (tags,) = tagger.crf.decode(shifted[None], shifted.new_ones(1, len(shifted), dtype=torch.bool))
        for role, start, stop in _spans(tags):
            with_role = [index for index in allowed if roles[role] in config.event_roles[index]]
            if with_role and window.core_start <= window.start + start < window.core_stop:
                event_type = config.event_types[with_role[int(type_logits[start, with_role].argmax())]]
                span = encoded.span(window.start + start, window.start + stop)
                arguments[event_type].append({"role": roles[role], **span})
    return [{"type": name, "trigger": None, "arguments": own} for name, own in sorted(arguments.items())]


def _spans(tags: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each role with its start and stop. An inside tag with nothing to continue begins a span."""
    start = 0
    for stop in range(1, len(tags) + 1):
        role = (tags[start] - 1) // 2
        if stop == len(tags) or tags[start] == OUTSIDE or tags[stop] != 2 * role + 2:
            if tags[start] != OUTSIDE:
                yield role, start, stop
            start = stop
