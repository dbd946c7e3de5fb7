"""Write one HTML page: a table of the records in some documents, and the evidence for each.

Documents that have events are shown as they stand. From the others, events are extracted first.
"""

import argparse
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..display.report import render_report
from ..errors import InputError
from ..formats.files import atomic_output, check_suffix, refuse_overwrite
from ..formats.inputs.corpus import STANDARD_STREAM
from ..formats.jsonl import json_lines, read_documents
from ..formats.schema import load_schema
from ..merging.records import MERGES
from ..model.documents_clio import Document
from ..opening.locating import taught_schema
from .extract import add_extraction_arguments, with_events

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="OUT.html", help="the page to write")
    parser.add_argument("--gold", type=Path, metavar="G.jsonl", help="gold events, to show beside the predictions")
    parser.add_argument("--merge", choices=MERGES, default="all", help="as for clio table (default: all)")
    add_extraction_arguments(parser)


def run(args: argparse.Namespace) -> None:
    for path in filter(None, [*args.input, args.gold]):
        refuse_overwrite(path, args.output)
    check_suffix(args.output, ".html", ".htm")
    if args.format is None and len(args.input) == 1 and _opens_with_events(Path(args.input[0]), args.encoding):
        args.format = "jsonl"
    gold = None if args.gold is None else list(read_documents(args.gold, encoding=args.encoding))
    schema = taught_schema(args.model) if args.schema is None else load_schema(args.schema, encoding=None)

    def write(documents: Iterator[Document]) -> None:
        page = render_report(documents, gold, title=_title(args), merge=args.merge, schema=schema)
        with atomic_output(args.output) as file:
            file.write(page)

    with_events(args, args.output, write)
    logger.info("Wrote %s", args.output)


def _opens_with_events(path: Path, encoding: str) -> bool:
    """A file of events is read as one whatever its name, such as `predictions.txt`."""
    with suppress(InputError):
        for _, first in json_lines(path, encoding) if path.is_file() else ():
            return isinstance(first, dict) and "events" in first
    return False


def _title(args: argparse.Namespace) -> str:
    names = [Path(source).absolute().name for source in args.input if source != STANDARD_STREAM] or ["Events"]
    title = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more"
    return title if args.gold is None else f"{title} against {args.gold.name}"
