"""Mentions into records: first within each document, then within each story, then across stories."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from ..errors import ClioError
from .accounts import Account, read_account
from .clustering import cluster
from .groups import Group
from .likeness import odds_across_stories, odds_in_story, odds_within
from .mentions import Mention, mentions_of, position_of
from .sources import link_copies, read_sources
from .stories import find_stories
from .summaries import Merged, Record, summarise

MERGES = ("all", "document", "none")

Item = TypeVar("Item")


def merge_events(documents: Iterable[Mapping[str, Any]], *, merge: str = "all") -> list[Record]:
    """One record for each real event that the documents' mentions speak of.

    With `merge="document"` no record spans two documents, and with `"none"` each mention is a record.
    """
    return [one.record for one in merge_mentions(documents, merge)]


def merge_mentions(documents: Iterable[Mapping[str, Any]], merge: str = "all") -> list[Merged]:
    """The records with their mentions, those with most documents first. A mention read as no event is in none."""
    check_merge(merge)
    sources = read_sources(documents)
    if merge == "all":
        link_copies(sources)
    places = {mention: place for place, mention in enumerate(one for own in sources for one in mentions_of(own))}
    accounts = [one for own in _by(lambda one: (one.source, one.type), places) for one in _within(own, merge)]
    gathered = [[one] for one in accounts if merge != "all" or one.stands_alone]
    gathered += _across([one for one in accounts if merge == "all" and not one.stands_alone])
    records = [
        (own, sorted((one for account in own for one in account.mentions), key=places.__getitem__)) for own in gathered
    ]
    records.sort(key=lambda record: (-len({one.source for one in record[0]}), places[record[1][0]]))
    return [Merged(summarise(f"r{number}", *record), record[1]) for number, record in enumerate(records, 1)]


def check_merge(merge: str) -> None:
    if merge not in MERGES:
        raise ClioError(f"merge must be one of {', '.join(MERGES)}, not {merge!r}")


def _within(mentions: list[Mention], merge: str) -> list[Account]:
    """For those of one type in one document. The reader's records stay as they are, and others may join them."""
    events = [one for one in mentions if one.read_record or not one.is_as_read]
    read = [read_account(own) for own in _by(lambda one: one.read_record, (one for one in events if one.read_record))]
    if whole := next((one for one in read if one.stands_alone), None):
        return [Account(events, whole.row)]
    if merge == "none":
        return [Account([one]) for one in mentions]
    unread = [Account([one]) for one in events if not one.read_record]
    if not unread or len(read + unread) == 1:
        return read + unread
    accounts = []
    for group in cluster([Group([one]) for one in read + unread], odds_within):
        own = sorted(group.mentions, key=lambda one: position_of(one.event))
        accounts.append(Account(own, next((one.row for one in group.accounts if one.row), None)))
    return accounts


def _across(accounts: list[Account]) -> list[list[Account]]:
    by_source = _by(lambda one: one.source, sorted(accounts, key=lambda one: one.source.order))
    if len(by_source) < 2:
        return [[one] for one in accounts]
    groups = []
    for story in find_stories([own[0].source.text for own in by_source]):
        for own in _by(lambda one: one.mentions[0].type, (one for index in story for one in by_source[index])):
            alone = [Group([one]) for one in own]
            groups += cluster(alone, odds_in_story, shuns_ties=True) if len(story) > 1 else alone
    gathered = [group for group in groups if not group.participants]
    for named in _by(
        lambda one: (one.mentions[0].type, one.participants[0]), (one for one in groups if one.participants)
    ):
        gathered += cluster(named, odds_across_stories, shuns_ties=True)
    return [sorted(group.accounts, key=lambda one: one.source.order) for group in gathered]


def _by(key: Callable[[Item], Hashable], items: Iterable[Item]) -> list[list[Item]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[key(item)].append(item)
    return list(grouped.values())
