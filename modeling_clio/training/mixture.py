"""Several corpora as one run's data. docs/training.md has the format of the file that lists them."""

import json
import logging
import os
from dataclasses import fields, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

import yaml

from ..dataset_scripts.loading import load_documents, load_file
from ..errors import InputError
from ..formats.schema import SCHEMA_NAMES, load_schema
from ..model.described_arguments_clio import SPAN_STYLES
from ..model.documents_clio import Document
from ..model.schema_clio import EventSchema
from .labelling import LABELS, Labelling

logger = logging.getLogger(__name__)

_SHIPPED = Path(str(files("modeling_clio.configuration"))) / "mixtures"
_STATEMENTS = {field.name for field in fields(Labelling)} - {"corpus", "schema"}
_SOURCES = {"dataset", "split", "file", "schema", "names_only", "where", "most"}


def load_mixture(name: str, data_dir: str | None) -> tuple[list[Document], list[Document]]:
    """The train and dev documents of a mixture's file, or of a shipped one."""
    path = Path(name) if Path(name).is_file() else _SHIPPED / f"{name}.yaml"
    if not path.is_file():
        raise InputError(name, None, "no such file of corpora")
    try:
        mixture = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(path, None, f"not valid YAML: {' '.join(str(error).split())}") from None
    parts = mixture.values() if isinstance(mixture, dict) and "train" in mixture else [None]
    if not all(isinstance(part, dict) for part in parts) or mixture.keys() - {"train", "dev"}:
        raise InputError(path, None, "expected train and dev, each with its corpora by name")
    # Files lie beside the mixture or, for a shipped one, with the corpora.
    root = Path(data_dir or os.environ.get("CLIO_DATA") or ".") if path.parent == _SHIPPED else path.parent
    documents: dict[str, list[Document]] = {"train": [], "dev": []}
    for part, corpora in mixture.items():
        for corpus, entry in corpora.items():
            _check(path, corpus, entry)
            if (part, path.parent) == ("dev", _SHIPPED) and not (root / entry.get("file", "")).exists():
                logger.warning("there is no %s, so %s is not scored", root / entry.get("file", ""), corpus)
            else:
                documents[part] += _load(path, root, corpus, entry, data_dir)
    return documents["train"], documents["dev"]


def _load(path: Path, root: Path, corpus: str, entry: Any, data_dir: str | None) -> list[Document]:
    documents: list[Any]
    if "file" in entry:
        documents = load_file(root / entry["file"])
    else:
        documents = load_documents(entry.get("dataset", corpus), entry.get("split", "train"), data_dir=data_dir)
    documents = [
        one for one in documents if all(one.get(key) == value for key, value in entry.get("where", {}).items())
    ]
    # A larger `most` keeps the documents of a smaller one, whose stored vectors then still serve.
    documents = sorted(documents, key=lambda one: Random(one["text"]).random())[: entry.get("most")]
    statements: Any = {
        key: tuple(value) if key == "labels" else value for key, value in entry.items() if key in _STATEMENTS
    }
    shared = entry.get("schema") and load_schema(
        entry["schema"] if entry["schema"] in SCHEMA_NAMES else root / entry["schema"]
    )

    @cache
    def labelling(own: str) -> Labelling:
        if not shared and not (described := json.loads(own)):
            raise InputError(path, None, f"{corpus} needs a schema, since not all of its documents have their own")
        schema = shared or load_schema(described)
        read = Labelling(corpus, schema, **statements)
        return replace(read, schema=EventSchema.from_dict(schema.names)) if entry.get("names_only") else read

    logger.info("%s: %d documents.", corpus, len(documents))
    for document in documents:
        document |= {
            "id": f"{corpus}/{document['id']}",
            "labelling": labelling(json.dumps(document.pop("schema", None))),
        }
    return documents


def _check(path: Path, corpus: str, entry: Any) -> None:
    if not isinstance(entry, dict) or entry.keys() - _SOURCES - _STATEMENTS:
        raise InputError(path, None, f"{corpus} may have {', '.join(sorted(_SOURCES | _STATEMENTS))}")
    labels = entry.get("labels", LABELS)
    if not isinstance(labels, list | tuple) or not all(label in LABELS for label in labels):
        raise InputError(path, None, f"the labels of {corpus} must list any of {', '.join(LABELS)}")
    if entry.get("spans", "phrase") not in SPAN_STYLES:
        raise InputError(path, None, f"the spans of {corpus} must be one of {', '.join(SPAN_STYLES)}")
    for key, highest in {"coverage": 1, "empty_share": 1, "weight": 100, "look_alikes": 100, "most": 10**9}.items():
        value, kinds = entry.get(key, 0), int if key in ("look_alikes", "most") else int | float
        if not isinstance(value, kinds) or not 0 <= value <= highest:
            raise InputError(path, None, f"the {key} of {corpus} must be a number from 0 to {highest:,}, not {value!r}")
