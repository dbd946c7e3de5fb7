"""Accounts that are taken to be one event, and what they say of it together."""

import math
import re
from collections import Counter, defaultdict
from functools import cached_property

from .accounts import Account
from .terms import NameKey, scale_of

Vector = dict[str, float]

_WEEKDAY = re.compile("(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_MOST_TERMS, _MOST_NAMES, _MOST_SOURCES = 40, 20, 5  # so that a comparison costs no more as a group grows
_LEAST_SHARE = 0.3


class Group:
    def __init__(self, accounts: list[Account]) -> None:
        self.accounts = accounts
        self.mentions = mentions = [mention for account in accounts for mention in account.mentions]
        self.stems = _unit_vector([mention.stem for mention in mentions])
        self.sources = {account.source for account in accounts}
        self.read_in = {account.source for account in accounts if account.is_read}
        self.first_sources = list(dict.fromkeys(account.source for account in accounts))[:_MOST_SOURCES]
        self.days_written = sorted({one.written for one in self.sources if one.written})
        self.statuses = {account.status for account in accounts if account.status}
        times = [time for account in accounts for time in account.times]
        values = {value for _, value in times if value}
        self.dates = values - {value[:length] for value in values for length in (4, 7) if length < len(value)}
        self.weekdays = {day for words, value in times if not value for day in _WEEKDAY.findall(words.lower())}
        self.is_long_ago = 2 * sum(mention.is_long_ago for mention in mentions) >= len(mentions)
        self.is_another = 2 * sum(mention.is_another for mention in mentions) >= len(mentions)
        self.is_crowded = any(mention.is_crowded for mention in mentions)
        self.lead_share = sum(mention.sentence < 2 for mention in mentions) / len(mentions)
        self.numbers: dict[str, set[int | float]] = defaultdict(set)
        rivals: dict[tuple[str, str | None], list[NameKey]] = defaultdict(list)
        participants: list[NameKey] = []
        places: list[NameKey] = []
        bare: list[NameKey] = []
        for filler in (filler for account in accounts for filler in account.fillers):
            if filler.number is not None:
                self.numbers[filler.role].add(filler.number)
            if filler.is_bare_word:
                bare.append((filler.text,))
            (places if filler.is_place else participants).extend(filler.names)
            for name in filler.names if filler.is_sure else ():
                scale = scale_of(name) if filler.is_place else None
                if not filler.identity or name == filler.identity or scale != scale_of(filler.identity):
                    rivals[filler.role, scale].append(name)
        self.participants, self.places = _fullest(participants), _fullest(places)
        self.actors = self.participants or _fullest(bare)
        # By role, and by a place's scale. Among many places, one that a stray mention gives rules nothing out.
        self.sure_names = {
            (role, scale): _fullest(names)
            for (role, scale), names in rivals.items()
            if not scale or len(names) >= _LEAST_SHARE * len(places)
        }

    @cached_property
    def context(self) -> Vector:
        return _unit_vector([term for mention in self.mentions for term in mention.context])

    @cached_property
    def sentences(self) -> set[tuple[str, int]]:
        return {(mention.source.id, mention.sentence) for mention in self.mentions}

    @cached_property
    def wording(self) -> set[tuple[object, ...]]:
        """What its mentions share with those in a copy of their text."""
        return {
            (one.source.original, one.stem, one.context[-3:], *(own.text for own in one.fillers))
            for one in self.mentions
        }


def _fullest(names: list[NameKey]) -> list[NameKey]:
    """The commonest first, and without short forms: "Moss" must not join Ada Moss to Piet Moss."""
    if len(names) < 2:
        return names
    ranked = [name for name, _ in Counter(names).most_common(_MOST_NAMES)]
    return [name for name in ranked if not any(set(name) < set(other) for other in ranked)]


def _unit_vector(terms: list[str]) -> Vector:
    counts = Counter(terms).most_common()[:_MOST_TERMS]
    length = math.hypot(*[count for _, count in counts])
    return {term: count / length for term, count in counts}


def cosine(first: Vector, second: Vector) -> float:
    return math.fsum(first[term] * second[term] for term in first.keys() & second.keys())
