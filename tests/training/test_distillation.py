import json

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from modeling_clio import load_pipeline, score_documents
from modeling_clio.errors import ClioError
from modeling_clio.training.data import load_training_data
from modeling_clio.training.recipes import load_recipe


def word_vectors(folder, text):
    extract = load_pipeline(folder, backend="torch")
    with torch.no_grad():
        return extract.model(**extract.processor(text)).word_states


def test_a_student_starts_with_its_teachers_heads(train, tiny_model_dir):
    student = train(teacher=tiny_model_dir, head_learning_rate=0).model
    torch.testing.assert_close(
        student.head.state_dict(), load_pipeline(tiny_model_dir, backend="torch").model.head.state_dict()
    )


def test_a_student_learns_its_teachers_word_vectors(train, tiny_model_dir, training_documents, tmp_path):
    text = training_documents[1]["text"]
    errors = []
    for weight in (0, 100):
        train(f"weight-{weight}", teacher=tiny_model_dir, distillation_weight=weight, max_steps=60)
        difference = word_vectors(tmp_path / f"weight-{weight}", text) - word_vectors(tiny_model_dir, text)
        errors.append(difference.square().mean())
    assert errors[1] < errors[0] / 4


def test_a_student_with_head_dropout_is_refused(train, tiny_model_dir):
    with pytest.raises(ClioError, match="head_dropout 0"):
        train(teacher=tiny_model_dir, head_dropout=0.1)


def test_a_teachers_scores_take_the_place_of_labels(train, tiny_model_dir, training_documents, write_lines, tmp_path):
    # Only the first text is labelled, and wrongly.
    wrong = [{**one, "events": []} for one in training_documents]
    wrong[0]["events"] = [{**training_documents[0]["events"][0], "type": "Arrest", "arguments": []}]
    schema = tmp_path / "schema.json"
    schema.write_text(json.dumps(load_pipeline(tiny_model_dir, backend="torch").model.config.schema))
    settings = {"teacher": tiny_model_dir, "teacher_labels": True, "distillation_weight": 0, "max_steps": 120}
    file = write_lines("wrong.jsonl", wrong)
    train(train_file=file, validation_file=file, schema=schema, **settings)

    found = load_pipeline(tmp_path / "run", backend="torch")(training_documents)
    predictions = [{**one, "events": events} for one, events in zip(training_documents, found, strict=True)]
    scores = score_documents(training_documents, predictions)
    assert scores["trigger_f1"] == 1 and scores["argument_f1"] > 0.9


def test_further_text_is_sampled_to_its_size_without_labels(tiny_recipe):
    recipe = load_recipe(str(tiny_recipe), ["--further_text", "written", "--further_words", "2500"])
    further = load_training_data(recipe.data, seed=0).train[6:]
    assert [(len(one["text"].split()), one["events"]) for one in further] == [(1000, []), (1000, []), (500, [])]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"teacher_labels": True}, "needs a --teacher"),
        ({"further_text": "written"}, "further_text has no labels"),
        ({"encoder_layers": 2}, "encoder_layers is 2, and the encoder has 1"),
    ],
)
def test_settings_that_cannot_work_are_refused(train, settings, cause):
    with pytest.raises(ClioError, match=cause):
        train(**settings)


def test_an_adapter_on_part_of_an_encoder_opens_with_that_part(train, tiny_encoder_dir, tmp_path):
    AutoModel.from_pretrained(tiny_encoder_dir, num_hidden_layers=3).save_pretrained(tmp_path / "deep")
    AutoTokenizer.from_pretrained(tiny_encoder_dir).save_pretrained(tmp_path / "deep")
    train(model_name_or_path=tmp_path / "deep", encoder_layers=2, lora_rank=2)
    whole = word_vectors(tmp_path / "run", "Rebels shelled the town.")
    (tmp_path / "run/model.safetensors").unlink()

    assert len(load_pipeline(tmp_path / "run", backend="torch").model.encoder.encoder.layer) == 2
    torch.testing.assert_close(word_vectors(tmp_path / "run", "Rebels shelled the town."), whole)
