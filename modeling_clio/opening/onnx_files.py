"""Where a model's int8 encoder lives: in the model's own folder if it was exported with one, or else in a cache."""

import logging
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import cached_assets_path

from ..errors import ClioError
from ..formats.files import atomic_folder
from .fingerprint import model_digest

logger = logging.getLogger(__name__)

_GRAPH = "encoder_int8.onnx"
_SOURCE = "source.sha256"
# Raise this when `export_int8` changes, so that cached graphs are made again.
_CONVERTER_VERSION = 2


def onnx_is_installed() -> bool:
    return all(find_spec(package) for package in ("onnx", "onnx_ir", "onnxruntime", "onnxscript"))


def require_onnx() -> None:
    if not onnx_is_installed():
        raise ClioError('the ONNX back end needs the onnx extra: in a clone of CLIO, run pip install -e ".[onnx]"')


def write_onnx_encoder(model: Any, folder: Path) -> None:
    """Adds `onnx/` to the folder in which `model` has just been saved."""
    require_onnx()
    with atomic_folder(folder / "onnx") as staged:
        _convert(model, staged)
        (staged / _SOURCE).write_text(_weights_digest(folder))


def find_onnx_encoder(folder: Path, load_model: Callable[[], Any]) -> Path:
    """The graph for the model in `folder`. `load_model` is called only if there is none yet."""
    source = folder / "onnx" / _SOURCE
    # Training into an exported folder leaves a graph of the earlier weights behind.
    if source.is_file() and source.read_text() == _weights_digest(folder):
        return source.with_name(_GRAPH)
    cache = cached_assets_path("modeling_clio", namespace="onnx", subfolder=f"v{_CONVERTER_VERSION}")
    cached = cache / model_digest(folder)
    if (cached / _GRAPH).is_file():  # A cache that is only readable allows no lock.
        return cached / _GRAPH
    with FileLock(cached.with_suffix(".lock")):
        if not (cached / _GRAPH).is_file():
            logger.info("Converting the model to int8 for ONNX Runtime. This happens once, into %s", cache)
            with atomic_folder(cached) as staged:
                _convert(load_model(), staged)
    return cached / _GRAPH


def _weights_digest(folder: Path) -> str:
    return model_digest(folder, patterns=["*.safetensors"])


def _convert(model: Any, folder: Path) -> None:
    from .quantization import export_int8

    config = model.config
    segments = config.role_encoding == "joint" and getattr(config.encoder_config, "type_vocab_size", 0) > 1
    depth = model.described_layers if model.described_layers < config.encoder_config.num_hidden_layers else None
    export_int8(model.encoder, folder / _GRAPH, segments=segments, depth=depth)
