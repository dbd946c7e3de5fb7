"""The folder that `clio embed` writes and `--knowledge_graph` reads."""

import json
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from ..errors import ClioError, explaining
from ..model.version_clio import FORMAT_VERSION, check_format_version
from ..opening.locating import read_json

_NAMES, _TENSORS = "graph.json", "graph.safetensors"


class EmbeddedGraph(NamedTuple):
    concepts: list[list[str]]  # each row's id, then its names
    tensors: dict[str, Tensor]  # the buffers of `GraphLayer`


def save_embedded_graph(graph: EmbeddedGraph, figures: dict, folder: Path) -> None:
    content = {"format_version": FORMAT_VERSION, "figures": figures, "concepts": graph.concepts}
    (folder / _NAMES).write_text(json.dumps(content), encoding="ascii")
    (folder / _TENSORS).write_bytes(save(graph.tensors))


def load_embedded_graph(folder: Path) -> EmbeddedGraph:
    if not (folder / _NAMES).is_file():
        raise ClioError(
            f"{folder} has no {_NAMES}; `clio embed GRAPH --output FOLDER` makes a knowledge graph's folder"
        )
    content = read_json(folder / _NAMES)
    with explaining(f"read {folder}", SafetensorError, ValueError, KeyError):
        check_format_version(content["format_version"])
        graph = EmbeddedGraph(content["concepts"], load_file(folder / _TENSORS))
        if len(graph.concepts) != len(graph.tensors["concept_vectors"]):
            raise ValueError("its two files come from different graphs")
    return graph
