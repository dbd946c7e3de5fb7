"""The `clio` command. Only the chosen command's module is imported, so that `clio --help` answers at once."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from ..errors import ClioError
from .terminal import printable

COMMANDS = {
    "table": "make a table with one row per real event",
    "extract": "find the events in texts, web pages, PDFs, Word documents or tables",
    "report": "write one HTML page with the records and their evidence",
    "teach": "teach a model from a spreadsheet of corrected or coded rows",
    "serve": "try a schema or a model in the browser",
    "schema": "check a schema, or list a model's event types and roles",
    "train": "train or fine-tune a model from a recipe",
    "search": "train a recipe over a grid of settings",
    "embed": "embed a knowledge graph, for the GEANet layer",
    "evaluate": "score predictions against gold events",
    "analyze": "break a score down into tables and figures",
    "convert": "convert documents between annotation formats",
    "export": "write a model folder that opens with transformers alone",
    "publish": "upload a model to the Hugging Face Hub",
}

# What a shell reports for a program that a signal ended: 128 plus the signal's number.
EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None and arguments[:1] not in (["train"], ["search"]):
        # Collections would take a fifth of a short run, as they walk the libraries' objects again and again.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    return run_guarded(lambda: _dispatch(arguments))


def run_guarded(program: Callable[[], object]) -> int:
    """Run `program` with the library's log on stderr. Faults that a user can act on become one line there."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console or a pipe on Windows may lack a name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _log_to_stderr():
            program()
            sys.stdout.flush()
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more on exit, which would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_BROKEN_PIPE
    except (ClioError, OSError) as error:
        print(f"clio: error: {_one_line(error)}", file=sys.stderr)
        return 1
    return 0


def _dispatch(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="clio",
        description="Turn documents into events: what happened, who took part, and where the text says so.",
        epilog="`clio COMMAND --help` lists a command's options.",
    )
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    name = parser.parse_args(arguments[:1] or ["--help"]).command

    module = import_module(f"{__package__}.{name}")
    if name in ("train", "search"):  # Their flags are those of TrainingArguments, which transformers parses.
        module.run_from(arguments[1:])
        return
    command_parser = argparse.ArgumentParser(prog=f"clio {name}", description=module.__doc__)
    module.add_arguments(command_parser)
    module.run(command_parser.parse_args(arguments[1:]))


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return printable(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    return printable(str(error))


class _LogFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = "\n".join(printable(line) for line in record.getMessage().split("\n"))
        return message if record.levelno < logging.WARNING else f"clio: {record.levelname.lower()}: {message}"


@contextmanager
def _log_to_stderr() -> Iterator[None]:
    logger = logging.getLogger("modeling_clio")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_LogFormatter())
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
