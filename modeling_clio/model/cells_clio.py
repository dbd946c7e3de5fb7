"""From the reader's scores to a row's cells: which values CLIO stands by, and which are alternatives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from torch import Tensor

from .passages_clio import Words
from .processing_clio import EncodedText
from .questions_clio import LONGEST_VALUE, Asked
from .reader_clio import span_odds
from .schema_clio import Role

_MOST_SPANS, _MOST_IN_ALL = 60, 400  # of a passage, and of a cell
_SURE, _TELLING_TEXT, _TELLING_NUMBER = 0.9, 0.8, 0.6
_LEAST_ODDS = -9.0
_LIST_GAP = 2  # words, as in ", and"
_SAME_SPAN = 0.7  # the share of their words that two spans have in common
_MOST_ALTERNATIVES, _LEAST_ALTERNATIVE = 3, 0.03


@dataclass(frozen=True)
class Calibration:
    """What turns the reader's odds into chances, and the lowest chances that count. Fitted on unseen types."""

    slope: float = 1.0
    shift: float = 0.0
    rivalry: float = 1.0  # how much a value's chance falls with the odds of the other values
    reader_weight: float = 1.0  # of the reader's log odds that a mention is an event
    trigger_weight: float = 0.0  # of those of the head that found it
    event_shift: float = 0.0
    least_value: float = 0.3
    least_listed: float = 0.6  # of the further values of a role with `several`
    least_unasked: float = 0.9  # of those that stand in a list, in a role without it
    least_event: float = 0.3
    least_same: float = 0.5  # of two mentions, for them to be one event
    least_agreement: float = 0.7  # of two rows' cells, for them to be one row
    least_settled: float = math.inf  # of a value in a document's opening, for the rest to go unread

    def reality(self, odds: float, trigger_score: float) -> float:
        """The chance that a mention tells of such an event."""
        found = math.log((trigger_score + 1e-3) / (1 - trigger_score + 1e-3))
        return sigmoid(self.reader_weight * odds + self.trigger_weight * found + self.event_shift)

    def chance(self, odds: float, rivals: float = -math.inf) -> float:
        return sigmoid(self.slope * (odds - self.rivalry * np.logaddexp(0, rivals)) + self.shift)


class Reply(NamedTuple):
    asked: Asked
    logits: Tensor  # [wordpieces, channels]

    def by_word(self) -> dict[int, list[float]]:
        """The logits of each of the document's words that the passage holds."""
        return dict(zip(self.asked.passage.words, self.logits[self.asked.firsts].tolist(), strict=True))


@dataclass(frozen=True)
class Candidate:
    """A value at its likeliest place. `odds` are the log odds against "not stated", of all its places and wordings."""

    words: Words
    odds: float
    score: float = 0.0
    stands: bool = False
    choice: str | None = None
    places: tuple[tuple[Words, float], ...] = ()  # each with its own odds

    def odds_at(self, words: Words) -> float:
        return max((odds for own, odds in self.places if shared(own, words)), default=-math.inf)


Cells = dict[Role, list[Candidate]]


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def shared(first: Words, second: Words) -> float:
    common = min(first[1], second[1]) - max(first[0], second[0])
    return max(2 * common, 0) / (first[1] - first[0] + second[1] - second[0])


def _terms(words: Words, text: EncodedText) -> set[str]:
    return {word.casefold() for word in text.words[slice(*words)] if any(map(str.isalnum, word))}


def _nested(first: set[str], second: set[str]) -> bool:
    return first <= second or first >= second


def _are_neighbours(first: Words, second: Words) -> bool:
    return max(first[0] - second[1], second[0] - first[1]) <= _LIST_GAP


