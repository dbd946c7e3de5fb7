"""A text as it comes, read into clean words and sentences. No wordpieces yet."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .cleaning_clio import CleanText, clean_text
from .sentences_clio import BULLET, Break, find_breaks
from .spelling_clio import Vocabulary
from .words_clio import find_words, follows_space, has_foreign_spelling, is_english, is_unspaced, plain_spelling

_Offsets = tuple[int, int]


@dataclass
class PlainWords:
    """All offsets are those of the user's string."""

    clean: CleanText
    breaks: list[Break]
    starts: list[int]
    ends: list[int]
    words: list[str]
    spaced: list[bool]  # whether the encoder sees a space ahead of each word
    runs: list[tuple[int, int]]  # words of another language that are written together, and so tokenized together


def plain_words(text: str, wholes: Collection[_Offsets], vocabulary: Vocabulary, restores_case: bool) -> PlainWords:
    """Each of `wholes` is one word. Of those that overlap, the first and longest stands."""
    clean = clean_text(text)
    found = find_breaks(clean.text)
    breaks = [one._replace(start=clean.starts[one.start], end=clean.ends[one.end - 1]) for one in found]
    openings = [len(clean.text) - len(clean.text.lstrip()), *(one.end for one in found if one.is_barrier)]
    clean = clean.edited((*bullet.span(), "") for start in openings if (bullet := BULLET.match(clean.text, start)))
    clean = clean.edited(vocabulary.broken_words(clean.text))

    plain = PlainWords(clean, breaks, [], [], [], [], [])
    for start, end, word in _words(clean, wholes, [one.end for one in breaks if one.is_barrier]):
        plain.starts.append(start)
        plain.ends.append(end)
        plain.words.append(plain_spelling(word))
    edges = sorted({0, *(bisect_left(plain.starts, one.end) for one in breaks), len(plain.words)})
    if restores_case:
        for start, stop in pairwise(edges):
            plain.words[start:stop] = vocabulary.in_ordinary_case(plain.words[start:stop])
    plain.spaced = [follows_space(plain.words, index) for index in range(len(plain.words))]
    if has_foreign_spelling(clean.text):
        _space_as_written(plain, edges, wholes)
    return plain


def _words(clean: CleanText, wholes: Collection[_Offsets], barriers: list[int]) -> Iterator[tuple[int, int, str]]:
    text, starts, ends = clean
    # A barrier, like the text's end, is a whole of no length: not even `' s` reaches across it.
    stops = [*wholes, *((place, place) for place in [*barriers, *ends[-1:]])]
    position = 0
    for start, end in sorted(stops, key=lambda span: (span[0], -span[1])):
        if start >= position:
            for first, stop in find_words(text, *clean.within(position, start)):
                yield starts[first], ends[stop - 1], text[first:stop]
            if start < end:
                yield start, end, text[slice(*clean.within(start, end))]
            position = end


def _space_as_written(plain: PlainWords, edges: list[int], wholes: Collection[_Offsets]) -> None:
    """In the sentences that are not English."""
    clean, starts, ends, words = plain.clean, plain.starts, plain.ends, plain.words
    barriers = {bisect_left(starts, one.end) for one in plain.breaks if one.is_barrier}
    all_foreign = not is_english(clean.text)
    for first, stop in pairwise(edges):
        sentence = clean.text[slice(*clean.within(starts[first], ends[stop - 1]))]
        if not (all_foreign or is_unspaced(sentence) or (has_foreign_spelling(sentence) and not is_english(sentence))):
            continue
        for index in range(max(first, 1), stop):
            gap = clean.text[slice(*clean.within(ends[index - 1], starts[index]))]
            # A hard wrap stands for no space in a script that has none.
            is_wrap = ("\n" in gap or "\r" in gap) and is_unspaced(words[index - 1]) and is_unspaced(words[index])
            plain.spaced[index] = index in barriers or (bool(gap) and not is_wrap)
            if not plain.spaced[index] and all((starts[i], ends[i]) not in wholes for i in (index - 1, index)):
                goes_on = plain.runs and plain.runs[-1][1] == index
                plain.runs.append((plain.runs.pop()[0] if goes_on else index - 1, index + 1))
