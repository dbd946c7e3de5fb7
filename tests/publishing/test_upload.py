import os
import re
import shutil
import socket

import pytest
from huggingface_hub import close_session, constants

from modeling_clio import ClioTrainer, load_pipeline
from modeling_clio.cli.main import main
from modeling_clio.publishing import upload

TEXT = "Rebels shelled the town."


@pytest.fixture
def publish(hub, exported_dir):
    return lambda repo, *flags: main(["publish", repo, "--model", str(exported_dir), *flags])


def last_line(capsys):
    return capsys.readouterr().err.splitlines()[-1]


def test_a_private_upload_loads_back_by_its_id(hub, publish, tiny_model_dir, tmp_path, capsys):
    assert publish("ada/events") == 0
    assert capsys.readouterr().out == f"{hub.url}/ada/events\n"
    repository = hub.repositories["ada/events"]
    assert repository.private
    assert {"README.md", "handler.py", "requirements.txt", "modeling_clio.py"} < repository.files.keys()
    assert b'\nmodel = "ada/events"\n' in repository.files["README.md"]

    expected = load_pipeline(tiny_model_dir, backend="torch")(TEXT)
    assert expected and load_pipeline("ada/events", backend="torch")(TEXT) == expected
    assert main(["export", "--model", "ada/events", "--output", str(tmp_path / "copy")]) == 0
    assert load_pipeline(tmp_path / "copy", backend="torch")(TEXT) == expected


def test_a_dry_run_lists_what_is_uploaded_without_an_account(hub, publish, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.delenv("HF_TOKEN")
        assert publish("ada/events", "--dry-run") == 0
    assert hub.requests == []
    listed = {name: int(size.replace(",", "")) for size, name in map(str.split, capsys.readouterr().out.splitlines())}
    assert publish("ada/events", "--public") == 0
    assert not hub.repositories["ada/events"].private
    assert listed == {name: len(content) for name, content in hub.repositories["ada/events"].files.items()}


def test_a_public_repository_needs_the_flag(hub, publish, capsys):
    hub.add("ada/events", False, {})
    assert publish("ada/events") == 1
    assert "ada/events exists and is public; add --public" in last_line(capsys)
    assert all(method == "GET" for method, _ in hub.requests)
    assert publish("ada/events", "--public") == 0
    assert "model.safetensors" in hub.repositories["ada/events"].files


def test_a_repository_that_turns_public_during_the_export_gets_nothing(hub, publish, monkeypatch):
    def export_model(*arguments, original=upload.export_model, **options):
        original(*arguments, **options)
        hub.add("ada/events", False, {})

    monkeypatch.setattr(upload, "export_model", export_model)
    assert publish("ada/events") == 1
    assert hub.repositories["ada/events"].files == {}


def test_an_update_removes_only_stale_files_and_keeps_the_visibility(hub, publish, capsys):
    earlier = {"config.json": b'{"model_type": "clio"}', "onnx/old.onnx": b"1", "old_clio.py": b"2", "notes.md": b"3"}
    hub.add("ada/events", True, earlier)
    assert publish("ada/events", "--public") == 0
    assert "stays private" in capsys.readouterr().err
    repository = hub.repositories["ada/events"]
    assert repository.private
    assert earlier.keys() & repository.files.keys() == {"config.json", "notes.md"}


def test_another_model_is_not_overwritten(hub, publish, capsys):
    files = {"config.json": b'{"model_type": "bert"}'}
    hub.add("ada/tagger", True, files)
    assert publish("ada/tagger") == 1
    assert "holds a bert model" in last_line(capsys)
    assert hub.repositories["ada/tagger"].files == files


def test_an_edited_card_is_uploaded_with_the_repository_in_its_snippet(hub, exported_dir, tmp_path):
    source = shutil.copytree(exported_dir, tmp_path / "source")
    (source / "README.md").write_bytes((source / "README.md").read_bytes() + b"Trained on our archive.\n")
    assert main(["publish", "ada/events", "--model", str(source)]) == 0
    card = hub.repositories["ada/events"].files["README.md"]
    assert card.endswith(b"Trained on our archive.\n") and b'\nmodel = "ada/events"\n' in card


@pytest.mark.parametrize("repo", ["events", "a/b/c", 'ada/e"vents', "ada/", ""])
def test_a_bad_name_is_refused_at_once(hub, publish, capsys, repo):
    assert publish(repo) == 1
    assert "OWNER/NAME" in last_line(capsys)
    assert hub.requests == []


def test_each_refusal_is_one_line_with_its_cause(hub, publish, monkeypatch, capsys):
    assert publish("other/events") == 1
    assert re.fullmatch(r"clio: error: cannot upload .*rights.*token may write to other", last_line(capsys))

    hub.card_errors.append('"license" must be one of')
    assert publish("ada/events") == 1
    assert re.fullmatch(r'clio: error: cannot upload .*README.md.*"license" must be one of', last_line(capsys))

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert publish("ada/events") == 1
    assert re.fullmatch(r"clio: error: cannot upload to ada/events: .*refused.*", last_line(capsys))

    monkeypatch.delenv("HF_TOKEN")
    assert publish("ada/events") == 1
    assert "hf auth login" in last_line(capsys)


def test_a_label_tokenizer_is_uploaded_and_goes_with_its_model(hub, publish, reading_model_dir):
    assert main(["publish", "ada/events", "--model", str(reading_model_dir)]) == 0
    options = {"schema": {"Shelling": {"examples": ["shelled"]}}, "threshold": 0.1}
    assert (
        load_pipeline("ada/events", backend="torch")(TEXT, **options)
        == load_pipeline(reading_model_dir, backend="torch")(TEXT, **options)
        != []
    )
    assert publish("ada/events") == 0
    assert "label_tokenizer.json" not in hub.repositories["ada/events"].files


@pytest.fixture
def train(tiny_recipe, tmp_path):
    settings = f"--max_steps 1 --calibrate_thresholds false --output_dir {tmp_path}/recalls --push_to_hub true"
    return lambda *flags: main(["train", str(tiny_recipe), *settings.split(), *flags])


def test_training_pushes_what_publish_would_and_in_private(hub, train, tmp_path):
    assert train("--save_strategy", "steps", "--save_steps", "1") == 0
    pushed = hub.repositories.pop("ada/recalls")
    assert pushed.private and not hub.repositories
    assert main(["publish", "ada/recalls", "--model", str(tmp_path / "recalls")]) == 0
    assert pushed.files == hub.repositories["ada/recalls"].files


def test_training_takes_the_name_the_token_and_the_visibility_from_its_flags(hub, train, monkeypatch):
    token = os.environ["HF_TOKEN"]
    monkeypatch.delenv("HF_TOKEN")
    assert train("--hub_model_id", "ada/open", "--hub_private_repo", "false", "--hub_token", token) == 0
    repository = hub.repositories["ada/open"]
    assert not repository.private and "handler.py" in repository.files
    assert not any(token.encode() in content for content in repository.files.values())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--hub_model_id ada/open", "--hub_private_repo false"),
        ("--hub_model_id a/b/c", "OWNER/NAME"),
        ("--hub_token wrong", "token"),
        ("--hub_strategy checkpoint", "the finished model"),
        ("--hub_revision trial", "the main branch"),
    ],
)
def test_a_push_that_would_be_refused_stops_training_before_it_starts(hub, train, monkeypatch, capsys, flags, cause):
    monkeypatch.setattr(ClioTrainer, "train", lambda *_, **__: pytest.fail("training began"))
    hub.add("ada/open", False, {})
    assert train(*flags.split()) == 1
    assert cause in last_line(capsys)
    assert all(method == "GET" for method, _ in hub.requests)


