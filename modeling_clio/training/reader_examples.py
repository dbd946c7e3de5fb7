"""The reader's questions with their labels, from documents that are labelled as tables.

Such a document has `tables`, each of one type. docs/training.md has the format.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from torch.utils.data import Dataset

from ..model.passages_clio import Passages, Words
from ..model.processing_clio import ClioProcessor, EncodedText
from ..model.questions_clio import WHEN, Asked, Asker, Question, collate
from ..model.reader_clio import Answered
from ..model.schema_clio import EventSchema, EventType, Role

# Most passages are cut short, since twice the questions teach more than twice the words.
_SHORT_PASSAGE, _SHORT_SHARE = 130, 0.7
_LOWER_CASE_SHARE, _MISSED_MENTION_SHARE, _UNMARKED_SHARE, _KEYLESS_SHARE = 0.08, 0.25, 0.5, 0.3
# Of a table's cells, an epoch asks for this many for each row, up to three rows. Likewise of its mentions.
_CELLS_PER_ROW, _MENTIONS_PER_ROW, _MOST_ROWS = 1.4, 0.45, 3
_FALSE_PER_TABLE = 0.7
_DOCUMENTS_PER_BLOCK = 100


def tables_of(document: Mapping[str, Any]) -> list[Any]:
    """A field of that name with anything else in it is the user's own."""
    tables = document.get("tables")
    is_labelled = isinstance(tables, list) and all(
        isinstance(one, dict) and {"schema", "rows"} <= one.keys() for one in tables
    )
    return tables if is_labelled and tables else []


def places_of(text: EncodedText, span: Sequence[int]) -> list[Words]:
    """A value's own place, and any other with the same words. A small number elsewhere counts something else."""
    start, stop = text.words_of({"text": "", "start": span[0], "end": span[1]})
    own = [word.casefold() for word in text.words[start:stop]]
    if len("".join(own)) < 4:
        return [(start, stop)]
    firsts = (index for index, word in enumerate(text.words) if word.casefold() == own[0])
    return [(at, at + len(own)) for at in firsts if [word.casefold() for word in text.words[at : at + len(own)]] == own]


class ReaderExamples(Dataset[Answered]):
    """In batches of like length. The documents come a block at a time, so a checkpoint has seen a known number."""

    def __init__(
        self, documents: Sequence[Mapping[str, Any]], processor: ClioProcessor, size: int, seed: int, batch_size: int
    ) -> None:
        self.documents, self.processor, self.size = documents, processor, size
        self.seed, self.batch_size, self.ask = seed, batch_size, Asker(processor)
        self.examples = self._draw(0)

    def set_epoch(self, epoch: int) -> None:
        if epoch:  # The trainer counts on every epoch having the length of the first.
            self.examples = (2 * self._draw(epoch) + self.examples)[: len(self.examples)]

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> Answered:
        return self.examples[index]

    def _draw(self, epoch: int) -> list[Answered]:
        random, examples = Random(f"{self.seed} {epoch}"), []
        documents = random.sample(self.documents, len(self.documents))
        for first in range(0, len(documents), _DOCUMENTS_PER_BLOCK):
            block = [one for own in documents[first : first + _DOCUMENTS_PER_BLOCK] for one in self._of(own, random)]
            block += random.choices(block, k=-len(block) % self.batch_size)
            block.sort(key=lambda one: len(one.asked.input_ids) * random.uniform(0.95, 1.05))
            batches = [block[start : start + self.batch_size] for start in range(0, len(block), self.batch_size)]
            examples += [one for batch in random.sample(batches, len(batches)) for one in batch]
        return examples

    def _of(self, document: Mapping[str, Any], random: Random) -> Iterator[Answered]:
        text, lowered = document["text"], document["text"].lower()
        encoded = self.processor.encode(
            lowered if random.random() < _LOWER_CASE_SHARE and len(lowered) == len(text) else text
        )
        sizes = Passages(encoded, min(_SHORT_PASSAGE, self.size)), Passages(encoded, self.size)
        for table in tables_of(document) if encoded.words else ():
            yield from _Table(table, *sizes, self.ask, random).examples()


