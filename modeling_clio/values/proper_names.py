"""The proper names of a text, found by their capitals, and gathered by who or what bears them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import vocabulary
from .first_names import GENDER_OF_FIRST_NAME
from .vocabulary import CALENDAR, FUNCTION_WORDS, PERSON_NOUNS, THING_WORDS

_UPPER = "[" + "".join(chr(code) for code in range(0x41, 0x530) if chr(code).isupper()) + "]"
_TITLE = "|".join(sorted(title.title() for title in vocabulary.SHORT_TITLES | {"st"}))
_WORD = rf"(?:(?:{_TITLE})\.|(?:{_UPPER}\.)+|(?:[ae]l-)?{_UPPER}\w*(?:['’]{_UPPER}\w+|[-&]{_UPPER}\w*)*)"
_LINK = r"(?:de la|de|del|da|di|van der|van|von|bin|ibn|al|el|&)"
CAPITALISED_RUN = re.compile(
    rf"(?<![\w.-]){_WORD}(?:(?:[^\S\n]|(?<=[a-z]{{2}})\n(?!\n)(?=\w+[,.]))(?:{_LINK} )?{_WORD}){{0,11}}"
)
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n=—][\s\"“”'’)]*|[\"“]\s*)$")
_AT_PLACE = re.compile(r"\b(?:in|near|outside|across|(?:north|south|east|west)(?:ern| of)?|downtown) $", re.IGNORECASE)
_AFTER_ARTICLE = re.compile(r"\b(?:the|an?) $", re.IGNORECASE)
_PERSON_AFTER = re.compile(
    r", (?:aged? )?\d\d?[,.]|,? who\b|,? (?:said|says|told \w+) (?:that )?s?he\b| and h(?:is|er)\b"
)
_COMPANY_AFTER = re.compile(r" (?:said|says|announced)(?: on)?(?: \w+day)?(?: that)? its?\b|,? (?:Inc|Ltd|plc)\b")
_WORD_BEFORE = re.compile(r"([a-z]+) $")
_LONGEST_NAME = 5
_REACH = 30


@dataclass(eq=False)
class Bearer:
    """Who or what has a name. `kind` is "person", "company", "place" or "thing", and None where nothing shows it."""

    uses: list["Name"] = field(default_factory=list)  # the first is the fullest
    kind: str | None = None
    gender: str | None = None


@dataclass(eq=False)
class Name:
    start: int
    end: int
    words: tuple[str, ...]
    title: str  # the noun right before it, in lower case, as in "Judge Moss" and "the suspect Ada Moss"
    title_start: int
    kind: str | None
    doubtful: bool  # a single word that opens a sentence may be no name
    bearer: Bearer = field(default_factory=Bearer)


def gender_of(word: str) -> str | None:
    return "male" if word in vocabulary.MALE else "female" if word in vocabulary.FEMALE else None


def opens_sentence(text: str, start: int) -> bool:
    return bool(_OPENS_SENTENCE.search(text[max(start - _REACH, 0) : start]))


def lower_case_words(text: str) -> set[str]:
    """Outside web addresses. A capitalised word that is among them is likely no name."""
    return {word for chunk in set(text.split()) if (word := chunk.strip(".,;:!?()\"“”'’")).islower() and word.isalpha()}


def find_names(text: str) -> list[Name]:
    """In the text's order. A short form shares the bearer of the one full name that it can stand for."""
    common = lower_case_words(text)
    names = [name for run in CAPITALISED_RUN.finditer(text) for name in _names_in(text, run, common)]
    by_words: dict[tuple[str, ...], Bearer] = defaultdict(Bearer)
    for name in names:
        name.bearer = by_words[name.words]
        name.bearer.uses.append(name)
    for bearer in by_words.values():
        _describe(bearer)
    _join_short_forms(text, by_words, common)
    return [name for name in names if not all(use.doubtful for use in name.bearer.uses[:3]) or name.bearer.kind]


def _names_in(text: str, run: re.Match[str], common: set[str]) -> Iterator[Name]:
    """A run of capitalised words is cut at words that are no part of a name, as in "On Friday Ada Moss"."""
    words: list[re.Match[str]] = []
    for word in re.compile(r"\S+").finditer(text, *run.span()):
        plain = word[0].casefold()
        if (plain in FUNCTION_WORDS and word[0] not in ("US", "IS", "WHO")) or plain in CALENDAR:
            yield from _name(text, words, common)
            words = []
        else:
            words.append(word)
    yield from _name(text, words, common)


