"""What the readers of unlabelled input share: their options, and an item with its place in the file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS
from ..files import NotReadableError
from ..limits import TOO_LONG
from ..signatures import OPENING_BYTES, PDF, ZIP, binary_kind


@dataclass(frozen=True)
class InputOptions:
    """`format` None goes by the file's suffix. A column that is None is `id` or `date`, where there is one.

    `date_order` is for `values.date_columns`, which reads dates such as 06/03/2024.
    """

    format: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    encoding: str = "utf-8-sig"
    date_column: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Item:
    """`line` is a line of a text format, or a table's row. `file` is given where `path` names a place inside it."""

    fields: dict[str, Any]
    path: str
    line: int | None
    file: str | None = None
    is_whole_file: bool = False


# A reader yields the fault of one item, so that a run can skip it, and raises a fault that spoils the rest.
Items = Iterator[Item | InputError]
Warn = Callable[[str], None]


def whole_file(path: Path, text: str, **fields: Any) -> Item:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(path, None, TOO_LONG)
    return Item({"text": text, **fields}, str(path), None, is_whole_file=True)


def refusal(path: Path, expected: str, error: Exception) -> NotReadableError:
    """For a file that its library could not open: what it is instead, or else the library's cause."""
    with path.open("rb") as file:
        opening = file.read(OPENING_BYTES)
    is_own_kind = opening.startswith(PDF if expected == "PDF" else ZIP)
    if not is_own_kind and (kind := binary_kind(opening)):
        return NotReadableError(path, None, f"is {kind}")
    return NotReadableError(path, None, f"is not a readable {expected}: {' '.join(str(error).split()):.200}")


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """`wanted` as `names` spells it: exactly, or else in another letter case or with spaces around it."""
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.strip().casefold()), None)


def missing_column(names: Iterable[str], options: InputOptions) -> str | None:
    """Why an item or header with these names cannot be read, or None if it can."""
    names = list(names)
    for flag, wanted in (("--text-column", options.text_column), ("--id-column", options.id_column)):
        if wanted is not None and find_name(names, wanted) is None:
            return no_such_column(wanted, names, flag)
    return None


def no_such_column(wanted: str, names: Iterable[str], flag: str) -> str:
    names = list(names)
    found = ", ".join(repr(name[:40]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return f"there is no {wanted!r} among the fields ({found}); name the right one with {flag}"


def free_name(name: str, taken: Iterable[str], prefix: str = "input_") -> str:
    """The name for a column that would otherwise collide with another."""
    taken = set(taken)
    while name in taken:
        name = prefix + name
    return name
