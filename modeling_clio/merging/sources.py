"""The documents that are merged: their names, and which of them are copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..errors import ClioError, InputError
from ..formats.validation import check_document, quote
from ..model.documents_clio import Document
from ..model.sentences_clio import sentence_spans
from ..values.completion import day_written
from ..values.names import name_spans
from ..values.times import value_of
from .terms import WORD, NameKey, fold, is_generic, name_key

_WITHIN = re.compile(r"(?:,|['’]s(?: [a-z]+){0,3}|,? (?:[a-z-]+ ){0,4}(?:in|of|near|on|off)(?: [a-z]+){0,3}) ")
_LIST_GOES_ON = re.compile(r",? (?:and|or) [A-Z]")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n=—][\s\"“”'’)]*|[\"“]\s*)$")
_ORDINARY_WORD = re.compile(r"\b[a-z]{4}")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = re.compile(rf"\b(?:{_MONTH} \d\d?|\d\d? {_MONTH})\b")
_SUM = re.compile(r"[$€£¥₹]\d+(?:[.,]\d+)*")
_OPENING = 1500
_COPY_SHARE, _COPY_DAYS, _MOST_ORIGINALS = 0.8, 14, 8


class Source:
    """A checked document. `original` is the first one with its text."""

    def __init__(self, document: Document) -> None:
        self.document, self.id, self.text = document, document["id"], document["text"]
        self.written, self.original = day_written(document), self
        self.sentences = sentence_spans(self.text) if document["events"] else []
        # A headline and the sentence under it say what the document is about.
        has_headline = not self.text[slice(*self.sentences[0])].endswith(".") if self.sentences else False
        self.lead = self.text[: max((end for _, end in self.sentences[: 1 + has_headline]), default=0)][:_OPENING]

    @property
    def order(self) -> tuple[date, str]:
        """By its content, since an id may be only a line's number."""
        return self.written or date.min, self.text

    @cached_property
    def words(self) -> set[str]:
        """As they are written."""
        return set(WORD.findall(self.text))

    def capital_counts(self, start: int) -> bool:
        """A capital says nothing at the start of a sentence, or in a headline that has one on every word."""
        before, after = self.text[max(start - 80, 0) : start], self.text[start : start + 80]
        line = before.rpartition("\n")[2] + after.partition("\n")[0]
        return not _OPENS_SENTENCE.search(before) and bool(_ORDINARY_WORD.search(line))

    @cached_property
    def _name_spans(self) -> list[tuple[int, int]]:
        return list(name_spans(self.text))

    @cached_property
    def capitalised(self) -> set[str]:
        """The words that have a capital where it counts."""
        counting = (
            self.text[start:end].split()[not self.capital_counts(start) :]
            for start, end in self._name_spans
            if self.capital_counts(start) or self.capital_counts(end)
        )
        return {word for words in counting for word in name_key(" ".join(words))}

    @cached_property
    def names(self) -> list[NameKey]:
        """Those with which it opens."""
        keys = (name_key(self.text[start:end]) for start, end in self._name_spans if start < _OPENING)
        return [key for key in dict.fromkeys(keys) if key and key[-1] in self.capitalised]

    @cached_property
    def name_words(self) -> set[str]:
        return {word for name in self.names for word in name if word in self.capitalised and not is_generic(word)}

    @cached_property
    def marks(self) -> set[str]:
        """Its words and its sums of money."""
        return {*map(fold, self.words), *_SUM.findall(self.text)}

    @cached_property
    def lead_marks(self) -> set[str]:
        return self.name_words & self._lead_words | {*_SUM.findall(self.lead)}

    @cached_property
    def days_named(self) -> set[str]:
        """Such as "May 9", in its lead."""
        return {" ".join(sorted(day.lower().split())) for day in _DAY.findall(self.lead)}

    @cached_property
    def _nested_places(self) -> set[frozenset[str]]:
        nested = set()
        for first, second in pairwise(self._name_spans):
            is_list = second[0] - first[1] == len(", ") and _LIST_GOES_ON.match(self.text, second[1])
            if _WITHIN.fullmatch(self.text, first[1], second[0]) and not is_list:
                nested.add(
                    frozenset(word for span in (first, second) for word in name_key(self.text[slice(*span)])[:1])
                )
        return nested

    @cached_property
    def _lead_words(self) -> set[str]:
        return set(map(fold, WORD.findall(self.lead)))

    def opens_with(self, *names: NameKey) -> bool:
        return all(self._lead_words.issuperset(name) for name in names)

    def nests(self, first: NameKey, second: NameKey) -> bool:
        """Whether it puts one place in the other, as in "Gdansk, Poland"."""
        return {first[0], second[0]} in self._nested_places


def read_sources(documents: Iterable[Mapping[str, Any]]) -> list[Source]:
    """In the order of their ids."""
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


def link_copies(sources: list[Source]) -> None:
    """A text that is published again takes its original's day, so that "yesterday" means one day in both."""
    originals: dict[frozenset[str], list[Source]] = defaultdict(list)
    for source in sorted(sources, key=lambda one: one.order):
        events = source.document["events"]
        if events and not any(event.get("row", {}).get("per") for event in events):
            alike = originals[
                frozenset(
                    span["text"]
                    for one in events
                    for span in [one["trigger"], one.get("time"), *one["arguments"]]
                    if span
                )
            ]
            if original := next((one for one in alike[-_MOST_ORIGINALS:] if _is_copy(one, source)), None):
                _take_day(source, original)
            else:
                alike.append(source)


def _is_copy(first: Source, second: Source) -> bool:
    """The longer may add a byline, but may change no name and no number."""
    if first.written and second.written and (second.written - first.written).days > _COPY_DAYS:
        return False
    short, full = sorted((WORD.findall(one.text) for one in (first, second)), key=len)
    own, other = set(pairwise(short)), set(pairwise(full))
    return len(own & other) > _COPY_SHARE * len(own) and all(word.islower() for word in Counter(short) - Counter(full))


def _take_day(copy: Source, original: Source) -> None:
    copy.original = original
    if not original.written:
        return
    for event in copy.document["events"]:
        row: Any = event.get("row", {"cells": []})
        answers = [one for cell in row["cells"] for one in cell["values"] + cell["alternatives"]]
        for time in filter(None, [event.get("time"), row.get("time"), *answers]):
            if time.get("value") and time["value"] == value_of(copy.text, {**event, "time": time}, copy.written):
                del time["value"]
    copy.written = original.written
