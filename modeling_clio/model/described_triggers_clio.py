"""Scores each word as a trigger of each described type. No type's score depends on another type."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_CONTEXT_SIZE = 256
_PAIR_SIZE = 48
_FEATURES = 22
# The words on each side that count as a word's surroundings.
_REACH = 7
# Training starts from word likeness alone: a cosine of this much with an example is an even chance.
_EVEN_LIKENESS = 0.75
_LIKENESS_SCALE = 6.0


class Refiner(nn.Module):
    """Moves a label's vector by a learned step, and keeps it a unit vector."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner, self.step = nn.Linear(width, width // 2), nn.Linear(width // 2, width)

    def forward(self, vectors: Tensor) -> Tensor:
        scale = vectors.shape[-1] ** 0.5
        return F.normalize(vectors + self.step(F.gelu(self.inner(vectors * scale))) / scale, dim=-1)


class TriggerScorer(nn.Module):
    """A small network judges how alike a word and a type's phrases are, alone and in context.

    It sees likenesses and hardly the labels themselves, which is why it carries over to types that it never met.
    """

    def __init__(self, width: int, label_width: int, dropout: float) -> None:
        super().__init__()
        self.context = nn.Sequential(nn.Linear(width + label_width, _CONTEXT_SIZE), nn.GELU(), nn.Dropout(dropout))
        self.sense = nn.Linear(_CONTEXT_SIZE, label_width)
        self.refiner = Refiner(label_width)
        self.word_parts = nn.Linear(_CONTEXT_SIZE, 2 * _PAIR_SIZE)
        self.type_part = nn.Sequential(nn.Dropout(dropout), nn.Linear(label_width, _PAIR_SIZE))
        self.likeness_part = nn.Linear(_FEATURES, _PAIR_SIZE)
        self.readout = nn.Linear(_PAIR_SIZE, 2)

    def forward(
        self,
        words: Tensor,  # [windows, words, width + label width]
        meanings: Tensor,  # [windows, words, label width], zero for padding
        word_mask: Tensor,  # [windows, words]
        types: Tensor,  # [types, phrases, label width]: name, description and examples, zero for padding
        type_words: Tensor,  # [types, key words, label width], zero for padding
    ) -> Tensor:
        """The BEGIN and INSIDE logits, [windows, words, types, 2]."""
        scale, present = meanings.shape[-1] ** 0.5, types.any(-1)
        context = self.context(words)
        senses = F.normalize(meanings + self.sense(context) / scale, dim=-1) * word_mask[..., None]
        refined = torch.zeros_like(types).index_put((present,), self.refiner(types[present]).to(types.dtype))
        alone, in_context = _likeness(meanings, types, present), _likeness(senses, refined, present)

        beside = F.pad(alone[..., 1:3], (0, 0, 0, 0, 1, 1))
        near = torch.ones(2 * [words.shape[1]], device=words.device).triu(-_REACH).tril(_REACH) * word_mask[:, None]
        near = near / near.sum(-1, keepdim=True).clamp(min=1)
        topic = torch.einsum("bij,bjtf->bitf", near, torch.stack([alone[..., 1], in_context[..., 1]], -1))
        rivals = _peak_nearby(torch.stack([alone[..., 1], in_context[..., 2]], -1))
        given = torch.stack([(types[:, 0] != types[:, 1]).any(-1), present[:, 2:].any(-1)], -1) / 2
        parts = [alone, in_context, beside[:, :-2], beside[:, 2:], topic, rivals, given.expand_as(topic)]
        parts.append(_key_word_likeness(meanings, type_words))

        bias, gate = self.word_parts(context).unsqueeze(2).chunk(2, -1)
        kind = self.type_part(F.normalize(types.sum(1), dim=-1) * scale)
        hidden = F.gelu(self.likeness_part(4 * torch.cat(parts, -1) - 1) + bias + gate * kind)
        prior = _LIKENESS_SCALE * (alone[..., 2] + in_context[..., 2] - 2 * _EVEN_LIKENESS)
        return (self.readout(hidden) + F.pad(prior[..., None], (0, 1))).float()


def _likeness(words: Tensor, types: Tensor, present: Tensor) -> Tensor:
    """Each word's cosine with the name, the description, the nearest of name and examples, and the mean of all."""
    cosines = (words @ types.flatten(0, 1).T).unflatten(-1, types.shape[:2])
    nearest = torch.cat([cosines[..., :1], cosines[..., 2:]], -1).amax(-1).clamp(min=0)
    return torch.stack([cosines[..., 0], cosines[..., 1], nearest, cosines.sum(-1) / present.sum(-1)], -1)


def _peak_nearby(values: Tensor) -> Tensor:
    return F.max_pool1d(values.flatten(2).mT, 2 * _REACH + 1, 1, _REACH).mT.unflatten(2, values.shape[2:])


def _key_word_likeness(words: Tensor, type_words: Tensor) -> Tensor:
    """Whether a word is one of a type's key words, and whether its surroundings hold the others: "cut" needs "jobs"."""
    cosines = (words @ type_words.flatten(0, 1).T).clamp(min=0).unflatten(-1, type_words.shape[:2])
    count, nearby = type_words.any(-1).sum(-1), _peak_nearby(cosines)
    others = nearby * (nearby > cosines)
    return torch.stack([cosines.amax(-1), nearby.sum(-1) / count, (nearby**3).sum(-1) / count, others.amax(-1)], -1)
