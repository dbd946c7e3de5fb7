"""Noise for training windows, so that the model reads the context instead of memorising names and trigger words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, compress
from random import Random

from ..model.head_clio import GoldArgument, GoldEvent
from ..model.processing_clio import EncodedText, Pieces
from .labels import LabelledText


class NameSwapper:
    """Replaces a name by another from the same role. The two agree in words and wordpieces, so every label holds."""

    def __init__(self, texts: Iterable[LabelledText], probability: float) -> None:
        self.probability = probability
        names: dict[tuple[int, int, int], set[tuple[Pieces, ...]]] = defaultdict(set)
        for text in texts:
            for event in text.events:
                for argument in event.arguments:
                    if _is_name(text, argument):
                        names[_shape(text, argument)].add(tuple(text.encoded.pieces[argument.start : argument.stop]))
        self.names = {shape: sorted(found) for shape, found in names.items()}

    def swap(
        self, words: list[Pieces], first_word: int, text: LabelledText, arguments: set[GoldArgument], random: Random
    ) -> None:
        """Changes `words`, a window of `text` that begins at `first_word` and holds the `arguments`."""
        spans = {(argument.start, argument.stop): argument for argument in sorted(arguments)}
        for (start, stop), argument in spans.items():
            nested = sum(first < stop and start < last for first, last in spans) > 1
            if not nested and _is_name(text, argument) and random.random() < self.probability:
                words[start - first_word : stop - first_word] = random.choice(self.names[_shape(text, argument)])


def _is_name(text: LabelledText, argument: GoldArgument) -> bool:
    """Capitalised, and not merely because it opens a sentence. One that holds a trigger names an event instead."""
    encoded = text.encoded
    if argument.start == 0 or encoded.text[encoded.starts[argument.start - 1]] in '.!?"“':
        return False
    if not all(encoded.text[encoded.starts[word]].isupper() for word in (argument.start, argument.stop - 1)):
        return False
    triggers = (event.trigger for event in text.events if event.trigger)
    return not any(start < argument.stop and argument.start < stop for start, stop in triggers)


def _shape(text: LabelledText, argument: GoldArgument) -> tuple[int, int, int]:
    piece_starts = text.encoded.piece_starts
    return argument.role_id, argument.stop - argument.start, piece_starts[argument.stop] - piece_starts[argument.start]


def mask_words(words: list[Pieces], mask_id: int, probability: float, random: Random) -> list[Pieces]:
    return [(mask_id,) if random.random() < probability else word for word in words]


def drop_empty_sentences(text: LabelledText, share: float, random: Random) -> LabelledText:
    """Keeps each sentence that holds a trigger or an argument, and this share of the others."""
    encoded = text.encoded
    sentences = encoded.sentence_ids(range(len(encoded.pieces)))
    spans = [event.trigger for event in text.events if event.trigger]
    spans += [(start, stop) for event in text.events for _, start, stop in event.arguments]
    chosen = {sentence for span in spans for sentence in sentences[slice(*span)]}
    chosen |= {sentence for sentence in dict.fromkeys(sentences) if random.random() < share}
    kept = [sentence in chosen for sentence in sentences]
    place = list(accumulate(kept, initial=0))
    starts, ends = list(compress(encoded.starts, kept)), list(compress(encoded.ends, kept))
    pieces = list(compress(encoded.pieces, kept))
    concepts = {place[word]: rows for word, rows in encoded.concepts.items() if kept[word]}
    events = [
        GoldEvent(
            type_id,
            trigger and (place[trigger[0]], place[trigger[1]]),
            [GoldArgument(role_id, place[start], place[stop]) for role_id, start, stop in arguments],
        )
        for type_id, trigger, arguments in text.events
    ]
    piece_starts = list(accumulate(map(len, pieces), initial=0))
    return LabelledText(EncodedText(encoded.text, starts, ends, pieces, piece_starts, concepts), events)
