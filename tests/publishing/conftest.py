"""Saved models of each kind, and a stand-in for the Hub on loopback."""

import base64
import hashlib
import json
import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants, snapshot_download

from modeling_clio.cli.main import main
from modeling_clio.opening import locating

TOKEN = "stand-in-token"


@pytest.fixture(scope="session")
def lora_model_dir(tiny_recipe, tmp_path_factory):
    """A short LoRA run, with a checkpoint from its middle."""
    folder = tmp_path_factory.mktemp("lora")
    flags = ["--lora_rank", "4", "--max_steps", "40", "--save_strategy", "steps", "--save_steps", "30"]
    assert main(["train", str(tiny_recipe), *flags, "--output_dir", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def exported_dir(tiny_model_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "model"
    assert main(["export", "--model", str(tiny_model_dir), "--output", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def reading_model_dir(tiny_recipe, tiny_encoder_dir, tmp_path_factory):
    """A model that reads its schema, with a label encoder from a local folder."""
    folder = tmp_path_factory.mktemp("reading")
    flags = f"--mode described --label_encoder {tiny_encoder_dir} --described_size 32 --max_steps 20"
    assert main(["train", str(tiny_recipe), *flags.split(), "--output_dir", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def exported_reading_dir(reading_model_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "model"
    assert main(["export", "--model", str(reading_model_dir), "--output", str(folder)]) == 0
    return folder


@pytest.fixture
def tiny_starter(lora_model_dir, tmp_path_factory, monkeypatch):
    """The LoRA model in the starter's place, and like it with an adapter alone."""
    starter = tmp_path_factory.mktemp("package") / "starter"
    starter.mkdir()
    for name in ("config.json", "processor_config.json", "clio_adapter.safetensors"):
        shutil.copy(lora_model_dir / name, starter)
    monkeypatch.setattr(locating, "__file__", str(starter.parent / "opening" / "locating.py"))
    return starter


@dataclass
class Repository:
    private: bool
    files: dict = field(default_factory=dict)

    @property
    def sha(self):
        return hashlib.sha1(repr(sorted(self.files.items())).encode()).hexdigest()


class StandInHub(BaseHTTPRequestHandler):
    """As much of the Hub's API as an upload and a download use. Only the user `ada` may write."""

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((self.command, path))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        logged_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if path == "/api/validate-yaml":
            errors = self.server.card_errors
            return self.answer({"errors": [{"message": error} for error in errors]}, 400 if errors else 200)
        if path == "/api/whoami-v2":
            return self.answer({"name": "ada"} if logged_in else {"error": "Invalid token"}, 200 if logged_in else 401)
        if path == "/api/repos/create":
            return self.create(json.loads(body), logged_in)
        match = re.fullmatch(r"(?:/api/models)?/([^/]+/[^/]+)(?:/(\w+)/[^/]+/?(.*))?", path)
        repository = match and self.server.repositories.get(match[1])
        if not repository or (repository.private and not logged_in):
            return self.answer({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        if match[1] in self.server.gated and match[2] == "resolve":
            return self.answer({"error": "Access is restricted"}, 403, {"X-Error-Code": "GatedRepo"})
        action = getattr(self, f"on_{match[2] or 'revision'}")
        return action(match[1], repository, match[3], body)

    do_HEAD = do_POST = do_GET

    def do_CONNECT(self):
        """As a proxy that wants a password."""
        self.answer(b"", 407)

    def create(self, request, logged_in):
        name = f"{request['organization']}/{request['name']}"
        if not logged_in or request["organization"] != "ada":
            return self.answer({"error": "You don't have the rights to create a model under this namespace"}, 403)
        status = 409 if name in self.server.repositories else 200
        self.server.repositories.setdefault(name, Repository(request.get("visibility") == "private"))
        return self.answer({"url": f"{self.server.url}/{name}"}, status)

    def on_revision(self, name, repository, *_):
        config = json.loads(repository.files.get("config.json", "{}"))
        self.answer({"id": name, "sha": repository.sha, "private": repository.private, "config": config})

    def on_tree(self, _, repository, *__):
        self.answer(
            [
                {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
                for path, content in repository.files.items()
            ]
        )

    def on_resolve(self, _, repository, path, __):
        headers = {"X-Repo-Commit": repository.sha}
        if path not in repository.files:
            return self.answer({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        content = repository.files[path]
        return self.answer(content, 200, headers | {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'})

    def on_preupload(self, *arguments):
        files = json.loads(arguments[-1])["files"]
        self.answer({"files": [{"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in files]})

    def on_commit(self, name, repository, _, body):
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                repository.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del repository.files[line["value"]["path"]]
        self.answer({"commitUrl": f"{self.server.url}/{name}/commit/{repository.sha}", "commitOid": repository.sha})

    def answer(self, content, status=200, headers=None):
        headers = dict(headers or {})
        if not isinstance(content, bytes):
            content, headers["Content-Type"] = json.dumps(content).encode(), "application/json"
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def _running_hub(home):
    """Points huggingface_hub at the stand-in, with a token and a cache of its own. It reads its settings on import."""
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server, pytest.MonkeyPatch.context() as patch:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.repositories, server.requests, server.card_errors, server.gated = {}, [], [], []
        server.add = lambda name, private, files: server.repositories.update({name: Repository(private, dict(files))})
        settings = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            patch.setattr(constants, name, value)
        patch.setattr("transformers.utils.hub._hf_api", None)  # It would keep the stand-in's address for later tests.
        patch.setenv("HF_TOKEN", TOKEN)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def hub(tmp_path_factory):
    with _running_hub(tmp_path_factory.mktemp("hf_home")) as server:
        yield server


@pytest.fixture(scope="session")
def downloaded(exported_dir, tmp_path_factory):
    """An HF_HOME whose cache holds the published model `ada/events`, and that model's folder in it."""
    home = tmp_path_factory.mktemp("hf_home")
    with _running_hub(home):
        assert main(["publish", "ada/events", "--model", str(exported_dir)]) == 0
        return home, Path(snapshot_download("ada/events"))
