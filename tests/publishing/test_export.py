import json
import shutil
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

import modeling_clio
from modeling_clio import ClioError, ClioProcessor, load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.publishing.hub_files import write_hub_files

TEXT = "Police arrested two men in Lyon after gunmen stormed a bank."


def export(model, output, *flags):
    return main(["export", "--model", str(model), "--output", str(output), *flags])


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def source(tiny_model_dir, tmp_path):
    return shutil.copytree(tiny_model_dir, tmp_path / "source")


@pytest.fixture
def earlier(exported_dir, tmp_path):
    return shutil.copytree(exported_dir, tmp_path / "out" / "earlier")


@pytest.fixture
def onnx_writer(monkeypatch):
    """Takes the place of the ONNX back end, which has tests of its own."""
    return lambda writer: monkeypatch.setattr("modeling_clio.opening.onnx_files.write_onnx_graphs", writer)


def test_the_starters_adapter_is_merged_into_whole_weights(tiny_starter, lora_model_dir, tmp_path):
    assert main(["export", "--output", str(tmp_path / "out")]) == 0
    assert [path.name for path in (tmp_path / "out").glob("*.safetensors")] == ["model.safetensors"]
    exported, trained = (
        load_pipeline(folder, backend="torch").model.state_dict() for folder in (tmp_path / "out", lora_model_dir)
    )
    assert exported.keys() == trained.keys()
    assert all(exported[name].allclose(trained[name], atol=1e-6) for name in trained)
    assert ModelCard.load(tmp_path / "out" / "README.md").data.license == "cc-by-4.0"


def test_checkpoints_stray_files_and_local_paths_stay_behind(lora_model_dir, tmp_path, tmp_path_factory):
    source = shutil.copytree(lora_model_dir, tmp_path / "source")
    (source / "notes.txt").write_text("private")
    (source / "README.md").write_text("private")
    (source / "modeling_clio.py").write_text("private")
    edit_json(source / "tokenizer_config.json", full_tokenizer_file=str(tmp_path / "tokenizer.json"))
    root = tmp_path_factory.getbasetemp().name.encode()
    assert root in (source / "config.json").read_bytes()

    assert export(source, tmp_path / "out") == 0
    files = contents(tmp_path / "out")
    assert {name for name in files if not name.endswith("_clio.py")} == {
        ".clio_export.json",
        "Dockerfile",
        "README.md",
        "config.json",
        "handler.py",
        "model.safetensors",
        "processor_config.json",
        "requirements.txt",
        "server.py",
        "tokenizer.json",
        "tokenizer_config.json",
    }
    assert [name for name, content in files.items() if root in content or content == b"private"] == []
    assert len({(tmp_path / "out" / name).stat().st_mode for name in files}) == 1


def test_a_label_encoder_travels_without_its_path_and_can_be_trained_on(
    reading_model_dir, exported_reading_dir, tiny_recipe, tmp_path, tmp_path_factory
):
    root = tmp_path_factory.getbasetemp().name
    assert root in json.loads((reading_model_dir / "config.json").read_text())["label_encoder"]
    files = contents(exported_reading_dir)
    assert "label_tokenizer.json" in files
    assert [name for name, content in files.items() if root.encode() in content] == []

    flags = f"--model_name_or_path {exported_reading_dir} --max_steps 1 --calibrate_thresholds false"
    assert main(["train", str(tiny_recipe), *flags.split(), "--output_dir", str(tmp_path)]) == 0
    assert load_pipeline(tmp_path, backend="torch").reads_schemas


def test_a_taught_model_travels_with_its_code_and_its_lesson_and_no_path(
    tiny_reader_dir, table_schema, tmp_path, tmp_path_factory
):
    column = {"type": "Raid", "role": "Target", "values": 9, "found": 8, "before": 40.0, "after": 62.54, "kept": True}
    lesson = {"documents": 9, "before": 50.0, "after": 61.27, "columns": [column], "learned_rows": []}
    config = shutil.copytree(tiny_reader_dir, tmp_path / "taught") / "config.json"
    edit_json(config, taught_types=json.dumps(table_schema), training_report={"lesson": lesson})
    assert export(tmp_path / "taught", tmp_path / "out") == 0

    files, root = contents(tmp_path / "out"), tmp_path_factory.getbasetemp().name
    assert {path.name for path in Path(modeling_clio.__file__).parent.glob("model/*_clio.py")} <= files.keys()
    assert root in json.loads((tiny_reader_dir / "config.json").read_text())["reader_encoder"]
    assert [name for name, content in files.items() if root.encode() in content] == []
    card = files["README.md"].decode()
    assert "from 50.0 to 61.3" in card and "| `Raid` | `Target` | 9 | 8 | 40.0 | 62.5 | yes |" in card
    assert {event["type"] for event in load_pipeline(tmp_path / "out", backend="torch")(TEXT)} == {"Raid"}


def test_the_widgets_examples_show_what_the_model_finds(exported_dir, tiny_model_dir):
    for folder in (exported_dir, tiny_model_dir):
        examples = ModelCard.load(folder / "README.md").data["widget"]
        assert all(example["output"] for example in examples)
        assert all(one.keys() == {"label", "score"} for one in examples[0]["output"])
        assert {"Police: Jailer", "arrested: Arrest"} <= {one["label"] for one in examples[0]["output"]}


