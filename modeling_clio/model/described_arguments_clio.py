"""Scores one event's phrases for its described roles, with its time and its status.

The roles and the words attend to one another, as in the paper's Eq. 1, but in a few small layers above the encoder. The
text is therefore encoded once for any schema. Roles have no positions, so their order cannot matter.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .attention_clio import DISTANCE_BUCKETS, distance_buckets
from .described_triggers_clio import Refiner
from .documents_clio import STATUSES

# How a corpus marks arguments: as phrases anywhere near the trigger, which is what extraction gives; as the trigger's
# own constituents alone; or as head words. Told apart, the other two teach without passing on their habits.
SPAN_STYLES = ("phrase", "constituent", "head")
LONGEST_PHRASE = 24
EXCLUDED = -1e4

_CANDIDATES = 24
_BOUND_SIZE = 48
_LAYERS = 2
_FARTHEST_SENTENCE = 2
_LIKENESSES = 9
_KINSHIPS = 10
_RIVALRIES = 7
# Few spans are arguments, so training starts from "no".
_PHRASE_BIAS = -6.0


@dataclass
class Events:
    """The events to be scored, each with its window's words."""

    mention_rows: Tensor  # [events, 3]: window, and the trigger's start and stop
    types: Tensor  # [events, label width]: the description of each one's type
    roles: Tensor  # [events, roles, phrases, label width]: name, description and key words, zero for padding
    styles: Tensor  # [events]: each one's place in `SPAN_STYLES`


@dataclass
class ArgumentScores:
    phrase_logits: Tensor  # [events, words, LONGEST_PHRASE]: by start and length, whether a span is any argument
    bounds: Tensor  # [events, candidates, 2]: the likeliest of those spans
    role_logits: Tensor  # [events, candidates, 1 + roles]: the first is for no role
    time_logits: Tensor  # [events, candidates]
    status_logits: Tensor  # [events, statuses]
    similarity: Tensor  # [events, candidates, roles]: the cosines of the contrastive term


