import json
import math

import pytest
import torch
from datasets import Dataset
from safetensors.torch import load_file
from transformers import TrainerCallback, TrainingArguments

from modeling_clio import ClioError, ClioTrainer, load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.evaluation.scores import score_documents

EVERY_STEP = {"eval_strategy": "steps", "eval_steps": 1, "save_strategy": "steps", "save_steps": 1}
BY_F1 = {**EVERY_STEP, "metric_for_best_model": "eae_f1", "load_best_model_at_end": True}
NOISY = {"head_dropout": 0.2, "mask_probability": 0.2, "swap_probability": 0.5, "empty_window_share": 0.5}


def saved_weights(folder):
    return load_file(folder / "model.safetensors")


def assert_same_weights(folder, other):
    torch.testing.assert_close(saved_weights(folder), saved_weights(other), atol=0, rtol=0)


def rescored(folder, documents, **parameters):
    events = load_pipeline(folder, device="cpu", backend="torch")(documents, **parameters)
    return [{**document, "events": found} for document, found in zip(documents, events, strict=True)]


@pytest.mark.parametrize("weighting", ["fixed", "dynamic"])
def test_each_raw_term_is_logged_beside_the_total(train, weighting):
    trainer = train(max_steps=4, logging_steps=2, loss_weighting=weighting, ed_weight=0.5, contrastive_weight=0.25)
    logs = [entry for entry in trainer.state.log_history if "loss" in entry]

    assert [entry["step"] for entry in logs] == [2, 4]
    for entry in logs:
        weighted = 2 if weighting == "dynamic" else entry["eae_loss"] + 0.5 * entry["ed_loss"]
        assert entry["loss"] == pytest.approx(weighted + 0.25 * entry["cl_loss"], rel=1e-3)
    assert all(0 < logs[1][term] < logs[0][term] for term in ("eae_loss", "ed_loss"))


def test_the_encoder_and_the_heads_learn_at_their_own_rates(train, tmp_path):
    train("before", max_steps=1, learning_rate=0, head_learning_rate=0)
    train("after", max_steps=1, learning_rate=1e-4, head_learning_rate=1e-2)
    before, after = saved_weights(tmp_path / "before"), saved_weights(tmp_path / "after")

    # Adam's first step moves a weight by its learning rate, whatever the gradient.
    moved = {}
    for name in before:
        part = name.partition(".")[0]
        moved[part] = max(moved.get(part, 0), (after[name] - before[name]).abs().max().item())
    assert moved == pytest.approx({"encoder": 1e-4, "head": 1e-2, "type_vectors": 1e-2, "role_vectors": 1e-2}, rel=0.01)


class Spoil(TrainerCallback):
    """Silences the argument head at each step but the given ones, so that dev F1 is known to peak there."""

    def __init__(self, *good_steps):
        self.good_steps = good_steps

    def on_step_end(self, args, state, control, model, **_):
        model.head.attention.readout.bias.data[0] = -5 if state.global_step in self.good_steps else -500


@pytest.fixture
def train_on(train, tiny_model_dir):
    """Goes on from the trained model, in steps too small to matter."""
    return lambda **settings: train(
        model_name_or_path=tiny_model_dir, learning_rate=1e-5, head_learning_rate=1e-5, **settings
    )


@pytest.mark.parametrize("settings", [{}, {"lora_rank": 2}, {"average_checkpoints": 2}], ids=str)
def test_the_checkpoint_with_the_best_f1_is_the_one_saved(train_on, tmp_path, settings):
    trainer = train_on(max_steps=4, callbacks=[Spoil(2)], save_total_limit=3, **BY_F1, **settings)
    scores = [entry["eval_eae_f1"] for entry in trainer.state.log_history if "eval_eae_f1" in entry]

    assert scores[0] == scores[2] == scores[3] == 0 < scores[1]
    assert_same_weights(tmp_path / "run", tmp_path / "run" / "checkpoint-2")
    report = json.loads((tmp_path / "run" / "config.json").read_text())["training_report"]
    assert report["dev_scores"]["eae_f1"] == scores[1]


def test_the_best_checkpoint_is_chosen_by_f1_where_no_metric_is_named(train_on, tmp_path):
    train_on(callbacks=[Spoil(1)], load_best_model_at_end=True, **EVERY_STEP)
    assert_same_weights(tmp_path / "run", tmp_path / "run" / "checkpoint-1")


