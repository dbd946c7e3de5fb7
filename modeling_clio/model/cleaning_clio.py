"""A text without its escapes and markup, in which each character keeps its place in the user's own string."""

import html
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

Edit = tuple[int, int, str]  # a start, an end, and one character or none to stand there

LINE_BREAK = r"(?:\r{0,2}\n|[\r\x85\u2028])"
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
# A soft hyphen at a line's end shows that a word goes on. Other scripts, and emoji, are spelt with the two joiners.
_INVISIBLE = re.compile(
    r"[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|(?<=[A-Za-z])[\u200c\u200d]"
    rf"|\u00ad(?![ \t]*{LINE_BREAK})"
)
_EMPHASIS = re.compile(r"[*_]+")
_LONGEST_EMPHASIS = 1000


class CleanText(NamedTuple):
    """`text[i]` stands for the characters `starts[i]:ends[i]` of the user's string."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def edited(self, edits: Iterable[Edit]) -> "CleanText":
        """The edits may not overlap."""
        if not (ordered := sorted(edits)):
            return self
        parts, starts, ends, position = [], array("i"), array("i"), 0
        for start, end, character in [*ordered, (len(self.text), len(self.text), "")]:
            parts += [self.text[position:start], character]
            starts.extend(self.starts[position : start + len(character)])
            ends.extend(self.ends[position:start])
            ends.extend(self.ends[end - len(character) : end])
            position = end
        return CleanText("".join(parts), starts, ends)

    def within(self, start: int, end: int) -> tuple[int, int]:
        """The part of `text` that lies within these offsets of the user's string."""
        return bisect_left(self.starts, start), bisect_right(self.ends, end)


def clean_text(text: str) -> CleanText:
    """Reads HTML entities, and drops invisible characters and the marks around emphasis."""
    clean = CleanText(text, range(len(text)), range(1, len(text) + 1)).edited(_entities(text))
    clean = clean.edited((*match.span(), "") for match in _INVISIBLE.finditer(clean.text))
    return clean.edited(_emphasis(clean.text))


def _entities(text: str) -> Iterator[Edit]:
    for match in _ENTITY.finditer(text):
        if len(character := html.unescape(f"&{match[1]};")) == 1:
            yield *match.span(), character
        elif match[0].startswith("&amp;"):
            yield match.start(), match.start(1), "&"


def _emphasis(text: str) -> Iterator[Edit]:
    """Only marks that pair up around words: `snake_case`, `2 * 3` and `f***` have none."""
    opened: list[tuple[str, int]] = []
    for run in _EMPHASIS.finditer(text):
        start, end = run.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if not before.isspace() and not after.isalnum():
            while start < end and opened and opened[-1][0] == text[start] and start - opened[-1][1] < _LONGEST_EMPHASIS:
                place = opened.pop()[1]
                yield from [(place, place + 1, ""), (start, start + 1, "")]
                start += 1
        if start == run.start() and len(run[0]) <= 4 and not before.isalnum() and not after.isspace():
            opened += zip(run[0], range(start, end), strict=True)
