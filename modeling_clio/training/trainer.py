"""The `Trainer` for CLIO models."""

import json
import logging
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import asdict, fields
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from peft.helpers import disable_input_dtype_casting
from torch.utils.data import SequentialSampler
from transformers import Trainer, TrainingArguments

from ..errors import ClioError, explaining
from ..formats.files import naming_full_disk
from ..model.documents_clio import Document
from ..model.layers_clio import lower_layers
from ..model.lexicon_clio import Lexicon
from ..model.losses_clio import combine_losses, count_items
from ..model.schema_clio import EventSchema
from ..opening.locating import read_json
from ..opening.registration import ClioForEventExtraction, ClioProcessor, EventExtractionPipeline
from .arguments import ClioSettings, ClioTrainingArguments, use_quick_attention
from .calibration import MixtureDev, calibrate_thresholds, dev_scores
from .checkpoints import restore, save_model_folder, whole_checkpoints
from .data import check_documents
from .described_examples import DescribedCollator, DescribedWindows
from .distillation import adopt_teacher, distillation_loss, imitate
from .examples import ExampleCollator, FreshWindows, TrainingWindows
from .fitting import check_fit, fit_to_data
from .frozen_layers import frozen_layers
from .labelling import labelling_of
from .labels import describe_reach, label_documents
from .learners import Learner, learner_of
from .optimizer import TwoLearningRates
from .reader_examples import ReaderCollator, ReaderExamples
from .report import dev_report, further_settings, mixture_report, train_counts
from .stored_vectors import StoredVectors

logger = logging.getLogger(__name__)

_TERMS = ("eae_loss", "ed_loss", "cl_loss")
_DIGEST_FILE = "examples.json"
_TRAINING_PHRASES = 1_000_000


def _count(batch: dict[str, Any]) -> torch.Tensor:
    """What each loss term is a mean over. For the reader, that is its questions."""
    if "answers" in batch:
        return torch.tensor([len(batch["answers"]), 0])
    return count_items(len(batch["input_ids"]), batch["argument_spans"])


def _adopt_special_tokens(model: Any, processor: ClioProcessor) -> Any:
    """The trainer would copy these itself, with a warning about text generation."""
    for name in ("bos_token_id", "eos_token_id", "pad_token_id"):
        setattr(model.config, name, getattr(processor.tokenizer, name))
    return model


