"""Several corpora in one run, and fine-tuning from descriptions."""

import json
from collections import Counter

import pytest
import torch

from modeling_clio import ClioError, ClioTrainer, ClioTrainingArguments, ModelArguments, build_model, load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.model.described_head_clio import TIME
from modeling_clio.model.schema_clio import EventSchema
from modeling_clio.training.arguments import ClioSettings
from modeling_clio.training.described_examples import DescribedWindows
from modeling_clio.training.labelling import Labelling
from modeling_clio.training.mixture import load_mixture

WEDDING = {"Wedding": {"examples": ["stayed"], "roles": {"Couple": "Ivo and Petra"}}}


@pytest.fixture
def windows(extract, described_schema):
    schema = EventSchema.from_dict(described_schema)

    def build(*corpora, batch_size=2, **settings):
        documents = [{**one, "labelling": Labelling("c", schema, **said)} for own, said in corpora for one in own]
        return DescribedWindows(documents, schema, extract.processor, ClioSettings(**settings), 0, batch_size)

    return build


def test_each_corpus_is_shown_as_often_as_its_weight(windows, passages):
    dataset = windows((passages[:1], {"weight": 3}), (passages[1:], {"weight": 0.5}))
    seen = Counter()
    for epoch in range(400):
        dataset.set_epoch(epoch)
        seen.update(dataset[item].spellings[0] for item in range(len(dataset)))
    assert len(dataset) == 5 and seen.pop("Rebels") == 1200
    assert len(seen) == 4 and all(165 <= count <= 235 for count in seen.values())


def test_only_what_a_corpus_labels_is_taught(windows, passages):
    triggers, arguments, times = (
        windows((passages[:1], {"labels": (kind,)}))[0] for kind in ("triggers", "arguments", "times")
    )
    assert ([(kind.name, start, stop) for kind, start, stop in triggers.triggers], triggers.events) == (
        [("Attack", 1, 2)],
        [],
    )
    assert (arguments.coverage, arguments.labels_times, arguments.events[0].arguments) == (
        {},
        False,
        [(0, 0, 1), (1, 2, 4)],
    )
    assert (times.events[0].roles, times.events[0].arguments) == ([], [(TIME, 4, 6)])


def test_labels_follow_their_roles_however_the_schema_is_worded(windows, passages):
    dataset, seen, wordings = windows((passages[:1], {}), schema_dropout=0.4), set(), set()
    for epoch in range(60):
        dataset.set_epoch(epoch)
        (event,) = dataset[0].events
        wordings.add(event.type)
        seen |= {(event.roles[role].name, start, stop) for role, start, stop in event.arguments if role != TIME}
    assert {label for label in seen if label[1] != 4} == {("Attacker", 0, 1), ("Target", 2, 4)}
    assert any(not (one.description or one.examples) for one in wordings) and len(wordings) > 20


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"file": "shared.jsonl"}, "needs a schema"),
        ({"wieght": 2}, "may have"),
        ({"labels": ["spans"]}, "must list any of triggers"),
        ({"coverage": 2}, "from 0 to 1"),
    ],
)
def test_a_bad_corpus_is_refused(mixture, entry, cause):
    (mixture.parent / "bad.yaml").write_text(json.dumps({"train": {"mine": entry}}))
    with pytest.raises(ClioError, match=f"bad.yaml: .*{cause}"):
        load_mixture(str(mixture.parent / "bad.yaml"), None)


def test_adding_the_head_keeps_the_first_runs_report_and_adds_its_own(extract, tiny_model_dir):
    report = dict(extract.model.config.training_report)
    described = report.pop("described")
    assert report == load_pipeline(tiny_model_dir, backend="torch").model.config.training_report
    assert described["corpora"] == {"own": {"documents": 2, "events": 2}, "shared": {"documents": 3, "events": 2}}
    assert described["dev_scores"]["own/argument_f1"] == 1
    assert sum(band["trigger"][1] for band in described["bands"]) == 4


def test_a_marked_trigger_becomes_an_example_of_its_type(two_head_dir, extract, make_document, tmp_path):
    texts = {"Mara Drove north.": "Drove", "Ivo drove a van.": "drove", "Petra raided a bank.": "raided"}
    documents = [make_document(text, text, ("Wedding", word, {})) for text, word in texts.items()]
    model, processor = build_model(ModelArguments(str(two_head_dir), freeze_encoder=True), WEDDING)
    args = ClioTrainingArguments(str(tmp_path), use_cpu=True, bf16=False)
    ClioTrainer(model, args, processing_class=processor, train_dataset=documents).save_model()
    untrained = load_pipeline(tmp_path, device="cpu", backend="torch")

    told = {"Wedding": WEDDING["Wedding"] | {"examples": ["stayed", "drove", "raided"]}}
    assert untrained.model.config.learned_examples == {"Wedding": ["drove", "raided"]}
    assert untrained(list(texts), schema=WEDDING, threshold=0.01) == extract(list(texts), schema=told, threshold=0.01)
    assert extract(list(texts), schema=WEDDING, threshold=0.01) != extract(list(texts), schema=told, threshold=0.01)


