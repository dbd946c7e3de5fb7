"""The PropBank builder."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from modeling_clio.errors import InputError
from modeling_clio.model.documents_clio import Document

from .passages import Passage, Tokens, described, shortened, word_set
from .releases import Release, ReleaseBuilder, read_lines, read_xml

logger = logging.getLogger(__name__)

FRAMES_URL = "https://github.com/propbank/propbank-frames/archive/refs/heads/main.zip"
LABELS_URL = "https://github.com/propbank/propbank-release/archive/refs/heads/master.zip"
WORDS_URL = "https://github.com/UniversalDependencies/UD_English-EWT/archive/refs/heads/master.zip"

HAPPENED_ABOVE, POSSIBLE_BELOW = 1.5, 0.0  # on the factuality scale, from -3 to 3
MAX_NAME_WORDS = 5

_NO_EVENT = word_set("be have do")
_AUXILIARY = re.compile(r"\baux|\bmodal\b|light verb", re.IGNORECASE)
_MODIFIERS = {"ARGM-LOC": ("Place", "where it happens"), "ARGM-CAU": ("Cause", "why it happens")}
_JARGON = {"benefactive": "beneficiary", "ext": "amount", "loc": "location", "secondary predication": "attribute"}
_TAG, _SENSE, _FIRST_PREDICATE = 4, 7, 8  # columns of a `gold_skel` file

Factuality = Mapping[tuple[str, int], float]  # by a sentence's letters, and how many of them precede the word


@dataclass(frozen=True)
class Sense:
    lemma: str
    description: str
    aliases: tuple[str, ...]
    roles: dict[str, tuple[str, str]]  # the name and description of `ARG0` and the like


class PropBank(ReleaseBuilder):
    """PropBank's labels of the English Web Treebank's train split. A type is one sense of a word.

    A `status` comes from a negation or a modal, or else from UDS factuality (Rudinger et al., NAACL 2018).
    """

    def releases(self, split: str) -> list[Release]:
        return [
            Release("propbank", ("**/frames",), FRAMES_URL),
            Release("propbank", ("**/google/ewt",), LABELS_URL),
            Release("propbank", ("**/not-to-release",), WORDS_URL),
            Release("uds_factuality", ("train.jsonl*",), optional=True),
        ]

    def read(self) -> Iterator[Document]:
        return read_propbank(*self.found)


def read_propbank(frames: Path, labels: Path, words: Path, factuality: Path | None = None) -> Iterator[Document]:
    senses = dict(_senses(frames))
    scores = {
        _word_key(line["tokens"], line["index"]): line["score"]
        for line in (read_lines(factuality, ("tokens", "index", "score")) if factuality else ())
    }
    skeletons = {path.name.removesuffix(".gold_skel"): path for path in labels.rglob("*.gold_skel")}
    unmatched = 0
    for source in (words / "file-lists" / "files.train").read_text(encoding="utf-8").split():
        name = Path(source).stem
        if name not in skeletons:  # PropBank leaves out some of the treebank's files.
            continue
        sentences = [[row[1] for row in rows if row[0].isdigit()] for rows in _tables(words / "sources" / source, "\t")]
        tables = _tables(skeletons[name], None)
        for index, rows in enumerate(tables):
            if len(sentences) != len(tables) or len(sentences[index]) != len(rows):
                unmatched += 1
            elif (document := _document(f"{name}-{index}", sentences[index], rows, senses, scores))["events"]:
                yield document
    if unmatched:
        logger.warning("left out %d sentences of PropBank whose words do not match their labels", unmatched)


def _tables(path: Path, separator: str | None) -> list[list[list[str]]]:
    lines = [line for line in path.read_text(encoding="utf-8").split("\n") if not line.startswith("#")]
    blocks = groupby(lines, key=lambda line: bool(line.strip()))
    return [[line.split(separator) for line in block] for filled, block in blocks if filled]


def _word_key(tokens: Sequence[str], index: int) -> tuple[str, int]:
    """The two corpora split a few words differently."""
    return "".join(tokens), len("".join(tokens[:index]))


def _document(
    name: str, tokens: list[str], rows: list[list[str]], senses: Mapping[str, Sense], scores: Factuality
) -> Document:
    passage, events = Passage(tokens), []
    names: dict[str, Sense] = {}
    predicates = [index for index, row in enumerate(rows) if row[_SENSE] != "-"]
    for column, index in enumerate(predicates, _FIRST_PREDICATE):
        sense = senses.get(rows[index][_SENSE])
        if sense is None:
            continue
        spans = list(_spans([row[column] for row in rows]))
        trigger = next((span for label, span in spans if label == "V"), range(index, index + 1))
        if ("C-V", range(trigger.stop, trigger.stop + 1)) in spans:
            trigger = range(trigger.start, trigger.stop + 1)
        # Two senses of a word in one sentence need two names.
        own = sense.lemma if names.get(sense.lemma, sense) == sense else f"{sense.lemma} ({sense.description})"
        if names.setdefault(own, sense) != sense:
            continue
        fillers = [(sense.roles[label][0], span) for label, span in spans if label in sense.roles]
        event = passage.event(own, trigger, fillers, [span for label, span in spans if label == "ARGM-TMP"])
        if status := _status({label for label, _ in spans}, scores.get(_word_key(tokens, index))):
            event["status"] = status
        events.append(event)
    schema = {own: described(one.description, one.aliases, dict(one.roles.values())) for own, one in names.items()}
    return passage.document(name, events, schema=schema)


def _spans(column: list[str]) -> Iterator[tuple[str, Tokens]]:
    opened = []
    for index, cell in enumerate(column):
        opened += [(label, index) for label in re.findall(r"\(([^(*)]+)", cell)]
        for _ in range(cell.count(")")):
            label, start = opened.pop()
            yield label, range(start, index + 1)


def _status(labels: set[str], score: float | None) -> str | None:
    if "ARGM-NEG" in labels:
        return "negated"
    if "ARGM-MOD" in labels or (score is not None and score < POSSIBLE_BELOW):
        return "possible"
    return "happened" if score is not None and score > HAPPENED_ABOVE else None


def _senses(folder: Path) -> Iterator[tuple[str, Sense]]:
    for path in sorted(folder.glob("*.xml")):
        try:
            root = read_xml(path)
        except InputError as error:  # A few files of the release are broken.
            logger.warning("left out the senses of %s", error)
            continue
        for roleset in root.iter("roleset"):
            lemma, _, number = roleset.attrib["id"].rpartition(".")
            meaning = re.sub(r"\bcf\b[^,;]*[,;]?", "", roleset.get("name", ""))
            if lemma not in _NO_EVENT and number.isdigit() and not _AUXILIARY.search(meaning):
                aliases = tuple(_plain(alias.text) for alias in roleset.iter("alias") if alias.text)
                yield roleset.attrib["id"], Sense(_plain(lemma), shortened(_plain(meaning)), aliases, _roles(roleset))


def _roles(roleset: Element) -> dict[str, tuple[str, str]]:
    roles: dict[str, tuple[str, str]] = {}
    numbered = {role.get("n", ""): _plain(role.get("descr", "")).lower() for role in roleset.iterfind("roles/role")}
    numbered = {number: _JARGON.get(text, text) for number, text in numbered.items() if number.isdigit() and text}
    for number, text in numbered.items():
        description = re.sub(r"\barg ?(\d)", lambda other: _role_name(numbered.get(other[1], "it")).lower(), text)
        taken = {name for name, _ in roles.values()}
        choices = (_role_name(description), shortened(description).capitalize(), f"{_role_name(description)} {number}")
        roles[f"ARG{number}"] = next(name for name in choices if name not in taken), shortened(description)
    by_name = {role[0]: role for role in roles.values()}
    return roles | {label: by_name.get(role[0], role) for label, role in _MODIFIERS.items()}


def _role_name(description: str) -> str:
    """Of "agent, driver" it is the part that says more."""
    parts = [part.strip() for part in re.split(r"[,;:/]| - |--| or ", description) if part.strip()] or ["thing"]
    telling = [part for part in parts if part not in ("agent", "patient", "theme", "causal agent", "ext")] or parts
    return shortened(re.sub(r"^(the|an?) ", "", _JARGON.get(telling[0], telling[0])), MAX_NAME_WORDS).capitalize()


def _plain(text: str) -> str:
    bare = re.sub(r"\([^)]*\)?|\[[^\]]*\]", "", text).strip() or text
    return " ".join(re.sub(r"[_()\[\]\"*?!]", " ", bare).split()).replace(" ,", ",")
