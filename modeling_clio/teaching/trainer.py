"""Trains a model's lessons, on the stored states of a reader that stays as it is."""

import math
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import PrinterCallback

from ..model.lessons_clio import lesson_features
from ..model.reader_clio import Answered, reader_losses
from ..model.schema_clio import EventType, Role
from ..training.arguments import ClioTrainingArguments
from ..training.learners import Learner
from ..training.trainer import ClioTrainer
from .exercises import Chosen, Exercise
from .remembering import RememberingReader

_EPOCHS, _FEWEST_STEPS, _MOST_STEPS, _BATCH_SIZE = 8, 30, 400, 16
_STEP = 0.55  # the learning rate, times the root of the reader's width
_MEASURED = 30  # exercises of each lesson, for the spread of its features
# The weight of a lesson's squared change against the summed loss of its exercises, so few rows change little.
_CAUTION = 0.1
_CHOICE_PACE = 4  # A choice has one vector to learn from, where a span has all its words, so it takes longer steps.


class LessonTrainer(ClioTrainer):
    def __init__(self, reader: RememberingReader, exercises: Sequence[Exercise], folder: str) -> None:
        self.reader, self.exercises = reader, list(exercises)
        self.counts = Counter((one.type, one.role) for one in exercises)
        steps = math.ceil(_EPOCHS * len(exercises) / _BATCH_SIZE)
        arguments = ClioTrainingArguments(
            output_dir=folder,
            max_steps=min(max(steps, _FEWEST_STEPS), _MOST_STEPS),
            per_device_train_batch_size=_BATCH_SIZE,
            head_learning_rate=_STEP / reader.model.config.reader_config.hidden_size**0.5,
            weight_decay=0.0,
            max_grad_norm=0.0,
            warmup_steps=0,
            save_strategy="no",
            eval_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
            bf16=False,
            use_cpu=reader.model.device.type == "cpu",
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # Layers this small need no second GPU.
        reader.model.to(arguments.device)
        self.start, self.spreads = deepcopy(reader.model.lessons).requires_grad_(False), self._spreads()
        super().__init__(reader.model, arguments, processing_class=reader.asker.processor)
        self.remove_callback(PrinterCallback)

    def _fit(self, *_: Any) -> Learner:
        self.reader.model.requires_grad_(False).lessons.requires_grad_(True)
        return Learner.LESSONS

    def _examples(self, *_: Any) -> tuple[Any, Any]:
        return self.exercises, lambda exercises: {"answers": exercises}

    def _features(self, label: Answered | Chosen) -> tuple[Tensor, Tensor]:
        """The logits without any lesson, and what a lesson reads."""
        if isinstance(label, Chosen):
            return label.logits.to(self.reader.model.device), label.features.to(self.reader.model.device)
        (states,) = self.reader.encode([label.asked])
        return self.reader.model.reader.logits(states[0]), lesson_features(states)

    @torch.no_grad()
    def _spreads(self) -> dict[tuple[EventType, Role], tuple[Tensor, Tensor]]:
        """Each feature's mean and scale. A few are large in every word, and would drown those that tell words apart."""
        spreads = {}
        for key in self.counts:
            own = [one.label for one in self.exercises if (one.type, one.role) == key][:_MEASURED]
            features = torch.vstack([self._features(label)[1] for label in own])
            deviations = features.std(0, correction=0)
            scales = (deviations + deviations.mean()).clamp(min=1e-4) * features.shape[1] ** 0.5 / 2
            spreads[key] = features.mean(0), scales / (_CHOICE_PACE if key[1].choices else 1)
        return spreads

    def train(self, *args: Any, **kwargs: Any) -> Any:
        """The layers learn a change, on features in their own scale, which is then added to the lessons."""
        lessons = self.reader.model.lessons
        for weight in lessons.parameters():
            weight.detach().zero_()
        output = super().train(*args, **kwargs)
        for key, layer, start in zip(lessons.asked, lessons.layers, self.start.layers, strict=True):
            mean, scales = self.spreads.get(key, (0, 1))
            change = layer.weight.detach() / scales
            layer.load_state_dict(
                {"weight": start.weight + change, "bias": start.bias + layer.bias - (change * mean).sum(1)}
            )
        return output

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> Tensor:  # type: ignore[override]
        return torch.stack(list(map(self._loss, inputs["answers"]))).mean()

    def _loss(self, exercise: Exercise) -> Tensor:
        key, label = (exercise.type, exercise.role), exercise.label
        layer, (mean, scales), (logits, features) = (
            self.reader.model.lessons.of(*key),
            self.spreads[key],
            self._features(label),
        )
        weight = layer.weight / scales
        logits = logits + self.start.of(*key)(features) + F.linear(features, weight, layer.bias - weight @ mean)
        change = _CAUTION * layer.weight.square().sum() / self.counts[key]
        if isinstance(label, Chosen):
            return change - logits.log_softmax(-1)[label.right].mean()
        return change + reader_losses(logits[None], [label]).sum()