class ArgumentScorer(nn.Module):
    def __init__(self, width: int, label_width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.word_projection = nn.Linear(width + label_width, size)
        self.trigger_projection = nn.Linear(width + label_width, size)
        self.product_projection = nn.Linear(size, size)
        self.distances = nn.Embedding(DISTANCE_BUCKETS, size)
        self.sentences = nn.Embedding(2 * _FARTHEST_SENTENCE + 1, size)
        self.styles = nn.Embedding(len(SPAN_STYLES), size)
        self.dropout = nn.Dropout(dropout)
        self.type_projection = nn.Linear(label_width, size)
        self.role_projection = nn.Sequential(
            nn.Linear(2 * label_width + _KINSHIPS, size), nn.GELU(), nn.Linear(size, size)
        )
        self.role_product = nn.Linear(size, size)
        # Dropout inside the layers would take a third of the training time on a CPU.
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(size, 4, 2 * size, 0.0, "gelu", batch_first=True, norm_first=True)
            for _ in range(_LAYERS)
        )
        self.norm = nn.LayerNorm(size)
        self.edges = nn.Linear(size, 2 * _BOUND_SIZE + 2)
        self.lengths = nn.Embedding(LONGEST_PHRASE, 1)
        self.phrase_projection = nn.Linear(3 * size + label_width, size)
        self.sense = nn.Linear(size, label_width)
        self.refiner = Refiner(label_width)
        self.role_parts = nn.Linear(size, 2 * size)
        self.likeness_part = nn.Linear(_LIKENESSES, size)
        self.readout = nn.Linear(size + _LIKENESSES, 1)
        self.rivalry = nn.Sequential(nn.Linear(_RIVALRIES, 32), nn.GELU(), nn.Linear(32, 1))
        self.time_readout = nn.Sequential(nn.GELU(), nn.Linear(size, 1))
        self.status = nn.Sequential(nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, len(STATUSES)))

    def forward(
        self,
        words: Tensor,  # [windows, words, width + label width]
        meanings: Tensor,  # [windows, words, label width]
        word_mask: Tensor,  # [windows, words]
        sentence_ids: Tensor,  # [windows, words]
        events: Events,
        gold: Tensor | None = None,  # like `phrase_logits`: the spans that must be among the candidates
    ) -> ArgumentScores:
        windows, starts, stops = events.mention_rows.unbind(-1)
        everyone, scale = torch.arange(len(windows), device=words.device), meanings.shape[-1] ** 0.5
        meanings, word_mask, role_mask = meanings[windows], word_mask[windows], events.roles.any(-1)[..., 0]
        described = events.types

        trigger = self.trigger_projection(words[windows, starts]).unsqueeze(1)
        shared = trigger + self.type_projection(self.dropout(described * scale))[:, None]
        shared = shared + self.styles(events.styles)[:, None]
        states = self.word_projection(words)[windows]
        apart = sentence_ids[windows] - sentence_ids[windows, starts, None]
        states = states + shared + self.product_projection(states * trigger)
        states = states + self.distances(distance_buckets(words.shape[1], starts, stops))
        states = states + self.sentences(apart.clamp(-_FARTHEST_SENTENCE, _FARTHEST_SENTENCE) + _FARTHEST_SENTENCE)

        phrasings, role_words = events.roles[:, :, :2], events.roles[:, :, 2:]
        kinship = _kinship(events.roles, role_mask, meanings[everyone, starts], described)
        roles = self.role_projection(torch.cat([self.dropout(phrasings.flatten(2) * scale), kinship], -1))
        joint = torch.cat([roles + shared + self.role_product(roles * shared), states], 1)
        for layer in self.layers:
            joint = layer(joint, src_key_padding_mask=~torch.cat([role_mask, word_mask], 1))
        roles, states = self.norm(joint).split([roles.shape[1], states.shape[1]], 1)
        states = states * word_mask[..., None]

        phrase_logits = self._score_phrases(states, word_mask)
        ranking = phrase_logits if gold is None else phrase_logits - EXCLUDED / 2 * gold
        chosen = ranking.flatten(1).topk(_CANDIDATES).indices
        first = chosen // LONGEST_PHRASE
        last = (first + chosen % LONGEST_PHRASE).clamp(max=words.shape[1] - 1)
        positions = torch.arange(words.shape[1], device=words.device)
        members = ((positions >= first[..., None]) & (positions <= last[..., None])).to(states.dtype)
        meaning = F.normalize(members @ meanings, dim=-1)
        parts = [
            states[everyone[:, None], first],
            states[everyone[:, None], last],
            F.normalize(members, 1, -1) @ states,
        ]
        phrases = self.phrase_projection(torch.cat([*parts, meaning * scale / 2], -1))

        labels = phrasings.flatten(1, 2).mT
        word_likeness = (meanings @ labels).clamp(min=0)
        # The fourth power keeps the phrase's most telling word, as a maximum would, in one product of matrices.
        peaks = (members @ word_likeness**4 + 1e-8) ** 0.25
        sense = F.normalize(meaning + self.sense(phrases) / scale, dim=-1)
        in_context = sense @ self.refiner(phrasings).flatten(1, 2).mT
        by_word = (meanings @ role_words.flatten(1, 2).mT).unflatten(-1, role_words.shape[1:3]).amax(-1).clamp(min=0)
        pairs = [part.unflatten(-1, (-1, 2)) for part in (meaning @ labels, peaks, in_context)]
        singles = [
            (members @ by_word**4) ** 0.25,
            F.normalize(members, 1, -1) @ by_word,
            by_word[everyone[:, None], last],
        ]
        likeness = 4 * torch.cat([*pairs, torch.stack(singles, -1)], -1) - 1
        queries, keys = self.role_parts(roles).chunk(2, -1)
        hidden = (phrases.unsqueeze(2) + queries.unsqueeze(1) + self.likeness_part(likeness)).tanh()  # Eq. 4
        fit = self.readout(torch.cat([hidden, likeness], -1))[..., 0] + phrases @ keys.mT / keys.shape[-1] ** 0.5

        prior = phrase_logits.flatten(1).gather(1, chosen)
        first_logits = _with_no_role(prior[..., None] + fit, role_mask)
        rivalries = _rivalries(first_logits, members @ members.mT > 0)
        role_logits = _with_no_role(prior[..., None] + fit + self.rivalry(rivalries)[..., 0], role_mask)
        return ArgumentScores(
            phrase_logits=phrase_logits,
            bounds=torch.stack([first, last + 1], -1),
            role_logits=role_logits,
            time_logits=(prior + self.time_readout(phrases)[..., 0]).float(),
            status_logits=self.status(torch.cat([states[everyone, starts], trigger[:, 0]], -1)).float(),
            similarity=in_context[..., 1::2].float(),
        )

    def _score_phrases(self, states: Tensor, word_mask: Tensor) -> Tensor:
        opening, closing, opens, closes = self.edges(states).split([_BOUND_SIZE, _BOUND_SIZE, 1, 1], -1)
        pairs = opening @ closing.mT / _BOUND_SIZE**0.5 + opens + closes.mT
        count = states.shape[1]
        ends = torch.arange(count, device=states.device)[:, None] + torch.arange(LONGEST_PHRASE, device=states.device)
        logits = pairs.gather(2, ends.clamp(max=count - 1).expand(len(states), -1, -1)).float()
        inside = ends < word_mask.sum(-1)[:, None, None]
        return (logits + self.lengths.weight[:, 0] + _PHRASE_BIAS).masked_fill(~inside, EXCLUDED)


def _kinship(roles: Tensor, role_mask: Tensor, trigger: Tensor, described: Tensor) -> Tensor:
    """Each role's likeness to the trigger and the type, also against the other roles'.

    "Who buys" is more like "bought" than "who sells" is, which tells which of them is the verb's subject.
    """
    to_trigger, to_type = (torch.einsum("erpd,ed->erp", roles, one) for one in (trigger, described))
    own = torch.cat([to_trigger[..., :2], to_trigger[..., 2:].amax(-1, keepdim=True), to_type[..., :2]], -1)
    behind = own - own.masked_fill(~role_mask[..., None], 0).amax(1, keepdim=True)
    return torch.cat([16 * own - 4, 8 * (8 * behind).tanh() + 4], -1)


def _with_no_role(logits: Tensor, role_mask: Tensor) -> Tensor:
    return F.pad(logits.float().masked_fill(~role_mask[:, None], EXCLUDED), (1, 0))


def _rivalries(logits: Tensor, overlap: Tensor) -> Tensor:
    """What else claims each pair's role or words, so that a role well filled, or a phrase well used, can give way."""
    shares = logits.softmax(-1)[..., 1:]
    filled = shares.sum(-1, keepdim=True)
    near = overlap & ~torch.eye(overlap.shape[1], dtype=torch.bool, device=overlap.device)
    best_apart = (shares[:, None] * ~overlap[..., None]).amax(2)
    best_near = (shares[:, None] * near[..., None]).amax(2)
    near_same, near_any = near.to(shares.dtype) @ shares, near.to(shares.dtype) @ filled
    parts = [shares, filled - shares, best_apart, best_near, near_same, near_any - near_same]
    return 3 * torch.stack([*parts, shares / (shares.amax(1, keepdim=True) + 0.01)], -1)
