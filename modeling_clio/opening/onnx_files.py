"""Where a model's int8 graphs live: in the model's own folder if it was exported with them, or else in a cache."""

import logging
from collections.abc import Callable
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import cached_assets_path

from ..errors import ClioError
from ..formats.files import atomic_folder
from .fingerprint import model_digest
from .locating import ADAPTER_FILE, READER_FILE, read_json

logger = logging.getLogger(__name__)

ENCODER, READER = "encoder", "reader"
_GRAPH = "{}_int8.onnx"
# Besides whole weights, the file and the settings from which each part is built.
_SOURCES = {
    ENCODER: (ADAPTER_FILE, ("base_encoder", "base_revision", "lora_alpha", "described_layers", "role_encoding")),
    READER: (READER_FILE, ("reader_encoder", "reader_revision", "reader_alpha", "reader_frozen_layers")),
}
_SOURCE = "source.sha256"
# Raise this when `export_int8` changes, so that cached and exported graphs are made again.
_CONVERTER_VERSION = 3


def onnx_is_installed() -> bool:
    return all(find_spec(package) for package in ("onnx", "onnx_ir", "onnxruntime", "onnxscript"))


def require_onnx() -> None:
    if not onnx_is_installed():
        raise ClioError('the ONNX back end needs the onnx extra: in a clone of CLIO, run pip install -e ".[onnx]"')


def write_onnx_graphs(model: Any, folder: Path) -> None:
    """Adds `onnx/` to the folder in which `model` has just been saved."""
    require_onnx()
    with atomic_folder(folder / "onnx") as staged:
        for part in (ENCODER, READER) if model.reader is not None else (ENCODER,):
            _convert(model, part, staged)
        (staged / _SOURCE).write_text(_weights_digest(folder))


def find_onnx_graph(folder: Path, part: str, load_model: Callable[[], Any]) -> Path:
    """The graph of the encoder or the reader of the model in `folder`. `load_model` is called only if there is none."""
    source, graph = folder / "onnx" / _SOURCE, _GRAPH.format(part)
    # Training into an exported folder leaves a graph of the earlier weights behind.
    if source.is_file() and source.read_text() == _weights_digest(folder):
        return source.with_name(graph)
    cache = cached_assets_path("modeling_clio", namespace="onnx", subfolder=f"v{_CONVERTER_VERSION}")
    cached = cache / _part_digest(folder, part)
    if (cached / graph).is_file():  # A cache that is only readable allows no lock.
        return cached / graph
    with FileLock(cached.with_suffix(".lock")):
        if not (cached / graph).is_file():
            logger.info("Converting the %s to int8 for ONNX Runtime. This happens once, into %s", part, cache)
            with atomic_folder(cached) as staged:
                _convert(load_model(), part, staged)
    return cached / graph


def _weights_digest(folder: Path) -> str:
    return f"{model_digest(folder, patterns=['*.safetensors'])} v{_CONVERTER_VERSION}"


def _part_digest(folder: Path, part: str) -> str:
    """Of only what the graph depends on, so that a taught model shares the graphs of the one that it was taught on."""
    config, (file, names) = read_json(folder / "config.json"), _SOURCES[part]
    settings = [config.get(name) for name in names]
    return sha256(repr([part, model_digest(folder, ["model*.safetensors", file]), settings]).encode()).hexdigest()


def _convert(model: Any, part: str, folder: Path) -> None:
    from .quantization import export_int8

    config, path = model.config, folder / _GRAPH.format(part)
    if part == READER:
        export_int8(model.reader, path, segments=True, depth=model.reader.depth)
        return
    segments = config.role_encoding == "joint" and getattr(config.encoder_config, "type_vocab_size", 0) > 1
    depth = model.described_layers if model.described_layers < config.encoder_config.num_hidden_layers else None
    export_int8(model.encoder, path, segments=segments, depth=depth)
