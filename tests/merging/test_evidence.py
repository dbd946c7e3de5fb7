"""Documents share a row only on evidence."""

import random
from itertools import permutations

import pytest

from modeling_clio import merge_events
from tests.merging.articles import NORVIK, article

CLOSURE = "[Owner {}] [*Closure shut] [Shops {} shops] [time on Monday], as sales fell."


def rows(*documents, **options):
    records = merge_events(documents, **options)
    return sorted("".join(dict.fromkeys(one["document"] for one in record["mentions"])) for record in records)


@pytest.mark.parametrize(
    "owners",
    [
        ("General Stores", "Harbour Stores"),
        ("House of Tweed", "House of Linen"),
        ("easyCart", "Halden"),
        ("bluefin", "Halden"),
        ("3Q", "7Q"),
        ("Verins", "Dorans"),
    ],
)
def test_two_names_are_two_events(owners):
    lines = [CLOSURE.format(owner, count) for owner, count in zip(owners, (12, 40), strict=True)]
    assert rows(article("a", *lines, date="2022-05-04")) == ["a", "a"]
    assert rows(*(article(name, line, date="2022-05-04") for name, line in zip("ab", lines, strict=True))) == ["a", "b"]


def test_a_plural_that_opens_a_sentence_parts_two_rows_but_does_not_join_them():
    line = "[By {}] [*Seizure seized] a {} at dawn, after a long search."
    assert rows(article("a", line.format("Verins", "boat"), line.format("Dorans", "boat"))) == ["a", "a"]
    assert rows(
        article("a", line.format("Agents", "boat")), article("b", line.format("Agents", "red van, and fled"))
    ) == ["a", "b"]


@pytest.mark.parametrize("role", ["Replacement", "Revenue", "Capacity", "Website"])
def test_a_role_is_no_place_for_the_letters_in_its_name(role):
    lines = [f"The post [*Change went] to [{role} {name}]." for name in ("Ola Lane", "Tomas Verin")]
    assert rows(article("a", *lines)) == ["a", "a"]


def test_like_wording_is_no_evidence():
    rng = random.Random(0)
    line = "On {} {} Employee #1 [*Burn burned] [Part his hand] on [Cause a {}]. The Fire Department took him away."
    reports = [
        article(str(day), line.format(rng.choice(["May", "June"]), day, rng.choice(["stove", "pipe"])))
        for day in range(1, 25)
    ]
    assert len(merge_events(reports)) == 24


def test_storms_on_one_coast_keep_their_own_rows_even_where_a_name_was_missed():
    after = "The National Storm Office in Port Verin warned all of Halden Bay."
    storms = [
        article("a", "[Name Cyclone Ola] [*Storm neared] the coast of Doran.", after, date="2022-05-04"),
        article("b", "Cyclone Piet [*Storm neared] the coast of [Place Doran].", after, date="2022-05-05"),
        article("c", "Cyclone Ada [*Storm neared] the coast of Doran at [Speed 90 mph].", after, date="2022-05-06"),
    ]
    assert rows(*storms) == ["a", "b", "c"]
    sequel = article("d", "Cyclone Ola [*Storm hit] Doran, at [Speed 120 mph].", after, date="2022-05-05")
    assert rows(storms[0], sequel) == ["ad"]


@pytest.mark.parametrize(
    ("later", "written"),
    [
        ("[*Closure shut] [Shops 12 shops] in [Place Lodz] [time on Monday].", "2022-05-04"),
        ("[*Closure shut] [Shops 12 shops] in [Place Lodz].", "2022-05-04"),
        ("[*Closure shut] [Shops 40 shops] in [Place Lodz].", "2018-03-01"),
        ("[*Closure:possible will shut] [Shops 40 more shops] in [Place Lodz].", "2018-02-02"),
        ("[*Closure:possible will shut] shops in [Place Lodz].", "2018-03-01"),
    ],
)
def test_what_a_firm_does_later_is_another_event(later, written):
    first = article("a", "[Owner Halden Stores] [*Closure shut] [Shops 12 shops] in [Place Lodz].", date="2018-02-01")
    assert rows(first, article("b", f"[Owner Halden Stores] {later}", date=written)) == ["a", "b"]


def test_a_text_that_is_published_again_keeps_its_first_day():
    line = "[Owner Halden Stores] [*Closure shut] [Shops 12 shops] [time yesterday], and blamed the weather for it."
    copies = [article("a", line, "By Ola Brandt.", date="2022-05-06"), article("b", line, date="2022-05-04")]
    copies += [article("c", line, date="2022-05-06"), article("d", line.replace("12", "13"), date="2022-05-07")]
    copies[2]["events"][0]["time"]["value"] = "2022-05-05"
    assert [(one["date"], len(one["mentions"])) for one in merge_events(copies)] == [
        ("2022-05-03", 3),
        ("2022-05-06", 1),
    ]
    assert merge_events(copies, merge="document")[0]["date"] == "2022-05-05"


def test_a_report_that_fits_two_events_joins_neither_in_any_order():
    line = "[Owner {}] [*Closure shut] [Shops 12 shops] in [Place Lodz] [time on Monday]."
    documents = [article(None, line.format(one), date="2022-05-04") for one in ("Halden Stores", "Verin Books", "It")]
    for order in permutations({name: one[name] for name in ("text", "date", "events")} for one in documents):
        assert rows(*order) == ["1", "2", "3"]
    assert rows(documents[0] | {"id": "a"}, documents[2] | {"id": "b"}) == ["ab"]


def test_a_documents_own_records_do_not_depend_on_the_others():
    crowded = article(
        "z", *["It [*Layoff cut] jobs"], *[f"and [*Layoff {verb}] some" for verb in ("shed", "axed", "lost") * 9]
    )
    documents = [*NORVIK, crowded, NORVIK[1] | {"id": "y", "date": "2024-03-08"}]

    def records(own):
        return sorted(str(one | {"id": None}) for one in merge_events(own, merge="document"))

    assert records(documents) == sorted(record for one in documents for record in records([one]))
