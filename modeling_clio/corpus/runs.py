"""A whole run: survey the input, then start the model, then stream the results to a file or to a function."""

import io
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ..errors import ClioError, InputError
from ..formats.files import check_suffix, naming_full_disk, refuse_overwrite
from ..formats.inputs.corpus import Corpus, DocumentError
from ..formats.inputs.items import Item, find_name
from ..formats.inputs.walking import read_file
from ..formats.jsonl import JSON_LINES_SUFFIXES, dump_document
from ..formats.outputs.spreadsheet import Spreadsheet
from ..model.documents_clio import Document
from .extraction import OneProcess, Workers, extract_entries
from .journal import Identity, Tally, Use, open_journal, partial_path, skipped_path
from .survey import MAX_FIELDS, InputChangedError, Survey, read_unchanged, survey_input

logger = logging.getLogger(__name__)

_SEPARATOR_OF_SUFFIX = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Layout:
    """The text that opens an output, and the text for each document."""

    header: str
    render: Callable[[Document], str]


JSON_LINES = Layout("", lambda document: dump_document(document) + "\n")
_NO_MODEL = OneProcess(lambda documents: [])


@dataclass(frozen=True)
class Run:
    """`start` loads the model, once the input has passed. `identify` then says which model and runtime that was.

    `settings` is whatever else changes the events. `progress` gets the documents done and their total. `check` may
    refuse the input.
    """

    corpus: Corpus
    start: Callable[[], Workers]
    identify: Callable[[], Identity]
    settings: Identity
    skip_errors: bool = False
    progress: Callable[[int, int], None] = lambda done, total: None
    check: Callable[[Survey], None] = lambda survey: None


def extract_to_stream(run: Run, write: Callable[[str], object], layout: Layout = JSON_LINES) -> Tally:
    """Passes results to `write` as they come. Skipped documents are logged, and the run cannot be resumed."""
    return _to_stream(run, _survey(run), run.start(), write, layout)


def extract_to_list(run: Run) -> list[Document]:
    """The same, in memory. The model is loaded only if some document lacks events."""
    survey, lines = _survey(run), io.StringIO()
    _to_stream(run, survey, run.start() if survey.needs_model else _NO_MODEL, lines.write, JSON_LINES)
    lines.seek(0)
    return [json.loads(line) for line in lines]


def _to_stream(run: Run, survey: Survey, workers: Workers, write: Callable[[str], object], layout: Layout) -> Tally:
    tally = Tally()
    write(layout.header)

    def commit(results: str, faults: list[InputError]) -> None:
        for fault in faults:
            logger.warning("skipped %s", fault)
        write(results)

    _extract(run, survey, workers, layout, tally, commit)
    return tally


def extract_to_file(run: Run, output: Path, *, restart: bool = False, use: Use | None = None) -> Tally:
    """Goes on with an unfinished run for `output`, if there is one. `output` is replaced only when all is done.

    With `use`, that function gets the documents, and writes `output` itself.
    """
    _check_output(run.corpus, output)
    if use is None:
        check_suffix(output, *JSON_LINES_SUFFIXES, *_SEPARATOR_OF_SUFFIX)
    run.corpus.without = (output, partial_path(output), skipped_path(output))
    with naming_full_disk(output), open_journal(output) as journal:
        survey = _survey(run)
        layout = JSON_LINES if use else _layout(output, survey)
        identity = {"the input": survey.digest, **run.settings, "the command": "other" if use else None}
        if not restart:
            journal.check(identity)
        needs_model = survey.needs_model or use is None
        workers = run.start() if needs_model else _NO_MODEL
        if restart:  # Only now, so that a mistyped flag does not cost the earlier work.
            journal.discard()
        tally = journal.begin({**identity, **(run.identify() if needs_model else {})}, layout.header)

        def commit(results: str, faults: list[InputError]) -> None:
            journal.commit(results, "".join(map(_skipped_line, faults)), tally)

        try:
            _extract(run, survey, workers, layout, tally, commit)
            journal.finish(use)
        except BaseException as error:
            # Without a model's work, there is nothing to save that is worth a later --restart.
            if isinstance(error, InputChangedError) or not needs_model:
                journal.discard()
            raise
    return tally


def _survey(run: Run) -> Survey:
    survey = survey_input(run.corpus, skip_errors=run.skip_errors)
    run.check(survey)
    if not survey.entries:
        logger.warning("the input holds no documents")
    return survey


def _extract(
    run: Run,
    survey: Survey,
    workers: Workers,
    layout: Layout,
    tally: Tally,
    commit: Callable[[str, list[InputError]], None],
) -> None:
    run.progress(tally.entries, survey.entries)
    remaining = islice(read_unchanged(run.corpus, survey), tally.entries, None)
    for results in extract_entries(remaining, workers):
        documents = [result for result in results if not isinstance(result, InputError)]
        faults = [result for result in results if isinstance(result, InputError)]
        if faults and not run.skip_errors:
            raise faults[0]
        tally.documents += len(documents)
        tally.events += sum(len(document["events"]) for document in documents)
        tally.skipped += len(faults)
        commit("".join(map(layout.render, documents)), faults)
        run.progress(tally.entries, survey.entries)


def _layout(output: Path, survey: Survey) -> Layout:
    separator = _SEPARATOR_OF_SUFFIX.get(output.suffix.lower())
    if separator is None:
        return JSON_LINES
    if len(survey.fields) > MAX_FIELDS:
        raise ClioError(f"the documents have over {MAX_FIELDS:,} different fields, too many for a table; write .jsonl")
    spreadsheet = Spreadsheet(survey.fields, separator)
    return Layout(spreadsheet.header(), spreadsheet.rows)


def _check_output(corpus: Corpus, output: Path) -> None:
    if output.is_dir():
        raise ClioError(f"{output} is a folder; name a file as the output")
    for source in corpus.paths:
        refuse_overwrite(source, output)
        if source.resolve() == skipped_path(output).resolve() or source.resolve().is_relative_to(
            partial_path(output).resolve()
        ):
            raise ClioError(f"a run for {output.name} keeps its own files at {source}; name another output")
        if output.is_file() and output.resolve().is_relative_to(source.resolve()) and _is_input(output, corpus):
            raise ClioError(f"the output {output} is one of the files to read in {source}; name another output")


def _is_input(file: Path, corpus: Corpus) -> bool:
    """An earlier output inside an input folder may be replaced. It has no texts, or texts with events to be dropped."""
    with suppress(InputError):
        for item in read_file(file, Path(file.name), replace(corpus.options, format=None), lambda message: None):
            if isinstance(item, Item) and find_name(item.fields, corpus.options.text_column):
                return corpus.labelled or corpus.keep_events or "events" not in item.fields
    return False


def _skipped_line(fault: InputError) -> str:
    identifier = fault.identifier if isinstance(fault, DocumentError) else None
    return dump_document({"file": str(fault.path), "line": fault.line, "id": identifier, "cause": fault.cause}) + "\n"
