"""In these texts `[...]` marks the span under test."""

from datetime import date, datetime

import pytest

from modeling_clio.model.documents_clio import span_of
from modeling_clio.values.completion import complete_mentions


def complete(marked, field, status="happened", **fields):
    text = marked.replace("[", "").replace("]", "")
    span = span_of(text, marked.index("["), marked.index("]") - 1)
    event = {"type": "Any", "trigger": span, "status": status, "arguments": []}
    event |= {"time": span} if field == "value" else {"arguments": [{"role": "Any", **span}]}
    [done] = complete_mentions({"text": text, **fields}, [event])
    return done["time"]["value"] if field == "value" else done["arguments"][0].get(field)


@pytest.mark.parametrize(
    ("words", "status", "value"),
    [
        ("[Wednesday]", "happened", "2024-03-06"),
        ("[late on Friday night]", "happened", "2024-03-01"),
        ("[Friday]", "possible", "2024-03-08"),
        ("It was due [on Monday]", "possible", "2024-03-04"),
        ("It will not open [on Monday]", "negated", "2024-03-11"),
        ("It did not open [on Monday]", "negated", "2024-03-04"),
        ("[last Wednesday]", "happened", "2024-02-28"),
        ("[Tuesday last week]", "happened", "2024-02-27"),
        ("[last night]", "happened", "2024-03-05"),
        ("[in December]", "happened", "2023-12"),
        ("[in December]", "possible", "2024-12"),
        ("[last March]", "happened", "2023-03"),
        ("[Sept. 9]", "happened", "2023-09-09"),
        ("[the 4th of July, 1999]", "happened", "1999-07-04"),
        ("[next month]", "possible", "2024-04"),
        ("[next week]", "possible", "2024-03"),
        ("[three years ago]", "happened", "2021"),
        ("[the first quarter of last year]", "happened", "2023"),
        ("[the fourth quarter]", "happened", "2023"),
        ("[Black Monday]", "happened", None),
        ("[February 3-5]", "happened", "2024-02"),
        ("[2021-11-30]", "happened", "2021-11-30"),
        ("[3/4/2021]", "happened", "2021"),
        ("[shortly after 2 a.m. Sunday]", "happened", "2024-03-03"),
        ("[two days later]", "happened", None),
        ("[from 2009 to 2011]", "happened", None),
        ("since [2009]", "happened", None),
        ("[June of that year]", "happened", None),
        ("[the 1990s]", "happened", None),
        ("[February 30, 2020]", "happened", None),
        ("[9 million years ago]", "happened", None),
    ],
)
def test_a_time_is_no_finer_than_its_words_and_lies_on_the_side_of_its_status(words, status, value):
    assert complete(words, "value", status, date="2024-03-06") == value  # a Wednesday


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-06T23:30:00-08:00",
        "6 March 2024",
        "Wed, Mar 6th, 2024",
        "6 Mar 24",
        20240306,
        1709700000000,
        datetime(2024, 3, 6, 9),
    ],
)
def test_a_documents_date_is_read_as_people_type_it(written):
    assert complete("[yesterday]", "value", date=written) == "2024-03-05"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/06/2024", "ambiguous: it may be 2024-03-06 or 2024-06-03"),
        ("March 2024", "lacks a year, a month or a day"),
        ("Tuesday", "lacks a year"),
        ("soon", "cannot be read"),
        (453570, "cannot be read"),
        ({"day": 6}, "cannot be read"),
        *((blank, None) for blank in (None, "", float("nan"))),
    ],
)
def test_without_a_clear_date_only_an_absolute_time_has_a_value(written, cause, caplog):
    assert complete("[yesterday]", "value", date=written, id="a") is None
    assert complete("[May 5]", "value", date=written) is None
    assert complete("[5 May 2020]", "value", date=written) == "2020-05-05"
    assert cause in caplog.text if cause else not caplog.text


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("[at least three people]", 3),
        ("[two dozen staff]", 24),
        ("[a $2.5 billion deal]", 2_500_000_000),
        ("[€40m]", 40_000_000),
        ("[half a million homes]", 500_000),
        ("[one hundred and five people]", 105),
        ("[about 1,200 jobs]", 1200),
        ("[Norvik's 2000 workers]", 2000),
        ("[2 to 3 million cars]", 2_000_000),
        ("[4.5%]", 4.5),
        ("[a 5.6-magnitude quake]", 5.6),
        ("[no more than forty]", 40),
        ("[two 17-year-old boys]", 2),
        ("It wounded 30 [others]", 30),
        ("On May 30 [police] came", None),
        ("[a 17-year-old boy]", None),
        ("a [17]-year-old boy", None),
        ("[Ada Moss, 34]", None),
        ("[a Boeing 737]", None),
        ("[the 2019 model]", None),
        ("[240 Mill Street]", None),
        ("[a bus with 40 seats]", None),
        ("[10% of its staff]", None),
        ("[several hundred people]", None),
        ("[three soldiers and two nurses]", None),
    ],
)
def test_a_number_is_the_phrases_own_count_or_amount(words, number):
    assert complete(words, "number") == number


def test_what_a_mention_has_stands_and_the_given_one_is_not_changed():
    text = "Twelve people died on Monday."
    victim = {"role": "Victim", **span_of(text, 7, 13), "phrase": span_of(text, 0, 13)}
    event = {"type": "Die", "trigger": span_of(text, 14, 18), "time": span_of(text, 22, 28), "arguments": [victim]}
    corrected = event | {"time": event["time"] | {"value": None}, "arguments": [victim | {"number": 11}]}
    filled, kept = complete_mentions({"text": text, "date": date(2024, 3, 6)}, [event, corrected])
    assert (filled["time"]["value"], filled["arguments"][0]["number"]) == ("2024-03-04", 12)
    assert kept == corrected
    assert "number" not in victim and "value" not in event["time"]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Police held [the suspect], Ada Moss, on Friday.", "Ada Moss"),
        ("[A woman], identified as Ada Moss, drowned.", "Ada Moss"),
        ("Judge Ada Moss spoke on Friday. Later [Moss] resigned.", "Ada Moss"),
        ("After [the fire], Ada Moss left.", None),
        ("East Leeds is poor. [Leeds] is not, and few in Leeds mind.", None),
        ("Police held [Ada Moss] on Friday. Ada Moss is 34.", None),
        ("Police held Piet Moss and Ada Moss. Later [Moss] was freed.", None),
        ("Police held Piet Doran and Tomas Verin. [He] was freed.", None),
        ("He ran the Boston Marathon and died in [Boston].", None),
    ],
)
def test_a_name_is_given_only_where_the_text_is_clear(words, name):
    found = complete(words, "name")
    assert (found and found["text"]) == name
    if found:
        assert words.replace("[", "").replace("]", "")[found["start"] : found["end"]] == name
