"""Times the rest of what users call, on one article and on many: `python benchmarks/interfaces.py [--model M]`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd
from contestants import news, seconds_of
from sample_files import WRITERS

from modeling_clio import event_table, load_pipeline, teach
from modeling_clio.display.local.server import LocalPage
from modeling_clio.errors import InputError
from modeling_clio.formats.inputs.corpus import open_corpus

SCHEMA = "company-news"
_READER_COPIES = 10

Timing = tuple[str, float, float]  # for one article, and for all


def _process(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one Python process."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return perf_counter() - start, usage.ru_maxrss / 1024


def _both(name: str, measure: Callable[[list[str]], float], texts: list[str]) -> Timing:
    return name, measure(texts[:1]), measure(texts)


def commands(texts: list[str], model: str, folder: Path) -> Iterator[Timing]:
    """Whole processes, with their start-up."""
    runs: dict[str, list[tuple[float, float]]] = {"table": [], "report": []}
    for own in (texts[:1], texts):
        source, stored = folder / f"{len(own)}.jsonl", folder / f"{len(own)}-events.jsonl"
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in own))
        clio, reading = partial(_process, "-m", "modeling_clio"), ("--schema", SCHEMA, "--model", model)
        clio("extract", source, *reading, "-o", stored)
        runs["table"].append(clio("table", source, *reading, "-o", stored.with_suffix(".xlsx")))
        runs["report"].append(clio("report", stored, "-o", stored.with_suffix(".html")))
    (one, little), (many, much) = runs["table"]
    yield "`clio table`, whole process", one, many
    yield "Its peak memory in GB", little / 1024, much / 1024
    yield "`clio report` on stored events, whole process", runs["report"][0][0], runs["report"][1][0]


def local_page(texts: list[str], pipeline: Any) -> Timing:
    from playwright.sync_api import sync_playwright

    served = LocalPage(pipeline, teach, schema=SCHEMA)
    address = served.launch()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])

        def click_to_table(own: list[str]) -> float:
            page = browser.new_page()
            page.set_default_timeout(0)
            page.goto(address)
            page.wait_for_selector("body:not([inert])")
            files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": t.encode()} for n, t in enumerate(own)]
            with page.expect_response("**/documents*"):
                page.locator("#files").set_input_files(files)  # type: ignore[arg-type]
            start = perf_counter()
            page.get_by_text("Extract events").click()
            page.get_by_text("Download report").wait_for()
            return perf_counter() - start

        timing = _both("The local page, from click to table", click_to_table, texts)
    served.close()
    return timing


def file_readers(texts: list[str], folder: Path) -> Iterator[Timing]:
    def read(path: Path) -> None:
        with open_corpus(path) as corpus:
            assert all(not isinstance(entry, InputError) and entry.document["text"] for entry in corpus)

    for suffix, write in WRITERS.items():
        one, many = folder / f"one{suffix}", folder / f"many{suffix}"
        write(texts[:1], one)
        write([f"{text} {copy}" for copy in range(_READER_COPIES) for text in texts], many)
        read(one)  # It imports its library.
        yield f"Reading `{suffix}`", seconds_of(partial(read, one)), seconds_of(partial(read, many)) / _READER_COPIES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    model, texts = parser.parse_args().model, [document["text"] for document in news()]
    pipeline = load_pipeline(model)
    pipeline("Norvik Steel cut 300 jobs, which opens the graphs.", schema=SCHEMA)

    def in_python(own: list[str]) -> float:
        return seconds_of(lambda: event_table(pd.DataFrame({"text": own}), SCHEMA, model=pipeline))

    def timings(folder: Path) -> Iterator[Timing]:
        yield from commands(texts, model, folder)
        yield _both("`event_table`, with the model loaded", in_python, texts)
        yield local_page(texts, pipeline)
        yield from file_readers(texts, folder)

    words = [len(text.split()) for text in texts]
    print(f"| Seconds | {words[0]} words | {len(texts)} articles, {sum(words):,} words |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        for name, one, many in timings(Path(folder)):
            print(f"| {name} | {one:.3f} | {many:.3f} |", flush=True)


if __name__ == "__main__":
    main()
