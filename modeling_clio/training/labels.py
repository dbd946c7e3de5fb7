"""Gold events in terms of words and of the model's ids, and how much of the gold the model cannot reach."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..model.configuration_clio import ClioConfig
from ..model.documents_clio import Argument, Document, Event, Span
from ..model.head_clio import GoldArgument, GoldEvent
from ..model.modeling_clio import finds_triggers
from ..model.processing_clio import ClioProcessor, EncodedText
from ..model.windows_clio import Window


@dataclass
class LabelledText:
    encoded: EncodedText
    events: list[GoldEvent]


def label_documents(documents: Iterable[Document], config: ClioConfig, processor: ClioProcessor) -> list[LabelledText]:
    """A span that ends inside a word takes the whole word. What is left out here, `describe_reach` counts."""
    type_ids = {name: index for index, name in enumerate(config.event_types)}
    role_ids = {name: index for index, name in enumerate(config.roles)}
    schema = _learned_roles(config)
    labelled = []
    for document in documents:
        encoded = processor.encode(document)
        events = []
        for event in document["events"]:
            if event["type"] not in schema:
                continue
            arguments = [
                GoldArgument(role_ids[argument["role"]], *words)
                for argument in event["arguments"]
                if argument["role"] in schema[event["type"]] and (words := encoded.words_in(argument))
            ]
            events.append(GoldEvent(type_ids[event["type"]], encoded.words_in(event["trigger"]), arguments))
        labelled.append(LabelledText(encoded, events))
    return labelled


def _learned_roles(config: ClioConfig) -> dict[str, set[str]]:
    return {one.name: {role.name for role in one.roles if role.learned} for one in config.event_schema.types}


def describe_reach(documents: Iterable[Document], config: ClioConfig, processor: ClioProcessor) -> str:
    """The share of gold events and arguments that even a perfect model could not write, with the causes."""
    causes: dict[str, Counter[str | None]] = {"events": Counter(), "arguments": Counter()}
    for document in documents:
        encoded = processor.encode(document)
        windows = processor.windows(encoded)
        for event in document["events"]:
            event_cause = _event_obstacle(event, document, encoded, config)
            causes["events"][event_cause] += 1
            for argument in event["arguments"]:
                obstacles = _argument_obstacles(argument, event, document, encoded, windows, config)
                causes["arguments"][event_cause or next(obstacles, None)] += 1

    parts = []
    for kind, counts in causes.items():
        total = counts.total()
        missed = total - counts.pop(None, 0)
        reasons = ", ".join(f"{count} {cause}" for cause, count in counts.most_common())
        parts.append(f"{missed} of {total} {kind} ({missed / max(total, 1):.1%}{': ' if missed else ''}{reasons})")
    return " and ".join(parts)


def _is_whole_words(encoded: EncodedText, span: Span) -> bool:
    words = encoded.words_in(span)
    return words is not None and encoded.span(*words)["text"] == encoded.text[span["start"] : span["end"]]


def _event_obstacle(event: Event, document: Document, encoded: EncodedText, config: ClioConfig) -> str | None:
    if event["type"] not in config.event_types:
        return "of a type outside the schema"
    if not finds_triggers(config):
        return None
    if event["trigger"] is None:
        return "with no trigger"
    if not _is_whole_words(encoded, event["trigger"]):
        return "with a trigger that is not whole words"
    rivals = [encoded.words_of(other["trigger"]) for other in document["events"] if other["trigger"]]
    if _overlapped_by_longer(*encoded.words_of(event["trigger"]), rivals):
        return "with a trigger that a longer one overlaps"
    return None


def _overlapped_by_longer(start: int, stop: int, rivals: list[tuple[int, int]]) -> bool:
    return any(first < stop and start < last and last - first > stop - start for first, last in rivals)


def _argument_obstacles(
    argument: Argument,
    event: Event,
    document: Document,
    encoded: EncodedText,
    windows: list[Window],
    config: ClioConfig,
) -> Iterator[str]:
    if argument["role"] not in config.schema[event["type"]]:
        yield "in a role outside the schema"
    if config.role_rules.get(event["type"], {}).get(argument["role"], {}).get("takes") == []:
        yield "in a role that takes nothing"
    if not _is_whole_words(encoded, argument):
        yield "not whole words"
    start, stop = encoded.words_of(argument)
    trigger = event["trigger"] if finds_triggers(config) else None
    anchor = encoded.words_of(trigger)[0] if trigger else start
    window = next(window for window in windows if anchor < window.core_stop)
    if start < window.start or stop > window.stop:
        yield "outside the trigger's window" if trigger else "cut by a window's edge"

    record = [event] if trigger else [other for other in document["events"] if other["type"] == event["type"]]
    rivals = [encoded.words_of(rival) for e in record for rival in e["arguments"] if rival["role"] == argument["role"]]
    if config.span_scheme == "runs":
        if any(first < start <= last or first <= stop < last for first, last in rivals):
            yield "fused with a neighbour in the same role"
    elif _overlapped_by_longer(start, stop, rivals):
        yield "overlapped by a longer argument in the same role"
