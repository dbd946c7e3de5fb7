"""`clio train` refuses what cannot work with one line, before the first step."""

import copy
import json
import shutil

import pytest

from modeling_clio import ClioTrainer
from modeling_clio.cli.main import main
from modeling_clio.errors import ClioError
from modeling_clio.training.arguments import ClioTrainingArguments, ModelArguments
from modeling_clio.training.building import build_model


@pytest.fixture
def refusal(tiny_recipe, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(ClioTrainer, "training_step", lambda *_: pytest.fail("training began"))

    def run(*flags, recipe=tiny_recipe):
        capsys.readouterr()
        status = main(["train", str(recipe), "--output_dir", str(tmp_path / "run"), *map(str, flags)])
        out, err = capsys.readouterr()
        assert (status, out, err.count("clio: error: ")) == (1, "", 1)
        assert not list((tmp_path / "run").glob("*"))
        return err.splitlines()[-1].removeprefix("clio: error: ")

    return run


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("max_steps: 1\n\tseed: 2\n", ":2", "not valid YAML"),
        ("- max_steps\n", "", "must be a mapping"),
        ("max_steps: 1\n\nlerning_rate: 0.1\n", ":3", "'lerning_rate'; did you mean learning_rate?"),
        ("max_steps: 1\nlearning_rate: fast\n", ":2", "'fast'"),
        ("seed: 1\nmax_steps: 1\nseed: 2\n", ":3", "seed is repeated"),
    ],
    ids=["broken", "a list", "unknown setting", "wrong kind of value", "repeated setting"],
)
def test_a_bad_recipe_is_named_with_its_line(refusal, tmp_path, content, line, cause):
    path = tmp_path / "mine.yaml"
    path.write_text(content)
    message = refusal(recipe=path)
    assert message.startswith(f"{path}{line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mask_probability", 2),
        ("lora_rank", -1),
        ("seed", -1),
        ("warmup_steps", -1),
        ("num_train_epochs", -1),
        ("adam_beta2", 1),
        ("dev_fraction", 1.5),
        ("mode", "per_word"),
        ("head_size", 30),
        ("window_size", 500),
        ("window_overlap", 48),
        ("train_window_size", 2),
    ],
)
def test_a_value_out_of_range_is_named_with_its_line(refusal, tiny_recipe, tmp_path, name, value):
    settings = json.loads(tiny_recipe.read_text()) | {"validation_file": None}
    others = "".join(f"{other}: {json.dumps(own)}\n" for other, own in settings.items() if other != name)
    path = tmp_path / "mine.yaml"
    path.write_text(f"# Mine\n\n{name}: {value}\n{others}")
    message = refusal(recipe=path)
    assert message.startswith(f"{path}:3: ") and name in message


def test_a_flags_fault_is_not_laid_on_the_recipe(refusal):
    assert refusal("--head_dropout", "1.5") == "head_dropout must lie from 0 to 1, not 1.5"


def test_an_unknown_recipe_gets_the_list_of_recipes(refusal):
    assert "paper-rams, paper-wikievents, quick" in refusal(recipe="qiuck")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--max_step 3", "did you mean max_steps?"),
        ("--max_steps many", "max_steps"),
        ("--mode per_word", "mode must be per_trigger or per_type"),
        ("--head_size 30", "head_size"),
        ("--head_dropout 1.5", "head_dropout"),
        ("--attention_dropout 1.5", "attention_dropout"),
        ("--lora_rank -1", "lora_rank"),
        ("--contrastive_temperature 0", "contrastive_temperature"),
        ("--argument_threshold 65", "argument_threshold"),
        ("--window_size 500", "room for 158"),
        ("--window_overlap 48", "window_overlap"),
        ("--mask_probability 2", "mask_probability"),
        ("--learning_rate=-1", "learning_rate"),
        ("--per_device_train_batch_size 0", "per_device_train_batch_size"),
        ("--metric_for_best_model f1", "mean_f1"),
        ("--seed=-1", "seed"),
        ("--report_to tensorboard", "tensorboard"),
        ("--optim adamw_bnb_8bit", "bitsandbytes"),
        ("--train_sampling_strategy group_by_length", "group_by_length"),
        ("--given everything", "positions or triggers"),
        ("--mode per_type --trigger_weighting true", "--given positions"),
        ("--mode per_type --marks_triggers true", "needs trigger_weighting"),
        ("--encoding klingon", "klingon"),
        ("--train_file absent.jsonl", "absent.jsonl"),
        ("--schema absent.json", "absent.json"),
        ("--label_mapping absent.json", "bare encoder"),
        ("--resume_from_checkpoint absent", "not a whole checkpoint"),
    ],
)
def test_a_bad_setting_is_named(refusal, flags, cause):
    assert cause in refusal(*flags.split())


