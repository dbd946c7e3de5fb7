"""What the browser draws for a record: its row, and the names by which it is counted and filtered."""

from collections import defaultdict
from dataclasses import dataclass

from ..merging.fillers import Filler, NameKey, names_agree
from ..merging.summaries import Merged, Value
from ..merging.terms import WORD, fold
from .views import kept_until

_MOST_FILLERS = 200  # with which a value is compared


@dataclass
class ValueView:
    """`names` are those of the people, bodies or places in it. The score filter keeps it up to `kept_until`."""

    role: str
    text: str
    number: int | float | None
    mentions: int
    names: list[str]
    is_place: bool
    is_vague: bool
    kept_until: float


@dataclass
class RecordView:
    """`reported` is the day on which the first of its documents was written."""

    id: str
    type: str
    status: str
    date: str | None
    reported: str | None
    values: list[ValueView]


def record_view(merged: Merged) -> RecordView:
    record, mentions = merged
    scored: dict[str, dict[Filler, float]] = defaultdict(dict)
    for mention in mentions:
        for filler, argument in zip(mention.fillers, mention.event["arguments"], strict=True):
            limit = min(kept_until(mention.event), kept_until(argument))
            scored[filler.role][filler] = max(limit, scored[filler.role].get(filler, 0.0))
    values = [_value_view(value, scored[role]) for role, own in record["roles"].items() for value in own]
    reported = min((str(one.source.written) for one in mentions if one.source.written), default=None)
    return RecordView(record["id"], record["type"], record["status"], record["date"], reported, values)


def _value_view(value: Value, scored: dict[Filler, float]) -> ValueView:
    own = next(filler for filler in scored if (filler.text, filler.number) == (value["text"], value.get("number")))
    limit = max(scored[filler] for filler in [own, *list(scored)[:_MOST_FILLERS]] if _says_the_same(own, filler))
    names = [_spelling(name, own.text) for name in own.names]
    return ValueView(
        own.role, own.text, value.get("number"), value["mentions"], names, own.is_place, own.is_vague, limit
    )


def _says_the_same(first: Filler, second: Filler) -> bool:
    if first.names and second.names:
        return names_agree(first.names[0], second.names[0])
    return first.text.casefold() == second.text.casefold() or first.number == second.number is not None


def _spelling(name: NameKey, text: str) -> str:
    """The name as the text has it: "Gdansk" of "its plant in Gdansk"."""
    words = [word for word in WORD.finditer(text) if fold(word[0]) in name and not word[0].islower()]
    return text[words[0].start() : words[: len(name)][-1].end()] if words else text
