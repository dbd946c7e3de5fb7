"""The files beside the weights: the card, and the endpoint's handler, server and container."""

import logging
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..formats.files import PathLike, atomic_output
from ..opening.locating import read_json
from .card import THIS_FOLDER, model_card
from .stamps import is_users_own, stamped

logger = logging.getLogger(__name__)

CARD_FILE = "README.md"
ENDPOINT_FILES = ("handler.py", "server.py", "requirements.txt", "Dockerfile")


def write_hub_files(
    folder: PathLike, extract: Any = None, *, location: str = THIS_FOLDER, shipped: str | None = None
) -> None:
    """Writes them into a saved model's folder. One that a user wrote or edited is kept, with a warning.

    The other arguments are those of `model_card`.
    """
    config = read_json(Path(folder, "config.json"))
    texts = {CARD_FILE: model_card(config, extract, location=location, shipped=shipped)}
    for name in ENDPOINT_FILES:
        template = files(__package__) / "templates" / name
        texts[name] = stamped(template.read_text(encoding="utf-8"), Path(name).suffix)
    for name, text in texts.items():
        path = Path(folder, name)
        if is_users_own(path):
            logger.warning("kept %s, which you wrote or edited; delete it to have it generated for this model", path)
            continue
        with atomic_output(path) as file:
            file.write(text)
