import random
from datetime import UTC, datetime, timedelta

import pytest

from modeling_clio.errors import ClioError
from modeling_clio.values.dates import order_of_column, read_date, settled_date


def test_a_date_is_read_as_databases_and_spreadsheets_store_it():
    rng = random.Random(0)
    for _ in range(100):
        moment = datetime(2002, 1, 1, tzinfo=UTC) + timedelta(seconds=rng.randrange(28 * 365 * 86400))
        seconds = int(moment.timestamp())
        serial = 25569 + seconds / 86400  # Excel's 1 January 1970 is day 25569
        stamps = [moment.strftime(f"%Y%m%d{clock}") for clock in ("", "%H", "%H%M", "%H%M%S", "T%H%M%SZ")]
        for stored in (*stamps, seconds, seconds + 0.25, seconds * 10**3, seconds * 10**9, serial, int(serial)):
            assert read_date(stored) == moment.date(), stored


@pytest.mark.parametrize("digits", ["202113070900", "20210230", "202107", "7"])
def test_digits_that_spell_no_day_are_refused(digits):
    with pytest.raises(ClioError, match=digits):
        read_date(digits)


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (["04/07/2021", None, "19/07/2021"], "2021-07-04"),
        (["04.07.21 09:30", "7.19.21 10:00"], "2021-04-07"),
        (["04/07/2021", "2021-07-19", "05/05/2021"], None),
        (["04/07/2021", "19/07/2021", "07/19/2021"], None),
    ],
)
def test_a_columns_other_rows_settle_its_order_unless_they_disagree(column, first):
    assert settled_date(column[0], lambda: order_of_column(column)) == first


def test_a_given_order_decides_only_what_is_ambiguous():
    days = [str(read_date(text, "day-first")) for text in ("04/07/2021", "2021-04-07", "April 7, 2021", "4/17/2021")]
    assert days == ["2021-07-04", "2021-04-07", "2021-04-07", "2021-04-17"]
