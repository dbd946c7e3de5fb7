"""Text files, one document each."""

from pathlib import Path

from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS
from ..files import open_text
from .items import InputOptions, Items, Warn, whole_file


def read_text(path: Path, options: InputOptions, warn: Warn) -> Items:
    with open_text(path, options.encoding) as file:
        yield whole_file(path, file.read(MAX_DOCUMENT_CHARACTERS + 1))
