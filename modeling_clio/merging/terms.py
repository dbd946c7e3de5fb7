"""The words and names by which texts and mentions are compared."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

from ..values.vocabulary import ACTORS, CALENDAR, FUNCTION_WORDS, LEGAL_FORMS, PLACE_SCALES

NameKey = tuple[str, ...]

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{1,40}")


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Without case or accents."""
    return "".join(part for part in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(part))


@lru_cache(maxsize=1 << 17)
def term_of(word: str) -> str:
    """The word's stem, or "" if it says nothing of a subject."""
    plain = fold(word)
    if plain in FUNCTION_WORDS or plain in CALENDAR or (len(plain) < 2 and not plain.isdigit()):
        return ""
    # A stemmer holds state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(plain.replace(",", ""))


def terms_of(text: str) -> list[str]:
    return [term for word in WORD.findall(text) if (term := term_of(word))]


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> NameKey:
    words = map(fold, re.findall(r"\w+", name.replace(".", "")))
    return tuple(word for word in words if word != "of" and word not in LEGAL_FORMS)


@lru_cache(maxsize=1 << 16)
def names_agree(first: NameKey, second: NameKey) -> bool:
    """Whether one is a part, the initials or another spelling of the other."""
    short, full = sorted((first, second), key=len)
    missing = [word for word in short if word not in full]
    if not missing or short == ("".join(word[0] for word in full),):
        return True
    # One word of a longer name may be shortened or misspelt: "Dan Moss" and "Daniel Moss".
    return len(missing) == 1 < len(short) and any(_is_variant(missing[0], word) for word in full if word not in short)


def _is_variant(first: str, second: str) -> bool:
    short, full = sorted((first, second), key=len)
    if not (short + full).isalpha():
        return False
    if len(short) < 5:
        return full.startswith(short) and len(full) > len(short) + 2 > 3
    return len({word[0] + re.sub("[aeiouy]", "", word[1:-1]) + word[-1] for word in (short, full)}) == 1


def is_generic(word: str) -> bool:
    """Such as "Police" and "Street", which name nothing on their own."""
    return word in ACTORS or word.removesuffix("s") in ACTORS or scale_of((word,)) != "town"


@lru_cache(maxsize=1 << 14)
def scale_of(place: NameKey) -> str:
    """Only places of one scale are rivals: a street may lie in a town."""
    return next((scale for scale, words in PLACE_SCALES.items() if words.intersection(place)), "town")
