"""Exports a model and uploads it to the Hugging Face Hub."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import httpx, validate_repo_id

from ..errors import ClioError
from ..opening.locating import ModelName
from .export import export_model
from .staging import MANIFEST_FILE

logger = logging.getLogger(__name__)

# What an earlier upload may have left that would not fit the new weights.
_STALE = ["onnx/*", "*_clio.py", "model*.safetensors*", "clio_*.safetensors", "label_tokenizer.json"]


@dataclass
class Publication:
    """The size of each file in bytes, whether the repository is private, and its address, which a dry run lacks."""

    files: dict[str, int]
    private: bool
    url: str | None


def publish_model(
    model: ModelName,
    repo: str,
    *,
    public: bool = False,
    onnx: bool = False,
    dry_run: bool = False,
    token: str | None = None,
) -> Publication:
    """Creates `repo` if need be, and uploads. An existing repository's visibility is never changed."""
    _check_name(repo)
    api = HfApi(token=token)
    if not dry_run:
        check_destination(repo, public=public, token=token)

    with TemporaryDirectory(prefix="clio-publish-") as temporary:
        folder = Path(temporary, "model")
        export_model(model, folder, onnx=onnx, location=repo)
        (folder / MANIFEST_FILE).unlink()
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
        if dry_run:
            return Publication(files, not public, None)
        with _explaining_uploads(repo):
            url = api.create_repo(repo, private=not public, exist_ok=True)
            private = _checked_privacy(api, repo, public)
            api.upload_folder(
                repo_id=repo, folder_path=folder, commit_message="Upload a CLIO model", delete_patterns=_STALE
            )
    if public and private:
        logger.warning("%s already existed and stays private; make it public in its settings on the Hub", repo)
    return Publication(files, private, str(url))


def check_destination(repo: str, *, public: bool, token: str | None) -> str:
    """Raises now what an upload would refuse later. Returns OWNER/NAME: a bare name belongs to the token's user."""
    if not (token or get_token()):
        raise ClioError("you are not logged in to the Hub; run `hf auth login`, or set HF_TOKEN to a write token")
    api = HfApi(token=token)
    with _explaining_uploads(repo):
        repo = repo if "/" in repo else f"{api.whoami()['name']}/{repo}"
        _check_name(repo)
        with suppress(RepositoryNotFoundError):
            _checked_privacy(api, repo, public)
    return repo


def _check_name(repo: str) -> None:
    with suppress(HFValidationError):
        validate_repo_id(repo)
        if "/" in repo:
            return
    raise ClioError(f"a repository is named OWNER/NAME, in letters, digits and single `-`, `_` or `.`, not {repo!r}")


def _checked_privacy(api: HfApi, repo: str, public: bool) -> bool:
    """Whether the repository is private. Raises if the model should not go there."""
    info = api.model_info(repo)
    if not info.private and not public:
        raise ClioError(
            f"{repo} exists and is public; add --public (in training, `--hub_private_repo false`) to upload there, "
            "or name another repository"
        )
    if (held := (info.config or {}).get("model_type", "clio")) != "clio":
        raise ClioError(f"{repo} holds a {held} model, which would be overwritten; name another repository")
    return bool(info.private)


@contextmanager
def _explaining_uploads(repo: str) -> Iterator[None]:
    try:
        yield
    except ClioError:
        raise
    except (httpx.HTTPError, OSError, ValueError) as error:  # The last is the Hub's refusal of a card's metadata.
        cause = getattr(error, "server_message", None) or " ".join(str(error).split()) or type(error).__name__
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403):
            cause += f"; check that your token may write to {repo.partition('/')[0]}"
        elif isinstance(error, httpx.ProxyError):
            cause = f"the proxy refused, so check the address and password in HTTPS_PROXY ({cause})"
        raise ClioError(f"cannot upload to {repo}: {cause}") from error
