"""The tables of `clio analyze`: the paper's Table 2 and Figure 4, and others that show a model's weak spots."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..model.documents_clio import Document
from .bootstrap import interval, resampled_f1
from .breakdowns import by_distance, has_nested_spans, has_nested_text, type_count
from .error_kinds import argument_errors, trigger_errors
from .scores import MEASURES, Comparison, Counts

# A fraction is a float, and a count an int.
Row = dict[str, float | int]

_LAYOUTS = {
    "overall": ("Scores, with a 95% bootstrap interval", "measure", "{row}_{column}", None),
    "nesting": ("EAE with and without nested arguments", "subset", "{row}_{column}", "eae_f1"),
    "span_nesting": ("Spans that really lie inside one another", "subset", "{row}_{column}", None),
    "type_counts": ("EAE by a document's number of event types", "types", "types/{row}/{column}", "eae_f1"),
    "types": ("EAE by event type", "type", "type/{row}/{column}", "eae_f1"),
    "distance": ("Arguments by distance from the trigger", "words between", "distance/{row}/{column}", "argument_f1"),
    "trigger_errors": ("Trigger errors by kind", "kind", "trigger_errors/{row}", "count"),
    "argument_errors": ("Argument errors by kind", "kind", "argument_errors/{row}", "count"),
}
TABLE_NAMES = tuple(_LAYOUTS)


@dataclass
class Table:
    """`key` is the pattern of each cell's name in a flat object. `plotted` is the column that a figure shows."""

    name: str
    title: str
    label: str
    key: str
    plotted: str | None
    rows: dict[str, Row]

    @property
    def columns(self) -> list[str]:
        return list(next(iter(self.rows.values())))


def analyze(comparison: Comparison) -> list[Table]:
    """A table with nothing to show, such as distances without triggers, is left out."""
    measures = MEASURES if comparison.has_triggers else ("ed", "eae")
    overall = {measure: _scores_of_documents(list(comparison.by_document(measure).values())) for measure in measures}
    nested = _by_documents(comparison, lambda document: "nested" if has_nested_text(document) else "other")
    nesting = {name: nested.get(name) or _eae_row([]) for name in ("nested", "other")}
    span_nested = sum(map(has_nested_spans, comparison.gold.values()))
    type_counts = dict(sorted(_by_documents(comparison, type_count).items(), key=lambda item: int(item[0])))
    types = dict(sorted(comparison.counts("eae", lambda item: item.type).items()))
    rows: dict[str, dict[str, Row]] = {
        "overall": overall,
        "nesting": nesting,
        "span_nesting": {"span_nested": {"documents": span_nested}},
        "type_counts": type_counts,
        "types": _count_rows(types, "eae"),
        "distance": _count_rows(by_distance(comparison), "argument"),
        "trigger_errors": _error_rows(trigger_errors(comparison) if comparison.has_triggers else {}),
        "argument_errors": _error_rows(argument_errors(comparison)),
    }
    return [Table(name, *layout, rows[name]) for name, layout in _LAYOUTS.items() if rows[name]]


def flat_figures(tables: list[Table]) -> Row:
    return {
        table.key.format(row=name, column=column): value
        for table in tables
        for name, row in table.rows.items()
        for column, value in row.items()
    }


def _scores_of_documents(documents: list[Counts]) -> Row:
    total, (_, low, high) = sum(documents, Counts()), interval(resampled_f1(documents))
    return {"precision": total.precision, "recall": total.recall, "f1": total.f1, "f1_low": low, "f1_high": high}


def _eae_row(documents: list[Counts]) -> Row:
    return {"documents": len(documents)} | {
        f"eae_{name}": value for name, value in _scores_of_documents(documents).items()
    }


def _by_documents(comparison: Comparison, group: Callable[[Document], object]) -> dict[str, Row]:
    groups = defaultdict(list)
    for name, counts in comparison.by_document("eae").items():
        groups[str(group(comparison.gold[name]))].append(counts)
    return {name: _eae_row(documents) for name, documents in groups.items()}


def _count_rows(groups: Mapping[str, Counts], measure: str) -> dict[str, Row]:
    return {name: {"gold": own.gold, "predicted": own.predicted, **own.named(measure)} for name, own in groups.items()}


def _error_rows(kinds: dict[str, int]) -> dict[str, Row]:
    return {kind: {"count": count} for kind, count in kinds.items()}
