"""RAMS (Ebner et al., 2020). Its spans are token offsets into the document, end inclusive."""

import re
from collections.abc import Iterator
from typing import Any

from modeling_clio.errors import ClioError
from modeling_clio.formats.files import PathLike
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.formats.validation import Fields, field, quote
from modeling_clio.model.documents_clio import Document

from .tokens import TokenizedText, check_tokens, join_sentences, join_tokens

_DOCUMENT = "the RAMS document"
_ROLE_PREFIX = re.compile(r"^evt\d+arg\d+")


def read_rams(path: PathLike, *, encoding: str = "utf-8-sig") -> Iterator[Document]:
    return read_documents(path, encoding=encoding, convert=_convert_document)


def natural_text(record: Any) -> TokenizedText:
    sentences = field(record, "sentences", list, _DOCUMENT)
    return join_sentences([join_tokens(check_tokens(sentence)) for sentence in sentences])


def _convert_document(record: Any) -> Fields:
    name = field(record, "doc_key", object, _DOCUMENT)
    tokenized = natural_text(record)

    events: list[Fields] = []
    arguments_at: dict[tuple[int, int], list[Fields]] = {}
    for trigger in field(record, "evt_triggers", list, _DOCUMENT):
        match trigger:
            case [int(first), int(last), [[str(event_type), _]]]:
                span = tokenized.span(first, last + 1, "a trigger")
                arguments = arguments_at.setdefault((first, last), [])
                events.append({"type": event_type, "trigger": span, "arguments": arguments})
            case _:
                raise ClioError(f"a trigger must be [first, last, [[type, weight]]], not {quote(trigger)}")

    for link in field(record, "gold_evt_links", list, _DOCUMENT):
        match link:
            case [[int(trigger_first), int(trigger_last)], [int(first), int(last)], str(role)]:
                if (trigger_first, trigger_last) not in arguments_at:
                    raise ClioError(f'the link {quote(link)} starts at no trigger of "evt_triggers"')
                span = tokenized.span(first, last + 1, "an argument")
                arguments_at[trigger_first, trigger_last].append({"role": _ROLE_PREFIX.sub("", role), **span})
            case _:
                raise ClioError(f"a link must be [[first, last], [first, last], role], not {quote(link)}")
    return {"id": name, "text": tokenized.text, "events": events}
