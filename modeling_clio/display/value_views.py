"""A value as the browser has it: its words, its place, and the names by which it is counted and filtered."""

from dataclasses import dataclass

from ..merging.fillers import Filler, NameKey
from ..merging.terms import WORD, fold


@dataclass
class ValueView:
    """`document` is the key of a `DocumentView`. The score filter keeps the value up to `kept_until`."""

    role: str
    text: str
    number: int | float | None
    date: str | None
    document: str
    start: int
    end: int
    names: list[str]
    is_place: bool
    is_vague: bool
    kept_until: float = 1.0
    doubtful: bool = False
    is_argument: bool = True  # of one of the record's mentions


def value_view(filler: Filler, document: str) -> ValueView:
    names = [_spelling(name, filler.text) for name in filler.names]
    said = (filler.role, filler.text, filler.number, filler.date)
    place = (document, filler.start, filler.end)
    return ValueView(*said, *place, names, filler.is_place, filler.is_vague)


def _spelling(name: NameKey, text: str) -> str:
    """The name as the text has it: "Gdansk" of "its plant in Gdansk"."""
    words = [word for word in WORD.finditer(text) if fold(word[0]) in name and not word[0].islower()]
    return text[words[0].start() : words[: len(name)][-1].end()] if words else text
