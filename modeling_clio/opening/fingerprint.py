"""A model by its content, so that a retrained folder is another model and a moved one is the same."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

# Weights, configs and vocabularies. Not the card, nor logs and outputs that users keep beside a model.
_PATTERNS = ("*.safetensors", "*.onnx", "*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model")


def model_files(folder: Path, patterns: Sequence[str] = _PATTERNS) -> list[Path]:
    return sorted({path for pattern in patterns for path in folder.glob(pattern)})


def model_digest(folder: Path, patterns: Sequence[str] = _PATTERNS) -> str:
    digest = hashlib.sha256()
    for path in model_files(folder, patterns):
        with path.open("rb") as file:
            digest.update(path.name.encode(errors="replace") + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
