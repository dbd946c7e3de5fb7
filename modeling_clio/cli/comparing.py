"""What `clio evaluate` and `clio analyze` share: two files of events, read side by side."""

import argparse
import logging
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError
from ..evaluation.counts import Counts
from ..evaluation.scores import Comparison
from ..formats.jsonl import read_documents
from ..formats.schema import schema_of
from .terminal import columns

logger = logging.getLogger(__name__)


def add_comparison_arguments(parser: argparse.ArgumentParser, *, takes_tables: bool = False) -> None:
    gold = "the right events" + ", or a coded table as CSV or Excel" * takes_tables
    found = "the events to score" + "; against a table, also records or another table" * takes_tables
    parser.add_argument("--gold", type=Path, required=True, metavar="G", help=gold)
    parser.add_argument("--predictions", type=Path, required=not takes_tables, metavar="P", help=found)
    parser.add_argument("--json", action="store_true", help="print one flat JSON object, with scores as fractions")
    parser.add_argument("--encoding", default="utf-8", help="of both files (default: %(default)s)")


def read_comparison(args: argparse.Namespace) -> Comparison:
    gold = list(read_documents(args.gold, encoding=args.encoding))
    if not gold:
        raise InputError(args.gold, None, "holds no documents")
    comparison = Comparison(gold, read_documents(args.predictions, encoding=args.encoding))
    schema_of([*gold, *comparison.predictions.values()])  # For its warning of labels that differ only in spelling.
    for path, documents in ((args.gold, gold), (args.predictions, comparison.predictions.values())):
        if count := sum(event["trigger"] is None for document in documents for event in document["events"]):
            logger.warning("%s: %d events have no trigger, and count only for ed and eae", path, count)
    return comparison


def counts_table(heading: str, totals: Mapping[str, Counts]) -> str:
    rows = []
    for measure, total in totals.items():
        fractions = map(percent, (total.precision, total.recall, total.f1))
        rows.append([measure, *fractions, total.correct, total.predicted, total.gold])
    return columns([heading, "precision", "recall", "F1", "correct", "predicted", "gold"], rows)


def percent(fraction: float) -> str:
    return f"{fraction:.1%}"
