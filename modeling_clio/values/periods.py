"""The days that a time expression covers. Every word of it must be understood."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import permutations

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from .dates import full_year
from .time_words import FROM_A_DAY, MONTH, MONTHS, WEEKDAY, WEEKDAYS

_SEASONS = {"spring": 4, "summer": 7, "autumn": 10, "fall": 10, "winter": 1}  # by a month inside
_STEPS = {"last": -1, "this": 0, "next": 1}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_FROM_EASTER = {"good friday": -2, "easter": 0, "easter sunday": 0, "easter monday": 1}
_FURTHEST_AHEAD = 20  # years; a short year beyond that is of the last century
_HALF_A_YEAR = timedelta(days=182)
_TIME_ZONES = timedelta(days=1)  # a report can be dated the day before its event
_JUST_PAST = timedelta(days=7)  # a plan dated last week is not meant for next year

_STEP = r"(?:(?P<step>last|this|next) )?"
_ON = rf"(?:(?P<weekday>{WEEKDAY}) )?"
_MONTH = rf"(?P<month>{MONTH})"
_DAY = r"(?P<day>[0-3]?\d)(?:th)?"
_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d|'\d\d)"
_ANY_YEAR = rf"(?:{_YEAR}|(?P<year_step>last|this|next) year)"
_IN_YEAR = rf"(?: {_ANY_YEAR})?"
_GAP = r"(?: ?[-/.] ?| |(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d))"
_LENGTH = r"(?P<length>\d+ (?:day|week|month|year)(?:(?: and)? \d+ (?:day|week|month))*)"
_PART_OF = r"(?:(?:\d+th|last)(?: \d+)?[ -](?:day|week|weekend|month|quarter|half)|q[1-4]|h[12]|[1-4]q|week \d\d?)"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_LEAD = re.compile(
    r"(?:(?:early|earlier|late|later|mid|middle|end|beginning|start|rest|remainder|just|only|sometime|about|around"
    r"|roughly|circa|nearly|almost|approximately|as|recently|back|by|until|till|through|throughout|from|between|starting"
    r"|effective|for|over|at|within|during|dated|in(?! \d+ (?:day|week|month|year)))[ -])*"
)
_LINK = re.compile(r" (?:to|into|and|or|through|thru|until|till) | ?[-~] ?")
_MOST_LINKS = 6


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __or__(self, other: "Period") -> "Period":
        return Period(min(self.first, other.first), max(self.last, other.last))


@dataclass(frozen=True)
class Anchor:
    """The day `written` is "today". "Tuesday" is the nearest one `ahead` of `near`, or behind it.

    In a `story`, words such as "the next two days" are counted from another event.
    """

    written: date | None
    near: date | None
    ahead: bool
    story: bool

    def nearest(self, periods: list[Period], step: str | None = None) -> Period | None:
        """Of periods in their order. "Last" and "next" overrule the direction, and skip the present."""
        if not (now := self.written if step else self.near):
            return None
        if step == "last":
            return next((one for one in reversed(periods) if one.last < now), None)
        if step == "next":
            return next((one for one in periods if one.first > now), None)
        if self.ahead:
            return next((one for one in periods if one.last >= now), None)
        return next((one for one in reversed(periods) if one.first <= now), None)


Parts = dict[str, str]


def period_of(words: str, anchor: Anchor) -> Period | None:
    """Of words as `standard_words` gives them."""
    links = list(_LINK.finditer(words))
    if (period := _single(words, anchor)) or len(links) > _MOST_LINKS:
        return period
    ranges = (_range(words[: link.start()], words[link.end() :], anchor) for link in links)
    return next(filter(None, ranges), None)


def _single(words: str, anchor: Anchor) -> Period | None:
    words = _LEAD.sub("", words, count=1)
    for pattern, read in _FORMS:
        if match := pattern.fullmatch(words):
            try:
                return read({name: value or "" for name, value in match.groupdict().items()}, anchor)
            except (ValueError, OverflowError):  # such as February 30, or a million years ago
                return None
    return None


def _range(left: str, right: str, anchor: Anchor) -> Period | None:
    """An end with no year of its own lies next to the other end."""
    fixed = replace(anchor, near=None)
    first, last = _single(left, fixed), _single(right, fixed)
    if last and not first:
        first = _single(left, replace(anchor, near=last.last, ahead=False))
    elif not last and (first := first or _single(left, anchor)):
        last = _single(right, replace(anchor, near=first.first, ahead=True))
    return first | last if first and last else None


def _days(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(count - 1))


def _around(day: date, unit: str) -> Period:
    """The calendar's day, week, month, quarter, half or year that holds the day."""
    if unit not in _MONTHS_IN:
        return _days(day - timedelta(day.weekday()), 7) if unit == "week" else _days(day)
    first = date(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], 1)
    return Period(first, first + relativedelta(months=_MONTHS_IN[unit], days=-1))


