"""Where sentences end, for windows and for evidence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, pairwise
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from .cleaning_clio import LINE_BREAK, clean_text


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)


_TITLE = _any_of(
    "mrs? ms mx messrs mme mlle drs? prof rev fr msgr hon pres govs? sens? reps? amb atty gen brig maj col lt lieut "
    "capt cpt cmdr cdr adm sgt cpl pvt pfc spc det insp supt const mt ft vs cf viz approx"
)
# These may end a sentence too. A single letter is an initial, or the end of `U.S.` or `p.m.`
_ABBREVIATION = _any_of(
    r"[^\W\d] st jr sr inc corp co ltd bros dept univ assn ave blvd rd etc al ph calif fla ariz colo conn mich minn "
    "okla tenn va ga ky md"
)
_AHEAD_OF_NUMBER = _any_of("nos? figs? vol pp art sec ch ca rs tel jan feb mar apr jun jul aug sept? oct nov dec")
_OPENER = _any_of(
    r"the an?(?!\s?\.) he she it they we you his her its their our this that these those there but and however "
    "meanwhile in on at as after when while if what according"
)
_NEEDS_MORE = _any_of(
    "the an? of to in at for with from by on into near and or but that as than his her their its was were is are has "
    "have had"
)
_NOT_IN_HEADLINES = _any_of("^the ^an? ^he ^she ^they ^it ^on ^in was were had said told")
_VERB = _any_of(
    r"[a-z]{2,}ed is are was were has have had will would can could says? said told took shot fled held hit struck "
    "left met made won lost fell rose sold bought cut sent found began came went"
)
_CLAUSE = _any_of("and who which that after before when while as because")

_CLOSERS = "\"'”’»)\\]」』）"
_STOP = re.compile(
    rf"(?:(?<![.!?…])(?P<stop>[.!?…]++)[{_CLOSERS}]*+(?: [”)\]])*(?=\s)|[。！？｡।॥؟۔።។။]+[{_CLOSERS}]*)(?P<gap>\s*)"
)
_LAST_WORD = re.compile(r"(?<![\w'’])\w*(?= ?\Z)")
_NEXT_WORD = re.compile(r"[^\w.,;:!?]{0,6}(\w*)")
_LINE_BREAK = re.compile(rf"{LINE_BREAK}|\u2029")
_LINE = re.compile(r"\S(?:[^\r\n\x85\u2028\u2029]*\S)?")
_ENDS_IN_STOP = re.compile(rf"[.!?…。！？｡।॥؟۔።។။][{_CLOSERS} ]*\Z")
_DOTS = "•◦▪‣●■"
BULLET = re.compile(rf"(?:[-–—*+]|#{{1,6}})[ \t]+|[{_DOTS}][ \t]*")
_ITEM = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,2}}|[a-z])[.)][ \t]+")
_RULE = re.compile(r"[-=*_]{3,}")
_WIDEST_WRAP = 130
_SHORT = 0.7  # of the width at which a text is wrapped; proportional type makes full lines differ
_EVIDENCE_REACH = 400


class Break(NamedTuple):
    """The white space `start:end` between two sentences."""

    start: int
    end: int
    is_barrier: bool  # It ends a paragraph, a headline or a list item, so no span crosses it.
    has_stop: bool


def find_breaks(text: str) -> list[Break]:
    """The breaks of a clean text, in order."""
    stops = {found.end: found for found in _stops(text)}
    barriers = {end: Break(start, end, True, _ends_in_stop(text, start)) for start, end in _barriers(text, stops)}
    return sorted((stops | barriers).values())


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    clean = clean_text(text)
    edges = [len(text) - len(text.lstrip())]
    for found in find_breaks(clean.text):
        start = clean.ends[found.end - 1]
        edges += [min(clean.starts[found.start], start), start]
    edges.append(len(text.rstrip()))
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


# A document's events ask one after another.
_remembered_spans = lru_cache(maxsize=2)(sentence_spans)


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentences that `text[start:end]` touches. An ellipsis marks a sentence too long to show whole."""
    spans = _remembered_spans(text)
    touched = spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]
    first, last = (min(touched[0][0], start), max(touched[-1][1], end)) if touched else (start, end)
    left, right = max(first, start - _EVIDENCE_REACH), min(last, end + _EVIDENCE_REACH)
    return "…" * (left > first) + text[left:right] + "…" * (right < last)


def _ends_in_stop(text: str, end: int) -> bool:
    return bool(_ENDS_IN_STOP.search(text, max(end - 8, 0), end))


def _group(match: re.Match[str] | None, group: int = 0) -> str:
    return match[group] if match else ""


