"""Which words of a document the reader sees for one record: all of a short one, else those near its mentions."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .processing_clio import EncodedText

Words = tuple[int, int]  # a start and a stop

# A longer sentence is taken in parts, so that any part fits any passage.
_LONGEST_PART = 96
_SENTENCES_AHEAD = 2  # A record's details mostly follow its mention, so a sentence ahead counts as this much further.


class Passage(NamedTuple):
    """`words` need not be neighbours in the text. `marked` are the mentions of the record that is asked about."""

    text: EncodedText
    words: tuple[int, ...]
    marked: tuple[Words, ...]


class Passages:
    """Of one document. Each has at most `size` wordpieces."""

    def __init__(self, text: EncodedText, size: int) -> None:
        self.text, self.size = text, size
        self.starts = list(self._part_starts(min(_LONGEST_PART, size // 3)))
        self.parts = list(pairwise([*self.starts, len(text.words)]))

    def _part_starts(self, longest: int) -> Iterator[int]:
        sentences, pieces, start = set(self.text.sentence_starts), self.text.piece_starts, 0
        for word in range(len(self.text.words)):
            if word in sentences or pieces[word + 1] - pieces[start] > longest:
                start = word
                yield word

    def _length(self, part: int) -> int:
        start, stop = self.parts[part]
        return self.text.piece_starts[stop] - self.text.piece_starts[start]

    def _passage(self, parts: Sequence[int], marked: Sequence[Words]) -> Passage:
        words = tuple(word for part in sorted(parts) for word in range(*self.parts[part]))
        return Passage(self.text, words, tuple(marked))

    def whole(self) -> list[Passage]:
        """Every word. A passage opens with the last sentence of the one before."""
        groups: list[list[int]] = []
        for part in range(len(self.parts)):
            if not groups or sum(map(self._length, [*groups[-1], part])) > self.size:
                groups.append([part - 1] * bool(part))
            groups[-1].append(part)
        return [self._passage(parts, ()) for parts in groups]

    def opening(self, size: int) -> Passage:
        """The first sentences, in at most `size` wordpieces. It is empty if the very first is longer."""
        pieces = self.text.piece_starts
        return self._passage([part for part, (_, stop) in enumerate(self.parts[:size]) if pieces[stop] <= size], ())

    def around(self, mentions: Sequence[Words], also: Sequence[Words] = ()) -> list[Passage]:
        """The opening and the sentences nearest to the mentions, and to `also`. Many mentions take several passages."""
        anchors = {0, *(bisect_right(self.starts, start) - 1 for start, _ in (*mentions, *also))}
        if len(mentions) > 1 and sum(map(self._length, anchors)) > 0.7 * self.size < self.text.piece_starts[-1] * 0.7:
            half = len(mentions) // 2
            return self.around(mentions[:half], also) + self.around(mentions[half:], also)
        distances: dict[int, int] = {}
        for anchor in anchors:
            for part in range(max(anchor - self.size // 4, 0), min(anchor + self.size // 4, len(self.parts))):
                distance = max(part - anchor, _SENTENCES_AHEAD * (anchor - part))
                distances[part] = min(distance, distances.get(part, distance))
        chosen, room = [], self.size
        for part in sorted(distances, key=lambda part: (distances[part], part)):
            if (room := room - self._length(part)) < 0:
                break
            chosen.append(part)
        return [self._passage(chosen, mentions)]
