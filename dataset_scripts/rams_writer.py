"""Predictions in the form that the official RAMS scorer reads: token offsets, end inclusive, and no event types."""

import logging
from collections.abc import Iterable

from modeling_clio.errors import ClioError
from modeling_clio.formats.files import PathLike, atomic_output
from modeling_clio.formats.jsonl import dump_document, read_json_lines
from modeling_clio.formats.validation import quote
from modeling_clio.model.documents_clio import Document, Event

from .rams_reader import natural_text, read_rams
from .tokens import TokenizedText

logger = logging.getLogger(__name__)


def write_rams(documents: Iterable[Document], path: PathLike, *, reference: PathLike, encoding: str = "utf-8") -> int:
    """One line for each document of `reference`, the RAMS file that the documents came from, which has the tokens."""
    remaining = {document["id"]: document for document in documents}
    count = missing = 0
    with atomic_output(path) as file:
        sources = zip(read_rams(reference, encoding=encoding), read_json_lines(reference, encoding), strict=True)
        for gold, (_, record) in sources:
            missing += gold["id"] not in remaining
            document = remaining.pop(gold["id"], {**gold, "events": []})
            if document["text"] != gold["text"]:
                raise ClioError(f"the document {quote(gold['id'])} has another text in {reference}")
            predictions = _predictions(document["events"], gold, natural_text(record))
            file.write(dump_document({"doc_key": record["doc_key"], "predictions": predictions}) + "\n")
            count += 1
        if remaining:
            raise ClioError(f"the document {quote(next(iter(remaining)))} is not in {reference}")
    if missing:
        logger.warning("%d documents of %s have no prediction, and get no arguments", missing, reference)
    return count


def _predictions(events: list[Event], gold: Document, tokenized: TokenizedText) -> list[list[list[object]]]:
    """Each trigger's tokens, then its arguments. An event with no trigger of its own takes the one that RAMS gives."""
    given = [tokenized.tokens_of(event["trigger"]) for event in gold["events"] if event["trigger"]]
    scores: dict[tuple[int, int], dict[tuple[int, int, str], float]] = {trigger: {} for trigger in given}
    for event in events:
        for trigger in [tokenized.tokens_of(event["trigger"])] if event["trigger"] else given:
            own = scores.setdefault(trigger, {})
            for argument in event["arguments"]:
                key = (*tokenized.tokens_of(argument), argument["role"])
                own[key] = max(own.get(key, 0.0), argument.get("score", 1.0))
    return [[[*trigger], *([*key, score] for key, score in sorted(own.items()))] for trigger, own in scores.items()]