def _stops(text: str) -> Iterator[Break]:
    for match in _STOP.finditer(text):
        start, end = match.span("gap")
        if end == len(text):
            break
        if not match["stop"]:
            yield Break(start, end, False, True)
            continue
        following = _NEXT_WORD.match(text, end)
        nearby = text[max(start - 200, 0) : end + 200]
        has_capitals = nearby != nearby.lower()
        if not following or not following[1] or (has_capitals and following[1].islower() and following[1].isalpha()):
            continue
        if match["stop"] != "." or _is_full_stop(text, match.start(), following):
            yield Break(start, end, False, True)


def _is_full_stop(text: str, dot: int, following: re.Match[str]) -> bool:
    before = text[max(dot - 24, 0) : dot]
    word = _group(_LAST_WORD.search(before))
    if word.isdigit():
        line = _LINE_BREAK.split(before)[-1]
        numbers_item = len(word) <= 2 and line.strip() == word and (line != before or dot < 24)
        splits_decimal = before.endswith(" ") and following[1].isdigit()
        return not (numbers_item or splits_decimal)
    if _TITLE.fullmatch(word) or (following[1][0].isdigit() and _AHEAD_OF_NUMBER.fullmatch(word)):
        return False
    if _ABBREVIATION.fullmatch(word) and word.lower() != word.upper():
        return following[1][0].isupper() and bool(_OPENER.match(text, following.start(1)))
    return True


def _barriers(text: str, stops: dict[int, Break]) -> Iterator[tuple[int, int]]:
    """The line breaks that the writer meant, as against those of a hard wrap."""
    matches = list(_LINE.finditer(text))
    lines = [match[0] for match in matches]
    gaps = [(line.end(), following.start()) for line, following in pairwise(matches)]
    items = [bool(_ITEM.match(line)) for line in lines]
    marked = [_is_blank(text[slice(*gap)]) or _is_marked(lines, items, index) for index, gap in enumerate(gaps)]
    wrapped = [not marked[index] and _runs_on(*pair) for index, pair in enumerate(pairwise(lines))]
    width = median([len(line) for line in compress(lines, wrapped)] or [0])
    is_barrier = True
    for index, (start, end) in enumerate(gaps):
        line, following = lines[index : index + 2]
        filled = len(line) + 1 + len(following[:20].split()[0])
        if marked[index] or wrapped[index]:
            is_barrier = marked[index]
        elif _ends_in_stop(text, start):
            is_barrier = end in stops and (filled < _SHORT * width or not width or len(line) > _WIDEST_WRAP)
        elif filled < _SHORT * width or len(line) > _WIDEST_WRAP:
            is_barrier = True
        else:
            is_barrier = is_barrier and _is_headline(line, following, is_full=len(line) / 1.2 < width < filled)
        if is_barrier:
            yield start, end


def _is_blank(gap: str) -> bool:
    return "\u2029" in gap or len(_LINE_BREAK.findall(gap)) > 1


def _is_marked(lines: list[str], items: list[bool], index: int) -> bool:
    """Whether a bullet, a `#` or a rule shows that the next line stands apart from this one."""
    line, following = lines[index : index + 2]
    if _RULE.fullmatch(line) or _RULE.fullmatch(following) or (items[index] and line[0] == "#"):
        return True
    # An item has another close by. A dash or a number that was wrapped to a line's start has not.
    in_list = any(items[max(index - 3, 0) : index + 1] + items[index + 2 : index + 6]) or line[-1] == ":"
    return items[index + 1] and (in_list or following[0] in f"#{_DOTS}")


def _runs_on(line: str, following: str) -> bool:
    """Whether the words on either side of a line break show a wrap."""
    last = line.rsplit(maxsplit=1)[-1]
    if following[0].islower() or following[0] in ".,;)" or last.rstrip("\"'”’").endswith(tuple(",(-‐\u00ad")):
        return True
    return (last.islower() or line.isupper()) and bool(_NEEDS_MORE.fullmatch(last))


def _is_headline(line: str, following: str, is_full: bool) -> bool:
    """Of a line that opens a paragraph and has no stop. It `is_full` if a wrap would leave no room for another word."""
    if line.isupper() and not following.isupper():
        return True
    reads_as_prose = _NOT_IN_HEADLINES.search(line)
    if _OPENER.match(following) and not following.isupper() and not (is_full and reads_as_prose):
        return True
    if is_full:
        return False
    long_words = [word for word in line.split() if len(word) > 3]
    if _ITEM.match(line) or (len(long_words) > 3 and all(word.istitle() for word in long_words)):
        return True
    clause = _CLAUSE.split(" ".join(following[:200].split()[:7]))[0]
    is_short = len(line) < 0.6 * len(following) and not line.lower().endswith("ed")
    return not reads_as_prose and (is_short or bool(_VERB.search(clause)))
