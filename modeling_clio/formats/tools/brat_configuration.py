"""The two files that tell brat which labels to offer, and how to draw them."""

import re

from ...model.documents_clio import STATUSES, Schema
from .annotation import ARGUMENT_LABEL, STATUS_NAME, TIME_LABEL
from .standoff_names import Index


def annotation_conf(events: Schema, entity_types: list[str], flags: list[str]) -> str:
    """Of names as they are stored."""
    relations = [
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "Equiv\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive",
    ]
    time = f"{TIME_LABEL}?:{TIME_LABEL}"
    links = {name: [*(f"{role}*:<ENTITY>|<EVENT>" for role in roles), time] for name, roles in events.items()}
    status = f"{STATUS_NAME}\tArg:<EVENT>, Value:{'|'.join(STATUSES)}"
    sections = {
        "entities": [ARGUMENT_LABEL, TIME_LABEL, *entity_types],
        "relations": relations,
        "events": [f"{name}\t{', '.join(own)}" for name, own in links.items()],
        "attributes": [status, *(f"{flag}\tArg:<EVENT>" for flag in flags)],
    }
    return _configuration(sections)


def visual_conf(index: Index) -> str:
    """Has brat show the real names. It draws them into its page, so only plain characters go there."""
    shown = {stored: re.sub(r"[^\w ./-]", "_", name) for stored, name in (index.roles | index.types).items()}
    labels = [f"{stored} | {name}" for stored, name in shown.items() if name != stored]
    drawing = ["SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken", "ARC_DEFAULT\tcolor:black"]
    return _configuration({"labels": labels, "drawing": [*drawing, f"{ARGUMENT_LABEL}\tbgColor:lightblue"]})


def _configuration(sections: dict[str, list[str]]) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