def test_the_mean_of_the_last_checkpoints_is_kept_if_it_is_no_worse(train_on, tmp_path):
    train_on(max_steps=4, average_checkpoints=3, **BY_F1)
    last = [saved_weights(tmp_path / "run" / f"checkpoint-{step}") for step in (2, 3, 4)]
    mean = {name: (sum(weights[name].double() for weights in last) / 3).float() for name in last[0]}
    torch.testing.assert_close(saved_weights(tmp_path / "run"), mean, atol=5e-7, rtol=0)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"given": "positions"},
        {"mode": "per_type", "span_scheme": "runs"},
        {"mode": "per_type", "given": "positions"},
    ],
    ids=str,
)
def test_calibrated_thresholds_are_saved_and_give_the_reported_events(train, training_documents, tmp_path, settings):
    too_high = {"event_threshold": 0.99, "argument_threshold": 0.99}
    trainer = train(max_steps=20, calibrate_thresholds=True, **too_high, **settings)
    given = settings.get("given")
    config = json.loads((tmp_path / "run" / "config.json").read_text())
    predictions = rescored(tmp_path / "run", training_documents, given=given)
    uncalibrated = rescored(tmp_path / "run", training_documents, given=given, threshold=0.99, argument_threshold=0.99)

    assert config["argument_threshold"] < 0.95
    assert predictions == trainer.dev_predictions
    f1 = score_documents(training_documents, predictions)["eae_f1"]
    assert config["training_report"]["dev_scores"]["eae_f1"] == f1
    assert f1 > score_documents(training_documents, uncalibrated)["eae_f1"]


def test_thresholds_stay_as_set_without_calibration_or_on_other_data(train_on, training_documents):
    trainer = train_on(event_threshold=0.123, argument_threshold=0.456)
    trainer.settings.calibrate_thresholds = True
    assert trainer.evaluate(training_documents[:2])["eval_eae_f1"] == 1
    assert (trainer.model.config.event_threshold, trainer.model.config.argument_threshold) == (0.123, 0.456)


class Steps(TrainerCallback):
    def __init__(self):
        self.seen = []

    def on_step_end(self, args, state, control, **_):
        self.seen.append(state.global_step)


class Interrupt(TrainerCallback):
    def __init__(self, step):
        self.step = step

    def on_step_end(self, args, state, control, **_):
        if state.global_step > self.step:
            raise KeyboardInterrupt


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_a_resumed_run_ends_like_an_unbroken_one(train, training_documents, write_lines, tmp_path, lora_rank):
    long = {**training_documents[1], "id": "long", "text": training_documents[1]["text"] + " The town stayed mild." * 9}
    settings = {
        **NOISY,
        "train_file": write_lines("train.jsonl", [*training_documents, long]),
        "train_window_size": 16,
        "train_window_overlap": 4,
        "per_device_train_batch_size": 3,
        "max_steps": 8,
        "save_strategy": "steps",
        "save_steps": 1,
        "save_total_limit": 2,
        "lora_rank": lora_rank,
        "resume_from_checkpoint": "true",
    }
    steps_per_epoch = len(train("unbroken", **settings).get_train_dataloader())
    assert steps_per_epoch == 3
    for step in (3, 4):  # At the end of an epoch, and inside one.
        with pytest.raises(KeyboardInterrupt):
            train("broken", callbacks=[Interrupt(step)], **settings)
    (tmp_path / "broken" / "checkpoint-5").mkdir()  # Cut short while it was written.
    resumed = train("broken", callbacks=[steps := Steps()], **settings)

    assert (steps.seen, resumed.state.global_step) == ([5, 6, 7, 8], 8)
    assert_same_weights(tmp_path / "broken", tmp_path / "unbroken")


def test_checkpoints_are_neither_overwritten_nor_resumed_into_another_model(train, tmp_path):
    train(lora_rank=2, save_strategy="epoch")
    with pytest.raises(ClioError, match="holds checkpoints of an earlier run"):
        train(lora_rank=2)
    for change in ({"lora_rank": 0}, {"lora_rank": 2, "lora_alpha": 4}, {"lora_rank": 2, "head_size": 16}):
        with pytest.raises(ClioError, match="another model or schema"):
            train(max_steps=3, resume_from_checkpoint="true", **change)


