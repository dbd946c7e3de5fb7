"""Writing standoff: a `.txt` per document, with brat's `.ann` or a shared task's `.a1` and `.a2`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from ...errors import ClioError
from ...model.documents_clio import Document, Schema, Span, clusters_of, given_entities
from ..files import PathLike, atomic_folder
from ..validation import quote
from .annotation import ARGUMENT_LABEL, STATUS_NAME, TIME_LABEL, offered_labels, trigger_of, warn_of_lost_fields
from .brat_configuration import annotation_conf, visual_conf
from .originals import RETURNING, originals_of, shown_events
from .standoff_files import ANSWERS, BRAT, GIVEN
from .standoff_names import INDEX_FILE, Index, stored_names

_LINE_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_IS_SPAN_ID = re.compile(r"T[0-9]{1,9}").fullmatch
_TASK_ARGUMENT_LABEL = "Entity"


def write_standoff(documents: Iterable[Document], path: PathLike, *, schema: Schema | None = None) -> int:
    """As a shared task's files if the given entities have ids such as `T1`, and otherwise as `write_brat` does."""
    documents = list(documents)
    ids = [str(entity.get("id")) for document in documents for entity in given_entities(document)]
    as_task = all(map(_IS_SPAN_ID, ids)) and (bool(ids) or all(dict(one).get("entities") == [] for one in documents))
    return _write(documents, path, schema, as_task)


def write_brat(documents: Iterable[Document], path: PathLike, *, schema: Schema | None = None) -> int:
    """Write a new folder and return the number of documents. brat offers the labels in use and those of `schema`."""
    return _write(list(documents), path, schema, as_task=False)


def _write(documents: list[Document], path: PathLike, schema: Schema | None, as_task: bool) -> int:
    offered = offered_labels(documents, schema)
    entity_types = sorted({_entity_type(entity) for document in documents for entity in given_entities(document)})
    flags = sorted({flag for document in documents for event in document["events"] for flag in _flags(event)})
    types = stored_names([*offered, *entity_types, *flags], reserved=(ARGUMENT_LABEL, TIME_LABEL, "SEPARATOR"))
    roles = stored_names([role for names in offered.values() for role in names], reserved=(TIME_LABEL,), are_roles=True)
    stems = stored_names([document["id"] for document in documents])

    index = Index(_inverse(types), _inverse(roles))
    with atomic_folder(path) as folder:
        for document in documents:
            stem = stems[document["id"]]
            try:
                (folder / f"{stem}.txt").write_bytes(document["text"].encode())
            except UnicodeEncodeError as error:
                raise ClioError(
                    f"the document {quote(document['id'])} has half of a surrogate pair at offset {error.start}, "
                    "which brat's UTF-8 files cannot hold"
                ) from None
            given, answers = _annotations(document, types, roles, as_task)
            for suffix, lines in ({GIVEN: given, ANSWERS: answers} if as_task else {BRAT: given + answers}).items():
                (folder / f"{stem}{suffix}").write_bytes("".join(f"{line}\n" for line in lines).encode())
            in_files = {"text": True, "events": True, "entities": given, "coreference": _equivalences(document)}
            index.documents[stem] = {name: value for name, value in document.items() if not in_files.get(name)}
            index.documents[stem] |= {} if as_task else originals_of(document)
        events = {types[name]: [roles[role] for role in own] for name, own in offered.items()}
        labels = annotation_conf(events, [types[name] for name in entity_types], [types[flag] for flag in flags])
        (folder / "annotation.conf").write_bytes(labels.encode())
        (folder / "visual.conf").write_bytes(visual_conf(index).encode())
        index.write(folder / INDEX_FILE)
    entity_fields = {name for document in documents for entity in given_entities(document) for name in entity}
    lost = entity_fields - {"type", "text", "start", "end", *["id"] * as_task}
    kept = {"modifications", *(["number"] if as_task else RETURNING)}
    warn_of_lost_fields(documents, "standoff" if as_task else "brat", lost, kept)
    return len(documents)


