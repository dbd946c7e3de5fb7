"""Task 1 of the BioNLP shared tasks, with approximate spans and approximate recursion. An event is right as a whole."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import NamedTuple

from ..model.documents_clio import Document, given_entities
from .coreference import Offsets, representatives
from .scores import Comparison, Counts

GROUPS = {
    "simple": ("Gene_expression", "Transcription", "Protein_catabolism", "Phosphorylation", "Localization"),
    "binding": ("Binding",),
    "regulation": ("Regulation", "Positive_regulation", "Negative_regulation"),
}
_WORD_ENDS = frozenset(" .!?,\"'")

Filler = Offsets | int  # an entity, or the index of an event on the same side


class _Event(NamedTuple):
    type: str
    trigger: Offsets
    themes: tuple[Filler, ...]
    causes: tuple[Filler, ...]


def is_shared_task(gold: Iterable[Document]) -> bool:
    """Whether any document has given entities and a Theme."""
    return any(
        argument["role"] == "Theme"
        for document in gold
        if given_entities(document)
        for event in document["events"]
        for argument in event["arguments"]
    )


class TaskCounts(Counts):
    """Spans are approximate, so one prediction may find two gold events. `found` counts those, for recall."""

    found: int = 0

    @property
    def recall(self) -> float:
        return self.found / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.correct else 0.0


def task1_counts(comparison: Comparison) -> dict[str | None, TaskCounts]:
    """Under None the total, then each of `GROUPS` that has events, then each type."""
    counts: dict[str | None, TaskCounts] = defaultdict(TaskCounts)
    for document, prediction in comparison.pairs():
        entities = representatives(document)
        gold, predicted = _events(document, entities), _events(prediction, entities)
        matches = _matches(document, gold, predicted)
        right, found = {pair[0] for pair in matches}, {pair[1] for pair in matches}
        for index, event in enumerate(predicted):
            for key in _keys(event.type):
                counts[key].predicted += 1
                counts[key].correct += index in right
        for index, event in enumerate(gold):
            for key in _keys(event.type):
                counts[key].gold += 1
                counts[key].found += index in found
    types = sorted(str(key) for key in counts if key is not None and key not in GROUPS)
    return {key: counts[key] for key in (None, *(group for group in GROUPS if group in counts), *types)}


def _keys(event_type: str) -> set[str | None]:
    return {None, event_type, *(group for group, types in GROUPS.items() if event_type in types)}


def _events(document: Document, entities: dict[Offsets | None, Offsets]) -> list[_Event]:
    """Inner events first. Those that differ only in other roles, or in mentions of one protein, are one event."""
    events = document["events"]
    places = {event["id"]: place for place, event in enumerate(events) if "id" in event}
    inner = {i: [places[a["event"]] for a in event["arguments"] if "event" in a] for i, event in enumerate(events)}
    distinct: dict[_Event, int] = {}
    indices: dict[int, int] = {}
    for place in TopologicalSorter(inner).static_order():
        event, trigger = events[place], events[place]["trigger"]
        if trigger is None:
            continue
        fillers: dict[str, list[Filler]] = defaultdict(list)
        for one in sorted(event["arguments"], key=lambda argument: argument["start"]):
            span = (one["start"], one["end"])
            fillers[one["role"]].append(indices[places[one["event"]]] if "event" in one else entities.get(span, span))
        key = _Event(event["type"], (trigger["start"], trigger["end"]), (*fillers["Theme"],), (*fillers["Cause"],))
        indices[place] = distinct.setdefault(key, len(distinct))
    return list(distinct)


def _matches(document: Document, gold: list[_Event], predicted: list[_Event]) -> set[tuple[int, int]]:
    """Pairs of a prediction and a gold event. As an argument, an event need only agree in type, trigger and Themes."""
    widened = _widened(document, [event.trigger for event in gold])
    agreeing: set[tuple[int, int]] = set()

    def same(ours: tuple[Filler, ...], theirs: tuple[Filler, ...]) -> bool:
        return len(ours) == len(theirs) and all(
            (one, other) in agreeing if isinstance(one, int) else one == other
            for one, other in zip(ours, theirs, strict=True)
        )

    for ours, event in enumerate(predicted):
        for theirs, (start, end) in enumerate(widened):
            near = start <= event.trigger[0] and event.trigger[1] <= end
            if near and event.type == gold[theirs].type and same(event.themes, gold[theirs].themes):
                agreeing.add((ours, theirs))
    return {(ours, theirs) for ours, theirs in agreeing if same(predicted[ours].causes, gold[theirs].causes)}


def _widened(document: Document, triggers: list[Offsets]) -> list[Offsets]:
    """Each span with one more word on each side. Any annotated span ends that word."""
    text = document["text"]
    arguments = [argument for event in document["events"] for argument in event["arguments"]]
    spans = [*triggers, *((span["start"], span["end"]) for span in (*given_entities(document), *arguments))]
    annotated = {offset for span in spans for offset in range(*span)}

    def edge(offset: int, step: int) -> int:
        while 0 <= offset < len(text) and text[offset] not in _WORD_ENDS and offset not in annotated:
            offset += step
        return offset

    # The character next to the span is passed over, whatever it is.
    return [(edge(start - 2, -1) + 1, edge(end + 1, 1)) for start, end in triggers]
