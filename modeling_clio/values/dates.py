"""A document's date, and calendar values: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ..errors import ClioError

_BLANK = frozenset(["", "nan", "nat", "none", "null", "<na>"])
# They differ in every part, so a part that the text lacks shows as a difference between two readings.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_LABEL = re.compile(r"^(?:first |last )?(?:published|posted|updated|dated?)\b:?", re.IGNORECASE)
# Seconds since 1970 in UTC, or the milliseconds that pandas writes to JSON.
_EPOCH = re.compile(r"(?P<seconds>1\d{9}|[2-9]\d{8})(?:\d{3})?(?:\.0)?")
_LONGEST = 100
_FIRST_SHORT_YEAR = 1969  # as in POSIX; dateutil would choose the century by today's date


def read_date(value: object) -> date | None:
    """The day that a document's `date` names, in its own time zone. None if it is blank, an error if it is unclear."""
    text = " ".join(str(value).split())
    if epoch := _EPOCH.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(epoch["seconds"]))
    return None if text.casefold() in _BLANK else _parse(text)


@lru_cache(maxsize=4096)
def _parse(text: str) -> date:
    fix = "write it as YYYY-MM-DD"
    bare = _LABEL.sub("", text).strip()
    orders = (False,) if re.match(r"\d{4}", bare) else (False, True)
    try:
        if len(bare) > _LONGEST or re.fullmatch(r"[\d.]{9,}|\d{5,7}(\.\d+)?", bare) and bare.count(".") < 2:
            raise ValueError(bare)  # such as a spreadsheet's count of days
        readings = [
            {
                _with_century(parser.parse(bare, default=default, dayfirst=order, ignoretz=True), bare)
                for default in _DEFAULTS
            }
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        raise ClioError(f"the date {text!r:.60} cannot be read; {fix}") from None
    if any(len(days) > 1 for days in readings):
        raise ClioError(f"the date {text!r:.60} lacks a year, a month or a day; {fix}")
    first, *others = sorted(set.union(*readings))
    if others:
        raise ClioError(f"the date {text!r:.60} is ambiguous: it may be {first} or {others[0]}; {fix}")
    return first


def _with_century(moment: datetime, text: str) -> date:
    if f"{moment.year:04}" in text:
        return moment.date()
    return moment.date().replace(year=_FIRST_SHORT_YEAR + (moment.year - _FIRST_SHORT_YEAR) % 100)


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
