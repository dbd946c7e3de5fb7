"""Every setting of a recipe. Each is also a flag of `clio train`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TrainingArguments

from ..errors import ClioError
from ..evaluation.scores import score_documents

_DEV_METRICS = {"mean_f1", "task1_f1", *score_documents([], [])}


def _setting(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


def _switch(help: str) -> Any:
    """True, false or unset. Without this metadata, the parser would refuse the bare flag."""
    return field(default=None, metadata={"help": help, "nargs": "?", "const": True})


def _check(settings: object, names: Iterable[str], holds: Callable[[float], bool], demand: str) -> None:
    for name in names:
        if (value := getattr(settings, name)) is not None and not holds(value):
            raise ClioError(f"{name} must {demand}, not {value}")


def _check_shares(settings: object, *names: str) -> None:
    _check(settings, names, lambda value: 0 <= value <= 1, "lie from 0 to 1")


def _check_not_negative(settings: object, *names: str) -> None:
    _check(settings, names, lambda value: value >= 0, "be 0 or more")


def _check_positive(settings: object, *names: str) -> None:
    _check(settings, names, lambda value: value > 0, "be above 0")


@dataclass
class DataArguments:
    train_file: str | None = _setting(None, "Labelled documents as JSON Lines. Takes the place of --dataset.")
    validation_file: str | None = _setting(
        None, "Dev documents as JSON Lines. By default, split off the training data."
    )
    dev_fraction: float = _setting(0.1, "The share of documents split off where there is no dev data; 0 for none.")
    dataset: str | None = _setting(None, "A corpus of docs/formats.md, such as wikievents, rams or ge11.")
    corpora: str | None = _setting(None, "A file that lists several corpora, each with its schema, or starter.")
    data_dir: str | None = _setting(None, "The dataset's folder. By default $CLIO_DATA/DATASET, or else a download.")
    schema: str | None = _setting(None, "A schema file, or a dataset's name. By default, what the training data uses.")
    encoding: str = _setting("utf-8-sig", "The encoding of the two files, and of the schema's.")
    keep_empty_documents: bool = _setting(True, "Whether training documents without events count as negatives.")
    leave_out: list[str] | None = _setting(None, "The ids of training documents that are not to be trained on.")
    further_text: list[str] | None = _setting(None, "With --teacher_labels, datasets whose text is trained on too.")
    further_words: int = _setting(100_000, "About how many words of each.")


@dataclass
class ModelArguments:
    """A setting left at None keeps the value of the CLIO model that training starts from, or ClioConfig's default."""

    model_name_or_path: str = _setting("starter", "An encoder, a CLIO model, starter or fast.")
    model_revision: str | None = _setting(None, "Its revision on the Hub.")
    label_mapping: str | None = _setting(None, 'A file {"types": {NEW: KNOWN}, "roles": {NEW: KNOWN}}.')
    teacher: str | None = _setting(None, "A CLIO model to distil into this one: a folder, a Hub id, starter or fast.")
    window_size: int | None = _setting(None, "Wordpieces of text per window; 0 for as many as the encoder takes.")
    window_overlap: int | None = _setting(None, "Wordpieces that neighbouring windows share.")
    cut_at_sentences: bool | None = _switch("Ends windows with a sentence, and spends the overlap on what came before.")
    masks_entities: bool | None = _switch("Reads each given entity as one word that says only its type.")
    knowledge_graph: str | None = _setting(None, "A folder from `clio embed`. Adds the GEANet layer.")
    graph_layers: int | None = _setting(None, "That layer's rounds of messages.")
    attention_dropout: float | None = _setting(None, "The encoder's attention dropout, which is slow on a CPU.")
    lora_rank: int = _setting(0, "Trains a LoRA adapter of this rank; 0 trains the whole encoder.")
    lora_alpha: float = _setting(32.0, "LoRA's α.")
    mode: str | None = _setting(None, "per_trigger, described, or the paper's per_type.")
    role_encoding: str | None = _setting(None, "learned, or the paper's joint.")
    span_scheme: str | None = _setting(None, "begin_inside, or the paper's runs.")
    norm_weighting: bool | None = _switch("Eq. 2.")
    type_vectors: bool | None = _switch("A vector per type inside the attention, in place of a read-out per type.")
    trigger_weighting: bool | None = _switch("The paper's weighting of roles by the given trigger.")
    marks_triggers: bool | None = _switch("With trigger_weighting, also shows the encoder where the trigger is.")
    head_size: int | None = _setting(None, "The width of the heads.")
    trigger_size: int | None = _setting(None, "The width of a hidden layer ahead of the trigger scores; 0 for none.")
    head_dropout: float | None = _setting(None, "The dropout of the heads.")
    loss_weighting: str | None = _setting(None, "fixed, or the paper's dynamic.")
    ed_weight: float | None = _setting(None, "The ED term's weight, under fixed weighting.")
    contrastive_weight: float | None = _setting(None, "The CL term's weight.")
    contrastive_temperature: float | None = _setting(None, "The CL term's τ.")
    type_smoothing: float | None = _setting(None, "Label smoothing of a trigger's type.")
    event_threshold: float | None = _setting(None, "The threshold for events, unless it is calibrated.")
    argument_threshold: float | None = _setting(None, "The threshold for arguments, unless it is calibrated.")
    freeze_encoder: bool = _setting(False, "Trains the heads alone, which is several times as quick.")
    label_encoder: str | None = _setting(None, "A sentence encoder. Adds the head that reads any schema.")
    label_revision: str | None = _setting(None, "Its revision on the Hub.")
    encoder_layers: int | None = _setting(None, "Keeps only this many of the encoder's layers.")
    described_layers: int | None = _setting(None, "How many of the encoder's layers that head reads.")
    described_size: int | None = _setting(None, "Its width.")
    reader_encoder: str | None = _setting(None, "A question-answering model. Adds the reader, which tables then train.")
    reader_revision: str | None = _setting(None, "Its revision on the Hub.")
    reader_frozen_layers: int | None = _setting(None, "How many of its lower layers stay as they are.")
    reader_rank: int | None = _setting(None, "The rank of the reader's LoRA adapter.")
    reader_alpha: float | None = _setting(None, "That adapter's α.")
    passage_size: int | None = _setting(None, "The most wordpieces of text that the reader sees at once.")
    restores_case: bool | None = _switch("Gives the encoder a run of capitals in its likeliest ordinary case.")

    def __post_init__(self) -> None:
        _check_shares(self, "attention_dropout", "head_dropout", "type_smoothing")
        _check_shares(self, "event_threshold", "argument_threshold")
        _check_not_negative(self, "lora_rank", "trigger_size", "ed_weight", "contrastive_weight")
        _check_positive(self, "lora_alpha", "graph_layers", "contrastive_temperature")
        _check_positive(self, "encoder_layers", "described_layers", "described_size")
        _check_positive(self, "reader_rank", "reader_alpha", "passage_size")


