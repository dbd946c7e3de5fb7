"""What a user's table taught: corrections to the reader's scores, for those types and roles alone."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_clio import ClioConfig
from .questions_clio import WHEN
from .reader_clio import CHANNELS
from .schema_clio import EventType, Role

_CHOICE_SHARPNESS = 15.0


class Lessons(nn.Module):
    """Each has a linear layer, which starts at zero. That of `WHEN` corrects which mentions count, and their groups."""

    def __init__(self, config: ClioConfig) -> None:
        super().__init__()
        schema = config.taught_schema
        self.asked = [(kind, role) for kind in (schema.types if schema else ()) for role in (WHEN, *kind.roles)]
        width, meanings = config.reader_config.hidden_size, config.label_encoder_config.hidden_size
        self.layers = nn.ModuleList(
            nn.Linear(2 * meanings, len(role.choices) + 1) if role.choices else nn.Linear(2 * width, CHANNELS)
            for _, role in self.asked
        )

    def of(self, kind: EventType, role: Role) -> nn.Module | None:
        """A role keeps its lesson in any schema, while it and its type keep their names, and it keeps its choices."""
        for (its_kind, its_role), layer in zip(self.asked, self.layers, strict=True):
            if (its_kind.name, its_role.name, its_role.choices) == (kind.name, role.name, role.choices):
                return layer
        return None


def lesson_features(states: Sequence[Tensor]) -> Tensor:
    """From the reader's last and lower states. The last know the answer, and the lower ones what a word means."""
    return torch.cat([F.normalize(one.float(), dim=-1) for one in states], -1)


def choice_logits(meanings: Tensor, choices: Tensor, odds: float) -> Tensor:
    """Of each choice, by its likeness to the words that were read, and last of "not stated"."""
    likeness = (_CHOICE_SHARPNESS * choices @ meanings).log_softmax(-1)
    return F.pad(likeness + odds, (0, 1))
