"""The calendar value of the words that date an event, no finer than they allow."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from ..model.documents_clio import Event
from .dates import common_value
from .numbers import CARDINAL, cardinal

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10}  # by a month inside; winter spans two years
_QUARTERS = ["first", "second", "third", "fourth"]
_STEPS = {"last": -1, "past": -1, "this": 0, "next": 1, "coming": 1}

_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]\.?m\b)"
_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)\b(?!['’]?s\b|[,.]\d| ?(?:gmt|utc|[ecmpb][sd]?t|hours|hrs|local)\b)"
_IN_YEAR = rf"(?:,? (?:of |in )?(?:{_YEAR}|(?P<year_step>last|this|next) year\b))?"
_STEP = r"(?:(?P<step>last|past|this|next|coming) )?"
_UNIT = r"(?P<unit>minute|hour|day|week|month|year)s?\b"
_COUNT = rf"(?P<count>{CARDINAL}|an?)"

_RANGE = re.compile(r" (?:to|and|or|through|until) |(?<=\b\d{4}) ?[-–] ?(?=\d{4}\b)")
_DAY_RANGE = re.compile(r"(?<![\d/.-])\b\d\d?(?: ?[-–] ?| (?:to|and) )\d\d?\b(?![:/.-]\d| ?[ap]\.?m\b)")
# The event lies on one side of such a date, or is counted from another event.
_BOUND = re.compile(r"\b(?:since|before|after|prior to|ahead of|every|each|than|eve of) (?:the |early |late |last )?$")
_OTHER_ANCHOR = re.compile(
    r"\b(?:that|same|following|previous|preceding) (?:year|week|\w+day|month)\b"
    r"|\b(?:black|bloody|good|easter|cyber|super|ash|palm) \w+day\b"
)
_AHEAD = re.compile(r"\b(?:will|won['’]t|shall|(?:is|are) (?:not )?(?:going|due|set|expected) to)\b|['’]ll\b", re.I)
_BEHIND = re.compile(r"\b(?:was|were|had|(?:may|might|could|would|must) (?:not )?have)\b", re.IGNORECASE)
_SPEECH = re.compile(r"\b(?:said|announced|warned|told \w+|confirmed|reported|threatened|agreed)(?: on| late| in)? $")
_REACH = 60
_TIME_ZONES = timedelta(days=1)  # a report can be dated the day before its event
_JUST_PAST = timedelta(days=7)  # a plan dated last week is not meant for next year


@dataclass(frozen=True)
class _Anchor:
    written: date | None
    ahead: bool

    def nearest(self, candidates: list[date], step: str | None, now: date) -> date | None:
        """The first candidate in the event's direction. "Last" and "next" overrule it, and skip the present."""
        if step in ("last", "past"):
            return max((day for day in candidates if day < now), default=None)
        if step in ("next", "coming"):
            return min((day for day in candidates if day > now), default=None)
        if self.ahead:
            return min((day for day in candidates if day >= now), default=None)
        return max((day for day in candidates if day <= now), default=None)


def value_of(text: str, event: Event, written: date | None) -> str | None:
    """The value of the event's `time`. A relative time needs the day on which the text was `written`."""
    start, end = event["time"]["start"], event["time"]["end"]
    before, words = _plain(text[max(start - _REACH, 0) : start]), _plain(text[start:end][:200]).strip()
    anchor = _Anchor(written, _lies_ahead(text, event) and not _SPEECH.search(before))
    try:
        return _value(words, before, anchor)
    except (ValueError, OverflowError):  # such as February 30, or a million years ago
        return None


def _plain(words: str) -> str:
    return re.sub(r" (?=[,.](?!\d))", "", re.sub(r"\s+", " ", words.casefold()))


def _lies_ahead(text: str, event: Event) -> bool:
    if event.get("status") == "happened":
        return False
    start = (event["trigger"] or event["time"])["start"]
    clause = re.split(r"[.;!?]\s", text[max(start - _REACH, 0) : start])[-1]
    return bool(_AHEAD.search(clause)) or (event.get("status") == "possible" and not _BEHIND.search(clause))