@dataclass
class ClioSettings:
    """What `ClioTrainer` reads beyond `TrainingArguments`."""

    head_learning_rate: float = _setting(1e-3, "The heads' learning rate. --learning_rate is the encoder's.")
    given: str | None = _setting(None, "What the model is given on dev: positions or triggers. By default, text only.")
    calibrate_thresholds: bool = _setting(True, "Picks both thresholds on dev at each evaluation.")
    average_checkpoints: int = _setting(1, "Tries the mean of this many last checkpoints, and keeps it if it is best.")
    label_coverage: float = _setting(
        1.0, "The share of real events that well-labelled documents mark. At 0, unlabelled words are no negatives."
    )
    empty_window_share: float = _setting(1.0, "The share of windows without events that an epoch uses.")
    empty_sentence_share: float = _setting(1.0, "The share of sentences without labels that an epoch uses.")
    train_window_size: int | None = _setting(None, "Wordpieces per window in training. By default, --window_size.")
    train_window_overlap: int | None = _setting(None, "Their overlap. By default, --window_overlap.")
    distillation_weight: float = _setting(1.0, "With a teacher, the weight of matching its word vectors or answers.")
    mask_probability: float = _setting(0.0, "The share of words replaced by the mask token in training.")
    swap_probability: float = _setting(0.0, "The share of names swapped for another name seen in the same role.")
    schema_dropout: float = _setting(0.0, "The chance that training leaves out each part of a described type.")
    described_learning_rate: float | None = _setting(None, "For the head that reads schemas, in place of the heads'.")
    frozen_layers: int = _setting(0, "Freezes this many lower layers, and computes their vectors once for each window.")
    vector_cache: str | None = _setting(None, "A folder that keeps a frozen encoder's vectors for later runs.")
    teacher_labels: bool = _setting(False, "The teacher's scores take the place of the gold labels.")
    teacher_backend: str = _setting("torch", "The teacher's back end: torch, or on a CPU, onnx or auto.")


@dataclass
class ClioTrainingArguments(ClioSettings, TrainingArguments):
    output_dir: str = _setting(
        "runs/clio", "Where the checkpoints and the model go. A recipe's default is runs/RECIPE."
    )
    bf16: bool | None = _switch("Trains in bfloat16. By default, where the processor or GPU has it.")  # type: ignore[assignment]

    def __post_init__(self) -> None:
        _check_shares(self, "label_coverage", "empty_window_share", "mask_probability", "swap_probability")
        _check_shares(self, "empty_sentence_share", "schema_dropout")
        _check_not_negative(self, "described_learning_rate", "frozen_layers")
        _check_not_negative(self, "learning_rate", "head_learning_rate", "weight_decay", "distillation_weight", "seed")
        _check_positive(self, "per_device_train_batch_size", "gradient_accumulation_steps", "average_checkpoints")
        if self.load_best_model_at_end and self.metric_for_best_model is None:
            self.metric_for_best_model: str | None = "mean_f1"
        if self.metric_for_best_model and self.metric_for_best_model.removeprefix("eval_") not in _DEV_METRICS:
            raise ClioError(
                f"metric_for_best_model must be a dev score such as mean_f1 or eae_f1, not {self.metric_for_best_model}"
            )
        if self.train_sampling_strategy == "group_by_length":
            raise ClioError(
                "train_sampling_strategy group_by_length does not apply: training windows are of one length"
            )
        if self.given not in (None, "positions", "triggers"):
            raise ClioError(f"given must be positions or triggers, not {self.given!r}")
        # Without `use_cpu`, two CPU processes would be two independent runs.
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 is None:
            self.bf16 = not self.fp16 and _has_native_bf16(self.use_cpu)
        self.dataloader_pin_memory: bool = self.dataloader_pin_memory and not self.use_cpu
        super().__post_init__()


def use_quick_attention(args: TrainingArguments, *encoders: Any) -> None:
    """In bfloat16 on a CPU, the fused kernel's backward pass is slow."""
    for encoder in encoders if args.bf16 and args.device.type == "cpu" else ():
        encoder.set_attn_implementation("eager")


def _has_native_bf16(on_cpu: bool) -> bool:
    """Emulated bfloat16 is slower than float32, so only the hardware's own counts."""
    if not on_cpu:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
