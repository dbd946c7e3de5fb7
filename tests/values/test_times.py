"""In these texts `[...]` marks the span under test. With no mark, it is the whole text."""

import random
from datetime import date, timedelta

import pytest

from modeling_clio.model.documents_clio import span_of
from modeling_clio.values.times import value_of

THURSDAY = date(2022, 9, 15)


def value(marked, written=THURSDAY, **fields):
    marked = marked if "[" in marked else f"[{marked}]"
    text = marked.replace("[", "").replace("]", "")
    time = span_of(text, marked.index("["), marked.index("]") - 1)
    return value_of(text, {"type": "Any", "trigger": None, "arguments": [], "time": time, **fields}, written)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("three years and ten months ago", "2018-11"),
        ("three weeks from yesterday", "2022-10-05"),
        ("from 9 April to 12 May 2017", "2017"),
        ("in 2008-09", None),
        ("at 2015 on Monday", "2022-09-12"),
        ("at [2015] on Monday", None),
        ("4 June 2015 on a roof", "2015-06-04"),
        ("4 June 2015 GMT", "2015-06-04"),
        ("On [June 4] 2015 he fell", "2015-06-04"),
        ("On [June 4], 2000 people marched", None),
        ("On [Monday] central banks met", "2022-09-12"),
        ("late Saturday night", "2022-09-10"),
        ("around 4 Sunday morning", "2022-09-11"),
        ("this past Tuesday", "2022-09-13"),
        ("Friday, September 23", "2022-09-23"),
        ("Monday, September 23", None),
        ("the second Tuesday of November 2016", "2016-11-08"),
        ("Good Friday", "2022-04-15"),
        ("the week ending August 20", "2022-08"),
        ("the 3rd of next month", "2022-10-03"),
        ("8 May 45", "1945-05-08"),
        ("It will close [by the end of the year]", "2022"),
        ("It opened in 2010 and closed [by the end of the year]", None),
        ("the Monday after the vote", None),
    ],
)
def test_a_time_has_a_value_only_if_all_of_it_is_understood(words, expected):
    assert value(words) == expected


def test_a_length_of_time_is_counted_from_today_only_if_the_event_lies_ahead():
    assert [value("in five days", status=status) for status in ("possible", "happened")] == ["2022-09-20", None]


def test_a_full_date_needs_no_date_of_writing_however_it_is_typed():
    rng = random.Random(0)
    forms = ["On %B %d %Y", "At approximately 3:45 p.m. on %B %d %Y", "%d %b %y", "%b-%d-%Y", "%A, %d %B %Y, 0930 GMT"]
    forms += ["On or about %b. %d, %Y at 11 a.m.", "%Y-%m-%dT08:00:00Z", "On %B %d %Y Employee #2"]
    for _ in range(30):
        day = date(1970, 1, 1) + timedelta(rng.randrange(22_000))
        for form in forms:
            words = rng.choice([str, str.upper, str.lower])(day.strftime(form))
            assert value(words, None) == day.isoformat(), words
