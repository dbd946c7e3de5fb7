"""Asks the reader which of a document's mentions are one event, and then what fills that record's cells."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from .cells_clio import Calibration, Candidate, Cells, Reply, agreement, candidates_of, settle, sigmoid, weigh
from .documents_clio import Answer, Event, Row, digest_of
from .lessons_clio import choice_logits, lesson_features
from .passages_clio import Passage, Passages, Words
from .processing_clio import ClioProcessor, EncodedText
from .questions_clio import WHEN, Asked, Asker, Question, collate
from .reader_clio import ANY_EVENT, SAME_EVENT
from .schema_clio import EventSchema, EventType, Role
from .windows_clio import batches_of

# It hands over questions, and is sent their replies. So the questions of many documents share the batches.
Dialogue = Generator[list[Question], list[Reply], Any]

# Of `passage_size`, what is read around mentions. On dev it holds 94% of long documents' values, in 60% of the time.
_NEAR_SHARE = 0.62
# Reading the opening first pays only in a document of several times its length.
_OPENING, _SHORTEST_SKIMMED = 112, 336
_MOST_EVIDENCE, _MOST_COMPARED, _MOST_REPLIES = 3, 40, 12


@dataclass
class Found:
    """One record in one document. `events` are its mentions, and the first was the one asked about."""

    type: EventType
    events: list[Event]
    score: float = 1.0
    questions: dict[Role, list[Reply]] = field(default_factory=dict)
    cells: Cells = field(default_factory=dict)


def has_plain_roles(kind: EventType) -> bool:
    """Rules that nest or split events speak of single mentions, so those types keep their arguments as cells."""
    ruled = any(role.split not in (None, "together") or {*(role.takes or ())} - {"span"} for role in kind.roles)
    return kind.shapes_cells or not ruled


class RowReader:
    def __init__(self, model: Any, processor: ClioProcessor, lexicon: Any, batch_tokens: int) -> None:
        self.model, self.lexicon, self.batch_tokens = model, lexicon, batch_tokens
        self.asker, self.padding_id = Asker(processor), processor.tokenizer.pad_token_id or 0
        self.calibration = Calibration(**model.config.reader_calibration)

    def add_rows(self, texts: Sequence[EncodedText], events: Sequence[list[Event]], schema: EventSchema) -> None:
        """In place: each mention gets its `record`, and each record's first mention its `row`."""
        for text, own, records in zip(texts, events, self.read(texts, events, schema), strict=True):
            name = sha256(text.text.encode(errors="surrogatepass")).hexdigest()[:12]
            for number, found in enumerate(records, 1):
                if not found.events:
                    found.events = [{"type": found.type.name, "score": 1.0, "trigger": None, "arguments": []}]
                    own += found.events
                for event in found.events:
                    event["record"] = f"{name}-{number}"
                next(event for event in own if event.get("record") == f"{name}-{number}")["row"] = _row(found, text)
            read = {kind.name for kind in schema.types if has_plain_roles(kind)}
            for event in own:
                if event["type"] in read:
                    event["read_as"] = digest_of(event)

    @torch.no_grad()
    def read(self, texts: Sequence[EncodedText], events: Sequence[list[Event]], schema: EventSchema) -> list[Any]:
        """Each document's records."""
        records: list[list[Found]] = [[] for _ in texts]
        dialogues = []
        for text, own, found in zip(texts, events, records, strict=True):
            for kind in filter(has_plain_roles, schema.types):
                if (mentions := [event for event in own if event["type"] == kind.name]) or kind.per_document:
                    dialogues.append(self._records(kind, mentions, self.passages_of(text, kind), found))
        self._hold(dialogues)
        order = {kind: place for place, kind in enumerate(schema.types)}
        return [sorted(own, key=lambda one: order[one.type]) for own in records]

    def passages_of(self, text: EncodedText, kind: EventType) -> Passages:
        size = self.model.config.passage_size
        return Passages(text, size if kind.per_document else round(_NEAR_SHARE * size))

    def _hold(self, dialogues: Iterable[Dialogue]) -> None:
        turns: list[tuple[Dialogue, Any]] = [(dialogue, None) for dialogue in dialogues]
        while turns:
            asking = []
            for dialogue, replies in turns:
                try:
                    asking.append((dialogue, dialogue.send(replies)))
                except StopIteration:
                    continue
            answered = iter(self.ask([question for _, questions in asking for question in questions]))
            turns = [(dialogue, list(islice(answered, len(questions)))) for dialogue, questions in asking]

    @torch.no_grad()
    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        asked, replies = list(map(self.asker, questions)), {}
        for batch in batches_of(range(len(asked)), lambda index: len(asked[index].marks), self.batch_tokens):
            for index, states in zip(batch, self.encode([asked[index] for index in batch]), strict=True):
                kind, role, _ = questions[index]
                logits = self.model.reader.logits(states[0])
                if not role.choices and (lesson := self._lesson(kind, role)):
                    logits = logits + lesson(lesson_features(states))
                replies[index] = Reply(asked[index], logits.float().cpu())
        return [replies[index] for index in range(len(asked))]

    def encode(self, asked: Sequence[Asked]) -> list[list[Tensor]]:
        """For each question, the reader's last and lower states."""
        inputs = {name: one.to(self.model.device) for name, one in collate(asked, self.padding_id).items()}
        states = self.model.reader(**inputs)
        return [[layer[row, : len(one.marks)] for layer in states] for row, one in enumerate(asked)]

    def _lesson(self, kind: EventType, role: Role) -> Any:
        """One that was not kept is all zeros."""
        lesson = self.model.lessons and self.model.lessons.of(kind, role)
        return lesson if lesson and lesson.weight.any() else None

    def _records(self, kind: EventType, mentions: list[Event], passages: Passages, records: list[Found]) -> Dialogue:
        text, roles = passages.text, [role for role in kind.roles if role.learned]
        if kind.per_document:
            settled = yield from self._skim(kind, passages)
            found = [Found(kind, mentions, questions=settled)]
            roles = [role for role in (*roles, WHEN) if role not in settled]
        else:
            found = yield from self._group(kind, [event for event in mentions if event["trigger"]], passages)
        asking = [
            (one, Question(kind, role, passage))
            for one in found
            for passage in self._passages(one, passages)
            for role in roles
        ]
        replies = yield [question for _, question in asking]
        for (one, question), reply in zip(asking, replies, strict=True):
            one.questions.setdefault(question.role, []).append(reply)
        if kind.per_document:  # The row stands in any case, so only a likely mention may give it a status.
            seen = {word: own for one in found[0].questions.get(WHEN, ()) for word, own in one.by_word().items()}
            found[0].events = [one for one in mentions if self._reality(one, seen[_words(one, text)[0]]) >= 0.5]
        joined: list[Found] = []
        for one in sorted(found, key=lambda one: -one.score):
            self._fill(one, text)
            alike = [its for its in joined[-_MOST_COMPARED:] if _is_denied(its) == _is_denied(one)]
            twin = max(alike, key=lambda its: agreement(one.cells, its.cells, text), default=None)
            if twin is None or agreement(one.cells, twin.cells, text) < self.calibration.least_agreement:
                joined.append(one)
                continue
            twin.events += one.events
            for role, own in one.questions.items():
                twin.questions[role] += own[: max(_MOST_REPLIES - len(twin.questions[role]), 0)]
            self._fill(twin, text)
        records += sorted(joined, key=lambda one: min((_words(event, text) for event in one.events), default=(0, 0)))

    def _skim(self, kind: EventType, passages: Passages) -> Dialogue:
        """The replies of the roles that the document's opening settles.

        Further down, a number or a date may be revised, and a list may grow. A lesson was fitted to whole documents.
        """
        text, least = passages.text, self.calibration.least_settled
        if least > 1 or text.piece_starts[-1] < _SHORTEST_SKIMMED or not (opening := passages.opening(_OPENING)).words:
            return {}
        plain = (role for role in kind.roles if role.learned and role.kind == "text")
        roles = [role for role in plain if not (role.several or role.choices or self._lesson(kind, role))]
        replies = yield [Question(kind, role, opening) for role in roles]
        return {
            role: [reply]
            for role, reply in zip(roles, replies, strict=True)
            if any(one.score >= least for one in self._cell(kind, role, [reply], text))
        }

    def _fill(self, found: Found, text: EncodedText) -> None:
        def cells(roles: Iterable[Role]) -> Cells:
            return settle({role: self._cell(found.type, role, found.questions.get(role, []), text) for role in roles})

        found.cells = cells(found.type.roles) | cells([WHEN])

    def _passages(self, found: Found, passages: Passages) -> list[Passage]:
        if found.type.per_document:
            return passages.whole()
        return passages.around(sorted({_words(event, passages.text) for event in found.events}))

    def _group(self, kind: EventType, mentions: list[Event], passages: Passages) -> Dialogue:
        """The surest mention that is left is marked. The reader says which others are that event, and which none."""
        text, records = passages.text, []
        words = [_words(event, text) for event in mentions]
        at_word: dict[int, list[int]] = {}
        for index, (start, _) in enumerate(words):
            at_word.setdefault(start, []).append(index)
        left = dict.fromkeys(sorted(range(len(mentions)), key=lambda index: -mentions[index].get("score", 1)))
        owners: dict[int, Found] = {}
        while left:
            # Mentions that lie a passage apart are asked about together.
            seeds = [*{text.piece_starts[words[one][0]] // (2 * passages.size): one for one in reversed(left)}.values()]
            replies = yield [Question(kind, WHEN, passages.around([words[seed]])[0]) for seed in seeds]
            for seed, reply in zip(seeds, replies, strict=True):
                if seed not in left:
                    continue
                seen = {index: own for word, own in reply.by_word().items() for index in at_word.get(word, ())}
                real = {index: self._reality(mentions[index], own) for index, own in seen.items()}
                same = {index: sigmoid(own[SAME_EVENT]) for index, own in seen.items() if index != seed}
                del left[seed]
                for index in [one for one in same if one in left and real[one] < self.calibration.least_event]:
                    del left[index]
                if real.get(seed, 1.0) < self.calibration.least_event:
                    continue
                if (record := self._earlier(same, owners)) is None:
                    records.append(record := Found(kind, [], 0.0))
                record.questions.setdefault(WHEN, []).append(reply)
                for index in [seed, *(one for one in same if one in left and same[one] >= self.calibration.least_same)]:
                    left.pop(index, None)
                    owners[index], record.score = record, max(record.score, real.get(index, 1.0))
                    record.events.append(mentions[index])
        return records

    def _reality(self, mention: Event, logits: Sequence[float]) -> float:
        return self.calibration.reality(logits[ANY_EVENT], mention.get("score", 1.0))

    def _earlier(self, same: dict[int, float], owners: dict[int, Found]) -> Found | None:
        """The record whose mentions are, on average, likeliest to be the marked event."""
        votes: dict[int, tuple[Found, list[float]]] = {}
        for index in same.keys() & owners.keys():
            votes.setdefault(id(owners[index]), (owners[index], []))[1].append(same[index])
        record, own = max(votes.values(), key=lambda pair: fmean(pair[1]), default=(None, [0.0]))
        return record if fmean(own) >= self.calibration.least_same else None

    def _cell(self, kind: EventType, role: Role, replies: Sequence[Reply], text: EncodedText) -> list[Candidate]:
        candidates = candidates_of(replies, text)
        if not (role.choices and candidates):
            return weigh(candidates, role, self.calibration)
        logits, features = self.choice_evidence(role, candidates, replies, text)
        if lesson := self._lesson(kind, role):
            logits = logits + lesson(features)
        chances = logits.softmax(-1).tolist()
        ranked = sorted(zip(role.choices, chances, strict=False), key=lambda pair: -pair[1])
        stated = 1 - chances[-1] >= self.calibration.least_value
        return [
            replace(candidates[0], score=chance, choice=choice, stands=stated and not rank)
            if not (rank and role.several)
            else replace(candidates[0], score=chance, choice=choice, stands=chance >= self.calibration.least_value)
            for rank, (choice, chance) in enumerate(ranked)
        ]

    def choice_evidence(
        self, role: Role, candidates: Sequence[Candidate], replies: Sequence[Reply], text: EncodedText
    ) -> tuple[Tensor, Tensor]:
        """The logits of the choices, and what a lesson reads: the meanings of the values, and of the passages."""
        best = candidates[:_MOST_EVIDENCE]
        odds = torch.tensor([one.odds for one in best], device=self.model.device)
        read = F.normalize(odds.softmax(0) @ self.lexicon([text.span(*one.words)["text"] for one in best]), dim=0)
        words = {text.words[word] for reply in replies for word in reply.asked.passage.words}
        context = self.lexicon(sorted(words)).mean(0)
        stated = self.calibration.slope * float(odds.logsumexp(0)) + self.calibration.shift
        return choice_logits(read, self.lexicon(role.choices), stated), torch.cat([read, F.normalize(context, dim=0)])


def _is_denied(found: Found) -> bool:
    return all(event.get("status") == "negated" for event in found.events)


def _words(event: Event, text: EncodedText) -> Words:
    return text.words_of(event["trigger"]) if event["trigger"] else (0, 0)


def _row(found: Found, text: EncodedText) -> Row:
    def answers(role: Role, stands: bool) -> list[Answer]:
        own = [one for one in found.cells[role] if one.stands == stands]
        listed: Any = [{**text.span(*one.words), "score": round(one.score, 4)} for one in own]
        return [
            answer | {"choice": one.choice} if one.choice else answer for one, answer in zip(own, listed, strict=True)
        ]

    row: Row = {"score": round(found.score, 4), "cells": []}
    for role in found.type.roles:
        values, alternatives = answers(role, True), answers(role, False)
        row["cells"].append({"role": role.name, "kind": role.kind, "values": values, "alternatives": alternatives})
    # A weak time stands too where the head that found a mention gave it the same one.
    own = [event["time"] for event in found.events if "time" in event]
    seconded = [
        one
        for one in answers(WHEN, False)
        if any(one["start"] < its["end"] and its["start"] < one["end"] for its in own)
    ]
    if times := answers(WHEN, True) or seconded:
        row["time"] = times[0]
    if found.type.per_document:
        row["per"] = "document"
    return row
