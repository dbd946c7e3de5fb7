"""Finds a model's folder, without importing torch."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from huggingface_hub import snapshot_download
from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import httpx

from ..errors import ClioError, InputError, explaining
from ..model.schema_clio import EventSchema
from ..model.version_clio import check_format_version
from .fingerprint import model_digest

STARTER, FAST = "starter", "fast"
# Without whole weights, a model is its base encoders and these: one file for each run that trained a part of it.
ADAPTER_FILE, DESCRIBED_FILE, READER_FILE, LESSONS_FILE = PART_FILES = tuple(
    f"clio_{part}.safetensors" for part in ("adapter", "described", "reader", "lessons")
)
_NEVER_READ = ["*.py", "*.bin", "*.pt", "checkpoint-*"]
_LOG_IN = "run `hf auth login` or set HF_TOKEN to a token that may read it"
_PROXY_ADVICE = (
    "the proxy refused, so check the address and password in HTTPS_PROXY, "
    "or set HF_HUB_OFFLINE=1 if the model was downloaded before"
)

ModelName = str | PathLike[str] | None


def shipped_name(model: ModelName) -> str | None:
    """Which of the package's models this names. A user's own model in a folder called `fast` keeps that name."""
    if model is None or model == STARTER:
        return STARTER
    return FAST if model == FAST and not Path(FAST, "config.json").is_file() else None


def shipped_folder(name: str) -> Path:
    return Path(__file__).parents[1] / name


def locate_model(model: ModelName = None, revision: str | None = None) -> Path:
    """The local folder of a CLIO model. One on the Hub is downloaded first."""
    if name := shipped_name(model):
        return shipped_folder(name)
    if not (folder := Path(model or "")).is_dir():
        with explaining_downloads(model):
            folder = cache_first(_snapshot, str(model), revision=revision)
    if not (folder / "config.json").is_file() or read_json(folder / "config.json").get("model_type") != "clio":
        raise ClioError(f"{model} is not a CLIO model: it has no config.json with the model_type clio")
    with explaining(f"open {model}", ValueError):
        check_format_version(read_json(folder / "config.json").get("format_version", 1))
    return folder if any(folder.glob("model*.safetensors")) else _completed(folder, model_digest(folder)).folder


def taught_schema(model: ModelName) -> EventSchema | None:
    """What a model finds by default, if a table taught it."""
    taught = None if shipped_name(model) else read_json(locate_model(model) / "config.json").get("taught_types")
    return EventSchema.from_dict(json.loads(taught)) if taught else None


def cache_first(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Left alone, the libraries ask the Hub at every start, even about a commit that they have."""
    with suppress(OSError, ValueError):
        return load(name, local_files_only=True, **options)
    return load(name, local_files_only=False, **options)


def _snapshot(name: str, local_files_only: bool, revision: str | None) -> Path:
    folder = snapshot_download(name, revision=revision, ignore_patterns=_NEVER_READ, local_files_only=local_files_only)
    if local_files_only and not any(Path(folder).glob("*.safetensors")):
        raise FileNotFoundError(folder)  # Only its config was fetched before.
    return Path(folder)


class _Completed(NamedTuple):
    folder: Path
    keeper: object  # A temporary folder lasts as long as this does.


@cache
def _completed(folder: Path, digest: str) -> _Completed:
    """A taught model with the rest of the shipped one that it was taught on, as this release has it."""
    own = read_json(folder / "config.json")
    if (base := own.get("taught_on")) not in (STARTER, FAST) or (folder / ADAPTER_FILE).is_file():
        return _Completed(folder, None)
    keeper = TemporaryDirectory(prefix="clio-")
    whole = Path(keeper.name)
    for file in (*shipped_folder(base).iterdir(), *folder.iterdir()):
        if file.is_file():
            shutil.copyfile(file, whole / file.name)
    config = read_json(shipped_folder(base) / "config.json")
    config |= {name: value for name, value in own.items() if name.startswith(("reader_", "taught_", "passage_"))}
    config["training_report"] |= {"lesson": own["training_report"]["lesson"]}
    (whole / "config.json").write_text(json.dumps(config), encoding="utf-8")
    return _Completed(whole, keeper)


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(path, getattr(error, "lineno", None), f"not valid JSON: {cause}") from None
    if not isinstance(content, dict):
        raise InputError(path, None, "must hold one JSON object")
    return content


@contextmanager
def explaining_downloads(name: object) -> Iterator[None]:
    try:
        yield
    except (OSError, HFValidationError, httpx.HTTPError, httpx.InvalidURL) as error:
        advice, source = _diagnosis(error)
        cause = str(source).strip().partition("\n")[0] or type(source).__name__
        raise ClioError(f"cannot open {name} as a folder or a Hub model; {advice} ({cause})") from error


def _diagnosis(error: BaseException) -> tuple[str, BaseException]:
    """What to do, and the error that shows it. transformers and huggingface_hub both wrap the Hub's answer."""
    source: BaseException | None = error
    while source is not None:
        status = getattr(getattr(source, "response", None), "status_code", None)
        if isinstance(source, httpx.ProxyError) or status == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            return _PROXY_ADVICE, source
        if isinstance(source, GatedRepoError):
            return f"it is gated, so ask for access on its page, and {_LOG_IN}", source
        if isinstance(source, RepositoryNotFoundError) or status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return f"check the name, and if it is private, {_LOG_IN}", source
        source = source.__cause__ or source.__context__
    return "check the name and the network", error
