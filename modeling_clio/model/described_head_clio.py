"""The head that reads its schema. It has no weights for any one type or role: their words are its input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .attention_clio import BEGIN, INSIDE
from .configuration_clio import ClioConfig
from .described_arguments_clio import EXCLUDED, LONGEST_PHRASE, SPAN_STYLES, ArgumentScorer, ArgumentScores, Events
from .described_triggers_clio import TriggerScorer
from .documents_clio import STATUSES
from .head_clio import ClioOutput, GoldArgument, index_rows
from .lexicon_clio import Lexicon, key_words, label_phrases
from .losses_clio import binary_loss, masked_logsumexp, unlabelled_loss
from .processing_clio import Pieces
from .schema_clio import EventType, Role

# The `role_id` of the words that date an event.
TIME = -1
_UNKNOWN = -100
# That of a type which another window of the batch brought. In `label_coverage`, a minus sign marks it.
_FOREIGN_COVERAGE = 0.8
_SAME_TYPE_LIKENESS = 0.7
_SAME_WORD_LIKENESS = 0.6


class DescribedEvent(NamedTuple):
    """An argument's `role_id` counts in this event's own `roles`."""

    type: EventType
    trigger: tuple[int, int]
    roles: Sequence[Role]
    arguments: list[GoldArgument]
    status: str | None


@dataclass
class DescribedExample:
    """A training window. It teaches the `triggers` of the types in `coverage`, and the arguments of `events`."""

    words: list[Pieces]
    spellings: list[str]
    sentence_ids: list[int]
    coverage: dict[EventType, float]  # that of `unlabelled_loss`
    triggers: list[tuple[EventType, int, int]]
    events: list[DescribedEvent]
    style: str
    labels_times: bool


class DescribedHead(nn.Module):
    def __init__(self, config: ClioConfig) -> None:
        super().__init__()
        width, label_width = config.encoder_config.hidden_size, config.label_encoder_config.hidden_size
        self.config = config
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.head_dropout)
        self.triggers = TriggerScorer(width, label_width, config.head_dropout)
        self.arguments = ArgumentScorer(width, label_width, config.described_size, config.head_dropout)

    def starting_values(self) -> Iterator[tuple[Tensor, float]]:
        """At first, a word and a label are as alike as the label encoder finds them."""
        for scorer in (self.triggers, self.arguments):
            yield scorer.sense.weight, 0.0
            yield scorer.refiner.step.weight, 0.0

    def join(self, words: Tensor, meanings: Tensor) -> Tensor:
        return self.dropout(torch.cat([self.norm(words.float()), meanings * meanings.shape[-1] ** 0.5], -1))

    @staticmethod
    def labels(examples: Sequence[DescribedExample], lexicon: Lexicon) -> dict[str, Tensor]:
        type_ids = {one: index for index, one in enumerate(dict.fromkeys(t for e in examples for t in e.coverage))}
        foreign = [-min(_FOREIGN_COVERAGE, max(example.coverage.values(), default=0)) for example in examples]
        coverage = [
            [one.coverage.get(t, other) for t in type_ids] for one, other in zip(examples, foreign, strict=True)
        ]
        triggers = ((row, type_ids[kind], *words) for row, one in enumerate(examples) for kind, *words in one.triggers)
        events = [(row, example, event) for row, example in enumerate(examples) for event in example.events]
        return {
            "meanings": lexicon.padded([example.spellings for example in examples]),
            "sentence_ids": padded([example.sentence_ids for example in examples]),
            "type_phrases": lexicon.padded([label_phrases(one) for one in type_ids]),
            "type_words": lexicon.padded([key_words(one) for one in type_ids]),
            "label_coverage": torch.tensor(coverage, dtype=torch.float32),
            "mention_rows": index_rows(triggers),  # type: ignore[arg-type]
            "event_triggers": torch.tensor([(row, *event.trigger) for row, _, event in events], dtype=torch.long),
            "event_types": lexicon([label_phrases(event.type)[1] for *_, event in events]),
            "role_phrases": role_phrases([event.roles for *_, event in events], lexicon),
            "styles": torch.tensor([SPAN_STYLES.index(example.style) for _, example, _ in events], dtype=torch.long),
            "labels_times": torch.tensor([example.labels_times for _, example, _ in events], dtype=torch.bool),
            "statuses": torch.tensor([STATUSES.index(e.status) if e.status else _UNKNOWN for *_, e in events]).long(),
            "argument_spans": index_rows((index, *one) for index, (*_, e) in enumerate(events) for one in e.arguments),
        }

    def score(self, words: Tensor, word_mask: Tensor, labels: dict[str, Tensor]) -> ClioOutput:
        """The sums of the loss terms. Status and time count with the arguments."""
        meanings, types, spans = labels["meanings"], labels["type_phrases"], labels["argument_spans"]
        joined = self.join(words, meanings)
        eae = ed = contrastive = 0 * self.norm.weight.sum()  # A batch may teach nothing.
        if len(types):
            taught = labels["label_coverage"].any(-1) | torch.isin(
                torch.arange(len(words)).to(spans), labels["mention_rows"][:, 0]
            )
            logits = self.triggers(joined[taught], meanings[taught], word_mask[taught], types, labels["type_words"])
            ed = _trigger_loss(logits, taught, word_mask, labels)
        if len(labels["event_triggers"]):
            events = Events(*(labels[name] for name in ("event_triggers", "event_types", "role_phrases", "styles")))
            event_ids, role_ids, starts, stops = spans[spans[:, 3] - spans[:, 2] <= LONGEST_PHRASE].unbind(-1)
            # By event, start and length: the time, then each role.
            gold = word_mask.new_zeros(len(events.roles), words.shape[1], LONGEST_PHRASE, 1 + events.roles.shape[1])
            gold[event_ids, starts, stops - starts - 1, role_ids - TIME] = True
            scores = self.arguments(joined, meanings, word_mask, labels["sentence_ids"], events, gold.any(-1))
            eae, contrastive = _argument_losses(scores, gold, labels, self.config.contrastive_temperature)
        return ClioOutput(loss_sums=torch.stack([eae, ed, contrastive]), word_states=words)


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True)


def role_phrases(roles: Sequence[Sequence[Role]], lexicon: Lexicon) -> Tensor:
    """[events, roles, phrases, label width]. There is always one role, if only of padding."""
    distinct = {role: row for row, role in enumerate(dict.fromkeys(role for own in roles for role in own))}
    phrases = lexicon.padded([[*label_phrases(role), *key_words(role)] for role in distinct])
    phrases = F.pad(phrases, (0, 0, 0, max(3 - phrases.shape[1], 0), 0, 1))
    width = max([1, *map(len, roles)])
    rows = [[distinct[role] for role in own] + [len(distinct)] * (width - len(own)) for own in roles]
    return phrases[torch.tensor(rows, dtype=torch.long).reshape(-1, width)]


def type_likeness(types: Tensor) -> Tensor:
    centres = F.normalize(types.sum(1), dim=-1)
    return centres @ centres.T


def _trigger_loss(logits: Tensor, taught: Tensor, word_mask: Tensor, labels: dict[str, Tensor]) -> Tensor:
    """The ED term, for the logits [windows, words, types, 2] of the windows that are `taught`."""
    begins, members = (word_mask.new_zeros(len(taught), *logits.shape[1:3]) for _ in range(2))
    for window, type_id, start, stop in labels["mention_rows"].tolist():
        begins[window, start, type_id] = True
        members[window, start:stop, type_id] = True
    begins, members, word_mask, types = begins[taught], members[taught], word_mask[taught], labels["type_phrases"]
    coverage = labels["label_coverage"][taught][:, None]
    # A window may well hold another window's type: at a trigger of a like type, or at a word like one of its phrases.
    like_type = members.float() @ (type_likeness(types) >= _SAME_TYPE_LIKENESS).float() > 0
    like_word = (labels["meanings"][taught] @ types.flatten(0, 1).T).unflatten(-1, types.shape[:2]).amax(-1)
    doubtful = (like_type & (coverage < 1)) | ((like_word >= _SAME_WORD_LIKENESS) & (coverage < 0))
    unlabelled = unlabelled_loss(logits[..., BEGIN], coverage.abs())[word_mask[..., None] & ~members & ~doubtful]
    follows_member = members.roll(1, 1) & word_mask[..., None]
    follows_member[:, 0] = False
    inside = binary_loss(logits[..., INSIDE], members & ~begins, follows_member)
    return unlabelled.sum() + binary_loss(logits[..., BEGIN], begins, members) + inside


def _argument_losses(
    scores: ArgumentScores, gold: Tensor, labels: dict[str, Tensor], temperature: float
) -> tuple[Tensor, Tensor]:
    """The EAE and CL terms."""
    possible = scores.phrase_logits > EXCLUDED
    starts, stops = scores.bounds.unbind(-1)
    chosen = gold[torch.arange(len(gold), device=gold.device)[:, None], starts, stops - starts - 1]
    real = scores.time_logits > EXCLUDED / 2  # A short window has fewer spans than there are candidates.
    is_time, has_role = chosen[..., 0] & real, chosen[..., 1:] & real[..., None]
    right = torch.cat([~has_role.any(-1, keepdim=True), has_role], -1)
    eae = (
        binary_loss(scores.phrase_logits, gold.any(-1), possible)
        - masked_logsumexp(scores.role_logits.log_softmax(-1), right)[real].sum()
        + binary_loss(scores.time_logits, is_time, real & labels["labels_times"][:, None])
        + F.cross_entropy(scores.status_logits, labels["statuses"], ignore_index=_UNKNOWN, reduction="sum")
    )
    # Eq. 11–12, over the candidates in place of the words.
    similarity, members = scores.similarity.mT / temperature, has_role.mT
    contrast = masked_logsumexp(similarity, real[:, None].expand_as(members)) - masked_logsumexp(similarity, members)
    return eae, contrast[members.any(-1)].sum()
