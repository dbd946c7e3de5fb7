"""Argument scores that accept any mention of the right entity, as published WikiEvents scores do."""

from collections import Counter

from ..model.documents_clio import Document, clusters_of
from .scores import Comparison, Counts, items

Offsets = tuple[int, int]


def has_coreference(comparison: Comparison) -> bool:
    return any(clusters_of(document) for document in comparison.gold.values())


def representatives(document: Document) -> dict[Offsets | None, Offsets]:
    """For each mention in the document's `coreference`, one mention that stands for its whole cluster."""
    clusters = [[(span["start"], span["end"]) for span in cluster] for cluster in clusters_of(document)]
    return {mention: cluster[0] for cluster in clusters for mention in cluster}


def coreferent_counts(comparison: Comparison, measure: str) -> Counts:
    """For `eae` or `argument`. A gold argument is found once: a second mention of its entity is a wrong prediction."""
    total = Counts()
    for pair in comparison.pairs():
        entities = representatives(pair[0])
        gold, predicted = (
            Counter(item._replace(span=entities.get(item.span, item.span)) for item in items(side, measure))
            for side in pair
        )
        total += Counts((gold & predicted).total(), predicted.total(), gold.total())
    return total
