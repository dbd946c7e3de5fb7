"""The coded tables and the model-labelled ones, on invented texts in each source's format."""

import gzip
import json
import lzma
import os
from pathlib import Path
from zlib import crc32

import pytest

from modeling_clio.dataset_scripts import public_files, real_text
from modeling_clio.dataset_scripts.coded import load_coded
from modeling_clio.dataset_scripts.real_text import load_labelled_tables
from modeling_clio.errors import ClioError
from modeling_clio.formats.schema import load_schema

SHARED = os.environ.get("CLIO_DATA")
RECALLS = (
    ',year,title,text,hazard,product\n2,2001,Left out,x,y,z\n109,2013,Pies recalled,"Glass, in\n""pies"" ",glass,pie\n'
)


def fill(folder, files):
    """A list is written as JSON Lines."""
    for name, content in files.items():
        data = (content if isinstance(content, str) else "".join(json.dumps(one) + "\n" for one in content)).encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    """The addresses asked for. Each is answered with the file of its name in `tmp_path`."""
    asked = []
    monkeypatch.setenv("CLIO_DATA", str(tmp_path))
    monkeypatch.setattr(public_files, "download", lambda url, _: asked.append(url) or tmp_path / url.split("/")[-1])
    return asked


def test_a_ready_file_is_read_with_no_download(tmp_path, downloads):
    documents = [{"id": "7", "text": "A tiler fell 9 feet.", "rows": [{"Height": [[9.0]]}]}]
    (tmp_path / "coded").mkdir()
    fill(tmp_path / "coded", {"falls_dev.jsonl.gz": documents})
    assert load_coded("falls", "validation") == documents
    assert not downloads


def test_recalls_are_the_listed_notices_and_a_changed_source_is_told(tmp_path, downloads, caplog):
    fill(tmp_path, {"incidents_valid.csv": RECALLS})
    rows = [{"Product": [["pie"]], "Hazard": [["glass"]]}]
    expected = [{"id": "valid-109", "text": 'Pies recalled\n\nGlass, in\n"pies" ', "rows": rows}]
    assert load_coded("recalls", "validation") == load_coded("recalls", "validation", tmp_path) == expected
    assert len(downloads) == 1
    assert "differs from the documents" in caplog.text
    assert load_coded("recalls", "train") == []


def test_attacks_keep_each_form_of_a_value_and_no_empty_row(tmp_path):
    empty = {"incident_type": "arson", "PerpInd": [], "PerpOrg": [], "Target": [], "Victim": [], "Weapon": []}
    filled = {**empty, "PerpInd": [[["two men", 0], ["men", 4]]], "Target": [[["mill", 17]], [["barn", 28]]]}
    text = "two men burned a mill and a barn."
    fill(tmp_path, {"train.json": [{"docid": "a", "doctext": text, "templates": [empty, filled]}]})
    row = {"Perpetrator": [["two men", "men"]], "Organization": [], "Target": [["mill"], ["barn"]]}
    assert load_coded("attacks", "train") == [{"id": "a", "text": text, "rows": [{**row, "Victim": [], "Weapon": []}]}]


@pytest.mark.parametrize(
    ("name", "split", "cause"),
    [
        ("floods", "train", "must be one of falls, recalls, attacks"),
        ("attacks", "test", "must be train or validation"),
        ("falls", "train", "no download.*falls_train.jsonl.gz"),
        ("attacks", "train", "holds no train.json"),
        ("recalls", "train", "has no column 'hazard'"),
    ],
)
def test_what_cannot_be_loaded_is_named(tmp_path, name, split, cause):
    with pytest.raises(ClioError, match=cause):
        load_coded(name, split, fill(tmp_path, {"incidents_valid.csv": RECALLS.replace("hazard", "risk")}))


def test_labelled_texts_are_rebuilt_from_their_sources(tmp_path, monkeypatch, caplog):
    wanted = [
        ("wikinews", ["w/1"], "Dam opens\n\nIt holds, so far."),
        ("wikinews", ["wikinews-5"], "Fair ends\n\nRain — again.\n\nAll left."),
        ("press_releases", ["p/1"], "Grant won\n\nFor a\r\nbridge."),
        ("current_events", ["2012-03-04/Law/1", "2021-05-06/Other/0"], "A court (of three) sits.\n\nA ship sails."),
        ("wikinews", ["w/2"], "Vote\n\nAs it was labelled."),
    ]
    labels = [
        {"source": source, "parts": parts, "split": "train", "crc32": crc32(text.encode()), "tables": []}
        for source, parts, text in wanted
    ]
    (tmp_path / "labels").write_bytes(lzma.compress("\n".join(map(json.dumps, labels)).encode()))
    monkeypatch.setattr(real_text, "_LABELS", tmp_path / "labels")
    parts = {"dateline": "May 1, 2005", "body_par_000": "Rain &mdash; again.", "body_par_001": "All left."}
    document = [{"name": name, "value": value} for name, value in parts.items()]
    sources = {
        "wikinews_2019.csv": 'url,date,title,text\nw/1,2019-01-01,Dam opens,"\n\nIt holds, so far.\n"\n',
        "wikinews_2020.csv": "url,date,title,text\nw/2,2020-01-01,Vote,Edited since.\n",
        "saliency-dataset.json": [{"wikinewsId": 5, "title": "Fair ends", "document": document}],
        "2012-03-04.yaml": "wikipedia: {categories: {Law: [Courts, 'A court (of three) sits. (Post), (Star)(Sun)']}}",
        "2021-05-06.yaml": "Intelligence_Payload: {Other: [A ship sails. (Post)]}",
        "2013-01.jsonl": [{"url": "p/1", "title": "Grant won", "text": "For a\r\nbridge. "}],
        **{f"{month}.jsonl": [{"url": "p/1", "text": None}] for month in ("2013-03", "2021-08", "2022-01", "2022-10")},
    }
    fill(tmp_path, sources)
    assert [document["text"] for document in load_labelled_tables("train")] == [text for *_, text in wanted[:-1]]
    assert "1 documents of real_text are missing" in caplog.text


@pytest.mark.skipif(not SHARED, reason="needs CLIO_DATA")
@pytest.mark.parametrize("name", ["falls", "recalls", "attacks"])
def test_each_schema_has_the_roles_of_its_coded_table(name):
    schema = load_schema(Path(__file__).parents[2] / "benchmarks" / "coded" / f"{name}.yaml")
    (roles,) = schema.names.values()
    assert {role for one in load_coded(name, "validation", SHARED) for row in one["rows"] for role in row} == set(roles)
