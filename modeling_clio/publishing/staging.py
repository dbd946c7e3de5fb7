"""Puts an export in place whole. It replaces an earlier export only if nothing in that would be lost."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import ClioError
from ..formats.files import PathLike, atomic_folder
from ..opening.locating import read_json

MANIFEST_FILE = ".clio_export.json"

# Left behind by merely using or looking at a folder.
LITTER = {"__pycache__", ".DS_Store"}


@contextmanager
def staged_export(output: PathLike) -> Iterator[Path]:
    """An empty folder that becomes `output` once the block has ended without an error."""
    with atomic_folder(output, check=_refuse_loss) as staged:
        yield staged
        manifest = {name: _digest(staged / name) for name in _files(staged)}
        (staged / MANIFEST_FILE).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _refuse_loss(output: PathLike) -> None:
    target = Path(output)
    written = read_json(target / MANIFEST_FILE) if (target / MANIFEST_FILE).is_file() else {}
    for name in _files(target):
        if name not in written or written[name] != _digest(target / name):
            why = "has changed since it was exported" if name in written else "is not part of an earlier export"
            raise ClioError(f"{Path(output, name)} {why} and would be lost; name a new or empty folder as the output")


def _files(folder: Path) -> Iterator[str]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if (path.is_symlink() or not path.is_dir()) and name != Path(MANIFEST_FILE) and LITTER.isdisjoint(name.parts):
            yield name.as_posix()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
