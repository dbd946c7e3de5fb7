"""A student learns its teacher's word vectors and scores, under the teacher's heads, or its reader's answers."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from ..errors import ClioError
from ..model.attention_clio import BEGIN, INSIDE, SEVERAL_TYPES
from ..model.modeling_clio import ClioForEventExtraction
from ..model.processing_clio import ClioProcessor
from ..model.reader_clio import span_odds
from ..model.trigger_head_clio import TriggerHead
from ..opening.loading import load_pipeline
from .learners import Learner
from .transfer import transfer_described_head, transfer_heads

_ENCODER_INPUTS = ("input_ids", "attention_mask", "word_positions", "word_mask", "role_positions", "token_type_ids")
# A word teaches arguments where the teacher gives it this chance of beginning a trigger.
_LIKELY_TRIGGER = 0.15


def adopt_teacher(
    teacher: ClioForEventExtraction | str,
    student: ClioForEventExtraction,
    processor: ClioProcessor,
    backend: str,
    learner: Learner,
) -> ClioForEventExtraction | None:
    """Opens the teacher, unless it is a model already, and copies its heads into the student.

    The described head only starts as the teacher's, and so needs no teacher after that. A reader copies nothing.
    """
    if isinstance(teacher, str):
        name, opened = teacher, load_pipeline(teacher, device="cpu", backend=backend)
        model: ClioForEventExtraction = opened.model
        same_vocabulary = opened.processor.tokenizer.get_vocab() == processor.tokenizer.get_vocab()
    else:
        name, model = teacher.name_or_path or "the given model", teacher
        same_vocabulary = model.config.encoder_config.vocab_size == student.config.encoder_config.vocab_size
    if learner is Learner.READER:
        if model.reader is None or not same_vocabulary:
            raise ClioError(f"to teach a reader, {name} must have one, with the student's vocabulary")
        return model.eval().requires_grad_(False)
    if (width := model.config.encoder_config.hidden_size) != student.config.encoder_config.hidden_size:
        raise ClioError(f"the student's encoder must be {width} wide, like its teacher, {name}")
    if learner is Learner.DESCRIBED_HEAD:
        if not model.config.reads_schemas or model.config.label_encoder != student.config.label_encoder:
            raise ClioError(f"{name} must read schemas with the student's label encoder to pass on that head")
        transfer_described_head(model, student)
        return None
    if not isinstance(student.head, TriggerHead) or student.config.head_dropout:
        raise ClioError("a student needs per_trigger mode and `--head_dropout 0`, or its vectors could never match")
    if model.graph is not None:
        raise ClioError(f"{name} has a knowledge graph, and cannot be a teacher")
    if not same_vocabulary:
        raise ClioError(f"the student's encoder must have the vocabulary of its teacher, {name}")
    transfer_heads(model, student, None)
    return model.eval().requires_grad_(False)


def distillation_loss(teacher: ClioForEventExtraction, inputs: dict[str, Any], output: Any) -> Tensor:
    """The mean squared error of each word's vector, summed over the batch's words. For a reader, `_answer_error`."""
    if "answers" in inputs:
        return _answer_error(teacher.reader, inputs, output.argument_logits)
    with torch.no_grad():
        targets = teacher(**_text(inputs)).word_states
    return _vector_error(output.word_states, targets, inputs["word_mask"])


def _answer_error(teacher: Any, inputs: dict[str, Any], logits: Tensor) -> Tensor:
    """The divergence from the teacher's chances of each span and of "not stated", summed over the questions."""
    with torch.no_grad():
        taught = teacher.logits(teacher(inputs["input_ids"], inputs["attention_mask"], inputs["token_type_ids"])[0])
    errors = []
    for answered, *both in zip(inputs["answers"], logits, taught, strict=True):
        own, wanted = (F.pad(span_odds(one, answered.asked).flatten(), (0, 1)).log_softmax(0) for one in both)
        errors.append(F.kl_div(own, wanted, reduction="sum", log_target=True))
    return torch.stack(errors).sum()


def imitate(teacher: ClioForEventExtraction, student: Any, inputs: dict[str, Tensor]) -> tuple[Any, Tensor]:
    """The student's output, whose `loss_sums` are against the teacher's scores, and its `distillation_loss`."""
    words = inputs["word_mask"]
    with torch.no_grad():
        taught = teacher(**_text(inputs))
        triggers = taught.trigger_logits.sigmoid() * words[..., None]
        windows, starts = (triggers[..., BEGIN] >= _LIKELY_TRIGGER).nonzero(as_tuple=True)
        mention_rows = torch.stack([windows, taught.type_logits[windows, starts].argmax(-1), starts, starts + 1], -1)
        arguments = teacher.score_arguments(
            taught.word_states, words, taught.role_states, mention_rows
        ).logits.sigmoid()
    output = student(**_text(inputs), mention_rows=mention_rows)
    types = F.cross_entropy(output.type_logits.mT, taught.type_logits.softmax(-1).mT, reduction="none")
    several = _soft_loss(output.trigger_logits, triggers, SEVERAL_TYPES)
    ed = _span_loss(output.trigger_logits, triggers, words) + (triggers[..., BEGIN] * (types + several)).sum()
    eae = _span_loss(output.argument_logits, arguments, words[windows[output.mention_ids]])
    output.loss_sums = torch.stack([eae, ed, torch.zeros_like(ed)])
    return output, _vector_error(output.word_states, taught.word_states, words)


def _text(inputs: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: inputs[name] for name in _ENCODER_INPUTS if name in inputs}


def _vector_error(states: Tensor, targets: Tensor, word_mask: Tensor) -> Tensor:
    return (states.float() - targets.float())[word_mask].square().mean(-1).sum()


def _soft_loss(logits: Tensor, targets: Tensor, channel: int) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits[..., channel].float(), targets[..., channel], reduction="none")


def _span_loss(logits: Tensor, targets: Tensor, word_mask: Tensor) -> Tensor:
    """For [rows, words, channels]. Whether a span goes on counts by the chance that one has reached the word before."""
    losses = _soft_loss(logits, targets, BEGIN)
    if logits.shape[-1] > 1:
        reached = torch.zeros_like(losses)
        for word in range(1, reached.shape[1]):
            before = targets[:, word - 1]
            reached[:, word] = torch.maximum(before[:, BEGIN], reached[:, word - 1] * before[:, INSIDE])
        losses = losses + reached * _soft_loss(logits, targets, INSIDE)
    return losses[word_mask].sum()
