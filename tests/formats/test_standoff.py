import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.tools.standoff import read_standoff
from modeling_clio.formats.tools.standoff_writer import write_standoff
from modeling_clio.model.documents_clio import span_of

TEXT = "🔥 Ana and Bo\nLee denied the theft."
NESTED = {
    "id": "wire/2024.1",
    "entities": "a column of the user's own",
    "text": TEXT,
    "events": [
        {
            "type": "Contact.Deny",
            "trigger": span_of(TEXT, 17, 23),
            "arguments": [
                {"role": "Speaker", **span_of(TEXT, 2, 5)},
                {"role": "Speaker", **span_of(TEXT, 10, 16)},
                {"role": "Topic", **span_of(TEXT, 28, 33), "event": "E2"},
            ],
        },
        {"id": "E2", "type": "crime.n/a", "trigger": span_of(TEXT, 28, 33), "arguments": []},
    ],
}
SALE_TEXT = "News\nAcme sold the old red mill."
SALE = "T1\tOrg 5 9\tAcme\nT2\tSale 10 14\tsold\nE1\tSale:T2 Arg1:T1\n"


def collection(folder, annotations, text=SALE_TEXT):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return folder


def test_the_files_are_as_brat_defines_them(tmp_path):
    write_standoff([NESTED], tmp_path, schema={"Fire": ["Place"]})
    assert (tmp_path / "wire_2024_1.txt").read_bytes() == TEXT.encode()
    assert (tmp_path / "wire_2024_1.ann").read_text().splitlines() == [
        "T1\tContact_Deny 17 23\tdenied",
        "T2\tArgument 2 5\tAna",
        "T3\tArgument 10 12;13 16\tBo Lee",
        "T4\tcrime_n_a 28 33\ttheft",
        "E1\tContact_Deny:T1 Speaker:T2 Speaker2:T3 Topic:E2",
        "E2\tcrime_n_a:T4",
    ]
    configuration = (tmp_path / "annotation.conf").read_text()
    assert re.findall(r"\[(\w+)\]", configuration) == ["entities", "relations", "events", "attributes"]
    assert "\nFire\tPlace*:<ENTITY>|<EVENT>, EventTime?:EventTime\n" in configuration
    assert list(read_standoff(tmp_path)) == [NESTED]


def test_corrections_made_in_brat_come_back_under_the_real_names(tmp_path):
    write_standoff([NESTED], tmp_path)
    file = tmp_path / "wire_2024_1.ann"
    file.write_text(file.read_text().replace("Speaker:T2 ", "") + "T9\tcrime_n_a 24 27\tthe\nE7\tcrime_n_a:T9 \n")
    events = next(read_standoff(file))["events"]
    assert [event["type"] for event in events] == ["Contact.Deny", "crime.n/a", "crime.n/a"]
    assert [argument["role"] for argument in events[0]["arguments"]] == ["Speaker", "Topic"]


@pytest.mark.parametrize(
    ("annotations", "text"),
    [
        (SALE, SALE_TEXT),
        ("\ufeff" + SALE.replace("\n", "\r\n\r\n"), "\ufeff" + SALE_TEXT.replace("\n", "\r\n")),
        (SALE.replace("\t", "    "), SALE_TEXT),
        (SALE.replace("Acme", "Acme\tchecked by Bo"), SALE_TEXT),
        (SALE.replace("10 14\tsold", "9 15\t sold "), SALE_TEXT),
    ],
    ids=["clean", "saved on Windows", "spaces for tabs", "words after the quotation", "spaces in a span"],
)
def test_a_collection_from_elsewhere(tmp_path, annotations, text):
    acme = {"text": "Acme", "start": 5, "end": 9}
    sold = {"text": "sold", "start": 10, "end": 14}
    assert list(read_standoff(collection(tmp_path, annotations, text))) == [
        {
            "id": "a",
            "text": SALE_TEXT,
            "events": [{"type": "Sale", "trigger": sold, "arguments": [{"role": "Arg1", **acme}]}],
            "entities": [{"type": "Org", **acme}],
        }
    ]


@pytest.mark.parametrize(("role", "expected"), [("Theme", ["Theme", "Theme"]), ("Arg", ["Arg1", "Arg2"])])
def test_repeated_roles_may_be_numbered_from_one(tmp_path, role, expected):
    lines = f"T1\tP 0 1\tA\nT2\tP 8 9\tB\nT3\tBinding 2 7\tbinds\nE1\tBinding:T3 {role}1:T1 {role}2:T2\n"
    [event] = next(read_standoff(collection(tmp_path, lines, "A binds B")))["events"]
    assert [argument["role"] for argument in event["arguments"]] == expected


