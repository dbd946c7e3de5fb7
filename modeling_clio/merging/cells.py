"""Which of a role's values CLIO stands by, within a document and across documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from .fillers import Filler
from .terms import NameKey, names_agree

DOUBTFUL_BELOW = 0.6

_ARTICLE = re.compile(r"^(?:the|an?|its|his|her|their) ")
_LIST_GAP = re.compile(r"\s*(?:[,;&]|,?\s*(?:and|or|as well as)\b)[^.]{0,40}")
_MOST_NAMES = 200  # with which a short form is compared


class Ranked(NamedTuple):
    values: list[Filler]
    alternatives: list[Filler]


class _Claim(NamedTuple):
    """Fillers that say the same, by the index of the list that gave each."""

    best: Filler
    fillers: dict[int, Filler]

    @property
    def written(self) -> list[date]:
        return sorted(one.written or date.min for one in self.fillers.values())


def from_arguments(by_mention: list[list[Filler]], text: str) -> Ranked:
    """The best supported value, and those that a mention lists with it."""
    claims = sorted(_pool(by_mention), key=_support, reverse=True)
    listed = {one for index, own in claims[0].fillers.items() for one in _listed_with(own, by_mention[index], text)}
    cell = Ranked([], [])
    for claim in claims:
        (cell.alternatives if listed.isdisjoint(claim.fillers.values()) else cell.values).append(claim.best)
    return cell


def across_documents(cells: list[Ranked]) -> Ranked:
    """The best supported value with its list, and any sure number, date or choice that contradicts it."""
    if len(cells) == 1:
        return cells[0]
    claims = sorted(_pool([cell.values for cell in cells]), key=_support, reverse=True)
    sure = [one for one in claims if one.best.is_definite and one.best.score >= DOUBTFUL_BELOW]
    leaders = _latest_total(sure) or [*claims[:1], *(sure if claims and claims[0].best.is_definite else ())]
    lists = {index for claim in leaders for index in claim.fillers}
    values = [one.best for one in claims if not lists.isdisjoint(one.fillers)]
    others = [one.best for one in claims if lists.isdisjoint(one.fillers)]
    known = {_key(one.best, {}) for one in claims}
    weak = [one.best for one in _pool([cell.alternatives for cell in cells]) if _key(one.best, {}) not in known]
    return Ranked(values, others + sorted(weak, key=lambda one: -one.score))


def says_the_same(first: Filler, second: Filler) -> bool:
    return first.role == second.role and _key(first, {}) == _key(second, {})


def _listed_with(filler: Filler, fillers: list[Filler], text: str) -> list[Filler]:
    """What a person marked is all meant. A model's arguments are a list where a comma or an "and" parts them."""
    if all(one.score == 1 for one in fillers):
        return fillers
    ordered = sorted(fillers, key=lambda one: one.offsets)
    runs = [ordered[:1]]
    for before, after in pairwise(ordered):
        gap = text[before.offsets[1] : after.offsets[0]]
        if not _LIST_GAP.fullmatch(gap) or (filler.is_place and len(ordered) == 2 and gap == ", "):  # "Gdansk, Poland"
            runs.append([])
        runs[-1].append(after)
    return [one for run in runs if filler in run for one in run if one == filler or not one.is_vague]


def _latest_total(claims: list[_Claim]) -> list[_Claim]:
    """A number that is later and greater than all the others is a running total."""
    counts = sorted((one for one in claims if one.best.number is not None), key=lambda one: one.best.number or 0)
    # An old total may still be repeated on the day on which a new one appears.
    is_rising = all(before.written[0] < after.written[0] for before, after in pairwise(counts[-2:]))
    is_latest = all(one.written[-1] <= counts[-1].written[-1] and one.written[0] > date.min for one in counts)
    return counts[-1:] if len(counts) > 1 and is_rising and is_latest else []


def _pool(lists: list[list[Filler]]) -> list[_Claim]:
    full_names = _full_names([one.identity for own in lists for one in own if one.identity])
    pooled: dict[Hashable, dict[int, Filler]] = defaultdict(dict)
    for index, own in enumerate(lists):
        for filler in own:
            key = _key(filler, full_names)
            if index in pooled[key] and filler.number is not None:  # "two soldiers" and "two nurses"
                key = key, filler.text
            pooled[key].setdefault(index, filler)
    return [_Claim(_best(list(own.values())), own) for own in pooled.values()]


def _key(filler: Filler, full_names: dict[NameKey, NameKey]) -> Hashable:
    if filler.identity and not filler.date:
        return full_names.get(filler.identity, filler.identity), filler.number
    if filler.number is not None:
        return filler.number, re.sub(r"[^$€£¥₹%]", "", filler.text)
    return filler.date or _ARTICLE.sub("", filler.text.casefold())


def _full_names(names: list[NameKey]) -> dict[NameKey, NameKey]:
    """Each name's fullest form, where only one fits."""
    full: dict[NameKey, NameKey] = {}
    distinct: list[NameKey] = []
    for name in sorted(set(names), key=lambda one: (-len(one), one)):
        fitting = [other for other in distinct[:_MOST_NAMES] if names_agree(name, other)]
        full[name] = fitting[0] if len(fitting) == 1 else name
        if not fitting:
            distinct.append(name)
    return full


def _best(fillers: list[Filler]) -> Filler:
    """The fullest name with fewest other words, or the commonest wording. It has the support of them all."""
    counts = Counter(filler.text for filler in fillers)

    def fitness(filler: Filler) -> tuple[float, ...]:
        words = len(filler.names[0]) if filler.names else 0
        return words, words and words - len(filler.text.split()), counts[filler.text], filler.score

    total, score = sum(one.mentions for one in fillers), max(one.score for one in fillers)
    return max(fillers, key=fitness)._replace(mentions=total, score=score)


def _support(claim: _Claim) -> tuple[bool, bool, float, date]:
    """A name or a number says more than a description, and that more than "he"."""
    best = claim.best
    weight = sum(one.mentions * one.score for one in claim.fillers.values())
    return not best.is_vague, bool(best.names) or best.is_definite, weight, claim.written[-1]
