"""Reading Label Studio's JSON export. `label_studio_writer` writes the tasks and the config that it expects."""

import logging
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...errors import ClioError, InputError
from ...model.documents_clio import Document, Span, span_of
from ..files import PathLike, open_text
from ..jsonl import parse_json
from ..validation import Fields, as_id, field, quote
from .annotation import STATUS_NAME, TIME_LABEL
from .originals import with_originals

logger = logging.getLogger(__name__)

TRIGGER_CONTROL, TIME_CONTROL = "trigger", "time"


def read_label_studio(path: PathLike, *, encoding: str = "utf-8-sig") -> Iterator[Document]:
    """The annotated tasks. A file that holds no annotation at all gives its predictions."""
    with open_text(path, encoding) as file:
        content = parse_json(file.read(), path)
    tasks = content if isinstance(content, list) else [content]
    if not all(isinstance(task, dict) and "data" in task for task in tasks):
        raise InputError(
            path, None, 'is not a list of tasks with "data"; export from Label Studio as JSON, not JSON-MIN'
        )
    source = "annotations" if any(task.get("annotations") for task in tasks) else "predictions"
    if tasks and source == "predictions":
        logger.warning("%s holds no annotations, so its uncorrected predictions are read", path)

    left_out: Counter[str] = Counter()
    ids: set[str] = set()
    for number, task in enumerate(tasks, 1):
        try:
            results = _chosen_results(task, source, left_out)
            if results is None:
                continue
            data = field(task, "data", dict, "the task")
            events = _events(results, field(data, "text", str, '"data"'), left_out)
            record = {"id": task.get("id", number), **data, "events": events}
            document = with_originals(record, path)
            if document["id"] in ids:
                raise ClioError(f"the id {quote(document['id'])} is repeated")
        except ClioError as error:
            cause = error.cause if isinstance(error, InputError) else error
            raise InputError(path, None, f"task {quote(task.get('id', number))}: {cause}") from None
        ids.add(document["id"])
        yield document
    if +left_out:
        logger.warning("%s: left out: %s", path, ", ".join(f"{kind} ({count})" for kind, count in (+left_out).items()))


def _chosen_results(task: Fields, source: str, left_out: Counter[str]) -> list[Any] | None:
    """The results of the annotation marked as ground truth, else of the latest."""
    candidates = field(task, source, list, "the task") if task.get(source) else []
    # An export may list predictions by their numbers alone.
    submitted = [one for one in candidates if isinstance(one, dict) and not one.get("was_cancelled")]
    if not submitted:
        left_out["tasks that are skipped or not yet annotated"] += 1
        return None
    left_out[f"earlier {source} of a task that has several"] += len(submitted) - 1
    submitted.sort(key=lambda one: (bool(one.get("ground_truth")), str(one.get("updated_at") or "")))
    return list(field(submitted[-1], "result", list, "the annotation"))


def _events(results: list[Any], text: str, left_out: Counter[str]) -> list[Fields]:
    spans: dict[str, Span] = {}
    events: dict[str, Fields] = {}
    relations, statuses, times = [], [], set()
    for result in results:
        kind = field(result, "type", str, "a result")
        if kind == "relation":
            relations.append(result)
        elif kind == "choices" and result.get("from_name") == STATUS_NAME:
            statuses.append(result)
        elif kind != "labels":
            left_out[f"results of the kind {quote(kind)}"] += 1
        else:
            name, value = as_id(field(result, "id", object, "a region")), field(result, "value", dict, "a region")
            if name in spans:
                raise ClioError(f"the region id {quote(name)} is repeated")
            spans[name] = _span(value, text)
            if result.get("from_name") == TIME_CONTROL:
                times.add(name)
            elif result.get("from_name") == TRIGGER_CONTROL:
                labels = field(value, "labels", list, "a region")
                if len(labels) != 1:
                    raise ClioError(f"the trigger {quote(spans[name]['text'])} needs one type, but has {len(labels)}")
                events[name] = {"type": labels[0], "trigger": spans[name], "arguments": []}

    for result in statuses:
        chosen = field(field(result, "value", dict, "a status"), "choices", list, "a status")
        if (event := events.get(str(result.get("id")))) and len(chosen) == 1:
            event["status"] = chosen[0]
        else:
            left_out["statuses that are not one choice on a trigger"] += bool(chosen)

    targets = set()
    for relation in relations:
        owner, target = _ends(relation, spans, events)
        targets.add(target)
        trigger = quote(spans[owner]["text"])
        if target in times or relation.get("labels") == [TIME_LABEL]:
            if events[owner].setdefault("time", spans[target]) != spans[target]:
                raise ClioError(f"the trigger {trigger} has two times; keep one")
            continue
        if not relation.get("labels"):
            raise ClioError(
                f"the relation between {trigger} and {quote(spans[target]['text'])} has no label; give it a role"
            )
        filler: Fields = dict(spans[target])
        if target in events:
            events[target]["id"] = filler["event"] = target
        events[owner]["arguments"] += [
            {"role": role, **filler} for role in field(relation, "labels", list, "a relation")
        ]
    left_out["argument regions with no relation to a trigger"] += len(spans.keys() - events.keys() - targets)
    return list(events.values())


def _ends(relation: Fields, spans: dict[str, Span], events: dict[str, Fields]) -> tuple[str, str]:
    """The trigger and the argument. The arrow's direction matters only where both ends are triggers."""
    first, second = (as_id(field(relation, end, object, "a relation")) for end in ("from_id", "to_id"))
    for end in (first, second):
        if end not in spans:
            raise ClioError(f"a relation names the region {quote(end)}, which is absent")
    subject = f"the relation between {quote(spans[first]['text'])} and {quote(spans[second]['text'])}"
    if first not in events and second not in events:
        raise ClioError(f'{subject} has no trigger at either end; triggers come from <Labels name="{TRIGGER_CONTROL}">')
    if first not in events or second not in events:
        return (first, second) if first in events else (second, first)
    if relation.get("direction") == "bi":
        raise ClioError(f"{subject} points both ways; point it from the event to its argument")
    return (second, first) if relation.get("direction") == "left" else (first, second)


def _span(value: Fields, text: str) -> Span:
    """Label Studio counts code points, as Python does. Older releases count an emoji twice, as UTF-16 does."""
    start, end = field(value, "start", int, "a region"), field(value, "end", int, "a region")
    if value.get("text") is None:
        if start < 0 or end > len(text):
            raise ClioError(f"the region {start}:{end} is outside the text, which has {len(text)} characters")
        return span_of(text, start, end)
    quoted = _without_spaces(field(value, "text", str, "a region"))
    if 0 <= start < end <= len(text) and _without_spaces(text[start:end]) == quoted:
        return span_of(text, start, end)
    units = text.encode("utf-16-le", "surrogatepass")
    first, last = (len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) for offset in (start, end))
    if 0 <= start < end <= len(units) // 2 and _without_spaces(text[first:last]) == quoted:
        return span_of(text, first, last)
    raise ClioError(
        f"the region {start}:{end} differs from the text: it says {quote(value['text'])}, "
        f"but the text has {quote(text[start:end])} there"
    )


def _without_spaces(text: str) -> str:
    """A region's saved text may have its spaces merged, and its line breaks spelled as a backslash and an n."""
    return "".join(text.replace("\\n", " ").split())
