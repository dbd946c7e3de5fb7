"""Trains a model's lessons, on the stored states of a reader that stays as it is."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import PrinterCallback

from ..model.lessons_clio import lesson_features
from ..model.reader_clio import reader_losses
from ..training.arguments import ClioTrainingArguments
from ..training.learners import Learner
from ..training.trainer import ClioTrainer
from .exercises import Chosen, Exercise
from .remembering import RememberingReader

_EPOCHS, _FEWEST_STEPS, _MOST_STEPS, _BATCH_SIZE = 8, 30, 400, 16
_LEARNING_RATE = 0.1
# The weight of a lesson's squared change against the summed loss of its exercises, so few rows change little.
_CAUTION, _CHOICE_CAUTION = 0.01, 0.003


class LessonTrainer(ClioTrainer):
    def __init__(self, reader: RememberingReader, exercises: Sequence[Exercise], folder: str) -> None:
        self.reader, self.exercises = reader, list(exercises)
        self.counts = Counter((one.type, one.role) for one in exercises)
        self.origins = {weight: weight.detach().clone() for weight in reader.model.lessons.parameters()}
        steps = math.ceil(_EPOCHS * len(exercises) / _BATCH_SIZE)
        arguments = ClioTrainingArguments(
            output_dir=folder,
            max_steps=min(max(steps, _FEWEST_STEPS), _MOST_STEPS),
            per_device_train_batch_size=_BATCH_SIZE,
            head_learning_rate=_LEARNING_RATE,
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
        super().__init__(reader.model, arguments, processing_class=reader.asker.processor)
        self.remove_callback(PrinterCallback)

    def _fit(self, *_: Any) -> Learner:
        self.reader.model.requires_grad_(False).lessons.requires_grad_(True)
        return Learner.LESSONS

    def _examples(self, *_: Any) -> tuple[Any, Any]:
        return self.exercises, lambda exercises: {"answers": exercises}

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> Tensor:  # type: ignore[override]
        return torch.stack(list(map(self._loss, inputs["answers"]))).mean()

    def _loss(self, exercise: Exercise) -> Tensor:
        model, label = self.reader.model, exercise.label
        lesson = model.lessons.of(exercise.type, exercise.role)
        change = sum((weight - self.origins[weight]).square().sum() for weight in lesson.parameters())
        change = change / self.counts[exercise.type, exercise.role]
        if isinstance(label, Chosen):
            chances = (label.logits + lesson(label.features)).log_softmax(-1)
            return _CHOICE_CAUTION * change - chances[label.right].mean()
        (states,) = self.reader.encode([label.asked])
        logits = model.reader.logits(states[0]) + lesson(lesson_features(states))
        return _CAUTION * change + reader_losses(logits[None], [label]).sum()
