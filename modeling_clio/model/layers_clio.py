"""Parts of any Hugging Face encoder, as encoders. They share its weights, and leave it safe for other threads."""

from collections.abc import Callable
from copy import copy
from typing import Any

from torch import Tensor, nn


def _with_layers(module: nn.Module, change: Callable[[nn.ModuleList], nn.Module]) -> Any:
    if isinstance(module, nn.ModuleList):
        return change(module)
    shallow = copy(module)
    shallow._modules = {name: child and _with_layers(child, change) for name, child in module._modules.items()}
    return shallow


def lower_layers(encoder: nn.Module, depth: int) -> Any:
    """The same encoder, stopping after `depth` layers."""
    return _with_layers(encoder, lambda layers: layers[:depth])


def intercepted(encoder: nn.Module, depth: int, change: Callable[[Tensor], Tensor | None], skip: bool = False) -> Any:
    """The same encoder, where `change` sees the states after `depth` layers, and may give others in their place.

    With `skip`, those layers do not run. `output_hidden_states` would leave hooks behind, which cannot be pickled.
    """

    def hook(_: nn.Module, given: tuple[Any, ...]) -> Any:
        states = change(given[0])
        return None if states is None else (states, *given[1:])

    def with_hook(layers: nn.ModuleList) -> nn.Module:
        if depth >= len(layers):
            return layers
        layer = copy(layers[depth])
        layer._forward_pre_hooks = layer._forward_pre_hooks.copy()  # type: ignore[attr-defined]
        layer.register_forward_pre_hook(hook)
        return nn.ModuleList([*(() if skip else layers[:depth]), layer, *layers[depth + 1 :]])

    return _with_layers(encoder, with_hook)
