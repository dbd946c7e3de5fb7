"""What a document's coded rows say of the reader's questions about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from ..model.cells_clio import candidates_of, shared
from ..model.passages_clio import Words
from ..model.processing_clio import EncodedText
from ..model.questions_clio import WHEN, Asked
from ..model.reader_clio import Answered
from ..model.rows_clio import Found, RowReader
from ..model.schema_clio import EventType, Role
from ..tables.coded import CodedDocument, CodedRow
from ..tables.finding import places_of

Places = dict[Role, list[list[Words]]]  # of each of a row's values

_NEAR = 30  # words between a mention and a value


@dataclass
class Chosen:
    """`right` are indices into the role's choices, after which comes "not stated"."""

    logits: Tensor
    features: Tensor
    right: list[int]


@dataclass
class Exercise:
    type: EventType
    role: Role
    label: Answered | Chosen


def located(row: CodedRow, kind: EventType, document: dict[str, Any], text: EncodedText) -> Places:
    def places(value: str, role: Role) -> list[Words]:
        spans = places_of(value, role, document)
        return [text.words_of({"text": "", "start": start, "end": end}) for start, end in spans]

    roles = [role for role in kind.roles if role.name in row.cells]
    return {role: [places(value, role) for value in row.cells[role.name]] for role in roles}


def exercises_of(
    coded: CodedDocument, text: EncodedText, records: Sequence[Found], reader: RowReader, kind: EventType
) -> Iterator[Exercise]:
    """`records` are all that the reader could give, the unlikely ones too."""
    rows, own = [row for row in coded.rows if row.type == kind.name], [one for one in records if one.type == kind]
    places = [located(row, kind, coded.document, text) for row in rows]
    fits = np.array([[_fit(found, one, text) for one in places] for found in own]).reshape(len(own), len(rows))
    pairs = dict(zip(*(side.tolist() for side in linear_sum_assignment(fits, maximize=True)), strict=True))
    pairs = {index: row for index, row in pairs.items() if fits[index, row] > 0 or fits.size == 1}
    for index, row in pairs.items():
        yield from _cells(own[index], rows[row], places[row], text, reader)
    if not kind.per_document:
        yield from _mentions(own, _owners(fits, pairs, places), text)


def _fit(found: Found, places: Places, text: EncodedText) -> float:
    """How many of a row's values the reader gives for this record, and a little for those that stand near it."""
    mentions = [text.words_of(event["trigger"])[0] for event in found.events if event["trigger"]]
    fit = 0.0
    for role, values in places.items():
        for own in values:
            read = [one.score for one in found.cells[role] if any(shared(one.words, words) for words in own)]
            is_near = any(abs(start - word) <= _NEAR for start, _ in own for word in mentions)
            fit += max(read, default=0) + 0.1 * is_near
    return fit * (1 + found.score) / 2


def _owners(fits: np.ndarray, pairs: dict[int, int], places: list[Places]) -> dict[int, int | None]:
    """Each record's row, which a duplicate shares. None is no event, and a record that is in doubt is left out."""
    owners: dict[int, int | None] = dict(pairs)
    # A row of which nothing was found in the text might be any of the records.
    is_complete = all(row in pairs.values() or any(map(any, own.values())) for row, own in enumerate(places))
    for index in set(range(len(fits))) - pairs.keys():
        if (best := fits[index].max(initial=0)) >= 0.5:
            owners[index] = int(fits[index].argmax())
        elif best < 0.15 and is_complete:
            owners[index] = None
    return owners


def _cells(found: Found, row: CodedRow, places: Places, text: EncodedText, reader: RowReader) -> Iterator[Exercise]:
    for role, values in places.items():
        replies = found.questions.get(role, [])
        if role.choices:
            named = {value.casefold() for value in row.cells[role.name]}
            right = [index for index, choice in enumerate(role.choices) if choice.casefold() in named]
            if (right or not named) and (candidates := candidates_of(replies, text)):
                evidence = reader.choice_evidence(role, candidates, replies, text)
                yield Exercise(found.type, role, Chosen(*evidence, right or [len(role.choices)]))
        elif all(values):  # A value that was not found may be any span, so its cell teaches nothing.
            for asked, _ in replies:
                here = [own for words in values if (own := [*filter(None, map(asked.place, words))])]
                if here or not (values or row.shared):
                    yield Exercise(found.type, role, Answered(asked, here))


def _mentions(records: Sequence[Found], owners: dict[int, int | None], text: EncodedText) -> Iterator[Exercise]:
    known = [
        (text.words_of(event["trigger"]), row)
        for index, row in owners.items()
        for event in records[index].events
        if event["trigger"]
    ]

    def seen(asked: Asked) -> list[tuple[int, Words, int | None]]:
        return [(word, words, row) for words, row in known if (word := asked.index_of(words[0])) is not None]

    for index, own in owners.items():
        for asked, _ in records[index].questions[WHEN]:
            others = [(word, row) for word, words, row in seen(asked) if words not in asked.passage.marked]
            same = {word: row == own for word, row in others if own is not None and row is not None}
            real = {word: row is not None for word, _, row in seen(asked)}
            yield Exercise(records[index].type, WHEN, Answered(asked, None, same, real))
