"""The lines of a document's standoff files, as https://brat.nlplab.org/standoff.html defines them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ...model.documents_clio import STATUSES
from ..files import open_text
from ..validation import quote
from .annotation import STATUS_NAME

_TEXT_BOUND = re.compile(r"(\S+) +(\d{1,12} +\d{1,12}(?:;\d{1,12} +\d{1,12})*)(?:\s(.*))?", re.ASCII | re.DOTALL)
_LINK = re.compile(r"(\S+):(\S+)")
# What the other lines hold, by the first character of their id.
_OTHER_KINDS = {
    "R": "relations",
    "A": "attributes",
    "M": "attributes",
    "N": "normalizations",
    "#": "notes",
    "*": "relations",
}


@dataclass(frozen=True)
class Line:
    path: Path
    line: int

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)


@dataclass(frozen=True)
class Remark(Line):
    """A flag on an event, such as Negation, or an Equiv of several entities."""

    label: str
    targets: list[str]


@dataclass(frozen=True)
class TextBound(Line):
    label: str
    fragments: list[tuple[int, int]]
    quoted: str

    def marked_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        # Editors trim and change white space, so it is not compared. brat allows further words after the quotation.
        inside = all(start <= end <= len(text) for start, end in self.fragments)
        marked, quoted = self.marked_in(text).split(), self.quoted.split()
        return inside and marked == (quoted[: len(marked)] if marked else quoted)


@dataclass(frozen=True)
class EventLine(Line):
    label: str
    trigger: str
    links: list[tuple[str, str]]  # Each role and the id that fills it.


@dataclass
class Annotations:
    spans: dict[str, TextBound] = field(default_factory=dict)
    events: dict[str, EventLine] = field(default_factory=dict)
    flags: list[Remark] = field(default_factory=list)
    statuses: list[Remark] = field(default_factory=list)
    equivalences: list[Remark] = field(default_factory=list)
    others: Counter[str] = field(default_factory=Counter)


def read_annotations(paths: Iterable[Path], encoding: str) -> Annotations:
    annotations = Annotations()
    for path in paths:
        with open_text(path, encoding) as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    _add_line(annotations, line.rstrip("\r\n"), path, number)
    return annotations


def _add_line(annotations: Annotations, line: str, path: Path, number: int) -> None:
    name, *rest = line.split(maxsplit=1)
    body = "".join(rest)
    words = body.split()
    if name in annotations.spans or name in annotations.events:
        raise InputError(path, number, f"the id {quote(name)} is repeated")
    if name[0] == "T" and (match := _TEXT_BOUND.fullmatch(body)):
        fragments = [(int(start), int(end)) for start, end in map(str.split, match[2].split(";"))]
        annotations.spans[name] = TextBound(path, number, match[1], fragments, match[3] or "")
    elif name[0] == "E" and (links := _links(body)):
        annotations.events[name] = EventLine(path, number, *links[0], links[1:])
    elif name[0] in "AM" and not name.isalpha() and len(words) == 2 and words[1][0] == "E":
        annotations.flags.append(Remark(path, number, words[0], words[1:]))
    elif name[0] in "AM" and len(words) == 3 and words[0].lower() == STATUS_NAME and words[2].lower() in STATUSES:
        annotations.statuses.append(Remark(path, number, words[2], words[1:2]))
    elif name == "*" and len(words) > 1 and words[0] == "Equiv":
        annotations.equivalences.append(Remark(path, number, words[0], words[1:]))
    elif name[0] in _OTHER_KINDS and not name.isalpha():
        annotations.others[_OTHER_KINDS[name[0]]] += 1
    else:
        expected = '"T1<tab>Type start end<tab>text" or "E1<tab>Type:T1 Role:T2"'
        raise InputError(path, number, f"{quote(line.strip())} is not an annotation such as {expected}")


def _links(body: str) -> list[tuple[str, str]] | None:
    matches = [_LINK.fullmatch(part) for part in body.split()]
    return [(match[1], match[2]) for match in matches if match] if all(matches) else None