def _name(text: str, words: list[re.Match[str]], common: set[str]) -> Iterator[Name]:
    if not words:
        return
    title_start = words[0].start()
    before = text[max(title_start - _REACH, 0) : title_start]
    plain = [word[0].casefold().rstrip(".") for word in words]
    titles = [index for index, word in enumerate(plain[:-1]) if word in PERSON_NOUNS]
    opens = opens_sentence(text, title_start)
    title, first = "", 0
    if titles and not THING_WORDS.intersection(plain[titles[-1] + 1 :]):
        title, first = plain[titles[-1]], titles[-1] + 1
    elif opens and _has_stray_opener(plain, common):
        first = 1
    elif previous := _WORD_BEFORE.search(before):
        title = previous[1]
    own = tuple(plain[first:])
    ordinary = all(word in common or word in PERSON_NOUNS for word in own)
    if len(own) > _LONGEST_NAME or len("".join(own)) < 2 or own[-1] in PERSON_NOUNS - {"king"}:
        return
    if ordinary and len(own) == 1 and not words[-1][0].isupper() and (opens and not title):
        return
    start, end = words[first].start(), words[-1].end()
    kind = _kind(own, title, before, text[end : end + _REACH])
    yield Name(start, end, own, title, title_start, kind, opens and len(words) == 1 and not words[0][0].isupper())


def _has_stray_opener(words: list[str], common: set[str]) -> bool:
    """Whether the first word has its capital only from the sentence, as in "Finally Moss" and "Nurse Ada Moss"."""
    first = words[0]
    if len(words) < 2 or first in GENDER_OF_FIRST_NAME or first in THING_WORDS:
        return False
    return (first.endswith("ly") and len(first) > 6) or (len(words) > 2 and first in common)


def _kind(words: tuple[str, ...], title: str, before: str, after: str) -> str | None:
    if len(words) > 1 and words[-1] in vocabulary.COMPANY_ENDINGS or title in vocabulary.COMPANY_NOUNS:
        return "company"
    if THING_WORDS.intersection(words):
        return "thing"
    if title in PERSON_NOUNS or title == "old" or (_PERSON_AFTER.match(after) and not _AT_PLACE.search(before)):
        return "person"
    if _COMPANY_AFTER.match(after):
        return "company"
    if len(words) in (2, 3) and words[0] in GENDER_OF_FIRST_NAME and not _AFTER_ARTICLE.search(before):
        return "person"
    if after[:1] in ("'", "’"):
        return None
    return "place" if _AT_PLACE.search(before) else "thing" if _AFTER_ARTICLE.search(before) else None


def _describe(bearer: Bearer) -> None:
    kinds = {use.kind for use in bearer.uses}
    bearer.kind = next((kind for kind in ("company", "person", "place", "thing") if kind in kinds), None)
    genders = {gender_of(use.title) for use in bearer.uses} - {None}
    bearer.gender = genders.pop() if len(genders) == 1 else GENDER_OF_FIRST_NAME.get(bearer.uses[0].words[0])


def _join_short_forms(text: str, by_words: dict[tuple[str, ...], Bearer], common: set[str]) -> None:
    fuller: dict[tuple[str, ...], list[Bearer]] = defaultdict(list)
    for words, bearer in sorted(by_words.items(), key=lambda item: -len(item[0])):
        if (full := _only_fit(text, bearer, fuller[words])) is not None:
            for use in bearer.uses:
                use.bearer = full
            full.uses += bearer.uses
            is_surname = not full.kind and words == full.uses[0].words[-1:]
            _describe(full)
            full.kind = full.kind or ("person" if is_surname else None)
        else:
            for short in _short_forms(words, bearer.kind, common):
                fuller[short].append(bearer)


def _short_forms(words: tuple[str, ...], kind: str | None, common: set[str]) -> set[tuple[str, ...]]:
    if len(words) < 2:
        return set()
    if kind in ("person", None):
        if kind is None and (len(words) > 3 or common.intersection(words)):
            return set()
        return {words[-1:], words[-2:], words[:1], (words[0], words[-1])} - {words}
    initials = ("".join(word[0] for word in words if word not in vocabulary.LEGAL_FORMS),)
    return {initials, *(words[:count] for count in range(1, len(words)) if kind == "company")}


def _only_fit(text: str, short: Bearer, candidates: list[Bearer]) -> Bearer | None:
    use = short.uses[0]
    if short.gender:  # "Mrs Moss" is not the man of that surname
        candidates = [one for one in candidates if one.gender in (None, short.gender)]
    if len(candidates) != 1:
        return None
    full = candidates[0]
    if use.words == full.uses[0].words[:1] and full.kind != "company" and use.start < full.uses[0].start:
        return None  # a first name is used alone only after the full one
    words = full.uses[0].words
    if not set(use.words) <= set(words):
        return full if text[use.start : use.end].isupper() else None
    if short.kind == "place" or (short.kind == "company" and full.kind == "person"):
        return None
    if full.kind is None:  # "Boston" is not short for "Boston Marathon", nor "Watch" for "Apple Watch"
        is_surname = use.words[-1] == words[-1] and short.kind in (None, "person")
        return full if is_surname or short.kind == "person" else None
    return full
