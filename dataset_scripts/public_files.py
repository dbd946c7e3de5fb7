"""Single files of public repositories, for the corpora that are put together from them."""

import csv
from collections.abc import Sequence
from pathlib import Path

from modeling_clio.errors import InputError, explaining
from modeling_clio.formats.files import PathLike

from .sources import download, find_file, local_folder


def present_folder(corpus: str, data_dir: PathLike | None) -> Path | None:
    """The folder that `data_dir` names, or `$CLIO_DATA/<corpus>` if there is one."""
    folder = local_folder(corpus, data_dir)
    return folder if data_dir is not None or (folder and folder.is_dir()) else None


def public_file(commit: str, path: str, folder: Path | None) -> Path:
    """A file of GitHub's `owner/repository/hash`: its copy in the folder, or with no folder its download."""
    if folder:
        return find_file(folder, [Path(path).name])
    return download(f"https://raw.githubusercontent.com/{commit}/{path}", None)


def read_csv(path: Path, columns: Sequence[str]) -> list[dict[str, str]]:
    with explaining(f"read {path}", csv.Error, UnicodeError), path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="")
        if missing := [column for column in columns if column not in (rows.fieldnames or ())]:
            raise InputError(path, 1, f"has no column {', '.join(map(repr, missing))}")
        return list(rows)
