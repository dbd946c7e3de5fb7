"""What a record says: its status, its date and each role's values, from its mentions' votes."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, NotRequired, TypedDict

from .fillers import Filler, NameKey, names_agree
from .mentions import Mention

_ARTICLE = re.compile(r"^(?:the|an?|its|his|her|their) ")
_MOST_NAMES = 200  # with which a short form is compared


class Value(TypedDict):
    text: str
    number: NotRequired[int | float]
    mentions: int


class Trigger(TypedDict):
    document: str
    start: int | None
    end: int | None


class Record(TypedDict):
    """One real event."""

    id: str
    type: str
    status: str
    date: str | None
    roles: dict[str, list[Value]]
    mentions: list[Trigger]


class Merged(NamedTuple):
    record: Record
    mentions: list[Mention]


@dataclass
class _Votes:
    fillers: list[Filler] = field(default_factory=list)
    mentions: set[Mention] = field(default_factory=set)


def summarise(name: str, mentions: list[Mention]) -> Merged:
    by_role: dict[str, list[tuple[Filler, Mention]]] = defaultdict(list)
    for mention in mentions:
        for filler in mention.fillers:
            by_role[filler.role].append((filler, mention))
    record: Record = {
        "id": name,
        "type": mentions[0].type,
        "status": _status(mentions),
        "date": _date(mentions),
        "roles": {role: _values(own) for role, own in by_role.items()},
        "mentions": [_trigger(mention) for mention in mentions],
    }
    return Merged(record, mentions)


def _trigger(mention: Mention) -> Trigger:
    span = mention.event["trigger"]
    return {
        "document": mention.source.id,
        "start": span["start"] if span else None,
        "end": span["end"] if span else None,
    }


def _written(mention: Mention) -> date:
    return mention.source.written or date.min


def _status(mentions: list[Mention]) -> str:
    """A plan has happened once half of the mentions say so, or half of the latest ones."""
    last_day = max(map(_written, mentions))
    for own in (mentions, [mention for mention in mentions if _written(mention) == last_day]):
        if 2 * sum(mention.status == "happened" for mention in own) >= len(own):
            return "happened"
    return next(mention.status for mention in mentions if mention.status != "happened")


def _date(mentions: list[Mention]) -> str | None:
    """The value with most support, to which coarser values that hold it add theirs."""
    dated = [mention for mention in mentions if mention.value]
    votes = Counter(str(one.value) for one in [one for one in dated if not one.is_dated_by_speech] or dated)
    return max(
        sorted(votes), key=lambda value: sum(votes[part] for part in {value[:4], value[:7], value}), default=None
    )


def _values(fillers: list[tuple[Filler, Mention]]) -> list[Value]:
    """A pronoun or "the company" is a value only where no mention says more."""
    telling = [pair for pair in fillers if not pair[0].is_vague] or fillers
    if not any(filler.names for filler, _ in fillers):
        telling = [pair for pair in fillers if not pair[0].is_pronoun] or fillers
    full_names = _full_names([filler.identity for filler, _ in telling if filler.identity])
    votes: dict[object, _Votes] = defaultdict(_Votes)
    for filler, mention in telling:
        key: object = _ARTICLE.sub("", filler.text.casefold())
        if filler.number is not None and not filler.names:
            key = filler.number, re.sub(r"[^$€£¥₹%]", "", filler.text)
        elif filler.identity:
            key = full_names[filler.identity], filler.number
        votes[key].fillers.append(filler)
        votes[key].mentions.add(mention)
    return [_value(own) for own in sorted(votes.values(), key=_support, reverse=True)]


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


def _support(votes: _Votes) -> tuple[int, bool, bool, date]:
    """Of values with as many mentions, a name or a number says more, and a later report corrects an earlier one."""
    first = votes.fillers[0]
    return len(votes.mentions), bool(first.names), first.number is not None, max(map(_written, votes.mentions))


def _value(votes: _Votes) -> Value:
    counts = Counter(filler.text for filler in votes.fillers)

    def fitness(filler: Filler) -> tuple[int, ...]:
        if not filler.names:
            return 0, counts[filler.text]
        words = len(filler.names[0])
        return words, words - len(filler.text.split()), counts[filler.text]

    best = max(votes.fillers, key=fitness)
    if best.number is None:
        return {"text": best.text, "mentions": len(votes.mentions)}
    return {"text": best.text, "number": best.number, "mentions": len(votes.mentions)}
