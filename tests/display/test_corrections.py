"""What the local page makes of corrections, with no browser."""

import io
import json
import random
import zipfile
from base64 import b64decode
from functools import partial

import pytest

from modeling_clio import load_pipeline, merge_events
from modeling_clio.display.local.corrections import Correction, Corrections, Given, corrected
from modeling_clio.display.local.lessons import teach_from
from modeling_clio.display.local.runs import Run
from modeling_clio.display.local.uploads import as_lines, from_lines
from modeling_clio.errors import ClioError
from modeling_clio.model.schema_clio import EventSchema
from modeling_clio.teaching import teach

ROLES = {"Company": "who", "Jobs": {"kind": "number"}, "Start": {"kind": "date"}}
SCHEMA = EventSchema.from_dict({"Layoff": {"roles": ROLES}})
FIRMS = ["Norvik", "Altair", "Halden", "Brindle", "Oxmarrow", "Quillon"]


def span(text, words, **more):
    return {"text": words, "start": text.index(words), "end": text.index(words) + len(words), **more}


def story(name, firm, tail=""):
    text = f"😀 On 5 March, {firm} Steel cut 90 jobs in Gdansk, not 70.{tail}"
    arguments = [span(text, f"{firm} Steel", role="Company"), span(text, "90 jobs", role="Jobs", number=90)]
    time = span(text, "5 March", value="2024-03-05")
    event = {"type": "Layoff", "trigger": span(text, "cut"), "arguments": arguments, "status": "happened", "time": time}
    return {"id": name, "text": text, "date": "2024-03-06", "events": [event]}


DOCUMENTS = [story(firm, firm) for firm in FIRMS] + [story("copy", "Norvik", " Unions object.")]


def said(record):
    cells = {
        role: [one.get("number", one.get("date", one["text"])) for one in own] for role, own in record["roles"].items()
    }
    return json.dumps([record["status"], record["date"], cells], sort_keys=True)


@pytest.mark.parametrize("seed", range(8))
def test_the_table_and_the_stored_events_both_say_what_the_user_said(seed):
    chance, rows, expected = random.Random(seed), [], []
    records = merge_events(DOCUMENTS)
    assert len(records) == len(FIRMS)
    for record in [*records, None]:
        names = [one["document"] for one in record["mentions"]] if record else ["Altair"]
        text = next(one["text"] for one in DOCUMENTS if one["id"] == names[0])
        firm = record["roles"]["Company"][0]["text"] if record else "Gdansk"
        values, cells = [Given("Company", **span(text, firm), document=names[0])], {"Company": [firm]}
        jobs = [(Given("Jobs", **span(text, "70"), document=names[0]), 70), (Given("Jobs", "two hundred"), 200)]
        for value, meaning in [
            *chance.sample(jobs, chance.randrange(2)),
            *[(Given("Start", "2024-04-01"), "2024-04-01")] * chance.randrange(2),
        ]:
            values.append(value)
            cells[value.role] = [meaning]
        status, day = chance.choice(["happened", "possible", "negated"]), chance.choice([None, "2023", "2024-03-05"])
        rows.append(Correction(record and record["id"], "Layoff", names, chance.random() < 0.2, status, day, values))
        expected += [] if rows[-1].rejected else [json.dumps([status, day, cells], sort_keys=True)]
    result = corrected(DOCUMENTS, Corrections(rows, [one["id"] for one in DOCUMENTS]), SCHEMA)
    assert [said(one.record) for one in result.merged] == expected
    assert sorted(map(said, merge_events(from_lines(as_lines(result.documents))))) == sorted(expected)


def test_a_value_of_the_wrong_kind_is_named():
    row = Correction(None, "Layoff", ["Altair"], False, None, None, [Given("Jobs", "plenty")])
    with pytest.raises(ClioError, match=r"Jobs must be a number.*plenty"):
        corrected(DOCUMENTS, Corrections([row], ["Altair"]), SCHEMA)


@pytest.mark.slow
def test_a_real_lesson_gives_a_model_that_the_page_can_run(tiny_reader_dir, tmp_path):
    schema = EventSchema.from_dict({"Layoff": {"per": "document", "roles": {"Company": "who"}}})
    texts = [{"id": one["id"], "text": one["text"]} for one in DOCUMENTS]
    run = Run(load_pipeline(tiny_reader_dir), texts, {"schema": schema})
    documents = from_lines(run.finish().documents)
    assert run.cells >= len(texts)
    named = {record["mentions"][0]["document"]: record["id"] for record in merge_events(documents)}
    rows = [
        Correction(named[one], "Layoff", [one], False, "happened", None, [Given("Company", f"{one} Steel")])
        for one in FIRMS
    ]
    result = corrected(documents, Corrections(rows, FIRMS), schema)
    taught = teach_from(result, partial(teach, model=tiny_reader_dir, backend="torch"))
    assert [(one["role"], one["found"], one["values"]) for one in taught.columns] == [("Company", 6, 6)]
    zipfile.ZipFile(io.BytesIO(b64decode(taught.model))).extractall(tmp_path)
    assert len(Run(load_pipeline(tmp_path / "model"), texts[:1], {}).finish().findings.records) == 1
