"""Opens saved models as a user who has only transformers and torch would. Reads a job on stdin, and prints results."""

import contextlib
import io
import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import uvicorn

BLOCKED = ("modeling_clio", "peft", "datasets", "accelerate", "evaluate")


def printed_by(snippet):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(snippet, {})
    return output.getvalue()


def served(folder, bodies):
    """The status and answer to a health check and to each body, from the Dockerfile's own command, on loopback."""
    (line,) = (line for line in Path(folder, "Dockerfile").read_text().splitlines() if line.startswith("CMD "))
    program, *flags = ({"/repository": folder, "0.0.0.0": "127.0.0.1"}.get(one, one) for one in json.loads(line[4:]))
    assert program == "uvicorn"
    requests = [("GET", "/health", None), *(("POST", "/", body) for body in bodies)]

    def ask(request):
        with contextlib.closing(HTTPConnection(*listener.getsockname(), timeout=120)) as connection:
            connection.request(*request)
            response = connection.getresponse()
            return response.status, response.read().decode()

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as client:
        answers = client.map(ask, requests)
        flags += ["--fd", str(listener.fileno()), "--limit-max-requests", str(len(requests)), "--no-access-log"]
        uvicorn.main(flags, standalone_mode=False)
        return list(answers)


def main(job):
    sys.modules.update(dict.fromkeys(BLOCKED))
    from transformers import AutoModel, AutoProcessor, pipeline

    results = {"events": {}, "logits": {}}
    for name, folder in job["folders"].items():
        model = AutoModel.from_pretrained(folder, trust_remote_code=True)
        processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
        results["logits"][name] = model(**processor(job["texts"][0])).trigger_logits.flatten().tolist()
        extract = pipeline("event-extraction", model=folder, trust_remote_code=True)
        results["events"][name] = extract(job["texts"], threshold=job["threshold"])

    export = job["folders"]["export"]
    tag = pipeline("token-classification", model=export, trust_remote_code=True)
    results["spans"] = [tag(job["texts"][0]["text"]), *tag(job["texts"][:1], aggregation_strategy="simple")]
    extract = pipeline("event-extraction", model=job["reader"], trust_remote_code=True)
    results["rows"] = extract(job["texts"], schema=job["table_schema"], threshold=job["threshold"])
    os.chdir(export)
    results["snippets"] = [printed_by(snippet) for snippet in job["snippets"]]

    extract = pipeline("event-extraction", model=job["reading"], trust_remote_code=True)
    results["with_schema"] = extract(job["texts"], schema=job["schema"], threshold=job["threshold"])

    del sys.modules["modeling_clio"]  # On an endpoint, the name is that of the folder's own file.
    results["served"] = dict(
        zip(["health", *job["requests"]], served(job["reading"], job["requests"].values()), strict=True)
    )
    results["imported"] = [name for name in BLOCKED if sys.modules.get(name)]
    print(json.dumps(results))


if __name__ == "__main__":
    main(json.load(sys.stdin))
