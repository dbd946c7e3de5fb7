"""The day on which a web page's own article was first published. A wrong date would misdate every event."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dateutil import parser

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# Only forms that have one reading, which 03/06/2024 has not.
_DATE = re.compile(
    rf"(?<!\d)(?:\d{{4}}[-/]\d\d[-/]\d\d|{_DAY} {_MONTH},? \d{{4}}|\b{_MONTH} {_DAY},? \d{{4}}"
    r"|(?:1[3-9]|[23]\d)[./]\d\d?[./]\d{4}|\d\d?/(?:1[3-9]|[23]\d)/\d{4}|^(?:19|20)\d{6})(?!\d)",
    re.IGNORECASE,
)
_META = re.compile(
    r"(.*[:._-])?(published[_-]?(time|date|at)|(date[_-]?published)|pub(lish|lication)?[_-]?date|issued)|(dc\.)?date"
)
_LATER = re.compile(r"updat|modif|revis|edited|correct|review|retriev|access", re.IGNORECASE)
_BYLINE = re.compile(
    r"^\W*(by(?! \d| " + _MONTH + r" \d)|posted|(first |originally )?published|(last )?updated)\b", re.IGNORECASE
)
_DATE_CLASS = re.compile(r"(?<!up)date|byline|publish|posted|meta|timestamp", re.IGNORECASE)
_LONGEST_BYLINE = 140


def publication_date(tree: Any, url: str | None) -> str | None:
    """From the first of these that has one: metadata, the byline, and the address. `tree` has no menus or comments."""
    for texts in (_metadata(tree), _linked_data(tree), _byline(tree), re.findall(r"/(\d{4}/\d\d/\d\d)/", url or "")):
        if days := {day for text in texts if (day := _day(text))}:
            return days.pop() if len(days) == 1 else None
    return None


def _day(text: str) -> str | None:
    with suppress(ValueError, OverflowError):
        if (match := _DATE.search(text)) and (day := parser.parse(match[0]).date()).year > 1:
            return day.isoformat()
    return None


def _metadata(tree: Any) -> list[str]:
    """The first alone, since the others may give the same moment in another time zone."""
    metas = tree.xpath("head//meta[@content] | .//meta[@property='article:published_time'][@content]")
    named = [((one.get("property") or one.get("name") or one.get("itemprop") or "").lower(), one) for one in metas]
    named.sort(key=lambda pair: "pub" not in pair[0])
    return [one.get("content") for name, one in named if _META.fullmatch(name) and _day(one.get("content"))][:1]


def _linked_data(tree: Any) -> Iterator[str]:
    """Of the things that the page describes itself, and not of the comments or lists inside them."""
    things: list[Any] = []
    for script in tree.xpath("//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            content = json.loads(script.text or "", strict=False)
            content = content.get("@graph", content) if isinstance(content, dict) else content
            things += content if isinstance(content, list) else [content]
    dated = [thing for thing in things if isinstance(thing, dict) and "datePublished" in thing]
    for kinds in ("Article|BlogPosting|Report|PressRelease", "WebPage"):
        if own := [thing for thing in dated if re.search(kinds, str(thing.get("@type")))]:
            yield from (str(thing["datePublished"]) for thing in own)
            return


def _byline(tree: Any) -> Iterator[str]:
    """Dates that stand between the article's start and its prose, or that the page marks as the publication's."""
    headline = next(iter(tree.xpath("(//article//h1 | //main//h1)[1]") or tree.xpath("//h1")), None)
    articles = tree.xpath("//article") if headline is None else headline.xpath("ancestor::article[1]")
    if len(articles) == 1:
        elements = articles[0].xpath(".//*[not(ancestor-or-self::article[1][count(. | $own) = 2])]", own=articles[0])
    else:
        elements = [] if headline is None else headline.xpath("following::*")
    in_prose = False
    for element in elements:
        if element.xpath("p | div | ul | header | h1 | ancestor-or-self::*[self::h1 or self::figure or self::script]"):
            continue
        text = " ".join(" ".join(element.itertext()).split())
        marks = f"{element.get('class')} {element.get('itemprop')}"
        is_marked = "pubdate" in element.attrib or "datePublished" in marks
        is_line = len(text) <= _LONGEST_BYLINE and bool(_BYLINE.match(text) or _DATE_CLASS.search(marks))
        in_prose |= element.tag == "p" and not is_line and text.endswith((".", "”", '"')) and len(text.split()) > 4
        if (in_prose and not is_marked) or _is_marked_later(element):
            continue
        label = element.xpath("string(preceding-sibling::node()[normalize-space()][1])")[-40:]
        if element.tag == "time" or is_marked:
            if not _is_later(label) and not _LATER.search(text):
                yield element.get("datetime") or element.get("content") or text
        elif not element.xpath("*[@class or self::time]") and (is_line or len(_DATE.sub("", text).split()) < 3):
            yield from (one[0] for one in _DATE.finditer(text) if not _is_later(f"{label} {text[: one.start()]}"))


def _is_marked_later(element: Any) -> bool:
    """A post that was never changed may have both marks."""
    marks = " ".join(element.xpath("@class | @itemprop | ../@class[string-length(normalize-space(..)) < 60]"))
    return bool(_LATER.search(marks)) and "publish" not in marks.lower()


def _is_later(before: str) -> bool:
    label = _DATE.split(before)[-1]
    return bool(_LATER.search(re.split("(?i)publish|posted", label)[-1]))
