"""Fits an exported graph to this processor, and to the layers that a run reads."""

import math
from pathlib import Path

import numpy as np
import onnx
from onnx.external_data_helper import ExternalDataInfo, uses_external_data
from onnx.numpy_helper import from_array, to_array


def fitted_graph(graph: Path, weights: Path, lower: bool, unsigned: bool) -> bytes:
    model = onnx.load(graph, load_external_data=False)
    _point_at(model, weights)
    if lower:
        _keep_last_output(model.graph)
    if unsigned:
        _make_weights_unsigned(model, weights)
    return model.SerializeToString()


def _make_weights_unsigned(model: onnx.ModelProto, weights: Path) -> None:
    """The same function, with 128 added to each weight and zero point.

    Without VNNI, x86 adds pairs of signed products in 16 bits, which overflow. Unsigned ones are slower, and exact.
    ONNX Runtime's own `x64quantprecision` fails where two layers share a tensor.
    """
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.INT8:
            tensor.CopyFrom(from_array(_read_bytes(tensor, weights) ^ 128, tensor.name))
    model.graph.ClearField("value_info")  # It repeats the tensors' types.


def _read_bytes(tensor: onnx.TensorProto, weights: Path) -> np.ndarray:
    """onnx's own reader refuses a file that is a link, whether symbolic or hard."""
    if not uses_external_data(tensor):
        return to_array(tensor).view(np.uint8)
    place, shape = ExternalDataInfo(tensor), tuple(tensor.dims)
    return np.fromfile(weights, np.uint8, math.prod(shape), offset=place.offset or 0).reshape(shape)


def _point_at(model: onnx.ModelProto, weights: Path) -> None:
    for tensor in model.graph.initializer:
        for entry in tensor.external_data:
            if entry.key == "location":
                entry.value = weights.name


def _keep_last_output(graph: onnx.GraphProto) -> None:
    """Drops the layers above the lower states, which ONNX Runtime would run even if nobody asked for their output."""
    del graph.output[:-1]
    needed = {graph.output[0].name}
    for index in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[index].output):
            del graph.node[index]
        else:
            needed.update(graph.node[index].input)
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in needed:
            del graph.initializer[index]
