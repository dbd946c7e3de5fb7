"""A first pass over the input. It costs little beside the model, and finds a fault on the last line at once."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import ClioError, InputError
from ..formats.inputs.corpus import Entry
from .extraction import needs_events

# Beyond this, fields are data, as in a map from names to counts. It is also the most columns that Excel opens.
MAX_FIELDS = 16_384

Label = tuple[str, ...]  # a type, or a type and one of its roles


@dataclass(frozen=True)
class Survey:
    """`entries` counts good and bad documents. `digest` covers their content and order, not their file's name.

    `stored` has the labels of the events that came with the input. It is None if no document came finished.
    """

    entries: int
    fields: tuple[str, ...]
    digest: str
    needs_model: bool
    stored: set[Label] | None


def labels_of(event_type: str, roles: Iterable[str]) -> set[Label]:
    return {(event_type,), *((event_type, role) for role in roles)}


def survey_input(entries: Iterable[Entry | InputError], *, skip_errors: bool) -> Survey:
    digest, count, needs_model = hashlib.sha256(), 0, False
    fields: dict[str, None] = {}
    stored: set[Label] | None = None
    for entry in entries:
        if isinstance(entry, InputError) and not skip_errors:
            raise entry
        if isinstance(entry, Entry) and len(fields) <= MAX_FIELDS:
            fields.update(dict.fromkeys(entry.document))
        if isinstance(entry, Entry) and entry.finished:
            stored = stored or set()
            for event in entry.document["events"]:
                filled = [*event["arguments"], *(event["row"]["cells"] if "row" in event else ())]
                stored |= labels_of(event["type"], (one["role"] for one in filled))
        digest.update(_content(entry))
        count += 1
        needs_model |= needs_events(entry)
    return Survey(count, tuple(fields), digest.hexdigest(), needs_model, stored)


def read_unchanged(entries: Iterable[Entry | InputError], survey: Survey) -> Iterator[Entry | InputError]:
    """The entries once more. At their end, raises if they were not the ones surveyed."""
    digest = hashlib.sha256()
    for entry in entries:
        digest.update(_content(entry))
        yield entry
    if digest.hexdigest() != survey.digest:
        raise InputChangedError("the input changed while it was being read; run again once it is complete")


class InputChangedError(ClioError):
    """What was extracted may be a mixture of two inputs."""


def _content(entry: Entry | InputError) -> bytes:
    if isinstance(entry, InputError):
        return json.dumps(entry.line).encode() + b"\n"
    return json.dumps(entry.document).encode() + (b" finished\n" if entry.finished else b"\n")
