"""What the browser draws for a record."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..merging.cells import DOUBTFUL_BELOW
from ..merging.fillers import filler_of
from ..merging.summaries import Merged, Value, doubt, is_doubtful
from .value_views import ValueView, value_view
from .views import kept_until


@dataclass
class RecordView:
    """`reported` is the day on which the first of its documents was written. `doubt` is 0 if it needs no review."""

    id: str
    type: str
    status: str | None
    date: str | None
    reported: str | None
    values: list[ValueView]
    alternatives: list[ValueView]
    doubt: float


def record_view(merged: Merged, document_keys: Mapping[str, str]) -> RecordView:
    record, mentions = merged
    sources = {mention.source.id: mention.source for mention in mentions}
    marked = {(one.role, one.document, one.start, one.end): one for own in mentions for one in own.fillers}
    highest = max(kept_until(mention.event) for mention in mentions)

    def view(role: str, value: Value) -> ValueView:
        name, start, end = value["document"], value["start"], value["end"]
        argument = marked.get((role, name, start, end))
        filler = argument or filler_of(sources[name], {"role": role, "text": value["text"], "start": start, "end": end})
        filler = filler._replace(text=value["text"], number=value.get("number"), date=value.get("date"))
        limit, is_argument = min(highest, max(value["score"], 0.0)), bool(argument and argument.text == filler.text)
        own = value_view(filler, document_keys[name])
        return replace(own, kept_until=limit, doubtful=is_doubtful(value), is_argument=is_argument)

    values, alternatives = (
        [view(role, value) for role, own in cells.items() for value in own]
        for cells in (record["roles"], record["alternatives"])
    )
    reported = min((str(source.written) for source in sources.values() if source.written), default=None)
    chance = doubt(record) if 1 - doubt(record) < DOUBTFUL_BELOW else 0.0
    status, date = record["status"], record["date"]
    return RecordView(record["id"], record["type"], status, date, reported, values, alternatives, round(chance, 4))