class _Table:
    def __init__(self, table: Any, short: Passages, long: Passages, ask: Asker, random: Random) -> None:
        (self.type,) = EventSchema.from_dict(table["schema"]).types
        self.text, self.short, self.long, self.ask, self.random = long.text, short, long, ask, random
        self.rows = [row for row in table["rows"] if row.get("mentions")]
        self.mentions = [list(map(self._words, row["mentions"])) for row in self.rows]
        # Only a table that lists what is no mention has marked all that is one.
        self.marks_all = "none" in table
        self.false = list(map(self._words, table.get("none", ())))

    def _words(self, span: Sequence[int]) -> Words:
        return self.text.words_of({"text": "", "start": span[0], "end": span[1]})

    def _count(self, expected: float) -> int:
        return int(expected + self.random.random())

    def examples(self) -> Iterator[Answered]:
        random, weight = self.random, min(len(self.rows), _MOST_ROWS)
        cells = [(index, role) for index, row in enumerate(self.rows) for role in self.type.roles]
        cells = [(index, role) for index, role in cells if role.name not in self.rows[index].get("unknown", ())]
        for index, role in random.sample(cells, min(self._count(_CELLS_PER_ROW * weight), len(cells))):
            yield self._cell(index, role)
        if self.marks_all:
            for index in random.sample(range(len(self.rows)), self._count(_MENTIONS_PER_ROW * weight)):
                yield self._mention(random.choice(self.mentions[index]), index)
            if (false := self.false or ([] if self.rows else self._look_alikes())) and self._count(_FALSE_PER_TABLE):
                yield self._mention(random.choice(false), None)

    def _look_alikes(self) -> list[Words]:
        """Words that begin as one of the type's examples does."""
        stems = {word[:5] for example in self.type.examples for word in re.findall(r"\w{4,}", example.lower())}
        return [(index, index + 1) for index, word in enumerate(self.text.words) if word.lower()[:5] in stems]

    def _ask(self, kind: EventType, role: Role, marked: Sequence[Words], spans: Sequence[Any], shown: bool) -> Asked:
        passages = self.short if self.random.random() < _SHORT_SHARE else self.long
        passage = passages.around(marked, [self._words(span) for span in spans])[0]
        return self.ask(Question(kind, role, passage if shown else passage._replace(marked=())))

    def _values(self, asked: Asked, spans: Sequence[Any]) -> Any:
        values = [list(filter(None, map(asked.place, places_of(self.text, span)))) for span in spans]
        return values if all(values) else None

    def _cell(self, index: int, role: Role) -> Answered:
        random, own, spans = self.random, self.mentions[index], self.rows[index]["cells"].get(role.name, [])
        marked = [one for one in own if random.random() >= _MISSED_MENTION_SHARE][:4] or own[:1]
        shown = len(self.rows) > 1 or random.random() >= _UNMARKED_SHARE  # as under `per: document`
        if not self.marks_all:  # These tables say nothing of lists either.
            role = replace(role, several=len(spans) > 1)
        if random.random() < _KEYLESS_SHARE:
            role = replace(role, kind="text", several=False)
        asked = self._ask(self.type, role, marked, spans, shown)
        return Answered(asked, self._values(asked, spans), self._same(asked, index) if shown else {})

    def _same(self, asked: Asked, index: int) -> dict[int, bool]:
        others = [(one, row == index) for row, own in enumerate(self.mentions) for one in own]
        others += [(one, False) for one in self.false]
        known = {asked.index_of(one[0]): same for one, same in others if one not in asked.passage.marked}
        return {word: same for word, same in known.items() if word is not None}

    def _mention(self, seed: Words, index: int | None) -> Answered:
        spans = [] if index is None or not self.rows[index].get("time") else [self.rows[index]["time"]]
        shown = len(self.rows) > 1 or index is None or self.random.random() >= _UNMARKED_SHARE / 2
        asked = self._ask(self.type, WHEN, [seed], spans, shown)
        true = {word for own in self.mentions for start, stop in own for word in range(start - 1, stop + 1)}
        known = {asked.index_of(start): False for start, _ in (*self.false, *self._look_alikes()) if start not in true}
        known |= {asked.index_of(start): True for own in self.mentions for start, _ in own}
        return Answered(
            asked,
            None if index is None else self._values(asked, spans),
            self._same(asked, index) if index is not None and shown else {},
            {word: real for word, real in known.items() if word is not None},
            [place for place, word in enumerate(asked.passage.words) if word not in true],
        )


class ReaderCollator:
    def __init__(self, processor: ClioProcessor) -> None:
        self.padding_id = processor.tokenizer.pad_token_id or 0

    def __call__(self, examples: Sequence[Answered]) -> dict[str, Any]:
        return {**collate([one.asked for one in examples], self.padding_id), "answers": list(examples)}
