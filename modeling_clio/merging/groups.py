"""Mentions that are taken to be one event, and what they say of it together."""

import math
from collections import Counter, defaultdict
from functools import cached_property

from .fillers import NameKey, scale_of
from .mentions import Mention
from .sources import Source

Vector = dict[str, float]

_MOST_TERMS, _MOST_NAMES, _MOST_SOURCES = 40, 20, 5  # so that a comparison costs no more as a group grows
_LEAST_SHARE = 0.3


class Group:
    def __init__(self, mentions: list[Mention], story: int = 0) -> None:
        self.mentions, self.story = mentions, story
        self.stems = _unit_vector([mention.stem for mention in mentions])
        self.sources = {mention.source for mention in mentions}
        self.sentences = {(mention.source, mention.sentence) for mention in mentions}
        self.statuses = {mention.status or "happened" for mention in mentions}
        dated = [mention for mention in mentions if not mention.is_dated_by_speech]
        values = {mention.value for mention in dated if mention.value}
        self.dates = values - {value[:length] for value in values for length in (4, 7) if length < len(value)}
        self.weekdays = {mention.weekday for mention in dated if mention.weekday}
        self.is_long_ago = 2 * sum(mention.is_long_ago for mention in mentions) >= len(mentions)
        self.is_another = 2 * sum(mention.is_another for mention in mentions) >= len(mentions)
        self.lead_share = sum(mention.sentence < 2 for mention in mentions) / len(mentions)
        self.numbers: dict[str, set[int | float]] = {}
        rivals: dict[tuple[str, str | None], list[NameKey]] = defaultdict(list)
        participants: list[NameKey] = []
        places: list[NameKey] = []
        for filler in (filler for mention in mentions for filler in mention.fillers):
            if filler.number is not None:
                self.numbers.setdefault(filler.role, set()).add(filler.number)
            (places if filler.is_place else participants).extend(filler.names)
            for name in filler.names if filler.is_sure else ():
                scale = scale_of(name) if filler.is_place else None
                if not filler.identity or name == filler.identity or scale != scale_of(filler.identity):
                    rivals[filler.role, scale].append(name)
        self.participants, self.places = _fullest(participants), _fullest(places)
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
    def neighbours(self) -> Vector:
        return _unit_vector([term for mention in self.mentions for term in mention.neighbours])

    @cached_property
    def subject(self) -> Vector:
        return _unit_vector([term for source in self.sources for term in source.opening_names])

    @cached_property
    def first_sources(self) -> list[Source]:
        return list(dict.fromkeys(mention.source for mention in self.mentions))[:_MOST_SOURCES]

    @cached_property
    def days_written(self) -> list[int]:
        """The first and the last, as ordinals."""
        days = sorted(source.written.toordinal() for source in self.sources if source.written)
        return days[:1] + days[-1:]


def _fullest(names: list[NameKey]) -> list[NameKey]:
    """The commonest first, and without short forms: "Moss" must not join Ada Moss to Piet Moss."""
    if len(names) < 2:
        return names
    ranked = [name for name, _ in Counter(names).most_common(_MOST_NAMES)]
    return [name for name in ranked if not any(set(name) < set(other) for other in ranked)]


def _unit_vector(terms: list[str]) -> Vector:
    if len(terms) <= _MOST_TERMS and len(own := dict.fromkeys(terms, len(terms) and len(terms) ** -0.5)) == len(terms):
        return own
    counts = Counter(terms).most_common()[:_MOST_TERMS]
    length = math.hypot(*[count for _, count in counts])
    return {term: count / length for term, count in counts}


def cosine(first: Vector, second: Vector) -> float:
    shared = first.keys() & second.keys()
    return math.fsum([first[term] * second[term] for term in shared]) if shared else 0.0