def _value(words: str, before: str, anchor: _Anchor) -> str | None:
    if re.search(r"[a-z]{3}", words) and _DAY_RANGE.search(words):  # "March 3-5"
        first = _single(_DAY_RANGE.sub(lambda days: re.split(r"\D", days[0])[0], words), before, anchor)
        return first and first[:7]
    parts = _RANGE.split(words)
    if len(parts) == 1 or re.search(r"\b(?:prior to|ago)\b", words):
        return _single(words, before, anchor)
    if year := re.search(rf"\b{_YEAR}", parts[-1]):  # "from March to May 2019"
        parts = [part if re.search(r"\d{4}", part) else f"{part} {year['year']}" for part in parts]
    values = [value for part in parts if (value := _single(part, "", anchor))]
    return common_value(*values)


def _single(words: str, before: str, anchor: _Anchor) -> str | None:
    for pattern, read in _FORMS:
        if match := pattern.search(words):
            if _BOUND.search(before + words[: match.start()]):
                return None
            return read(match, _Anchor(None, anchor.ahead) if _OTHER_ANCHOR.search(words) else anchor)
    return None


def _year_first(match: re.Match[str], anchor: _Anchor) -> str:
    return date(int(match["year"]), int(match["month"]), int(match["day"] or 1)).isoformat()[
        : 10 if match["day"] else 7
    ]


def _year_last(match: re.Match[str], anchor: _Anchor) -> str | None:
    """Where day and month could be either way round, only the year is known."""
    first, second = int(match["first"]), int(match["second"])
    orders = [(month, day) for month, day in ((first, second), (second, first)) if month <= 12]
    return common_value(*(date(int(match["year"]), month, day).isoformat() for month, day in orders))


def _in_month(match: re.Match[str], anchor: _Anchor) -> str | None:
    parts = match.groupdict()
    month = [name[:3] for name in MONTHS].index(parts["month"][:3]) + 1
    day, length = int(parts.get("day") or 1), 10 if parts.get("day") else 7
    if parts["year"]:
        return date(int(parts["year"]), month, day).isoformat()[:length]
    if not (written := anchor.written):
        return None
    if step := parts["year_step"] or ("this" if parts["step"] == "this" else None):
        return date(written.year + _STEPS[step], month, day).isoformat()[:length]
    now = written.replace(day=1)
    if parts.get("day"):
        now = written if parts["step"] else written - _JUST_PAST if anchor.ahead else written + _TIME_ZONES
    years = [written.year + shift for shift in (-1, 0, 1)]
    candidates = [date(year, month, 1) + timedelta(day - 1) for year in years]
    found = anchor.nearest([one for one in candidates if one.month == month], parts["step"], now)
    return found.isoformat()[:length] if found else None


def _weekday(match: re.Match[str], anchor: _Anchor) -> str | None:
    if not (written := anchor.written):
        return None
    day = written + timedelta(WEEKDAYS.index(match["weekday"]) - written.weekday())
    if week := re.search(r"\b(last|this|next) week\b", match.string):
        return (day + timedelta(weeks=_STEPS[week[1]])).isoformat()
    return str(anchor.nearest([day + timedelta(weeks=shift) for shift in (-1, 0, 1)], match["step"], written))


def _days_from_writing(days: int) -> Callable[[re.Match[str], _Anchor], str | None]:
    return lambda match, anchor: (anchor.written + timedelta(days)).isoformat() if anchor.written else None


def _counted(match: re.Match[str], anchor: _Anchor) -> str | None:
    ago = match[0].endswith("ago")
    count = 1 if match["count"] in ("a", "an") else cardinal(match["count"])
    vague = re.search(r"\b(?:than|over|least|to|or|half) $", match.string[: match.start()])
    if vague or count != int(count) or not (ago or anchor.ahead):  # "in two years" can be how long it took
        return None
    return _shifted(anchor, match["unit"], -int(count) if ago else int(count))


