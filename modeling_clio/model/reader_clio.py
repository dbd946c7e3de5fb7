"""The reader: an encoder in which a role and a passage meet (Eq. 1), and which points at the role's value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers_clio import intercepted
from .questions_clio import LONGEST_VALUE, MARKS, Asked

CHANNELS = 5
START, END, INSIDE, SAME_EVENT, ANY_EVENT = range(CHANNELS)
_NEVER = -1e4
_MARK_SCALE = 3.0  # Marks start at zero, and must grow to the size of the states within a short run.
# Labels differ on where a phrase ends, so most of the right words earn this much of the credit.
_NEARLY_RIGHT = 0.2
_STOP_WEIGHT, _MENTION_WEIGHT, _OTHER_WORD_WEIGHT = 0.3, 1.0, 1.0

Place = tuple[int, int]  # a word's index in its passage, and a length


@dataclass
class Answered:
    """A question with its labels. `values` holds the places of each right value, and is None if they are not known."""

    asked: Asked
    values: list[list[Place]] | None
    same_event: dict[int, bool] = field(default_factory=dict)  # by a mention's first word
    any_event: dict[int, bool] = field(default_factory=dict)
    other_words: list[int] = field(default_factory=list)  # those that are no mention, and do not look like one


class Reader(nn.Module):
    """The marks join after `depth` layers, so those need no gradient, and keep all that they knew."""

    def __init__(self, encoder: nn.Module, width: int, depth: int) -> None:
        super().__init__()
        self.encoder, self.depth = encoder, depth
        self.marks = nn.Embedding(MARKS, width)
        self.readout = nn.Linear(width, CHANNELS)

    @torch.no_grad()
    def start_from(self, known: nn.Linear | None) -> None:
        """From another reader's readout, or from the starts and ends of a question-answering model."""
        if known is not None:
            for own, its in zip(self.readout.parameters(), known.parameters(), strict=True):
                own.zero_()[: len(its)] = its

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Any) -> list[Tensor]:
        """The last layer's states, then those below the marks."""
        if not hasattr(self.encoder, "config"):  # A faster back end, whose graph holds the marks too.
            return list(self.encoder(input_ids, attention_mask, token_type_ids))
        lower: list[Tensor] = []

        def mark(states: Tensor) -> Tensor:
            lower.append(states)
            return states + _MARK_SCALE * self.marks(token_type_ids).to(states.dtype)

        encoded = intercepted(self.encoder, self.depth, mark)(input_ids=input_ids, attention_mask=attention_mask)
        return [encoded[0], *lower]

    def logits(self, states: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):
            return self.readout(states.float())


def span_odds(logits: Tensor, asked: Asked) -> Tensor:
    """The log odds of each span against "not stated", [words, lengths], from one question's logits."""
    firsts, lasts, room = (
        torch.as_tensor(one, device=logits.device) for one in (asked.firsts, asked.lasts, asked.room)
    )

    def ahead(values: Tensor) -> Tensor:
        return F.pad(values, (0, LONGEST_VALUE - 1)).unfold(0, LONGEST_VALUE, 1)

    # Starts and ends alone would score "A and B" as high as "A" and as "B".
    odds = logits[firsts, START, None] + ahead(logits[lasts, END]) + ahead(logits[firsts, INSIDE]).cumsum(-1)
    too_long = torch.arange(LONGEST_VALUE, device=logits.device) >= room[:, None]
    return (odds - logits[0, START] - logits[0, END]).masked_fill(too_long, _NEVER)


def reader_losses(logits: Tensor, labels: Sequence[Answered]) -> Tensor:
    """The sums of the EAE term, for cells, and of the ED term, for mentions. There is no CL term."""
    cells = mentions = nothing = 0 * logits.sum()
    for own, answered in zip(logits, labels, strict=True):
        if answered.values is not None:
            cells = cells + cell_loss(span_odds(own, answered.asked), answered.values)
        words = own[torch.as_tensor(answered.asked.firsts)]
        for channel, known in ((SAME_EVENT, answered.same_event), (ANY_EVENT, answered.any_event)):
            wanted = words.new_tensor(list(known.values()))
            loss = F.binary_cross_entropy_with_logits(words[list(known), channel], wanted, reduction="sum")
            mentions = mentions + _MENTION_WEIGHT * loss / max(len(known), 1) ** 0.5
        if answered.other_words:
            mentions = mentions + _OTHER_WORD_WEIGHT * F.softplus(words[answered.other_words, ANY_EVENT]).mean()
    return torch.stack([cells, mentions, nothing])


def cell_loss(odds: Tensor, values: Sequence[Sequence[Place]]) -> Tensor:
    """Each value, at any of its places, must beat "not stated" and the wrong spans. "Not stated" must beat those."""
    starts = torch.arange(len(odds), device=odds.device)[:, None]
    lengths = torch.arange(1, LONGEST_VALUE + 1, device=odds.device)

    def overlap(places: Sequence[Place]) -> Tensor:
        shared: Any = (
            ((starts + lengths).clamp(max=start + length) - starts.clamp(min=start)).clamp(min=0)
            * 2
            / (lengths + length)
            for start, length in places
        )
        return torch.stack(list(shared)).amax(0)

    def with_silence(spans: Tensor) -> Tensor:
        return F.softplus(odds.masked_fill(~spans, _NEVER).logsumexp((0, 1)))

    if not values:
        return with_silence(torch.ones_like(odds, dtype=torch.bool))
    overlaps = torch.stack([overlap(places) for places in values])
    loss = odds.new_zeros(())
    for own in overlaps:
        credit = torch.where(own == 1, 1.0, _NEARLY_RIGHT * (own >= 0.6))
        rivals = (own > 0) | (overlaps == 0).all(0)
        loss = loss + with_silence(rivals) - (odds + credit.log().clamp(min=_NEVER)).logsumexp((0, 1))
    return loss / len(values) ** 0.5 + _STOP_WEIGHT * with_silence((overlaps == 0).all(0))
