"""What the command line does for a run, `build_model` and `ClioTrainer` do too."""

import pytest
import torch

from modeling_clio import (
    ClioError,
    ClioTrainer,
    ClioTrainingArguments,
    EventExtractionPipeline,
    ModelArguments,
    build_model,
    load_pipeline,
)


@pytest.fixture
def trainer_for(tiny_encoder_dir, tmp_path):
    def build(schema, documents, teacher=None, **settings):
        arguments = ModelArguments(str(tiny_encoder_dir), head_size=32, head_dropout=0.0, **settings)
        model, processor = build_model(arguments, schema)
        args = ClioTrainingArguments(str(tmp_path), use_cpu=True)
        return ClioTrainer(model, args, processing_class=processor, train_dataset=documents, teacher=teacher)

    return build


@pytest.fixture
def nested(labelled):
    document = labelled("Police stayed a raid", ("Prevent", "stayed", ("Effect", "raid")), ("Attack", "raid"))
    document["events"][1]["id"] = document["events"][0]["arguments"][0]["event"] = "E1"
    return document


def test_nested_data_is_trained_as_nested(trainer_for, nested):
    schema = {"Prevent": ["Effect"], "Attack": ["Target"]}
    assert trainer_for(schema, [nested]).model.config.role_rules == {
        "Prevent": {"Effect": {"takes": ["event", "span"]}}
    }
    with pytest.raises(ClioError, match="nested events .* need per_trigger"):
        trainer_for(schema, [nested], mode="per_type")


@pytest.mark.parametrize("opened", [False, True], ids=["by name", "as a model"])
def test_a_teacher_needs_no_further_call(trainer_for, training_documents, tiny_model_dir, opened):
    teacher = load_pipeline(tiny_model_dir, backend="torch").model
    student = trainer_for(teacher.config.schema, training_documents, teacher if opened else str(tiny_model_dir)).model
    torch.testing.assert_close(student.head.state_dict(), teacher.head.state_dict())


def test_a_rule_changes_only_its_own_type(tiny_model_dir):
    plain = load_pipeline(tiny_model_dir, device="cpu", backend="torch")
    schema = plain.schema.names
    model, processor = build_model(ModelArguments(str(tiny_model_dir)), schema, {"Die": {"Victim": {"split": "each"}}})
    ruled = EventExtractionPipeline(model=model, processor=processor, device="cpu")
    text = "A sniper murdered Ivo and Petra."
    attack, *deaths = ruled(text)
    assert attack == plain(text)[0] and attack["type"] == "Attack"
    assert [sorted(argument["text"] for argument in death["arguments"]) for death in deaths] == [
        ["Ivo", "sniper"],
        ["Petra", "sniper"],
    ]
    assert not any("id" in death for death in deaths)


@pytest.mark.parametrize("asked", [False, True])
def test_only_the_recipe_makes_a_run_the_bionlp_task(train, write_lines, labelled, asked):
    document = labelled("Mara drove a van", ("Transport", "drove", ("Theme", "van")))
    path = write_lines(
        "themes.jsonl", [{**document, "entities": [{"text": "van", "start": 13, "end": 16, "type": "Car"}]}]
    )
    settings = {"metric_for_best_model": "task1_f1"} if asked else {}
    trainer = train(train_file=path, validation_file=path, calibrate_thresholds=True, **settings)
    assert ("task1_f1" in trainer.model.config.training_report["dev_scores"]) == asked


def test_trigger_weighting_is_refused_where_it_does_nothing_and_a_stored_model_with_it_reads_text(
    tiny_model_dir, schema
):
    with pytest.raises(ClioError, match="trigger_weighting belongs to per_type"):
        build_model(ModelArguments(str(tiny_model_dir), trigger_weighting=True), schema)
    stored = load_pipeline(tiny_model_dir, device="cpu", backend="torch")
    stored.model.config.trigger_weighting = True
    assert stored("Rebels shelled the town.")[0]["type"] == "Attack"
