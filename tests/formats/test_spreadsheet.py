import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_clio.formats.outputs.spreadsheet import Spreadsheet
from modeling_clio.model.sentences_clio import sentence_around

TEXT = "It was calm. Rebels shelled the town. Talks began."
ATTACK = {
    "type": "Attack",
    "score": 0.9,
    "trigger": {"text": "shelled", "start": 20, "end": 27},
    "arguments": [
        {"role": "Attacker", "text": "Rebels", "start": 13, "end": 19, "score": 0.8},
        {"role": "Target", "text": "town", "start": 32, "end": 36, "score": 0.7},
    ],
}
MEETING = {"type": "Meet", "score": 0.6, "trigger": {"text": "Talks", "start": 38, "end": 43}, "arguments": []}


def written(*documents):
    sheet = Spreadsheet(name for document in documents for name in document)
    return sheet.header() + "".join(map(sheet.rows, documents))


def rows(*documents):
    return list(csv.DictReader(io.StringIO(written(*documents).encode().decode("utf-8-sig"), newline="")))


def test_one_row_per_argument_and_one_for_an_event_without_any():
    document = {"id": "a", "text": TEXT, "date": "2024-05-01", "events": [ATTACK, MEETING]}
    assert written(document, {"id": "b", "text": "Nothing.", "events": []}).split("\r\n") == [
        "\ufeffid,date,event,type,event_score,trigger,trigger_start,trigger_end,role,argument,start,end,score,sentence,"
        "argument_event,status,time,time_value,phrase,name,number,record,page",
        "a,2024-05-01,1,Attack,0.9,shelled,20,27,Attacker,Rebels,13,19,0.8,Rebels shelled the town.,,,,,,,,,",
        "a,2024-05-01,1,Attack,0.9,shelled,20,27,Target,town,32,36,0.7,Rebels shelled the town.,,,,,,,,,",
        "a,2024-05-01,2,Meet,0.6,Talks,38,43,,,,,,Talks began.,,,,,,,,,",
        "",
    ]


def test_evidence_reaches_from_the_trigger_to_the_argument():
    across = {**MEETING, "arguments": ATTACK["arguments"][:1]}
    found = rows({"id": "a", "text": TEXT, "events": [across, {**across, "trigger": None}]})
    assert [row["sentence"] for row in found] == ["Rebels shelled the town. Talks began.", "Rebels shelled the town."]


def test_the_users_columns_survive_a_clash_of_names():
    first, second = rows(
        {"id": "a", "text": TEXT, "type": "wire", "events": [MEETING]},
        {"id": "b", "text": TEXT, "tags": ["é", 1], "events": [MEETING]},
    )
    assert (first["input_type"], first["type"], first["tags"], second["tags"]) == ("wire", "Meet", "", '["é", 1]')


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1"])
def test_a_formula_stays_text_in_every_cell(formula):
    span = {"text": formula, "start": 0, "end": len(formula)}
    event = {"type": formula, "trigger": span, "arguments": [{"role": formula, **span}]}
    (row,) = rows({"id": formula, "text": formula, formula: formula, "events": [event]})
    for column in ("id", f"'{formula}", "type", "trigger", "role", "argument", "sentence"):
        assert row[column] == f"'{formula}"


def test_numbers_and_lone_surrogates_are_written():
    (row,) = rows({"id": "\ud83d", "text": TEXT, "latitude": "-33.9", "change": -2, "events": [MEETING]})
    assert (row["id"], row["latitude"], row["change"]) == ("\\ud83d", "-33.9", "-2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Calm. Gen. Ito of the U.S. Army HIT it at 3.5 km. Calm.", "Gen. Ito of the U.S. Army HIT it at 3.5 km."),
        ('He said "go." They HIT\nit, etc. and left! Calm.', "They HIT\nit, etc. and left!"),
        ("Headline\r\n\r\nThey HIT it\r\n\r\nMore", "They HIT it"),
        ("平静。他们HIT了。平静。", "他们HIT了。"),
        ("x" * 1000 + "HIT" + "y" * 1000, "…" + "x" * 400 + "HIT" + "y" * 400 + "…"),
    ],
)
def test_sentence_around(text, expected):
    assert sentence_around(text, text.index("HIT"), text.index("HIT") + 3) == expected


@settings(derandomize=True, deadline=None)
@given(*[st.text('aB .!"\n。', min_size=size) for size in (0, 1, 0)])
def test_the_sentence_is_a_piece_of_the_text_that_holds_the_span(before, span, after):
    text = before + span + after
    sentence = sentence_around(text, len(before), len(before) + len(span))
    assert span in sentence
    assert sentence in text
