"""The part of `clio evaluate` that scores a table against one that people coded."""

import argparse
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import ClioError, InputError
from ..evaluation.table_scores import FoundRow, TableScores, score_table
from ..formats.inputs.items import InputOptions
from ..formats.jsonl import read_documents, read_json_lines
from ..formats.schema import load_schema
from ..formats.validation import field, quote
from ..merging.records import MERGES, merge_events
from ..model.schema_clio import EventSchema
from ..tables.coded import CodedDocument, read_coded, schema_of_tables
from ..tables.saved import is_table
from ..values.date_columns import open_dated_corpus
from ..values.dates import DATE_ORDERS
from .comparing import counts_table
from .terminal import counted

logger = logging.getLogger(__name__)

_MODEL_FLAGS = ("documents", "model", "text_column", "id_column", "date_column", "date_order")
TABLE_FLAGS = ("schema", "merge", *_MODEL_FLAGS)


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("coded tables", "With no --predictions, the model makes the table.").add_argument
    add("--schema", metavar="FILE", help="the table's types and roles")
    add("--merge", choices=MERGES, help="how events become rows, as in clio table (default: all)")
    add("--documents", nargs="+", metavar="INPUT", help="the documents that the table names, unless it holds them")
    add("--model", metavar="M", help="a folder, a Hub id or fast (default: the starter)")
    for name, meaning in (("text", "text"), ("id", "id"), ("date", "day of writing")):
        add(f"--{name}-column", metavar="NAME", help=f"the documents' column with the {meaning} (default: {name})")
    add("--date-order", choices=DATE_ORDERS, help="for days of writing such as 06/03/2024")


def refuse_flags(args: argparse.Namespace, names: Iterable[str], case: str) -> None:
    for name in names:
        if getattr(args, name):
            raise ClioError(f"--{name.replace('_', '-')} does not apply to {case}")


def evaluate_table(args: argparse.Namespace) -> None:
    schema = None if args.schema is None else load_schema(args.schema, encoding=None)
    scores = _of_model(args, schema) if args.predictions is None else _of_stored(args, schema)
    several = len({name for name, _ in scores.columns}) > 1
    columns = {key: counts for key, counts in scores.columns.items() if counts.gold or counts.predicted}
    totals = {"cells": scores.cells, "rows": scores.rows}
    totals |= {name: counts for name, counts in (("date", scores.dates), ("status", scores.statuses)) if counts.gold}
    if args.json:
        named = totals | {f"{name}/{role}/cells": counts for (name, role), counts in columns.items()}
        print(json.dumps({key: score for name, counts in named.items() for key, score in counts.named(name).items()}))
    else:
        by_role = {f"{name} / {role}" if several else role: counts for (name, role), counts in columns.items()}
        print(f"{counts_table('measure', totals)}\n\n{counts_table('column', by_role)}")


def _of_model(args: argparse.Namespace, schema: EventSchema | None) -> TableScores:
    from ..tables.from_texts import add_events  # pandas is slow to import

    if schema is None:
        raise ClioError("give --schema, so that the model can make the table, or name one with --predictions")
    coded = _coded(args, schema, _documents(args) if args.documents else None)
    documents = [dict(one.document) for one in coded]
    add_events(documents, schema, args.model)
    return score_table(merge_events(documents, merge=args.merge or "all"), coded, schema)


def _documents(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    options = InputOptions(
        None, args.text_column or "text", args.id_column, args.encoding, args.date_column, args.date_order
    )
    with open_dated_corpus(args.documents, options) as corpus:
        for entry in corpus:
            if isinstance(entry, InputError):
                raise entry
            yield {name: value for name, value in entry.document.items() if name != "events"}


def _of_stored(args: argparse.Namespace, schema: EventSchema | None) -> TableScores:
    refuse_flags(args, _MODEL_FLAGS, "stored --predictions")
    if is_table(args.predictions):
        refuse_flags(args, ["merge"], "rows that are merged already")
        schema = schema or schema_of_tables([args.predictions, args.gold], {}, args.encoding)
        records = list(_rows(read_coded(args.predictions, schema, encoding=args.encoding, needs_texts=False)))
    else:
        records = _records(args.predictions, args)
        names: dict[str, list[str]] = {}
        for record in records:
            names.setdefault(record["type"], []).extend(record["roles"])
        schema = schema or schema_of_tables([args.gold], names, args.encoding)
        if foreign := [name for name in names if name not in schema.names]:
            raise InputError(args.predictions, None, f"the type {quote(foreign[0])} is not in the schema")
    found = {mention["document"] for record in records for mention in record["mentions"]}
    coded = _coded(args, schema, [{"id": name} for name in sorted(found)])
    if found and found.isdisjoint(one.document["id"] for one in coded):
        ids = f"{quote(min(found))} and {quote(coded[0].document['id'])}"
        logger.warning("the two files have no document in common; their ids are such as %s", ids)
    return score_table(records, coded, schema)


def _coded(args: argparse.Namespace, schema: EventSchema, documents: Any) -> list[CodedDocument]:
    coded = read_coded(args.gold, schema, documents, encoding=args.encoding, needs_texts=args.predictions is None)
    if not coded:
        raise InputError(args.gold, None, "names no documents")
    logger.info("%s of %s", counted(sum(len(one.rows) for one in coded), "coded row"), counted(len(coded), "document"))
    return coded


def _rows(table: list[CodedDocument]) -> Iterator[FoundRow]:
    for one in table:
        for row in one.rows:
            roles = {role: [{"text": text} for text in cell] for role, cell in row.cells.items()}
            yield vars(row) | {"roles": roles, "mentions": [{"document": one.document["id"]}]}


def _records(path: Path, args: argparse.Namespace) -> list[Any]:
    """From the JSON Lines of `clio table`, or of `clio extract`."""
    records: list[Any] = []
    for line, record in read_json_lines(path, args.encoding):
        if not records and not (isinstance(record, dict) and "roles" in record):
            return merge_events(read_documents(path, encoding=args.encoding), merge=args.merge or "all")
        try:
            field(record, "type", str, "the record")
            for mention in field(record, "mentions", list, "the record"):
                field(mention, "document", str, "a mention")
            for role in field(record, "roles", dict, "the record"):
                for value in field(record["roles"], role, list, "the roles"):
                    field(value, "text", str, "a value")
        except ClioError as error:
            raise InputError(path, line, str(error)) from None
        records.append(record)
    refuse_flags(args, ["merge"], "rows that are merged already")
    return records