def _stepped(match: re.Match[str], anchor: _Anchor) -> str | None:
    return _shifted(anchor, match["unit"], _STEPS[match["step"]])


def _shifted(anchor: _Anchor, unit: str, count: int) -> str | None:
    if not (written := anchor.written):
        return None
    if unit in ("minute", "hour"):
        return written.isoformat() if unit == "minute" or abs(count) <= 6 else None
    if unit == "week":  # a week has no value of its own, so it gets the month or the year that holds it
        monday = written + timedelta(weeks=count, days=-written.weekday())
        return common_value(monday.isoformat(), (monday + timedelta(6)).isoformat())
    day = written + relativedelta(**{f"{unit}s": count})  # type: ignore[arg-type]
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[unit]]


def _weekend(match: re.Match[str], anchor: _Anchor) -> str | None:
    if not (written := anchor.written):
        return None
    now = written - timedelta(written.weekday() == 6)
    saturdays = [now + timedelta(5 - now.weekday(), weeks=shift) for shift in (-1, 0, 1)]
    saturday = anchor.nearest(saturdays, match["step"], now)
    return common_value(saturday.isoformat(), (saturday + timedelta(1)).isoformat()) if saturday else None


def _season(match: re.Match[str], anchor: _Anchor) -> str | None:
    if not (written := anchor.written):
        return None
    middles = [date(written.year + shift, _SEASONS[match["season"]], 15) for shift in (-1, 0, 1)]
    now = next((middle for middle in middles if abs(middle - written).days < 50), written)
    found = middles[1] if match["step"] == "this" else anchor.nearest(middles, match["step"], now)
    return str(found.year) if found else None


def _quarter(match: re.Match[str], anchor: _Anchor) -> str | None:
    if not (written := anchor.written):
        return None
    starts = [date(written.year + shift, 3 * _QUARTERS.index(match["quarter"]) + 1, 1) for shift in (-1, 0, 1)]
    found = anchor.nearest(starts, None, date(written.year, written.month - (written.month - 1) % 3, 1))
    return str(found.year) if found else None


# The first that is found in the words decides, so finer forms come first.
_READERS: dict[str, Callable[[re.Match[str], _Anchor], str | None]] = {
    rf"{_YEAR[: _YEAR.index(')') + 1]}[-/](?P<month>0\d|1[0-2]|\d(?=[-/]))(?:[-/](?P<day>\d\d?))?(?!\d)": _year_first,
    rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}": _year_last,
    rf"{_STEP}(?<![:.]){_DAY} (?:of )?{_MONTH}(?! \d\d?\b(?!:)){_IN_YEAR}": _in_month,
    rf"{_STEP}{_MONTH} (?:the )?{_DAY}{_IN_YEAR}": _in_month,
    rf"{_STEP}{_MONTH}{_IN_YEAR}": _in_month,
    _YEAR: lambda match, anchor: match["year"],
    rf"{_COUNT} {_UNIT} ago": _counted,
    r"(?:the )?day before yesterday": _days_from_writing(-2),
    r"(?:the )?day after tomorrow": _days_from_writing(2),
    r"(?:yesterday|last (?:night|evening))\b": _days_from_writing(-1),
    r"tomorrow\b": _days_from_writing(1),
    r"(?:today|tonight|this (?:morning|afternoon|evening))\b": _days_from_writing(0),
    rf"{_STEP}(?P<weekday>{'|'.join(WEEKDAYS)})\b": _weekday,
    rf"{_STEP}weekend\b": _weekend,
    r"(?<!the )(?P<step>last|this|next) (?P<unit>week|month|year)\b": _stepped,
    rf"{_STEP}(?P<season>{'|'.join(_SEASONS)})\b": _season,
    rf"(?P<quarter>{'|'.join(_QUARTERS)})[ -]quarter$": _quarter,
    rf"in {_COUNT} {_UNIT}": _counted,
}
_FORMS = [(re.compile(rf"\b{pattern}"), read) for pattern, read in _READERS.items()]
