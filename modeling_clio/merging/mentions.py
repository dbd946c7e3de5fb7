"""Each mention with what merging and the table need of its document."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from ..model.documents_clio import Event, digest_of
from ..values.completion import complete_row
from ..values.times import value_of
from .fillers import Filler, filler_of
from .sources import Source
from .terms import fold, terms_of

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_LONG_AGO = re.compile(
    r"\b(?:[Ii]n|of|the|an?|[A-Z][a-z]+(?: \d\d?,)?) (?P<year>19\d\d|20\d\d)\b(?! block)"
    r"|\b(?:[Ll]ast (?:year|month)|(?:years?|months?|decades?) (?:ago|earlier)|[Ee]arlier this year)\b"
    rf"|\b(?:[Ii]n|[Ll]ast) (?P<month>{'|'.join(_MONTHS)})\b"
)
_ANOTHER = re.compile(
    r"\b(?:another|separate|separately|unrelated|similar|previous|earlier|second|third)(?: [\w-]+)? $"
    r"|\b(?:in an? (?:separate|unrelated|second)|in another (?:incident|case|attack)|separately|elsewhere)\b",
    re.IGNORECASE,
)
_SPOKEN = re.compile(r"\b(?:said|says|told \w+|confirmed|announced|reported|identified)(?: (?:on|late|early))? $")
_CONTEXT, _CLOSE, _LONG_AGO_DAYS = 250, 30, 45
_CROWDED_SHARE, _CROWDED_DOUBT = 0.55, 3


@dataclass(eq=False, slots=True)
class Mention:
    source: Source
    event: Event
    sentence: int
    stem: str  # of its trigger
    fillers: tuple[Filler, ...]
    context: tuple[str, ...]  # the terms of its sentence
    value: str | None  # of its time
    is_dated_by_speech: bool  # in "died, police said on Monday", the day need not be that of the death
    is_long_ago: bool
    is_another: bool  # "a separate attack"
    is_crowded: bool = False  # its type says so little that the document has several in most sentences

    @property
    def type(self) -> str:
        return self.event["type"]

    @property
    def status(self) -> str | None:
        return self.event.get("status")

    @property
    def is_as_read(self) -> bool:
        """Whether the reader met it, and nobody has corrected it since."""
        return "read_as" in self.event and self.event["read_as"] == digest_of(self.event)

    @property
    def read_record(self) -> str | None:
        """Without `read_as`, a `record` is a gold label."""
        return self.event.get("record") if "read_as" in self.event else None


def position_of(event: Event) -> tuple[int, int]:
    """Of the trigger, or where there is none, of the first argument."""
    span = event["trigger"] or next(iter(event["arguments"]), None)
    return (span["start"], span["end"]) if span else (0, 0)


def mentions_of(source: Source) -> list[Mention]:
    """In the order of the text."""
    text, events = source.text, sorted(source.document["events"], key=lambda one: (position_of(one), one["type"]))
    sentences, lead = source.sentences or [(0, 0)], source.lead
    starts = [start for start, _ in sentences]
    mentions = []
    for event in events:
        if "row" in event:
            event["row"] = complete_row(text, event, source.written)
        start, end = position_of(event)
        sentence = max(bisect_right(starts, start) - 1, 0)
        left, right = max(sentences[sentence][0], start - _CONTEXT), min(sentences[sentence][1], end + _CONTEXT)
        before, after, time = text[left:start], text[end:right], event.get("time")
        value = time and (time["value"] if "value" in time else value_of(text, event, source.written))
        speech = time and _SPOKEN.search(text, max(time["start"] - _CLOSE, 0), time["start"])
        clause = time["text"] if time and (value or "day" in time["text"]) else text[left:right]
        mentions.append(
            Mention(
                source,
                event,
                sentence,
                stem=next(iter(terms_of(text[start:end])), fold(text[start:end])),
                fillers=tuple(filler_of(source, argument) for argument in event["arguments"]),
                context=tuple(dict.fromkeys(terms_of(f"{before} {after}"))),
                value=value or None,
                is_dated_by_speech=bool(speech and speech.start() != start),
                is_long_ago=start >= len(lead) and _is_long_ago(clause, value or None, source.written, lead),
                is_another=bool(_ANOTHER.search(before[-80:])),
            )
        )
    _mark_crowded(mentions)
    return mentions


def _mark_crowded(mentions: list[Mention]) -> None:
    stems = defaultdict(set)
    for one in mentions:
        stems[one.type, one.sentence].add(one.stem)
    total = Counter(one.type for one in mentions)
    crowded = Counter(one.type for one in mentions if len(stems[one.type, one.sentence]) > 1)
    for one in mentions:
        one.is_crowded = crowded[one.type] > _CROWDED_SHARE * (total[one.type] + _CROWDED_DOUBT)


def _is_long_ago(words: str, value: str | None, written: date | None, lead: str) -> bool:
    """Whether a mention seems to be the background to a document with this lead."""
    if value and written:
        is_earlier = value < date.fromordinal(max(written.toordinal() - _LONG_AGO_DAYS, 1)).isoformat()[: len(value)]
        return is_earlier and not _LONG_AGO.search(lead)
    if value:
        return value[:4] not in lead
    cue = _LONG_AGO.search(words)
    if not cue or (written and (cue["year"] == str(written.year) or cue["month"] == _MONTHS[written.month - 1])):
        return False
    return (cue["year"] or cue["month"] or cue[0]) not in lead
