"""Where a value that someone coded stands in its text. A match that is in doubt is no match."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from ..errors import ClioError
from ..model.documents_clio import Event
from ..model.schema_clio import Role
from ..values.dates import DATE_ORDERS, read_date
from ..values.numbers import number_in
from ..values.numerals import SCALE, WORD, read_numeral
from ..values.time_words import MONTHS, WEEKDAYS
from ..values.times import value_of

Place = tuple[int, int]

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_WORD = re.compile(
    rf"(?P<minus>(?<![^\s(])[-−](?=\d))?(?P<digits>\d+(?:[.,:/]\d+)*)|(?P<nobody>no[ -]?one\b|nobody\b)"
    rf"|(?P<spelled>(?={WORD}|(?:half )?a {SCALE}))?{_LETTER}+(?:[\u00ad\u200b]{_LETTER}+)*"
    r"|[$€£¥₹%&]|(?<=[^\W\d])[+#]+",
    re.IGNORECASE,
)
_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b"
_DAY, _YEAR = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![:.,]\d\d\d?\b)", r"(?P<year>[12]\d{3})\b"
# In order of precedence.
_DATES = [
    re.compile(rf"(?<![\w:/])(?<!\d[.-]){form}", re.IGNORECASE)
    for form in (
        r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d))(?![-/.]?\d)",
        rf"{_DAY}[\s-]*(?:of\s+)?{_MONTH}\.?,?[\s-]*{_YEAR}",
        rf"{_MONTH}\.?[\s-]+{_DAY}(?:\s*,?[\s-]*{_YEAR})?",
        rf"{_DAY}\s+(?:of\s+)?{_MONTH}",
        rf"{_MONTH}\.?,?[\s-]+(?:of\s+)?{_YEAR}",
    )
]
_RELATIVE_TIME = re.compile(
    rf"\b(?:(?:last|this|next)\s+)?(?:{'|'.join(WEEKDAYS)}|(?-i:{'|'.join(MONTHS).title()}))\b"
    r"|\b(?:yesterday|today|tonight|tomorrow|(?:last|this|next)\s+(?:night|morning|week|month|year))\b"
    rf"|\b(?:\d+|{WORD}|an?)\s+(?:day|week|month|year)s?\s+ago\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(rf"{_LETTER}{{4}}[.!?;]\s|\n\s*\n")
_SHORTEST_PART = 3  # of a word that is spaced otherwise: "sheet metal", but not "to go"


class Word(NamedTuple):
    """A number is one word however it is written, and has the same `key`."""

    key: str
    start: int
    end: int
    number: float | None = None


def places_of(value: str, role: Role, document: Mapping[str, Any]) -> list[Place]:
    """The character spans in the document's `text` that say `value`, in the text's order."""
    text, value = document["text"], value.strip()
    if days := dates_of(value, role):
        return _places_of_date(days, document)
    if numbers := numbers_of(value):
        found = [word for word in numbers_in(text) if word.number in numbers]
        if len({word.number for word in found}) > 1:  # as for 1.200, in a text with both 1.2 and 1,200
            return []
        return [(word.start, word.end) for word in found]
    return places_of_words(value, text)


def places_of_words(value: str, text: str) -> list[Place]:
    """Case, accents, spacing and punctuation do not count, nor whether the last word is plural."""
    own = [word.key for word in words_of(value)]
    words, joined, starts, ends = _index(text)
    places = set()
    for last in _inflections(own[-1]) if own else ():
        wanted = [*own[:-1], last]
        for match in re.finditer(re.escape("".join(wanted)), joined):
            if match.start() in starts and match.end() in ends:
                found = words[starts[match.start()] : ends[match.end()] + 1]
                start, end = found[0].start, found[-1].end
                respaced = {word.key for word in found}.symmetric_difference(wanted)
                is_one_phrase = len(_SENTENCE_END.findall(text, start, end)) <= len(re.findall(r"[.!?;\n]", value))
                is_whole = not (text[max(start - 1, 0) : start].isalnum() or text[end : end + 1].isalnum())
                is_joined = not set(" \n'’") & {*value, *text[start:end]}  # as in "U.S."
                if is_whole and is_one_phrase and (is_joined or all(len(key) >= _SHORTEST_PART for key in respaced)):
                    places.add((start, end))
    return sorted(places)


def words_of(text: str) -> list[Word]:
    return _index(text)[0]


def numbers_of(value: str) -> set[float]:
    """What a cell that is only a number can mean. Spreadsheets write 1.200 for two different ones."""
    value = value.strip()
    if re.fullmatch(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?", value):
        return {
            float(value),
            *([float(value.replace(".", ""))] if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", value) else []),
        }
    words = words_of(value)
    is_number = len(words) == 1 and (words[0].start, words[0].end) == (0, len(value))
    return {words[0].number} if is_number and words[0].number is not None else set()


def numbers_in(text: str) -> Iterator[Word]:
    """Those that count or measure something, and are no part of a date, a code or a longer word."""
    dated = {index for (start, end), _ in _dates_in(text) for index in range(start, end)}
    for word in words_of(text):
        before = text[max(word.start - 3, 0) : word.start]
        if word.number is None or word.start in dated or re.search(rf"(?:#\s?|{_LETTER}-?)\Z", before):
            continue
        if re.match(r"0\d", text[word.start : word.end]):
            continue
        if not (suffix := re.match(rf"{_LETTER}+", text[word.end : word.end + 20])):
            yield word
        elif (number := number_in(before[-1:] + text[word.start : word.end] + suffix[0])) is not None:  # "$35m"
            yield word._replace(end=word.end + suffix.end(), number=float(number))


def dates_of(value: str, role: Role) -> set[str]:
    """The calendar values that a cell which is only a date can mean. 03/04/2024 has two."""
    value = re.sub(r"(?<=\d)[T ]\d\d?:\d\d[\d:.+Z-]*(?: ?[AP]M)?$", "", value.strip())
    if role.kind == "date" and re.fullmatch(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?", value):
        return {value}
    whole = [days for place, days in _dates_in(value) if place == (0, len(value))]
    if whole or role.kind != "date":
        return {day for days in whole for day in days if not day.startswith("-")}
    return _days(value)


def _days(text: str) -> set[str]:
    days = set()
    for order in DATE_ORDERS:
        with suppress(ClioError):
            if day := read_date(text, order):
                days.add(day.isoformat())
    return days


def _places_of_date(days: set[str], document: Mapping[str, Any]) -> list[Place]:
    text, written = document["text"], None
    with suppress(ClioError):
        written = read_date(document.get("date"))
    stated = dict(_dates_in(text))
    dated = {index for start, end in stated for index in range(start, end)}
    # A day with no year is not the coded one where the text gives it in another year.
    elsewhen = {f"-{day[5:]}" for own in stated.values() for day in own - days if not day.startswith("-")}
    found = {
        place: {day for day in days if day in own or f"-{day[5:]}" in own - elsewhen} for place, own in stated.items()
    }
    for match in re.finditer(rf"(?<![\w.,$€£]){_YEAR}(?![.,]\d)", text):
        found[match.span()] = days & {match[0]}
    for match in _RELATIVE_TIME.finditer(text) if written else ():
        if match.start() not in dated:
            found[match.span()] = days & set(_meanings(text, match, written))
    return sorted(place for place in found if found[place]) if len(set().union(*found.values())) == 1 else []


def _meanings(text: str, words: re.Match[str], written: date | None) -> Iterator[str | None]:
    """Of an event that has happened, and of a plan."""
    for status in ("happened", "possible"):
        event: Event = {"type": "", "trigger": None, "arguments": [], "status": status}
        event["time"] = {"text": words[0], "start": words.start(), "end": words.end()}
        yield value_of(text, event, written)


@lru_cache(maxsize=64)
def _dates_in(text: str) -> list[tuple[Place, set[str]]]:
    """Each with its readings. One with no year is -MM-DD."""
    found: list[tuple[Place, set[str]]] = []
    taken: set[int] = set()
    for match in (match for form in _DATES for match in form.finditer(text)):
        parts = match.groupdict()
        if taken.isdisjoint(range(*match.span())) and (parts.get("month") != "may" or parts.get("year")):
            taken.update(range(*match.span()))
            if not parts:
                found.append((match.span(), _days(match[0])))
                continue
            month = [name[:3] for name in MONTHS].index(parts["month"][:3].casefold()) + 1
            day = f"-{int(parts['day']):02}" if parts.get("day") else ""
            found.append((match.span(), {f"{parts.get('year') or ''}-{month:02}{day}"}))
    return found


@lru_cache(maxsize=64)
def _index(text: str) -> tuple[list[Word], str, dict[int, int], dict[int, int]]:
    """The words, their keys run together, and which word starts and which ends at each offset in those."""
    words = list(_words(text))
    edges = list(accumulate((len(word.key) for word in words), initial=0))
    starts, ends = ({edge: index for index, edge in enumerate(own)} for own in (edges[:-1], edges[1:]))
    return words, "".join(word.key for word in words), starts, ends


def _words(text: str) -> Iterator[Word]:
    # Of the same length. A line break between two figures parts them.
    plain = re.sub(r"[^\S\n]|(?<!\d)\n|\n(?!\d)", " ", text).replace("’", "'")
    position = 0
    while match := _WORD.search(plain, position):
        start, position = match.span()
        numeral = (match["digits"] or match["spelled"] == "") and read_numeral(plain, start + bool(match["minus"]))
        if numeral and numeral.end >= position and not re.match(r"[.,:/]?\d", plain[numeral.end : numeral.end + 2]):
            number, position = float(-numeral.value if match["minus"] else numeral.value), numeral.end
            yield Word(f"<{number}>", start, position, number)
        elif match["digits"] or match["nobody"]:
            yield Word(f"<{match[0]}>" if match["digits"] else "<0.0>", start, position, None if match["digits"] else 0)
        else:
            letters = unicodedata.normalize("NFKD", match[0]).casefold().replace("&", "and")
            yield Word(
                "".join(one for one in letters if unicodedata.category(one) not in ("Mn", "Cf")), start, position
            )


def _inflections(word: str) -> set[str]:
    """A short word has none, or "it" would be "its"."""
    if not word.isalpha() or len(word) < _SHORTEST_PART:
        return {word}
    stems = {word, word[:-1], word[:-2], f"{word[:-3]}y", f"{word[:-2]}an"}
    singular = {stem for stem in stems if len(stem) >= _SHORTEST_PART and _plural(stem) == word}
    return {word, _plural(word), *singular}


def _plural(word: str) -> str:
    if word.endswith("man"):
        return f"{word[:-2]}en"
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(?:[sxz]|[cs]h|[^aeiou]o)$", word) else f"{word}s"
