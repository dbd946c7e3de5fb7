"""Opens a model: the starter, a folder or a Hub id. Code inside a model's folder is never run."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging as transformers_logging

from ..errors import ClioError, explaining
from ..formats.schema import load_schema
from ..model.documents_clio import Event
from ..model.lexicon_clio import Lexicon, schema_phrases
from ..model.modeling_clio import pooler_off
from ..model.schema_clio import EventSchema
from ..values.completion import complete_mentions
from .adapters import READER_ENCODER, add_adapter, load_adapter, merge_adapter
from .caching import cached
from .locating import ADAPTER_FILE, ModelName, cache_first, explaining_downloads, locate_model, read_json, shipped_name
from .onnx_files import ENCODER, READER, find_onnx_graph, onnx_is_installed, require_onnx
from .registration import ClioConfig, ClioForEventExtraction, ClioProcessor, EventExtractionPipeline

logger = logging.getLogger(__name__)

_PROCESSOR_SETTINGS = (
    "window_size",
    "window_overlap",
    "role_names",
    "cut_at_sentences",
    "masks_entities",
    "concepts",
    "restores_case",
)
_VECTORS = "vectors.safetensors"
# Enough windows for each thread that little time is lost waiting for the last one.
_ONNX_TOKENS_PER_THREAD = 2048


class _CompletingPipeline(EventExtractionPipeline):
    """Adds what cannot travel with a checkpoint: schemas from files, and each mention's date, numbers and names."""

    folder: Path | None = None  # of a model that runs on ONNX, and so has not loaded its encoders' weights

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        (load_model(self.folder) if self.folder else self.model).save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)

    def _read_schema(self, schema: Any) -> EventSchema:
        schema = load_schema(schema)
        try:
            return super()._read_schema(schema)
        except ValueError as error:
            raise ClioError(str(error)) from None

    def _complete(self, document: Mapping[str, Any], events: list[Event]) -> list[Event]:
        return complete_mentions(document, events) if self.reads_schemas else events


def load_pipeline(
    model: ModelName = None, *, device: str | int | None = None, backend: str = "auto", **parameters: Any
) -> EventExtractionPipeline:
    """The `event-extraction` pipeline for a model folder, a Hub id or `fast`. By default, for the starter.

    Args:
        device: As in transformers, such as `cpu` or `cuda:0`. By default, an accelerator if there is one.
        backend: `torch`; `onnx`, which runs in int8 on the CPU; or `auto`, the fastest one installed.
        parameters: Defaults for the pipeline's calls, such as `threshold`, or a `schema` as a file, a name or a dict.
    """
    if backend not in ("torch", "onnx", "auto"):
        raise ClioError(f"backend must be torch, onnx or auto, not {backend!r}")
    if parameters.get("schema") is not None:
        parameters["schema"] = load_schema(parameters["schema"])  # A fault in it should not wait for the model.
    folder = locate_model(model)
    loaded = None
    if _uses_onnx(backend, device):
        try:
            loaded = _load_on_onnx(folder)
        except torch.onnx.OnnxExporterError as error:
            if backend == "onnx":
                raise ClioError("this model's encoder cannot be converted to ONNX; use the back end torch") from error
            logger.warning("this model's encoder cannot be converted to ONNX, so it runs on torch")
        else:
            device = "cpu"
            parameters.setdefault("batch_tokens", _ONNX_TOKENS_PER_THREAD * torch.get_num_threads())
    pipeline = _CompletingPipeline(
        model=loaded or load_model(folder),
        processor=load_processor(folder),
        task="event-extraction",
        device=device,  # type: ignore[arg-type]  # transformers takes names of devices too
        **parameters,
    )
    pipeline.folder = folder if loaded else None
    if (shipped_name(model) or pipeline.model.config.taught_on) and pipeline.lexicon:
        _stock(pipeline.lexicon, pipeline.model.config, with_vocabulary=loaded is not None)
    return pipeline


