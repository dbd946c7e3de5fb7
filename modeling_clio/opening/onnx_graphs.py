"""Fits an exported graph to where its weights lie, and to the layers that a run reads."""

from pathlib import Path

import onnx


def fitted_graph(graph: Path, weights: Path, lower: bool) -> bytes:
    model = onnx.load(graph, load_external_data=False)
    _point_at(model, weights)
    if lower:
        _keep_last_output(model.graph)
    return model.SerializeToString()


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
