"""Word documents and workbooks are zip archives, whose size is checked before a library unpacks them."""

import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from ..files import NotReadableError
from ..limits import unpacked_limit

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def check_size(file: BinaryIO, path: Path, most: int, kind: str) -> int:
    """The bytes that the archive's packed parts take. Pictures are stored as they are, and never parsed."""
    limit = min(most, unpacked_limit(path.stat().st_size))
    with zipfile.ZipFile(file) as archive:
        size = sum(part.file_size for part in archive.infolist() if part.file_size > 2 * part.compress_size)
    if size > limit:
        raise NotReadableError(path, None, f"is a {kind} that unpacks to more than the limit of {limit:,} bytes")
    return size
