"""Training examples: labelled windows, cut afresh each epoch, and their batches."""

from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Any

import torch
from torch.utils.data import Dataset
from transformers import TrainerCallback, TrainerState, TrainingArguments

from ..errors import ClioError
from ..model.configuration_clio import ClioConfig
from ..model.head_clio import Example, GoldArgument, GoldEvent
from ..model.modeling_clio import HEADS, finds_triggers
from ..model.processing_clio import MAX_WORD_PIECES, ClioProcessor
from ..model.windows_clio import Window, plan_shifted_windows
from .arguments import ClioSettings
from .augmentation import NameSwapper, drop_empty_sentences, mask_words
from .coverage import relative_coverage
from .labels import LabelledText


class TrainingWindows(Dataset[Example]):
    """Every epoch has the same length and follows from the seed alone, so a resumed run sees the same examples."""

    def __init__(
        self, texts: list[LabelledText], config: ClioConfig, processor: ClioProcessor, settings: ClioSettings, seed: int
    ) -> None:
        self.texts, self.settings, self.seed = texts, settings, seed
        self.needs_triggers = finds_triggers(config)
        self.mask_id = processor.tokenizer.mask_token_id
        self.size = min(settings.train_window_size or processor.window_size, processor.window_size)
        self.overlap = (
            processor.window_overlap if settings.train_window_overlap is None else settings.train_window_overlap
        )
        if self.size < MAX_WORD_PIECES:
            raise ClioError(f"train_window_size must be at least {MAX_WORD_PIECES} wordpieces, not {self.size}")
        if not 0 <= self.overlap < self.size:
            raise ClioError(f"the overlap of training windows must lie from 0 to {self.size - 1}, not {self.overlap}")
        self.thoroughness = relative_coverage(texts) if 0 < settings.label_coverage < 1 else [1.0] * len(texts)
        self.swapper = NameSwapper(texts, settings.swap_probability)
        self.length = round(sum(chance for chance, *_ in self._candidates(Random(f"{seed}/0"))))
        self.epoch = -1
        self.set_epoch(0)

    def _candidates(self, random: Random) -> list[tuple[float, int, LabelledText, Window]]:
        """One cut of every text, as each window's chance to be used, its text's number, that text and itself."""
        candidates = []
        for index, text in enumerate(self.texts):
            if (share := self.settings.empty_sentence_share) < 1:
                text = drop_empty_sentences(text, share * self.thoroughness[index], random)
            for window in plan_shifted_windows(text.encoded.piece_starts, self.size, self.overlap, random.random()):
                empty_chance = self.settings.empty_window_share * self.thoroughness[index]
                candidates.append((1.0 if self._events(text, window) else empty_chance, index, text, window))
        return [candidate for candidate in candidates if candidate[0] > 0]

    def set_epoch(self, epoch: int) -> None:
        if self.settings.frozen_layers:
            epoch = 0  # Stored vectors serve only the very same windows, masks and names.
        if epoch == self.epoch:
            return
        self.epoch = epoch
        random = Random(f"{self.seed}/{epoch}")
        ranked = sorted(
            self._candidates(random), key=lambda candidate: random.random() / candidate[0] - (candidate[0] == 1)
        )
        self.windows = [candidate[1:] for candidate in islice(cycle(ranked), self.length)]

    def _events(self, text: LabelledText, window: Window) -> list[GoldEvent]:
        events = []
        for type_id, trigger, arguments in text.events:
            if trigger and window.start <= trigger[0] < window.stop:
                trigger = (trigger[0], min(trigger[1], window.stop))
            elif self.needs_triggers:
                continue
            else:
                trigger = None
            inside = [
                argument for argument in arguments if window.start <= argument.start < argument.stop <= window.stop
            ]
            if trigger or inside:
                events.append(GoldEvent(type_id, trigger, inside))
        return events

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, item: int) -> Example:
        index, text, window = self.windows[item]
        random = Random(f"{self.seed}/{self.epoch}/{item}")
        events = self._events(text, window)
        words = text.encoded.pieces[window.start : window.stop]
        self.swapper.swap(words, window.start, text, {a for event in events for a in event.arguments}, random)
        if self.mask_id is not None:
            words = mask_words(words, self.mask_id, self.settings.mask_probability, random)
        # A window has the types whose trigger lies in it or, for events without triggers, an argument.
        untriggered = {event.type_id for event in text.events if event.trigger is None}
        present = [event.type_id for event in events if event.trigger or event.type_id in untriggered]
        coverage = self.settings.label_coverage * self.thoroughness[index]
        inside = [_counted_from(window.start, event) for event in events]
        return Example(words, inside, present, coverage, text.encoded.links_in(window))


def _counted_from(first: int, event: GoldEvent) -> GoldEvent:
    trigger = event.trigger and (event.trigger[0] - first, event.trigger[1] - first)
    arguments = [GoldArgument(role_id, start - first, stop - first) for role_id, start, stop in event.arguments]
    return GoldEvent(event.type_id, trigger, arguments)


class FreshWindows(TrainerCallback):
    def __init__(self, windows: Any) -> None:
        self.windows = windows

    def on_epoch_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **__: Any) -> None:
        self.windows.set_epoch(int(state.epoch or 0))


@dataclass
class ExampleCollator:
    """Turns examples into the inputs and labels of `ClioForEventExtraction.forward`."""

    config: ClioConfig
    processor: ClioProcessor

    def __call__(self, examples: list[Example]) -> dict[str, torch.Tensor]:
        batch = self.processor.collate([one.words for one in examples], links=[one.links for one in examples])
        return batch | HEADS[self.config.mode].labels(examples, batch["word_mask"], self.config)
