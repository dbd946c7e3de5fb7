"""ONNX Runtime with each input alone, on one thread.

Int8 scales are set per run, so an input that shared a run would depend on its neighbours. Threads that each have an
input also never wait for one another, and no padding is computed.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from .caching import cached

_WEIGHTS_FOLDER_OPTION = "session.model_external_initializers_file_folder_path"
_FILE = "fitted.onnx"


def cached_graph(key: Any, make: Callable[[], bytes]) -> bytes:
    """From the cache if it can be, since even importing onnx is slow."""
    return cached("graphs", key, lambda new: (new / _FILE).write_bytes(make()), _read) or make()


def _read(folder: Path) -> bytes:
    return (folder / _FILE).read_bytes()


def open_session(graph: bytes, weights_folder: Path | None = None) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # for a program that imported it before this package
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if weights_folder:
        options.add_session_config_entry(_WEIGHTS_FOLDER_OPTION, str(weights_folder))
    # The fused kernel takes several times as long as the two that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def run_each(session: onnxruntime.InferenceSession, inputs: Iterable[dict[str, np.ndarray]]) -> list[list[np.ndarray]]:
    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        return list(threads.map(lambda one: session.run(None, one), inputs))
