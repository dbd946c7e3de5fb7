"""Reading standoff: a brat collection, or a BioNLP shared task's corpus. `standoff_writer` writes both."""

import codecs
import logging
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import cast

from ...errors import InputError
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS, Document, Span, given_entities, span_of
from ..files import PathLike, open_text
from ..limits import TOO_LONG
from ..validation import Fields, quote
from .annotation import ARGUMENT_LABEL, TIME_LABEL
from .originals import with_originals
from .standoff_files import ANSWERS, BRAT, GIVEN, annotation_files, unpacked
from .standoff_lines import Annotations, EventLine, TextBound, read_annotations
from .standoff_names import INDEX_FILE, Index

logger = logging.getLogger(__name__)


def read_standoff(path: PathLike, *, encoding: str = "utf-8-sig") -> Iterator[Document]:
    """The documents of a folder and its subfolders or of a tar archive, or the one document that a file belongs to."""
    left_out: Counter[str] = Counter()
    with unpacked(Path(path)) as place:
        yield from _read_collection(place, encoding, left_out)
    if +left_out:
        counts = ", ".join(f"{kind} ({count})" for kind, count in (+left_out).items())
        logger.warning("%s: left out, since CLIO's events have no place for them: %s", path, counts)


def _read_collection(path: Path, encoding: str, left_out: Counter[str]) -> list[Document]:
    top = path if path.is_dir() else path.parent

    @cache
    def index_of(folder: Path) -> Index:
        if (folder / INDEX_FILE).is_file():
            return Index.read(folder / INDEX_FILE)
        return Index() if folder == top else index_of(folder.parent)

    collection = annotation_files(path)
    root = Path(os.path.commonpath(files[0].parent for files in collection))
    order = {stem: position for position, stem in enumerate(index_of(root).documents)}
    sources: dict[str, Path] = {}
    documents: list[Fields] = []
    foreign: list[Fields] = []
    for files in sorted(collection, key=lambda files: order.get(files[0].stem, len(order))):
        source, index = files[-1], index_of(files[0].parent)
        fields = {"id": source.relative_to(root).with_suffix("").as_posix(), **index.documents.get(source.stem, {})}
        record = fields | _read_document(files, encoding, index, left_out)
        document = with_originals(record, source)
        if sources.setdefault(document["id"], source) != source:
            raise InputError(source, None, f"the id {quote(document['id'])} is repeated from {sources[document['id']]}")
        documents.append(dict(document))
        if source.stem not in index.documents:
            foreign.append(documents[-1])
    # In a collection that marks entities, a document without any has none.
    for record in foreign if any(map(given_entities, documents)) else ():
        record.setdefault("entities", [])
    return cast(list[Document], documents)


def _read_document(files: list[Path], encoding: str, index: Index, left_out: Counter[str]) -> Fields:
    annotations = read_annotations(files, encoding)
    text = _read_text(files[-1], encoding, annotations)
    _check_links(annotations)
    left_out.update(annotations.others)
    spans = {name: _covering_span(bound, text, left_out) for name, bound in annotations.spans.items()}

    record: Fields = {"text": text, "events": list(_events(annotations, spans, index))}
    entities = list(_entities(annotations, spans, index, left_out))
    if entities or files[0].suffix == GIVEN:
        record["entities"] = entities
    if annotations.equivalences:
        record["coreference"] = [[spans[name] for name in line.targets] for line in annotations.equivalences]
    return record


def _events(annotations: Annotations, spans: dict[str, Span], index: Index) -> Iterator[Fields]:
    targets = {target for event in annotations.events.values() for _, target in event.links}
    statuses = {status.targets[0]: status.label for status in annotations.statuses}
    for name, event in annotations.events.items():
        arguments: list[Fields] = []
        about: Fields = {"status": statuses[name]} if name in statuses else {}
        for label, target in event.links:
            inner = annotations.events.get(target)
            filler = {**spans[inner.trigger], "event": target} if inner else spans[target]
            if label.rstrip("0123456789") == TIME_LABEL and TIME_LABEL not in index.roles and not inner:
                if about.setdefault("time", filler) != filler:
                    raise event.fault(f"{name} has two times; keep one")
                continue
            role, number = _role(label, event, index)
            arguments.append({"role": role, **filler})
            # In a shared task, Site2 is the site of Theme2, even where the first Theme has none.
            if event.path.suffix == ANSWERS and number != sum(other["role"] == role for other in arguments):
                arguments[-1]["number"] = number
        record: Fields = {"id": name} if name in targets else {}
        record |= {"type": index.types.get(event.label, event.label), "trigger": spans[event.trigger]}
        flags = [index.types.get(flag.label, flag.label) for flag in annotations.flags if flag.targets == [name]]
        yield {**record, "arguments": arguments, **about, **({"modifications": flags} if flags else {})}


