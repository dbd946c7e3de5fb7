"""Saves, finds and restores training checkpoints. Each one is also a whole model that `from_pretrained` opens."""

import json
import logging
import shutil
import zipfile
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from transformers.trainer import TRAINER_STATE_NAME

from ..errors import ClioError, explaining
from ..formats.files import atomic_folder
from ..model.configuration_clio import ClioConfig
from ..model.modeling_clio import ClioForEventExtraction
from ..model.processing_clio import ClioProcessor
from ..opening.adapters import has_adapter, merged_weights, save_adapter, trainable_weights
from ..opening.locating import ADAPTER_FILE

logger = logging.getLogger(__name__)

# What can differ between two runs whose weights have the same names and shapes.
_SETTINGS_TO_MATCH = (
    "event_types",
    "event_roles",
    "role_rules",
    "graph_shape",
    "lora_rank",
    "lora_alpha",
    "norm_weighting",
    "trigger_weighting",
    "marks_triggers",
)


def save_model_folder(model: ClioForEventExtraction, processor: ClioProcessor, folder: Path) -> None:
    """Files are written aside first, so a full disk cannot damage a model that is already there."""
    with explaining(f"write {folder}", SafetensorError), atomic_folder(folder, completed_by="config.json") as staged:
        model.save_pretrained(staged, state_dict=merged_weights(model))
        processor.save_pretrained(staged)
        if has_adapter(model):
            save_adapter(model, staged)
        else:
            (folder / ADAPTER_FILE).unlink(missing_ok=True)
        for weights in staged.glob("*.safetensors"):
            shutil.copymode(staged / "config.json", weights)  # safetensors writes for the owner alone.


def whole_checkpoints(output_dir: str | Path) -> list[Path]:
    """Oldest first. One that was cut short is passed over, with a warning."""
    steps = {folder: folder.name.removeprefix("checkpoint-") for folder in Path(output_dir).glob("checkpoint-*/")}
    whole = []
    for folder in sorted((folder for folder in steps if steps[folder].isdecimal()), key=lambda one: int(steps[one])):
        if damage := find_damage(folder):
            logger.warning("passing over %s: %s", folder, damage)
        else:
            whole.append(folder)
    return whole


def find_damage(checkpoint: Path) -> str | None:
    """The trainer's state is written last. Each kind of file shows by itself whether it has its end."""
    if not (checkpoint / TRAINER_STATE_NAME).is_file():
        return f"it has no {TRAINER_STATE_NAME}"
    for file in sorted(checkpoint.iterdir()):
        try:
            if file.suffix == ".json":
                json.loads(file.read_bytes())
            elif file.suffix == ".safetensors":
                safe_open(file, "pt")
            elif file.suffix in (".pt", ".pth"):
                zipfile.ZipFile(file).close()
        except (ValueError, SafetensorError, zipfile.BadZipFile):
            return f"its {file.name} is cut short"
    return None


@torch.no_grad()
def restore(model: ClioForEventExtraction, *checkpoints: Path) -> None:
    """Sets the trainable weights to their mean over the checkpoints, and the thresholds to the last one's."""
    weights = trainable_weights(model)
    for count, folder in enumerate(checkpoints):
        config = ClioConfig.from_pretrained(folder)
        file = folder / (ADAPTER_FILE if has_adapter(model) else "model.safetensors")
        with explaining(f"read {file}", SafetensorError):
            saved = load_file(file) if file.is_file() else {}
        fits = all(name in saved and saved[name].shape == weight.shape for name, weight in weights.items())
        if not fits or any(getattr(config, name) != getattr(model.config, name) for name in _SETTINGS_TO_MATCH):
            raise ClioError(f"{folder} comes from a run with another model or schema")
        for name, weight in weights.items():
            value = saved[name].to(weight.device)
            weight.copy_(weight.lerp(value, 1 / (count + 1)) if count else value)
        model.config.event_threshold = config.event_threshold
        model.config.argument_threshold = config.argument_threshold
        model.config.schema_thresholds = config.schema_thresholds
