"""An argument or a reader's answer as a record sees it: its words, its place, and the names in it."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from ..model.documents_clio import Argument
from ..values.names import name_spans
from ..values.numbers import number_of
from ..values.vocabulary import PLACE_ROLES, PRONOUNS
from .sources import Source
from .terms import NameKey, is_generic, name_key

_BARE = re.compile(r"(?:the|this|that) [a-z]+")
# What follows a name that only describes another noun, as in "Norvik's staff" and "the Leeds firm".
_NOUN_FOLLOWS = re.compile(r"['’]s? | (?!(?:and|or|of|in|from|at)\b)[a-z#]")
_ASIDE = re.compile(r"[a-z] (?:of|in|from|at|with|for|on|near) ")
_SURE_SCORE = 0.5
_LONGEST = 300


class Filler(NamedTuple):
    role: str
    text: str
    names: tuple[NameKey, ...]
    number: int | float | None
    is_place: bool
    is_sure: bool  # whether its names may keep two mentions apart, or join two documents
    score: float
    document: str
    written: datetime.date | None
    start: int
    end: int
    offsets: tuple[int, int]  # of the argument, where `start` and `end` may be those of its name
    date: str | None = None
    evidence: str | None = None  # the words that were read, where `text` is a choice
    mentions: int = 1

    @property
    def is_definite(self) -> bool:
        """Whether another value would contradict it, and not just word it otherwise."""
        return self.number is not None or bool(self.date or self.evidence)

    @property
    def identity(self) -> NameKey | None:
        """The one name that it has. That of "Gdansk, Poland" is the first."""
        is_one = len(self.names) == 1 or (self.names and self.is_place and " and " not in self.text)
        return self.names[0] if is_one else None

    @property
    def is_bare_word(self) -> bool:
        """With no article, as a name has none: "adidas"."""
        is_word = self.text.isalpha() and self.text.islower() and not is_generic(self.text)
        return is_word and not (self.is_place or self.is_definite or self.is_vague)

    @property
    def is_vague(self) -> bool:
        """Such as "he" and "the company"."""
        plain = self.text.casefold()
        return (plain in PRONOUNS or bool(_BARE.fullmatch(plain))) and not self.names and not self.is_definite


def filler_of(source: Source, argument: Argument) -> Filler:
    own = argument.get("phrase") or argument
    span = argument.get("name") or own
    words, is_place = " ".join(span["text"].split()), is_place_role(argument["role"])
    number, score = argument.get("number"), argument.get("score", 1.0)
    if number is None and argument.get("event") is None:
        number = number_of(source.text, argument)
    names, is_sure = names_in(words, is_place), score >= _SURE_SCORE
    if len(names) == 1 and names[0][-1] not in source.capitalised and not source.capital_counts(span["start"]):
        names = () if source.words.issuperset(names[0]) else names  # "Miners" is no name if the text has "miners"
    place = span["start"], span["end"], (own["start"], own["end"])
    return Filler(argument["role"], words, names, number, is_place, is_sure, score, source.id, source.written, *place)


@lru_cache(maxsize=1 << 10)
def is_place_role(role: str) -> bool:
    """By whole words: "PlaceOfDeath" is one, and "Replacement" is not."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", role)
    return any(word.lower().removesuffix("s") in PLACE_ROLES or word.lower() in PLACE_ROLES for word in words)


@lru_cache(maxsize=1 << 14)
def names_in(words: str, is_place: bool) -> tuple[NameKey, ...]:
    """Of those whom the phrase is about, so not "Leeds" in "a man from Leeds". Any name may locate a place."""
    names = []
    for part in [words[:_LONGEST]] if is_place else words[:_LONGEST].split(" and "):
        for start, end in name_spans(part):
            if is_place or not (_NOUN_FOLLOWS.match(part, end) or _ASIDE.search(part, 0, start)):
                names.append(name_key(part[start:end]))
    return tuple(name for name in names if not all(map(is_generic, name)))
