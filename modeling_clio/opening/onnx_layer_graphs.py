"""Writes the heads' `TransformerEncoderLayer`s as an int8 graph, in a moment where torch's exporter takes seconds."""

from collections.abc import Sequence
from typing import Any

import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from .quantization import as_int8

_RUNTIME = "com.microsoft"


class _Graph:
    """Each step returns the name of its result."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._weight(one) for one in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"step{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _weight(self, values: Tensor) -> str:
        self.weights.append(numpy_helper.from_array(values.detach().numpy(), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def linear(self, states: str, weight: Tensor, bias: Tensor) -> str:
        rounded, scales = as_int8(weight.T)
        zeros = torch.zeros_like(scales, dtype=torch.int8)
        return self.add("DynamicQuantizeMatMul", states, rounded, scales, zeros, bias, domain=_RUNTIME)

    def norm(self, states: str, norm: Any) -> str:
        return self.add("LayerNormalization", states, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, states: str, layer: Any) -> str:
        """With `norm_first` and GELU, as all the heads have it."""
        attention, normed = layer.self_attn, self.norm(states, layer.norm1)
        parts = zip(attention.in_proj_weight.chunk(3), attention.in_proj_bias.chunk(3), strict=True)
        projected = [self.linear(normed, *part) for part in parts]
        mixed = self.add("MultiHeadAttention", *projected, num_heads=attention.num_heads, domain=_RUNTIME)
        states = self.add("Add", states, self.linear(mixed, attention.out_proj.weight, attention.out_proj.bias))
        hidden = self.add("Gelu", self.linear(self.norm(states, layer.norm2), layer.linear1.weight, layer.linear1.bias))
        return self.add("Add", states, self.linear(hidden, layer.linear2.weight, layer.linear2.bias))


def layers_graph(layers: Sequence[Any]) -> bytes:
    """From `states` [1, length, width] to the same after all the layers."""
    graph, last = _Graph(), "states"
    for layer in layers:
        last = graph.layer(last, layer)
    shape: list[int | str] = [1, "length", layers[0].linear1.in_features]
    inputs, outputs = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("states", last))
    whole = helper.make_graph(graph.nodes, "layers", inputs, outputs, graph.weights)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=10).SerializeToString()
