"""Probabilities to spans of words."""

from typing import NamedTuple

import numpy as np

from .attention_clio import BEGIN, INSIDE


class WordSpan(NamedTuple):
    start: int
    stop: int
    score: float

    def shifted(self, words: int) -> "WordSpan":
        return WordSpan(self.start + words, self.stop + words, self.score)

    def overlaps(self, other: "WordSpan") -> bool:
        return self.start < other.stop and other.start < self.stop


class RoleRow(NamedTuple):
    """One role's probabilities over one window. Only spans that begin in `owned`, document words, are its to report."""

    role: str
    probabilities: np.ndarray  # [words, channels]
    first_word: int
    owned: range

    def above(self, threshold: float) -> list[WordSpan]:
        spans = (span.shifted(self.first_word) for span in decode_spans(self.probabilities, threshold))
        return [span for span in spans if span.start in self.owned]


class RoleSpans(NamedTuple):
    """One role's fillers, where their bounds do not depend on the threshold."""

    role: str
    spans: list[WordSpan]

    def above(self, threshold: float) -> list[WordSpan]:
        return [span for span in self.spans if span.score >= threshold]


def decode_spans(probabilities: np.ndarray, threshold: float) -> list[WordSpan]:
    """The spans in one row of probabilities [words, channels], in the order of the text. The best are chosen first,
    and none overlap.
    """
    begin = probabilities[:, BEGIN]
    kept = begin >= threshold
    if probabilities.shape[1] == 1:
        edges = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2).tolist()
        return [WordSpan(start, stop, float(begin[start:stop].mean())) for start, stop in edges]

    spans: list[WordSpan] = []
    taken = np.zeros(len(begin), dtype=bool)
    for start in sorted(np.flatnonzero(kept).tolist(), key=lambda word: -begin[word]):
        stop = start + 1
        while stop < len(begin) and probabilities[stop, INSIDE] >= 0.5:
            stop += 1
        if not taken[start:stop].any():
            taken[start:stop] = True
            spans.append(WordSpan(start, stop, float(begin[start])))
    return sorted(spans)


def pool_spans(bounds: np.ndarray, probabilities: np.ndarray) -> list[WordSpan]:
    """Of candidates [candidates, 2] that overlap, the likeliest stands, with some of the others' probability.

    They are rival bounds of one phrase, and doubt about where a phrase ends is no doubt that it is there. Each gives
    by how much the two have in common, since a word that lies in a long phrase says little of that phrase.
    """
    spans: list[WordSpan] = []
    for index in np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities)].tolist():
        span = WordSpan(*bounds[index].tolist(), float(probabilities[index]))  # type: ignore[call-arg]
        rivals = [place for place, kept in enumerate(spans) if kept.overlaps(span)]
        for place in rivals:
            start, stop, score = spans[place]
            common = (min(stop, span.stop) - max(start, span.start)) / (max(stop, span.stop) - min(start, span.start))
            spans[place] = WordSpan(start, stop, score + (1 - score) * common * span.score)
        if not rivals:
            spans.append(span)
    return sorted(spans)
