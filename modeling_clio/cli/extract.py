"""Find the events in text files, web pages, PDFs, Word documents, tables, folders of them, or standard input."""

import argparse
import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..corpus.extraction import OneProcess, Workers
from ..corpus.journal import Identity, Use, skipped_path
from ..corpus.runs import JSON_LINES, Layout, Run, extract_to_file, extract_to_list, extract_to_stream
from ..corpus.survey import Label, Survey, labels_of
from ..errors import ClioError
from ..formats.files import naming_full_disk, refuse_overwrite
from ..formats.inputs.corpus import STANDARD_STREAM
from ..formats.inputs.items import InputOptions
from ..formats.inputs.kinds import KINDS
from ..formats.schema import SCHEMA_NAMES, load_schema, schema_path
from ..model.documents_clio import Document
from ..model.repeats_clio import Repeats
from ..model.schema_clio import EventSchema
from ..opening.fingerprint import model_digest, model_files
from ..opening.locating import locate_model
from ..values.date_columns import open_dated_corpus
from ..values.dates import DATE_ORDERS
from .listing import render_table
from .progress import Progress
from .terminal import counted

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = "a .jsonl, .csv or .tsv file, or - for JSON Lines (default: a table)"
    parser.add_argument("--output", "-o", metavar="OUT", help=formats)
    parser.add_argument("--no-cells", action="store_true", help="find mentions alone, which is several times as fast")
    add_extraction_arguments(parser)


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    """All but `--output`, for any command that extracts first."""
    add = parser.add_argument
    add("input", nargs="*", metavar="INPUT", help="files, folders, or - for standard input")
    add("--schema", metavar="FILE", help=f"the events to find: YAML, JSON, or one of {', '.join(SCHEMA_NAMES)}")
    add_input_arguments(parser)

    add = parser.add_argument_group("model").add_argument
    add("--model", metavar="M", help="a folder, a Hub id or fast (default: the starter)")
    add("--backend", choices=("auto", "torch", "onnx"), default="auto", help="auto is the fastest one installed")
    add("--device", metavar="D", help="cpu, cuda, cuda:1, mps (default: a GPU if there is one)")
    add("--given", choices=("positions", "triggers"), help="take triggers, or also their types, from the input")
    add("--threshold", type=_fraction, metavar="T", help="the lowest score of an event (default: the model's own)")
    add("--argument-threshold", type=_fraction, metavar="T", help="the same for an argument or a cell's value")

    add = parser.add_argument_group("long runs", "After a stop, the same command goes on where it was.").add_argument
    add("--on-error", choices=("stop", "skip"), default="stop", help="skip lists bad documents in OUT.skipped.jsonl")
    add("--restart", action="store_true", help="drop an unfinished run and start afresh")


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("--format", choices=KINDS, help="the input's format (default: by its suffix)")
    add("--text-column", default="text", metavar="NAME", help="the column or field with the text (default: text)")
    add("--id-column", metavar="NAME", help="the column or field with the id (default: id, or a made-up one)")
    add("--date-column", metavar="NAME", help="the column or field with the day of writing (default: date)")
    add("--date-order", choices=DATE_ORDERS, help="for dates such as 06/03/2024, where no other row shows the order")
    add("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")


def input_options(args: argparse.Namespace) -> InputOptions:
    return InputOptions(args.format, args.text_column, args.id_column, args.encoding, args.date_column, args.date_order)


def run(args: argparse.Namespace) -> None:
    args.no_cells |= args.output is None  # The printed table shows only mentions.
    _extract(args, partial(_write, args))


def with_events(args: argparse.Namespace, output: Path | None, use: Use) -> None:
    """Calls `use` with the input's documents, to write `output`. Those that came with events keep them.

    The model is loaded only if some document needs it. With an output, its work is saved until `use` has returned.
    """

    def finish(job: Run, progress: Progress) -> None:
        if output:
            _to_file(args, job, progress, output, use)
        else:
            documents = extract_to_list(job)
            progress.close()
            use(iter(documents))

    _extract(args, finish, keep_events=True)


def _extract(args: argparse.Namespace, finish: Callable[[Run, Progress], object], keep_events: bool = False) -> None:
    if not args.input and sys.stdin.isatty():
        raise ClioError("name a file or a folder, or pipe text in; --help lists the options")
    # --encoding is that of the documents, which other programs saved.
    schema = None if args.schema is None else load_schema(args.schema, encoding=None)
    options = input_options(args)
    settings = {f"--{name.replace('_', '-')}": value for name, value in _parameters(args).items()}
    settings |= {"--no-cells": getattr(args, "no_cells", None) or None}
    settings |= {"--backend": args.backend, "the schema": schema and json.dumps(schema.to_dict())}

    def lead(pipeline: Callable[[], Any], start: Callable[[], Workers]) -> None:
        sources, labelled, skips = args.input or STANDARD_STREAM, args.given is not None, args.on_error == "skip"
        with (
            open_dated_corpus(sources, options, labelled=labelled, keep_events=keep_events) as corpus,
            closing(Progress()) as progress,
        ):
            check = partial(_check_stored, args, schema)
            finish(Run(corpus, start, lambda: _identify(args, pipeline()), settings, skips, progress, check), progress)

    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        pipeline = cache(partial(_load, args, schema, args.device))
        lead(pipeline, lambda: OneProcess(pipeline()))
        return

    from ..corpus.processes import LaunchedProcesses

    with LaunchedProcesses(
        lambda own: _load(args, schema, own if args.device in (None, "cuda") else args.device)
    ) as processes:

        def start() -> Workers:
            processes.extractor()
            logger.info("Extracting with %d processes", processes.count)
            return processes

        if processes.leads:
            lead(processes.extractor, start)
        else:
            processes.serve()


