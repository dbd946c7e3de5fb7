"""An argument's `name`: the span that names the "he", "the suspect" or "Moss" in it. None where the text is unclear."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter

from ..model.documents_clio import Argument, Span, span_of
from ..model.sentences_clio import sentence_spans
from .antecedents import REACH, Candidate, most_salient
from .descriptions import AGE, Description, age_of, find_descriptions, head_noun
from .proper_names import Bearer, Name, find_names, gender_of
from .vocabulary import (
    COMPANY_NOUNS,
    FUNCTION_WORDS,
    GROUP_NOUNS,
    PERSON_NOUNS,
    PLACE_SCALES,
    PREPOSITIONS,
    PRONOUNS,
    SHORT_TITLES,
)

_MODIFIERS = rf"(?:(?!(?:{'|'.join(sorted(FUNCTION_WORDS))}) )[\w-]+ ){{0,3}}"
_DETERMINED = re.compile(rf"\b(?P<article>the|an?|this|that|another) {_MODIFIERS}$", re.IGNORECASE)
_SOMEONE = re.compile(
    rf"\b(?:[Tt]he|[Aa]n?|[Aa]nother|[Hh]is|[Hh]er|[Tt]heir|[Oo]ne) {_MODIFIERS}"
    rf"(?P<noun>{'|'.join(sorted(PERSON_NOUNS - SHORT_TITLES))})\b(?!,? [A-Z])"
)
_ANOTHER = re.compile(r"\b(?:another|other|second|third|two|three|both|several) (?:[\w-]+ )?([a-z]+)\b", re.IGNORECASE)
_RESTRICTED = re.compile(r" (?:of|who|that)\b")
_BEFORE_RELATIVE = re.compile(r"(?:, \d\d?)?,? $")
# As in "the Bogside area" and "the Red Dawn militant group". "A Leeds company" has another name.
_NAMED_IN_FRONT = frozenset(
    ["group", "organisation", "organization", "party", "area", "province", "region", "district"]
)
_IN_FRONT = re.compile(r"[\"”]? (?:(?:militant|terrorist|terror|rebel|separatist|political) )?")
_SUBJECT = re.compile(r"\b(?:[Hh]e|[Ss]he)\b")
_PEOPLE = re.compile(r"(?:ans|ians?|ican|ese|ish|ists|ers|ors)$")
_LONGEST_PHRASE, _LONGEST_CHAIN = 300, 3


class NameFinder:
    """For one text, which it reads when first asked."""

    def __init__(self, text: str) -> None:
        self.text = text

    def name_of(self, argument: Argument) -> Span | None:
        start, end = argument["start"], argument["end"]
        if not (bearer := self.bearer_of(argument)):
            return None
        fullest = bearer.uses[0].words
        if any(name.words == fullest for name in self.names_within(start, end)) and self._is_bare_name(start, end):
            return None
        use = next((use for use in bearer.uses if use.words == fullest and not start <= use.start < end), None)
        return span_of(self.text, use.start, use.end) if use else None

    def bearer_of(self, argument: Argument) -> Bearer | None:
        """Whom the argument names or stands for."""
        start, end = argument["start"], argument["end"]
        words = self.text[start : min(end, start + _LONGEST_PHRASE)]
        if words.casefold() in PRONOUNS and not (words.isupper() and len(words) > 1):
            return self._of_pronoun(start, end)
        if not (head := re.fullmatch("[A-Z]{2,}", words) or head_noun(words)) or " and " in words:
            return None
        index = bisect_right(self._names, start + head.start(), key=attrgetter("start")) - 1
        if index >= 0 and self._names[index].end >= start + head.end():
            name = self._names[index]  # the argument may be only a part of it, as "Boston" is of "Boston Marathon"
            is_whole = name.start >= start and name.end <= end + 1
            return name.bearer if is_whole and (name.bearer.kind != "place" or name.start == start) else None
        return self._of_description(start + head.start(), start + head.end())

    def names_within(self, start: int, end: int) -> list[Name]:
        first, last = (bisect_left(self._names, position, key=attrgetter("start")) for position in (start, end))
        return self._names[first:last]

    def _is_bare_name(self, start: int, end: int) -> bool:
        return len(self.text[start:end].removeprefix("the ").removeprefix("The ").split()) <= len(
            self.names_within(start, end)[0].words
        )

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [start for start, _ in sentence_spans(self.text)]

    @cached_property
    def _names(self) -> list[Name]:
        return find_names(self.text)

    @cached_property
    def _descriptions(self) -> dict[int, Description]:
        found = {one.start: one for name in self._names for one in find_descriptions(self.text, name)}
        for description in found.values():
            bearer = description.name.bearer
            if description.noun in PERSON_NOUNS and bearer.kind in (None, "person"):
                bearer.kind, bearer.gender = "person", bearer.gender or gender_of(description.noun)
            elif description.noun in COMPANY_NOUNS and bearer.kind is None:
                bearer.kind = "company"
        return found

    @cached_property
    def _by_noun(self) -> dict[str, dict[Bearer, bool]]:
        """Those whom each noun describes, and whether the text identifies them as such."""
        described: dict[str, dict[Bearer, bool]] = defaultdict(dict)
        for noun, _, name, identifies in self._descriptions.values():
            described[noun][name.bearer] = identifies or described[noun].get(name.bearer, False)
        for name in self._names:
            if (
                len(name.words) > 1 and name.bearer.kind == "thing" and name.words[-1] not in PLACE_SCALES["street"]
            ):  # "the hospital" is "Mercy Hospital"
                described[name.words[-1]].setdefault(name.bearer, False)
        return described

    @cached_property
    def _by_age(self) -> dict[str | None, set[Bearer]]:
        aged = defaultdict(set)
        for name in self._names:
            aged[age_of(self.text, name)].add(name.bearer)
        return aged

    @cached_property
    def _repeated_nouns(self) -> set[str]:
        """Those of which the text has more than one."""
        return {re.sub(r"men$", "man", noun).removesuffix("s") for noun in _ANOTHER.findall(self.text)}

    def _of_description(self, start: int, end: int) -> Bearer | None:
        if beside := self._descriptions.get(start):
            return beside.name.bearer
        noun = self.text[start:end].casefold()
        for name in self.names_within(start - 60, start)[-1:] if noun in _NAMED_IN_FRONT else ():
            if _IN_FRONT.fullmatch(self.text, name.end, start) and not _PEOPLE.search(name.words[-1]):
                is_area = noun not in GROUP_NOUNS and name.end + 1 == start
                return name.bearer if is_area or (len(name.words) > 1 and name.bearer.kind != "place") else None
        determined = _DETERMINED.search(self.text[max(start - 60, 0) : start])
        if age := AGE.search(f"{determined[0] if determined else ''}{noun}"):
            aged = [one for one in self._by_age[age[1]] if gender_of(noun) in (None, one.gender or gender_of(noun))]
            if aged and (noun in PERSON_NOUNS or noun.endswith("old")):
                return aged[0] if len(aged) == 1 and noun not in self._repeated_nouns else None
        if not determined or noun in self._repeated_nouns or _RESTRICTED.match(self.text, end):
            return None
        is_definite = determined["article"].casefold() in ("the", "this", "that")
        if noun in COMPANY_NOUNS and is_definite and len(self._by_noun[noun]) != 1:
            return self._company(start - len(determined[0]), end)
        if len(self._by_noun[noun]) != 1:
            return None
        [(bearer, identified)] = self._by_noun[noun].items()
        if age and any(bearer in own for other, own in self._by_age.items() if other not in (None, age[1])):
            return None
        is_known = is_definite and min(use.start for use in bearer.uses[:20]) < start
        return bearer if is_known or (identified and noun in PERSON_NOUNS) else None

    def _of_pronoun(self, start: int, end: int) -> Bearer | None:
        pronoun = self.text[start:end].casefold()
        if pronoun in ("who", "whom", "whose", "which", "that"):
            return self._of_relative(start)
        if pronoun in ("it", "its"):
            return self._company(start, end, reach=120)
        return self._person(start, end, gender) if (gender := gender_of(pronoun)) else None

    def _of_relative(self, start: int) -> Bearer | None:
        before = self.text[max(start - 40, 0) : start]
        if not (gap := _BEFORE_RELATIVE.search(before)):
            return None
        end = start - len(gap[0])
        for name in self.names_within(end - 60, end)[-1:]:
            if name.end == end:  # in "a nurse from Leeds, who", it is not Leeds
                is_attached = name.title in ("of", "from", "in", "at", "the") and self.text.startswith("who", start)
                return None if is_attached and name.bearer.kind != "person" else name.bearer
        noun = re.search(r"\w+$", before[: gap.start()])
        return self._of_description(end - len(noun[0]), end) if noun else None

    def _company(self, start: int, end: int, reach: int = REACH) -> Bearer | None:
        self._descriptions  # noqa: B018  They show the kinds of some bearers.
        names = [name for name in self.names_within(start - reach, start) if name.bearer.kind in ("company", None)]
        found = most_salient(self.text, self._sentence_starts, start, end, [self._candidate(name) for name in names])
        if not isinstance(found, Bearer):
            return None
        return found if found.kind or (reach == REACH and len(found.uses[0].words) == 1 < len(found.uses)) else None

    def _person(self, start: int, end: int, gender: str, depth: int = 0) -> Bearer | None:
        first, candidates = max(start - REACH, 0), []
        for match in _SOMEONE.finditer(self.text, first, start):
            if gender_of(match["noun"]) in (None, gender) and match.start("noun") not in self._descriptions:
                candidates.append(Candidate(*match.span(), self._of_description(*match.span("noun")) or match["noun"]))
        for name in self.names_within(first, start):
            bearer = name.bearer
            if bearer.kind in ("person", None) and (bearer.gender or self._genders.get(bearer)) in (None, gender):
                candidates += [self._candidate(name)] if self._may_be_person(bearer) else []
        # The last "she" stands in for whomever it means, known or not.
        for match in [one for one in _SUBJECT.finditer(self.text, first, start) if gender_of(one[0].lower()) == gender][
            -1:
        ]:
            meant = self._person(*match.span(), gender, depth + 1) if depth < _LONGEST_CHAIN else None
            candidates.append(Candidate(*match.span(), meant or match[0]))
        found = most_salient(self.text, self._sentence_starts, start, end, candidates)
        return found if isinstance(found, Bearer) else None

    def _may_be_person(self, bearer: Bearer) -> bool:
        """A single word that nothing marks as a person's name is as often a people or a place."""
        use = bearer.uses[0]
        return (
            bool(bearer.kind) or len(use.words) > 1 or not (use.title in PREPOSITIONS or _PEOPLE.search(use.words[0]))
        )

    @cached_property
    def _genders(self) -> dict[Bearer, str | None]:
        """From a pronoun that follows closely, with nobody in between: "Moss said she"."""
        seen = defaultdict(set)
        for name in self._names:
            close = re.compile(r"(?: [a-z]+){1,2} (he|she|his|himself|herself)\b").match(self.text, name.end)
            if close:
                seen[name.bearer].add(gender_of(close[1]))
        return {bearer: own.pop() for bearer, own in seen.items() if len(own) == 1}

    def _candidate(self, name: Name) -> Candidate:
        start = name.title_start
        if name.title in PERSON_NOUNS | COMPANY_NOUNS:  # the phrase begins with its article
            lead = re.search(
                rf"(?:\b(?:[Tt]he|[Hh]is|[Hh]er) {_MODIFIERS})?(?:{name.title} )?$",
                self.text[max(start - 50, 0) : start],
            )
            start -= len(lead[0]) if lead else 0
        return Candidate(start, name.end, name.bearer)