class ClioTrainer(TwoLearningRates, Trainer):
    """Trains on documents in the JSON Lines format, given as a `datasets.Dataset` or a list of dicts.

    Evaluation extracts from the dev documents' text, exactly as users do, and calibrates the thresholds as it goes.
    With a `teacher`, a model or its name, the model takes that one's heads and learns to match its word vectors.
    """

    model: ClioForEventExtraction
    model_init: Any
    processing_class: ClioProcessor
    eval_dataset: Any
    # `compute_loss` already divides by counts over the whole update.
    loss_is_scaled_for_ga = True

    def __init__(
        self,
        model: ClioForEventExtraction | None = None,
        args: TrainingArguments | None = None,
        *,
        processing_class: ClioProcessor,
        train_dataset: Iterable[Document] | None = None,
        eval_dataset: Iterable[Document] | None = None,
        teacher: ClioForEventExtraction | str | None = None,
        model_init: Callable[..., ClioForEventExtraction] | None = None,
        **kwargs: Any,
    ) -> None:
        self.train_documents: list[Document] = []
        if model is None and model_init is not None:
            self.model_init, self.processing_class = model_init, processing_class
            model = self.call_model_init()  # Its schema decides the labels, for the models of all trials.
        if model is None:
            raise ClioError("ClioTrainer needs a model or a model_init")
        args = args or ClioTrainingArguments()
        if args.n_gpu > 1:
            raise ClioError("several GPUs need one process each: start the run with `accelerate launch`")
        args.remove_unused_columns = False
        if args.ddp_find_unused_parameters is None:
            args.ddp_find_unused_parameters = True  # A batch without events never reaches the argument head.
        self.settings = ClioSettings(
            **{f.name: getattr(args, f.name) for f in fields(ClioSettings) if f.name in vars(args)}
        )
        self.train_documents = check_documents(train_dataset, "train_dataset", model.config.schema)
        self.dev_predictions: list[Document] = []
        self.own_report: dict[str, Any] = {}
        self._during_training = ExitStack()
        self._term_sums, self._updates = torch.zeros(len(_TERMS)), 0
        dev = check_documents(eval_dataset, "eval_dataset")

        _adopt_special_tokens(model, processing_class)
        self.learner = self._fit(model, processing_class, args, dev)
        self.mixed = any(map(labelling_of, [*self.train_documents, *dev]))
        self.mixture_dev: MixtureDev | None = None
        self.lexicon = Lexicon.of(model, processing_class, capacity=_TRAINING_PHRASES)
        windows, collator = self._examples(model, processing_class, args)
        super().__init__(
            model=model,
            args=args,
            data_collator=collator,
            train_dataset=windows,
            eval_dataset=None if eval_dataset is None else dev,
            processing_class=processing_class,
            **kwargs,
        )
        self.model_init = model_init
        self.teacher = None
        backend = self.settings.teacher_backend if args.device.type == "cpu" else "torch"
        if teacher and (adopted := adopt_teacher(teacher, model, processing_class, backend, self.learner)):
            self.teacher = self.accelerator.prepare_model(adopted, evaluation_mode=True)
        if self.settings.teacher_labels and self.learner is Learner.READER:
            raise ClioError("a reader learns from its teacher beside the tables, so leave out teacher_labels")
        taught = self.teacher and (self.teacher.config.event_types, self.teacher.config.event_roles)
        if self.settings.teacher_labels and taught != (model.config.event_types, model.config.event_roles):
            raise ClioError("teacher_labels needs a --teacher whose own schema is the student's")
        if hasattr(windows, "set_epoch"):
            self.add_callback(FreshWindows(windows))

    def _fit(self, model: ClioForEventExtraction, processor: ClioProcessor, args: Any, dev: list[Document]) -> Learner:
        fit_to_data(model, self.train_documents)
        check_fit(model, processor, args, self.train_documents, dev)
        return learner_of(model, self.train_documents)

    def _examples(self, model: ClioForEventExtraction, processor: ClioProcessor, args: Any) -> tuple[Any, Any]:
        """The windows and the collator of the head that learns."""
        documents, config = self.train_documents, model.config
        size = args.per_device_train_batch_size
        if self.learner is Learner.READER:
            return ReaderExamples(documents, processor, config.passage_size, args.seed, size), ReaderCollator(processor)
        if self.trains_described_head and self.lexicon is not None:
            schema = EventSchema(tuple(map(config.with_learned_examples, config.event_schema.types)))
            # The collator runs the label encoder, which CUDA refuses in a forked worker.
            args.dataloader_num_workers, args.dataloader_prefetch_factor = 0, None
            args.dataloader_persistent_workers = False
            described = DescribedWindows(documents, schema, processor, self.settings, args.seed, size)
            return described if documents else None, DescribedCollator(processor, self.lexicon)
        texts = label_documents(documents, config, processor)
        windows = TrainingWindows(texts, config, processor, self.settings, args.seed) if texts else None
        return windows, ExampleCollator(config, processor)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if isinstance(self.train_dataset, DescribedWindows | ReaderExamples):
            return SequentialSampler(self.train_dataset)
        return super()._get_train_sampler(train_dataset)

    @property
    def trains_described_head(self) -> bool:
        return self.learner is Learner.DESCRIBED_HEAD

    @property
    def shared_task(self) -> bool:
        """Whether the recipe asks for the BioNLP task's metric, which calibration then serves too."""
        return (self.args.metric_for_best_model or "").endswith("task1_f1")

    @property
    def head_learning_rate(self) -> float:  # type: ignore[override]
        """Read when the optimizer is built, since a search changes `args` for each trial."""
        if self.trains_described_head and self.settings.described_learning_rate is not None:
            return self.settings.described_learning_rate
        return getattr(self.args, "head_learning_rate", self.settings.head_learning_rate)

    def call_model_init(self, trial: Any = None) -> Any:
        model = _adopt_special_tokens(super().call_model_init(trial), self.processing_class)
        fit_to_data(model, self.train_documents)
        return model

    def _inner_training_loop(self, *args: Any, **kwargs: Any) -> Any:
        """Here, and not yet in `train`, a search has built its trial's model."""
        for split, documents in (("train", self.train_documents), ("dev", self.eval_dataset)):
            if documents and not self.mixed and self.learner is not Learner.READER and self.is_world_process_zero():
                reach = describe_reach(documents, self.model.config, self.processing_class)
                logger.info("Out of reach in %s: %s.", split, reach)
        if not self._adds_a_head:
            self.model.config.training_report = None
        if self.trains_described_head and not any(weight.requires_grad for weight in self.model.encoder.parameters()):
            frozen = lower_layers(self.model.encoder, self.model.described_layers)
            self.model.lower_encoder = StoredVectors(frozen, self.settings.vector_cache)
        reader: Any = self.model.reader
        use_quick_attention(self.args, reader.encoder if self.learner is Learner.READER else self.model.encoder)
        depth, folder = self.settings.frozen_layers, self.settings.vector_cache
        self._during_training.enter_context(frozen_layers(self.model.encoder, depth, folder))
        with disable_input_dtype_casting(self.model):  # Under autocast, LoRA would cast each input up and down again.
            return super()._inner_training_loop(*args, **kwargs)

    def train(self, *args: Any, **kwargs: Any) -> Any:
        """Trains, then leaves the best model in place, with its `training_report` in the config."""
        with self._during_training:
            output = super().train(*args, **kwargs)
            # The final thresholds and scores are those of the saved model, which runs without mixed precision.
            self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
            if self.eval_dataset:
                self._settle_on_best()
            self._write_report()
        self.model.lower_encoder = None
        return output

    @property
    def _adds_a_head(self) -> bool:
        """Whether the run leaves the head for the model's own schema as it is, and so its report too."""
        return self.learner is not Learner.OWN_HEAD and (self.model.head is not None or not self.trains_described_head)

    def _get_num_items_in_batch(self, batch_samples: list[dict[str, torch.Tensor]], device: torch.device) -> Any:
        counts = list(map(_count, batch_samples))
        self._updates += 1
        return self.accelerator.reduce(torch.stack(counts).sum(0).to(device), "sum")

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        """This batch's share of Eq. 13 over the whole update, so that accumulation and processes change nothing."""
        if self.teacher and self.settings.teacher_labels:
            outputs, mismatch = imitate(self.teacher, model, inputs)
        else:
            outputs = model(**inputs)
            mismatch = distillation_loss(self.teacher, inputs, outputs) if self.teacher else torch.zeros(())
        counts = _count(inputs).to(self.args.device)
        whole_update = counts if num_items_in_batch is None else num_items_in_batch
        loss, terms = combine_losses(self.model.config, outputs.loss_sums, counts, whole_update)
        loss = loss + self.settings.distillation_weight * mismatch / whole_update[0]
        if not torch.isfinite(loss):
            raise ClioError(f"the loss is not finite at step {self.state.global_step + 1}; try a lower learning rate")
        self._term_sums += terms.detach().cpu()
        if num_items_in_batch is not None:
            loss = loss * self.accelerator.num_processes  # Gradients are averaged over the processes.
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs and self._updates:
            sums = self.accelerator.reduce(self._term_sums.to(self.args.device), "sum")
            logs.update(zip(_TERMS, (sums / self._updates).tolist(), strict=True))
            self._term_sums, self._updates = torch.zeros(len(_TERMS)), 0
        super().log(logs, start_time)

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """P, R and F1. Thresholds are calibrated on the trainer's own dev data only, never on data passed here."""
        own_dev = eval_dataset is None
        gold = self.eval_dataset if own_dev else check_documents(eval_dataset, "eval_dataset")
        if not gold:
            raise ClioError("there are no documents to evaluate on")
        if any(map(labelling_of, gold)):
            self.mixture_dev = MixtureDev(self.pipeline(), gold)
            if own_dev and self.settings.calibrate_thresholds:
                self.mixture_dev.calibrate()
            scores = self.mixture_dev.scores()
        else:
            predictions = self._predict_dev(gold) if own_dev else self.predict(gold)
            if own_dev:
                self.dev_predictions = predictions
            scores = dev_scores(gold, predictions, shared_task=self.shared_task)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(self, test_dataset: Any, *_: Any, **__: Any) -> list[Document]:  # type: ignore[override]
        """The documents with the model's events in place of their own."""
        return self._extract(list(test_dataset), self.settings.given)

    def _extract(self, documents: list[Document], given: str | None) -> list[Document]:
        events = self.pipeline()(documents, given=given)
        return [{**document, "events": found} for document, found in zip(documents, events, strict=True)]

    def pipeline(self) -> EventExtractionPipeline:
        """Training scores mentions, so the reader does not run."""
        pipeline = EventExtractionPipeline(
            model=self.model, processor=self.processing_class, device=self.model.device, cells=False
        )
        pipeline.lexicon = self.lexicon
        return pipeline

    def _settle_on_best(self) -> None:
        """Chooses among the best checkpoint and the mean of the last ones, then calibrates what it chose."""
        self.accelerator.wait_for_everyone()
        last = whole_checkpoints(str(self.args.output_dir))[-self.settings.average_checkpoints :]
        best = self.state.best_model_checkpoint
        if self.settings.average_checkpoints > 1 and len(last) > 1 and best and self.args.metric_for_best_model:
            restore(self.model, *last)
            score = self.evaluate()[f"eval_{self.args.metric_for_best_model.removeprefix('eval_')}"]
            if score >= (self.state.best_metric or 0):
                logger.info("Keeping the mean of the last %d checkpoints.", len(last))
                return
            restore(self.model, Path(best))
        self.evaluate()

    def _write_report(self) -> None:
        config, earlier = self.model.config, self.model.config.training_report or {}
        if self.learner is Learner.LESSONS:
            return
        if self.learner is Learner.READER:
            questions: Any = self.train_dataset
            self.own_report = {"train_documents": len(self.train_documents), "questions": len(questions)}
            config.training_report = {"dev_scores": {}} | earlier | {"reader": self.own_report}
            return
        dev = [document for document in self.eval_dataset or [] if not labelling_of(document)]
        if self.mixed and dev:
            self.dev_predictions = self._predict_dev(dev)
        origin = {"base_model": self.model.name_or_path or config.base_encoder}
        self.own_report = (
            train_counts(config, [] if self.mixed else self.train_documents) | origin | self._dev_report(dev)
        )
        config.training_report = self.own_report
        if self.mixed:
            described = mixture_report(self.train_documents, self.mixture_dev, self.settings.calibrate_thresholds)
            self.own_report |= {"train_documents": len(self.train_documents), "described": described}
        if self._adds_a_head and earlier:
            kept = ("dataset", "recipe", "base_model", "train_documents", "train_counts") if dev else tuple(earlier)
            config.training_report = self.own_report | {name: earlier[name] for name in kept if name in earlier}
            config.training_report["described"] = self.own_report = self.own_report["described"]

    def _dev_report(self, dev: list[Document]) -> dict[str, Any]:
        given, calibrated = self.settings.given, bool(dev) and self.settings.calibrate_thresholds
        found = {given: self.dev_predictions}
        found |= {setting: self._extract(dev, setting) for setting in further_settings(self.model.config, dev, given)}
        return dev_report(dev, found, given, calibrated, self.shared_task)

    def _predict_dev(self, dev: list[Document]) -> list[Document]:
        if not self.settings.calibrate_thresholds:
            return self.predict(dev)
        return calibrate_thresholds(self.pipeline(), dev, self.settings.given, shared_task=self.shared_task)

    @cached_property
    def _examples_digest(self) -> str:
        """Of all that decides what the windows of an epoch hold."""
        windows = (self.processing_class.window_size, self.processing_class.window_overlap)
        # Defaults are left out, so that a setting added in a later release keeps earlier checkpoints' digests.
        settings = {
            name: value for name, value in asdict(self.settings).items() if value != getattr(ClioSettings, name)
        }
        settings.pop("described_learning_rate", None)
        if not self.trains_described_head:
            settings.pop("schema_dropout", None)
        parts = [self.train_documents, settings, windows, self.processing_class.cut_at_sentences]
        parts += [self.processing_class.masks_entities, self.processing_class.concepts]
        return sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        # torch reports a full disk as a RuntimeError.
        folder = str(self.args.output_dir)
        with explaining(f"write a checkpoint in {folder}", RuntimeError), naming_full_disk(folder):
            super()._save_checkpoint(model, trial)

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        if self.args.should_save:
            folder = Path(output_dir or str(self.args.output_dir))
            save_model_folder(self.model, self.processing_class, folder)
            if folder.name.startswith("checkpoint-"):
                (folder / _DIGEST_FILE).write_text(json.dumps({"sha256": self._examples_digest}))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        restore(self.model, Path(resume_from_checkpoint))
        if read_json(Path(resume_from_checkpoint, _DIGEST_FILE)).get("sha256") != self._examples_digest:
            raise ClioError(
                f"{resume_from_checkpoint} comes from a run with other training data or settings; "
                "to train on from it, give it as --model_name_or_path, with another --output_dir"
            )

    def _load_best_model(self) -> None:
        self.accelerator.wait_for_everyone()
        restore(self.model, Path(str(self.state.best_model_checkpoint)))
