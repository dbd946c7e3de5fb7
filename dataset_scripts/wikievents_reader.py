"""WikiEvents (Li, Ji and Han, 2021). Its spans are token offsets into the document, end exclusive."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.files import PathLike
from modeling_clio.formats.jsonl import read_documents, read_json_lines
from modeling_clio.formats.validation import Fields, as_id, field, quote
from modeling_clio.model.documents_clio import Document, Span

from .tokens import TokenizedText, align_tokens, check_tokens, join_sentences, join_tokens

_DOCUMENT = "the WikiEvents document"


def read_wikievents(
    path: PathLike, *, encoding: str = "utf-8-sig", coreference: PathLike | None = None
) -> Iterator[Document]:
    """With the release's `coreference` file for the same split, each document also gets its clusters."""
    clusters = None if coreference is None else _read_clusters(coreference, encoding)
    return read_documents(path, encoding=encoding, convert=partial(_convert_document, clusters=clusters))


def _read_clusters(path: PathLike, encoding: str) -> dict[str, list[list[Any]]]:
    clusters = {}
    for line, record in read_json_lines(path, encoding):
        match record:
            case {"doc_key": str(name), "clusters": list(own)} if all(isinstance(cluster, list) for cluster in own):
                clusters[name] = own
            case _:
                raise InputError(path, line, 'expected {"doc_key": ID, "clusters": [[ENTITY_ID, ...], ...]}')
    return clusters


def _convert_document(record: Any, clusters: dict[str, list[list[Any]]] | None) -> Fields:
    name = field(record, "doc_id", object, _DOCUMENT)
    tokenized = _natural_text(record)
    entities = {
        as_id(field(entity, "id", object, "an entity")): entity
        for entity in field(record, "entity_mentions", list, _DOCUMENT)
    }
    events = [
        _convert_event(mention, entities, tokenized, f"event {number}")
        for number, mention in enumerate(field(record, "event_mentions", list, _DOCUMENT), 1)
    ]
    document = {"id": name, "text": tokenized.text, "events": events}
    if clusters is None:
        return document
    if as_id(name) not in clusters:
        raise ClioError(f"the coreference file has no line for {quote(name)}; is it that of another split?")
    mentions = [[_entity(one, entities, tokenized, "a cluster") for one in own] for own in clusters[as_id(name)]]
    return document | {"coreference": mentions}


def _natural_text(record: Fields) -> TokenizedText:
    """The release's `text` glues sentences together, and its character offsets do not fit it. Neither is used."""
    tokens = check_tokens(field(record, "tokens", list, _DOCUMENT))
    if not record.get("sentences"):
        return join_tokens(tokens)
    sentences, start = [], 0
    for sentence in field(record, "sentences", list, _DOCUMENT):
        match sentence:
            case [list(sentence_tokens), str(text)]:
                sentences.append(align_tokens(text, tokens[start : start + len(sentence_tokens)]))
                start += len(sentence_tokens)
            case _:
                raise ClioError(f"a sentence must be [tokens, text], not {quote(sentence)}")
    if start != len(tokens):
        raise ClioError(f'"sentences" holds {start} tokens, but "tokens" holds {len(tokens)}')
    return join_sentences(sentences)


def _convert_event(mention: Any, entities: dict[str, Fields], tokenized: TokenizedText, owner: str) -> Fields:
    arguments = []
    for argument in field(mention, "arguments", list, owner):
        span = _entity(field(argument, "entity_id", object, f"an argument of {owner}"), entities, tokenized, owner)
        arguments.append({"role": field(argument, "role", str, f"an argument of {owner}"), **span})
    return {
        "type": field(mention, "event_type", str, owner),
        "trigger": _span(field(mention, "trigger", dict, owner), tokenized, f"the trigger of {owner}"),
        "arguments": arguments,
    }


def _entity(name: Any, entities: dict[str, Fields], tokenized: TokenizedText, owner: str) -> Span:
    if as_id(name) not in entities:
        raise ClioError(f'{owner} names the entity {quote(name)}, which is not in "entity_mentions"')
    return _span(entities[as_id(name)], tokenized, f"the entity {quote(name)}")


def _span(mention: Fields, tokenized: TokenizedText, owner: str) -> Span:
    return tokenized.span(field(mention, "start", int, owner), field(mention, "end", int, owner), owner)
