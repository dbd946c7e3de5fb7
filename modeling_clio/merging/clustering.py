"""Joins groups by average link, in time that grows about linearly with their number."""

from collections.abc import Callable
from itertools import combinations, groupby
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from .groups import Group
from .likeness import NEVER, conflict

Odds = Callable[[Group, Group], float]

_FEWEST_AT_ONCE, _MOST_AT_ONCE = 16, 48  # groups of a long list that are all compared with each other
_FAR = 1e9  # a distance that no average outweighs
_TIE = 0.2  # log odds


def cluster(groups: list[Group], odds: Odds, *, shuns_ties: bool = False) -> list[Group]:
    """In rounds, since what joined groups say together can join more. A long list is cut among likely matches.

    With `shuns_ties`, a group that fits two rivals equally joins neither.
    """
    while len(groups) > 1:
        count = len(groups)
        parts = [groups] if count <= _MOST_AT_ONCE else _parts(groups)
        groups = [joined for part in parts for joined in _average_link(part, odds, shuns_ties)]
        if len(groups) == count or (count > _MOST_AT_ONCE and len(groups) > max(0.9 * count, _MOST_AT_ONCE)):
            break
    return groups


def _by_facts(group: Group) -> tuple[Any, ...]:
    """A key by which likely matches lie side by side."""
    return list(group.stems)[: group.is_crowded] or group.participants[:1], sorted(group.dates)[:1], group.places[:1]


def _parts(groups: list[Group]) -> list[list[Group]]:
    """Short lists, which end where the leading key changes if they can."""
    parts: list[list[Group]] = [[]]
    for _, alike in groupby(sorted(groups, key=lambda one: str(_by_facts(one))), key=lambda one: _by_facts(one)[0]):
        if len(parts[-1]) >= _FEWEST_AT_ONCE:
            parts.append([])
        for group in alike:
            if len(parts[-1]) == _MOST_AT_ONCE:
                parts.append([])
            parts[-1].append(group)
    return parts


def _average_link(groups: list[Group], odds_of: Odds, shuns_ties: bool) -> list[Group]:
    odds = np.array([NEVER if conflict(*pair) else odds_of(*pair) for pair in combinations(groups, 2)])
    if not (odds > 0).any():
        return groups
    if shuns_ties:
        odds = _without_ties(squareform(odds), groups)
    joined = {index: [group] for index, group in enumerate(groups)}
    steps = linkage(np.where(np.isinf(odds), _FAR, expit(-odds)), "average")
    for index, (first, second, *_) in enumerate(steps[steps[:, 2] < 0.5].astype(int).tolist(), len(groups)):
        joined[index] = joined.pop(first) + joined.pop(second)
    return [Group([one for group in own for one in group.accounts]) if own[1:] else own[0] for own in joined.values()]


def _without_ties(odds: np.ndarray, groups: list[Group]) -> np.ndarray:
    for index, own in enumerate(odds.copy()):
        best = own.argmax()
        rivals = np.flatnonzero((own > max(own[best] - _TIE, 0)) & np.isinf(odds[best]))
        if any(groups[best].sources.isdisjoint(groups[rival].sources) for rival in rivals):
            odds[index] = odds[:, index] = np.minimum(odds[index], -1)
    return squareform(odds, checks=False)