def _length(words: str) -> relativedelta:
    counts = {f"{unit}s": int(count) for count, unit in re.findall(r"(\d+) (\w+)", words)}
    return relativedelta(**counts)  # type: ignore[arg-type]


def _on_weekday(period: Period, parts: Parts) -> bool:
    return not parts.get("weekday") or WEEKDAYS[period.first.weekday()] == parts["weekday"]


def _yearly(parts: Parts, anchor: Anchor, period_in: Callable[[int], Period]) -> Period | None:
    """What comes once a year, in the year that is named or else in the nearest."""
    if digits := parts.get("year", "").lstrip("'"):
        year = full_year(digits)
        is_too_late = len(digits) == 2 and anchor.written and year > anchor.written.year + _FURTHEST_AHEAD
        return period_in(year - 100 if is_too_late else year)
    step = parts.get("step")
    if not (now := anchor.written if step or parts.get("year_step") else anchor.near):
        return None
    if step == "this" or parts.get("year_step"):
        return period_in(now.year + _STEPS[parts.get("year_step") or "this"])
    periods = []
    for year in range(now.year - 1, now.year + 2):
        with suppress(ValueError):  # February 29
            periods.append(period_in(year))
    return anchor.nearest(periods, step)


def _calendar(parts: Parts, anchor: Anchor) -> Period | None:
    """A month, or a day of one. A weekday beside it must agree. Then it may lie ahead, unless a story is told."""
    month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.index(parts["month"]) + 1
    day, unit = int(parts.get("day") or 1), "day" if parts.get("day") else "month"
    if unit == "day" and anchor.near and anchor.near == anchor.written:
        anchor = replace(anchor, near=anchor.near - _JUST_PAST if anchor.ahead else anchor.near + _TIME_ZONES)
    if parts.get("weekday") and anchor.near and not (anchor.story or anchor.ahead):
        anchor = replace(anchor, near=anchor.near + _HALF_A_YEAR)
    period = _yearly(parts, anchor, lambda year: _around(date(year, month, day), unit))
    return period if period and _on_weekday(period, parts) else None


def _nth_weekday(parts: Parts, anchor: Anchor) -> Period | None:
    weekday, month = WEEKDAYS.index(parts["weekday"]), MONTHS.index(parts["month"]) + 1
    shift = (
        relativedelta(months=1, weeks=-1) if parts["nth"] == "last" else relativedelta(weeks=int(parts["nth"][0]) - 1)
    )
    return _yearly(parts, anchor, lambda year: _days(date(year, month, 1) + shift + relativedelta(weekday=weekday)))


def _easter(parts: Parts, anchor: Anchor) -> Period | None:
    return _yearly(parts, anchor, lambda year: _days(easter(year) + timedelta(_FROM_EASTER[parts["name"]])))


def _either_order(parts: Parts, anchor: Anchor) -> Period | None:
    """Where day and month could be either way round, at most the year is known."""
    orders = {(parts["one"], parts["other"]), (parts["other"], parts["one"])}
    readings = [parts | {"month": month, "day": day} for month, day in orders if int(month) <= 12]
    periods = [period for one in readings if (period := _calendar(one, anchor))]
    if not periods or (len(periods) > 1 and not parts["year"]):
        return None
    return periods[0] | periods[-1]


