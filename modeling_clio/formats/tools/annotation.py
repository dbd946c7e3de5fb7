"""What the writers for annotation tools share. Those tools draw an event as a marked trigger with arrows from it."""

import logging
from collections.abc import Iterable, Sequence

from ...errors import ClioError
from ...model.documents_clio import Document, Event, Schema, Span
from ..schema import schema_of
from ..validation import quote

logger = logging.getLogger(__name__)

# CLIO's arguments have a role and no type. In a tool, the role goes on the arrow, and the span gets this label.
ARGUMENT_LABEL = "Argument"
# The label of the words that date an event, and of the arrow to them. Schemas have roles called Time.
TIME_LABEL = "EventTime"
STATUS_NAME = "status"


def trigger_of(event: Event, document: Document, tool: str) -> Span:
    if event["trigger"] is None:
        raise ClioError(
            f"{tool} needs a trigger for each event, and a {quote(event['type'])} event of the document "
            f"{quote(document['id'])} has none; extract with a model that finds triggers, such as the starter"
        )
    return event["trigger"]


def offered_labels(documents: Sequence[Document], schema: Schema | None) -> Schema:
    """The labels that a tool offers: those of `schema`, and any others that the documents use."""
    offered = dict(schema or {})
    for event_type, roles in schema_of(documents).items():
        offered[event_type] = list(dict.fromkeys([*offered.get(event_type, []), *roles]))
    return offered


def warn_of_lost_fields(
    documents: Sequence[Document], tool: str, also_lost: Iterable[str] = (), kept: Iterable[str] = ()
) -> None:
    lost = set(also_lost)
    for document in documents:
        for event in document["events"]:
            lost |= event.keys() - {"type", "trigger", "arguments"}
            for argument in event["arguments"]:
                lost |= argument.keys() - {"role", "text", "start", "end", "event"}
    if lost := lost.difference(kept):
        logger.warning("these fields of the annotations will not come back from %s: %s", tool, quote(sorted(lost)))