def _stock(lexicon: Lexicon, config: ClioConfig, with_vocabulary: bool) -> None:
    """Vectors from the cache for the model's own schema and for common words. A user's words are never stored."""
    if not _is_pinned(config.label_revision):
        return
    phrases = schema_phrases(config.event_schema)
    if with_vocabulary:
        phrases += sorted(word for word in lexicon.tokenizer.get_vocab() if word.isascii() and word.isalnum())

    def write(folder: Path) -> None:
        (folder / _VECTORS).write_bytes(save({"all": Lexicon(lexicon.encoder, lexicon.tokenizer)(phrases).half()}))

    def read(folder: Path) -> dict[str, Any]:
        return dict(zip(phrases, load_file(folder / _VECTORS)["all"].numpy(), strict=True))

    lexicon.stock = cached("vectors", [config.label_encoder, config.label_revision, phrases], write, read) or {}


def _uses_onnx(backend: str, device: str | int | None) -> bool:
    on_cpu = str(device).partition(":")[0] in ("cpu", "-1")
    if backend == "auto":
        return (on_cpu or (device is None and not torch.accelerator.is_available())) and onnx_is_installed()
    if backend == "onnx":
        require_onnx()
        if device is not None and not on_cpu:
            raise ClioError(f"the ONNX back end runs on the CPU, not on {device}; use the back end torch there")
    return backend == "onnx"


def _load_on_onnx(folder: Path) -> ClioForEventExtraction:
    """Reads the heads alone: once the graph exists, the float encoder is never loaded."""
    from .onnx_encoder import OnnxEncoder
    from .onnx_heads import move_heads_to_onnx

    config = ClioConfig.from_pretrained(folder)
    in_torch = cache(partial(load_model, folder))
    encoder = OnnxEncoder(find_onnx_graph(folder, ENCODER, in_torch))
    reader = config.reader_config and OnnxEncoder(find_onnx_graph(folder, READER, in_torch))
    in_torch.cache_clear()
    whole = sorted(folder.glob("model*.safetensors"))
    model = ClioForEventExtraction(config, encoder, None if whole else _label_encoder(config), reader)
    model.lower_encoder = encoder.lower
    heads = model.label_encoder.state_dict(prefix="label_encoder.") if config.reads_schemas and not whole else {}
    for path in whole or folder.glob("*.safetensors"):
        with explaining(f"read {path}", SafetensorError), safe_open(path, "pt") as file:
            names = file.keys()
            heads |= {
                name: file.get_tensor(name) for name in names if not name.startswith(("encoder.", READER_ENCODER))
            }
    model.load_state_dict(heads)
    move_heads_to_onnx(model)
    return model.eval()


def is_clio_model(name: str, revision: str | None = None) -> bool:
    """Whether `name` is a trained CLIO model rather than a bare encoder."""
    if shipped_name(name):
        return True
    with explaining_downloads(name):
        return cache_first(ClioConfig.get_config_dict, name, revision=revision)[0].get("model_type") == "clio"


def load_model(folder: Path) -> ClioForEventExtraction:
    """Opens whole weights or, as for the starter, an adapter that is merged into its base encoder."""
    if any(folder.glob("model*.safetensors")):
        with explaining(f"read the weights in {folder}", SafetensorError), _quiet_loading():
            return ClioForEventExtraction.from_pretrained(folder)
    config = ClioConfig.from_pretrained(folder)
    if not (folder / ADAPTER_FILE).is_file() or config.base_encoder is None:
        raise ClioError(f"{folder} holds no weights: it has no model.safetensors")
    encoder = load_encoder(config.base_encoder, config.base_revision, layers=config.encoder_config.num_hidden_layers)
    reader = config.reader_config and load_reader_encoder(str(config.reader_encoder), config.reader_revision)
    model = ClioForEventExtraction(config, encoder, _label_encoder(config), reader)
    add_adapter(model)
    if reader:
        add_adapter(model, READER_ENCODER)
    load_adapter(model, folder)
    merge_adapter(model)
    return model.eval()


