"""The encoder on ONNX Runtime. The processor, the heads and the decoder stay those of the torch back end."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

from ..errors import ClioError
from .caching import cached

_WEIGHTS_FOLDER_OPTION = "session.model_external_initializers_file_folder_path"
_FITTED = "fitted.onnx"


def _fitted(graph: Path, weights: Path, lower: bool) -> bytes:
    """From the cache if it can be, since even importing onnx is slow."""

    def make() -> bytes:
        from .onnx_graphs import fitted_graph

        return fitted_graph(graph, weights, lower)

    files = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in (graph.resolve(), weights)]
    key = [files, lower]
    return cached("graphs", key, lambda new: (new / _FITTED).write_bytes(make()), _read_fitted) or make()


def _read_fitted(folder: Path) -> bytes:
    return (folder / _FITTED).read_bytes()


class OnnxEncoder(nn.Module):
    """Runs each window alone, on one thread.

    Int8 scales are set per run, so a window that shared a run would depend on its neighbours. Threads that each have
    a window also never wait for one another, and no padding is computed.
    """

    def __init__(self, graph: Path) -> None:
        super().__init__()
        self.graph = graph
        self.sessions: dict[bool, onnxruntime.InferenceSession] = {}

    def _open(self, lower: bool) -> onnxruntime.InferenceSession:
        onnxruntime.disable_telemetry_events()  # for a program that imported it before this package
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # In the Hub's cache, each file is a link to one with another name, in another folder.
        weights = Path(f"{self.graph}.data").resolve()
        options.add_session_config_entry(_WEIGHTS_FOLDER_OPTION, str(weights.parent))
        # The fused kernel takes several times as long as the two that it replaces.
        return onnxruntime.InferenceSession(
            _fitted(self.graph, weights, lower),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None) -> Any:
        """The last layer's states, then those that the described head reads, if the graph has them."""
        return self._run(False, input_ids, attention_mask, token_type_ids)

    def lower(self, input_ids: Tensor, attention_mask: Tensor) -> list[Tensor]:
        """Those states alone."""
        return self._run(True, input_ids, attention_mask, None)

    def _run(self, lower: bool, input_ids: Tensor, attention_mask: Tensor, segments: Tensor | None) -> list[Tensor]:
        session = self.sessions[lower] = self.sessions.get(lower) or self._open(lower)
        segments = torch.zeros_like(input_ids) if segments is None else segments
        arrays = {"input_ids": input_ids.numpy(), "token_type_ids": segments.numpy()}
        names = [graph_input.name for graph_input in session.get_inputs()]

        def encode(row: int, length: int) -> list[np.ndarray]:
            return session.run(None, {name: arrays[name][row : row + 1, :length] for name in names})

        with ThreadPoolExecutor(torch.get_num_threads()) as threads:
            windows = list(threads.map(encode, range(len(input_ids)), attention_mask.sum(-1).tolist()))
        return [
            nn.utils.rnn.pad_sequence([torch.from_numpy(window[0]) for window in output], batch_first=True)
            for output in zip(*windows, strict=True)
        ]

    def __getstate__(self) -> dict[str, Any]:
        """A session cannot be pickled, so each process of `datasets.map` opens its own."""
        return super().__getstate__() | {"sessions": {}}

    def _save_to_state_dict(self, *_: Any, **__: Any) -> None:
        raise ClioError("a model on the ONNX back end has no encoder weights to save; open it with backend torch")
