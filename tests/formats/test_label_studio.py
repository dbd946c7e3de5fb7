import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.tools.label_studio import read_label_studio
from modeling_clio.formats.tools.label_studio_writer import labelling_config, write_label_studio
from modeling_clio.model.documents_clio import span_of

TEXT = "🔥🔥 Ana\nLee denied the theft."
ANA, DENIED, THEFT = span_of(TEXT, 3, 10), span_of(TEXT, 11, 17), span_of(TEXT, 22, 27)
DENIAL = {"type": "Deny", "trigger": DENIED, "arguments": [{"role": "Speaker", **ANA}]}


def region(name, control, label, span, **changes):
    value = {**span, "labels": [label], **changes}
    return {"id": name, "from_name": control, "to_name": "text", "type": "labels", "value": value}


def relation(first, second, *labels, direction="right"):
    return {"type": "relation", "from_id": first, "to_id": second, "direction": direction, "labels": list(labels)}


REGIONS = [region("t", "trigger", "Deny", DENIED), region("a", "argument", "Argument", ANA)]


def task(results, number=1):
    return {"id": number, "data": {"text": TEXT}, "annotations": [{"result": results}], "predictions": [12]}


@pytest.fixture
def read(tmp_path):
    def read(*tasks):
        (tmp_path / "export.json").write_text(json.dumps(tasks))
        return list(read_label_studio(tmp_path / "export.json"))

    return read


def test_tasks_count_code_points_and_have_one_relation_per_pair(tmp_path):
    arguments = [{"role": "Speaker", **ANA}, {"role": "Suspect", **ANA}]
    document = {"id": "a", "text": TEXT, "date": "May", "events": [{**DENIAL, "score": 0.7, "arguments": arguments}]}
    write_label_studio([document], tmp_path / "tasks.json", schema={"R&D <x>": []})

    [written] = json.loads((tmp_path / "tasks.json").read_text())
    assert written["data"] == {"id": "a", "text": TEXT, "date": "May"}
    trigger, argument, link = written["predictions"][0]["result"]
    assert trigger["value"] == {"start": 11, "end": 17, "text": "denied", "labels": ["Deny"]}
    assert link == relation(trigger["id"], argument["id"], "Speaker", "Suspect")

    config = ElementTree.parse(tmp_path / "tasks.config.xml")
    offered = {labels.get("name"): [label.get("value") for label in labels] for labels in config.iter("Labels")}
    assert offered.pop("time") == ["EventTime"]
    assert offered == {trigger["from_name"]: ["R&D <x>", "Deny"], argument["from_name"]: ["Argument"]}
    assert [role.get("value") for role in config.find("Relations")] == ["Speaker", "Suspect", "EventTime"]
    assert [choice.get("value") for choice in config.find("Choices")] == ["happened", "negated", "possible"]
    assert config.find("Text").get("name") == trigger["to_name"]


@pytest.mark.parametrize(
    "results",
    [
        [*REGIONS, relation("t", "a", "Speaker")],
        [relation("a", "t", "Speaker"), *REGIONS],
        [REGIONS[0], region("a", "argument", "Argument", ANA, text="Ana\\nLee"), relation("t", "a", "Speaker")],
        [
            region("t", "trigger", "Deny", DENIED, start=13, end=19),
            region("a", "argument", "Argument", ANA, start=5, end=12),
            relation("t", "a", "Speaker"),
        ],
    ],
    ids=["plain", "drawn backwards", "escaped line break", "UTF-16 offsets"],
)
def test_an_export_with_emoji(read, results):
    assert read(task(results)) == [{"id": "1", "text": TEXT, "events": [DENIAL]}]


def test_an_arrow_between_triggers_nests_one_event_in_the_other(read):
    results = [REGIONS[0], region("u", "trigger", "Steal", THEFT), relation("u", "t", "Topic", direction="left")]
    outer, inner = read(task(results))[0]["events"]
    assert outer["arguments"] == [{"role": "Topic", **THEFT, "event": inner["id"]}]


def test_only_the_latest_submitted_annotation_is_read_and_the_rest_is_counted(read, caplog):
    annotations = [
        {"updated_at": "2024-02-01", "result": REGIONS},
        {"updated_at": "2024-01-01", "result": []},
        {"updated_at": "2024-03-01", "result": [], "was_cancelled": True},
    ]
    waiting = {"id": 2, "data": {"text": TEXT}, "annotations": [], "predictions": [{"result": REGIONS}]}
    [document] = read({**task([]), "annotations": annotations}, waiting)
    assert document["events"] == [{**DENIAL, "arguments": []}]
    for part in ("not yet annotated (1)", "has several (1)", "no relation to a trigger (1)"):
        assert part in caplog.text


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ([relation("t", "a")], "has no label"),
        ([relation("t", "gone", "Speaker")], "which is absent"),
        ([relation("a", "a", "Speaker")], "no trigger at either end"),
        ([region("u", "trigger", "Steal", THEFT), relation("t", "u", "Topic", direction="bi")], "both ways"),
        ([region("u", "trigger", "Steal", THEFT), relation("t", "u", "Topic"), relation("u", "t", "Topic")], "cycle"),
        ([region("u", "trigger", "Steal", THEFT, start=0)], "differs from the text"),
    ],
)
def test_a_fault_names_its_task(read, more, cause):
    with pytest.raises(InputError, match=rf"export\.json: task 41: .*{cause}"):
        read(task([*REGIONS, *more], number=41))


def test_the_short_export_is_refused(read):
    with pytest.raises(InputError, match="JSON-MIN"):
        read({"id": 1, "text": TEXT, "trigger": []})


def test_a_label_that_would_be_read_as_a_field_is_refused():
    with pytest.raises(ClioError, match="cannot show the label"):
        labelling_config({"$text": []})


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text("an 😀é\u0301\r\n\\", min_size=1, max_size=12), st.data())
def test_any_spans_survive(tmp_path_factory, text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    spans = edges.map(lambda pair: span_of(text, *sorted(pair)))
    spans = spans.filter(lambda span: span["text"].strip() in ("", span["text"]))  # Others are trimmed on reading.
    trigger, argument = data.draw(spans), data.draw(spans)
    event = {"type": "a.b/c", "trigger": trigger, "arguments": [{"role": "r", **argument}]}
    document = {"id": "x", "text": text, "source": {"page": 2}, "events": [event, event]}
    file = tmp_path_factory.getbasetemp() / "round-trip.json"
    write_label_studio([document], file)
    assert list(read_label_studio(file)) == [document]
