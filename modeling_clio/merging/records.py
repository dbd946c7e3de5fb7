"""Mentions into records: first within each document, then within each story, then across stories."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import combinations, groupby
from typing import Any, TypeVar

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.special import expit

from ..errors import ClioError
from .accounts import Account, stored_row
from .groups import Group
from .likeness import ACROSS_STORIES, BROAD, NARROW, Scorer, conflict
from .mentions import Mention, mentions_of
from .sources import read_sources
from .stories import find_stories
from .summaries import Merged, Record, summarise

MERGES = ("all", "document", "none")

Item = TypeVar("Item")

_MOST_AT_ONCE = 48  # groups that are all compared with each other
_NEVER = 1e9  # a distance that no average outweighs
_BROAD_SHARE, _BROAD_DOUBT = 0.55, 5


def merge_events(documents: Iterable[Mapping[str, Any]], *, merge: str = "all") -> list[Record]:
    """One record for each real event that the documents' mentions speak of.

    With `merge="document"` no record spans two documents, and with `"none"` each mention is a record.
    """
    return [one.record for one in merge_mentions(documents, merge)]


def merge_mentions(documents: Iterable[Mapping[str, Any]], merge: str = "all") -> list[Merged]:
    """The records with their mentions, those with most documents first."""
    check_merge(merge)
    by_document = [mentions for source in read_sources(documents) if (mentions := mentions_of(source))]
    places = {mention: place for place, mention in enumerate(one for own in by_document for one in own)}
    read = _by(lambda one: (one.source, one.type, one.read_record), (one for one in places if one.read_record))
    alone = [own for own in read.values() if merge != "none" or Account(own, stored_row(own)).stands_alone]
    taken = {one for own in alone for one in own}
    left = [[one for one in own if one not in taken and (merge == "none" or not one.is_as_read)] for own in by_document]
    left = [own for own in left if own]
    gathered = alone + ([[one] for own in left for one in own] if merge == "none" else gather(left, merge == "all"))
    ordered = [sorted(own, key=places.__getitem__) for own in gathered]
    ordered.sort(key=lambda own: (-len({mention.source for mention in own}), places[own[0]]))
    return [
        summarise(
            f"r{number}",
            [
                Account(own, stored_row(own) if own[0] in taken else None)
                for own in _by(lambda one: one.source, mentions).values()
            ],
        )
        for number, mentions in enumerate(ordered, 1)
    ]


def check_merge(merge: str) -> None:
    if merge not in MERGES:
        raise ClioError(f"merge must be one of {', '.join(MERGES)}, not {merge!r}")


def gather(by_document: list[list[Mention]], across: bool, broad: Scorer = BROAD) -> list[list[Mention]]:
    broad_types = _broad_types(mention for own in by_document for mention in own)
    texts = [own[0].source.text for own in by_document]
    stories = find_stories(texts) if across else [[index] for index in range(len(texts))]
    gathered, named = [], []
    for story, members in enumerate(stories):
        for name, own in _by(lambda one: one.type, (one for index in members for one in by_document[index])).items():
            scorer = broad if name in broad_types else NARROW
            in_documents = _by(lambda group: group.mentions[0].source, (Group([one], story) for one in own)).values()
            groups = [group for groups in in_documents for group in _cluster(groups, scorer)]
            for group in _cluster(groups, scorer) if len(in_documents) > 1 else groups:
                if across and group.participants and name not in broad_types:
                    named.append(group)
                else:
                    gathered.append(group.mentions)
    for groups in _by(lambda group: (group.mentions[0].type, group.participants[0]), named).values():
        gathered += [group.mentions for group in _cluster(groups, ACROSS_STORIES)]
    return gathered


def _by(key: Callable[[Item], Hashable], items: Iterable[Item]) -> dict[Hashable, list[Item]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[key(item)].append(item)
    return grouped


def _broad_types(mentions: Iterable[Mention]) -> set[str]:
    """Those whose mentions mostly share a sentence with one in other words, which shows in few texts as in many."""
    total: Counter[str] = Counter()
    crowded: Counter[str] = Counter()
    for own in _by(lambda one: (one.type, one.source, one.sentence), mentions).values():
        total[own[0].type] += len(own)
        crowded[own[0].type] += len(own) if any(one.stem != own[0].stem for one in own) else 0
    return {name for name, count in total.items() if crowded[name] > _BROAD_SHARE * (count + _BROAD_DOUBT)}


def _cluster(groups: list[Group], scorer: Scorer) -> list[Group]:
    """In rounds, since what joined groups say together can join more. A long list is cut among likely matches."""
    while len(groups) > 1:
        count = len(groups)
        parts = [groups] if count <= _MOST_AT_ONCE else _parts(groups, scorer)
        groups = [joined for part in parts for joined in _average_link(part, scorer)]
        if len(groups) == count or (count > _MOST_AT_ONCE and len(groups) > max(0.9 * count, _MOST_AT_ONCE)):
            break
    return groups


def _parts(groups: list[Group], scorer: Scorer) -> list[list[Group]]:
    """Short lists, which end where the leading key changes if they can."""
    parts: list[list[Group]] = [[]]
    for _, alike in groupby(sorted(groups, key=scorer.order), key=lambda group: scorer.order(group)[0]):
        if len(parts[-1]) >= scorer.fewest_at_once:
            parts.append([])
        for group in alike:
            if len(parts[-1]) == _MOST_AT_ONCE:
                parts.append([])
            parts[-1].append(group)
    return parts


def _average_link(groups: list[Group], scorer: Scorer) -> list[Group]:
    if len(groups) == 1:
        return groups
    odds = [-math.inf if conflict(*pair) else scorer.odds(*pair) for pair in combinations(groups, 2)]
    if max(odds) <= 0:
        return groups
    joined = {0: groups}
    if min(odds) <= 0:
        joined = {index: [group] for index, group in enumerate(groups)}
        steps = linkage(np.where(np.isinf(odds), _NEVER, expit(np.negative(odds))), "average")
        for index, (first, second, *_) in enumerate(steps[steps[:, 2] < 0.5].astype(int).tolist(), len(groups)):
            joined[index] = joined.pop(first) + joined.pop(second)
    return [
        Group([mention for group in own for mention in group.mentions], own[0].story) if own[1:] else own[0]
        for own in joined.values()
    ]
