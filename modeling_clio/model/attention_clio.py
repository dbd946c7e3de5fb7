"""The role–word attention that both modes share (Eq. 2–6)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .configuration_clio import ClioConfig

# The scores of a word. Only a trigger has the third: whether it carries more than one type.
BEGIN, INSIDE, SEVERAL_TYPES = 0, 1, 2

_DISTANCE_STEPS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
DISTANCE_BUCKETS = 2 * len(_DISTANCE_STEPS) + 1


@dataclass
class RoleScores:
    """One row for each valid pair of a mention and a role. Invalid pairs have no row, which is Eq. 6's mask."""

    mention_ids: Tensor  # [rows]
    role_ids: Tensor  # [rows]
    logits: Tensor  # [rows, words, 2] for BEGIN and INSIDE, or [rows, words, 1] for `span_scheme="runs"`
    word_vectors: Tensor  # [mentions or windows, words, head_size], for the contrastive term
    word_sources: Tensor  # [rows]: each row's index into `word_vectors`
    role_vectors: Tensor  # [rows, head_size]


def weight_by_norm(words: Tensor, encoded: Tensor) -> Tensor:
    """Eq. 2. Norms lie near √d and would saturate the tanh, so that constant, which Eq. 3 absorbs, is divided out."""
    return words * (encoded.norm(dim=-1, keepdim=True) * encoded.shape[-1] ** -0.5)


def distance_buckets(word_count: int, starts: Tensor, stops: Tensor) -> Tensor:
    """Each word's signed distance from each trigger, in steps that widen with the distance: [mentions, words]."""
    positions = torch.arange(word_count, device=starts.device)
    distances = positions - positions.clamp(starts[:, None], stops[:, None] - 1)
    steps = torch.bucketize(distances.abs(), torch.tensor(_DISTANCE_STEPS, device=starts.device))
    return steps * distances.sign() + len(_DISTANCE_STEPS)


class RoleWordAttention(nn.Module):
    """Eq. 4's `tanh([word; role] W_a) · v_a`. `W_a` is held as two halves, so no pair is ever concatenated."""

    def __init__(self, config: ClioConfig) -> None:
        super().__init__()
        size = config.head_size
        self.channels = 2 if config.span_scheme == "begin_inside" else 1
        self.word_half = nn.Linear(size, size, bias=False)
        self.role_half = nn.Linear(size, size, bias=False)
        self.readout = nn.Linear(size, self.channels)

    def forward(self, word_halves: Tensor, queries: Tensor, own_readout: Tensor | None = None) -> Tensor:
        """Scores words [..., words, size] for queries [..., size], each with an optional readout of its own."""
        hidden = (word_halves + queries.unsqueeze(-2)).tanh_()
        if own_readout is None:
            return self.readout(hidden).float()
        readout = self.readout.weight + own_readout.unflatten(-1, (self.channels, -1))
        return (torch.matmul(hidden, readout.mT) + self.readout.bias).float()

    def for_each_head(self, word_halves: Tensor, queries: Tensor, own_readouts: Tensor) -> Tensor:
        """The same for all of `own_readouts` [heads, channels × size] at once: [..., words, heads, channels]."""
        hidden = (word_halves + queries.unsqueeze(-2)).tanh_()
        readouts = self.readout.weight + own_readouts.unflatten(-1, (self.channels, -1))
        return ((hidden @ readouts.flatten(0, 1).T).unflatten(-1, readouts.shape[:2]) + self.readout.bias).float()
