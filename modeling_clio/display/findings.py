"""All that a page shows of some documents: each one's mentions, the records that those merge into, and their types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..merging.summaries import Merged
from ..model.documents_clio import Document
from ..model.schema_clio import EventSchema
from .record_views import RecordView, record_view
from .type_views import TypeView, type_views
from .views import DocumentView, view_of


@dataclass
class Findings:
    views: list[DocumentView]
    records: list[RecordView]
    types: list[TypeView]


def findings_of(
    predictions: Mapping[str, Document],
    merged: Sequence[Merged],
    schema: EventSchema | None = None,
    gold: Mapping[str, Document] | None = None,
) -> Findings:
    """Documents come by the ids that they have in `merged`."""
    records: dict[str, dict[int, str]] = {}
    for record, mentions in merged:
        for mention in mentions:
            # Merging works on checked copies, whose events are in the same order.
            position = next(at for at, one in enumerate(mention.source.document["events"]) if one is mention.event)
            records.setdefault(mention.source.id, {})[position] = record["id"]
    views = {
        name: view_of(predictions.get(name), gold[name] if gold else None, records.get(name), name)
        for name in (predictions if gold is None else gold)
    }
    keys = {name: view.key for name, view in views.items()}
    shown = list(views.values())
    return Findings(shown, [record_view(one, keys) for one in merged], type_views(shown, merged, schema))
