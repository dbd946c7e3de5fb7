"""Text to words, windows and tensors, and words back to character offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast, ProcessorMixin
from transformers.utils import cached_file

from .cleaning_clio import CleanText
from .documents_clio import MAX_DOCUMENT_CHARACTERS, Span, check_spans, concept_links, given_entities, span_of
from .plain_words_clio import PlainWords, plain_words
from .schema_clio import name_words
from .spelling_clio import Pieces, Vocabulary
from .windows_clio import Window, plan_windows
from .words_clio import is_unspaced, plain_spelling

_Word = tuple[int, int, str, Pieces]  # its start, its end, its spelling and its wordpieces

MAX_WORD_PIECES = 16
_MAX_REMEMBERED_WORDS = 100_000
_HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")
_LACKS_STOP = re.compile(r"'?\w.*|[%)\"']")
LABEL_TOKENIZER_FILE = "label_tokenizer.json"


@dataclass
class EncodedText:
    """A text as words. Word `i` is `text[starts[i]:ends[i]]` and has `piece_starts[i]` wordpieces ahead of it."""

    text: str
    starts: list[int]
    ends: list[int]
    pieces: list[Pieces]
    piece_starts: list[int]
    concepts: dict[int, list[int]] = field(default_factory=dict)  # by word, rows of the model's knowledge graph
    words: list[str] = field(default_factory=list)  # each in its clean spelling
    sentence_starts: list[int] = field(default_factory=list)  # the first word of each sentence
    barriers: list[int] = field(default_factory=list)  # words after a headline, a list item or a paragraph

    @cached_property
    def sentence_array(self) -> np.ndarray:
        return np.array(self.sentence_starts, dtype=np.int64)

    @cached_property
    def barrier_array(self) -> np.ndarray:
        return np.array(self.barriers, dtype=np.int64)

    def links_in(self, window: Window) -> list[tuple[int, int]]:
        """Each linked word's place in the window, with its concept."""
        words = range(window.start, window.stop) if self.concepts else ()
        return [(word - window.start, concept) for word in words for concept in self.concepts.get(word, ())]

    def span(self, start: int, stop: int) -> Span:
        """The characters of the words `start:stop`."""
        return span_of(self.text, self.starts[start], self.ends[stop - 1])

    def words_of(self, span: Span) -> tuple[int, int]:
        """The words that a span of characters touches, as a start and a stop. They are equal if it touches none."""
        start = bisect_right(self.ends, span["start"])
        return start, max(start, bisect_left(self.starts, span["end"]))

    def words_in(self, span: Span | None) -> tuple[int, int] | None:
        """The same for a gold span, or None if it touches no word."""
        start, stop = self.words_of(span) if span else (0, 0)
        return (start, stop) if stop > start else None

    def sentence_ids(self, words: range) -> list[int]:
        return [bisect_right(self.sentence_starts, word) for word in words]


