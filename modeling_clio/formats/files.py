"""Opening users' files, and writing so that a failure leaves what was there."""

import codecs
import errno
import gzip
import io
import os
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..errors import ClioError, InputError
from .limits import unpacked_limit
from .signatures import OPENING_BYTES, binary_kind

PathLike = str | os.PathLike[str]

_FORMAT_SUFFIXES = {
    *(".jsonl", ".jsonlines", ".ndjson", ".json", ".yaml", ".yml", ".xml", ".csv", ".tsv", ".parquet", ".arrow"),
    *(".txt", ".text", ".md", ".html", ".htm", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ann", ".a1", ".a2", ".obo"),
    *(".markdown", ".eml"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".db", ".sqlite", ".png", ".jpg", ".jpeg", ".svg"),
    *(".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".py", ".ipynb", ".safetensors", ".onnx"),
}


class NotReadableError(InputError):
    """The file holds nothing to read, being a picture, a scan or the like. In a folder, it is passed over."""


def plain_suffix(path: PathLike) -> str:
    """The suffix of the format, in lower case and from under `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: PathLike) -> Iterator[Any]:
    """Open a file that should hold text, unpacking `.gz`. One that is something else is refused by its kind."""
    try:
        stored = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from None
    with stored:
        try:
            file: Any = _unpacking(stored, path) if Path(path).suffix.lower() == ".gz" else stored
            if kind := binary_kind(file.peek(OPENING_BYTES)[:OPENING_BYTES]):
                raise NotReadableError(path, None, f"is {kind}")
            yield file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(path, None, f"is not a whole gzip file: {error}") from None


def _unpacking(stored: BinaryIO, path: PathLike) -> gzip.GzipFile:
    file = gzip.GzipFile(fileobj=stored)
    if stored.seekable():  # Its opening shows how far it swells.
        if file.seek(unpacked_limit(0) + 1) > (limit := unpacked_limit(stored.tell())):
            raise InputError(path, None, f"unpacks to more than the limit of {limit:,} bytes; unpack it yourself")
        file.seek(0)
    return file


@contextmanager
def decoding(path: PathLike, encoding: str | None) -> Iterator[str]:
    """Gives the codec's name, and explains its failure. None is UTF-8, for a file to which no flag applies."""
    try:
        "".encode(encoding or "utf-8")
        codec = codecs.lookup(encoding or "utf-8").name
    except (LookupError, UnicodeError):
        raise ClioError(f"--encoding {encoding} is not a known text encoding") from None
    try:
        yield "utf-8-sig" if codec == "utf-8" else codec
    except UnicodeEncodeError:
        raise  # From the caller's output, not from this file.
    except UnicodeError:
        advice = "name its encoding with --encoding" if encoding else "save it as that"
        raise InputError(path, None, f"is not {(encoding or 'utf-8').removesuffix('-sig')} text; {advice}") from None


@contextmanager
def open_text(path: PathLike, encoding: str | None = "utf-8-sig") -> Iterator[TextIO]:
    """Open a file for reading. Line ends are not translated, because offsets count them."""
    with decoding(path, encoding) as codec, open_bytes(path) as file, io.TextIOWrapper(file, codec, newline="") as text:
        yield text


@contextmanager
def atomic_output(path: PathLike) -> Iterator[TextIO]:
    """A UTF-8 text file that replaces `path` only once the block has ended without an error."""
    if Path(path).is_dir():
        raise ClioError(f"{path} is a folder; name a file as the output")
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        with naming_full_disk(path), _open_for_writing(Path(path)) as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = _partial_name(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = _open_for_writing(partial)
    except OSError as error:
        raise ClioError(f"{path} cannot be written: {error.strerror}") from None
    try:
        with naming_full_disk(path), file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _refuse_contents(path: PathLike) -> None:
    if any(Path(path).iterdir()):
        raise ClioError(f"{path} already exists; name a new or empty folder as the output")


@contextmanager
def atomic_folder(
    path: PathLike, *, check: Callable[[PathLike], None] = _refuse_contents, completed_by: str | None = None
) -> Iterator[Path]:
    """An empty folder whose files reach `path` only once the block has ended without an error.

    It replaces a folder that is there, unless `check` raises: by default, if that holds anything. With `completed_by`,
    the files join those at `path` instead. The file of that name, without which they count for nothing, comes last.
    """
    target = Path(path).resolve()
    if completed_by:
        for abandoned in target.glob(f".{completed_by}.*.partial"):  # by a run that was killed
            shutil.rmtree(abandoned, ignore_errors=True)
    else:
        _check_replaceable(path, check)
    aside = _partial_name(target / completed_by if completed_by else target)
    staged, earlier = aside / "new", aside / "earlier"
    try:
        staged.mkdir(parents=True)
    except OSError as error:
        raise ClioError(f"{path} cannot be written: {error.strerror}") from None
    try:
        with naming_full_disk(path):
            yield staged
        if completed_by:
            (target / completed_by).unlink(missing_ok=True)
            for file in sorted(staged.iterdir(), key=lambda file: file.name == completed_by):
                file.replace(target / file.name)
            return
        _check_replaceable(path, check)  # A file may have been added meanwhile.
        if target.exists():  # Windows renames onto no folder, not even an empty one.
            shutil.copymode(target, staged)
            target.rename(earlier)
        staged.rename(target)
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(aside, ignore_errors=True)


def _check_replaceable(path: PathLike, check: Callable[[PathLike], None]) -> None:
    target = Path(path).resolve()
    if not target.exists():
        check_suffix(path)
    elif not target.is_dir():
        raise ClioError(f"{path} is a file; name a new or empty folder as the output")
    elif target == Path.cwd():
        raise ClioError(f"{path} is the current folder, which cannot be replaced; name a folder inside it")
    else:
        check(path)


@contextmanager
def naming_full_disk(path: PathLike) -> Iterator[None]:
    """A failed write does not say what it was writing."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = os.fspath(path)
        raise


def check_suffix(output: PathLike, *suffixes: str) -> None:
    """Raise if the output's suffix names another format than these. With none, the output is a folder."""
    suffix = Path(output).suffix.lower()
    if suffix in _FORMAT_SUFFIXES and suffix not in suffixes:
        wanted = f"a file that ends in {' or '.join(suffixes)}" if suffixes else "a folder"
        raise ClioError(f"cannot write {suffix} files; name {wanted} as the output, not {output}")


def refuse_overwrite(input: PathLike, output: PathLike) -> None:
    """Raise if the output is the input, under whatever name."""
    if Path(input).exists() and Path(output).exists() and Path(input).samefile(output):
        raise ClioError(f"the output {output} is also the input; name another output")


def _partial_name(target: Path) -> Path:
    return target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.partial")


def _open_for_writing(path: Path) -> TextIO:
    # UTF-8 cannot hold a lone surrogate. Its backslash form is also its JSON escape.
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
