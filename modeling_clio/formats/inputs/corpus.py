"""Any inputs of `clio extract` as one stream of checked documents, which can be read more than once."""

import logging
import os
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import ClioError, InputError
from ...model.documents_clio import Document
from ..files import NotReadableError, naming_full_disk
from ..validation import check_document, quote
from .items import InputOptions, Item, Items, Warn, find_name, free_name, missing_column, no_such_column
from .seen_ids import SeenIds
from .walking import read_file, read_folder, whole_fault

logger = logging.getLogger(__name__)

STANDARD_STREAM = "-"


@dataclass(frozen=True)
class Entry:
    """A document, and where the user can find it. A `finished` one has its events already."""

    document: Document
    path: str
    line: int | None
    finished: bool = False


class DocumentError(InputError):
    """The fault of a document that could be read far enough to know its id."""

    def __init__(self, path: str, line: int | None, cause: str, identifier: object) -> None:
        super().__init__(path, line, cause)
        self.identifier = identifier


@dataclass
class Corpus:
    """Iterating gives an `Entry` for each good document and an `InputError` for each bad one, in the input's order.

    With `labelled`, documents need `events`, which are checked and kept. With `keep_events`, those that have `events`
    are finished. Folders are read `without` a run's own files. `aliases` name the temporary copies of streams.
    """

    paths: Sequence[Path]
    options: InputOptions
    labelled: bool = False
    keep_events: bool = False
    without: Collection[Path] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._warn: Warn = cache(lambda message: logger.warning("%s", self._shown(message)))
        self._folder = f"{self.paths[0]}{os.sep}" if len(self.paths) == 1 and self.paths[0].is_dir() else ""

    def __iter__(self) -> Iterator[Entry | InputError]:
        date_column, undated = self.options.date_column, None
        try:
            with SeenIds() as seen:
                for position, item in enumerate(self._items(), start=1):
                    if isinstance(item, InputError):
                        yield self._renamed(item)
                        continue
                    if date_column and find_name(item.fields, date_column):
                        date_column = None
                    undated = undated or item
                    yield self._check(item, position, seen)
            # Some documents may have no date. If none has, the name is mistyped.
            if date_column and undated:
                raise InputError(undated.path, None, no_such_column(date_column, undated.fields, "--date-column"))
        except InputError as error:
            raise self._renamed(error) from None
        except ClioError as error:
            raise ClioError(self._shown(str(error))) from None

    def _items(self) -> Items:
        for path in self.paths:
            try:
                if path.is_dir():
                    # What is also named by itself is read once, in its own turn.
                    yield from read_folder(path, self.options, self._warn, [*self.without, *self.paths])
                else:
                    yield from read_file(path, Path(path.name), self.options, self._warn)
            except InputError as error:
                if len(self.paths) == 1:
                    raise
                yield error if path.is_dir() or isinstance(error, NotReadableError) else whole_fault(error)

    def _check(self, item: Item, position: int, seen: SeenIds) -> Entry | InputError:
        path, line = self._shown(item.path), item.line
        # A file that is one document has no columns, and as a temporary copy it has no name either.
        options = InputOptions() if item.is_whole_file else self.options
        fields = _standard_fields(item.fields, options)
        given_id = None if item.is_whole_file and item.path in self.aliases else fields["id"]
        fields["id"] = self._made_up_id(item, position) if given_id in (None, "") else given_id

        if cause := missing_column(item.fields, options):
            return DocumentError(path, line, cause, given_id)
        if options.id_column and given_id in (None, ""):
            return InputError(path, line, f"the id in {options.id_column!r} is empty")
        finished = self.keep_events and not self.labelled and fields.get("events") is not None
        if not (self.labelled or finished):
            fields["events"] = []
        elif fields.get("events") is None:
            cause = "--given takes the triggers from each document's events, and this one has no such field"
            return DocumentError(path, line, cause, given_id)
        try:
            document = check_document(fields, path, line, labelled=self.labelled or finished)
        except InputError as error:
            return DocumentError(path, line, error.cause, given_id)

        file, name = self._short(item.file or item.path), document["id"]
        if earlier := seen.add(f"{file}\0{name}", path if line is None else f"line {line}"):
            return DocumentError(path, line, f"the id {quote(name)} is repeated from {earlier}", given_id)
        while seen.add(document["id"], file):
            self._warn("some ids are in more than one file or sheet; each later one gets that place before it")
            document["id"] = f"{file}#{document['id']}"
        return Entry(document, path, line, finished)

    def _made_up_id(self, item: Item, position: int) -> str:
        """Among several files, a number would not lead back to the row."""
        if len(self.paths) == 1 and not self._folder:
            return f"document-{position}"
        return self._short(item.path) + ("" if item.line is None else f":{item.line}")

    def _short(self, place: str) -> str:
        return self._shown(place.removeprefix(self._folder)).replace(os.sep, "/")

    def _shown(self, text: str) -> str:
        for copy, alias in self.aliases.items():
            text = text.replace(copy, alias)
        return text

    def _renamed(self, error: InputError) -> InputError:
        return InputError(self._shown(str(error.path)), error.line, error.cause)


@contextmanager
def open_corpus(
    sources: str | Path | Sequence[str | Path],
    options: InputOptions | None = None,
    *,
    labelled: bool = False,
    keep_events: bool = False,
    kind: type[Corpus] = Corpus,
) -> Iterator[Corpus]:
    """A source is a file, a folder or `-`. What can be read only once, such as a pipe, goes to a temporary file."""
    paths: dict[Path, Path] = {}
    aliases = {}
    with ExitStack() as stack:
        for source in dict.fromkeys([sources] if isinstance(sources, str | Path) else sources):
            path = Path(source)
            if source == STANDARD_STREAM or not (path.is_file() or path.is_dir()):
                stream = sys.stdin.buffer if source == STANDARD_STREAM else stack.enter_context(path.open("rb"))
                path = Path(stack.enter_context(TemporaryDirectory(prefix="clio-")), path.name)
                # Closed before it is read, as Windows demands.
                with naming_full_disk(path), path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
                aliases[str(path)] = "standard input" if source == STANDARD_STREAM else str(source)
            paths.setdefault(path.resolve(), path)
        yield kind(list(paths.values()), options or InputOptions(), labelled, keep_events, aliases=aliases)


def _standard_fields(fields: dict[str, Any], options: InputOptions) -> dict[str, Any]:
    """The chosen columns as `id` and `text`, and a copy of the date's as `date`.

    Another column of such a name, or of `events`, moves out of the way.
    """
    text_name = find_name(fields, options.text_column)
    id_name = find_name(fields, options.id_column or "id")
    date_name = find_name(fields, options.date_column or "date")
    standard = {key: None if name is None else fields[name] for key, name in (("id", id_name), ("text", text_name))}
    for name, value in fields.items():
        if name not in (text_name, id_name):
            collides = name in ("id", "text") or (name == "events" and not isinstance(value, list | None))
            collides |= name == "date" and options.date_column is not None and date_name != "date"
            standard[free_name(name, [*fields, *standard]) if collides else name] = value
    return standard if date_name is None else standard | {"date": fields[date_name]}
