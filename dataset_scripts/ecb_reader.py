"""ECB+ (Cybulska and Vossen, LREC 2014): which mentions, within and across articles, are one event."""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from modeling_clio.errors import ClioError, InputError, explaining
from modeling_clio.formats.files import PathLike, open_text
from modeling_clio.model.documents_clio import Document, Event

from .tokens import TokenizedText, join_sentences, join_tokens

TYPE = "Event"
_VALIDATION = (2, 5, 12, 18, 21, 23, 34, 35)
TOPICS = {"validation": _VALIDATION, "train": tuple(topic for topic in range(1, 36) if topic not in _VALIDATION)}
_CHECKED_SENTENCES = "ECBplus_coreference_sentences.csv"


def read_ecb(folder: PathLike, split: str, *, whole: bool = False) -> Iterator[Document]:
    """From the unpacked release. Only the checked sentences have events, and only with `whole` is the rest kept.

    A file's name gives away which `story` it tells, so the id is a digest of it.
    """
    if split not in TOPICS:
        raise ClioError(f"the split must be one of {', '.join(TOPICS)}, not {split!r}")
    checked: dict[Path, set[str]] = defaultdict(set)
    with open_text(Path(folder, _CHECKED_SENTENCES)) as file:
        for topic, name, sentence in list(csv.reader(file))[1:]:
            if int(topic) in TOPICS[split]:
                checked[Path(folder, "ECB+", topic, f"{topic}_{name}.xml")].add(sentence)
    for path, sentences in sorted(checked.items()):
        with explaining(f"read {path}", OSError, ElementTree.ParseError):
            root = ElementTree.parse(path).getroot()
        try:
            yield _article(path, root, sentences, whole)
        except KeyError as error:
            raise InputError(path, None, f"refers to {error}, which it lacks") from None


def _article(path: Path, root: ElementTree.Element, checked: set[str], whole: bool) -> Document:
    name, is_new = hashlib.sha256(path.name.encode()).hexdigest()[:10], path.stem.endswith("plus")
    # The first sentence of the newer articles is their address.
    tokens = [
        token
        for token in root.iterfind("token")
        if token.get("sentence") in checked or (whole and not (is_new and token.get("sentence") == "0"))
    ]
    sentences = groupby(tokens, key=lambda token: token.get("sentence"))
    joined = join_sentences([join_tokens([(token.text or "").strip() for token in own]) for _, own in sentences])
    # Headlines have no full stop, so each sentence gets a line.
    ends = {joined.offsets[index][1] for index in range(len(tokens) - 1) if _ends_sentence(tokens, index)}
    text = "".join("\n" if index in ends else letter for index, letter in enumerate(joined.text))
    positions = {token.attrib["t_id"]: index for index, token in enumerate(tokens) if token.get("sentence") in checked}
    events = list(_events(root, name, TokenizedText(text, joined.offsets), positions))
    story = path.parent.name + ("b" if is_new else "a")
    return {"id": name, "story": story, "text": text, "events": events}  # type: ignore[typeddict-unknown-key]


def _ends_sentence(tokens: list[ElementTree.Element], index: int) -> bool:
    return tokens[index].get("sentence") != tokens[index + 1].get("sentence")


def _events(root: ElementTree.Element, name: str, text: TokenizedText, positions: dict[str, int]) -> Iterator[Event]:
    records = {
        source.attrib["m_id"]: relation.get("note") or f"{name}/r{relation.attrib['r_id']}"
        for relation in root.iterfind("Relations/*")
        for source in relation.iterfind("source")
    }
    for mark in root.iterfind("Markables/*[token_anchor]"):
        anchors = [positions.get(anchor.attrib["t_id"], -1) for anchor in mark]
        if mark.tag.startswith(("ACTION", "NEG")) and min(anchors) >= 0:
            trigger = text.span(min(anchors), max(anchors) + 1, "a mention")
            record = records.get(mark.attrib["m_id"], f"{name}/m{mark.attrib['m_id']}")
            yield {"type": TYPE, "trigger": trigger, "arguments": [], "record": record}
