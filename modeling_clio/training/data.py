"""The training and dev documents of a run, checked before any model is loaded."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from ..dataset_scripts.loading import load_documents, load_file
from ..dataset_scripts.real_text import REAL_TEXT, load_labelled_tables
from ..errors import ClioError
from ..formats.schema import load_schema, schema_of
from ..formats.validation import check_document
from ..model.documents_clio import Document, Schema
from ..model.schema_clio import EventSchema
from ..model.words_clio import find_words, plain_spelling
from .arguments import DataArguments
from .labelling import labelling_of
from .mixture import load_mixture
from .reader_examples import tables_of

logger = logging.getLogger(__name__)

# Fewer would pick the checkpoint and the thresholds by chance.
FEWEST_DEV_EVENTS = 20
# A split leaves each type and role this many texts to learn from, or all that it has.
_FEWEST_TRAINING_TEXTS = 5
# How the ids of its parts begin.
FURTHER_TEXT = "further_text/"
_FURTHER_DOCUMENT_WORDS = 1000


@dataclass
class TrainingData:
    name: str
    train: list[Document]
    dev: list[Document]
    schema: EventSchema | None  # A mixture may have none, and its model then keeps its own.


def load_training_data(arguments: DataArguments, seed: int) -> TrainingData:
    schema_name = arguments.schema or (None if arguments.train_file or arguments.corpora else arguments.dataset)
    stated = load_schema(arguments.schema, encoding=arguments.encoding) if arguments.schema else None
    if arguments.corpora:
        mixed, mixed_dev = load_mixture(arguments.corpora, arguments.data_dir)
        if arguments.dataset:
            mixed_dev += load_documents(arguments.dataset, "validation", data_dir=arguments.data_dir)
        return TrainingData(
            Path(arguments.corpora).stem, _without_ids(mixed, arguments.leave_out or []), mixed_dev, stated
        )
    if arguments.dataset == REAL_TEXT and not arguments.train_file:
        return TrainingData(REAL_TEXT, load_labelled_tables("train", arguments.data_dir), [], stated)
    schema = stated.names if stated else None
    dev = load_file(arguments.validation_file, encoding=arguments.encoding) if arguments.validation_file else None
    if arguments.train_file:
        name = Path(arguments.train_file).name
        train = load_file(arguments.train_file, schema=schema, encoding=arguments.encoding)
    elif arguments.dataset:
        name = arguments.dataset
        train = load_documents(name, "train", data_dir=arguments.data_dir)
        dev = load_documents(name, "validation", data_dir=arguments.data_dir) if dev is None else dev
        stated = stated or load_schema(name)
        schema = stated.names
        if unknown := _count_unknown_labels(train, schema):
            raise ClioError(f"{unknown} labels of {name} train lie outside the schema {schema_name}")
    else:
        raise ClioError("there is nothing to train on: give --train_file or --dataset")

    if any(map(tables_of, train)):
        return TrainingData(name, train, [], stated)
    schema = schema or schema_of(train)
    train = _without_ids(train, arguments.leave_out or [])
    if dev is None:
        train, dev = _split_off_dev(train, arguments.dev_fraction, seed)
    train = _without_unlabelled(train, dev, arguments.keep_empty_documents)
    if not any(document["events"] for document in train):
        raise ClioError(f"{name} has no events to train on")
    train += [one for name in arguments.further_text or () for one in _text_of(name, arguments, dev)]
    if unknown := _count_unknown_labels(dev, schema):
        logger.warning("%d dev labels lie outside the schema and are scored as missed", unknown)
    return TrainingData(name, train, dev, stated or EventSchema.from_dict(schema))


def _text_of(dataset: str, arguments: DataArguments, dev: list[Document]) -> Iterator[Document]:
    """A sample of its train split without labels. Short texts are joined, so that windows are full."""
    held = {_words(document) for document in dev}
    documents = load_documents(dataset, "train")
    Random(0).shuffle(documents)
    texts = (document["text"] for document in documents if _words(document) not in held)
    words = list(islice((word for text in texts for word in text.split()), arguments.further_words))
    for first in range(0, len(words), _FURTHER_DOCUMENT_WORDS):
        text = " ".join(words[first : first + _FURTHER_DOCUMENT_WORDS])
        yield {"id": f"{FURTHER_TEXT}{dataset}/{first}", "text": text, "events": []}


def check_documents(documents: Iterable[Any] | None, name: str, schema: Schema | None = None) -> list[Document]:
    """Documents from Python get the checks of a file's lines. A missing id becomes the document's number."""
    checked = []
    for number, document in enumerate(() if documents is None else documents, 1):
        own = labelling.schema.names if (labelling := labelling_of(document)) else schema
        checked.append(check_document({"id": number, **document}, name, number, labelled=True, schema=own))
    return checked


def _count_unknown_labels(documents: list[Document], schema: Schema) -> int:
    return sum(
        sum(argument["role"] not in schema[event["type"]] for argument in event["arguments"])
        if event["type"] in schema
        else 1
        for document in documents
        for event in document["events"]
    )


def _words(document: Document) -> str:
    return "".join(plain_spelling(document["text"][start:end]) for start, end in find_words(document["text"]))


def _split_off_dev(documents: list[Document], fraction: float, seed: int) -> tuple[list[Document], list[Document]]:
    """Documents with the same words stay on one side. There is no split where dev would be too small to choose by."""
    if not 0 <= fraction < 1:
        raise ClioError(f"dev_fraction must be at least 0 and under 1, not {fraction}")
    texts = [_words(document) for document in documents]
    labels: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for text, document in zip(texts, documents, strict=True):
        for event in document["events"]:
            labels[text] |= {(event["type"],), *((event["type"], one["role"]) for one in event["arguments"])}
    random, empty = Random(seed), sorted(set(texts).difference(labels))
    held = _spare_texts(labels, round(len(labels) * fraction), random)
    held.update(random.sample(empty, round(len(empty) * fraction)))
    train = [document for text, document in zip(texts, documents, strict=True) if text not in held]
    dev = [document for text, document in zip(texts, documents, strict=True) if text in held]
    if (events := sum(len(document["events"]) for document in dev)) < FEWEST_DEV_EVENTS:
        why = f"; a split would hold {events} events and needs {FEWEST_DEV_EVENTS}, so all documents are trained on"
        logger.warning(
            "there is no dev data, so nothing is scored and the thresholds are not calibrated%s",
            why if fraction else "",
        )
        return documents, []
    logger.info("Split off %d of %d documents as dev.", len(dev), len(documents))
    return train, dev


def _spare_texts(labels: dict[str, set[tuple[str, ...]]], wanted: int, random: Random) -> set[str]:
    """Up to `wanted` texts at random, passing over any that holds a label of which training has few left."""
    left, spare = Counter(label for own in labels.values() for label in own), set[str]()
    for text in random.sample(sorted(labels), len(labels)):
        if len(spare) < wanted and all(left[label] > _FEWEST_TRAINING_TEXTS for label in labels[text]):
            left.subtract(labels[text])
            spare.add(text)
    return spare


def _without_ids(train: list[Document], ids: list[str]) -> list[Document]:
    """An unknown id only warns, since a recipe's ids belong to its own data and a flag may replace that."""
    if unknown := sorted(set(ids).difference(str(document["id"]) for document in train)):
        logger.warning("leave_out names no training document: %s", ", ".join(unknown))
    kept = [document for document in train if str(document["id"]) not in ids]
    if len(kept) < len(train):
        logger.info("Left out %d training documents by their ids.", len(train) - len(kept))
    return kept


def _without_unlabelled(train: list[Document], dev: list[Document], keep_empty: bool) -> list[Document]:
    """A training text with no events is merely unlabelled if dev holds the same text with events."""
    dev_texts = {_words(document) for document in dev if document["events"]}
    kept = [document for document in train if document["events"] or (keep_empty and _words(document) not in dev_texts)]
    if len(kept) < len(train):
        why = "whose text has events in dev" if keep_empty else "(--keep_empty_documents true uses them)"
        logger.info("Left out %d training documents without events %s.", len(train) - len(kept), why)
    if shared := sum(_words(document) in dev_texts for document in kept):
        logger.warning("%d training documents are also in dev, which flatters the dev scores", shared)
    return kept
