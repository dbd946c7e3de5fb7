"""The MAVEN builder."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from modeling_clio.model.documents_clio import Document

from .passages import Passage
from .releases import Release, ReleaseBuilder, read_lines

FILES = {"train": ("train.jsonl*",), "validation": ("valid.jsonl*", "dev.jsonl*")}


class Maven(ReleaseBuilder):
    """MAVEN (Wang et al., EMNLP 2020): sentences of Wikipedia with all triggers of 168 types, and no arguments.

    Its one schema is configuration/schemas/maven.json.
    """

    SPLITS = ("train", "validation")

    def releases(self, split: str) -> list[Release]:
        return [Release("maven", FILES[split])]

    def read(self) -> Iterator[Document]:
        return read_maven(self.found[0])


def read_maven(path: Path) -> Iterator[Document]:
    """A line is an article of the release, or one sentence in CLIO's format with a space between all tokens."""
    for line in read_lines(path, ("id", "events")):
        yield from _article(line) if "content" in line else [_sentence(line)]


def _article(article: dict[str, Any]) -> Iterator[Document]:
    mentions = [(event["type"], mention) for event in article["events"] for mention in event["mention"]]
    for index, sentence in enumerate(article["content"]):
        triggers = [(name, range(*mention["offset"])) for name, mention in mentions if mention["sent_id"] == index]
        yield _document(f"{article['id']}-{index}", sentence["tokens"], triggers)


def _sentence(sentence: dict[str, Any]) -> Document:
    text = sentence["text"]
    triggers = [
        (event["type"], range(*(len(text[: event["trigger"][edge]].split()) for edge in ("start", "end"))))
        for event in sentence["events"]
    ]
    return _document(sentence["id"], text.split(), triggers)


def _document(name: str, tokens: list[str], triggers: list[tuple[str, range]]) -> Document:
    passage = Passage(tokens)
    return passage.document(name, [passage.event(_plain_name(label), trigger) for label, trigger in triggers])


def _plain_name(label: str) -> str:
    """`Commerce_buy` is "Commerce buy", and `GiveUp` is "Give up"."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label).capitalize()
