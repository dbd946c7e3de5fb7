"""Trains an encoder's upper layers alone, on the stored vectors of the lower ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from ..errors import ClioError
from ..model.layers_clio import intercepted, lower_layers
from .stored_vectors import StoredVectors


@contextmanager
def frozen_layers(encoder: Any, depth: int, folder: str | None) -> Iterator[None]:
    """Freezes the embeddings and `depth` layers, which meanwhile run only for a window that they have not seen."""
    if not depth:
        yield
        return
    if depth >= (layers := encoder.config.num_hidden_layers):
        raise ClioError(f"frozen_layers is {depth}, and must leave one of the encoder's {layers} layers to train")
    _check_splits(encoder, depth)
    stored = StoredVectors(lower_layers(encoder, depth).requires_grad_(False), folder)
    encoder.forward = lambda **inputs: _run_above(encoder, depth, stored(**inputs)[0], inputs)
    try:
        yield
    finally:
        del encoder.forward


def _run_above(encoder: Any, depth: int, states: Tensor, inputs: dict[str, Tensor]) -> Any:
    return type(encoder).forward(intercepted(encoder, depth, lambda _: states, skip=True), **inputs)


@torch.no_grad()
def _check_splits(encoder: Any, depth: int) -> None:
    """Some encoders share their layers, or normalise after the last. In two halves they would be another model."""
    inputs = {"input_ids": torch.arange(4, 8, device=encoder.device)[None]}
    whole = encoder.eval()(**inputs)[0]
    try:
        lower = lower_layers(encoder, depth)(**inputs)[0]
        # The upper half must give the whole's result from the lower half's states, and from no others.
        same = [torch.allclose(_run_above(encoder, depth, one, inputs)[0], whole, atol=1e-3) for one in (lower, -lower)]
    except IndexError:
        same = []
    if same != [True, False]:
        raise ClioError(f"frozen_layers cannot split an encoder of the kind {encoder.config.model_type}; leave it at 0")