class ClioProcessor(ProcessorMixin):
    """
    Args:
        tokenizer: The encoder's tokenizer.
        window_size: The most wordpieces of text in a window, not counting special tokens and role names.
        window_overlap: The most wordpieces that neighbouring windows share.
        role_names: For `role_encoding="joint"`, the config's `roles`, which then follow the text in every window.
        cut_at_sentences: Ends each window with a sentence where it can. The whole overlap is then left context.
        masks_entities: Reads each of a document's given `entities` as one word that says only its type.
        concepts: For the GEANet layer, the id and then the names of each concept in the model's graph.
        restores_case: Gives the encoder a run of words in capitals in its likeliest ordinary case.
    """

    # That of the label encoder, in a model that reads its schema. The base class knows of no optional tokenizer.
    label_tokenizer: Any = None

    def __init__(
        self,
        tokenizer: Any,
        window_size: int = 128,
        window_overlap: int = 48,
        role_names: list[str] | None = None,
        cut_at_sentences: bool = False,
        masks_entities: bool = False,
        concepts: list[list[str]] | None = None,
        restores_case: bool = False,
    ) -> None:
        if window_size < MAX_WORD_PIECES:
            raise ValueError(f"window_size must be at least {MAX_WORD_PIECES} wordpieces, not {window_size}")
        if not 0 <= window_overlap < window_size:
            raise ValueError(f"window_overlap must lie from 0 to {window_size - 1}, not {window_overlap}")
        super().__init__(tokenizer)
        self.window_size = window_size
        self.window_overlap = window_overlap
        self.role_names = role_names
        self.cut_at_sentences = cut_at_sentences
        self.masks_entities = masks_entities
        self.concepts = concepts
        self.restores_case = restores_case
        self._remembered: dict[str, Pieces] = {}

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        processor = super().from_pretrained(pretrained_model_name_or_path, *args, **kwargs)
        hub = {name: kwargs[name] for name in _HUB_OPTIONS if kwargs.get(name) is not None}
        processor.load_label_tokenizer(pretrained_model_name_or_path, **hub)
        return processor

    def load_label_tokenizer(self, source: Any, **hub: Any) -> None:
        if file := cached_file(source, LABEL_TOKENIZER_FILE, _raise_exceptions_for_missing_entries=False, **hub):
            self.label_tokenizer = PreTrainedTokenizerFast(tokenizer_file=file)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        if self.label_tokenizer is not None:
            Path(save_directory).mkdir(parents=True, exist_ok=True)
            self.label_tokenizer.backend_tokenizer.save(str(Path(save_directory, LABEL_TOKENIZER_FILE)), pretty=False)
        return super().save_pretrained(save_directory, *args, **kwargs)

    def __call__(self, text: str | Mapping[str, Any], **_: Any) -> dict[str, torch.Tensor]:  # type: ignore[override]
        """The model's inputs for all the windows of one text or document."""
        encoded = self.encode(text)
        return self.inputs([(encoded, window) for window in self.windows(encoded)])

    def encode(self, source: str | Mapping[str, Any]) -> EncodedText:
        """A text, or a document, whose `entities` and `concepts` then count too."""
        document: Mapping[str, Any] = {"text": source} if isinstance(source, str) else source
        text = document["text"]
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise ValueError(f"a document may have at most {MAX_DOCUMENT_CHARACTERS:,} characters, not {len(text):,}")
        entities = check_spans(text, given_entities(document), "entity") if self.masks_entities else []
        masks = {(entity["start"], entity["end"]): str(entity.get("type") or "entity") for entity in entities}
        plain = plain_words(text, masks, Vocabulary(self._tokenize), self.restores_case)
        encoded = EncodedText(text, [], [], [], [])
        for start, end, spelling, pieces in self._words(plain, masks):
            encoded.starts.append(start)
            encoded.ends.append(end)
            encoded.words.append(spelling)
            encoded.pieces.append(pieces)
        self._mark_sentences(encoded, plain)
        encoded.piece_starts = [0, *accumulate(map(len, encoded.pieces))]
        if self.concepts and document.get("concepts") != []:
            for start, stop, concept in self._links(encoded, check_spans(text, concept_links(document), "concept")):
                for word in range(start, stop):
                    encoded.concepts.setdefault(word, []).append(concept)
        return encoded

    def _words(self, plain: PlainWords, masks: Mapping[tuple[int, int], str]) -> Iterator[_Word]:
        for start, end, word, pieces in self._tokenized(plain):
            if (start, end) in masks:
                mask = chain(*self._tokenize([" @"]), *self.name_pieces(masks[start, end]))
                yield start, end, word, tuple(mask)[:MAX_WORD_PIECES]
            elif len(pieces) <= MAX_WORD_PIECES:
                yield start, end, word, pieces
            else:
                yield from self._halve(plain.clean, *plain.clean.within(start, end))

    def _tokenized(self, plain: PlainWords) -> list[_Word]:
        spellings = [f" {word}" if spaced else word for word, spaced in zip(plain.words, plain.spaced, strict=True)]
        alone = list(zip(plain.starts, plain.ends, plain.words, self._tokenize(spellings), strict=True))
        if not plain.runs or not self.tokenizer.is_fast:
            return alone
        # SentencePiece would put a space ahead of each word that it is given alone.
        texts = ["".join(spellings[start:stop]) for start, stop in plain.runs]
        runs = self.tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        special = set(self.tokenizer.all_special_ids) - {self.tokenizer.unk_token_id}
        words, position = [], 0
        for (start, stop), ids, offsets in zip(plain.runs, runs["input_ids"], runs["offset_mapping"], strict=True):
            if special.isdisjoint(ids):
                ends = list(accumulate(map(len, spellings[start:stop])))
                words += [*alone[position:start], *self._share_out(alone[start:stop], ends, ids, offsets)]
                position = stop
        return words + alone[position:]

    def _share_out(
        self, words: list[_Word], ends: list[int], ids: list[int], offsets: list[tuple[int, int]]
    ) -> Iterator[_Word]:
        """Gives each word of a run its wordpieces. Words that share a known wordpiece become one."""
        pieces: list[list[int]] = [[] for _ in words]
        joined: set[int] = set()
        for piece, (start, end) in zip(ids, offsets, strict=True):
            first = min(bisect_right(ends, start), len(words) - 1)
            pieces[first].append(piece)
            if piece != self.tokenizer.unk_token_id:
                joined.update(range(first + 1, bisect_left(ends, end) + 1))
        for first, stop in pairwise(index for index in range(len(words) + 1) if index not in joined):
            own = tuple(chain(*pieces[first:stop])) or (self.tokenizer.unk_token_id or 0,)
            yield words[first][0], words[stop - 1][1], "".join(word[2] for word in words[first:stop]), own

    def _mark_sentences(self, encoded: EncodedText, plain: PlainWords) -> None:
        encoded.sentence_starts = [0] if encoded.words else []
        for found in plain.breaks:
            word = bisect_left(encoded.starts, found.end)
            if not 0 < word < len(encoded.words) or word == encoded.sentence_starts[-1]:
                continue
            encoded.sentence_starts.append(word)
            if found.is_barrier:
                encoded.barriers.append(word)
                # The encoder sees no line breaks, so a headline gets the stop that it lacks, as part of its last word.
                if not found.has_stop and _LACKS_STOP.fullmatch(last := encoded.words[word - 1]):
                    (stop,) = self._tokenize(["。" if is_unspaced(last) else "."])
                    encoded.pieces[word - 1] = (encoded.pieces[word - 1] + stop)[:MAX_WORD_PIECES]

    @cached_property
    def _linker(self) -> Any:
        from .linking_clio import Linker

        return Linker(self.concepts or [])

    def _links(self, encoded: EncodedText, given: list[Any]) -> Iterator[tuple[int, int, int]]:
        """A document's own links take the place of the dictionary's."""
        if not given:
            yield from self._linker.link(encoded.words)
        for link in given:
            if str(link.get("id")) not in self._linker.rows:
                raise ValueError(f"the concept {link.get('id')!r:.60} is not in this model's knowledge graph")
            yield *encoded.words_of(link), self._linker.rows[str(link["id"])]

    def windows(self, encoded: EncodedText) -> list[Window]:
        is_break = set(encoded.sentence_starts).__contains__ if self.cut_at_sentences else None
        return plan_windows(encoded.piece_starts, self.window_size, self.window_overlap, is_break)

    def name_pieces(self, name: str) -> list[Pieces]:
        return self._tokenize([f" {word}" for word in name_words(name)])

    @property
    def added_pieces(self) -> int:
        """How many wordpieces a window holds beside its text."""
        return 2 + len(self._role_suffix()[0])

    def inputs(self, windows: Sequence[tuple[EncodedText, Window]]) -> dict[str, torch.Tensor]:
        """The model's inputs for windows of any texts."""
        words = [encoded.pieces[window.start : window.stop] for encoded, window in windows]
        return self.collate(words, links=[encoded.links_in(window) for encoded, window in windows])

    def collate(
        self,
        windows: Sequence[Sequence[Pieces]],
        *,
        with_roles: bool = True,
        links: Sequence[Sequence[tuple[int, int]]] = (),
    ) -> dict[str, torch.Tensor]:
        """Pads windows, each a list of words, into `[CLS] text [SEP]`, or Eq. 1's `[CLS] text [SEP] roles [SEP]`.

        A word, like a role, stands at the position of its first wordpiece.
        """
        suffix, role_starts = self._role_suffix() if with_roles else ([], [])
        opening, closing = self.delimiters
        texts = [[opening, *chain.from_iterable(words), closing] for words in windows]
        shape = (len(windows), max(map(len, texts), default=0) + len(suffix))
        input_ids = np.full(shape, self.tokenizer.pad_token_id or 0, dtype=np.int64)
        word_positions = np.zeros((len(windows), max(map(len, windows), default=0)), dtype=np.int64)
        for row, (text, words) in enumerate(zip(texts, windows, strict=True)):
            input_ids[row, : len(text) + len(suffix)] = text + suffix
            word_positions[row, : len(words)] = list(accumulate(map(len, words), initial=1))[:-1]
        text_lengths = np.array(list(map(len, texts)), dtype=np.int64)[:, None]
        batch = {
            "input_ids": input_ids,
            "attention_mask": (np.arange(shape[1]) < text_lengths + len(suffix)).astype(np.int64),
            "word_positions": word_positions,
            "word_mask": word_positions > 0,
        }
        if suffix:
            batch["role_positions"] = text_lengths + np.array(role_starts)
            if "token_type_ids" in self.tokenizer.model_input_names:
                batch["token_type_ids"] = (np.arange(shape[1]) >= text_lengths) * batch["attention_mask"]
        if self.concepts:
            rows = [(row, *link) for row, own in enumerate(links) for link in own]
            batch["concept_links"] = np.array(rows, dtype=np.int64).reshape(-1, 3)
        return {name: torch.from_numpy(values) for name, values in batch.items()}

    @property
    def delimiters(self) -> tuple[int, int]:
        tokenizer = self.tokenizer
        closing = tokenizer.eos_token_id if tokenizer.sep_token_id is None else tokenizer.sep_token_id
        opening = tokenizer.bos_token_id if tokenizer.cls_token_id is None else tokenizer.cls_token_id
        if closing is None:
            raise ValueError(f"the tokenizer of {tokenizer.name_or_path} has no separator or end token")
        return closing if opening is None else opening, closing

    def _role_suffix(self) -> tuple[list[int], list[int]]:
        if not self.role_names:
            return [], []
        names = [list(chain.from_iterable(self.name_pieces(name))) for name in self.role_names]
        return [*chain.from_iterable(names), self.delimiters[1]], list(accumulate(map(len, names), initial=0))[:-1]

    def _tokenize(self, spellings: list[str]) -> list[Pieces]:
        """Tokenizes word by word, so that no wordpiece spans two words and a literal `</s>` is plain text."""
        if len(self._remembered) > _MAX_REMEMBERED_WORDS:
            self._remembered = {}
        remembered = self._remembered
        if new := list(set(spellings).difference(remembered)):
            unknown = (self.tokenizer.unk_token_id or 0,)
            for spelling, ids in zip(new, self.tokenizer(new, add_special_tokens=False)["input_ids"], strict=True):
                remembered[spelling] = tuple(ids) or unknown
        return [remembered[spelling] for spelling in spellings]

    def _halve(self, clean: CleanText, start: int, end: int) -> Iterator[_Word]:
        """Splits a very long word until each part fits any window."""
        word = plain_spelling(clean.text[start:end])
        # Stored models know a long English word without its space.
        is_spaced = not word.isascii() and not clean.text[start - 1 : start].strip()
        (pieces,) = self._tokenize([" " * is_spaced + word])
        if len(pieces) > MAX_WORD_PIECES and end - start > 1:
            yield from self._halve(clean, start, (start + end) // 2)
            yield from self._halve(clean, (start + end) // 2, end)
        else:
            # One ligature can normalise to a whole phrase. Its offsets stay exact.
            yield clean.starts[start], clean.ends[end - 1], word, pieces[:MAX_WORD_PIECES]


__all__ = ["ClioProcessor"]