def test_a_run_is_not_resumed_on_other_data_or_into_another_runs_folder(
    train, training_documents, write_lines, tmp_path
):
    train(save_strategy="epoch")
    train("other", save_strategy="epoch")
    for change in ({"train_file": write_lines("fewer.jsonl", training_documents[:-1])}, {"window_size": 40}):
        with pytest.raises(ClioError, match="other training data or settings"):
            train(resume_from_checkpoint="true", **change)
    with pytest.raises(ClioError, match="checkpoints of another run"):
        train(resume_from_checkpoint=tmp_path / "other" / "checkpoint-1")


def test_a_bf16_run_ends_with_the_scores_of_the_saved_model(train, training_documents, tmp_path):
    trainer = train(bf16=True, event_threshold=0, argument_threshold=0.9)
    reloaded = load_pipeline(tmp_path / "run", backend="torch")(training_documents)
    scores = [event["score"] for document in trainer.dev_predictions for event in document["events"]]
    assert scores == [event["score"] for events in reloaded for event in events] != []


def test_a_failed_save_leaves_the_earlier_model_whole(train, tmp_path, monkeypatch):
    train()
    before = {file.name: file.read_bytes() for file in (tmp_path / "run").iterdir()}

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("modeling_clio.model.processing_clio.ClioProcessor.save_pretrained", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        train(max_steps=3)
    assert {file.name: file.read_bytes() for file in (tmp_path / "run").iterdir()} == before


@pytest.mark.parametrize(
    "settings", [{"lora_rank": 2}, {"mode": "per_type", "trigger_weighting": True, "given": "positions"}], ids=str
)
def test_bf16_is_used_and_the_weights_stay_float32(train, tmp_path, settings):
    half, full = (train(str(bf16), bf16=bf16, logging_steps=1, **settings) for bf16 in (True, False))
    half_loss, full_loss = (trainer.state.log_history[0]["loss"] for trainer in (half, full))

    assert half_loss != full_loss
    assert half_loss == pytest.approx(full_loss, rel=0.02)
    assert {weight.dtype for weight in saved_weights(tmp_path / "True").values()} == {torch.float32}


def test_a_loss_that_is_not_finite_stops_the_run(train):
    class Diverge(TrainerCallback):
        def on_step_end(self, args, state, control, model, **_):
            model.head.norm.weight.data.fill_(math.inf)

    with pytest.raises(ClioError, match="not finite at step 2"):
        train(callbacks=[Diverge()])


def test_events_without_any_argument_can_be_learned(train, labelled, write_lines, tmp_path):
    document = labelled("Rebels shelled the town.", ("Attack", "shelled"))
    path = write_lines("triggers.jsonl", [document])
    train(train_file=path, validation_file=path, max_steps=20)
    (event,) = load_pipeline(tmp_path / "run", device="cpu", backend="torch")(document["text"])
    assert (event["trigger"]["text"], event["arguments"]) == ("shelled", [])


def test_the_trainer_takes_a_dataset_and_plain_training_arguments(tiny_model_dir, training_documents, tmp_path):
    opened, dataset = (
        load_pipeline(tiny_model_dir, device="cpu", backend="torch"),
        Dataset.from_list(training_documents),
    )
    arguments = TrainingArguments(tmp_path, max_steps=1, use_cpu=True, save_strategy="no", disable_tqdm=True)
    trainer = ClioTrainer(
        opened.model, arguments, processing_class=opened.processor, train_dataset=dataset, eval_dataset=dataset
    )
    assert trainer.train().global_step == 1
    assert opened.model.config.training_report["train_counts"]["Die"] == {
        "events": 1,
        "roles": {"Killer": 1, "Victim": 2},
    }


def test_clio_train_prints_progress_to_stderr_and_only_scores_to_stdout(tiny_recipe, tmp_path, capsys):
    flags = ["--max_steps", "2", "--logging_steps", "1", "--disable_tqdm", "false", "--output_dir", str(tmp_path)]
    assert main(["train", str(tiny_recipe), *flags]) == 0
    out, err = capsys.readouterr()

    assert {"ed_f1", "eae_f1", "trigger_f1", "argument_f1"} <= json.loads(out).keys()
    assert err.index("Out of reach in train: 0 of 8 events (0.0%) and 0 of 21 arguments (0.0%)") < err.index("step 1")
    assert all(word in err for word in ("eae_loss", "ed_loss", "cl_loss", "eval_eae_f1", "2/2"))
