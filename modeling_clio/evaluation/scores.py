"""Micro precision, recall and F1 over sets of items, with exact spans. Documents are matched by id."""

import logging
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from ..errors import ClioError
from ..formats.validation import quote
from ..model.documents_clio import Document
from .counts import Counts
from .record_scores import record_scores

logger = logging.getLogger(__name__)

MEASURES = ("ed", "eae", "trigger", "argument")
BAND_COUNT = 5

Key = TypeVar("Key", bound=Hashable)


class Item(NamedTuple):
    """One thing to get right. The fields that a measure ignores are None."""

    document: str
    type: str
    trigger: tuple[int, int] | None = None
    role: str | None = None
    span: tuple[int, int] | None = None


class Band(NamedTuple):
    """The predictions that score from `low` up to `high`. Only the top band includes its `high`."""

    low: float
    high: float
    predicted: int
    precision: float


def scored_items(document: Document, measure: str) -> Iterator[tuple[Item, float | None, float | None]]:
    """Each item, repeats included, with the score of its event and that of its argument, or None for either."""
    if measure not in MEASURES:
        raise ClioError(f"the measure must be one of {', '.join(MEASURES)}, not {measure!r}")
    for event in document["events"]:
        trigger = None
        if measure in ("trigger", "argument"):
            if event["trigger"] is None:
                continue
            trigger = (event["trigger"]["start"], event["trigger"]["end"])
        if measure in ("ed", "trigger"):
            yield Item(str(document["id"]), event["type"], trigger), event.get("score"), None
            continue
        for argument in event["arguments"]:
            span = (argument["start"], argument["end"])
            item = Item(str(document["id"]), event["type"], trigger, argument["role"], span)
            yield item, event.get("score"), argument.get("score")


def items(document: Document, measure: str) -> set[Item]:
    """What `measure` counts in a document. An event with no trigger counts only for `ed` and `eae`."""
    return {item for item, _, _ in scored_items(document, measure)}


class Comparison:
    """Gold documents beside predictions, checked to be of the same texts."""

    def __init__(self, gold: Iterable[Document], predictions: Iterable[Document]) -> None:
        self.gold, self.predictions = _by_id(gold, "gold"), _by_id(predictions, "predictions")
        if unknown := [name for name in self.predictions if name not in self.gold]:
            raise ClioError(
                f"{len(unknown)} of {len(self.predictions)} predicted documents have an id that is not in the gold, "
                f"the first being {quote(unknown[0])}"
            )
        for name, prediction in self.predictions.items():
            if prediction["text"] != self.gold[name]["text"]:
                raise ClioError(f"the document {quote(name)} has one text in the gold and another in the predictions")
        if missing := [name for name in self.gold if name not in self.predictions]:
            message = "%d of %d gold documents have no prediction, the first being %s; their events count as missed"
            logger.warning(message, len(missing), len(self.gold), quote(missing[0]))

    @property
    def has_triggers(self) -> bool:
        """Whether both sides have any. The paper's mode writes none."""
        both_sides = (self.gold, self.predictions)
        return all(any(items(document, "trigger") for document in side.values()) for side in both_sides)

    def pairs(self) -> Iterator[tuple[Document, Document]]:
        """Each gold document with its prediction, which has no events where it is missing."""
        for name, gold in self.gold.items():
            yield gold, self.predictions.get(name, {**gold, "events": []})

    def counts(self, measure: str, group: Callable[[Item], Key]) -> dict[Key, Counts]:
        """The counts of `measure` in each group of items. A group with no items has zeros."""
        groups: dict[Key, Counts] = defaultdict(Counts)
        for document, prediction in self.pairs():
            gold = items(document, measure)
            for item in gold:
                groups[group(item)].gold += 1
            for item in items(prediction, measure):
                groups[group(item)].predicted += 1
                groups[group(item)].correct += item in gold
        return groups

    def by_document(self, measure: str) -> dict[str, Counts]:
        """In the order of the gold, documents without items included."""
        counts = self.counts(measure, lambda item: item.document)
        return {name: counts[name] for name in self.gold}

    def total(self, measure: str) -> Counts:
        return self.counts(measure, lambda item: None)[None]

    def scores(self, *, per_type: bool = False) -> dict[str, float]:
        scores: dict[str, float] = {}
        for measure in MEASURES:
            scores |= self.total(measure).named(measure)
        if per_type:
            by_type = {measure: self.counts(measure, lambda item: item.type) for measure in MEASURES}
            for event_type in sorted(name for name, counts in by_type["ed"].items() if counts.gold):
                for measure in MEASURES:
                    scores |= by_type[measure][event_type].named(f"{event_type}/{measure}")
        return scores

    def role_f1(self) -> dict[str, dict[str, float]]:
        """`{type: {role: EAE F1}}` for each role in the gold."""
        by_type: dict[str, dict[str, float]] = {}
        for (event_type, role), counts in sorted(self.counts("eae", lambda item: (item.type, str(item.role))).items()):
            if counts.gold:
                by_type.setdefault(event_type, {})[role] = counts.f1
        return by_type

    def precision_by_score_band(self) -> dict[str, list[Band]]:
        """How often `events` and `arguments` with a score are right, in bands of 0.2.

        They are judged as `trigger` and `argument` items, or as `ed` and `eae` items where a side has no triggers.
        """
        return {"events": self._bands("trigger", "ed"), "arguments": self._bands("argument", "eae")}

    def _bands(self, measure: str, measure_without_triggers: str) -> list[Band]:
        if not self.has_triggers:
            measure = measure_without_triggers
        counts = [Counts() for _ in range(BAND_COUNT)]
        for name, prediction in self.predictions.items():
            gold = items(self.gold[name], measure)
            best: dict[Item, float] = {}
            for item, event_score, argument_score in scored_items(prediction, measure):
                score = event_score if item.role is None else argument_score
                if score is not None:
                    best[item] = max(score, best.get(item, score))
            for item, score in best.items():
                band = counts[min(max(int(score * BAND_COUNT), 0), BAND_COUNT - 1)]
                band.predicted += 1
                band.correct += item in gold
        return [
            Band(index / BAND_COUNT, (index + 1) / BAND_COUNT, band.predicted, band.precision)
            for index, band in enumerate(counts)
        ]


def score_documents(
    gold: Iterable[Document], predictions: Iterable[Document], *, per_type: bool = False
) -> dict[str, float]:
    """`{ed,eae,trigger,argument}_{precision,recall,f1}`; with `per_type`, also `TYPE/...` for each type in the gold.

    Where the gold has `record`, `status` or `time.value`, the figures for merging, status and dates are added.
    """
    comparison = Comparison(gold, predictions)
    return comparison.scores(per_type=per_type) | record_scores(list(comparison.pairs()))


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in documents:
        if str(document["id"]) in by_id:
            raise ClioError(f"the id {quote(document['id'])} is repeated in the {side}")
        by_id[str(document["id"])] = document
    return by_id
