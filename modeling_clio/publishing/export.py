"""Writes a model as a folder that opens with transformers and torch alone."""

import logging
import shutil
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from ..errors import explaining
from ..formats.files import PathLike, refuse_overwrite
from ..opening.locating import ModelName, locate_model, shipped_name
from .card import THIS_FOLDER, location_line
from .hub_files import CARD_FILE, ENDPOINT_FILES, write_hub_files
from .origins import remove_local_paths
from .staging import staged_export
from .stamps import is_users_own

logger = logging.getLogger(__name__)


def export_model(model: ModelName, output: PathLike, *, onnx: bool = False, location: str = THIS_FOLDER) -> None:
    """Exports the starter (None), a folder or a Hub id. The code is this package's, never that of the source.

    Args:
        onnx: Also writes the encoder for the ONNX back end.
        location: What the card's usage snippet opens, such as the Hub id that the folder is meant for.
    """
    source = locate_model(model)
    refuse_overwrite(source, output)
    with staged_export(output) as folder:
        extract = _write_model(source, folder, onnx)
        write_hub_files(folder, extract, location=location, shipped=shipped_name(model))
        _carry_owners_files(source, folder, location)


def _write_model(source: Path, folder: Path, onnx: bool) -> Any:
    """Returns its pipeline."""
    from ..opening.loading import load_pipeline  # Only now, so that a bad output is refused without torch.

    extract = load_pipeline(source, backend="torch", device="cpu")
    with explaining("write the weights", SafetensorError):
        extract.save_pretrained(folder)
    remove_local_paths(folder)
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)  # safetensors writes for the owner alone.
    if onnx:
        from ..opening.onnx_files import write_onnx_graphs

        write_onnx_graphs(extract.model, folder)
    return extract


def _carry_owners_files(source: Path, folder: Path, location: str) -> None:
    """The licence and an edited card travel. A README without a card's metadata may be private notes, and does not."""
    for licence in source.glob("LICEN[CS]E*"):
        if licence.is_file():
            shutil.copyfile(licence, folder / licence.name)
    own = [name for name in (CARD_FILE, *ENDPOINT_FILES) if is_users_own(source / name)]
    if CARD_FILE in own:
        card = (source / CARD_FILE).read_bytes().removeprefix(b"\xef\xbb\xbf")
        if card.lstrip().startswith(b"---"):
            card = card.replace(location_line(THIS_FOLDER).encode(), location_line(location).encode())
            (folder / CARD_FILE).write_bytes(card)
            logger.info("Using the edited card %s", source / CARD_FILE)
            own.remove(CARD_FILE)
    for name in own:
        logger.warning("%s is not exported: a generated one takes its place", source / name)
