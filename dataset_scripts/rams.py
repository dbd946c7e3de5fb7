"""The RAMS builder."""

import logging
from collections.abc import Iterator
from typing import Any

from modeling_clio.formats.files import PathLike
from modeling_clio.model.documents_clio import Document

from .builder import DocumentBuilder
from .rams_reader import read_rams
from .sources import download, find_file, local_folder, split_stem

logger = logging.getLogger(__name__)

URL = "https://nlp.jhu.edu/rams/RAMS_1.0c.tar.gz"
TRAIN_SAMPLE = "train_sample.jsonlines"


class Rams(DocumentBuilder):
    """RAMS (Ebner, Xia, Culkin, Rawlins and Van Durme, ACL 2020): passages of news with one labelled event each."""

    def __init__(self, split: str, *, data_dir: PathLike | None = None, url: str = URL, **options: Any) -> None:
        names = [f"{split_stem(split)}.jsonlines", *([TRAIN_SAMPLE] if split == "train" else [])]
        path = find_file(local_folder("rams", data_dir) or download(url, options.get("cache_dir")), names)
        if path.name == TRAIN_SAMPLE:
            logger.warning("%s is only a sample of RAMS train; scores are not comparable with published ones", path)
        super().__init__(path, split, **options)

    def read(self) -> Iterator[Document]:
        return read_rams(self.path)
