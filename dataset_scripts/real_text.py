"""Real documents that a language model labelled as tables. The labels are offsets, and the text is its sources'."""

import gzip
import json
import logging
import lzma
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from modeling_clio.errors import ClioError
from modeling_clio.formats.files import PathLike

from .sources import find_file, local_folder

logger = logging.getLogger(__name__)

REAL_TEXT = "real_text"
_LABELS = Path(__file__).with_name("model_labelled") / "tables.jsonl.xz"


def load_labelled_tables(split: str, data_dir: PathLike | None = None) -> list[Any]:
    """Documents with `tables`. Training has no type on the subjects of the `validation` split."""
    if (folder := local_folder(REAL_TEXT, data_dir)) is None:
        raise ClioError(f"{REAL_TEXT} needs its texts: name their folder with --data_dir or CLIO_DATA")

    @cache
    def texts(source: str) -> dict[str, str]:
        with gzip.open(find_file(folder, [f"{source}.jsonl.gz"]), "rt", encoding="utf-8") as lines:
            return {one["id"]: one["text"] for one in map(json.loads, lines)}

    with lzma.open(_LABELS, "rt", encoding="utf-8") as lines:
        labelled = [one for one in map(json.loads, lines) if one["split"] == split]
    documents = []
    for one in labelled:
        text = "\n\n".join(texts(one["source"]).get(part, "") for part in one["parts"])
        if crc32(text.encode()) == one["crc32"]:
            documents.append({"id": " + ".join(one["parts"]), "text": text, "events": [], "tables": one["tables"]})
    if lost := len(labelled) - len(documents):
        logger.warning("%d documents of %s are missing, or are not the text that was labelled", lost, REAL_TEXT)
    return documents
