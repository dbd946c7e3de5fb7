"""An argument as a record sees it: its words, the names in it, and whether two of them can be the same."""

import datetime
import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from ..model.documents_clio import Argument
from ..values.descriptions import head_noun
from ..values.numbers import number_of
from ..values.proper_names import CAPITALISED_RUN, opens_sentence
from ..values.vocabulary import ACTORS, CALENDAR, FUNCTION_WORDS, LEGAL_FORMS, PERSON_NOUNS, PLACE_SCALES, PRONOUNS
from .sources import Source
from .terms import WORD, fold

NameKey = tuple[str, ...]

_PLACE_ROLE = re.compile(r"place|location|where|city|town|country|region|site|venue|area", re.IGNORECASE)
_BARE = re.compile(r"(?:the |this |that )?[a-z]+")
_SURE_SCORE = 0.5
_LONGEST = 300


class Filler(NamedTuple):
    role: str
    text: str
    names: tuple[NameKey, ...]
    number: int | float | None
    is_place: bool
    is_sure: bool  # whether its names may keep two mentions apart
    score: float
    document: str
    written: datetime.date | None
    start: int
    end: int
    place: tuple[int, int]  # of the argument, where `start` and `end` may be those of its name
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
        return (
            self.names[0]
            if len(self.names) == 1 or (self.names and self.is_place and " and " not in self.text)
            else None
        )

    @property
    def is_pronoun(self) -> bool:
        return self.text.casefold() in PRONOUNS and not self.names and self.number is None

    @property
    def is_vague(self) -> bool:
        """Such as "he" and "the company"."""
        plain = self.text.casefold()
        is_bare = plain in PRONOUNS or (bool(_BARE.fullmatch(plain)) and (" " in plain or plain in ACTORS))
        return is_bare and not self.names and self.number is None


def filler_of(source: Source, argument: Argument) -> Filler:
    text, common, own = source.text, source.lower_case_words, argument.get("phrase") or argument
    span = argument.get("name") or argument.get("phrase") or argument
    words, is_place = " ".join(span["text"].split()), bool(_PLACE_ROLE.search(argument["role"]))
    ordinary = () if argument.get("name") else common
    names = tuple(
        key for key in _names(words[:_LONGEST], is_place) if not all(_is_common(word, ordinary) for word in key)
    )
    is_sure = argument.get("score", 1) >= _SURE_SCORE
    if names and " " not in words and words.endswith("s") and not argument.get("name"):
        is_sure &= not opens_sentence(text, span["start"]) or argument["role"].casefold() in ACTORS
    number = argument.get("number")
    if number is None and argument.get("event") is None:
        number = number_of(text, argument)
    return Filler(
        argument["role"],
        words,
        names,
        number,
        is_place,
        is_sure,
        argument.get("score", 1.0),
        source.id,
        source.written,
        span["start"],
        span["end"],
        (own["start"], own["end"]),
    )


@lru_cache(maxsize=1 << 14)
def _names(words: str, is_place: bool) -> tuple[NameKey, ...]:
    """Of those whom the phrase is about, so not "Leeds" in "a man from Leeds". Any name may locate a place."""
    names = []
    for part in [] if words.islower() else [words] if is_place else words.split(" and "):
        head = head_noun(part)
        for run in CAPITALISED_RUN.finditer(part):
            is_head = head and (run.start() <= head.start() < run.end() or part[head.end() : run.start()] == ", ")
            names += [name_key(run[0])] if is_place or is_head else []
    return tuple(names)


def _is_common(word: str, common: Container[str]) -> bool:
    return word in common or word in ACTORS or word.removesuffix("s") in ACTORS or scale_of((word,)) != "town"


def name_key(name: str) -> NameKey:
    words = [fold(word) for word in WORD.findall(re.sub(r"(?<=\b\w)\.", "", name))]
    titles = [index for index, word in enumerate(words[:-1]) if word in PERSON_NOUNS]
    own = words[titles[-1] + 1 :] if titles else words
    if len(own) == 1 and name.isupper() and len(name) > 1:  # "US" and "WHO" are no function words
        return tuple(own)
    return tuple(
        word for word in own if word not in FUNCTION_WORDS and word not in CALENDAR and word not in LEGAL_FORMS
    )


@lru_cache(maxsize=1 << 16)
def names_agree(first: NameKey, second: NameKey) -> bool:
    """Whether one is a part, the initials or another spelling of the other."""
    short, full = sorted((first, second), key=len)
    if len(short) == 1 and short[0] == "".join(word[0] for word in full):
        return True
    missing = [word for word in short if word not in full]
    if not missing:
        return True
    # One word of a longer name may be shortened or misspelt: "Dan Moss" and "Daniel Moss".
    return len(missing) == 1 < len(short) and any(_is_variant(missing[0], word) for word in full if word not in short)


def _is_variant(first: str, second: str) -> bool:
    short, full = sorted((first, second), key=len)
    if short[0] != full[0] or not (short + full).isalpha():
        return False
    return (len(short) > 2 and full.startswith(short) and len(full) > len(short) + 1) or _consonants(
        short
    ) == _consonants(full)


@lru_cache(maxsize=1 << 14)
def _consonants(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiouy]", "", word[1:-1]) + word[-1]) if len(word) > 4 else word


@lru_cache(maxsize=1 << 14)
def scale_of(place: NameKey) -> str:
    """Only places of one scale are rivals: a street may lie in a town."""
    return next((scale for scale, words in PLACE_SCALES.items() if words.intersection(place)), "town")
