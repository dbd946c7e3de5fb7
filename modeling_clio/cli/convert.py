"""Convert documents between annotation formats."""

import argparse
import logging
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from ..dataset_scripts.rams_reader import read_rams
from ..dataset_scripts.rams_writer import write_rams
from ..dataset_scripts.wikievents_reader import read_wikievents
from ..errors import ClioError, InputError
from ..formats.files import check_suffix, refuse_overwrite
from ..formats.jsonl import JSON_LINES_SUFFIXES, read_documents, write_documents
from ..formats.schema import SCHEMA_NAMES, read_schema, schema_path
from ..formats.tools.label_studio import read_label_studio
from ..formats.tools.label_studio_writer import config_path, write_label_studio
from ..formats.tools.standoff import read_standoff
from ..formats.tools.standoff_files import SUFFIXES
from ..formats.tools.standoff_names import INDEX_FILE
from ..formats.tools.standoff_writer import write_brat, write_standoff
from ..model.documents_clio import Document

logger = logging.getLogger(__name__)

READERS: dict[str, Callable[..., Iterator[Document]]] = {
    "jsonl": read_documents,
    "wikievents": read_wikievents,
    "rams": read_rams,
    "standoff": read_standoff,
    "brat": read_standoff,
    "label-studio": read_label_studio,
}
TOOL_WRITERS = {"standoff": write_standoff, "brat": write_brat, "label-studio": write_label_studio}
_FILE_SUFFIXES = {"jsonl": JSON_LINES_SUFFIXES, "rams": JSON_LINES_SUFFIXES, "label-studio": (".json",)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a file, or for brat a folder")
    parser.add_argument(
        "--from",
        dest="source",
        choices=READERS,
        default="jsonl",
        help="standoff and brat are one reader (default: jsonl)",
    )
    parser.add_argument(
        "--to", dest="target", choices=["jsonl", "rams", *TOOL_WRITERS], default="jsonl", help="(default: jsonl)"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="OUT", help="a file, or for brat a new folder")
    parser.add_argument(
        "--schema", help=f"further labels for the annotation tool to offer: a schema file, {', '.join(SCHEMA_NAMES)}"
    )
    parser.add_argument("--coreference", type=Path, metavar="FILE", help="with --from wikievents, the split's clusters")
    parser.add_argument("--reference", type=Path, metavar="FILE", help="with --to rams, the RAMS file with the tokens")
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if args.schema is not None and args.target not in TOOL_WRITERS:
        raise ClioError(
            "--schema sets the labels that an annotation tool offers; use it with --to brat or label-studio"
        )
    if args.coreference is not None and args.source != "wikievents":
        raise ClioError("--coreference is a file of WikiEvents; use it with --from wikievents")
    if (args.reference is None) == (args.target == "rams"):
        raise ClioError("--to rams and --reference, the RAMS file that the documents came from, need each other")
    if args.path.is_dir() and READERS[args.source] is not read_standoff:
        raise InputError(args.path, None, "is a folder; name a file, or add --from brat")
    outputs = [args.output, config_path(args.output)] if args.target == "label-studio" else [args.output]
    for source in _input_files(args):
        for output in outputs:
            refuse_overwrite(source, output)
    if args.target in _FILE_SUFFIXES:
        check_suffix(args.output, *_FILE_SUFFIXES[args.target])
    schema = None if args.schema is None else read_schema(args.schema, encoding=args.encoding)

    options = {"coreference": args.coreference} if args.coreference else {}
    documents = READERS[args.source](args.path, encoding=args.encoding, **options)
    first = next(documents, None)
    if first is None:
        raise InputError(args.path, None, "holds no documents to convert")
    if args.target in TOOL_WRITERS:
        count = TOOL_WRITERS[args.target](chain([first], documents), args.output, schema=schema)
    elif args.target == "rams":
        count = write_rams(chain([first], documents), args.output, reference=args.reference, encoding=args.encoding)
    else:
        count = write_documents(chain([first], documents), args.output)
    logger.info("Wrote %d %s to %s", count, "document" if count == 1 else "documents", args.output)
    if args.target == "label-studio":
        logger.info("Paste %s into the project's labelling interface, then import the tasks", outputs[1])


def _input_files(args: argparse.Namespace) -> Iterator[Path]:
    yield from filter(None, (args.path, args.coreference, args.reference))
    if args.schema is not None:
        yield schema_path(args.schema)
    if args.path.is_dir():
        yield from (file for file in args.path.rglob("*") if file.suffix in SUFFIXES or file.name == INDEX_FILE)
    elif READERS[args.source] is read_standoff:
        yield from (*map(args.path.with_suffix, SUFFIXES), args.path.with_name(INDEX_FILE))
