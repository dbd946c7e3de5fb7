"""The encoder on ONNX Runtime. The processor and the decoder stay those of the torch back end."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import ClioError
from .onnx_sessions import cached_graph, open_session, run_each


def _fitted(graph: Path, weights: Path, lower: bool) -> bytes:
    def make() -> bytes:
        from .onnx_graphs import fitted_graph

        return fitted_graph(graph, weights, lower)

    files = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in (graph.resolve(), weights)]
    return cached_graph([files, lower], make)


class OnnxEncoder(nn.Module):
    def __init__(self, graph: Path) -> None:
        super().__init__()
        self.graph = graph
        self.sessions: dict[bool, Any] = {}

    def _open(self, lower: bool) -> Any:
        # In the Hub's cache, each file is a link to one with another name, in another folder.
        weights = Path(f"{self.graph}.data").resolve()
        return open_session(_fitted(self.graph, weights, lower), weights.parent)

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
        lengths = enumerate(attention_mask.sum(-1).tolist())
        windows = run_each(session, ({name: arrays[name][None, row, :stop] for name in names} for row, stop in lengths))
        return [
            nn.utils.rnn.pad_sequence([torch.from_numpy(window[0]) for window in output], batch_first=True)
            for output in zip(*windows, strict=True)
        ]

    def __getstate__(self) -> dict[str, Any]:
        """A session cannot be pickled, so each process of `datasets.map` opens its own."""
        return super().__getstate__() | {"sessions": {}}

    def _save_to_state_dict(self, *_: Any, **__: Any) -> None:
        raise ClioError("a model on the ONNX back end has no encoder weights to save; open it with backend torch")
