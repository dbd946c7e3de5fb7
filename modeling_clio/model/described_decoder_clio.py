"""Decodes the described head's scores into mentions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .attention_clio import BEGIN
from .decoding_clio import RoleSpans, WordSpan, decode_spans, pool_spans
from .described_arguments_clio import ArgumentScores, Events
from .described_head_clio import DescribedHead, padded, role_phrases, type_likeness
from .documents_clio import STATUSES
from .head_clio import MENTIONS_PER_PASS
from .lexicon_clio import Lexicon, key_words, label_phrases
from .mentions_clio import Batch, FoundMention, Placed
from .schema_clio import EventType, Role

# Types whose phrases are at least this alike are rivals for a word. Others never bear on one another.
_RIVAL_LIKENESS = 0.45
# A word keeps a rival type too only if that is this sure.
_SURE = 0.98
# A phrase gets a second role only where that is nearly as likely as its first.
_RUNNER_UP = 0.5
# Corpora mark few of the times that they could, so these scores run low. On dev, most from here up are right.
_TIME_THRESHOLD = 0.05
_TYPES_PER_PASS = 64
# Of a word and a type. More would fall out of the processor's cache.
_PAIRS_PER_PASS = 16_000
_LEAST_SCORE = 1e-4


class DescribedDecoder:
    """Reads one batch. Types and roles go to the network in the order of their names, so the user's cannot matter."""

    def __init__(self, head: DescribedHead, lexicon: Lexicon, words: Tensor, word_mask: Tensor, batch: Batch) -> None:
        self.head, self.lexicon, self.word_mask, self.batch = head, lexicon, word_mask, batch
        rows = [(reading.encoded, range(window.start, window.stop)) for _, reading, window in batch.rows]
        self.meanings = lexicon.padded([text.words[span.start : span.stop] for text, span in rows])
        self.sentence_ids = padded([text.sentence_ids(span) for text, span in rows]).to(words.device)
        self.words = head.join(words, self.meanings)

    def _score_triggers(self, kinds: Sequence[EventType]) -> tuple[np.ndarray, Tensor]:
        """The probabilities [windows, words, types, 2], and the types' phrases."""
        types = self.lexicon.padded([label_phrases(self.head.config.with_learned_examples(one)) for one in kinds])
        type_words = self.lexicon.padded([key_words(one) for one in kinds])
        labels = list(zip(types.split(_TYPES_PER_PASS), type_words.split(_TYPES_PER_PASS), strict=True))
        step = max(_PAIRS_PER_PASS // (self.words.shape[1] * len(labels[0][0])), 1)
        if self.words.device.type != "cpu":
            step = len(self.words)
        windows = zip(self.words.split(step), self.meanings.split(step), self.word_mask.split(step), strict=True)
        logits = [torch.cat([self.head.triggers(*some, *part) for part in labels], 2) for some in windows]
        return torch.cat(logits).sigmoid().cpu().numpy(), types

    def find_mentions(self) -> None:
        kinds = sorted(self.batch.schema.types, key=lambda one: one.name)
        probabilities, types = self._score_triggers(kinds)
        rivals, threshold = (type_likeness(types) >= _RIVAL_LIKENESS).cpu().numpy(), self.batch.thresholds.event
        for row, reading, window in self.batch.rows:
            own = probabilities[row, : window.stop - window.start]
            for type_id, span in _decode_triggers(own, rivals, threshold) if reading.given is None else ():
                if window.core_start <= window.start + span.start < window.core_stop:
                    reading.mentions.append(FoundMention(kinds[type_id], span.score, span.shifted(window.start)))
            for given in reading.given_in(window):
                begins = own[given.words.start - window.start, :, BEGIN]
                kind, score = (given.type, 1.0) if given.type else (kinds[begins.argmax()], float(begins.max()))
                reading.mentions.append(FoundMention(kind, score, given.words, given.span, stands=True))

    def complete_mentions(self, *, found_by_rows: bool) -> None:
        """Gives each its status and its time, and its arguments or, if it has their head words, their phrases."""
        found = self.batch.mentions()
        for first in range(0, len(found), MENTIONS_PER_PASS):
            part = found[first : first + MENTIONS_PER_PASS]
            kinds = [one.mention.type for one in part]
            roles = [sorted((role for role in one.roles if role.learned), key=lambda role: role.name) for one in kinds]
            events = Events(
                mention_rows=torch.tensor([(one.row, *one.trigger) for one in part], device=self.words.device),
                types=self.lexicon([label_phrases(one)[1] for one in kinds]),
                roles=role_phrases(roles, self.lexicon),
                styles=self.sentence_ids.new_zeros(len(part)),
            )
            scores = self.head.arguments(self.words, self.meanings, self.word_mask, self.sentence_ids, events)
            for index, placed in enumerate(part):
                self._complete(placed, roles[index], scores, index, found_by_rows)

    def _complete(
        self, placed: Placed, roles: list[Role], scores: ArgumentScores, index: int, found_by_rows: bool
    ) -> None:
        mention, bounds = placed.mention, scores.bounds[index].cpu().numpy() + placed.window.start
        mention.status = STATUSES[int(scores.status_logits[index].argmax())]
        times = pool_spans(bounds, scores.time_logits[index].sigmoid().cpu().numpy())
        mention.time = max(
            (one for one in times if one.score >= _TIME_THRESHOLD), key=lambda one: one.score, default=None
        )
        shares = scores.role_logits[index].softmax(-1)[:, 1:].cpu().numpy()
        shares = shares * (shares >= _LEAST_SCORE) * (shares >= _RUNNER_UP * shares.max(-1, keepdims=True, initial=0))
        phrases = [RoleSpans(role.name, pool_spans(bounds, shares[:, column])) for column, role in enumerate(roles)]
        if found_by_rows:
            mention.phrases = dict(phrases)
            return
        sentences = self.sentence_ids[placed.row, : placed.window.stop - placed.window.start].cpu().numpy()
        words = self.batch.rows[placed.row][1].encoded.words
        mention.fillers = [_own_sentence_first(one, placed, words, sentences) for one in phrases]


def _own_sentence_first(found: RoleSpans, placed: Placed, words: Sequence[str], sentences: np.ndarray) -> RoleSpans:
    """A name or a number beside the trigger outweighs the role's phrases in other sentences. A pronoun needs them."""
    own = np.flatnonzero(sentences == sentences[placed.trigger[0]]) + placed.window.start
    first, last = int(own[0]), int(own[-1])

    def is_specific(span: WordSpan) -> bool:
        return any(word[:1].isupper() or word[:1].isdigit() for word in words[max(span.start, first + 1) : span.stop])

    beside = max((one.score for one in found.spans if first <= one.start <= last and is_specific(one)), default=0)
    spans = [one if first <= one.start <= last else one._replace(score=one.score * (1 - beside)) for one in found.spans]
    return RoleSpans(found.role, spans)


def _decode_triggers(probabilities: np.ndarray, rivals: np.ndarray, threshold: float) -> list[tuple[int, WordSpan]]:
    """From one window's [words, types, 2]. A trigger gives way to a likelier one of a rival type on the same words."""
    candidates = [
        (type_id, span)
        for type_id in np.flatnonzero((probabilities[..., BEGIN] >= threshold).any(0)).tolist()
        for span in decode_spans(probabilities[:, type_id], threshold)
    ]
    kept: list[tuple[int, WordSpan]] = []
    for type_id, span in sorted(candidates, key=lambda candidate: -candidate[1].score):
        if span.score >= _SURE or not any(rivals[type_id, other] and one.overlaps(span) for other, one in kept):
            kept.append((type_id, span))
    return kept
