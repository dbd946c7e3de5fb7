"""The paper's claims as differences with intervals, and a verdict on each."""

from collections.abc import Callable, Iterator, Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from modeling_clio.evaluation.bootstrap import Interval, interval, resampled_f1, resampled_mean
from modeling_clio.evaluation.breakdowns import has_nested_text, type_count
from modeling_clio.evaluation.scores import Comparison
from modeling_clio.model.documents_clio import Document

# With fewer documents, resampling them says too little about others.
_FEWEST_DOCUMENTS = 5
_TOLERATED_LOSS = 0.02


class Claim(NamedTuple):
    """The claim holds if the difference lies above `bar`."""

    name: str
    difference: Interval
    documents: int
    bar: float = 0.0

    @property
    def verdict(self) -> str:
        if self.documents >= _FEWEST_DOCUMENTS and self.difference.low > self.bar:
            return "holds"
        if self.documents >= _FEWEST_DOCUMENTS and self.difference.high < self.bar:
            return "does not hold"
        return "cannot be told at this scale"


def claims(rows: Mapping[str, Comparison], cosines: Mapping[str, list[float]]) -> Iterator[Claim]:
    """Those that the finished rows allow. Two rows are compared on the same resamples of the documents."""
    if "clio" not in rows:
        return
    gold = rows["clio"].gold

    def subset(keep: Callable[[Document], bool]) -> list[str]:
        return [name for name, document in gold.items() if keep(document)]

    def f1(row: str, names: list[str], seed: int = 0) -> np.ndarray:
        counts = rows[row].by_document("eae")
        return resampled_f1([counts[name] for name in names], seed)

    rivals = [
        ("Better than tagging", "clio", "crf", list(gold)),
        ("CL helps", "clio", "no-cl", list(gold)),
        ("Norm weighting helps", "clio", "no-norm", list(gold)),
        ("Better on nested arguments", "clio", "crf", subset(has_nested_text)),
        ("Marking the trigger helps CLIO", "clio-marked", "clio", list(gold)),
        ("Marking the trigger helps the tagger", "crf", "crf-unmarked", list(gold)),
    ]
    for name, row, rival, names in rivals:
        if {row, rival} <= {*rows} and names:
            yield Claim(name, interval(f1(row, names) - f1(rival, names)), len(names))

    middle = median(map(type_count, gold.values()))
    few, many = subset(lambda one: type_count(one) <= middle), subset(lambda one: type_count(one) > middle)
    if many:
        difference = interval(f1("clio", many) - f1("clio", few, seed=1))
        yield Claim("No loss with more types", difference, min(len(few), len(many)), -_TOLERATED_LOSS)
    if cosines:
        with_term, without_term = cosines["With CL"], cosines["Without CL"]
        difference = interval(resampled_mean(without_term) - resampled_mean(with_term))
        yield Claim("More isotropic vectors", difference, len(with_term))
