"""Score events against gold ones, or a table against one that people coded."""

import argparse
import json
from collections.abc import Mapping

from ..errors import ClioError
from ..evaluation.coreference import coreferent_counts, has_coreference
from ..evaluation.overlap import OVERLAP_MEASURES, overlap_counts
from ..evaluation.record_scores import record_scores
from ..evaluation.scores import MEASURES, Comparison, Counts
from ..evaluation.shared_task import is_shared_task, task1_counts
from ..tables.saved import is_table
from .comparing import add_comparison_arguments, counts_table, percent, read_comparison
from .evaluate_table import TABLE_FLAGS, add_table_arguments, evaluate_table, refuse_flags
from .terminal import columns


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_comparison_arguments(parser, takes_tables=True)
    parser.add_argument("--per-type", action="store_true", help="add F1 for each event type and role in the gold")
    parser.add_argument("--bands", action="store_true", help="add how often a prediction is right, by its score")
    parser.add_argument("--overlap", action="store_true", help="add scores in which spans match if they overlap")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if is_table(args.gold):
        refuse_flags(args, ("bands", "overlap"), "a coded table")
        evaluate_table(args)
        return
    refuse_flags(args, TABLE_FLAGS, "gold events, only to a coded table")
    if args.predictions is None:
        raise ClioError("name the events to score with --predictions")
    comparison = read_comparison(args)
    further = _further_measures(comparison, args.overlap)
    of_records = record_scores(list(comparison.pairs()))
    if args.json:
        print(json.dumps(_flat_scores(comparison, further, args.per_type, args.bands) | of_records))
        return
    tables = [counts_table("measure", {measure: comparison.total(measure) for measure in MEASURES} | further)]
    tables += [_record_table(of_records)] if of_records else []
    tables += [_task1_table(comparison)] if is_shared_task(comparison.gold.values()) else []
    tables += _type_tables(comparison) if args.per_type else []
    tables += [_band_table(comparison)] if args.bands else []
    print("\n\n".join(tables))


def _further_measures(comparison: Comparison, with_overlap: bool) -> dict[str, Counts]:
    """Those that were asked for, and those that the gold allows."""
    measures: dict[str, Counts] = {}
    if with_overlap:
        measures |= {f"overlap_{measure}": overlap_counts(comparison, measure) for measure in OVERLAP_MEASURES}
    if has_coreference(comparison):
        measures |= {f"coref_{measure}": coreferent_counts(comparison, measure) for measure in ("eae", "argument")}
    return measures


def _flat_scores(
    comparison: Comparison, further: Mapping[str, Counts], per_type: bool, with_bands: bool
) -> dict[str, float]:
    scores = comparison.scores(per_type=per_type)
    for measure, counts in further.items():
        scores |= counts.named(measure)
    if is_shared_task(comparison.gold.values()):
        for name, counts in task1_counts(comparison).items():
            scores |= counts.named("task1" if name is None else f"{name}/task1")
    if per_type:
        for event_type, roles in comparison.role_f1().items():
            scores |= {f"{event_type}/{role}/role_f1": f1 for role, f1 in roles.items()}
    if with_bands:
        for kind, bands in comparison.precision_by_score_band().items():
            for band in bands:
                name = f"{kind}/{band.low}-{band.high}"
                scores |= {f"{name}/count": band.predicted, f"{name}/precision": band.precision}
    return scores


def _record_table(scores: Mapping[str, float]) -> str:
    names = [key.removesuffix("_f1") for key in scores if key.endswith("_f1")]
    rows = [[name, *(percent(scores[f"{name}_{part}"]) for part in ("precision", "recall", "f1"))] for name in names]
    shares = [f"{key}: {percent(scores[key])}" for key in ("b3_coverage", "status_accuracy") if key in scores]
    return "\n".join([columns(["of the mentions found", "precision", "recall", "F1"], rows), *shares])


def _task1_table(comparison: Comparison) -> str:
    return counts_table("task1", {name or "all events": own for name, own in task1_counts(comparison).items()})


def _type_tables(comparison: Comparison) -> list[str]:
    by_type = {measure: comparison.counts(measure, lambda item: item.type) for measure in MEASURES}
    types = []
    for name in sorted(name for name, counts in by_type["ed"].items() if counts.gold):
        counts = [by_type[measure][name] for measure in MEASURES]
        cells = [percent(count.f1) if count.gold or count.predicted else "-" for count in counts]
        types.append([name, *cells, by_type["trigger"][name].gold])
    by_role = comparison.counts("eae", lambda item: f"{item.type} / {item.role}")
    roles = [[name, percent(count.f1), count.gold] for name, count in sorted(by_role.items()) if count.gold]
    return [
        columns(["type", *(f"{measure} F1" for measure in MEASURES), "gold triggers"], types),
        columns(["type / role", "eae F1", "gold"], roles),
    ]


def _band_table(comparison: Comparison) -> str:
    bands = comparison.precision_by_score_band()
    rows = []
    for pair in zip(bands["events"], bands["arguments"], strict=True):
        cells = [cell for band in pair for cell in (band.predicted, percent(band.precision) if band.predicted else "-")]
        rows.append([f"{pair[0].low}-{pair[0].high}", *cells])
    return columns(["score", "events", "precision", "arguments", "precision"], rows)