def _year_and_month(parts: Parts, anchor: Anchor) -> Period | None:
    is_season = int(parts["month"]) == (int(parts["year"]) + 1) % 100  # "2011-12"
    return None if is_season else _calendar(parts, anchor)


def _day_of_month(parts: Parts, anchor: Anchor) -> Period | None:
    if parts.get("unit"):
        month = _stepped(parts, anchor)
        return _days(month.first.replace(day=int(parts["day"]))) if month else None
    if not anchor.near:
        return None
    days = (anchor.near + timedelta(shift) for shift in range(-31, 32))
    periods = [_days(day) for day in days if day.day == int(parts["day"]) and _on_weekday(_days(day), parts)]
    return periods[0] if parts["weekday"] and len(periods) == 1 else anchor.nearest(periods)


def _weekday(parts: Parts, anchor: Anchor) -> Period | None:
    """Or a weekend. Said on a Friday, "last Tuesday" is this week's to some and last week's to others."""
    step = parts.get("step") or parts.get("week") or {"past": "last", "coming": "next"}.get(parts.get("side", ""))
    if not (now := anchor.written if step else anchor.near):
        return None
    index, count = (5, 2) if parts["weekday"] == "weekend" else (WEEKDAYS.index(parts["weekday"]), 1)
    weeks = [_days(now + timedelta(index - now.weekday(), weeks=shift), count) for shift in (-1, 0, 1)]
    nearest = anchor.nearest(weeks, step)
    if parts.get("week"):
        return weeks[1 + _STEPS[parts["week"]]]
    if not (step and nearest) or parts.get("side") or (step == "this" and anchor.ahead):
        return nearest
    return nearest | weeks[1 + _STEPS[step]]


def _named_day(parts: Parts, anchor: Anchor) -> Period | None:
    if not anchor.written:
        return None
    period = _days(anchor.written + timedelta(_DAYS_AWAY[parts["name"]]))
    return period if _on_weekday(period, parts) else None


def _stepped(parts: Parts, anchor: Anchor) -> Period | None:
    if not anchor.written:
        return None
    unit, step = parts["unit"], _STEPS[parts["step"]]
    shift = relativedelta(weeks=step) if unit == "week" else relativedelta(months=step * _MONTHS_IN[unit])
    return _around(anchor.written + shift, unit)


def _counted(parts: Parts, anchor: Anchor) -> Period | None:
    """As fine as its smallest unit. In a story, "in two years" is how long it took."""
    if not anchor.written or (anchor.story and not parts.get("ago")):
        return None
    length = _length(parts["length"])
    return _around(anchor.written + (-length if parts.get("ago") else length), parts["length"].split()[-1])


def _counted_from(parts: Parts, anchor: Anchor) -> Period | None:
    # The last Christmas may not be the one meant in "two weeks before Christmas".
    is_lasting = parts["way"] not in ("from", "after", "before")
    base = _single(parts["base"], anchor if anchor.ahead or is_lasting else replace(anchor, near=None))
    if not base or base.first != base.last:
        return None
    length = _length(parts["length"])
    day = base.first + (-length if parts["way"] in ("before", "ending", "ended") else length)
    if is_lasting:
        return base | _days(day + timedelta(1 if day < base.first else -1))
    return _around(day, "day" if re.search("day|week", parts["length"]) else parts["length"].split()[-1])


def _week_of(parts: Parts, anchor: Anchor) -> Period | None:
    base = _single(parts["base"], anchor)
    return _around(base.first, "week") if base and base.first == base.last else None


def _running(parts: Parts, anchor: Anchor) -> Period | None:
    if not anchor.written or (parts["step"] == "next" and anchor.story):
        return None
    return _days(anchor.written) | _days(anchor.written + _length(parts["length"]) * _STEPS[parts["step"]])


def _part_of(parts: Parts, anchor: Anchor) -> Period | None:
    """A week, a quarter or a season has no value of its own, so it gets that of what holds it."""
    whole = _single(parts["whole"], anchor)
    return whole if whole and whole.first != whole.last else None


