"""Once its models are in the cache, a run speaks to nobody."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from modeling_clio.cli.main import main

# Python's hook sees no connection that native code opens, so the setting that stops ONNX Runtime's is checked too.
WATCHED_RUN = """
import os, sys

def watch(event, arguments):
    is_early = event == "import" and arguments[0] == "onnxruntime" and os.getenv("ORT_DISABLE_TELEMETRY") != "1"
    if is_early or event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments[:2], file=sys.stderr, flush=True)
        os._exit(3)

sys.addaudithook(watch)
from modeling_clio.cli.main import main
assert all(main(["table", sys.argv[1], "--model", model, "--backend", "torch"]) == 0 for model in sys.argv[2:])
import modeling_clio.opening.onnx_encoder
assert sys.modules["huggingface_hub"].constants.HF_HUB_DISABLE_TELEMETRY
"""


@pytest.mark.slow
def test_a_run_with_cached_models_opens_no_connection(hub, tiny_encoder_dir, lora_model_dir, exported_dir, tmp_path):
    from huggingface_hub import constants

    hub.add("ada/encoder", False, {file.name: file.read_bytes() for file in tiny_encoder_dir.iterdir()})
    assert main(["publish", "ada/events", "--model", str(exported_dir)]) == 0
    adapter = tmp_path / "adapter"  # Like the starter, it needs its encoder from the Hub.
    adapter.mkdir()
    for name in ("processor_config.json", "clio_adapter.safetensors"):
        shutil.copy(lora_model_dir / name, adapter)
    config = json.loads((lora_model_dir / "config.json").read_text())
    base = {"base_encoder": "ada/encoder", "base_revision": hub.repositories["ada/encoder"].sha}
    (adapter / "config.json").write_text(json.dumps(config | base))
    (page := tmp_path / "a.html").write_text("<p>Rebels shelled the town.</p>")
    models = [str(adapter), "ada/events"]
    assert all(main(["table", str(page), "--model", model, "--backend", "torch"]) == 0 for model in models)
    for absences in Path(constants.HF_HUB_CACHE).glob("*/.no_exist"):  # `hf download` and mirrors note none.
        shutil.rmtree(absences)

    environment = {
        name: value for name, value in os.environ.items() if "TELEMETRY" not in name and "OFFLINE" not in name
    }
    environment |= {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "HF_ENDPOINT": hub.url}
    result = subprocess.run([sys.executable, "-c", WATCHED_RUN, page, *models], env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
