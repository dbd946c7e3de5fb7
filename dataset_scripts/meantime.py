"""The MEANTIME builder."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element

from modeling_clio.errors import InputError
from modeling_clio.model.documents_clio import Document, Time

from .passages import Passage, Tokens, described
from .releases import Release, ReleaseBuilder, read_xml

TYPE = "Event"
SCHEMA = {TYPE: described("Anything that happens, is done or is said.", (), {})}
TOPICS = {"validation": ("corpus_airbus",), "train": ("corpus_gm", "corpus_stock")}

_DAY_MONTH_OR_YEAR = re.compile(r"\d{4}(-\d\d){0,2}(?=$|[-T])")
_BODY = 2  # The headline and the date come first, and have no full stop.


class Meantime(ReleaseBuilder):
    """MEANTIME (Minard et al., LREC 2016): the openings of business news, with each event's status and time.

    The articles on Airbus and Boeing are `validation`, and those on car makers and the stock market are `train`.
    """

    SPLITS = ("train", "validation")

    def releases(self, split: str) -> list[Release]:
        return [Release("meantime", (f"**/intra-doc_annotation/{topic}",)) for topic in TOPICS[split]]

    def read(self) -> Iterator[Document]:
        return read_meantime(*self.found)


def read_meantime(*topics: Path) -> Iterator[Document]:
    for path in (path for topic in topics for path in sorted(topic.glob("*.xml"))):
        try:
            document = _article(path.stem, read_xml(path))
        except KeyError as error:
            raise InputError(path, None, f"refers to {error}, which it lacks") from None
        if document["events"]:
            yield document


def _article(name: str, root: Element) -> Document:
    tokens = root.findall("token")
    positions = {token.attrib["t_id"]: index for index, token in enumerate(tokens)}
    sentences = [int(token.attrib["sentence"]) for token in tokens]

    def anchored(tag: str) -> dict[str, tuple[Element, Tokens]]:
        found = {}
        for mark in root.iterfind(f"Markables/{tag}[token_anchor]"):
            first, *rest = sorted(positions[anchor.attrib["t_id"]] for anchor in mark.iterfind("token_anchor"))
            unbroken = sum(index == first + step for step, index in enumerate(rest, 1))
            found[mark.attrib["m_id"]] = mark, range(first, first + unbroken + 1)
        return found

    mentions, times = anchored("EVENT_MENTION"), anchored("TIMEX3")
    last = max((sentences[span[-1]] for _, span in [*mentions.values(), *times.values()]), default=0)
    words = [token.text or "" for token, sentence in zip(tokens, sentences, strict=True) if sentence <= last]
    passage = Passage(words, line_starts=[sentences.index(line) for line in range(1, min(last, _BODY) + 1)])
    written = [key for key, (mark, _) in times.items() if mark.get("functionInDocument") == "CREATION_TIME"]
    dated = [(event, time) for event, time in _inclusions(root) if time in times and time not in written]
    events = []
    for key, (mark, trigger) in mentions.items():
        event = passage.event(TYPE, trigger)
        if status := _status(mark):
            event["status"] = status
        if own := [times[time] for owner, time in dated if owner == key]:
            time, span = min(own, key=lambda one: (_value(one[0]) is None, abs(one[1].start - trigger.start)))
            event["time"] = cast(Time, {**passage.span(span), "value": _value(time)})
        events.append(event)
    date = {"date": _value(times[written[0]][0])} if written else {}
    return passage.document(name, events, **date, schema=SCHEMA)


def _inclusions(root: Element) -> Iterator[tuple[str, str]]:
    """Pairs of which the first lies within the second."""
    for link in root.iterfind("Relations/TLINK[source][target]"):
        source, target = (link.findall(end)[0].attrib["m_id"] for end in ("source", "target"))
        if link.get("reltype") in ("IS_INCLUDED", "SIMULTANEOUS"):
            yield source, target
        if link.get("reltype") in ("INCLUDES", "SIMULTANEOUS"):
            yield target, source


def _status(mention: Element) -> str | None:
    facts = [mention.get(name) for name in ("certainty", "polarity", "time", "special_cases")]
    if mention.get("polarity") == "NEG":
        return "negated"
    if not all(facts):
        return None
    return "happened" if facts == ["CERTAIN", "POS", "NON_FUTURE", "NONE"] else "possible"


def _value(time: Element) -> str | None:
    """A week, a quarter or a season is its year. A duration has no value."""
    value = _DAY_MONTH_OR_YEAR.match(time.get("value", ""))
    return value[0] if value else None
