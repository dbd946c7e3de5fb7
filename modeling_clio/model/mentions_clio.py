"""What the pipeline knows of one document: the typed result that its stages hand on, and the events that it gives."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .decoding_clio import RoleRow, RoleSpans, WordSpan
from .documents_clio import Argument, Event, Span
from .nesting_clio import apply_rules
from .processing_clio import EncodedText
from .schema_clio import EventSchema, EventType
from .windows_clio import Window


class Thresholds(NamedTuple):
    event: float
    argument: float


class GivenTrigger(NamedTuple):
    """`type` is None where only the position is given."""

    span: Span
    words: WordSpan
    type: EventType | None


@dataclass
class FoundMention:
    """An event in terms of a document's words. One that `stands` is kept whatever its score."""

    type: EventType
    score: float
    trigger: WordSpan | None = None
    given: Span | None = None
    stands: bool = False
    fillers: list[RoleRow | RoleSpans] = field(default_factory=list)
    status: str | None = None
    time: WordSpan | None = None
    phrases: dict[str, list[WordSpan]] = field(default_factory=dict)  # by role, where arguments are head words


@dataclass
class Reading:
    """`thresholds` are the lowest that `events` can serve: the heads keep nothing below them."""

    document: Mapping[str, Any]
    encoded: EncodedText
    schema: EventSchema
    thresholds: Thresholds
    whole_phrases: bool  # whether an argument that is found as its head word is given as its phrase
    given: list[GivenTrigger] | None = None
    entities: list[Span] = field(default_factory=list)
    mentions: list[FoundMention] = field(default_factory=list)

    def given_in(self, window: Window) -> list[GivenTrigger]:
        return [given for given in self.given or () if window.core_start <= given.words.start < window.core_stop]

    def events(self, thresholds: Thresholds | None = None) -> list[Event]:
        event, argument = thresholds or self.thresholds
        events = [self._event(one, argument) for one in self.mentions if one.stands or one.score >= event]
        events = apply_rules(events, self.entities, self.schema, keep_bare=self.given is not None)
        return sorted(events, key=lambda one: (one["trigger"]["start"] if one["trigger"] else 0, one["type"]))

    def _event(self, mention: FoundMention, threshold: float) -> Event:
        found = sorted((span, filler.role) for filler in mention.fillers for span in filler.above(threshold))
        event: Event = {
            "type": mention.type.name,
            "score": round(float(mention.score), 4),
            "trigger": mention.given or (self._span(mention.trigger) if mention.trigger else None),
            "arguments": [self._argument(role, span, mention.phrases.get(role, [])) for span, role in found],
        }
        if mention.status:
            event["status"] = mention.status
        if mention.time:
            event["time"] = {**self._span(mention.time)}
        return event

    def _argument(self, role: str, words: WordSpan, phrases: list[WordSpan]) -> Argument:
        span = self._span(words)
        around = (self._span(one) for one in phrases if one.start <= words.start and words.stop <= one.stop)
        phrase = next((one for one in around if one["end"] >= span["end"]), span)
        argument: Argument = {"role": role, **(phrase if self.whole_phrases else span), "score": round(words.score, 4)}
        if phrase != span and not self.whole_phrases:
            argument["phrase"] = phrase
        return argument

    def _span(self, words: WordSpan) -> Span:
        """A span ends where its headline or list item does."""
        barriers = self.encoded.barriers
        after = bisect_right(barriers, words.start)
        return self.encoded.span(words.start, min([words.stop, *barriers[after : after + 1]]))


class Placed(NamedTuple):
    """A mention, and the row of the batch whose window holds its trigger."""

    mention: FoundMention
    row: int
    window: Window

    @property
    def trigger(self) -> tuple[int, int]:
        """Its start and stop within the window."""
        start, stop, _ = self.mention.trigger or WordSpan(0, 0, 0)
        return start - self.window.start, min(stop, self.window.stop) - self.window.start


class Batch:
    """Windows of documents that are read with one schema, and one pair of thresholds."""

    def __init__(self, windows: list[tuple[Reading, Window]]) -> None:
        self.rows = [(row, reading, window) for row, (reading, window) in enumerate(windows)]
        self.schema, self.thresholds = windows[0][0].schema, windows[0][0].thresholds
        self._earlier = {id(reading): len(reading.mentions) for reading, _ in windows}

    def mentions(self) -> list[Placed]:
        """Those with a trigger that were found in this batch."""
        return [
            Placed(mention, row, window)
            for row, reading, window in self.rows
            for mention in reading.mentions[self._earlier[id(reading)] :]
            if mention.trigger and window.core_start <= mention.trigger.start < window.core_stop
        ]
