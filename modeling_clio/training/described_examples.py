"""Training examples for the described head: fixed windows, whose schema is worded afresh each epoch."""

from collections import defaultdict
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import torch
from torch.utils.data import Dataset

from ..model.described_head_clio import TIME, DescribedEvent, DescribedExample, DescribedHead
from ..model.documents_clio import Document, Event, Span
from ..model.head_clio import GoldArgument
from ..model.lexicon_clio import Lexicon
from ..model.processing_clio import ClioProcessor, EncodedText
from ..model.schema_clio import EventSchema, EventType, Role
from ..model.windows_clio import Window
from .arguments import ClioSettings
from .labelling import Labelling, labelling_of

# Of a large schema, a window is taught this many types beside its own.
_FURTHER_TYPES = 6
_MOST_EVENTS = 5
_MOST_EXAMPLES = 6
# The chance that a type whose example stands unmarked in another document's window does not occur there.
_LOOK_ALIKE_COVERAGE = 0.6
# Batches are cut from runs of this many that are sorted by length, so that little is padding.
_SORTED_BATCHES = 40
_TIME_ROLES = [
    Role(name, description)
    for name in ("Time", "Date", "When", "Period", "Event date")
    for description in ("", "when", "when it happened", "the day or time", "when it takes place")
]


class _Passage(NamedTuple):
    encoded: EncodedText
    window: Window
    events: list[Event]
    labelling: Labelling


