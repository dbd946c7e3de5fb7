"""LoRA on the encoder. An adapter file holds all that a run trains when it leaves some of the encoder as it is."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..errors import ClioError, explaining
from ..model.modeling_clio import ClioForEventExtraction

ADAPTER_FILE = "clio_adapter.safetensors"
# The starter's described head, which a second run trains on the first one's encoder.
DESCRIBED_FILE = "clio_described.safetensors"
_TUNER = "_lora_tuner"


def add_adapter(model: ClioForEventExtraction) -> None:
    """Freezes the encoder and adds LoRA, of the config's rank, to each of its linear layers."""
    from peft import LoraConfig, LoraModel  # slow to import

    layers = [name for name, module in model.encoder.named_modules() if isinstance(module, nn.Linear)]
    alpha: Any = model.config.lora_alpha  # peft only divides it by the rank, though it declares an int.
    lora = LoraConfig(r=model.config.lora_rank, lora_alpha=alpha, target_modules=layers)
    # It changes the encoder in place. As a submodule, it would list each weight a second time.
    vars(model)[_TUNER] = LoraModel(model.encoder, lora, "default")


def has_adapter(model: ClioForEventExtraction) -> bool:
    return not all(weight.requires_grad for weight in model.encoder.parameters())


def trainable_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def save_adapter(model: nn.Module, folder: Path) -> None:
    save_file(trainable_weights(model), folder / ADAPTER_FILE)


def load_adapter(model: nn.Module, folder: Path) -> None:
    weights: dict[str, Tensor] = {}
    for file in filter(Path.is_file, (folder / ADAPTER_FILE, folder / DESCRIBED_FILE)):
        with explaining(f"read {file}", SafetensorError):
            weights |= load_file(file)
    if weights.keys() != trainable_weights(model).keys():
        raise ClioError(f"{folder / ADAPTER_FILE} does not fit this model's encoder and heads")
    model.load_state_dict(weights, strict=False)


def merged_weights(model: ClioForEventExtraction) -> dict[str, Tensor]:
    """The weights of the same model without an adapter. The model itself is left as it is, to train on."""
    if _TUNER not in vars(model):
        return model.state_dict()
    heads = {name: weight for name, weight in model.state_dict().items() if not name.startswith("encoder.")}
    return heads | deepcopy(vars(model)[_TUNER]).merge_and_unload().state_dict(prefix="encoder.")


def merge_adapter(model: ClioForEventExtraction) -> None:
    """Folds the adapter into the encoder, in place."""
    vars(model).pop(_TUNER).merge_and_unload()
    model.encoder.requires_grad_(True)
