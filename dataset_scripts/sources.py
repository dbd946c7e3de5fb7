"""Where a corpus's files are, and a digest that changes whenever what is built from them could."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from datasets import DownloadConfig, DownloadManager

from modeling_clio import formats
from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.files import PathLike

# The name of each split in `datasets`, and in the corpora's file names.
SPLIT_STEMS = {"train": "train", "validation": "dev", "test": "test"}


def split_stem(split: str) -> str:
    if split not in SPLIT_STEMS:
        raise ClioError(f"the split must be one of {', '.join(SPLIT_STEMS)}, not {split!r}")
    return SPLIT_STEMS[split]


def local_folder(corpus: str, data_dir: PathLike | None) -> Path | None:
    """`data_dir` or its subfolder of the corpus's name, else `$CLIO_DATA/<corpus>`, else None."""
    if data_dir is not None:
        folder = Path(data_dir).expanduser()
        return folder / corpus if (folder / corpus).is_dir() else folder
    root = os.environ.get("CLIO_DATA")
    return Path(root).expanduser() / corpus if root else None


def find_file(folder: Path, names: Sequence[str]) -> Path:
    """The first of `names` in the folder, or in a `data` folder of an unpacked release."""
    for name in names:
        for pattern in (name, f"data/{name}", f"*/data/{name}"):
            if matches := sorted(folder.glob(pattern)):
                return matches[0]
    raise InputError(folder, None, f"holds no {' or '.join(names)}" if folder.is_dir() else "no such folder")


def download(url: str, cache_dir: PathLike | None) -> Path:
    """The downloaded file, or the folder that an archive unpacks to. A later call uses the copy."""
    config = DownloadConfig(cache_dir=None if cache_dir is None else Path(cache_dir, "downloads"), use_etag=False)
    try:
        return Path(DownloadManager(download_config=config).download_and_extract(url))
    except Exception as error:  # Each transport under `datasets` has errors of its own.
        raise ClioError(
            f"cannot download {url} ({type(error).__name__}); fetch it yourself and name its folder with CLIO_DATA"
        ) from error


def digest(path: PathLike, options: object) -> str:
    """Covers the content, the options and the readers' code. The cache of `datasets` notices none of them by itself."""
    files = [file for file in Path(path).rglob("*") if file.is_file()] if Path(path).is_dir() else [Path(path)]
    if not files or not files[0].is_file():
        raise InputError(path, None, "is not a regular file" if Path(path).exists() else "no such file")
    readers = Path(formats.__file__).parent
    shared = [readers.parent / "model" / name for name in ("words_clio.py", "documents_clio.py")]
    code = [*readers.rglob("*.py"), *shared, *Path(__file__).parent.glob("*.py")]
    total = hashlib.sha256(json.dumps([options, sorted(file.name for file in files)]).encode())
    for source in [*sorted(files), *sorted(code)]:
        try:
            with source.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(source, None, f"cannot be read: {error.strerror}") from None
    return total.hexdigest()[:20]
