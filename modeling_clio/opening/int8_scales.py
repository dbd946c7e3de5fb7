"""How a linear layer's inputs are evened out before they are rounded to 8 bits."""

from typing import Any

import torch
from torch import Tensor, nn

LARGEST_WEIGHT = 127
_PROBE_LENGTH = 128
_PROBE_VOCABULARY = 5000


def balancing_scales(weight: Tensor, input_peaks: Tensor) -> Tensor:
    """Shares each input channel's range equally between activations and weights (SmoothQuant, Xiao et al., 2023)."""
    # Each output has a scale of its own, so a weight is large only against that output's largest.
    weight_peaks = (weight.abs() / weight.abs().amax(1, keepdim=True).clamp(min=1e-8)).amax(0)
    return (input_peaks.clamp(min=1e-2) / weight_peaks.clamp(min=1e-2)).sqrt()


def probe_of(encoder: Any) -> Tensor:
    """Which channels are huge hardly depends on the text, so random wordpieces reveal them."""
    length = min(_PROBE_LENGTH, getattr(encoder.config, "max_position_embeddings", 512) // 2)
    vocabulary = min(_PROBE_VOCABULARY, encoder.config.vocab_size)
    return torch.randint(vocabulary, (1, length), generator=torch.Generator().manual_seed(0))


def input_peaks(encoder: nn.Module, input_ids: Tensor) -> dict[str, Tensor]:
    """For each linear layer, the largest magnitude in each channel of its input."""
    names = {module: name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    peaks = {}

    def note(layer: Any, inputs: tuple[Tensor, ...]) -> None:
        peaks[names[layer]] = inputs[0].abs().reshape(-1, layer.in_features).amax(0)

    hooks = [layer.register_forward_pre_hook(note) for layer in names]
    encoder(input_ids=input_ids)
    for hook in hooks:
        hook.remove()
    return peaks
