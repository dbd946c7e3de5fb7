"""The heads' attention layers on ONNX Runtime. They run once for each mention, and are most of the heads' time."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from ..model.trigger_head_clio import TriggerHead
from .onnx_sessions import cached_graph, open_session, run_each

# Raise this when `layers_graph` changes, so that cached graphs are made again.
_GRAPH_VERSION = 1


class OnnxLayers(nn.Module):
    """Stands for these layers, one after the other. Padding comes out as zeros."""

    def __init__(self, layers: Sequence[Any]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)

    @cached_property
    def session(self) -> Any:
        def make() -> bytes:
            from .onnx_layer_graphs import layers_graph

            return layers_graph(list(self.layers))

        return open_session(cached_graph([sha256(save(self.state_dict())).hexdigest(), _GRAPH_VERSION], make))

    def forward(self, states: Tensor, src_key_padding_mask: Tensor) -> Tensor:
        present = ~src_key_padding_mask.numpy()
        inputs = ({"states": own[None, kept]} for own, kept in zip(states.detach().numpy(), present, strict=True))
        result = np.zeros(states.shape, np.float32)
        result[present] = np.concatenate([own[0] for (own,) in run_each(self.session, inputs)])
        return torch.from_numpy(result)

    def __getstate__(self) -> dict[str, Any]:
        """A session cannot be pickled."""
        return {name: value for name, value in super().__getstate__().items() if name != "session"}


def move_heads_to_onnx(model: Any) -> None:
    head: Any = model.head
    if isinstance(model.head, TriggerHead):
        head.context = OnnxLayers([head.context])
    if model.described_head is not None:
        arguments = model.described_head.arguments
        arguments.layers = nn.ModuleList([OnnxLayers(arguments.layers)])
