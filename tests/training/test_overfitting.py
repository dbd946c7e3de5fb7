import pytest

from modeling_clio import load_pipeline
from modeling_clio.evaluation.scores import score_documents
from modeling_clio.training.recipes import load_recipe
from modeling_clio.training.run import run_recipe

PAPER = ["--mode=per_type", "--role_encoding=joint", "--span_scheme=runs", "--norm_weighting", "--type_vectors=false"]


def predictions(folder, documents, **parameters):
    events = load_pipeline(folder, backend="torch")(documents, **parameters)
    return [{**document, "events": found} for document, found in zip(documents, events, strict=True)]


def test_per_trigger_mode_learns_every_event(tiny_model_dir, training_documents):
    texts = [{"id": document["id"], "text": document["text"]} for document in training_documents]
    scores = score_documents(training_documents, predictions(tiny_model_dir, texts))
    assert [scores[f"{measure}_f1"] for measure in ("ed", "eae", "trigger", "argument")] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("flags", "given"),
    [
        ([*PAPER, "--loss_weighting", "dynamic"], None),
        ([*PAPER, "--trigger_weighting", "--given", "positions"], "positions"),
        ([*PAPER, "--trigger_weighting", "--marks_triggers", "--given", "positions"], "positions"),
        (["--mode", "per_type"], None),
    ],
    ids=["paper", "rams", "rams marked", "learned roles"],
)
def test_per_type_mode_learns_every_type_and_argument(tiny_recipe, training_documents, tmp_path, flags, given):
    flags = [*flags, "--max_steps", "300", "--head_learning_rate", "1e-2", "--output_dir", str(tmp_path)]
    trainer = run_recipe(load_recipe(str(tiny_recipe), flags))
    reloaded = predictions(tmp_path, training_documents, given=given)

    scores = score_documents(training_documents, reloaded)
    assert (scores["ed_f1"], scores["eae_f1"]) == (1, 1)
    assert reloaded == trainer.predict(training_documents)
    assert [(event["type"], event["trigger"]) for event in reloaded[3]["events"]] == [("Attack", None)]


def test_a_lora_run_reloads_whole_and_from_its_adapter_alone(tiny_recipe, training_documents, tmp_path):
    trainer = run_recipe(load_recipe(str(tiny_recipe), ["--lora_rank", "4", "--output_dir", str(tmp_path)]))
    trained = trainer.predict(training_documents)
    whole = predictions(tmp_path, training_documents)
    for file in tmp_path.iterdir():
        if file.name not in ("config.json", "processor_config.json", "clio_adapter.safetensors"):
            file.unlink()

    assert score_documents(training_documents, trained)["argument_f1"] > 0.8
    assert score_documents(trained, whole)["argument_f1"] == 1
    assert predictions(tmp_path, training_documents) == whole