def _entities(
    annotations: Annotations, spans: dict[str, Span], index: Index, left_out: Counter[str]
) -> Iterator[Fields]:
    """Those of an `.a1` file keep their ids, by which the task's scorer knows them."""
    triggers = {event.trigger for event in annotations.events.values()}
    targets = {target for event in annotations.events.values() for _, target in event.links}
    for name, bound in annotations.spans.items():
        entity = {"type": index.types.get(bound.label, bound.label), **spans[name]}
        if bound.path.suffix == GIVEN:
            yield {"id": name, **entity}
        elif name in triggers:
            continue
        elif bound.path.suffix == BRAT and (
            bound.label in index.types or bound.label not in (ARGUMENT_LABEL, TIME_LABEL)
        ):
            yield entity
        else:
            left_out["spans with no arrow to them"] += name not in targets


def _read_text(source: Path, encoding: str, annotations: Annotations) -> str:
    """The text as the offsets count it, which the quoted text of each span confirms."""
    path = source.with_suffix(".txt")
    if not path.is_file():
        raise InputError(source, None, f"has no {path.name} beside it")
    with open_text(path, encoding) as file:
        text = file.read(2 * MAX_DOCUMENT_CHARACTERS + 1)  # CRLF may double it.
    if len(text.replace("\r\n", "\n")) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(path, None, TOO_LONG)
    # CRLF may have come after the offsets, from Git or an editor. brat counts a byte-order mark as a character.
    readings = [text, text.replace("\r\n", "\n")]
    with path.open("rb") as raw:
        has_mark = raw.read(3) == codecs.BOM_UTF8
    if has_mark:
        readings.append("\ufeff" + text)
    text = max(readings, key=lambda reading: sum(bound.fits(reading) for bound in annotations.spans.values()))
    for name, bound in annotations.spans.items():
        if max(map(max, bound.fragments)) > len(text):
            raise bound.fault(f"{name} is outside the text, which has {len(text)} characters")
        if not bound.fits(text):
            cause = f"it says {quote(bound.quoted)}, but {path.name} has {quote(bound.marked_in(text))} there"
            raise bound.fault(f"{name} differs from the text: {cause}")
    return text


def _check_links(annotations: Annotations) -> None:
    for name, event in annotations.events.items():
        if event.trigger not in annotations.spans:
            raise event.fault(f"{name} has the trigger {event.trigger}, which no T line defines")
        for _, target in event.links:
            if target not in annotations.spans and target not in annotations.events:
                raise event.fault(f"{name} has the argument {target}, which no T or E line defines")
    for remarks, kind, known in (
        (annotations.flags + annotations.statuses, "E", annotations.events),
        (annotations.equivalences, "T", annotations.spans),
    ):
        for remark in remarks:
            if absent := [target for target in remark.targets if target not in known]:
                raise remark.fault(f"{remark.label} names {absent[0]}, which no {kind} line defines")
    graph = {name: [target for _, target in event.links] for name, event in annotations.events.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise annotations.events[cycle[0]].fault(f"events form a cycle: {quote(' -> '.join(cycle))}") from None


def _covering_span(bound: TextBound, text: str, left_out: Counter[str]) -> Span:
    fragments = sorted(bound.fragments)
    start, end = fragments[0][0], max(end for _, end in fragments)
    if start == end:
        raise bound.fault(f"the span {start}:{end} is empty")
    has_gap = any(text[before[1] : after[0]].strip() for before, after in pairwise(fragments))
    left_out["gaps in spans, which now run from their first fragment to their last"] += has_gap
    return span_of(text, start, end)


def _role(label: str, event: EventLine, index: Index) -> tuple[str, int]:
    """`Victim2` is the second `Victim`, and `Victim1` the first. `Arg1` and `Arg2` are by custom two roles."""
    bare = label.rstrip("0123456789")
    labels = {other for other, _ in event.links}
    from_one = bare.lower() not in ("arg", "a") and f"{bare}1" in labels and f"{bare}2" in labels
    counts = event.path.suffix == ANSWERS or bare in index.roles or bare in labels or from_one
    if bare and counts and len(label) - len(bare) < 4:
        return index.roles.get(bare, bare), int(label.removeprefix(bare) or 1)
    return index.roles.get(label, label), 1
