"""The `ge11` recipe on a tiny encoder, with the graph layer, from standoff to standoff."""

import json
import subprocess
import sys

import pytest
import torch
from torch.nn import functional as F

from modeling_clio import load_pipeline, read_rules, write_documents
from modeling_clio.cli.main import main
from modeling_clio.formats.tools.standoff import read_standoff
from modeling_clio.model.graph_layer_clio import EdgeConditionedAttention

TRIPLES = "expression\tis_a\tprocess\nbind\tis_a\tprocess\nbind\tprecedes\texpression\nprocess\tis_a\tthing\n"


@pytest.fixture(scope="module")
def folder(task_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("geanet")
    write_documents(read_standoff(task_folder()), folder / "gold.jsonl")
    (folder / "graph.tsv").write_text(TRIPLES)
    assert main(f"embed {folder}/graph.tsv --size 8 --epochs 2 --output {folder}/graph".split()) == 0
    return folder


@pytest.fixture(scope="module")
def flags(folder, tiny_encoder_dir):
    return f"""ge11 --model_name_or_path {tiny_encoder_dir} --train_file {folder}/gold.jsonl --disable_tqdm true
        --validation_file {folder}/gold.jsonl --head_size 32 --trigger_size 32 --head_dropout 0 --mask_probability 0
        --learning_rate 3e-3 --head_learning_rate 1e-2 --save_strategy no --eval_strategy no --bf16 false""".split()


@pytest.fixture(scope="module")
def model(folder, flags):
    more = f"--knowledge_graph {folder}/graph --max_steps 150 --output_dir {folder}/model"
    assert main(["train", *flags, *more.split()]) == 0
    (folder / "graph").rename(folder / "moved")
    return folder / "model"


def test_a_saved_model_writes_the_gold_trees_for_the_scorer(model, folder, tmp_path, capsys):
    commands = [
        f"extract {folder}/gold.jsonl --model {model} --backend torch --output {tmp_path}/found.jsonl",
        f"convert {tmp_path}/found.jsonl --to standoff --output {tmp_path}/answers",
        f"convert {tmp_path}/answers --from standoff --output {tmp_path}/back.jsonl",
        f"evaluate --gold {folder}/gold.jsonl --predictions {tmp_path}/back.jsonl --json",
    ]
    assert [main(command.split()) for command in commands] == [0] * 4
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["task1_f1"] == 1
    assert "Theme:T4 Theme2:T6\n" in (tmp_path / "answers/a.a2").read_text()


def test_the_graph_changes_only_linked_words_and_a_document_may_bring_its_own_links(model, gold):
    extract = load_pipeline(model, device="cpu", backend="torch")
    words = [gold["text"][start:] for start in extract.processor.encode(gold).starts]

    def changed(document):
        inputs = extract.processor(document)
        linked = extract.model(**inputs).word_states[0]
        bare = extract.model(**{**inputs, "concept_links": None}).word_states[0]
        return [words[index].split()[0] for index in (linked != bare).any(-1).nonzero()[:, 0]]

    assert changed(gold) == ["expression", "binds"]
    assert changed({**gold, "concepts": [{"id": "process", "start": 4, "end": 12}]}) == ["inhibits"]
    assert changed({**gold, "concepts": []}) == []
    with pytest.raises(ValueError, match="'absent' is not in this model's knowledge graph"):
        extract({**gold, "concepts": [{"id": "absent", "start": 4, "end": 12}]})


def test_text_without_its_entities_is_refused(model):
    with pytest.raises(ValueError, match='no "entities" list'):
        load_pipeline(model, device="cpu", backend="torch")("Abl binds Erk.")


def test_a_round_of_messages_equals_a_loop_over_the_nodes():
    torch.manual_seed(0)
    layer, nodes, edges = EdgeConditionedAttention(4, 0.0), torch.randn(3, 4), torch.randn(5, 4)
    sources, targets = [0, 1, 2, 0, 2], [0, 0, 0, 1, 2]
    expected = []
    for node in range(3):
        offered = torch.stack([torch.cat([nodes[sources[e]], edges[e]]) for e in range(5) if targets[e] == node])
        attention = (layer.key(offered) @ layer.query(nodes[node]) / 2).softmax(0)
        expected.append(layer.norm(nodes[node] + attention @ F.gelu(layer.message(offered))))
    torch.testing.assert_close(layer(nodes, torch.tensor(sources), torch.tensor(targets), edges), torch.stack(expected))


def test_a_search_tries_the_whole_grid_and_names_the_best(flags, tmp_path, capsys, monkeypatch):
    from modeling_clio import ClioTrainer

    tried, evaluate = set(), ClioTrainer.evaluate

    def noting(trainer, *args, **kwargs):
        tried.add((trainer.model.head.attention.readout.in_features, trainer.optimizer.param_groups[-1]["initial_lr"]))
        return evaluate(trainer, *args, **kwargs)

    monkeypatch.setattr(ClioTrainer, "evaluate", noting)
    (tmp_path / "grid.json").write_text('{"head_size": [16, 30, 32], "head_learning_rate": [0.0, 0.01]}')
    more = f"--grid {tmp_path}/grid.json --max_steps 40 --output_dir {tmp_path}/search"
    assert main(["search", *flags, *more.split()]) == 0
    best = json.loads(capsys.readouterr().out)
    assert tried == {(16, 0), (32, 0), (16, 0.01), (32, 0.01)}
    assert best["head_learning_rate"] == 0.01 and best["score"] > 0


@pytest.mark.slow
def test_without_a_graph_none_of_its_code_is_imported(tiny_model_dir):
    program = (
        "import sys, modeling_clio as clio; clio.load_pipeline(sys.argv[1], backend='torch')('Rebels shelled.'); "
        "print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program, tiny_model_dir], capture_output=True, text=True).stdout
    assert "pipeline_clio" in modules
    assert not [name for name in ("graph_layer", "linking_clio", "clio.knowledge", "obonet") if name in modules]


def test_fine_tuning_keeps_the_rules_and_the_graph_and_so_does_the_schema_file(model, folder, tmp_path):
    flags = f"--train_file {folder}/gold.jsonl --max_steps 1 --output_dir {tmp_path}/tuned --model_name_or_path {model}"
    assert main(["train", "finetune", *flags.split()]) == 0
    assert main(f"schema --model {tmp_path}/tuned --output {tmp_path}/schema.json".split()) == 0
    kept = ("Binding", "Gene_expression")
    assert [read_rules(tmp_path / "schema.json")[name] for name in kept] == [read_rules("ge11")[name] for name in kept]
    assert "a whole knowledge graph" in (tmp_path / "tuned/README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entities": None}, 'the dev document "a" has no "entities" list'),
        ({"concepts": [{"id": "process", "start": 0, "end": 999}]}, 'document "a": a given concept must have a start'),
    ],
)
def test_dev_that_the_model_could_not_read_is_refused_before_training(
    model, flags, gold, write_lines, capsys, fields, cause
):
    dev = write_lines("dev.jsonl", [{**gold, "id": "whole"}, gold | fields])
    more = f"--model_name_or_path {model} --validation_file {dev} --output_dir {dev}-run"
    assert main(["train", *flags, *more.split()]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]


def test_an_entity_that_differs_from_the_text_is_refused(model):
    with pytest.raises(ValueError, match="differs from the text"):
        load_pipeline(model, device="cpu", backend="torch")(
            {"text": "An Abl.", "entities": [{"text": "Abl", "start": 0, "end": 3}]}
        )


@pytest.mark.parametrize(
    "command",
    [
        "train finetune --train_file {gold} --model_name_or_path {model} --output_dir {model}",
        "extract {gold} --model {model} --output {model}/config.json",
        "schema --model {model} --output {model}/processor_config.json",
    ],
)
def test_no_command_writes_over_its_model(model, folder, capsys, command):
    assert main(command.format(gold=folder / "gold.jsonl", model=model).split()) == 1
    assert "is also the input" in capsys.readouterr().err