@pytest.mark.parametrize("settings", [{"freeze_encoder": True}, {"lora_rank": 2}], ids=str)
def test_fine_tuning_starts_from_the_descriptions_and_still_reads_schemas(
    two_head_dir, extract, described_schema, make_document, passages, tmp_path, settings
):
    model, processor = build_model(ModelArguments(str(two_head_dir), **settings), WEDDING)
    document = make_document("w", "Ivo and Petra stayed in Lyon.", ("Wedding", "stayed", {"Couple": "Ivo and Petra"}))
    args = ClioTrainingArguments(str(tmp_path), max_steps=25, save_strategy="no", use_cpu=True, bf16=False)
    trainer = ClioTrainer(model, args, processing_class=processor, train_dataset=[document])
    untrained = trainer.pipeline()(document["text"], threshold=0.01)
    assert [one["score"] for one in untrained] == [
        one["score"] for one in extract(document["text"], schema=WEDDING, threshold=0.01)
    ]

    trainer.train()
    trainer.save_model()
    tuned = load_pipeline(tmp_path, device="cpu", backend="torch")
    assert tuned.model.head is None
    assert [(one["type"], [a["text"] for a in one["arguments"]]) for one in tuned(document["text"])] == [
        ("Wedding", ["Ivo and Petra"])
    ]
    assert tuned(passages[1]["text"], schema=described_schema)[0]["type"] == "Arrest"


def test_the_label_encoder_never_runs_in_a_loaders_worker(two_head_dir, described_schema, passages, tmp_path):
    def refuse_workers(*_):
        assert torch.utils.data.get_worker_info() is None

    model, processor = build_model(ModelArguments(str(two_head_dir), mode="described"), described_schema)
    model.label_encoder.register_forward_hook(refuse_workers)
    workers = {"dataloader_num_workers": 1, "dataloader_persistent_workers": True, "dataloader_prefetch_factor": 2}
    args = ClioTrainingArguments(str(tmp_path), use_cpu=True, bf16=False, **workers)
    trainer = ClioTrainer(model, args, processing_class=processor, train_dataset=passages)
    assert next(iter(trainer.get_train_dataloader()))["meanings"].any()


def test_evaluation_never_runs_the_reader(tiny_reader_dir, table_schema, passages, tmp_path):
    model, processor = build_model(ModelArguments(str(tiny_reader_dir), mode="described"), table_schema)
    model.config.taught_types = json.dumps(table_schema)
    model.reader.register_forward_hook(lambda *_: pytest.fail("the reader ran"))
    args = ClioTrainingArguments(str(tmp_path), use_cpu=True, bf16=False, calibrate_thresholds=False)
    assert "eval_mean_f1" in ClioTrainer(model, args, processing_class=processor, eval_dataset=passages).evaluate()


def test_a_frozen_encoder_reads_each_window_once(two_head_dir, described_schema, passages, tmp_path):
    model, processor = build_model(
        ModelArguments(str(two_head_dir), freeze_encoder=True, mode="described"), described_schema
    )
    rows = []
    model.encoder.embeddings.word_embeddings.register_forward_hook(lambda _, ids, __: rows.append(len(ids[0])))
    args = ClioTrainingArguments(str(tmp_path), num_train_epochs=3, save_strategy="no", use_cpu=True, bf16=False)
    ClioTrainer(model, args, processing_class=processor, train_dataset=passages).train()
    assert sum(rows) == len(passages)


def test_known_types_keep_their_rows_and_the_described_head_its_input(
    two_head_dir, extract, schema, training_documents, tmp_path
):
    model, processor = build_model(ModelArguments(str(two_head_dir)), schema)
    args = ClioTrainingArguments(str(tmp_path), max_steps=2, save_strategy="no", use_cpu=True, bf16=False)
    ClioTrainer(model, args, processing_class=processor, train_dataset=training_documents).train()
    assert not torch.equal(model.head.trigger_scorer.weight, extract.model.head.trigger_scorer.weight)
    for part in ("encoder", "described_head"):
        torch.testing.assert_close(
            *(one.get_submodule(part).state_dict() for one in (model, extract.model)), atol=0, rtol=0
        )


@pytest.mark.parametrize("flags", ["--mode per_trigger", "--bf16 true"])
def test_a_mixture_can_fine_tune_either_kind_of_model(two_head_dir, mixture, tmp_path, capsys, flags):
    command = f"train finetune-quick --model_name_or_path {two_head_dir} --corpora {mixture} --max_steps 2 {flags}"
    assert main([*command.split(), "--output_dir", str(tmp_path)]) == main(["schema", "--model", str(tmp_path)]) == 0
    assert "| `shared` | 3 | Trigger |" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_names_alone_keep_rows_of_weights_as_the_first_release_did(two_head_dir, extract):
    model, processor = build_model(ModelArguments(str(two_head_dir)), {"Wedding": ["Couple"]})
    labels = {"mention_rows": torch.tensor([[0, 0, 1, 2]]), "argument_spans": torch.tensor([[0, 0, 0, 1]])}
    assert model(**processor("Ivo stayed"), **labels).loss > 0
