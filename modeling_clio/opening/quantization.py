"""Turns a torch encoder into an int8 ONNX graph.

Plain dynamic quantization gives all of a layer's input one scale, which a few huge activations then use up. Each layer
here evens them out first, in a way that changes nothing in exact arithmetic.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from ..model.reader_clio import Reader

_LARGEST_WEIGHT = 127
_PROBE_LENGTH = 128
_PROBE_VOCABULARY = 5000


def _balancing_scales(weight: Tensor, input_peaks: Tensor) -> Tensor:
    """Shares each input channel's range equally between activations and weights (SmoothQuant, Xiao et al., 2023)."""
    # Each output has a scale of its own, so a weight is large only against that output's largest.
    weight_peaks = (weight.abs() / weight.abs().amax(1, keepdim=True).clamp(min=1e-8)).amax(0)
    return (input_peaks.clamp(min=1e-2) / weight_peaks.clamp(min=1e-2)).sqrt()


def as_int8(weight: Tensor) -> tuple[Tensor, Tensor]:
    """A matrix [inputs, outputs] as bytes, and each output's scale."""
    # Without VNNI, x86 adds the products of two neighbouring weights in 16 bits, so their sum must fit a byte too.
    pairs = weight[: len(weight) // 2 * 2].unflatten(0, (-1, 2)).sum(1)
    scales = torch.cat([weight, pairs]).abs().amax(0).clamp(min=1e-8) / _LARGEST_WEIGHT
    return (weight / scales).round().to(torch.int8).contiguous(), scales


class Int8Linear(nn.Module):
    """A linear layer that exists only to be exported, as ONNX Runtime's `DynamicQuantizeMatMul`."""

    weight: Tensor
    weight_scales: Tensor
    zero_point: Tensor
    bias: Tensor
    channel_scales: Tensor

    def __init__(self, layer: nn.Linear, input_peaks: Tensor) -> None:
        super().__init__()
        # The feed-forward block's narrowing layer has its outliers in a few tokens; the others, in a few channels.
        self.scales_tokens = layer.in_features > layer.out_features
        channels = torch.ones_like(input_peaks) if self.scales_tokens else _balancing_scales(layer.weight, input_peaks)
        weight, scales = as_int8(layer.weight.T * channels[:, None])
        self.register_buffer("weight", weight)
        self.register_buffer("weight_scales", scales)
        self.register_buffer("zero_point", torch.zeros_like(scales, dtype=torch.int8))
        self.register_buffer("bias", torch.zeros_like(scales) if layer.bias is None else layer.bias.detach())
        self.register_buffer("channel_scales", 1 / channels)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.scales_tokens:
            return self._multiply(inputs * self.channel_scales, self.bias)
        peaks = inputs.amax(-1, keepdim=True).clamp(min=1.0)
        return self._multiply(inputs * peaks.reciprocal()) * peaks + self.bias

    def _multiply(self, inputs: Tensor, *bias: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.weight, self.weight_scales, self.zero_point, *bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.bias)),
            version=1,
        )


class _OneWindow(nn.Module):
    """A single window has no padding, so the graph needs no attention mask."""

    def __init__(self, network: nn.Module, depth: int | None) -> None:
        super().__init__()
        self.network, self.depth = network, depth

    def forward(self, input_ids: Tensor, token_type_ids: Tensor | None = None) -> tuple[Tensor, ...]:
        if isinstance(self.network, Reader):
            return tuple(self.network(input_ids, None, token_type_ids))
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        encoded = self.network(input_ids=input_ids, output_hidden_states=bool(self.depth), **segments)
        return (encoded[0], encoded.hidden_states[self.depth]) if self.depth else (encoded[0],)


@torch.no_grad()
def export_int8(network: Any, path: Path, *, segments: bool, depth: int | None = None) -> None:
    """Writes a graph from `input_ids` [1, length], and `token_type_ids` if `segments`, to the hidden states.

    `network` is an encoder or the reader. With a `depth`, the states after that many layers are a second output.
    """
    # The copy shares the weights, and leaves the caller's modules as they are.
    network = deepcopy(network, {id(tensor): tensor for tensor in chain(network.parameters(), network.buffers())})
    encoder: Any = network.encoder if isinstance(network, Reader) else network
    encoder.eval().set_attn_implementation("eager")
    length = min(_PROBE_LENGTH, getattr(encoder.config, "max_position_embeddings", 512) // 2)
    # Which channels are huge hardly depends on the text, so random wordpieces reveal them.
    vocabulary = min(_PROBE_VOCABULARY, encoder.config.vocab_size)
    probe = torch.randint(vocabulary, (1, length), generator=torch.Generator().manual_seed(0))
    for name, peaks in _input_peaks(encoder, probe).items():
        encoder.set_submodule(name, Int8Linear(encoder.get_submodule(name), peaks))

    inputs = {"input_ids": probe, **({"token_type_ids": torch.zeros_like(probe)} if segments else {})}
    with _quiet_exporter():
        program: Any = torch.onnx.export(
            _OneWindow(network, depth).eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=["hidden_states"] if depth is None else ["hidden_states", "lower_states"],
            dynamic_shapes=tuple({1: torch.export.Dim.DYNAMIC} for _ in inputs),
            opset_version=20,
            verbose=False,
        )
    ClearMetadataAndDocStringPass()(program.model)  # Its stack traces name local paths.
    program.save(path, external_data=True)  # Weights in a file of their own are mapped into memory, not read.


def _input_peaks(encoder: nn.Module, input_ids: Tensor) -> dict[str, Tensor]:
    """For each linear layer, the largest magnitude in each channel of its input."""
    names = {module: name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    peaks = {}

    def record(layer: Any, inputs: tuple[Tensor, ...]) -> None:
        peaks[names[layer]] = inputs[0].abs().reshape(-1, layer.in_features).amax(0)

    for layer in names:
        layer.register_forward_pre_hook(record)
    encoder(input_ids=input_ids)
    return peaks


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    """The exporter warns about torchvision and about torch's own internals, which no user can act on."""
    exporter_log = logging.getLogger("torch.onnx")
    level = exporter_log.level
    exporter_log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        exporter_log.setLevel(level)
