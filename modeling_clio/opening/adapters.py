"""LoRA on the encoder. An adapter file holds all that a run trains when it leaves some of the encoder as it is."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..errors import ClioError, explaining
from ..model.layers_clio import lower_layers
from ..model.modeling_clio import ClioForEventExtraction
from .locating import ADAPTER_FILE, PART_FILES

_TUNERS = "_lora_tuners"
READER_ENCODER = "reader.encoder"


def add_adapter(model: ClioForEventExtraction, part: str = "encoder") -> None:
    """Freezes an encoder, the model's own or the reader's, and adds LoRA to each linear layer that may learn."""
    from peft import LoraConfig, LoraModel  # slow to import

    config, is_reader = model.config, part == READER_ENCODER
    encoder: Any = model.get_submodule(part)
    frozen = dict(lower_layers(encoder, config.reader_frozen_layers).named_modules()) if is_reader else {}
    layers = [name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)]
    layers = [name for name in layers if name not in frozen]
    alpha: Any  # peft only divides it by the rank, though it declares an int.
    rank, alpha = (config.reader_rank, config.reader_alpha) if is_reader else (config.lora_rank, config.lora_alpha)
    lora = LoraConfig(r=rank, lora_alpha=alpha, target_modules=layers)
    # It changes the encoder in place. As a submodule, it would list each weight a second time.
    vars(model).setdefault(_TUNERS, {})[part] = LoraModel(encoder, lora, "default")


def has_adapter(model: ClioForEventExtraction) -> bool:
    return not all(weight.requires_grad for weight in model.encoder.parameters())


def trainable_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def save_adapter(model: nn.Module, folder: Path) -> None:
    save_file(trainable_weights(model), folder / ADAPTER_FILE)


def load_adapter(model: nn.Module, folder: Path) -> None:
    weights: dict[str, Tensor] = {}
    for file in filter(Path.is_file, map(folder.joinpath, PART_FILES)):
        with explaining(f"read {file}", SafetensorError):
            weights |= load_file(file)
    if weights.keys() != trainable_weights(model).keys():
        raise ClioError(f"{folder / ADAPTER_FILE} does not fit this model's encoder and heads")
    model.load_state_dict(weights, strict=False)


def merged_weights(model: ClioForEventExtraction) -> dict[str, Tensor]:
    """The weights of the same model without an adapter. The model itself is left as it is, to train on."""
    weights = model.state_dict()
    for part, tuner in vars(model).get(_TUNERS, {}).items():
        others = {name: weight for name, weight in weights.items() if not name.startswith(f"{part}.")}
        weights = others | deepcopy(tuner).merge_and_unload().state_dict(prefix=f"{part}.")
    return weights


def merge_adapter(model: ClioForEventExtraction) -> None:
    """Folds the adapters into their encoders, in place."""
    for part, tuner in vars(model).pop(_TUNERS).items():
        tuner.merge_and_unload()
        model.get_submodule(part).requires_grad_(True)
