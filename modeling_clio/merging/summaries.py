"""A record, from what its documents say, and how far it can be trusted."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple, NotRequired, TypedDict

from .accounts import Account, status_of
from .cells import DOUBTFUL_BELOW, Ranked, across_documents
from .fillers import Filler
from .mentions import Mention

_STRONG_ALTERNATIVE = 0.2


class Value(TypedDict):
    """`start` and `end` are its place in `document`. Where `text` is one of the role's choices, `evidence` is there."""

    text: str
    number: NotRequired[int | float]
    date: NotRequired[str]
    evidence: NotRequired[str]
    score: float
    mentions: int
    document: str
    start: int
    end: int


class Trigger(TypedDict):
    document: str
    start: int | None
    end: int | None


class Record(TypedDict):
    """One real event. A role with no value is absent from `roles`, and one with no other from `alternatives`."""

    id: str
    type: str
    status: str | None
    date: str | None
    score: float | None
    roles: dict[str, list[Value]]
    alternatives: dict[str, list[Value]]
    mentions: list[Trigger]


class Merged(NamedTuple):
    record: Record
    mentions: list[Mention]

    @property
    def kinds(self) -> dict[str, str]:
        """Of every role that the reader was asked, in the schema's order."""
        rows = (one.event["row"] for one in self.mentions if "row" in one.event)
        return {cell["role"]: cell["kind"] for row in rows for cell in row["cells"]}

    @property
    def time_text(self) -> str | None:
        """The commonest words of those that give the record its date, or that would in a dated document."""
        day = self.record["date"]
        read = [time for one in self.mentions if "row" in one.event and (time := one.event["row"].get("time"))]
        words = [time.get("choice", time["text"]) for time in read if time.get("value") == day]
        words = words or [
            one.event["time"]["text"] for one in self.mentions if "time" in one.event and one.value == day
        ]
        return " ".join(Counter(words).most_common(1)[0][0].split()) if words else None


def is_doubtful(value: Value) -> bool:
    return value["score"] < DOUBTFUL_BELOW


def doubt(record: Record) -> float:
    """The chance that something in the row is wrong: the row itself, a value, or a cell that was left empty."""
    chances = [1.0 if record["score"] is None else record["score"]]
    chances += [value["score"] for values in record["roles"].values() for value in values]
    for role in record["alternatives"].keys() - record["roles"].keys():
        best = max(value["score"] for value in record["alternatives"][role])
        chances += [1 - best] if best >= _STRONG_ALTERNATIVE else []
    return 1 - math.prod(sorted(min(max(chance, 0.0), 1.0) for chance in chances))


def summarise(name: str, accounts: list[Account], mentions: list[Mention]) -> Record:
    by_role: dict[str, list[Ranked]] = defaultdict(list)
    for account in accounts:
        for role, cell in account.cells.items():
            by_role[role].append(cell)
    cells = {role: across_documents(own) for role, own in by_role.items()}
    return {
        "id": name,
        "type": mentions[0].type,
        "status": accounts[0].status if len(accounts) == 1 else status_of(mentions),
        "date": _date(accounts),
        "score": max((one.score for one in accounts if one.score is not None), default=None),
        "roles": {role: [*map(_value, cell.values)] for role, cell in cells.items() if cell.values},
        "alternatives": {role: [*map(_value, cell.alternatives)] for role, cell in cells.items() if cell.alternatives},
        "mentions": [_trigger(mention) for mention in mentions],
    }


def _trigger(mention: Mention) -> Trigger:
    span = mention.event["trigger"]
    return {
        "document": mention.source.id,
        "start": span["start"] if span else None,
        "end": span["end"] if span else None,
    }


def _date(accounts: list[Account]) -> str | None:
    """The value with most support, to which coarser values that hold it add theirs."""
    votes = Counter(value for one in accounts for _, value in one.times if value)
    votes = votes or Counter(value for one in accounts for value in one.days_spoken)
    return max(
        sorted(votes), key=lambda value: sum(votes[part] for part in {value[:4], value[:7], value}), default=None
    )


def _value(filler: Filler) -> Value:
    names = ("text", "number", "date", "evidence", "score", "mentions", "document", "start", "end")
    return {name: own for name in names if (own := getattr(filler, name)) is not None}  # type: ignore[return-value]
