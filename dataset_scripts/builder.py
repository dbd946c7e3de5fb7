"""What the builders share: the columns, a cache that follows the file, and errors that name the line."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import datasets
import pyarrow
from datasets import Features, List, Value
from datasets.exceptions import DatasetGenerationError

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.files import PathLike
from modeling_clio.formats.outputs.arrow import arrow_type
from modeling_clio.model.documents_clio import Document

from .sources import digest

_DOCUMENT = Features.from_arrow_schema(pyarrow.schema(arrow_type(Document)))
# Columns are fixed, and a user's further fields are not. `record` is the whole document as JSON.
FEATURES = Features({**_DOCUMENT, "record": Value("string")})


class DocumentBuilder(datasets.GeneratorBasedBuilder):
    """Builds one split from one file, so that no split is read or downloaded unless it is asked for."""

    VERSION = datasets.Version("1.0.0")

    def __init__(self, path: PathLike, split: str, *, options: object = None, **builder_options: Any) -> None:
        self.path, self.split = path, split
        super().__init__(config_id=f"{split}-{digest(path, options)}", **builder_options)

    @abstractmethod
    def read(self) -> Iterator[Document]:
        """The checked documents of `self.path`."""

    def build(self) -> datasets.Dataset:
        self.download_and_prepare()
        return self.as_dataset(split=self.split)

    def download_and_prepare(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().download_and_prepare(*args, **kwargs)
        except DatasetGenerationError as error:
            if isinstance(error.__cause__, ClioError | OSError):
                raise error.__cause__ from None
            raise

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(description=type(self).__doc__ or "", features=FEATURES)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name=self.split)]

    def _generate_examples(self, **kwargs: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
        index = None
        for index, document in enumerate(self.read()):
            yield index, {**_columns(document, _DOCUMENT), "record": json.dumps(document)}
        if index is None:
            raise InputError(self.path, None, "holds no documents")


def _columns(value: Any, feature: Any) -> Any:
    """The part of `value` that `feature` declares."""
    if value is None:
        return None
    if isinstance(feature, dict):
        return {name: _columns(value.get(name), part) for name, part in feature.items()}
    if isinstance(feature, List):
        return [_columns(element, feature.feature) for element in value]
    # Arrow cannot hold a lone surrogate. One "?" in its place keeps the offsets.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
