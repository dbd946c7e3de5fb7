"""The GE'11 builder."""

from collections.abc import Iterator
from typing import Any

from modeling_clio.formats.files import PathLike
from modeling_clio.formats.tools.standoff import read_standoff
from modeling_clio.model.documents_clio import Document

from .builder import DocumentBuilder
from .sources import download, find_file, local_folder, split_stem

URL = "https://bionlp-st.dbcls.jp/GE/2011/downloads"


class Ge11(DocumentBuilder):
    """The GENIA task of BioNLP 2011 (Kim, Wang, Takagi and Yonezawa): nested events, with the proteins given.

    It is for non-profit research only, and so are systems trained on it.
    """

    def __init__(self, split: str, *, data_dir: PathLike | None = None, url: str = URL, **options: Any) -> None:
        stem = split_stem(split).replace("dev", "devel")
        release = f"BioNLP-ST_2011_genia_{stem}_data{'' if stem == 'test' else '_rev1'}"
        if folder := local_folder("ge11", data_dir):
            path = find_file(folder, [f"{release}.tar.gz", f"{stem}.tar.gz", release, stem])
        else:
            path = download(f"{url}/{release}.tar.gz", options.get("cache_dir"))
        super().__init__(path, split, **options)

    def read(self) -> Iterator[Document]:
        return read_standoff(self.path)
