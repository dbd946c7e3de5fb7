"""Scores in which spans match where they overlap, one to one."""

from collections.abc import Iterable

from ..model.documents_clio import Document
from .matching import match_spans
from .scores import Comparison, Counts, items

OVERLAP_MEASURES = ("trigger", "argument")


def overlap_counts(comparison: Comparison, measure: str) -> Counts:
    """For `trigger` or `argument`. An argument's trigger must overlap too."""
    total = Counts()
    for pair in comparison.pairs():
        gold, predicted = (
            [
                ((item.type, item.role), [span for span in (item.trigger, item.span) if span])
                for item in items(side, measure)
            ]
            for side in pair
        )
        total += Counts(len(match_spans(gold, predicted)), len(predicted), len(gold))
    return total


def overlap_scores(gold: Iterable[Document], predictions: Iterable[Document]) -> dict[str, float]:
    """`overlap_{trigger,argument}_{precision,recall,f1}`."""
    comparison = Comparison(gold, predictions)
    named = (overlap_counts(comparison, measure).named(f"overlap_{measure}") for measure in OVERLAP_MEASURES)
    return {key: value for scores in named for key, value in scores.items()}
