"""Writing Label Studio tasks, with events as predictions to correct, and the labelling config that shows them."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from ...errors import ClioError
from ...model.documents_clio import STATUSES, Document, Schema, Span
from ..files import PathLike, atomic_output
from ..jsonl import dump_document
from ..validation import Fields, quote
from .annotation import ARGUMENT_LABEL, STATUS_NAME, TIME_LABEL, offered_labels, trigger_of, warn_of_lost_fields
from .label_studio import TIME_CONTROL, TRIGGER_CONTROL
from .originals import RETURNING, originals_of, shown_events

_ARGUMENT_CONTROL = "argument"
_TOOL = "Label Studio"


def config_path(tasks_path: PathLike) -> Path:
    """Where the labelling config of a tasks file goes."""
    return Path(tasks_path).parent / f"{Path(tasks_path).stem}.config.xml"


def write_label_studio(documents: Iterable[Document], path: PathLike, *, schema: Schema | None = None) -> int:
    """Write the tasks to `path` and their config beside it. It offers the labels in use and those of `schema`."""
    if Path(path).exists() and not Path(path).is_file():
        raise ClioError(
            f"{path} is not a regular file; name one such as tasks.json, so that its config can go beside it"
        )
    documents = list(documents)
    with atomic_output(config_path(path)) as config_file, atomic_output(path) as tasks_file:
        config_file.write(labelling_config(offered_labels(documents, schema)))
        config_file.flush()
        tasks_file.write("[\n" + ",\n".join(dump_document(_task(document)) for document in documents) + "\n]\n")
    warn_of_lost_fields(documents, _TOOL, kept=RETURNING)
    return len(documents)


def labelling_config(schema: Schema) -> str:
    """Triggers and arguments are regions, and a role is the label of a relation from the one to the other."""
    if not schema:
        raise ClioError("the documents have no events, so there are no labels to offer; name some with --schema")
    roles = sorted({role for names in schema.values() for role in names})
    for name in (*schema, *roles):
        # XML cannot hold control characters, and Label Studio reads $name as a field of the task.
        if not name.isprintable() or "$" in name:
            raise ClioError(f"{_TOOL} cannot show the label {quote(name)}, which has a $ or a control character")

    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Style").text = ".htx-text { white-space: pre-wrap; }"
    # Label Studio keeps one relation for each pair of regions, so that relation carries all of the pair's roles.
    relations = ElementTree.SubElement(view, "Relations", choice="multiple")
    for role in dict.fromkeys([*roles, TIME_LABEL]):
        ElementTree.SubElement(relations, "Relation", value=role)
    controls = {TRIGGER_CONTROL: list(schema), _ARGUMENT_CONTROL: [ARGUMENT_LABEL], TIME_CONTROL: [TIME_LABEL]}
    for control, names in controls.items():
        labels = ElementTree.SubElement(view, "Labels", name=control, toName="text")
        for name in names:
            ElementTree.SubElement(labels, "Label", value=name)
    ElementTree.SubElement(view, "Text", name="text", value="$text", valueType="text", saveTextResult="yes")
    of_trigger = {"perRegion": "true", "visibleWhen": "region-selected", "whenTagName": TRIGGER_CONTROL}
    choices = ElementTree.SubElement(view, "Choices", of_trigger, name=STATUS_NAME, toName="text")
    for status in STATUSES:
        ElementTree.SubElement(choices, "Choice", value=status)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def _task(document: Document) -> Fields:
    events = {f"event-{number}": event for number, event in enumerate(shown_events(document), 1)}
    region_of_event = {event.get("id"): name for name, event in events.items()}
    regions: dict[str, Fields] = {}
    roles: dict[tuple[str, str], list[str]] = {}
    statuses = []
    for name, event in events.items():
        regions[name] = _region(name, TRIGGER_CONTROL, event["type"], trigger_of(event, document, _TOOL))
        if "status" in event:  # A choice belongs to the region whose id it has.
            value = {**trigger_of(event, document, _TOOL), "choices": [event["status"]]}
            statuses.append({**regions[name], "from_name": STATUS_NAME, "type": "choices", "value": value})
        if time := event.get("time"):
            target = f"time-{time['start']}-{time['end']}"
            regions[target] = _region(target, TIME_CONTROL, TIME_LABEL, time)
            roles[name, target] = [TIME_LABEL]
        if "score" in event:
            regions[name]["score"] = event["score"]
        for argument in event["arguments"]:
            if "event" in argument:
                target = region_of_event[argument["event"]]
            else:
                target = f"span-{argument['start']}-{argument['end']}"
                regions[target] = _region(target, _ARGUMENT_CONTROL, ARGUMENT_LABEL, argument)
            roles.setdefault((name, target), []).append(argument["role"])
    relations = [
        {
            "type": "relation",
            "from_id": name,
            "to_id": target,
            "direction": "right",
            "labels": list(dict.fromkeys(used)),
        }
        for (name, target), used in roles.items()
    ]
    prediction: Fields = {"model_version": "clio", "result": [*regions.values(), *statuses, *relations]}
    if scores := [event["score"] for event in events.values() if "score" in event]:
        prediction["score"] = min(scores)  # Sorting tasks by it brings the doubtful ones first.
    data = {name: value for name, value in document.items() if name != "events"} | originals_of(document)
    return {"data": data, "predictions": [prediction]}


def _region(name: str, control: str, label: str, span: Span) -> Fields:
    value = {"start": span["start"], "end": span["end"], "text": span["text"], "labels": [label]}
    return {"id": name, "from_name": control, "to_name": "text", "type": "labels", "value": value}
