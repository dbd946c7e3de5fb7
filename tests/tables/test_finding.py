import random
from datetime import date, timedelta

import pytest

from modeling_clio.model.schema_clio import Role
from modeling_clio.tables.finding import places_of


def found(value, text, kind="text", **fields):
    return [text[start:end] for start, end in places_of(value, Role("Role", kind=kind), {"text": text, **fields})]


@pytest.mark.parametrize(
    ("value", "text", "words"),
    [
        ("11,327", "It had 11 327 cases, or 11327, not 111,327.", ["11 327", "11327"]),
        ("8.0", "Eight of 18 fell 8.5 m, or 8 feet, at 2:08 on the 8th.", ["Eight", "8"]),
        ("8", "On March 8 2006 Employee #8 left gate B-8, as eighty-eight had.", []),
        ("25", "A 25-foot drop hurt twenty-five.", ["25", "twenty-five"]),
        ("2500000", "It cost $2.5 million, or $2.5m.", ["2.5 million", "2.5m"]),
        ("1.200", "Some 1,200 left.", ["1,200"]),
        ("1.200", "Some 1,200 left in 1.2 days.", []),
        ("12,5", "It rose 12.5%.", ["12.5"]),
        ("0", "No one died.", ["No one"]),
        ("1", "No one died.", []),
        ("-4", "It was -4, not 4, for 3-4 days.", ["-4"]),
        ("1200 JOBS", "It cut 1,200\njobs and 200 jobs.", ["1,200\njobs"]),
        ("$5", "It paid €5 and $5.", ["$5"]),
        ("Lodz cafe", "At a Lódz café.", ["Lódz café"]),
        (
            "sheetmetal worker",
            "Two sheet-metal workers and a sheet metal worker",
            ["sheet-metal workers", "sheet metal worker"],
        ),
        ("batteries", "A battery burned.", ["battery"]),
        ("E. coli", "It had E.coli.", ["E.coli"]),
        ("Smith and Sons", "Smith & Sons closed.", ["Smith & Sons"]),
        ("US", "The U.S. left.", ["U.S"]),
        ("roof", "A roofer fell from the roofing, fireproof or not.", []),
        ("milk and products thereof", "It holds milk.", []),
        ("roof", "By the roof's edge.", ["roof"]),
        ("4", "At dock 04.", []),
        ("Togo", "They had to go.", []),
        ("steel works", "It makes steel. Works stopped.", []),
        ("(", "A (b).", []),
        (
            "2006-03-09",
            "On March 9 2006, 9th of March, 2006 or 3/9/06, not March 19 2006.",
            ["March 9 2006", "9th of March, 2006", "3/9/06"],
        ),
        ("2006-03-09T00:00:00", "It shut on Mar. 9, and opens on March 10.", ["Mar. 9"]),
        ("2006-03-09", "It shut on March 9, 2005. By March 9 all had left.", []),
        ("03/04/2006", "It shut on 3 April 2006.", ["3 April 2006"]),
        ("03/04/2006", "It shut on 3 April 2006 or March 4 2006.", []),
    ],
)
def test_a_value_is_found_however_it_is_written_and_nowhere_else(value, text, words):
    assert found(value, text) == words


def test_a_date_role_also_takes_a_serial_a_month_and_a_day_counted_from_the_writing():
    text = "It shut on Tuesday, not Monday, as planned in May 2019."
    assert found("45356", text, "date", date="2024-03-06") == ["Tuesday"]
    assert found("2024-03-05", text, "date") == []
    assert (found("2019-05", text, "date"), found("2019", text, "date")) == (["May 2019"], ["2019"])


def test_any_number_or_day_is_found_in_each_form_and_its_neighbour_is_not():
    rng = random.Random(3)
    for _ in range(60):
        number, day = rng.randrange(10 ** rng.randint(1, 8)), date(1950, 1, 1) + timedelta(rng.randrange(30_000))
        written = f"{number:,}".replace(",", rng.choice([",", "", " ", "\xa0"]))
        dated = rng.choice([f"{day:%B} {day.day}, {day.year}", f"{day.day} {day:%b} {day.year}", str(day)])
        text = f"On {dated} the firm sold {written} crates."
        assert found(rng.choice([f"{number:,}", f"{number}.0"]), text) == [written]
        assert found(str(day), text, "date") == [dated]
        assert found(str(number + 1), text) == found(str(day + timedelta(1)), text, "date") == []
