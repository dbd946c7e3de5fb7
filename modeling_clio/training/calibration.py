"""Picks the event and argument thresholds on dev, from one pass of the model."""

import logging
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from ..evaluation.overlap import overlap_counts, overlap_scores
from ..evaluation.scores import Comparison, score_documents
from ..evaluation.shared_task import task1_counts
from ..model.documents_clio import Document
from ..model.mentions_clio import Thresholds
from ..model.nesting_clio import build_trees
from ..model.pipeline_clio import EventExtractionPipeline
from .labelling import Labelling, labelling_of

_GRID = tuple(step / 20 for step in range(1, 20))
_BAND_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)
_FIRST_ARGUMENT_THRESHOLD = 0.4

Predict = Callable[[float, float], list[Document]]


def dev_scores(
    gold: list[Document], predictions: list[Document], *, shared_task: bool, per_type: bool = False
) -> dict[str, float]:
    """With `mean_f1`, the mean of the four F1 measures, and for the BioNLP `shared_task`, its own scores."""
    comparison = Comparison(gold, predictions)
    scores = comparison.scores(per_type=per_type)
    scores["mean_f1"] = sum(scores[f"{measure}_f1"] for measure in ("ed", "eae", "trigger", "argument")) / 4
    return scores | (task1_counts(comparison)[None].named("task1") if shared_task else {})


def read_once(pipeline: EventExtractionPipeline, gold: list[Document], given: str | None) -> Predict:
    """The predictions at any two thresholds. A document of a mixture is read with its own schema."""
    groups = defaultdict(list)
    for document in gold:
        groups[labelling.schema if (labelling := labelling_of(document)) else None].append(document)
    readings: list[Any] = []
    for schema, documents in groups.items():
        readings += pipeline.forward(pipeline.preprocess(documents, given, schema, _GRID[0], _GRID[0]))
    return lambda *pair: [{**one.document, "events": one.events(Thresholds(*pair))} for one in readings]  # type: ignore[typeddict-item]


def calibrate_thresholds(
    pipeline: EventExtractionPipeline, gold: list[Document], given: str | None, *, shared_task: bool
) -> list[Document]:
    """Writes the best thresholds into the model's config, and returns the predictions that they give."""
    config, predict = pipeline.model.config, read_once(pipeline, gold, given)

    def quality(event: float, argument: float) -> float:
        scores = dev_scores(gold, predict(event, argument), shared_task=shared_task)
        return scores["task1_f1" if shared_task else "mean_f1"]

    # Thresholds that are only being tried may split a trigger into too many events, which is no news.
    splitting = logging.getLogger(build_trees.__module__)
    splitting.disabled = True
    try:
        event = _best(lambda value: quality(value, _FIRST_ARGUMENT_THRESHOLD), config.event_threshold)
        argument = _best(lambda value: quality(event, value), config.argument_threshold)
    finally:
        splitting.disabled = False
    config.event_threshold, config.argument_threshold = event, argument
    return predict(event, argument)


class MixtureDev:
    """The dev corpora of a mixture: triggers from the text alone, and arguments with the triggers given."""

    def __init__(self, pipeline: EventExtractionPipeline, dev: list[Document]) -> None:
        self.config = pipeline.model.config
        self.gold: dict[str, list[Document]] = defaultdict(list)
        self.labellings: dict[str, Labelling] = {}
        for document in dev:
            if labelling := labelling_of(document):
                self.gold[labelling.corpus].append(document)
                self.labellings[labelling.corpus] = labelling
        self.predict = {
            (corpus, measure): read_once(pipeline, gold, given)
            for corpus, gold in self.gold.items()
            for measure, given in (("trigger", None), ("argument", "triggers"))
            if f"{measure}s" in self.labellings[corpus].labels
        }

    def _mean(self, measure: str, threshold: float) -> float:
        """The F1 of overlapping spans, weighted over the corpora."""
        weights = {corpus: self.labellings[corpus].weight for corpus, own in self.predict if own == measure}
        total = sum(
            weight
            * overlap_scores(self.gold[corpus], self.predict[corpus, measure](threshold, threshold))[
                f"overlap_{measure}_f1"
            ]
            for corpus, weight in weights.items()
            if weight
        )
        return total / (sum(weights.values()) or 1)

    def calibrate(self) -> None:
        """With no say in them from any corpus, the thresholds stay."""
        event, argument = self.config.schema_thresholds
        self.config.schema_thresholds = [
            _best(lambda value: self._mean("trigger", value), event),
            _best(lambda value: self._mean("argument", value), argument),
        ]

    def predictions(self, corpus: str, measure: str) -> list[Document]:
        return self.predict[corpus, measure](*self.config.schema_thresholds)

    def bands(self) -> list[dict[str, Any]]:
        """For each band of scores, how many triggers and arguments fall in it, and how many of those are right."""
        counts = {measure: np.zeros((len(_BAND_EDGES), 2), dtype=int) for measure in ("trigger", "argument")}
        heaviest = max(one.weight for one in self.labellings.values())
        for (corpus, measure), predict in self.predict.items():
            for index, low in enumerate(_BAND_EDGES if self.labellings[corpus].weight == heaviest else ()):
                found = overlap_counts(Comparison(self.gold[corpus], predict(low, low)), measure)
                counts[measure][index] += found.predicted, found.correct
        within = {measure: (-np.diff(above, axis=0, append=0)).tolist() for measure, above in counts.items()}
        return [
            {"low": low, "high": high, **{measure: own[index] for measure, own in within.items()}}
            for index, (low, high) in enumerate(pairwise([*_BAND_EDGES, 1.0]))
        ]

    def scores(self) -> dict[str, float]:
        event, argument = self.config.schema_thresholds
        scores = {"mean_f1": (self._mean("trigger", event) + self._mean("argument", argument)) / 2}
        for corpus, measure in self.predict:
            gold, found = self.gold[corpus], self.predictions(corpus, measure)
            own = overlap_scores(gold, found) | score_documents(gold, found)
            names = [f"overlap_{measure}_{part}" for part in ("precision", "recall", "f1")] + [f"{measure}_f1"]
            scores |= {f"{corpus}/{name}": own[name] for name in names}
        return scores


def _best(quality: Callable[[float], float], current: float) -> float:
    """A value is judged with its neighbours, since a lone peak on a small dev set is luck. Ties go by `current`."""
    values = np.array([quality(value) for value in _GRID])
    smoothed = np.convolve(np.pad(values, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid").round(9)
    return min((_GRID[index] for index in np.flatnonzero(smoothed == smoothed.max())), key=lambda v: abs(v - current))
