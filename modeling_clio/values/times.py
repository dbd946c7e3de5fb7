"""The calendar value of the words that date an event, no finer than they allow."""

import re
from datetime import date

from ..model.documents_clio import Event
from .dates import common_value
from .periods import Anchor, period_of
from .time_words import MONTH, MONTHS, WEEKDAYS, ZONE, standard_words

__all__ = ["MONTHS", "WEEKDAYS", "value_of"]

# The event lies on one side of such a date, or is counted from it. Or the words are a part of a name.
_BOUND = re.compile(
    r"\b(?:since|before|after|prior to|ahead of|every|each|than|eve of|(?:day|week|month|year)s?,? from"
    r"|that(?! \|(?:on|in|at|by|last|next|this|today|yesterday|tomorrow)\b)|same|following|previous|preceding"
    r"|black|bloody|good|easter|cyber|super|ash|palm|fiscal|(?:year|month)s? and) (?:the |early |late |last )?\|"
)
_CLOCK_BEFORE = re.compile(r"\bat (?:about |around |approximately )?$")
# What completes a span that stops short. Before a noun, as in "May 5, 2000 people", it may be a year or a count.
_REST = re.compile(
    rf",? (?:(?:of )?(?:last|next) (?:week|year)\b|ago\b|{MONTH} \d\d?\b(?:,? \d{{4}}\b)?"
    r"|(?<!day )(?<!day, )(?:19|20)\d\d\b(?![,.]\d)(?P<noun> [a-z]{3,}s\b| people| hrs)?)"
    rf"|(?<=\d{{4}}) ?{ZONE}|[-/]\d+|s\b",
    re.IGNORECASE,
)
_PRESENT_UNIT = re.compile(r"(?<=\b(?:in|of) )the (week|month|quarter|year)$|\b(year)[ -]end$", re.I)
_TOLD = re.compile(r"\b(?:was|were|had|did|ago|\w{3,}(?<!e)ed|(?:19|20)\d\d|last (?:week|month|year))\b")
_AHEAD = re.compile(r"\b(?:will|won['’]t|shall|(?:is|are) (?:not )?(?:going|due|set|expected) to)\b|['’]ll\b", re.I)
_BEHIND = re.compile(r"\b(?:was|were|had|(?:may|might|could|would|must) (?:not )?have)\b", re.IGNORECASE)
_SPEECH = re.compile(r"\b(?:said|announced|warned|told \w+|confirmed|reported|threatened|agreed)(?: on| late| in)? $")
_REACH = 60
_LONGEST = 200


def value_of(text: str, event: Event, written: date | None) -> str | None:
    """The value of the event's `time`. A relative time needs the day on which the text was `written`."""
    start, end = event["time"]["start"], event["time"]["end"]
    before = re.sub(r"\s+", " ", text[max(start - _REACH, 0) : start].casefold())
    rest = _REST.match(text, end)
    if end - start > _LONGEST or _BOUND.search(f"{before.replace('|', '')}|{text[start:end].casefold()}"):
        return None
    if rest and rest["noun"]:
        return None
    clock = _CLOCK_BEFORE.search(before)
    words = (clock[0] if clock else "") + text[start : rest.end() if rest else end]
    ahead = _lies_ahead(text, event) and not _SPEECH.search(before)
    around = text[max(start - _REACH, 0) : start] + " " + text[end : end + _REACH]
    story = not ahead and (event.get("status") == "happened" or bool(_TOLD.search(around.casefold())))
    if not story:
        words = _PRESENT_UNIT.sub(lambda unit: f"this {unit[unit.lastindex or 0]}", words)
    period = period_of(standard_words(words), Anchor(written, written, ahead, story))
    return common_value(period.first.isoformat(), period.last.isoformat()) if period else None


def _lies_ahead(text: str, event: Event) -> bool:
    status = event.get("status")
    if status == "happened":
        return False
    clause = _clause_before(text, (event["trigger"] or event["time"])["start"])
    if status is None and _AHEAD.search(_clause_before(text, event["time"]["start"])):
        return True
    return bool(_AHEAD.search(clause)) or (status == "possible" and not _BEHIND.search(clause))


def _clause_before(text: str, start: int) -> str:
    return re.split(r"[.;!?]\s", text[max(start - _REACH, 0) : start])[-1]
