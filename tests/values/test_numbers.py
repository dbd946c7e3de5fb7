"""In these texts `[...]` marks the span under test. With no mark, it is the whole text."""

import random

import pytest

from modeling_clio.model.documents_clio import span_of
from modeling_clio.values.numbers import number_of


def number(marked, **options):
    marked = marked if "[" in marked else f"[{marked}]"
    text = marked.replace("[", "").replace("]", "")
    return number_of(text, {"role": "Any", **span_of(text, marked.index("["), marked.index("]") - 1)}, **options)


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("£48MM", 48e6),
        ("$2.7T", 2.7e12),
        ("€3,4 million", 3.4e6),
        ("€7.450.000", 7_450_000),
        ("CHF 86'500", 86_500),
        ("$20-25 million", 20e6),
        ("$9 bil-\nlion", 9e9),
        ("three sevenths", 3 / 7),
        ("three quarters of a billion", 750e6),
        ("ﬁfteen", 15),
        ("It paid [$4] million", 4e6),
        ("It paid [$4 million] in 2015", 4e6),
        ("60 out of 340 pupils", 60),
    ],
)
def test_the_whole_of_a_number_is_read(words, value):
    assert number(words) == pytest.approx(value)


@pytest.mark.parametrize(
    "words",
    ["two in seven nurses", "[one] in ten homes", "Bothwell", "7K", "Five Guys", "2021 trucks", "45³", "€2.400"]
    + ["It cut twenty [six jobs]", "3-1", "7 over 8", "a nurse"],
)
def test_a_part_of_a_number_or_of_a_name_gives_nothing(words):
    assert number(words) is None


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_the_answer_to_a_question_for_a_number_has_its_value(case):
    values = {
        "1987": 1987,
        "seven": 7,
        "approximately nine feet": 9,
        "a 14-ft ladder": 14,
        "a height of 22 feet": 22,
        "at least 23 408 cases": 23_408,
        "more than sixty": 60,
        "7 ft 3 in.": 7.25,
        "He fell [7 ft] 3 in. to the floor": 7.25,
        "He fell [2.5 m].": 2.5,
        "An elderly witness": 1,
        "No one": 0,
        "None": 0,
        "a few people": None,
        "a nurse and a guard": None,
        "a 62-year-old driver": None,
        "no details": None,
    }
    assert {words: number(case(words), expected=True) for words in values} == values


def test_a_figure_has_one_value_in_every_countrys_spelling():
    rng = random.Random(0)
    for _ in range(100):
        cents = rng.randrange(10**5, 10**12)
        english = f"{cents // 100:,}.{cents % 100:02}"
        for marks in (",.", ".,", " ,", "'.", "\u202f,"):
            assert number(f"EUR {english.translate(str.maketrans(',.', marks))}") == cents / 100