def _label_encoder(config: ClioConfig) -> Any:
    return load_encoder(config.label_encoder, config.label_revision) if config.label_encoder else None


def load_lexicon(folder: Path) -> Lexicon:
    """A model's label encoder. Of the starter, nothing else is loaded."""
    config = ClioConfig.from_pretrained(folder)
    if not config.reads_schemas:
        raise ClioError("this model finds only the types that it was trained on, and reads no schema")
    if any(folder.glob("model*.safetensors")):
        return Lexicon(load_model(folder).label_encoder, load_processor(folder).label_tokenizer)
    return Lexicon(_label_encoder(config), load_tokenizer(str(config.label_encoder), config.label_revision))


def load_processor(folder: Path) -> ClioProcessor:
    config = ClioConfig.from_pretrained(folder)
    if (folder / "tokenizer_config.json").is_file():
        tokenizer = load_tokenizer(str(folder))
    else:
        tokenizer = load_tokenizer(config.base_encoder or str(folder), config.base_revision)
    settings = read_json(folder / "processor_config.json")
    processor = ClioProcessor(tokenizer, **{name: settings[name] for name in _PROCESSOR_SETTINGS if name in settings})
    processor.load_label_tokenizer(folder)
    if config.reads_schemas and processor.label_tokenizer is None:
        processor.label_tokenizer = load_tokenizer(config.label_encoder or str(folder), config.label_revision)
    return processor


def load_encoder(
    name: str, revision: str | None = None, attention_dropout: float | None = None, layers: int | None = None
) -> Any:
    with (
        explaining(f"open {name} as an encoder", ValueError, SafetensorError),
        explaining_downloads(name),
        _quiet_loading(),
    ):
        config = cache_first(AutoConfig.from_pretrained, name, revision=revision, trust_remote_code=False)
        if layers and layers != config.num_hidden_layers:
            config.num_hidden_layers = layers
        for setting in ("attention_probs_dropout_prob", "attention_dropout"):
            if attention_dropout is not None and hasattr(config, setting):
                setattr(config, setting, attention_dropout)
        encoder, report = cache_first(
            partial(_whole_model, AutoModel),
            name,
            config=config,
            revision=revision,
            dtype=torch.float32,
            output_loading_info=True,
            **pooler_off(config),
        )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ClioError(f"{name} lacks {len(missing)} of its encoder's weights, such as {missing[0]}")
    return encoder


def _whole_model(auto_class: Any, name: str, local_files_only: bool, **options: Any) -> Any:
    """An Auto class looks for a PEFT adapter on the Hub, whatever its own `local_files_only` says."""
    where = {"local_files_only": local_files_only}
    return auto_class.from_pretrained(name, adapter_kwargs=where, **where, **options)


def load_reader_encoder(name: str, revision: str | None) -> Any:
    """Without dropout, which a single epoch does not need."""
    encoder = load_encoder(name, revision, attention_dropout=0.0)
    encoder.config.hidden_dropout_prob = 0.0
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    return encoder


def load_answer_readout(name: str, revision: str | None) -> Any:
    """The layer with which a question-answering model scores starts and ends. None for a bare encoder."""
    with explaining_downloads(name), _quiet_loading():
        model, report = cache_first(
            partial(_whole_model, AutoModelForQuestionAnswering), name, revision=revision, output_loading_info=True
        )
    return None if report["missing_keys"] else model.qa_outputs


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    with explaining_downloads(name):
        return cache_first(_whole_tokenizer, name, revision=revision)


def _whole_tokenizer(name: str, **options: Any) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False, **options)
    # Without its files, transformers builds a tokenizer that knows no word.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ClioError(f"{name} has no vocabulary: its tokenizer.json is missing")
    return tokenizer


def _is_pinned(revision: str | None) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", revision or ""))


@contextmanager
def _quiet_loading() -> Iterator[None]:
    """Hides the progress bar and the table of unused weights: an encoder's old task head is meant to be dropped."""
    verbosity, bars = transformers_logging.get_verbosity(), transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()
