"""Real documents that a language model labelled as tables. The labels are offsets, and the text is its sources'."""

import json
import logging
import lzma
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from modeling_clio.errors import ClioError
from modeling_clio.formats.files import PathLike

from .public_files import present_folder
from .real_text_sources import SOURCES
from .releases import read_lines

logger = logging.getLogger(__name__)

REAL_TEXT = "real_text"
_LABELS = Path(__file__).with_name("model_labelled") / "tables.jsonl.xz"


def load_labelled_tables(split: str, data_dir: PathLike | None = None) -> list[Any]:
    """Documents with `tables`, of the `train` or the `validation` split.

    The texts come from `data_dir`, else from `$CLIO_DATA/real_text`, else from their public sources.
    """
    with lzma.open(_LABELS, "rt", encoding="utf-8") as lines:
        labelled = [one for one in map(json.loads, lines) if one["split"] == split]
    if not labelled:
        raise ClioError(f"the split of {REAL_TEXT} must be train or validation, not {split!r}")
    folder = present_folder(REAL_TEXT, data_dir)

    @cache
    def texts(source: str) -> dict[str, str]:
        if folder and (ready := folder / f"{source}.jsonl.gz").is_file():
            return {one["id"]: one["text"] for one in read_lines(ready, ("id", "text"))}
        ids = {part for one in labelled if one["source"] == source for part in one["parts"]}
        return dict(SOURCES[source](ids, folder))

    documents = []
    for one in labelled:
        text = "\n\n".join(texts(one["source"]).get(part, "") for part in one["parts"])
        if crc32(text.encode()) == one["crc32"]:
            documents.append({"id": " + ".join(one["parts"]), "text": text, "events": [], "tables": one["tables"]})
    if lost := len(labelled) - len(documents):
        logger.warning("%d documents of %s are missing, or are not the text that was labelled", lost, REAL_TEXT)
    return documents
