"""Times whole commands, from the start of the process to its end, for `speed.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from modeling_clio.formats.schema import load_schema
from modeling_clio.model.documents_clio import Document

_ARTICLE = Path(__file__).parents[1] / "examples" / "article.txt"
_READY_SCHEMAS = ("company-news", "courts", "disasters", "politics")


def _run(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one Python process."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return perf_counter() - start, usage.ru_maxrss / 1024


def time_commands(documents: list[Document], model: str) -> dict[str, float]:
    """Ratios of times on the default back end, and the peak memory of `clio extract`."""

    def clio(command: str, *arguments: object) -> tuple[float, float]:
        return _run("-m", "modeling_clio", command, *arguments, "--model", model)

    types = [one for name in (*_READY_SCHEMAS, "maven") for one in load_schema(name).to_dict().items()]
    with TemporaryDirectory() as folder:
        texts, few, many = (Path(folder, name) for name in ("texts.jsonl", "2.json", "50.json"))
        texts.write_text("".join(json.dumps({"id": one["id"], "text": one["text"]}) + "\n" for one in documents))
        few.write_text(json.dumps(dict(types[:2])))
        many.write_text(json.dumps(dict([*dict(types).items()][:50])))
        article = min(clio("extract", _ARTICLE)[0] for _ in range(3))
        imports = min(_run("-c", "import torch, transformers")[0] for _ in range(3))
        extract, megabytes = clio("extract", texts)
        table = clio("table", texts)[0]
        two, fifty = (clio("extract", texts, "--schema", schema)[0] for schema in (few, many))
    return {"article": article / imports, "table": table / extract, "types": fifty / two, "megabytes": megabytes}
