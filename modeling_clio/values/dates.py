"""A document's date, and calendar values: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ..errors import ClioError

_BLANK = frozenset(["", "nan", "nat", "none", "null", "<na>"])
# They differ in every part, so a part that the text lacks shows as a difference between two readings.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_LABEL = re.compile(r"^(?:first |last )?(?:published|posted|updated|dated?)\b:?", re.IGNORECASE)
# Digits that spell a time, such as 202403051200, are never taken for a count of seconds.
_COMPACT = re.compile(r"(?P<day>(?:19|20)\d{6})(?:(?<!19[0-8]\d{5})\d\d|\d{4}|\d{6}(?:\d{3})?)?(?:\.\d+)?")
# Seconds since 1970 in UTC, or the milli-, micro- or nanoseconds that pandas and Arrow write.
_EPOCH = re.compile(r"(?P<seconds>1\d{9}|[2-9]\d{8})(?:\d{3}){0,3}(?:\.\d+)?")
_SERIAL = re.compile(r"(?P<days>[1-6]\d{4})(?:[.,]\d+)?")  # Excel's count of days, from 1927 to 2091
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_LONGEST = 100
_FIRST_SHORT_YEAR = 1969  # as in POSIX; dateutil would choose the century by today's date
_FIX = "write it as YYYY-MM-DD"

DATE_ORDERS = ("day-first", "month-first")


def read_date(value: object, order: str | None = None) -> date | None:
    """The day that a document's `date` names, in its own time zone. None if it is blank, an error if it is unclear.

    `order` is one of `DATE_ORDERS`. It decides only where day and month could be either way round.
    """
    text = " ".join(str(value).split())
    try:
        return None if text.casefold() in _BLANK else _parse(text, order)
    except ClioError:
        raise
    except (ValueError, ArithmeticError):
        raise ClioError(f"the date {text!r:.60} cannot be read; {_FIX}") from None


def _from_digits(text: str) -> date | None:
    if compact := _COMPACT.fullmatch(text):
        return date.fromisoformat(compact["day"])
    if epoch := _EPOCH.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(epoch["seconds"]))
    if serial := _SERIAL.fullmatch(text):
        return date(1899, 12, 30) + timedelta(int(serial["days"]))
    return None


@lru_cache(maxsize=4096)
def _parse(text: str, order: str | None) -> date:
    bare = _LABEL.sub("", text).strip()
    if day := _from_digits(bare):
        return day
    if len(bare) > _LONGEST or re.fullmatch(r"\d{5,}(\.\d+)?", bare):
        raise ValueError(bare)
    orders = ["month-first"] if re.match(r"\d{4}", bare) else [order] if order else DATE_ORDERS
    readings = [
        {
            _with_century(parser.parse(bare, default=default, dayfirst=one == "day-first", ignoretz=True), bare)
            for default in _DEFAULTS
        }
        for one in orders
    ]
    if any(len(days) > 1 for days in readings):
        raise ClioError(f"the date {text!r:.60} lacks a year, a month or a day; {_FIX}")
    first, *others = sorted(set.union(*readings))
    if others:
        cause = f"the date {text!r:.60} is ambiguous: it may be {first} or {others[0]}"
        raise ClioError(f"{cause}; {_FIX}, or give --date-order (in Python, date_order)")
    return first


def _with_century(moment: datetime, text: str) -> date:
    year = f"{moment.year:04}"
    return moment.date().replace(year=full_year(year if year in text else year[2:]))


def full_year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else _FIRST_SHORT_YEAR + (int(digits) - _FIRST_SHORT_YEAR) % 100


def order_of_column(values: Iterable[object]) -> str | None:
    """The order that dates such as 25/03/2024 show. None if there is no such date, or if they disagree."""
    shown = set()
    for value in values:
        if numbers := _DAY_AND_MONTH.search(str(value)):
            first, second = int(numbers[1]), int(numbers[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                shown.add("day-first" if first > second else "month-first")
    return shown.pop() if len(shown) == 1 else None


def settled_date(value: object, order: Callable[[], str | None]) -> str | None:
    """A date such as 06/03/2024 as YYYY-MM-DD, so that it is clear without its column. Only such a one asks `order`."""
    if not _DAY_AND_MONTH.search(str(value)) or not (known := order()):
        return None
    try:
        return str(read_date(value, known))
    except ClioError:  # it is reported where the date is needed
        return None


def common_value(*values: str) -> str | None:
    """The finest calendar value that holds all of these."""
    shared = []
    for parts in zip(*(value.split("-") for value in values), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return "-".join(shared) or None


def values_agree(first: str, second: str) -> bool:
    """Whether one lies within the other."""
    return first.startswith(second) or second.startswith(first)
