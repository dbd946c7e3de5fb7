"""Runs an encoder's frozen linear layers in int8 while its adapter trains. With VNNI that is half again as quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..opening.int8_scales import LARGEST_WEIGHT, balancing_scales, input_peaks, probe_of


def _by_rows(values: Tensor) -> tuple[Tensor, Tensor]:
    scales = values.abs().amax(-1, keepdim=True).float().clamp(min=1e-20) / LARGEST_WEIGHT
    return (values / scales).round_().to(torch.int8), scales


def _multiply(values: Tensor, weight: tuple[Tensor, Tensor]) -> Tensor:
    rows, scales = _by_rows(values.flatten(0, -2))
    return torch._int_mm(rows, weight[0].T).mul(scales).mul_(weight[1].T).unflatten(0, values.shape[:-1])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, channels: Tensor, bias: Tensor, weight: Any, transposed: Any) -> Tensor:
        context.transposed = transposed
        return _multiply(inputs / channels, weight).add_(bias).bfloat16()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return _multiply(gradient, context.transposed), None, None, None, None


def _forward(constants: tuple[Any, ...], inputs: Tensor) -> Tensor:
    return _Product.apply(inputs, *constants)


@contextmanager
def int8_layers(encoder: Any) -> Iterator[None]:
    with torch.no_grad():
        peaks = {
            encoder.get_submodule(name): own for name, own in input_peaks(encoder.eval(), probe_of(encoder)).items()
        }
        layers: list[nn.Linear] = [
            layer for layer in peaks if not layer.weight.requires_grad and layer.bias is not None
        ]
        for layer in layers:
            channels = balancing_scales(layer.weight, peaks[layer])
            weights = _by_rows(layer.weight * channels), _by_rows(layer.weight.T.contiguous())
            vars(layer)["forward"] = partial(_forward, (channels, layer.bias, *weights))
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward
