"""Names, as their capitals show them, and an argument's `name`: the span elsewhere that names it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ..model.documents_clio import Argument, Span, span_of
from .vocabulary import CALENDAR, FUNCTION_WORDS, PRONOUNS

_UPPER = "[" + "".join(chr(code) for code in range(0x41, 0x530) if chr(code).isupper()) + "]"
# Such as "U.S.", "St.", "O'Neill", "eBay", "3M" and "al-Amin".
_WORD = rf"(?:(?:{_UPPER}\.)+|(?:St|Mt|Mrs?|Ms|Dr)\.|(?:[a-z0-9]{{1,6}}|[ae]l-)?{_UPPER}\w*(?:['’&-]{_UPPER}\w*)*)"
_RUN = re.compile(rf"(?<![\w.,$€£-]){_WORD}(?:[^\S\n](?:(?:of|de|del|da|di|van|von|bin|&) )?{_WORD}){{0,11}}")
_DESCRIPTION = re.compile(r"(?:[Tt]he|[Aa]n?) [a-z0-9 -]+")
_SET_OFF = re.compile(r"(?:,? (?:identified|named) as|,) ")
_BEFORE_PLACE = re.compile(r"\b(?:in|at|near|the|an?) $", re.IGNORECASE)


def name_spans(text: str) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words, cut at those that are no part of a name, as in "On Friday Ada Moss"."""
    for run in _RUN.finditer(text):
        start = end = None
        for word in re.compile(r"\S+").finditer(text, *run.span()):
            plain = word[0].casefold()
            if plain in CALENDAR or (plain in FUNCTION_WORDS and word[0].istitle()):
                yield from [(start, end)] if start is not None and end else ()
                start = None
            elif not word[0].islower():
                start, end = word.start() if start is None else start, word.end()
        yield from [(start, end)] if start is not None and end else ()


class NameFinder:
    """For one text, which it reads when first asked."""

    def __init__(self, text: str) -> None:
        self.text = text

    def name_of(self, argument: Argument, cell: list[Span]) -> Span | None:
        """For "the suspect, Ada Moss" and "Moss", and for "she" or "the company" if the reader's `cell` is a name."""
        phrase = argument.get("phrase") or argument
        words, start, end = phrase["text"], phrase["start"], phrase["end"]
        if _DESCRIPTION.fullmatch(words) and (gap := _SET_OFF.match(self.text, end)):
            stop = self._ends.get(gap.end())
            if stop and self.text[stop : stop + 1] in ",.":
                return span_of(self.text, gap.end(), stop)
        if words.casefold() in PRONOUNS or re.fullmatch(r"[Tt]he [a-z]+", words):
            is_name = len(cell) == 1 and self._ends.get(cell[0]["start"]) == cell[0]["end"]
            return span_of(self.text, cell[0]["start"], cell[0]["end"]) if is_name else None
        full = self._full_names.get(words) if self._ends.get(start) == end else None
        return span_of(self.text, *full) if full else None

    @cached_property
    def _ends(self) -> dict[int, int]:
        return dict(name_spans(self.text))

    @cached_property
    def _full_names(self) -> dict[str, tuple[int, int]]:
        """By surname: the last word of one name, which stands alone only after it, and never as a place does."""
        names: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
        others = set()
        for start, end in self._ends.items():
            *given, last = self.text[start:end].split(" ")
            if given and given[-1].istitle() and last[1:] != last[1:].upper():
                names[last].setdefault(given[-1], (end - len(f"{given[-1]} {last}"), end))
            elif not given and (last not in names or _BEFORE_PLACE.search(self.text, max(start - 6, 0), start)):
                others.add(last)
        return {last: [*own.values()][0] for last, own in names.items() if len(own) == 1 and last not in others}
