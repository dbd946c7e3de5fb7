"""The WikiEvents builder."""

from collections.abc import Iterator
from typing import Any

from modeling_clio.formats.files import PathLike
from modeling_clio.model.documents_clio import Document

from .builder import DocumentBuilder
from .sources import download, find_file, local_folder, split_stem
from .wikievents_reader import read_wikievents

URL = "https://gen-arg-data.s3.us-east-2.amazonaws.com/wikievents/data"


class WikiEvents(DocumentBuilder):
    """WikiEvents (Li, Ji and Han, NAACL 2021): news articles with their events and arguments."""

    def __init__(self, split: str, *, data_dir: PathLike | None = None, url: str = URL, **options: Any) -> None:
        name = f"{split_stem(split)}.jsonl"
        folder = local_folder("wikievents", data_dir)
        path = find_file(folder, [name]) if folder else download(f"{url}/{name}", options.get("cache_dir"))
        super().__init__(path, split, **options)

    def read(self) -> Iterator[Document]:
        return read_wikievents(self.path)
