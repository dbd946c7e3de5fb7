"""Make a table with one row per real event, from any input of `clio extract`, or from its output."""

import argparse
import logging
import sys
from collections.abc import Iterator
from pathlib import Path

from ..formats.files import atomic_output
from ..formats.inputs.corpus import STANDARD_STREAM
from ..formats.schema import load_schema
from ..merging.records import MERGES, merge_mentions
from ..model.documents_clio import Document
from ..opening.locating import taught_schema
from ..tables.outputs import ORDERS, SUFFIXES, in_order, opening_of, table_bytes, table_suffix
from ..tables.sheets import sheets_by_type
from .extract import add_extraction_arguments, with_events
from .record_listing import render_records
from .terminal import counted

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = f"a file that ends in {', '.join(SUFFIXES)}, or - for JSON Lines (default: print the table)"
    parser.add_argument("--output", "-o", metavar="OUT", help=formats)
    scopes = "join mentions across all documents, only within each, or not at all (default: all)"
    parser.add_argument("--merge", choices=MERGES, default="all", help=scopes)
    orders = "put first the rows with most documents, or those likeliest to be wrong (default: documents)"
    parser.add_argument("--order", choices=ORDERS, default="documents", help=orders)
    add_extraction_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output = None if args.output in (None, STANDARD_STREAM, "/dev/stdout") else Path(args.output)
    if output:
        table_suffix(output)
    schema = taught_schema(args.model) if args.schema is None else load_schema(args.schema, encoding=None)

    openings = {}

    def noted(document: Document) -> Document:
        openings[document["id"]] = opening_of(document)
        return document

    def tabulate(documents: Iterator[Document]) -> None:
        merged = in_order(merge_mentions(map(noted, documents), args.merge), args.order)
        if output:
            content = table_bytes(merged, table_suffix(output), schema, openings)
            with atomic_output(output) as file:
                file.buffer.write(content)
            mentions = sum(len(one.mentions) for one in merged)
            logger.info("Wrote %s from %s to %s", counted(len(merged), "record"), counted(mentions, "mention"), output)
        elif args.output:
            sys.stdout.buffer.write(table_bytes(merged, ".jsonl"))
        else:
            print(render_records(sheets_by_type(merged, schema)), end="")

    with_events(args, output, tabulate)
