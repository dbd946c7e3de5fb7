"""The documents that are merged, checked and in a fixed order."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..errors import ClioError, InputError
from ..formats.validation import check_document, quote
from ..model.documents_clio import Document
from ..model.sentences_clio import sentence_spans
from ..values.completion import complete_row, day_written
from ..values.proper_names import CAPITALISED_RUN, lower_case_words
from .terms import WORD, fold, terms_of

NameKey = tuple[str, ...]
_WITHIN = re.compile(r"(?:,|['’]s(?: [a-z]+){0,3}|,? (?:[a-z-]+ ){0,4}(?:in|of|near|on|off)(?: [a-z]+){0,3}) ")
_ORDINARY_WORD = re.compile(r"\b[a-z]{4}")
_LIST_GOES_ON = re.compile(r",? (?:and|or) [A-Z]")
_OPENING = 1500


class Source:
    """A checked document."""

    def __init__(self, document: Document) -> None:
        self.document, self.id, self.text = document, document["id"], document["text"]
        self.written = day_written(document)
        for event in document["events"]:
            if "row" in event:
                event["row"] = complete_row(self.text, event, self.written)
        self.lower_case_words = lower_case_words(self.text) if document["events"] else set()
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
                nested.add(frozenset(word for run in (first, second) for word in [fold(run[0].split()[0])]))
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
