"""Links phrases to the concepts of a knowledge graph, by their names."""

from collections.abc import Iterator, Sequence

from .words_clio import find_words, plain_spelling

# Shorter names are mostly abbreviations that collide with everyday words.
_SHORTEST_NAME = 3


def _keys(words: Sequence[str]) -> list[str]:
    """Letter case and a plural s do not count."""
    keys = [plain_spelling(word).casefold() for word in words]
    return [key.removesuffix("s") if len(key) > _SHORTEST_NAME else key for key in keys]


class Linker:
    """`concepts` holds, for each row of the model's concept vectors, its id and then its names."""

    def __init__(self, concepts: Sequence[Sequence[str]]) -> None:
        self.rows = {identifier: row for row, (identifier, *_) in enumerate(concepts)}
        self._named: dict[tuple[str, ...], int] = {}
        # Every concept's first name goes ahead of any other concept's synonym.
        for _, row, name in sorted(
            (rank, row, n) for row, own in enumerate(concepts) for rank, n in enumerate(own[1:])
        ):
            if len(name) >= _SHORTEST_NAME and (words := [name[start:end] for start, end in find_words(name)]):
                self._named.setdefault(tuple(_keys(words)), row)
        self._longest: dict[str, int] = {}
        for key in self._named:
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def link(self, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """The start, the stop and the concept of the longest name that begins at each word."""
        keys = _keys(words)
        for start, first in enumerate(keys):
            for stop in range(min(start + self._longest.get(first, 0), len(keys)), start, -1):
                if (row := self._named.get(tuple(keys[start:stop]))) is not None:
                    yield start, stop, row
                    break
