"""`teach`: finds a table's values in its documents, learns from them, and keeps only what gains on rows held back."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch

from ..errors import ClioError, InputError, explaining
from ..evaluation.counts import Counts
from ..evaluation.table_scores import TableScores, score_table
from ..formats.files import PathLike
from ..formats.inputs.items import InputOptions
from ..formats.schema import SchemaSource, load_schema
from ..model.lessons_clio import Lessons
from ..model.questions_clio import WHEN
from ..model.schema_clio import EventSchema, EventType, Role
from ..opening.loading import load_pipeline
from ..opening.locating import ModelName
from ..tables.coded import CodedDocument, read_coded
from ..tables.finding import places_of
from ..tables.from_texts import as_documents
from ..values.date_columns import open_dated_corpus
from .exercises import Exercise, exercises_of
from .remembering import LOW_THRESHOLD, RememberingReader
from .saving import check_output, digest_of_text, save_taught, texts_taught
from .trainer import LessonTrainer

logger = logging.getLogger(__name__)

Key = tuple[EventType, Role]

_FOLDS, _ENOUGH_HELD_BACK, _FEWEST_DOCUMENTS = 5, 150, 5
_DOCUMENTS_AT_ONCE = 32
_QUOTED_SHARE = 0.85  # of its values that stand in the texts, below which a column is in the coders' own words


@dataclass
class Column:
    """`before` and `after` are F1, from 0 to 100, on rows that were held back. `missing` names rows and values."""

    type: str
    role: str
    values: int
    found: int
    missing: list[tuple[str, str]] = field(default_factory=list)
    wants_choices: bool = False
    before: float | None = None
    after: float | None = None
    kept: bool = False


@dataclass
class Lesson:
    """`before` and `after` are of all cells. `learned_rows` names the types for which it learned what counts."""

    documents: int
    columns: list[Column]
    before: float
    after: float
    learned_rows: list[str]


def teach(
    table: Any,
    schema: SchemaSource,
    output: PathLike,
    *,
    documents: Any = None,
    model: ModelName = None,
    backend: str = "auto",
    device: str | None = None,
    encoding: str = "utf-8",
) -> Lesson:
    """Teaches `model` from a CSV file, a workbook or a data frame, and writes the taught model to the folder `output`.

    Args:
        documents: Those that the table names: files and folders, or dicts with an `id` and a `text`.
        encoding: That of a CSV table.
    """
    check_output(output)
    schema = load_schema(schema)
    coded = read_coded(table, schema, None if documents is None else documents_in(documents), encoding=encoding)
    if len(coded) < _FEWEST_DOCUMENTS:
        raise ClioError(f"teaching needs {_FEWEST_DOCUMENTS} documents or more, and the table names {len(coded)}")
    pipeline = load_pipeline(model, backend=backend, device=device, schema=schema)
    if pipeline.model.reader is None:
        raise ClioError(f"{model} has no reader to teach; leave out the model to teach the starter")
    _add_lessons(pipeline.model, pipeline.schema)
    texts, known = [digest_of_text(one.document["text"]) for one in coded], texts_taught(model)
    if len(fresh := [index for index, text in enumerate(texts) if text not in known]) < _FEWEST_DOCUMENTS:
        raise ClioError(f"{model} was taught nearly all of these documents; add more, or teach the starter afresh")
    with TemporaryDirectory() as folder, explaining(f"keep the reader's work in {folder}", sqlite3.OperationalError):
        logger.info("Reading %d documents", len(coded))
        reader = RememberingReader(pipeline, coded, folder)
        with closing(reader.stored.store):
            lesson = _Course(reader, folder).run(fresh)
    save_taught(pipeline.model, model, output, _report(lesson), {*known, *texts})
    return lesson


def documents_in(given: Any, options: InputOptions | None = None) -> Iterator[Any]:
    """With the ids that `clio table` gives to files, and `event_table` to all else."""
    given = [given] if isinstance(given, str | os.PathLike) else given
    if not (isinstance(given, list | tuple) and given and all(map(_is_path, given))):
        yield from as_documents(given, {"text": "text"})
        return
    with open_dated_corpus(list(map(str, given)), options) as corpus:
        for entry in corpus:
            if isinstance(entry, InputError):
                raise entry
            yield entry.document


def _is_path(given: object) -> bool:
    """A string without spaces is no document, so a mistyped name is reported as one."""
    return isinstance(given, os.PathLike) or (isinstance(given, str) and (" " not in given or os.path.lexists(given)))


def _report(lesson: Lesson) -> dict[str, Any]:
    """For the model's files, which hold nothing of the user's documents."""
    report = asdict(lesson)
    for column in report["columns"]:
        del column["missing"]
    return report


def _add_lessons(model: Any, schema: EventSchema) -> None:
    """Those that the model has learned already go on from there."""
    earlier, known_schema = model.lessons, model.config.taught_schema
    if lost := sorted(known_schema.names.keys() - schema.names.keys()) if known_schema else ():
        raise ClioError(f"the model would forget {', '.join(lost)}; add that to the schema, or teach the starter")
    model.config.taught_types = json.dumps(schema.to_dict())
    model.lessons = Lessons(model.config).to(model.device).requires_grad_(False)
    for key, layer in zip(model.lessons.asked, model.lessons.layers, strict=True):
        known = earlier and earlier.of(*key)
        layer.load_state_dict(
            known.state_dict() if known else {name: 0 * one for name, one in layer.state_dict().items()}
        )


class _Course:
    def __init__(self, reader: RememberingReader, folder: str) -> None:
        self.reader, self.folder, self.coded, self.schema = reader, folder, reader.documents, reader.schema
        self.lessons = reader.model.lessons
        self.start, self.threshold = deepcopy(self.lessons), reader.threshold
        self.exercises = self._exercises()
        self.columns = {
            (kind, role): _column(kind, role, self.coded) for kind in self.schema.types for role in kind.roles
        }
        # Judged word for word, such a column would gain by trading good answers for the few words that coders use.
        self.loose = {_names(key) for key, column in self.columns.items() if _is_paraphrased(column, key[1])}

    def _exercises(self) -> list[list[Exercise]]:
        """Of each document, read whole. No find is rejected here, so that a row which was added can raise it."""
        reader, usual = self.reader, self.reader.calibration
        reader.calibration = replace(usual, least_event=0.0, least_agreement=2.0, least_settled=2.0)
        reader.threshold, exercises = 0.0, []
        for indices in _parts(range(len(self.coded))):
            for index, found in zip(indices, reader.found(indices), strict=True):
                given = self.coded[index], reader.texts[index], found, reader
                exercises.append([one for kind in self.schema.types for one in exercises_of(*given, kind)])
        reader.calibration = usual
        return exercises

    def run(self, testable: Sequence[int]) -> Lesson:
        everything = range(len(self.coded))
        held_back = self._folds(testable)
        logger.info("Learning, and testing on rows that are held back")
        taught = [self._train(sorted({*everything} - {*fold})) for fold in held_back]

        def scores(keys: Iterable[Key]) -> TableScores:
            keys = set(keys)
            return sum((self._score(*one, keys) for one in zip(held_back, taught, strict=True)), TableScores())

        roles = list(self.columns)
        before, tried = scores([]), scores(roles)
        kept = {key for key in roles if _f1(tried, key) > _f1(before, key)}
        after = tried if kept == {*roles} else scores(kept)
        for kind in self.schema.types:
            if not kind.per_document and (rows := scores({*kept, (kind, WHEN)})).cells.f1 > after.cells.f1:
                kept, after = {*kept, (kind, WHEN)}, rows
        if after.cells.f1 <= before.cells.f1:  # Roles compete for spans, so each one's gain may be another's loss.
            kept, after = set(), before
        self._use(self._train(everything) if kept else self.start, kept)
        if self.reader.threshold < self.threshold:
            self.reader.model.config.taught_threshold = self.reader.threshold
        for key, column in self.columns.items():
            if _names(key) in before.columns:
                column.before, column.after = _f1(before, key), _f1(after if key in kept else tried, key)
                column.kept = key in kept
        learned_rows = [kind.name for kind in self.schema.types if (kind, WHEN) in kept]
        return Lesson(
            len(self.coded), [*self.columns.values()], 100 * before.cells.f1, 100 * after.cells.f1, learned_rows
        )

    def _folds(self, testable: Sequence[int]) -> list[list[int]]:
        """All documents in turn where they are few. A text that repeats stays in one fold."""
        texts = sorted({self.coded[index].document["text"] for index in testable})
        fold_of = {text: place % _FOLDS for place, text in enumerate(Random(0).sample(texts, len(texts)))}
        folds: list[list[int]] = []
        while sum(map(len, folds)) < _ENOUGH_HELD_BACK and len(folds) < _FOLDS:
            folds.append([index for index in testable if fold_of[self.coded[index].document["text"]] == len(folds)])
        return folds

    def _train(self, indices: Iterable[int]) -> Lessons:
        self._use(self.start, ())
        if exercises := [one for index in indices for one in self.exercises[index]]:
            LessonTrainer(self.reader, exercises, self.folder).train()
        return deepcopy(self.lessons)

    @torch.no_grad()
    def _use(self, taught: Lessons, keys: Iterable[Key]) -> None:
        """Those lessons as they were `taught`, and the others as they were at the start."""
        judges_mentions = any(role == WHEN for _, role in keys)
        self.reader.threshold = min(LOW_THRESHOLD, self.threshold) if judges_mentions else self.threshold
        for index, key in enumerate(self.lessons.asked):
            self.lessons.layers[index].load_state_dict(
                (taught if key in keys else self.start).layers[index].state_dict()
            )

    def _score(self, fold: Sequence[int], taught: Lessons, keys: Iterable[Key]) -> TableScores:
        self._use(taught, keys)
        self.reader.model.eval()
        records = [record for indices in _parts(fold) for record in self.reader.records(indices)]
        return score_table(records, [self.coded[index] for index in fold], self.schema, self.loose)


def _parts(indices: Sequence[int]) -> list[Sequence[int]]:
    return [indices[first : first + _DOCUMENTS_AT_ONCE] for first in range(0, len(indices), _DOCUMENTS_AT_ONCE)]


def _names(key: Key) -> tuple[str, str]:
    return key[0].name, key[1].name


def _f1(scores: TableScores, key: Key) -> float:
    return 100 * scores.columns.get(_names(key), Counts()).f1


def _is_paraphrased(column: Column, role: Role) -> bool:
    return role.kind == "text" and not role.choices and column.found < _QUOTED_SHARE * column.values


def _column(kind: EventType, role: Role, coded: Sequence[CodedDocument]) -> Column:
    """A choice counts as found where it is one of the role's."""
    rows = [(row, one.document) for one in coded for row in one.rows if row.type == kind.name]
    values = [(row.where, value, document) for row, document in rows for value in row.cells.get(role.name, ())]
    choices = {choice.casefold() for choice in role.choices}
    missing = [
        (where, value)
        for where, value, document in values
        if not (value.casefold() in choices if choices else places_of(value, role, document))
    ]
    are_few = 2 * len({value.casefold() for _, value, _ in values}) <= len(values)
    wants_choices = role.kind == "text" and not choices and are_few and 2 * len(missing) > len(values)
    return Column(kind.name, role.name, len(values), len(values) - len(missing), missing, wants_choices)
