import copy
import json

import pytest
import yaml

from modeling_clio.errors import ClioError, InputError
from modeling_clio.formats.schema import SCHEMA_NAMES, load_schema, parse_schema, read_rules, read_schema, schema_of


def test_the_built_in_schemas():
    wikievents, rams = read_schema("wikievents"), read_schema("rams")
    assert (len(wikievents), len(rams)) == (49, 139)
    assert {"Observer", "ObservedEntity"} <= set(wikievents["Justice.InvestigateCrime.Unspecified"])
    assert rams["life.die.n/a"] == ["victim", "place"]


def test_a_file_keeps_its_order(tmp_path):
    (tmp_path / "s.json").write_bytes(b'\xef\xbb\xbf{"Sale": ["Seller", "Buyer"],\r\n"Fire": []}')
    assert list(read_schema(tmp_path / "s.json").items()) == [("Sale", ["Seller", "Buyer"]), ("Fire", [])]


DESCRIBED = """\
# What we follow
Layoff:
  description: A company cuts jobs.
  examples: [laid off, job cuts]
  roles:
    Company: who cuts the jobs
    Place:
Recall: [Company, Product]
"""
AS_DICT = {
    "Layoff": {
        "description": "A company cuts jobs.",
        "examples": ["laid off", "job cuts"],
        "roles": {"Company": "who cuts the jobs", "Place": ""},
    },
    "Recall": ["Company", "Product"],
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yaml", DESCRIBED),
        ("s.YML", "\ufeff---\r\n" + DESCRIBED.replace("\n", " \r\n")),
        ("s.yaml.txt", DESCRIBED.replace(" ", "\xa0")),
        ("s.json", json.dumps(AS_DICT, indent="\t")),
        ("s", json.dumps(AS_DICT, indent="\t")),
    ],
)
def test_a_described_schema_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    schema = load_schema(tmp_path / name)
    assert schema.to_dict() == AS_DICT
    assert load_schema(AS_DICT) == load_schema(schema) == schema
    assert read_schema(tmp_path / name) == {"Layoff": ["Company", "Place"], "Recall": ["Company", "Product"]}
    assert read_rules(tmp_path / name) == {}


def test_what_yaml_would_read_as_other_things_stays_a_name():
    text = "No: &same [On, 1.10, null, 2024-13-01, 010]\n1.10: *same\nNull:\n  examples: [off, 911]\n  roles: {Yes: no}"
    schema = parse_schema(text)
    names = ["On", "1.10", "null", "2024-13-01", "010"]
    assert schema.names == {"No": names, "1.10": names, "Null": ["Yes"]}
    assert (schema.types[2].examples, schema.types[2].roles[0].description) == (("off", "911"), "no")


def test_rules_in_yaml_and_an_empty_rule(tmp_path):
    (tmp_path / "s.yaml").write_text("A:\n  Theme: {required: yes, takes: [event]}\nB: {Site: {}}\nC: [Site]")
    assert read_rules(tmp_path / "s.yaml") == {
        "A": {"Theme": {"required": True, "takes": ["event"]}},
        "B": {"Site": {}},
    }


LAUGHS = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.json", '{"Sale": [],\n"Fire" []}', ":2: broken JSON"),
        ("s.json", '["Sale"]', ":1: a schema must be"),
        ("s.json", "{}", ":1: a schema must be"),
        ("s.json", '{"A": ["}:"],\n"Sale": "Buyer"}', ":2: 'Sale' must have a list"),
        ("s.json", '{"Sale": [\n"Buyer",\n"Buyer"]}', ":3: 'Buyer' is repeated"),
        ("s.json", '{"Sale": ["A",\n7]}', ":2: the roles of 'Sale' must be a list of names"),
        ("s.json", '{"Sale": ["Buyer"],\n"S\\u0061le": []}', ":2: 'Sale' is repeated from line 1"),
        ("s.json", '{"A": {"B": {"takes": [],\n"split": 1}}}', ':2: "split" of'),
        ("s.yaml", "# Nothing yet", ": the schema is empty"),
        ("s.yaml", DESCRIBED.replace("examples", "exmples"), ":4: .*did you mean examples"),
        ("s.yaml", DESCRIBED.replace("Place", "Company"), ":7: 'Company' is repeated from line 6"),
        ("s.yaml", DESCRIBED.replace("cuts jobs", "says: go"), ":3: not valid YAML.*put quotes"),
        ("s.yaml", DESCRIBED.replace("    Place", "\tPlace"), ":7: not valid YAML.*not tabs"),
        ("s.yaml", DESCRIBED.replace("cuts]", "cuts"), ":4: not valid YAML"),
        ("s.yaml", "A:\nroles: [B]", ":2: roles must be indented under 'A'"),
        ("s.yaml", "A:\n  - B\n  -\n", ":3: the roles of 'A' must be a list of names"),
        ("s.yaml", "A: []\nB: [\0]", ":2: .*U\\+0000"),
        ("s.yaml", "A: &a {B: }\nC:\n  <<: *a", ":3: a key must be a name"),
        ("s.yaml", "A: &a [*a]", ":1: .*limit of 100 levels"),
        pytest.param("s.yaml", f"l0: &l0 x\n{LAUGHS}", r":\d+: .*limit of 200,000", id="aliases of aliases"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=name + cause):
        read_schema(tmp_path / name)


def test_a_bad_dict_is_a_clio_error():
    with pytest.raises(ClioError, match="'Buyer' is repeated"):
        load_schema({"Sale": ["Buyer", "Buyer"]})


def test_every_ready_schema_loads_and_an_unknown_name_lists_them():
    assert all(load_schema(name, encoding="utf-16").types for name in SCHEMA_NAMES)
    with pytest.raises(InputError, match=r"ge11, .*rams, .*wikievents"):
        read_schema("wikievent")


def test_the_schema_of_documents_is_sorted():
    used = [("Sale", ["Seller"]), ("Fire", []), ("Sale", ["Buyer", "Seller"])]
    documents = [{"events": [{"type": name, "arguments": [{"role": r} for r in roles]}]} for name, roles in used]
    assert list(schema_of(documents).items()) == [("Fire", []), ("Sale", ["Buyer", "Seller"])]


@pytest.mark.parametrize("slip", ["BUYER", " Buyer", "Buyer.", "Ｂｕｙｅｒ"])
def test_a_mistyped_label_is_kept_and_pointed_out(caplog, slip):
    event = {"type": "Sale", "arguments": [{"role": "Buyer"}, {"role": slip}, {"role": "Seller"}]}
    assert len(schema_of([{"events": [event]}])["Sale"]) == 3
    [warning] = caplog.messages
    assert f'"{slip}"' in warning and 'two roles of "Sale"' in warning


def test_names_that_were_read_keep_their_descriptions_as_a_schema():
    names, whole = read_schema("disasters"), load_schema("disasters")
    assert load_schema(names) == load_schema(copy.deepcopy(names)) == whole
    assert yaml.safe_load(yaml.safe_dump(names)) == json.loads(json.dumps(names)) == whole.names
    names["Fire"][:] = ["Dead", "Brigade"]
    (fire,) = load_schema({"Fire": names["Fire"]}).types
    assert "blaze" in fire.examples
    assert [(role.name, role.kind, bool(role.description)) for role in fire.roles] == [
        ("Dead", "number", True),
        ("Brigade", "text", False),
    ]