def test_an_output_folder_that_cannot_be_made_is_refused(refusal, tmp_path):
    (tmp_path / "file").touch()
    assert str(tmp_path / "file") in refusal("--output_dir", tmp_path / "file")


FAULTS = {
    "broken JSON": lambda document: json.dumps(document)[:-1],
    'no "text" field': lambda document: document.pop("text") and None,
    "outside the text": lambda document: document["events"][0]["trigger"].update(end=999),
    "differs from the text": lambda document: document["events"][0]["arguments"][0].update(text="Maria"),
    "repeated from line 1": lambda document: document.update(id="d0"),
    "not in the schema": lambda document: document["events"][0].update(type="Wedding"),
    "the schema lacks": lambda document: document["events"][0]["arguments"][0].update(role="Victim"),
}


@pytest.mark.parametrize(
    ("flag", "cause"), [*(("--train_file", cause) for cause in FAULTS), ("--validation_file", "outside the text")]
)
def test_a_bad_document_is_named_with_its_file_and_line(refusal, training_documents, schema, tmp_path, flag, cause):
    first, second, third = copy.deepcopy(training_documents[:3])
    path = tmp_path / "mine.jsonl"
    path.write_text("\n".join([json.dumps(first), json.dumps(second), "", FAULTS[cause](third) or json.dumps(third)]))
    (tmp_path / "schema.json").write_text(json.dumps(schema))

    message = refusal(flag, path, "--schema", tmp_path / "schema.json")
    assert message.startswith(f"{path}:4: ")
    assert cause in message


@pytest.mark.parametrize(
    ("events", "flags", "cause"),
    [
        ([], [], "mine.jsonl has no events to train on"),
        ([("Attack", None, ("Target", "town"))], [], "no event in the training data has a trigger"),
        ([("Attack", "shelled")], ["--mode", "per_type"], "'Attack' has none"),
    ],
    ids=["no events", "no triggers", "no roles"],
)
def test_data_that_the_model_could_not_learn_is_refused(refusal, labelled, write_lines, events, flags, cause):
    path = write_lines("mine.jsonl", [labelled("They shelled that town.", *events)])
    assert cause in refusal("--train_file", path, *flags)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "no vocabulary"),
        ("config.json", None, "cannot open"),
        ("model.safetensors", b"cut", "cannot"),
    ],
)
def test_a_damaged_model_folder_is_named(refusal, tiny_model_dir, tiny_encoder_dir, tmp_path, name, content, cause):
    for source in (tiny_model_dir, tiny_encoder_dir):
        folder = shutil.copytree(source, tmp_path / source.name)
        (folder / name).unlink()
        if content:
            (folder / name).write_bytes(content)
        message = refusal("--model_name_or_path", folder)
        assert cause in message and str(folder) in message


def test_documents_from_python_get_the_checks_of_a_file(tiny_model_dir, labelled, tmp_path):
    model, processor = build_model(ModelArguments(str(tiny_model_dir)), {"Attack": ["Target"]})
    args = ClioTrainingArguments(output_dir=str(tmp_path), max_steps=1, save_strategy="no", disable_tqdm=True)
    good = labelled("They shelled that town.", ("Attack", "shelled", ("Target", "town")))
    del good["id"]
    with pytest.raises(ClioError, match='train_dataset:2: event 1 has the type "Die"'):
        ClioTrainer(
            model, args, processing_class=processor, train_dataset=[good, labelled("Ivo died.", ("Die", "died"))]
        )

    ClioTrainer(model, args, processing_class=processor, train_dataset=[good], eval_dataset=[good]).train()
    report = model.config.training_report
    assert (report["base_model"], report["dev_documents"]) == (tiny_model_dir.name, 1)