def test_a_label_encoder_keeps_its_hub_id(reading_model_dir, tmp_path):
    source = shutil.copytree(reading_model_dir, tmp_path / "source")
    edit_json(source / "config.json", label_encoder="sentence-transformers/all-MiniLM-L6-v2")
    assert export(source, tmp_path / "out") == 0
    config = json.loads((tmp_path / "out" / "config.json").read_text())
    assert config["label_encoder"] == "sentence-transformers/all-MiniLM-L6-v2"


@pytest.mark.parametrize(
    ("encoder", "reported", "kept"),
    [
        ("deepset/roberta-base-squad2", "starter", ("deepset/roberta-base-squad2", "starter")),
        ("client-x/encoder", "encoder", (None, "encoder")),
        ("/gone/encoder", "/gone/encoder", (None, "encoder")),
        ("C:\\Users\\me\\encoder", "C:\\Users\\me\\encoder", (None, "encoder")),
    ],
)
def test_the_base_encoder_is_kept_only_as_a_hub_id(source, tmp_path, encoder, reported, kept):
    report = json.loads((source / "config.json").read_text())["training_report"]
    edit_json(source / "config.json", base_encoder=encoder, training_report=report | {"base_model": reported})
    assert export(source, tmp_path / "out") == 0
    config = json.loads((tmp_path / "out" / "config.json").read_text())
    assert (config["base_encoder"], config["training_report"]["base_model"]) == kept


def test_the_encoders_credit_outlasts_an_export_and_further_training(source, tiny_recipe, tmp_path):
    edit_json(source / "config.json", base_encoder="deepset/roberta-base-squad2")
    assert export(source, tmp_path / "first") == 0
    flags = ["--model_name_or_path", str(tmp_path / "first"), "--max_steps", "1", "--calibrate_thresholds", "false"]
    assert main(["train", str(tiny_recipe), *flags, "--output_dir", str(tmp_path / "run")]) == 0
    assert export(tmp_path / "run", tmp_path / "second") == 0
    card = (tmp_path / "second" / "README.md").read_text("utf-8")
    assert "by deepset" in card and "Training started from `first`" in card


def test_an_earlier_export_is_replaced_whole(tiny_model_dir, lora_model_dir, tmp_path, onnx_writer):
    def write_onnx_graphs(model, folder):
        (folder / "onnx").mkdir()
        (folder / "onnx" / "encoder.onnx").write_text(type(model).__name__)

    onnx_writer(write_onnx_graphs)
    output = tmp_path / "out"
    assert export(lora_model_dir, output, "--onnx") == 0
    assert contents(output)["onnx/encoder.onnx"] == b"ClioForEventExtraction"
    (output / ".DS_Store").touch()
    assert export(tiny_model_dir, output) == 0
    assert not (output / "onnx").exists()
    assert load_pipeline(output, backend="torch")(TEXT) == load_pipeline(tiny_model_dir, backend="torch")(TEXT)
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("step", ["saving", "onnx", "swapping"])
def test_a_failure_leaves_the_earlier_export(lora_model_dir, earlier, monkeypatch, onnx_writer, step):
    def failing(error):
        def fail(*_):
            raise error

        return fail

    before, rename = contents(earlier), Path.rename
    onnx_writer(failing(ClioError("no extra")) if step == "onnx" else lambda *_: None)
    if step == "saving":
        monkeypatch.setattr(ClioProcessor, "save_pretrained", failing(OSError(28, "No space left on device")))
    elif step == "swapping":
        interrupt = failing(KeyboardInterrupt())
        monkeypatch.setattr(Path, "rename", lambda path, to: interrupt() if path.name == "new" else rename(path, to))
    assert export(lora_model_dir, earlier, "--onnx") == (130 if step == "swapping" else 1)
    assert contents(earlier) == before
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize(
    ("name", "why"),
    [("data/notes.txt", "is not part of an earlier export"), ("README.md", "has changed since it was exported")],
)
def test_a_users_file_in_an_earlier_export_is_never_lost(tiny_model_dir, earlier, capsys, name, why):
    (earlier / name).parent.mkdir(exist_ok=True)
    (earlier / name).write_text("mine")
    before = contents(earlier)
    assert export(tiny_model_dir, earlier) == 1
    assert f"{earlier / name} {why}" in capsys.readouterr().err
    assert contents(earlier) == before


def test_neither_the_input_nor_another_model_is_an_output(source, earlier, tmp_path, monkeypatch, capsys):
    (tmp_path / "link").symlink_to(earlier)
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    before = contents(tmp_path)
    for model, output, cause in [
        (earlier, earlier, "is also the input"),
        (earlier, tmp_path / "link", "is also the input"),
        (earlier, earlier.parent, "would be lost"),
        (earlier, source, "would be lost"),
        (earlier, source / "config.json", "is a file"),
        (earlier, ".", "is the current folder"),
        (earlier.parent, tmp_path / "new", "is not a CLIO model"),
    ]:
        assert export(model, output) == 1
        assert cause in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_an_edited_card_and_a_licence_travel(source, tmp_path):
    write_hub_files(source)
    card = (source / "README.md").read_text("utf-8").replace("---\n", "---\nlicense: mit\n", 1)
    (source / "README.md").write_text(card, "utf-8")
    (source / "LICENSE").write_text("terms")
    assert export(source, tmp_path / "out") == 0
    files = contents(tmp_path / "out")
    assert (files["README.md"].decode(), files["LICENSE"]) == (card, b"terms")