def candidates_of(replies: Sequence[Reply], text: EncodedText) -> list[Candidate]:
    """The likeliest first. Spans that overlap, or of which one has all the other's words, are one value.

    "Sudan and South Sudan" are two, because they stand in a list.
    """
    spans: dict[Words, float] = {}
    for asked, logits in replies:
        odds = span_odds(logits, asked).flatten()
        best = odds.topk(min(_MOST_SPANS, len(odds)))
        for rank, (own, place) in enumerate(zip(best.values.tolist(), best.indices.tolist(), strict=True)):
            start = asked.passage.words[place // LONGEST_VALUE]
            if own > _LEAST_ODDS or not rank:
                words = (start, start + place % LONGEST_VALUE + 1)
                spans[words] = max(own, spans.get(words, own))
    values: list[tuple[Words, set[str], dict[Words, float]]] = []
    for words in sorted(spans, key=lambda one: -spans[one])[:_MOST_IN_ALL]:
        if terms := _terms(words, text):
            alike = (
                own
                for first, known, own in values
                if shared(words, first) or (_nested(terms, known) and not _are_neighbours(words, first))
            )
            if (own := next(alike, None)) is None:
                values.append((words, terms, {words: spans[words]}))
            else:
                own[words] = spans[words]
    found = [
        Candidate(words, float(np.logaddexp.reduce([*own.values()])), places=(*own.items(),))
        for words, _, own in values
    ]
    return sorted(found, key=lambda one: -one.odds)


def weigh(candidates: Sequence[Candidate], role: Role, calibration: Calibration) -> list[Candidate]:
    """Gives each its chance. The values of a list are no rivals of one another."""
    listed, least = list(candidates[:1]), calibration.least_listed if role.several else calibration.least_unasked
    for one in candidates[1:] if role.several or role.kind == "text" else ():
        beside = any(_are_neighbours(one.words, its.words) for its in listed)
        if (role.several or beside) and calibration.chance(one.odds) >= least:
            listed.append(one)
    weighed, in_list = [], set(listed)
    unlisted = [one.odds for one in candidates if one not in in_list]
    for one in candidates:
        rivals = unlisted if one in in_list else [its.odds for its in candidates if its is not one]
        score = calibration.chance(one.odds, np.logaddexp.reduce([-math.inf, *rivals]))
        weighed.append(replace(one, score=score, stands=one in in_list and score >= calibration.least_value))
    return weighed


def _tells_apart(role: Role, score: float) -> bool:
    """One thing has many names, but only one number or date."""
    return not role.several and score >= (_TELLING_TEXT if role.kind == "text" else _TELLING_NUMBER)


def agreement(first: Cells, second: Cells, text: EncodedText) -> float:
    """How much of the thinner row the other says too, in whichever role. Two sure values of one role rule it out."""
    rows = [
        [(role, _terms(its.words, text), its.score) for role, own in row.items() for its in own if its.stands]
        for row in (first, second)
    ]
    thin, full = sorted(rows, key=lambda values: sum(score for *_, score in values))
    sure = {role for role, _, score in full if _tells_apart(role, score)}
    unsaid = [(role, score) for role, terms, score in thin if not any(_nested(terms, its) for _, its, _ in full)]
    if not thin or any(role in sure and _tells_apart(role, score) for role, score in unsaid):
        return 0.0
    return 1 - sum(score for _, score in unsaid) / sum(score for *_, score in thin)


def _loses(value: Candidate, likelier: Candidate, are_numbers: bool) -> bool:
    overlap = shared(value.words, likelier.words)
    if are_numbers:  # A toll is often repeated, so each of its places counts.
        return overlap > 0 or likelier.odds_at(value.words) > value.odds_at(value.words)
    return overlap >= _SAME_SPAN and value.score < _SURE


def settle(cells: Cells) -> Cells:
    """One span fills one role: the likelier, unless it is no number and sure in both. Weak alternatives go."""
    taken: list[tuple[Role, Candidate]] = []
    lost = set()
    standing = [(role, one) for role, own in cells.items() for one in own if one.stands and not role.choices]
    for role, one in sorted(standing, key=lambda pair: -pair[1].odds):
        if any(other != role and _loses(one, its, role.kind == other.kind == "number") for other, its in taken):
            lost.add((role, one))
        else:
            taken.append((role, one))
    settled = {}
    for role, own in cells.items():
        own = [replace(one, score=one.score / 2, stands=False) if (role, one) in lost else one for one in own]
        others = [one for one in own if not one.stands and one.score >= _LEAST_ALTERNATIVE]
        settled[role] = [one for one in own if one.stands] + others[:_MOST_ALTERNATIVES]
    return settled
