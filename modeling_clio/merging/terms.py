"""The words by which texts and mentions are compared."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

from ..values.vocabulary import CALENDAR, FUNCTION_WORDS, IRREGULAR_FORMS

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
    return snowballstemmer.stemmer("english").stemWord(IRREGULAR_FORMS.get(plain, plain.replace(",", "")))


def terms_of(text: str) -> list[str]:
    return [term for word in WORD.findall(text) if (term := term_of(word))]