def test_a_failed_push_keeps_the_model_and_says_where(hub, train, tmp_path, capsys):
    assert train("--hub_model_id", "other/recalls") == 1
    assert f"the model is saved in {tmp_path}/recalls" in last_line(capsys)
    assert (tmp_path / "recalls" / "model.safetensors").is_file()


@pytest.fixture(params=["a model", "an encoder"])
def failure_to_open(request, tiny_recipe, tmp_path, capsys):
    """huggingface_hub fetches the one and transformers the other, and each wraps an error in its own way."""

    def run(name):
        train = ["train", str(tiny_recipe), "--output_dir", str(tmp_path), "--model_name_or_path"]
        assert main([*(["schema", "--model"] if request.param == "a model" else train), name]) == 1
        return last_line(capsys)

    return run


def test_a_private_or_gated_repository_gets_the_hint_to_log_in(hub, failure_to_open, monkeypatch):
    hub.add("ada/private", True, {"config.json": b"{}"})
    hub.add("ada/gated", False, {"config.json": b"{}"})
    hub.gated.append("ada/gated")
    monkeypatch.delenv("HF_TOKEN")
    assert "if it is private, run `hf auth login`" in failure_to_open("ada/private")
    assert re.search("ask for access.*hf auth login", failure_to_open("ada/gated"))


def test_a_proxy_that_wants_a_password_is_named(hub, failure_to_open, publish, monkeypatch, capsys, request):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", hub.url)
    for name in ("ENDPOINT", "HUGGINGFACE_CO_URL_TEMPLATE"):
        monkeypatch.setattr(constants, name, getattr(constants, name).replace("http:", "https:"))
    close_session()  # A client reads the proxy's address when it is made.
    request.addfinalizer(close_session)
    assert re.search("HTTPS_PROXY.*407", failure_to_open("ada/events"))
    assert publish("ada/events") == 1
    assert re.search("HTTPS_PROXY.*407", last_line(capsys))
