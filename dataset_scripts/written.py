"""The builder for the passages that were written for this project."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.files import PathLike
from modeling_clio.model.documents_clio import Document

from .builder import DocumentBuilder
from .written_markup import read_passages

FILES = {"train": ("paragraphs", "sentences"), "validation": ("held_out",)}


class Written(DocumentBuilder):
    """Passages, each with its own schema. A language model wrote and labelled them, and no person checked."""

    def __init__(self, split: str, *, data_dir: PathLike | None = None, **options: Any) -> None:
        if split not in FILES:
            raise ClioError(f"the written passages have the splits {' and '.join(FILES)}, not {split!r}")
        super().__init__(Path(__file__).with_name("model_labelled"), split, **options)

    def read(self) -> Iterator[Document]:
        for part in FILES[self.split]:
            path = Path(self.path, f"{part}.txt.xz")
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                for line, passage in read_passages(lines):
                    if isinstance(passage, ValueError):
                        raise InputError(path, line, str(passage))
                    yield {"id": f"{part}-{line}", "part": part, **passage}  # type: ignore[typeddict-item]
