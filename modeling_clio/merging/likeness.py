"""Whether two groups of one type are one event: what rules it out, and the log odds where nothing does.

The weights are set, not fitted.
"""

import math
from datetime import date
from itertools import product
from typing import Any

from ..values.dates import values_agree
from .groups import Group, cosine
from .sources import Source
from .terms import NameKey, names_agree

NEVER = -math.inf

_NEAR_DAYS, _FAR_DAYS = 7, 60
_TOTAL_DAYS = 14  # within which another number may be a new total, and not a new event
_LEAST_NAMES = 2
_NEAR_SHARE, _UNDATED_SHARE = 0.1, 0.5  # of the names in a document


def conflict(first: Group, second: Group) -> bool:
    """The reader's word, a denial, or two dates, places or names that cannot both be right."""
    if not first.read_in.isdisjoint(second.read_in):
        return True
    if (first.statuses == {"negated"}) != (second.statuses == {"negated"}):
        return True
    if first.dates and second.dates and not any(values_agree(*pair) for pair in product(first.dates, second.dates)):
        return True
    are_strangers = first.actors and second.actors and not _shared_names(first.actors, second.actors)
    if (are_strangers or _are_rivals(first.statuses, second.statuses)) and _numbers_differ(first, second):
        return True
    if (first.is_crowded or second.is_crowded) and not cosine(first.stems, second.stems):
        return True
    for role, scale in first.sure_names.keys() & second.sure_names.keys():
        own, other = first.sure_names[role, scale], second.sure_names[role, scale]
        if not _shared_names(own, other) and not (scale and _may_be_one_place(first, second, own, other)):
            return True
    return False


def odds_within(first: Group, second: Group) -> float:
    """A document mostly tells of one event of a type, so its mentions are joined unless something parts them."""
    if _are_rivals(first.weekdays, second.weekdays):
        return NEVER
    odds = 2.2 * min(_shared_names(first.participants, second.participants), 2) + _agreement(first, second)
    odds += 1.5 * cosine(first.context, second.context) + 0.3 * cosine(first.stems, second.stems)
    odds += 0.6 + 0.2 * (first.lead_share + second.lead_share) + 0.5 * bool(first.sentences & second.sentences)
    return odds - _differences(first, second) - _numbers_differ(first, second)


def odds_in_story(first: Group, second: Group) -> float:
    """Between documents in like words. That alone is no evidence."""
    return _odds_across(first, second, is_one_story=True)


def odds_across_stories(first: Group, second: Group) -> float:
    return _odds_across(first, second, is_one_story=False)


def _odds_across(first: Group, second: Group, is_one_story: bool) -> float:
    if not first.wording.isdisjoint(second.wording):
        return 9.0
    if _is_too_early(first, second) or _is_too_early(second, first):
        return NEVER
    if first.sources == second.sources and len(first.sources) == 1:
        return -1.0
    roles = [key for key in first.sure_names.keys() & second.sure_names.keys() if not key[1]]
    names = sum(_shared_names(first.sure_names[key], second.sure_names[key]) for key in roles)
    facts, days = _agreement(first, second), _days_apart(first, second)
    odds = 2.2 * min(names, 2) + facts - _differences(first, second)
    odds -= 6.0 * _are_rivals(first.weekdays, second.weekdays)  # which may be only a matter of time zones
    numbers_differ = _numbers_differ(first, second)
    if not (first.dates and second.dates):
        if numbers_differ and days > _TOTAL_DAYS:
            return NEVER
        if days > _FAR_DAYS:  # but a plan may be carried out, and an old event recalled
            odds -= 4.0 if first.statuses != second.statuses or first.is_long_ago != second.is_long_ago else 8.0
    if not is_one_story:
        return odds - 4.0 if names else -1.0
    pairs = [pair for pair in product(first.first_sources, second.first_sources) if not _leads_differ(*pair)]
    subject = max((_same_subject(*pair) for pair in pairs), default=0.0)
    # A lone word in "s" may be a plural that opens a sentence, such as "Investigators".
    is_plain_name = any(len(one) > 1 or one[0][-1] != "s" for key in roles for one in first.sure_names[key])
    is_named = names and ((pairs and is_plain_name) or names + facts > 1 + numbers_differ)
    is_placed = pairs and facts > 2 and _shared_names(first.places, second.places)
    if not (subject or is_named or is_placed):
        return -0.5
    return odds + subject + cosine(first.context, second.context)


def _same_subject(first: Source, second: Source) -> float:
    """The share of one document's names that the other has too, or 0 if that does not show one subject."""
    shared = len(first.name_words & second.name_words)
    share = shared / max(min(len(first.name_words), len(second.name_words)), 1)
    if first.written and second.written:
        is_enough = abs(first.written - second.written).days <= _NEAR_DAYS and share >= _NEAR_SHARE
    else:
        is_enough = share >= _UNDATED_SHARE and not _are_rivals(first.days_named, second.days_named)
    return share if is_enough and shared >= _LEAST_NAMES else 0.0


def _leads_differ(first: Source, second: Source) -> bool:
    """Whether each opens with a name or a sum of money that the other never has."""
    return not (first.lead_marks <= second.marks or second.lead_marks <= first.marks)


def _are_rivals(first: set[Any], second: set[Any]) -> bool:
    return bool(first and second) and first.isdisjoint(second)


def _is_too_early(first: Group, second: Group) -> bool:
    """Whether the first had happened when it was reported, and the second was then still to come."""
    if "happened" not in first.statuses or not first.days_written:
        return False
    if second.dates and not first.dates:
        return (date.fromisoformat(f"{min(second.dates)}-01-01"[:10]) - first.days_written[0]).days > 1
    is_later_plan = second.statuses == {"possible"} and second.days_written[:1] > first.days_written[-1:]
    return is_later_plan and _days_apart(first, second) > _NEAR_DAYS and not (first.dates and second.dates)


def _days_apart(first: Group, second: Group) -> int:
    own, other = first.days_written, second.days_written
    return max(own[0] - other[-1], other[0] - own[-1]).days if own and other else 0


def _agreement(first: Group, second: Group) -> float:
    """What a shared place, date and number add."""
    odds = 1.0 * bool(_shared_names(first.places, second.places))
    if first.dates and second.dates:
        odds += 1.2 if any(len(value) > 7 for value in first.dates & second.dates) else 0.6
    roles = first.numbers.keys() & second.numbers.keys()
    return odds + 2.0 * any(number > 2 for role in roles for number in first.numbers[role] & second.numbers[role])


def _differences(first: Group, second: Group) -> float:
    return (
        (3.0 + bool(first.weekdays or second.weekdays)) * (first.is_long_ago != second.is_long_ago)
        + 2.5 * (first.is_another != second.is_another)
        + 1.5 * _are_rivals(first.statuses, second.statuses)
    )


def _numbers_differ(first: Group, second: Group) -> bool:
    roles = first.numbers.keys() & second.numbers.keys()
    return any(first.numbers[role].isdisjoint(second.numbers[role]) for role in roles)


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


def _shared_names(first: list[NameKey], second: list[NameKey]) -> int:
    """How many of the shorter list the other has."""
    short, full = sorted((first, second), key=len)
    return sum(any(names_agree(name, other) for other in full) for name in short)
