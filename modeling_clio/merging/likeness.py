"""Whether two groups of mentions, of one type, are one event: what rules it out, and the odds where nothing does."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple

from ..values.dates import values_agree
from ..values.vocabulary import LIKE_WORDS
from .fillers import NameKey, names_agree
from .groups import Group, cosine
from .terms import term_of

# Log odds for a broad type, in the order of `broad_features`. `benchmarks/records_fit.py` fits them on ECB+ train.
BROAD_WEIGHTS = (-4.95, 4.04, 2.77, 3.2, 1.13, 2.3, 1.4, 1.41, -2.6, 0.19, -1.53, 0.09, -0.33, -0.27)
_BROAD_LEAN = 0.4  # towards joining, as average link is cautious; chosen on ECB+ dev

_SPEECH = frozenset(map(term_of, ["said", "says", "tell", "report", "according", "add"])) | {
    "said",
    "says",
    "according",
}
_LIKE_STEMS = {pair for line in LIKE_WORDS for pair in permutations(map(term_of, line.split()), 2)}
_FAR_APART_DAYS = 60


class Scorer(NamedTuple):
    odds: Callable[[Group, Group], float]
    order: Callable[[Group], Any]  # a key by which likely matches lie side by side
    fewest_at_once: int = 16  # of a long list, in that order


def conflict(first: Group, second: Group) -> bool:
    """A denial, or two dates, places or names that cannot both be right."""
    if ("negated" in first.statuses) != ("negated" in second.statuses):
        return True
    if first.dates and second.dates and not _share_date(first, second):
        return True
    if _weekdays_differ(first, second) and len(first.sources | second.sources) == 1:
        return True
    for role, scale in first.sure_names.keys() & second.sure_names.keys():
        own, other = first.sure_names[role, scale], second.sure_names[role, scale]
        if not _shared_names(own, other) and not (scale and _may_be_one_place(first, second, own, other)):
            return True
    return False


def _may_be_one_place(first: Group, second: Group, own: list[NameKey], other: list[NameKey]) -> bool:
    """Whether a text puts one place in the other. Between documents, it is enough that one opens with both."""
    if _shared_names(own, second.places) or _shared_names(other, first.places):
        return True
    is_across = first.sources.isdisjoint(second.sources)
    return any(
        source.nests(*pair) or (is_across and source.opens_with(*pair))
        for source in first.first_sources + second.first_sources
        for pair in product(own, other)
    )


def _weekdays_differ(first: Group, second: Group) -> bool:
    """In undated documents. Between two of them, that may be only a matter of time zones."""
    return bool(first.weekdays and second.weekdays) and first.weekdays.isdisjoint(second.weekdays)


def _share_date(first: Group, second: Group) -> bool:
    return first.dates == second.dates or any(values_agree(one, other) for one in first.dates for other in second.dates)


def _shared_names(first: list[NameKey], second: list[NameKey]) -> int:
    if first == second:
        return len(first)
    return sum(any(names_agree(name, other) for other in second) for name in first)


def _agreement(first: Group, second: Group) -> float:
    """The log odds that shared names, numbers and dates add."""
    odds = 0.0
    if first.participants and second.participants:
        sides = (first.participants, second.participants)
        odds += 2.2 * min(_shared_names(*sides), _shared_names(*sides[::-1]), 2)
    if first.places and second.places and _shared_names(first.places, second.places):
        odds += 1.0
    if first.dates and second.dates:
        odds += 1.2 if any(len(value) > 7 for value in first.dates & second.dates) else 0.6
    roles = first.numbers.keys() & second.numbers.keys()
    if roles and any(number > 2 for role in roles for number in first.numbers[role] & second.numbers[role]):
        odds += 2.0
    return odds


def narrow_odds(first: Group, second: Group) -> float:
    """For a type such as Layoff, of which a story mostly has one event. The weights are set, not fitted."""
    odds = _agreement(first, second) + 1.5 * cosine(first.context, second.context)
    odds += 0.6 + 0.3 * cosine(first.stems, second.stems) + 0.2 * (first.lead_share + second.lead_share)
    in_one_document = not first.sources.isdisjoint(second.sources)
    if in_one_document and not first.sentences.isdisjoint(second.sentences):
        odds += 0.5
    if first.is_long_ago != second.is_long_ago:
        odds -= 4.0 if first.weekdays or second.weekdays else 3.0
    if _weekdays_differ(first, second):
        odds -= 6.0
    if first.is_another != second.is_another:
        odds -= 2.5
    if first.statuses.isdisjoint(second.statuses):
        odds -= 1.5
    roles = first.numbers.keys() & second.numbers.keys()
    if in_one_document and any(first.numbers[role].isdisjoint(second.numbers[role]) for role in roles):
        odds -= 1.0
    if _written_far_apart(first, second) and not (first.dates and second.dates):
        odds -= 4.0
    return odds


def _written_far_apart(first: Group, second: Group) -> bool:
    if not (first.days_written and second.days_written):
        return False
    (earliest, latest), (other_earliest, other_latest) = first.days_written, second.days_written
    return max(earliest - other_latest, other_earliest - latest) > _FAR_APART_DAYS


def odds_across_stories(first: Group, second: Group) -> float:
    """Documents on different subjects speak of one event only if they agree on a name and on more."""
    if first.story == second.story or _weekdays_differ(first, second) or first.statuses.isdisjoint(second.statuses):
        return -math.inf
    return (
        _agreement(first, second)
        - 4.0
        - 2.0 * (_written_far_apart(first, second) and not (first.dates and second.dates))
    )


def broad_odds(first: Group, second: Group) -> float:
    """For a type such as Event, which says nothing of what happened, so that the triggers must."""
    features = broad_features(first, second)
    return _BROAD_LEAN + sum(weight * feature for weight, feature in zip(BROAD_WEIGHTS, features, strict=True))


def broad_features(first: Group, second: Group) -> tuple[float, ...]:
    stems = [(one, other, own * its) for one, own in first.stems.items() for other, its in second.stems.items()]
    same, shared_sources = cosine(first.stems, second.stems), len(first.sources & second.sources)
    in_one_document = shared_sources / min(len(first.sources), len(second.sources))
    smaller, larger = sorted((len(first.mentions), len(second.mentions)))
    return (
        1.0,
        math.sqrt(same),
        max(weight * _spelling(one, other) * (one != other) for one, other, weight in stems),
        max(weight * ((one, other) in _LIKE_STEMS) for one, other, weight in stems),
        cosine(first.context, second.context),
        cosine(first.neighbours, second.neighbours),
        (1 - in_one_document) * cosine(first.subject, second.subject),
        in_one_document,
        len(first.sentences & second.sentences) / min(len(first.sentences), len(second.sentences)),
        math.sqrt(first.lead_share * second.lead_share),
        float(next(iter(first.stems)) in _SPEECH or next(iter(second.stems)) in _SPEECH),
        float(first.is_long_ago != second.is_long_ago),
        math.log(smaller),
        same * math.log(larger),
    )


@lru_cache(maxsize=1 << 16)
def _spelling(first: str, second: str) -> float:
    """The share of the shorter stem's letter triples that the other has, as "quak" in "earthquak"."""
    own, other = ({stem[index : index + 3] for index in range(len(stem) - 2)} for stem in (first, second))
    return len(own & other) / max(min(len(own), len(other)), 2)


def _by_facts(group: Group) -> tuple[Any, ...]:
    return group.participants[:1], sorted(group.dates)[:1], group.places[:1]


NARROW = Scorer(narrow_odds, _by_facts)
ACROSS_STORIES = Scorer(odds_across_stories, _by_facts)
BROAD = Scorer(broad_odds, lambda group: list(group.stems), fewest_at_once=48)
