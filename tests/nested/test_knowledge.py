import gzip
import json

import pytest
import torch

from modeling_clio import InputError
from modeling_clio.cli.main import main
from modeling_clio.knowledge import transe
from modeling_clio.knowledge.graphs import read_graph
from modeling_clio.knowledge.storage import load_embedded_graph
from modeling_clio.knowledge.transe import filtered_mrr
from modeling_clio.model.linking_clio import Linker

OBO = """format-version: 1.2
ontology: toy

[Term]
id: T:1
name: gene expression
synonym: "making of \\"product\\"" EXACT []
synonym: "activity" BROAD []
is_a: T:2 ! process
relationship: part_of T:3

[Term]
id: T:2
name: process

[Term]
id: T:3
name: cell

[Term]
id: T:4
name: gone
is_obsolete: true
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obo", OBO.encode()),
        ("a.obo.gz", gzip.compress(OBO.encode())),
        ("A.OBO", ("\ufeff" + OBO.replace("\n", "\r\n\r\n")).encode()),
        ("a.obo", OBO.replace("\n\n", "\n").encode()),
        ("a.obo", OBO.replace('synonym: "act', '[Term]\nid: T:1 ! again\nsynonym: "act').encode()),
        ("a.obo", OBO.replace('synonym: "m', 'exact_synonym: "m').replace('synonym: "a', 'broad_synonym: "a').encode()),
    ],
    ids=["clean", "gzip", "Windows, with blank lines", "no blank lines", "a repeated term", "older tags"],
)
def test_an_ontology_gives_names_and_edges(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    graph = read_graph(tmp_path / name)
    assert graph.names == {"T:1": ["gene expression", 'making of "product"'], "T:2": ["process"], "T:3": ["cell"]}
    assert graph.triples == [("T:1", "is_a", "T:2"), ("T:1", "part_of", "T:3")]


def test_triples_are_named_by_their_ids_or_by_a_file(tmp_path):
    (tmp_path / "a.tsv").write_text('Head\tRelation\tTail\r\nT_cell\tis_a\t"cell"\t\r\n\r\nT_cell\tis_a\tcell\r\n')
    (tmp_path / "names.tsv").write_text("T_cell\tT lymphocyte\nT_cell\tthymocyte\n")
    graph = read_graph(tmp_path / "a.tsv")
    assert (graph.names, graph.triples) == ({"T_cell": ["T cell"], "cell": ["cell"]}, [("T_cell", "is_a", "cell")])
    assert read_graph(tmp_path / "a.tsv", tmp_path / "names.tsv").names["T_cell"] == ["T lymphocyte", "thymocyte"]


@pytest.mark.parametrize(
    "content",
    [
        "a;is_a;b, c\n",
        'a,is_a,"b, c"\n',
        "My graph\n\nObject;Note;Subject;Predicate\nb, c;checked;a;is_a\n",
    ],
    ids=["semicolons", "commas", "a title, and a header in another order"],
)
def test_triples_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    assert read_graph(tmp_path / "a.csv").triples == [("a", "is_a", "b, c")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "a\tis_a\tb\na is_a c\n", r"a\.tsv:2: expected head<tab>relation<tab>tail"),
        ("a.tsv", "\n", "holds no edges"),
        ("a.obo", OBO.replace("id: T:3\n", ""), "has no id"),
        ("a.obo", OBO.replace("name: cell", "a cell"), r"a\.obo:18: not valid OBO"),
    ],
    ids=["spaces", "empty", "no id", "no tag"],
)
def test_a_bad_graph_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_graph(tmp_path / name)


def test_mrr_passes_over_other_true_triples():
    concepts, relations = torch.tensor([[0.0], [1.0], [1.4], [3.0]]), torch.tensor([[1.0]])
    dev, also_true = torch.tensor([[0, 0, 3]]), torch.tensor([[0, 0, 1]])
    # From 0 + 1, the tail at 3 comes after those at 1, 1.4 and 0. From 3 − 1, the head at 0 is last too.
    assert filtered_mrr(concepts, relations, dev, dev) == pytest.approx(1 / 4)
    assert filtered_mrr(concepts, relations, dev, torch.cat([dev, also_true])) == pytest.approx((1 / 3 + 1 / 4) / 2)
    assert filtered_mrr(concepts * 0, relations, dev, dev) == pytest.approx(1 / 2.5)


def test_transe_completes_a_pattern_and_stops_when_dev_stops_rising(tmp_path, capsys):
    pairs = [(f"city{n}", f"land{n}") for n in range(20)]
    lines = [f"{a}\t{name}\t{b}\n" for name in ("lies_in", "rules") for a, b in pairs]
    (tmp_path / "train.tsv").write_text("".join(lines[:-4]))
    (tmp_path / "dev.tsv").write_text("".join(lines[-4:]))
    flags = f"--validation-file {tmp_path}/dev.tsv --output {tmp_path}/graph --size 32 --check-every 50"
    assert main(["embed", str(tmp_path / "train.tsv"), *flags.split()]) == 0
    out, err = capsys.readouterr()
    figures = json.loads(out)
    assert figures["mrr"] > 0.5  # Chance is 0.11.
    assert err.count("dev MRR") == figures["epoch"] // 50 + 1 < 10
    graph = load_embedded_graph(tmp_path / "graph")
    assert (graph.tensors["concept_vectors"].shape, graph.tensors["edges"].shape) == ((40, 32), (3, 36))


@pytest.mark.parametrize(
    ("change", "message"), [(None, "Going on after epoch 4"), ("seed", "another graph or settings"), ("cut", "damaged")]
)
def test_an_interrupted_embedding_goes_on_to_the_same_vectors(tmp_path, monkeypatch, capsys, change, message):
    lines = [f"city{n}\t{name}\tland{n}\n" for name in ("lies_in", "rules") for n in range(20)]
    (tmp_path / "graph.tsv").write_text("".join(lines))

    def embed(output, *flags):
        command = f"embed {tmp_path}/graph.tsv --size 8 --epochs 6 --check-every 5 --output {tmp_path / output}"
        return main([*command.split(), *flags])

    def interrupt(*_):
        raise KeyboardInterrupt

    assert embed("whole") == 0
    with monkeypatch.context() as patch:
        patch.setattr(transe, "_SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(transe, "filtered_mrr", interrupt)
        assert embed("resumed", *(["--seed", "1"] if change == "seed" else [])) == 130
    if change == "cut":
        (saved,) = (tmp_path / "resumed.partial").iterdir()
        saved.write_bytes(saved.read_bytes()[:-40])
    assert embed("resumed") == 0
    assert message in capsys.readouterr().err
    for name in ("graph.json", "graph.safetensors"):
        assert (tmp_path / "resumed" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["graph.tsv", "resumed", "whole"]


def test_the_linker_takes_the_longest_name_at_each_word():
    linker = Linker([["a", "T cell", "is"], ["b", "T-cell receptor", "cell"], ["c", "cell"], ["d", "INS"]])
    words = ["T", "Cells", "is", "t", "-", "cell", "receptors", "in"]
    assert list(linker.link(words)) == [(0, 2, 0), (1, 2, 2), (3, 7, 1), (5, 6, 2)]


def test_a_quoted_semicolon_separates_nothing(tmp_path):
    (tmp_path / "a.csv").write_text('a,is_a,"b; c"\n')
    assert read_graph(tmp_path / "a.csv").triples == [("a", "is_a", "b; c")]
