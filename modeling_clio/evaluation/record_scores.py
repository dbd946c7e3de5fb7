"""How well mentions are merged, and how often their status and date are right."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ..model.documents_clio import Document, Event
from .counts import Counts
from .matching import match_spans

Pairs = Sequence[tuple[Document, Document]]

_STATUS_CLASSES = {"not_happened": ("negated", "possible"), "negated": ("negated",), "possible": ("possible",)}


def record_scores(pairs: Pairs) -> dict[str, float]:
    """For each gold document and its prediction. Each figure is there only if the gold has its field."""
    gold = [event for document, _ in pairs for event in document["events"]]
    with_record = sum(event.get("record") is not None for event in gold)
    has_status, has_date = any(event.get("status") for event in gold), any(map(_value, gold))
    if not (with_record or has_status or has_date):
        return {}
    found = list(_found(pairs))
    scores = _merge_scores(pairs, found, with_record) if with_record else {}
    mentions = [(own, prediction) for _, own, prediction in found]
    return scores | (_status_scores(mentions) if has_status else {}) | (_date_scores(mentions) if has_date else {})


def b_cubed(labels: Sequence[tuple[Hashable, Hashable]]) -> dict[str, float]:
    """B³ (Bagga and Baldwin, 1998), from each mention's gold and predicted record."""
    gold, predicted = Counter(own for own, _ in labels), Counter(found for _, found in labels)
    shared, total = Counter(labels).items(), len(labels) or 1
    precision = sum(count**2 / predicted[found] for (_, found), count in shared) / total
    recall = sum(count**2 / gold[own] for (own, _), count in shared) / total
    f1 = 2 * precision * recall / (precision + recall) if labels else 0.0
    return {"b3_precision": precision, "b3_recall": recall, "b3_f1": f1}


def _found(pairs: Pairs) -> Iterator[tuple[str, Event, Event]]:
    """Each gold mention that a predicted one of its type overlaps, after its document's id."""
    for pair in pairs:
        gold, predicted = ([event for event in side["events"] if event["trigger"]] for side in pair)
        spans = ([(event["type"], [_offsets(event)]) for event in side] for side in (gold, predicted))
        yield from ((str(pair[0]["id"]), gold[row], predicted[column]) for row, column in match_spans(*spans))


def _offsets(event: Event) -> tuple[int, int]:
    return (trigger["start"], trigger["end"]) if (trigger := event["trigger"]) else (0, 0)


def _merge_scores(pairs: Pairs, found: list[tuple[str, Event, Event]], gold_count: int) -> dict[str, float]:
    """Predictions are merged as `clio table` would, unless they have a `record` that is not the reader's."""
    found = [one for one in found if one[1].get("record") is not None]
    predicted = (event for _, prediction in pairs for event in prediction["events"])
    if any(event.get("record") is not None and not event.get("read_as") for event in predicted):
        labels = [(own["record"], event.get("record") or id(event)) for _, own, event in found]
    else:
        from ..merging.records import merge_events  # which imports scipy

        records = {
            (mention["document"], record["type"], mention["start"], mention["end"]): record["id"]
            for record in merge_events(prediction for _, prediction in pairs)
            for mention in record["mentions"]
        }
        keys = ((own["record"], (name, event["type"], *_offsets(event))) for name, own, event in found)
        labels = [(own, records[key]) for own, key in keys if key in records]  # one read as no event is not found
    return b_cubed(labels) | {"b3_coverage": len(labels) / gold_count}


def _status_scores(mentions: list[tuple[Event, Event]]) -> dict[str, float]:
    statuses = [(own["status"], event.get("status") or "happened") for own, event in mentions if own.get("status")]
    scores = {"status_accuracy": sum(own == found for own, found in statuses) / (len(statuses) or 1)}
    for name, members in _STATUS_CLASSES.items():
        judged = [(own in members, found in members) for own, found in statuses]
        counts = Counts(sum(map(all, judged)), sum(found for _, found in judged), sum(own for own, _ in judged))
        scores |= counts.named(name)
    return scores


def _date_scores(mentions: list[tuple[Event, Event]]) -> dict[str, float]:
    """Where the gold has no value, a predicted one cannot be judged."""
    values = [(_value(own), _value(event)) for own, event in mentions if _value(own)]
    given = sum(found is not None for _, found in values)
    return Counts(sum(own == found for own, found in values), given, len(values)).named("date")


def _value(event: Event) -> str | None:
    return time.get("value") if (time := event.get("time")) else None
