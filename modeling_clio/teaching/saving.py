"""Writes a taught model. On a shipped one, that is only the reader and its lessons, which belong together."""

import json
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from safetensors.torch import save

from ..errors import ClioError
from ..formats.files import PathLike, atomic_folder
from ..opening.loading import load_model, load_processor
from ..opening.locating import LESSONS_FILE, READER_FILE, ModelName, locate_model, read_json, shipped_name
from ..publishing.origins import remove_local_paths
from ..publishing.staging import LITTER

_NOTE = "lesson.json"


class _OnlyCheckingError(Exception):
    pass


def check_output(output: PathLike) -> None:
    """Before the work, and with all the checks that saving makes."""
    with suppress(_OnlyCheckingError), atomic_folder(output, check=_refuse_loss):
        raise _OnlyCheckingError


def digest_of_text(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def texts_taught(model: ModelName) -> set[str]:
    """Their digests. A later lesson is not tested on these."""
    note = locate_model(model) / _NOTE
    return set(read_json(note).get("texts", ())) if note.is_file() else set()


def _refuse_loss(output: PathLike) -> None:
    """Only an earlier taught model gives way, and only if nothing was added to it."""
    folder = Path(output)
    own = read_json(folder / _NOTE).get("files", []) if (folder / _NOTE).is_file() else []
    if folder.exists() and not (folder.is_dir() and all(file.name in (*own, *LITTER) for file in folder.iterdir())):
        raise ClioError(f"{output} holds something other than a taught model; name a new or empty folder")


def save_taught(taught: Any, start: ModelName, output: PathLike, report: dict[str, Any], texts: set[str]) -> None:
    source = locate_model(start)
    config = read_json(source / "config.json")
    changes = {
        "taught_types": taught.config.taught_types,
        "taught_threshold": taught.config.taught_threshold,
        "taught_on": (shipped_name(start) or config.get("taught_on")) if (source / READER_FILE).is_file() else None,
        "training_report": (config.get("training_report") or {}) | {"lesson": report},
    }
    with atomic_folder(output, check=_refuse_loss) as folder:
        if changes["taught_on"]:
            weights = taught.lessons.state_dict(prefix="lessons.")
            (folder / LESSONS_FILE).write_bytes(save({name: weight.cpu() for name, weight in weights.items()}))
            (folder / "config.json").write_text(json.dumps(config | changes, indent=1), encoding="utf-8")
            shutil.copyfile(source / READER_FILE, folder / READER_FILE)
        else:
            whole = load_model(source)
            whole.config.update(changes)
            whole.lessons = taught.lessons
            whole.save_pretrained(folder)
            load_processor(source).save_pretrained(folder)
            remove_local_paths(folder)
        files = [_NOTE, *(file.name for file in folder.iterdir())]
        note = {"files": sorted(files), "texts": sorted(texts)}
        (folder / _NOTE).write_text(json.dumps(note, indent=1), encoding="utf-8")