def _check_stored(args: argparse.Namespace, schema: EventSchema | None, survey: Survey) -> None:
    """Stored events may hold corrections, so they are never extracted again. A flag that would need that is refused."""
    if survey.stored is None:
        return
    again = "to extract them afresh, run clio extract on this input first"
    for name in ("model", "threshold", "argument_threshold"):
        if getattr(args, name) is not None and not survey.needs_model:
            flag = f"--{name.replace('_', '-')}"
            raise ClioError(f"{flag} cannot change the events that the input already has; leave it out, or {again}")
    if schema is None:
        return
    wanted = {label for name, roles in schema.names.items() for label in labels_of(name, roles)}
    if foreign := survey.stored - wanted:
        raise ClioError(f"the input already has events, with {_listed(foreign)}, which --schema lacks; {again}")
    if absent := wanted - survey.stored:
        logger.info("The stored events have no %s. If another schema made them: %s", _listed(absent), again)


def _listed(labels: set[Label]) -> str:
    """A type stands for its roles."""
    names = sorted(" of ".join(label[::-1]) for label in labels if len(label) == 1 or label[:1] not in labels)
    return ", ".join(names[:5]) + ", ..." * (len(names) > 5)


def _write(args: argparse.Namespace, job: Run, progress: Progress) -> None:
    if args.output in (None, STANDARD_STREAM, "/dev/stdout"):
        if args.output and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        with naming_full_disk("standard output"):
            extract_to_stream(job, progress.write, Layout("", render_table) if args.output is None else JSON_LINES)
    elif _is_stream(Path(args.output)):
        with naming_full_disk(args.output), Path(args.output).open("w", encoding="utf-8") as stream:
            extract_to_stream(job, stream.write, JSON_LINES)
    else:
        _to_file(args, job, progress, Path(args.output))


def _to_file(args: argparse.Namespace, job: Run, progress: Progress, output: Path, use: Use | None = None) -> None:
    output = output.resolve() if output.is_symlink() else output
    for file in model_files(Path(args.model)) if args.model else ():
        refuse_overwrite(file, output)
    if args.schema is not None:
        refuse_overwrite(schema_path(args.schema), output)
    if not args.input or STANDARD_STREAM in args.input:
        refuse_overwrite("/dev/stdin", output)

    def use_without_bar(documents: Iterator[Document]) -> object:
        progress.close()
        return use and use(documents)

    tally = extract_to_file(job, output, restart=args.restart, use=use and use_without_bar)
    progress.close()
    if use is None:
        logger.info(
            "Wrote %s in %s to %s", counted(tally.events, "event"), counted(tally.documents, "document"), output
        )
    if tally.skipped:
        logger.warning(
            "skipped %s; %s says which and why", counted(tally.skipped, "bad document"), skipped_path(output)
        )


def _parameters(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("given", "threshold", "argument_threshold")}


def _load(args: argparse.Namespace, schema: EventSchema | None, device: str | None) -> Any:
    import torch

    from ..opening.loading import load_pipeline

    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ClioError(f"--device {device} cannot be used: {str(error).splitlines()[0]:.200}") from None
    parameters = _parameters(args) | ({} if schema is None else {"schema": schema})
    parameters["cells"] = not getattr(args, "no_cells", False)
    try:
        pipeline = load_pipeline(args.model, device=device, backend=args.backend, **parameters)
        # Settings that the model cannot work with fail here, and not as the fault of each document.
        pipeline({"text": "", "events": []})
    except ValueError as error:
        raise ClioError(str(error)) from None
    pipeline.repeats = Repeats()
    return pipeline


def _identify(args: argparse.Namespace, pipeline: Any) -> Identity:
    return {
        "the model": model_digest(locate_model(args.model)),
        # What `auto` chose, which changes when the ONNX extra is installed or removed.
        "the back end": type(pipeline.model.encoder).__name__,
        "the kind of device": pipeline.device.type,
    }


def _is_stream(path: Path) -> bool:
    """A device or a pipe is written to, never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _fraction(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number from 0 to 1, not {text!r}")
