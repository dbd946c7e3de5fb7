"""What takes a noticeable time to make at each start, kept in the Hugging Face cache. It may be deleted at any time."""

import json
import logging
import shutil
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from huggingface_hub import cached_assets_path

from ..formats.files import atomic_folder

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


def cached(kind: str, key: object, write: Callable[[Path], object], read: Callable[[Path], Value]) -> Value | None:
    """Reads the folder that `write` filled for this `key`, now or earlier. None where the cache is of no use."""
    folder = None
    try:
        folder = cached_assets_path("modeling_clio", namespace=kind) / sha256(json.dumps(key).encode()).hexdigest()
        if not folder.is_dir():
            with atomic_folder(folder) as staged:
                write(staged)
        return read(folder)
    except Exception:  # Each library has its own errors for a full disk or a damaged file. The caller can do without.
        logger.debug("passing over the cache %s", folder, exc_info=True)
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        return None
