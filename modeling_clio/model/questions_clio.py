"""What the reader is asked, and how role and text meet in one input: `[CLS] role [SEP] [SEP] type, text [SEP]`."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .passages_clio import Passage, Words
from .processing_clio import ClioProcessor, Pieces
from .schema_clio import EventType, Role, name_words

# The marks on wordpieces, which are passed as their token types.
PLAIN, SENTENCE, MENTION, NUMBER, DATE, SEVERAL, CHOICE = range(7)
MARKS = 7
# With this question the reader also says which mentions are the marked event, and which are none.
WHEN = Role("", "when did it happen", kind="date")
LONGEST_VALUE = 18  # words, of which a punctuation mark is one

_LONGEST_QUESTION, _LONGEST_HEADING, _MOST_CHOICES_SHOWN = 32, 36, 6


class Question(NamedTuple):
    type: EventType
    role: Role
    passage: Passage


class Asked(NamedTuple):
    """A question as the encoder takes it. The arrays have an entry for each of the passage's words."""

    passage: Passage
    input_ids: list[int]
    marks: list[int]
    firsts: np.ndarray  # the position of its first wordpiece
    lasts: np.ndarray
    room: np.ndarray  # the most words that a value may have from here on

    def index_of(self, word: int) -> int | None:
        """Where the document's word stands in the passage, if it does."""
        words = self.passage.words
        index = bisect_left(words, word)
        return index if index < len(words) and words[index] == word else None

    def place(self, words: Words) -> tuple[int, int] | None:
        """A span's index and length, if it can be a value."""
        index, length = self.index_of(words[0]), words[1] - words[0]
        return (index, length) if index is not None and 0 < length <= self.room[index] else None


class Asker:
    def __init__(self, processor: ClioProcessor) -> None:
        self.processor = processor
        self.openings: dict[tuple[EventType, Role], tuple[list[int], list[int]]] = {}

    def __call__(self, question: Question) -> Asked:
        text, words, marked = question.passage
        if (key := (question.type, question.role)) not in self.openings:
            self.openings[key] = self._opening(*key)
        opening, marks = self.openings[key]
        pieces = [text.pieces[word] for word in words]
        edges = np.array(list(accumulate(map(len, pieces), initial=len(opening))))
        indices = np.array(words)
        sentences = np.searchsorted(text.sentence_array, indices, "right")
        own_sentences = np.searchsorted(text.sentence_array, [start for start, _ in marked], "right")
        word_marks = np.where(np.isin(sentences, own_sentences), SENTENCE, PLAIN)
        for start, stop in marked:
            word_marks[(indices >= start) & (indices < stop)] = MENTION
        # No value crosses a gap in the passage, or the end of a paragraph.
        paragraphs = np.searchsorted(text.barrier_array, indices, "right")
        stops = np.append(np.flatnonzero((np.diff(indices) > 1) | (np.diff(paragraphs) > 0)) + 1, len(words))
        places = np.arange(len(words))
        return Asked(
            question.passage,
            [*opening, *chain.from_iterable(pieces), self.processor.delimiters[1]],
            [*marks, *np.repeat(word_marks, np.diff(edges)).tolist(), PLAIN],
            edges[:-1],
            edges[1:] - 1,
            np.minimum(stops[np.searchsorted(stops, places, "right")] - places, LONGEST_VALUE),
        )

    def _opening(self, event_type: EventType, role: Role) -> tuple[list[int], list[int]]:
        """The names head the text. Inside the question, they cost the untrained encoder 10 points."""
        kind, name = (" ".join(name_words(one.name)).capitalize() for one in (event_type, role))
        wording = (role.description or name).rstrip("?. ")
        if 0 < len(role.choices) <= _MOST_CHOICES_SHOWN:
            wording += f": {' or '.join(role.choices)}"
        subject = (event_type.description if role == WHEN else name).rstrip(". ")
        question = self._pieces(f"{wording}?", _LONGEST_QUESTION)
        heading = self._pieces(f"{kind}: {subject}." if subject else f"{kind}.", _LONGEST_HEADING)
        mark = CHOICE if role.choices else {"number": NUMBER, "date": DATE}.get(role.kind, PLAIN)
        first, last = self.processor.delimiters
        separator = [last] * max(self.processor.tokenizer.num_special_tokens_to_add(pair=True) - 2, 1)
        marks = [PLAIN, *[mark] * len(question), *[PLAIN] * len(separator)]
        marks += [SEVERAL if role.several else PLAIN] * len(heading)
        return [first, *question, *separator, *heading], marks

    def _pieces(self, wording: str, most: int) -> Pieces:
        return tuple(chain.from_iterable(self.processor.encode(wording).pieces))[:most]


def collate(asked: Sequence[Asked], padding_id: int) -> dict[str, Tensor]:
    def padded(rows: list[list[int]], value: int) -> Tensor:
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=value)

    return {
        "input_ids": padded([one.input_ids for one in asked], padding_id),
        "attention_mask": padded([[1] * len(one.marks) for one in asked], 0),
        "token_type_ids": padded([one.marks for one in asked], PLAIN),
    }