class DescribedWindows(Dataset[DescribedExample]):
    """The windows are those of extraction and never move, so a frozen encoder reads each only once.

    The order is already shuffled, into batches of `batch_size` windows of like length.
    """

    def __init__(
        self,
        documents: list[Document],
        schema: EventSchema,
        processor: ClioProcessor,
        settings: ClioSettings,
        seed: int,
        batch_size: int,
    ) -> None:
        self.noise, self.seed, self.batch_size = settings.schema_dropout, seed, batch_size
        times = any(event.get("time") for document in documents for event in document["events"])
        labels = ("triggers", "arguments", "times") if times else ("triggers", "arguments")
        plain = Labelling("", schema, labels, coverage=settings.label_coverage, empty_share=settings.empty_window_share)
        self.passages = []
        for document in documents:
            encoded, labelling = processor.encode(document), labelling_of(document) or plain
            starts = [(encoded.words_in(event["trigger"]), event) for event in document["events"]]
            for window in processor.windows(encoded):
                events = [event for words, event in starts if words and window.start <= words[0] < window.stop]
                if events or Random(f"{document['id']}/{window.start}").random() < labelling.empty_share:
                    self.passages.append(_Passage(encoded, window, events, labelling))
        by_example = defaultdict(set)
        for labelling in {id(one.labelling): one.labelling for one in self.passages}.values():
            for event_type in labelling.schema.types if labelling.look_alikes else ():
                for example in event_type.examples:
                    by_example[labelling.corpus, example.lower()].add(event_type)
        self.by_example = {key: sorted(types, key=repr) for key, types in by_example.items()}
        self.length = max(round(sum(one.labelling.weight for one in self.passages)), 1)
        self.epoch = -1
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        if epoch == self.epoch:
            return
        self.epoch, random = epoch, Random(f"{self.seed}/{epoch}")
        # Evenly spaced draws give each window its weight, rounded up or down.
        order, reached = [], 0.5
        for passage in random.sample(self.passages, len(self.passages)):
            order += [passage] * (int(reached + passage.labelling.weight) - int(reached))
            reached += passage.labelling.weight
        order = random.sample(order, len(order)) + self.passages[: max(self.length - len(order), 0)]
        whole, run = self.length - self.length % self.batch_size, self.batch_size * _SORTED_BATCHES
        batches = []
        for first in range(0, whole, run):
            like = sorted(order[first : min(first + run, whole)], key=lambda one: one.window.stop - one.window.start)
            batches += [like[start : start + self.batch_size] for start in range(0, len(like), self.batch_size)]
        random.shuffle(batches)
        self.order = [passage for batch in batches for passage in batch] + order[whole:]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, item: int) -> DescribedExample:
        passage, random = self.order[item], Random(f"{self.seed}/{self.epoch}/{item}")
        encoded, window, events, labelling = passage
        spellings = encoded.words[window.start : window.stop]
        by_name = {one.name: one for one in labelling.schema.types}
        present = {event["type"] for event in events}
        coverage = self._types(labelling, present, {word.lower() for word in spellings}, random)
        wording = {one: self._worded(one, random) for one in [*coverage, *(by_name[name] for name in sorted(present))]}
        located = [(wording[by_name[event["type"]]], event) for event in events]
        scored = random.sample(located, min(len(located), _MOST_EVENTS)) if set(labelling.labels) - {"triggers"} else []
        return DescribedExample(
            words=encoded.pieces[window.start : window.stop],
            spellings=spellings,
            sentence_ids=encoded.sentence_ids(range(window.start, window.stop)),
            coverage={wording[one]: share for one, share in coverage.items()},
            triggers=[(kind, *_trigger(passage, event)) for kind, event in located if coverage],
            events=[self._event(passage, kind, event, random) for kind, event in scored],
            style=labelling.spans,
            labels_times="times" in labelling.labels,
        )

    def _types(
        self, labelling: Labelling, present: set[str], words: set[str], random: Random
    ) -> dict[EventType, float]:
        """The types whose triggers this window teaches, each with its coverage."""
        if "triggers" not in labelling.labels:
            return {}
        types = labelling.schema.types
        absent = [one for one in types if one.name not in present]
        absent.sort(key=lambda one: random.random() - 0.7 * (not words.isdisjoint(one.examples)))
        own = [one for one in types if one.name in present] + absent[:_FURTHER_TYPES]
        shared = [word for word in sorted(words) if (labelling.corpus, word) in self.by_example]
        chosen = random.sample(shared, min(len(shared), labelling.look_alikes))
        look_alikes = [random.choice(self.by_example[labelling.corpus, word]) for word in chosen]
        return dict.fromkeys(look_alikes, _LOOK_ALIKE_COVERAGE) | dict.fromkeys(own, labelling.coverage)

    def _worded(self, event_type: EventType, random: Random) -> EventType:
        """The type as a user might have written it: with fewer examples or roles, or with names alone."""
        if not self.noise:
            return event_type
        names_only = random.random() < self.noise

        def kept() -> bool:
            return not names_only and random.random() >= self.noise

        examples = [example for example in event_type.examples if random.random() >= self.noise]
        examples = random.sample(examples, min(len(examples), random.randint(2, _MOST_EXAMPLES))) if kept() else []
        roles = [role for role in event_type.roles if random.random() >= self.noise / 2]
        return EventType(
            event_type.name,
            event_type.description if kept() else "",
            tuple(examples),
            tuple(role if kept() else replace(role, description="") for role in roles),
        )

    def _event(self, passage: _Passage, kind: EventType, event: Event, random: Random) -> DescribedEvent:
        labels = passage.labelling.labels
        roles = [role for role in kind.roles if role.learned and "arguments" in labels]
        role_ids = {role.name: index for index, role in enumerate(roles)}
        spans: list[tuple[int, Span]] = [
            (role_ids[one["role"]], one) for one in event["arguments"] if one["role"] in role_ids
        ]
        time = event.get("time") if "times" in labels else None
        spans += [(TIME, time)] if time else []
        # Users give the time a role of its own, though no corpus does.
        if "times" in labels and random.random() < 2 * self.noise:
            spans += [(len(roles), time)] if time else []
            roles.append(random.choice(_TIME_ROLES))
        start, stop = passage.window[:2]
        located = ((role_id, passage.encoded.words_in(span)) for role_id, span in spans)
        arguments = [
            GoldArgument(role_id, words[0] - start, words[1] - start)
            for role_id, words in located
            if words and start <= words[0] and words[1] <= stop
        ]
        return DescribedEvent(kind, _trigger(passage, event), roles, arguments, event.get("status"))


def _trigger(passage: _Passage, event: Event) -> tuple[int, int]:
    start, stop = passage.encoded.words_in(event["trigger"]) or (0, 0)
    return start - passage.window.start, min(stop, passage.window.stop) - passage.window.start


@dataclass
class DescribedCollator:
    processor: ClioProcessor
    lexicon: Lexicon

    def __call__(self, examples: list[DescribedExample]) -> dict[str, torch.Tensor]:
        labels = {name: value.cpu() for name, value in DescribedHead.labels(examples, self.lexicon).items()}
        return self.processor.collate([one.words for one in examples]) | labels
