"""What every head is given and gives back. A head owns its labels, its loss and its decoding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .attention_clio import RoleScores, RoleWordAttention
from .configuration_clio import ClioConfig
from .mentions_clio import Batch, Reading
from .processing_clio import Pieces

# Bounds an argument head's memory, however many words pass the threshold.
MENTIONS_PER_PASS = 16
# Few words are arguments, so training starts from "no".
_ARGUMENT_BIAS = -5.0


@dataclass
class ClioOutput(ModelOutput):
    """
    Args:
        loss: Eq. 13 over this batch, when labels were given.
        loss_sums: The EAE, ED and CL terms as sums over this batch, [3].
        type_logits: [windows, words, types], or [windows, types, 2] in `per_type` mode.
        trigger_logits: [windows, words, 3], in `per_trigger` mode.
        argument_logits: [rows, words, channels]. Row `i` is role `role_ids[i]` of mention `mention_ids[i]`.
            From the reader, [questions, wordpieces, channels].
        word_states, role_states: What `score_arguments` needs, once the triggers are known.
    """

    loss: Tensor | None = None
    loss_sums: Tensor | None = None
    type_logits: Tensor | None = None
    trigger_logits: Tensor | None = None
    argument_logits: Tensor | None = None
    mention_ids: Tensor | None = None
    role_ids: Tensor | None = None
    word_states: Tensor | None = None
    role_states: Tensor | None = None

    def with_arguments(self, scores: RoleScores, loss_sums: Tensor | None = None) -> "ClioOutput":
        rows = {"argument_logits": scores.logits, "mention_ids": scores.mention_ids, "role_ids": scores.role_ids}
        return replace(self, loss_sums=loss_sums, **rows)


class WindowStates(NamedTuple):
    """A batch as the encoder leaves it, with the model's rows of weights for its own schema."""

    words: Tensor  # [windows, words, width]
    word_mask: Tensor  # [windows, words]
    roles: Tensor  # [windows or 1, roles, width]
    types: Any  # [types, width], or None
    schema_mask: Tensor  # [types, roles]


class GoldArgument(NamedTuple):
    role_id: int
    start: int
    stop: int


class GoldEvent(NamedTuple):
    type_id: int
    trigger: tuple[int, int] | None
    arguments: list[GoldArgument]


@dataclass
class Example:
    """A training window. Its `events` hold only what lies inside it, and count words from its start."""

    words: list[Pieces]
    events: list[GoldEvent]
    present_types: list[int]
    label_coverage: float
    links: list[tuple[int, int]]


class Head(nn.Module):
    """A head with a row of weights for each type and role. A row of its `mention_rows` is one event to be scored."""

    finds_triggers: ClassVar[bool] = True
    attention: RoleWordAttention

    def __init__(self, config: ClioConfig) -> None:
        super().__init__()
        self.config = config

    def starting_values(self) -> Iterator[tuple[Tensor, float | Sequence[float]]]:
        """The weights that do not start at random."""
        yield self.attention.readout.bias, _ARGUMENT_BIAS

    @staticmethod
    def labels(examples: Sequence[Example], word_mask: Tensor, config: ClioConfig) -> dict[str, Tensor]:
        """The gold of these windows, as further arguments of the model's `forward`."""
        raise NotImplementedError

    def score(self, states: WindowStates, labels: dict[str, Tensor]) -> ClioOutput:
        """The logits and, with all the labels, the sums of the loss terms."""
        raise NotImplementedError

    def read(self, states: WindowStates, batch: Batch) -> None:
        """Adds what these windows hold to their documents' `mentions`."""
        raise NotImplementedError

    def conclude(self, reading: Reading) -> None:
        """Called once all of a document's windows are read."""


def index_rows(rows: Iterable[Sequence[int]]) -> Tensor:
    """[rows, 4], also of none."""
    return torch.tensor(list(rows), dtype=torch.long).reshape(-1, 4)
