"""Where a text says who a description is: "the suspect, Ada Moss", "Ada Moss, 34, a nurse", "identified as"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .proper_names import Name
from .vocabulary import FUNCTION_WORDS, GROUP_NOUNS, PERSON_NOUNS, PLACE_NOUNS

AGE = re.compile(r"\b(\d\d?)[ -]{1,3}years?[ -]{1,3}old\b")
_AGE_AFTER = re.compile(r",(?: aged?)? (\d\d?)(?=[,.](?!\d))| \((\d\d?)\)")
_AGED = r"(?:\d\d?[ -]{1,3}years?[ -]{1,3}old )?"
_NAMING = r"(?:identified|named)"
_IDENTIFIED = [
    re.compile(rf"\b{_NAMING} (?:the|a) (?:[\w-]+ ){{0,2}}?(?P<noun>[a-z]+)(?: (?:on )?\w+day)? as {_AGED}$"),
    re.compile(
        rf"\b(?P<noun>[a-z]+),? (?:(?:who|was|is|has|been|later|since) )*{_NAMING}"
        rf"(?: by (?:\w+ ){{0,3}}?\w+)?(?: (?:on )?\w+day)?(?: only)?(?: as)? {_AGED}$"
    ),
]
_SET_OFF = re.compile(rf"\b(?P<noun>[a-z]+)(?:,| [-–—]{{1,2}}) {_AGED}$")
_PLACE_OF = re.compile(r"\b(?P<noun>[a-z]+) of $")
_CLOSES = re.compile(r" ?(?:[,.;)–—]|-{1,2} |$| of [A-Z])")
_APPOSITIVE = re.compile(r"(?:, \d\d?)?(?:,| is| was) (?:an?|the|his|her|their) (?P<words>(?:[\w.-]+ ){0,5}[\w-]+)")
_IN_OPENING_PHRASE = re.compile(r"(?:^|[.!?] )(?:In|At|On|After|Before|For|With|According to|Like|Unlike) [^,.]*$")
_AGENT_NOUN = re.compile(r"[a-z]{3,}(?:er|or|ist|ian|man)")
_NOT_AGENTS = frozenset(
    ["however", "another", "whether", "earlier", "together", "former", "murder", "summer", "winter"]
)
_REACH = 90


class Description(NamedTuple):
    noun: str
    start: int  # of the noun
    name: Name
    identifies: bool = False  # the text brings in someone unnamed, and then says who it is


def age_of(text: str, name: Name) -> str | None:
    if after := _AGE_AFTER.match(text, name.end):
        return after[1] or after[2]
    before = re.search(rf"{AGE.pattern} (?:[a-z]+,? )?$", text[max(name.start - _REACH, 0) : name.start])
    return before[1] if before else None


def head_noun(words: str) -> re.Match[str] | None:
    """The last word before a phrase runs on into a preposition, a clause or a comma."""
    head = None
    for word in re.finditer(r"['’]s\b|[\w-]+|[,;(]", words):
        plain = word[0].casefold()
        if head and (plain in ",;(" or plain in FUNCTION_WORDS or (plain.endswith("ed") and _is_noun(head[0]))):
            break
        if plain not in FUNCTION_WORDS and plain[0].isalnum():
            head = word
    return head


def find_descriptions(text: str, name: Name) -> Iterator[Description]:
    offset = max(name.title_start - _REACH, 0)
    before = text[offset : name.title_start]
    is_place = name.bearer.kind == "place"
    if name.title and _is_noun(name.title) and not is_place and text[name.end : name.end + 1] not in ("'", "’"):
        start = text[offset : name.start].lower().rfind(name.title)
        yield Description(name.title, offset + start, name)
    if "identified" in before or "named" in before:
        for pattern in _IDENTIFIED:
            if (match := pattern.search(before)) and _is_noun(match["noun"]):
                yield Description(match["noun"], offset + match.start("noun"), name, identifies=True)
    if before.endswith(" of ") and (match := _PLACE_OF.search(before)) and match["noun"] in PLACE_NOUNS:
        yield Description(match["noun"], offset + match.start("noun"), name)
    if _CLOSES.match(text, name.end) and (match := _SET_OFF.search(before[-45:])):
        fits = match["noun"] in PLACE_NOUNS if is_place else _is_noun(match["noun"])
        if fits and not _IN_OPENING_PHRASE.search(before.rpartition(",")[0]):
            start = name.title_start - len(match[0])
            yield Description(match["noun"], start, name, identifies=True)
    if (match := _APPOSITIVE.match(text, name.end)) and (head := head_noun(match["words"])):
        fits = head[0] in PLACE_NOUNS if is_place else _is_noun(head[0])
        if fits and not _IN_OPENING_PHRASE.search(before) and name.title not in ("of", "from", "at"):
            yield Description(head[0], match.start("words") + head.start(), name)


def _is_noun(word: str) -> bool:
    """Whether it is a singular noun for a person or a group."""
    return (
        word in PERSON_NOUNS or word in GROUP_NOUNS or (bool(_AGENT_NOUN.fullmatch(word)) and word not in _NOT_AGENTS)
    )
