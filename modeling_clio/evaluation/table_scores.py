"""A table's rows against those that people coded. A duplicate row is wrong, and so is an extra value in a cell."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..merging.terms import terms_of
from ..model.schema_clio import EventSchema, EventType, Role
from ..tables.coded import CodedDocument, CodedRow
from ..tables.finding import dates_of, numbers_in, numbers_of, places_of, places_of_words, words_of
from .counts import Counts

# A record, or any row with its `type` and `roles`, and perhaps its `status` and `date`. A value needs only `text`.
FoundRow = Mapping[str, Any]
Loose = Collection[tuple[str, str]]  # The types and roles whose coded values are the coders' words, and not the text's.

_MOST_WORDS_MORE = 4
_ARTICLES = ("the", "a", "an")


@dataclass(frozen=True)
class TableScores:
    """Those of several documents or folds add up, from `TableScores()`."""

    columns: dict[tuple[str, str], Counts] = field(default_factory=dict)  # of values, by type and role
    rows: Counts = field(default_factory=Counts)  # `correct` are wholly right
    # Of the paired rows whose coded one has a date, or a status.
    dates: Counts = field(default_factory=Counts)
    statuses: Counts = field(default_factory=Counts)

    @property
    def cells(self) -> Counts:
        return sum(self.columns.values(), Counts())

    def __add__(self, other: "TableScores") -> "TableScores":
        keys = self.columns | other.columns
        columns = {key: self.columns.get(key, Counts()) + other.columns.get(key, Counts()) for key in keys}
        return TableScores(columns, self.rows + other.rows, self.dates + other.dates, self.statuses + other.statuses)


def score_table(
    records: Iterable[FoundRow], coded: Sequence[CodedDocument], schema: EventSchema, loose: Loose = ()
) -> TableScores:
    """A record counts in each document of its `mentions`. Only the coded documents and columns are judged."""
    found: dict[str, list[FoundRow]] = {}
    for record in records:
        for name in {mention["document"] for mention in record["mentions"]}:
            found.setdefault(name, []).append(record)
    columns = {role for one in coded for row in one.rows for role in row.cells} or None
    scores = (score_rows(found.get(one.document["id"], []), one.rows, schema, columns, loose) for one in coded)
    return sum(scores, TableScores())


def score_rows(
    found: Sequence[FoundRow],
    coded: Sequence[CodedRow],
    schema: EventSchema,
    columns: Collection[str] | None = None,
    loose: Loose = (),
) -> TableScores:
    """Of one document. A row that pairs with none is wrong in `columns`, which by default are all roles."""
    scores = TableScores()
    for kind in schema.types:
        own, wanted = (
            [row for row in found if row["type"] == kind.name],
            [row for row in coded if row.type == kind.name],
        )
        unpaired = CodedRow(
            kind.name, {role.name: [] for role in kind.roles if columns is None or role.name in columns}
        )
        pairs = _pairs(own, wanted, kind, loose)
        for index, row in enumerate(own):
            if index in pairs:
                scores += pairs[index][1]
            elif _is_claimed(row):
                scores += TableScores(_compare(row, unpaired, kind).columns, Counts(0, 1, 0))
        for index in set(range(len(wanted))) - {index for index, _ in pairs.values()}:
            scores += TableScores(_compare({"roles": {}}, wanted[index], kind).columns, Counts(0, 0, 1))
    return scores


def same_value(found: str | Mapping[str, Any], coded: str, role: Role) -> bool:
    """Whether a cell's value says what was coded: the same choice, number or date, or nearly the same words."""
    value: Mapping[str, Any] = {"text": found} if isinstance(found, str) else found
    text = value["text"]
    if role.choices:
        return text.casefold() == coded.casefold()
    if days := dates_of(coded, role):
        return value["date"] in days if value.get("date") else bool(places_of(coded, role, {"text": text}))
    if numbers := numbers_of(coded) or (role.kind == "number" and _numbers(coded)):
        return bool(numbers & ({value["number"]} if value.get("number") is not None else _numbers(text)))
    text, coded = _without_article(text), _without_article(coded)
    length, coded_length = len(words_of(text)), len(words_of(coded))
    if places_of_words(coded, text):
        return length - coded_length <= _MOST_WORDS_MORE
    # "Norvik" will do for "Norvik Steel", but not "Bank" for "Bank of Ireland", nor "jobs" for "900 jobs".
    is_most = 2 * length >= coded_length and _numbers(text) == _numbers(coded)
    return text == coded or (is_most and bool(places_of_words(text, coded)))


def _akin_value(found: Mapping[str, Any], coded: str, role: Role) -> bool:
    """As "a fractured wrist" is to "Fracture"."""
    return same_value(found, coded, role) or not {*terms_of(found["text"])}.isdisjoint(terms_of(coded))


def _numbers(text: str) -> set[Any]:
    """Of a cell that has one number. One with several says none of them."""
    own = {word.number for word in numbers_in(text)}
    return numbers_of(text) or (own if len(own) == 1 else set())


def _without_article(text: str) -> str:
    first, _, rest = text.strip().partition(" ")
    return rest if rest and first.casefold() in _ARTICLES else text.strip()


def _is_claimed(row: FoundRow) -> bool:
    """A table of events seldom lists those that did not happen, so such a row is not held against one that does."""
    return row.get("status") in ("happened", None)


def _pairs(
    found: list[FoundRow], coded: list[CodedRow], kind: EventType, loose: Loose
) -> dict[int, tuple[int, TableScores]]:
    """By the index of the found row. They have the most right values, and after that the most wholly right rows."""
    if not (found and coded):
        return {}
    compared = [[_compare(row, its, kind, loose) for its in coded] for row in found]
    gains = np.array(
        [
            [4 * len(coded) * one.cells.correct + 2 * one.rows.correct + _is_claimed(row) for one in own]
            for row, own in zip(found, compared, strict=True)
        ]
    )
    chosen = zip(*(side.tolist() for side in linear_sum_assignment(gains, maximize=True)), strict=True)
    return {index: (its, compared[index][its]) for index, its in chosen if gains[index, its]}


def _compare(found: FoundRow, coded: CodedRow, kind: EventType, loose: Loose = ()) -> TableScores:
    columns = {}
    for role in kind.roles:
        if role.name in coded.cells:
            values, wanted = found["roles"].get(role.name, ()), coded.cells[role.name]
            is_same = _akin_value if (kind.name, role.name) in loose else same_value
            same = np.array([is_same(value, its, role) for value in values for its in wanted], dtype=int)
            same = same.reshape(len(values), len(wanted))
            right = int(same[linear_sum_assignment(same, maximize=True)].sum())
            columns[kind.name, role.name] = Counts(right, len(values), len(wanted))
    is_right = all(one.correct == one.predicted == one.gold for one in columns.values())
    dates, statuses = (
        Counts(int(own == its), int(own is not None), 1) if its else Counts()
        for own, its in ((found.get("date"), coded.date), (found.get("status"), coded.status))
    )
    return TableScores(columns, Counts(int(is_right), 1, 1), dates, statuses)
