"""Each mention with what merging and the table need of its document."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..errors import ClioError, InputError
from ..formats.validation import check_document, quote
from ..model.documents_clio import Document, Event
from ..model.sentences_clio import sentence_spans
from ..values.completion import day_written
from ..values.proper_names import CAPITALISED_RUN, lower_case_words
from ..values.times import MONTHS, WEEKDAYS, value_of
from .fillers import Filler, NameKey, filler_of, name_key
from .terms import WORD, fold, terms_of

_WEEKDAY = re.compile("|".join(WEEKDAYS), re.IGNORECASE)
_LONG_AGO = re.compile(
    r"\b(?:[Ii]n|of|the|an?|[A-Z][a-z]+(?: \d\d?,)?) (?P<year>19\d\d|20\d\d)\b(?! block)"
    r"|\b(?:[Ll]ast (?:year|month)|(?:years?|months?|decades?) (?:ago|earlier)|[Ee]arlier this year)\b"
    rf"|\b(?:[Ii]n|[Ll]ast) (?P<month>{'|'.join(MONTHS).title()})\b"
)
_ANOTHER = re.compile(
    r"\b(?:another|separate|separately|unrelated|similar|previous|earlier|second|third)(?: [\w-]+)? $"
    r"|\b(?:in an? (?:separate|unrelated|second)|in another (?:incident|case|attack)|separately|elsewhere)\b",
    re.IGNORECASE,
)
_SPOKEN = re.compile(r"\b(?:said|says|told \w+|confirmed|announced|reported|identified)(?: (?:on|late|early))? $")
_WITHIN = re.compile(r"(?:,|['’]s(?: [a-z]+){0,3}|,? (?:[a-z-]+ ){0,4}(?:in|of|near|on|off)(?: [a-z]+){0,3}) ")
_ORDINARY_WORD = re.compile(r"\b[a-z]{4}")
_LIST_GOES_ON = re.compile(r",? (?:and|or) [A-Z]")
_OPENING = 1500
_CONTEXT, _CLOSE, _LONG_AGO_DAYS = 250, 30, 45


class Source:
    """A checked document."""

    def __init__(self, document: Document) -> None:
        self.document, self.id, self.text = document, document["id"], document["text"]
        self.written = day_written(document)
        self.sentences = sentence_spans(self.text) if document["events"] else []
        # A headline and the sentence under it say what the document is about.
        has_headline = not self.text[slice(*self.sentences[0])].endswith(".") if self.sentences else False
        self.lead = self.text[: max((end for _, end in self.sentences[: 1 + has_headline]), default=0)][:_OPENING]

    @cached_property
    def opening_names(self) -> list[str]:
        """The terms of the capitalised words and the numbers with which it opens."""
        return terms_of(" ".join(word for word in WORD.findall(self.text, 0, _OPENING) if not word.islower()))

    @cached_property
    def _nested_places(self) -> set[frozenset[str]]:
        nested = set()
        for first, second in pairwise(CAPITALISED_RUN.finditer(self.text)):
            is_list = second.start() - first.end() == len(", ") and _LIST_GOES_ON.match(self.text, second.end())
            if _WITHIN.fullmatch(self.text, first.end(), second.start()) and not is_list:
                nested.add(frozenset(word for run in (first, second) for word in name_key(run[0])[:1]))
        return nested

    @cached_property
    def _lead_words(self) -> set[str]:
        return set(map(fold, WORD.findall(self.lead)))

    def opens_with(self, *names: NameKey) -> bool:
        return all(self._lead_words.issuperset(name) for name in names)

    def nests(self, first: NameKey, second: NameKey) -> bool:
        """Whether it puts one place in the other, as in "Gdansk, Poland"."""
        return {first[0], second[0]} in self._nested_places


@dataclass(eq=False, slots=True)
class Mention:
    source: Source
    event: Event
    sentence: int
    stem: str  # of its trigger
    fillers: tuple[Filler, ...]
    context: tuple[str, ...]  # the terms of its sentence
    neighbours: tuple[str, ...]  # those right beside the trigger
    value: str | None  # of its time
    is_dated_by_speech: bool  # in "died, police said on Monday", the day need not be that of the death
    weekday: str | None
    is_long_ago: bool
    is_another: bool  # "a separate attack"

    @property
    def type(self) -> str:
        return self.event["type"]

    @property
    def status(self) -> str:
        return self.event.get("status") or "happened"


def read_sources(documents: Iterable[Mapping[str, Any]]) -> list[Source]:
    """In the order of their ids, so that nothing later depends on the order in which they came."""
    if isinstance(documents, str | Mapping):
        raise ClioError(f"expected a list of documents with events, not {quote(documents)}")
    sources: dict[str, Source] = {}
    for number, given in enumerate(documents, 1):
        try:
            fields = {"id": number, **given} if isinstance(given, Mapping) else given
            source = Source(check_document(fields, "", None, labelled=True))
        except InputError as error:
            raise ClioError(f"document {number}: {error.cause}") from None
        if sources.setdefault(source.id, source) is not source:
            raise ClioError(f"document {number}: the id {quote(source.id)} is repeated")
    return [sources[name] for name in sorted(sources, key=_natural_order)]


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def position_of(event: Event) -> tuple[int, int]:
    """Of the trigger, or where there is none, of the first argument."""
    span = event["trigger"] or next(iter(event["arguments"]), None)
    return (span["start"], span["end"]) if span else (0, 0)


def mentions_of(source: Source) -> list[Mention]:
    """In the order of the text."""
    text, events = source.text, sorted(source.document["events"], key=lambda one: (position_of(one), one["type"]))
    if not events:
        return []
    sentences, common, lead = source.sentences or [(0, 0)], lower_case_words(text), source.lead
    starts = [start for start, _ in sentences]
    mentions = []
    for event in events:
        start, end = position_of(event)
        sentence = max(bisect_right(starts, start) - 1, 0)
        left, right = max(sentences[sentence][0], start - _CONTEXT), min(sentences[sentence][1], end + _CONTEXT)
        before, after, time = text[left:start], text[end:right], event.get("time")
        value = time and (time["value"] if "value" in time else value_of(text, event, source.written))
        weekday = time and not value and _WEEKDAY.search(time["text"])
        speech = time and _SPOKEN.search(text, max(time["start"] - _CLOSE, 0), time["start"])
        clause = time["text"] if time and (weekday or value) else text[left:right]
        fillers = [filler_of(text, argument, common) for argument in event["arguments"]]
        if text[start:end][:1].isupper() and not _ORDINARY_WORD.search(text, left, right):
            # In such a headline, a capital marks a name only if the article has it again.
            rest = text[right : right + _OPENING]
            fillers = [one if one.text in rest else one._replace(is_sure=False) for one in fillers]
        mentions.append(
            Mention(
                source,
                event,
                sentence,
                stem=next(iter(terms_of(text[start:end])), fold(text[start:end])),
                fillers=tuple(fillers),
                context=tuple(dict.fromkeys(terms_of(f"{before} {after}"))),
                neighbours=(*terms_of(before[-_CLOSE:])[-2:], *terms_of(after[:_CLOSE])[:2]),
                value=value or None,
                is_dated_by_speech=bool(speech and speech.start() != start),
                weekday=weekday[0].casefold() if weekday else None,
                is_long_ago=start >= len(lead) and _is_long_ago(clause, value or None, source.written, lead),
                is_another=bool(_ANOTHER.search(before[-80:])),
            )
        )
    return mentions


def _is_long_ago(words: str, value: str | None, written: date | None, lead: str) -> bool:
    """Whether a mention seems to be the background to a document with this lead."""
    if value and written:
        is_earlier = value < date.fromordinal(max(written.toordinal() - _LONG_AGO_DAYS, 1)).isoformat()[: len(value)]
        return is_earlier and not _LONG_AGO.search(lead)
    if value:
        return value[:4] not in lead
    cue = _LONG_AGO.search(words)
    if not cue or (written and (cue["year"] == str(written.year) or cue["month"] == MONTHS[written.month - 1].title())):
        return False
    return (cue["year"] or cue["month"] or cue[0]) not in lead
