import random

import pytest

from modeling_clio.evaluation.counts import Counts
from modeling_clio.evaluation.table_scores import TableScores, same_value, score_rows, score_table
from modeling_clio.model.schema_clio import EventSchema, Role
from modeling_clio.tables.coded import CodedDocument, CodedRow

SCHEMA = EventSchema.from_dict({"Fire": ["Place", "Hurt", "Cause"]})


def row(status="happened", documents="a", **roles):
    values = {role: [{"text": text} for text in texts.split(";")] for role, texts in roles.items()}
    return {"type": "Fire", "status": status, "roles": values, "mentions": [{"document": one} for one in documents]}


def coded(**cells):
    return CodedRow("Fire", {role: texts.split(";") if texts else [] for role, texts in cells.items()})


@pytest.mark.parametrize(
    ("found", "wanted", "keys", "same"),
    [
        ({"text": "a dozen feet", "number": 12}, "12.0", {}, True),
        ("about 1,200 jobs", "1200", {}, True),
        ("3 of 12", "12", {}, False),
        ({"text": "12", "number": 12}, "13", {"kind": "number"}, False),
        ({"text": "12", "number": 12}, "some 12 feet", {"kind": "number"}, True),
        ({"text": "Tuesday", "date": "2024-03-05"}, "5 March 2024", {"kind": "date"}, True),
        ({"text": "March", "date": "2024-03"}, "2024-03-05", {"kind": "date"}, False),
        ("an aluminium ladder", "Ladders", {}, True),
        ("Norvik", "the Norvik Steel", {}, True),
        ("Bank", "Bank of Ireland", {}, False),
        ("Bank of America", "Bank of Ireland", {}, False),
        ("jobs", "900 jobs", {}, False),
        ("he fell off the top of a ladder", "ladder", {}, False),
        ("not fatal", "fatal", {"choices": ("fatal", "not fatal")}, False),
    ],
)
def test_which_values_are_the_same(found, wanted, keys, same):
    assert same_value(found, wanted, Role("Role", **keys)) is same


def test_a_duplicate_row_and_an_extra_value_are_wrong():
    found = [row(Place="Leith", Hurt="Al;Bo"), row(Place="Leith"), row(Place="Hull", Cause="a stove")]
    scores = score_rows(found, [coded(Place="Hull", Hurt=""), coded(Place="Leith", Hurt="Al;Cy")], SCHEMA)
    assert scores.columns == {
        ("Fire", "Place"): Counts(2, 3, 2),
        ("Fire", "Hurt"): Counts(1, 2, 2),
        ("Fire", "Cause"): Counts(),
    }
    assert (scores.cells, scores.rows) == (Counts(3, 5, 4), Counts(1, 3, 2))


def test_rows_pair_off_for_the_best_total():
    found = [row(Hurt="Al;Bo;Cy;Di;Ed"), row(Hurt="Al;Bo")]
    assert score_rows(found, [coded(Hurt="Al;Bo;Cy"), coded(Hurt="Di;Ed")], SCHEMA).cells.correct == 4


def test_only_coded_documents_and_columns_and_events_that_happened_are_held_against_a_table():
    documents = [CodedDocument({"id": "a"}, [coded(Place="Hull")]), CodedDocument({"id": "b"})]
    found = [
        row("possible", "a", Place="Hull"),
        row(None, "bz", Place="Ayr", Hurt="Al"),
        row("negated", "b", Place="Rye"),
    ]
    scores = score_table(found, documents, SCHEMA)
    assert (scores.cells, scores.rows) == (Counts(1, 2, 1), Counts(1, 2, 1))


def test_scores_add_up_and_depend_on_no_order():
    rng = random.Random(2)

    def cells():
        return {role: ";".join(rng.sample(["Al", "Bo", "Cy"], rng.randint(1, 2))) for role in ("Place", "Hurt")}

    for _ in range(20):
        tables = {name: [cells() for _ in range(rng.randint(1, 3))] for name in "ab"}
        documents = [CodedDocument({"id": name}, [coded(**one) for one in own]) for name, own in tables.items()]
        found = [row("happened", rng.choice("ab"), **cells()) for _ in range(5)]
        whole = score_table(found, documents, SCHEMA)
        assert sum((score_table(found, [one], SCHEMA) for one in documents), TableScores()) == whole
        shuffled = score_table(rng.sample(found, 5), documents, SCHEMA)
        assert (shuffled.cells, shuffled.rows) == (whole.cells, whole.rows)
        right = [row("happened", name, **one) for name, own in tables.items() for one in own]
        assert score_table(rng.sample(right, len(right)), documents, SCHEMA).rows.f1 == 1