def _quarter(parts: Parts, anchor: Anchor) -> Period | None:
    return _yearly(parts, anchor, lambda year: _around(date(year, 3 * int(parts["quarter"]), 1), "quarter"))


def _season(parts: Parts, anchor: Anchor) -> Period | None:
    month = _SEASONS[parts["season"]]
    return _yearly(parts, anchor, lambda year: _days(date(year, month, 15) - timedelta(49), 99))


# The first that fits the whole of the words decides.
_READERS: dict[str, Callable[[Parts, Anchor], Period | None]] = {
    rf"(?:(?:calendar )?year |cy ?)?{_YEAR}": lambda parts, anchor: _yearly(
        parts, anchor, lambda year: _around(date(year, 1, 1), "year")
    ),
    rf"{_STEP}(?P<nth>[1-4]th|last) (?P<weekday>{WEEKDAY}) {_MONTH}{_IN_YEAR}": _nth_weekday,
    rf"{_STEP}(?P<name>{'|'.join(_FROM_EASTER)}){_IN_YEAR}": _easter,
    rf"{_ON}{_YEAR}(?P<gap>[-/. ])(?P<month>\d\d?)(?P=gap){_DAY}": _calendar,
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)": _calendar,
    rf"{_YEAR}[-/](?P<month>\d\d)": _year_and_month,
    rf"(?P<month>\d\d?)[-/]{_YEAR}": _calendar,
    rf"{_ON}(?P<one>\d\d?)(?P<gap>[-/.])(?P<other>\d\d?)(?P=gap)(?P<year>\d\d|[12]\d{{3}})": _either_order,
    rf"{_ON}(?P<one>\d\d?)/(?P<other>\d\d?)(?P<year>)": _either_order,
    **{
        _ON + _GAP.join(order): _calendar
        for parts in ((_DAY, _MONTH, _ANY_YEAR), (_MONTH, _ANY_YEAR))
        for order in permutations(parts)
    },
    rf"{_ON}{_DAY}{_GAP}{_MONTH}(?:{_GAP}(?P<year>\d\d))": _calendar,
    rf"{_MONTH} (?P<year>[4-9]\d)": _calendar,
    rf"{_STEP}{_ON}{_DAY}{_GAP}{_MONTH}": _calendar,
    rf"{_STEP}{_ON}{_MONTH}(?:{_GAP}{_DAY})?": _calendar,
    rf"{_ON}(?:(?<= )|(?=\d+th)){_DAY}": _day_of_month,
    rf"{_DAY}(?: day)? (?P<step>last|this|next) (?P<unit>month)": _day_of_month,
    rf"{_STEP}(?P<weekday>{WEEKDAY}|weekend)": _weekday,
    rf"(?P<side>past|coming)_(?P<weekday>{WEEKDAY})": _weekday,
    rf"(?P<weekday>{WEEKDAY}) (?P<week>last|this|next) week": _weekday,
    rf"(?P<week>last|this|next) week (?P<weekday>{WEEKDAY})": _weekday,
    r"(?P<step>last|this|next) (?P<unit>week|month|quarter|year)": _stepped,
    rf"{_ON}(?P<name>{'|'.join(_DAYS_AWAY)})": _named_day,
    rf"{_LENGTH} (?P<ago>ago)": _counted,
    rf"in {_LENGTH}": _counted,
    rf"(?:in )?{_LENGTH} (?P<way>from|{FROM_A_DAY}) (?P<base>.+)": _counted_from,
    rf"(?P<step>last|next) {_LENGTH}": _running,
    r"(?=q|.*quarter)q?(?P<quarter>[1-4])(?:th[ -]quarter)?": _quarter,
    rf"{_STEP}{_SEASON}": _season,
    rf"(?:{_PART_OF}|{_SEASON})[ -](?P<whole>.+)": _part_of,
    rf"(?P<whole>\d{{4}})[ -]?(?:{_PART_OF}|{_SEASON})": _part_of,
    r"week(?:end)? (?P<base>.+)": _week_of,
}
_FORMS = [(re.compile(pattern), read) for pattern, read in _READERS.items()]
