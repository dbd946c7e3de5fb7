"""Labelled documents as datasets or plain lists."""

import json

from datasets import Dataset

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.files import PathLike
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.model.documents_clio import Document, Schema

from .ge11 import Ge11
from .maven import Maven
from .meantime import Meantime
from .propbank import PropBank
from .rams import Rams
from .releases import ReleaseBuilder
from .wikievents import WikiEvents
from .written import Written

CORPORA: dict[str, type[WikiEvents | Rams | Ge11 | ReleaseBuilder | Written]] = {
    "wikievents": WikiEvents,
    "rams": Rams,
    "ge11": Ge11,
    "maven": Maven,
    "propbank": PropBank,
    "meantime": Meantime,
    "written": Written,
}


def load_dataset(corpus: str, split: str, *, data_dir: PathLike | None = None) -> Dataset:
    """One split of a corpus: from `data_dir`, else from `$CLIO_DATA/<corpus>`, else from the official download."""
    if corpus not in CORPORA:
        raise ClioError(f"the corpus must be one of {', '.join(CORPORA)}, not {corpus!r}")
    return CORPORA[corpus](split, data_dir=data_dir).build()


def load_documents(corpus: str, split: str, *, data_dir: PathLike | None = None) -> list[Document]:
    """The same, as a list of whole documents."""
    return [json.loads(whole) for whole in load_dataset(corpus, split, data_dir=data_dir)["record"]]


def load_file(path: PathLike, *, schema: Schema | None = None, encoding: str = "utf-8-sig") -> list[Document]:
    """A labelled JSON Lines file, read directly: a builder would leave a copy of private text in the cache."""
    documents = list(read_documents(path, encoding=encoding, schema=schema))
    if not documents:
        raise InputError(path, None, "holds no documents")
    return documents