def test_a_predicted_count_does_not_number_its_role(tmp_path):
    theme = {"role": "Theme", **span_of("IL-7 fell", 0, 4), "score": 0.9, "number": 7}
    event = {"type": "Fall", "trigger": span_of("IL-7 fell", 5, 9), "arguments": [theme]}
    entity = {"id": "T1", "type": "Protein", **span_of("IL-7 fell", 0, 4)}
    write_standoff([{"id": "a", "text": "IL-7 fell", "entities": [entity], "events": [event]}], tmp_path)
    assert "E1\tFall:T2 Theme:T1\n" in (tmp_path / "a.a2").read_text()


def test_offsets_that_count_a_byte_order_mark_and_crlf(tmp_path):
    text = "\ufeffNews\r\nAcme sold"
    document = next(read_standoff(collection(tmp_path, "T1\tSale 12 16\tsold\nE1\tSale:T1\n", text)))
    assert (document["text"], document["events"][0]["trigger"]["start"]) == (text, 12)


def test_what_has_no_place_is_counted(tmp_path, caplog):
    more = "T3\tThing 19 22;27 31\told mill\nT4\tArgument 0 4\tNews\n"
    more += "A1\tConfidence E1 High\n#1\tAnnotatorNotes T1\tsure?\n"
    (tmp_path / "unlabelled.txt").touch()
    assert next(read_standoff(collection(tmp_path, SALE + more)))["entities"][1]["text"] == "old red mill"
    list(read_standoff(tmp_path))
    for part in ("attributes (1)", "notes (1)", "no arrow to them (1)", "their last (1)", "unlabelled.txt"):
        assert part in caplog.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T3\tOrg 5 9\tAjax", 'it says "Ajax", but a.txt has "Acme"'),
        ("T3\tOrg 50 90\tAjax", "outside the text"),
        ("T3\tOrg 5 5\t", "is empty"),
        ("T1\tOrg 5 9\tAcme", "is repeated"),
        ("T3\tOrg five\tAcme", "is not an annotation"),
        ("Acme sold it", "is not an annotation"),
        ("E2\tSale:T8", "T8, which no T line defines"),
        ("E2\tSale:T2 Seller:T8", "T8, which no T or E line defines"),
        ("E2\tSale:T2 Cause:E2", "cycle"),
    ],
)
def test_a_fault_names_its_file_and_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"a\.ann:4: .*{cause}"):
        list(read_standoff(collection(tmp_path, SALE + line)))


def test_a_missing_text_is_named(tmp_path):
    (collection(tmp_path, SALE) / "a.txt").unlink()
    with pytest.raises(InputError, match=r"has no a\.txt"):
        list(read_standoff(tmp_path))


def test_an_event_without_a_trigger_is_refused_and_nothing_is_written(tmp_path):
    record = {"id": "b", "text": "", "events": [{"type": "Fire", "trigger": None, "arguments": []}]}
    with pytest.raises(ClioError, match='needs a trigger.*"Fire".*"b"'):
        write_standoff([NESTED, record], tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


NAMES = st.sampled_from(["A.b", "A/b", "A_b", "a_b", "Arg", "Arg2", "Arg2_", "Argument", "攻击", "袭击", "-", "../x y"])


@st.composite
def documents(draw):
    text = draw(st.text("ab é😀\t\r\n\u2028;", min_size=1, max_size=12))
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    spans = edges.map(lambda pair: span_of(text, *sorted(pair)))
    spans = spans.filter(lambda span: span["text"].strip() in ("", span["text"]))  # Others are trimmed on reading.
    arguments = st.lists(st.builds(lambda role, span: {"role": role, **span}, NAMES, spans), max_size=4)
    events = st.lists(st.fixed_dictionaries({"type": NAMES, "trigger": spans, "arguments": arguments}), max_size=3)
    return {"id": draw(NAMES), "text": text, "events": draw(events)}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(documents(), min_size=1, max_size=3, unique_by=lambda document: document["id"]))
def test_any_names_and_spans_are_legal_and_survive(tmp_path_factory, originals):
    folder = tmp_path_factory.mktemp("brat")
    write_standoff(originals, folder)
    assert list(read_standoff(folder)) == originals
    legal = re.compile(r"T\d+\t[\w-]+ [\d ;]+\t.*|E\d+\t[\w-]+:T\d+( [\w-]+:T\d+)*", re.ASCII)
    assert all(legal.fullmatch(line) for file in folder.glob("*.ann") for line in file.read_text().splitlines())


def test_hidden_copies_are_ignored_and_a_document_may_have_no_entities(tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    collection(tmp_path / ".ipynb_checkpoints", SALE)
    for name in ("b.txt", "b.ann"):
        (collection(tmp_path, SALE) / name).touch()
    assert [(one["id"], len(one["entities"])) for one in read_standoff(tmp_path)] == [("a", 1), ("b", 0)]