def _annotations(
    document: Document, types: dict[str, str], roles: dict[str, str], as_task: bool
) -> tuple[list[str], list[str]]:
    """The lines of the given entities, and all the others."""
    text, entities = document["text"], given_entities(document)
    names = [entity["id"] if as_task else f"T{number}" for number, entity in enumerate(entities, 1)]
    if len(set(names)) < len(names):
        raise ClioError(f"the document {quote(document['id'])} has two entities with one id")
    named = list(zip(names, entities, strict=True))
    given = [_span_line(name, types[_entity_type(one)], one["start"], one["end"], text) for name, one in named]
    entity_ids = {(entity["start"], entity["end"]): name for name, entity in reversed(named)}

    free_numbers = count(max((int(name[1:]) for name in names), default=0) + 1)
    span_ids: dict[tuple[str, int, int], str] = {}

    def mark(label: str, span: Span) -> str:
        key = (label, span["start"], span["end"])
        return span_ids.get(key) or span_ids.setdefault(key, f"T{next(free_numbers)}")

    events = document["events"] if as_task else shown_events(document)
    event_ids = {event.get("id"): f"E{number}" for number, event in enumerate(events, 1)}

    def links(arguments: list[Any]) -> Iterator[str]:
        uses: Counter[str] = Counter()
        for one in arguments:
            target = event_ids[one["event"]] if "event" in one else entity_ids.get((one["start"], one["end"]))
            role = roles[one["role"]]
            uses[role] += 1
            # In the task's gold, `number` is the 2 of Site2. In a prediction, which has a score, it is a count.
            is_numbered = as_task and isinstance(one.get("number"), int) and "score" not in one
            number = one["number"] if is_numbered else uses[role]
            target = target or mark(_TASK_ARGUMENT_LABEL if as_task else ARGUMENT_LABEL, one)
            yield f"{role}{number if number > 1 else ''}:{target}"

    event_lines, flagged, statuses = [], [], []
    for number, event in enumerate(events, 1):
        label = types[event["type"]]
        trigger = f"{label}:{mark(label, trigger_of(event, document, 'standoff'))}"
        event_lines.append(f"E{number}\t{' '.join([trigger, *links(event['arguments'])])}")
        # A shared task's scorer knows neither.
        if "time" in event and not as_task:
            event_lines[-1] += f" {TIME_LABEL}:{mark(TIME_LABEL, event['time'])}"
        if "status" in event and not as_task:
            statuses.append(f"A{number}\t{STATUS_NAME} E{number} {event['status']}")
        flagged += [f"{types[flag]} E{number}" for flag in _flags(event)]
    return given, [
        *(f"*\tEquiv {' '.join(entity_ids[span] for span in cluster)}" for cluster in _equivalences(document)),
        *(_span_line(name, *key, text) for key, name in span_ids.items()),
        *event_lines,
        *statuses,
        *(f"M{number}\t{flag}" for number, flag in enumerate(flagged, 1)),
    ]


def _flags(event: Mapping[str, Any]) -> list[str]:
    flags = event.get("modifications") or []
    if not isinstance(flags, list) or not all(isinstance(flag, str) for flag in flags):
        raise ClioError(f'"modifications" of an event must be a list of names, not {quote(flags)}')
    return flags


def _equivalences(document: Document) -> list[list[tuple[int, int]]]:
    """The clusters of `coreference`, if Equiv lines can hold them: those join entities alone."""
    clusters = [[(span["start"], span["end"]) for span in cluster] for cluster in clusters_of(document)]
    entities = {(entity["start"], entity["end"]) for entity in given_entities(document)}
    return clusters if all(cluster and entities.issuperset(cluster) for cluster in clusters) else []


def _span_line(name: str, label: str, start: int, end: int, text: str) -> str:
    """An annotation is one line of its file, so a span over a line break becomes one fragment per line."""
    edges = [start, *(edge for gap in _LINE_BREAKS.finditer(text, start, end) for edge in gap.span()), end]
    fragments = list(zip(edges[::2], edges[1::2], strict=True))
    offsets = ";".join(f"{first} {last}" for first, last in fragments)
    return f"{name}\t{label} {offsets}\t{' '.join(text[first:last] for first, last in fragments)}"


def _entity_type(entity: Mapping[str, Any]) -> str:
    return str(entity.get("type") or "Entity")


def _inverse(names: dict[str, str]) -> dict[str, str]:
    return {stored: name for name, stored in names.items()}
