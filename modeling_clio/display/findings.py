"""All that a page shows of some documents: each one's mentions, and the records that those merge into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..merging.summaries import Merged
from ..model.documents_clio import Document
from .record_views import RecordView, record_view
from .type_names import readable_names
from .views import DocumentView, view_of


@dataclass
class Findings:
    views: list[DocumentView]
    records: list[RecordView]
    type_names: dict[str, str]


def findings_of(
    predictions: Mapping[str, Document], merged: Sequence[Merged], gold: Mapping[str, Document] | None = None
) -> Findings:
    """Documents come by the ids that they have in `merged`."""
    by_event = {id(mention.event): record["id"] for record, mentions in merged for mention in mentions}
    # Merging works on checked copies, whose events are in the same order.
    copies = {mention.source.id: mention.source.document for one in merged for mention in one.mentions}
    records = {name: [by_event[id(event)] for event in copy["events"]] for name, copy in copies.items()}
    views = [
        view_of(predictions.get(name), gold[name] if gold else None, records.get(name, ()))
        for name in (predictions if gold is None else gold)
    ]
    type_names = readable_names(entry.type for view in views for entry in view.entries)
    return Findings(views, [record_view(one) for one in merged], type_names)
