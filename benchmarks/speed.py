"""Times CLIO beside a plain NER model: `python benchmarks/speed.py [MODEL ...]`."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from contestants import (
    BASELINE,
    SCHEMA,
    Figures,
    convert_baseline,
    convert_clio,
    news,
    time_baseline,
    time_clio,
    time_scaling,
)

from modeling_clio import ClioConfig
from modeling_clio.dataset_scripts.loading import load_documents
from modeling_clio.evaluation.scores import MEASURES
from modeling_clio.opening.locating import locate_model

_SCALED = 10  # articles


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def compare(task: str, documents: list[Any], contestants: dict[str, tuple[Any, ...]]) -> None:
    """Each is a function, with its arguments after the documents. The first is the baseline."""
    words, baseline = sum(len(document["text"].split()) for document in documents), None
    for name, (function, *arguments) in contestants.items():
        figures: Figures = alone(function, documents, *arguments)
        seconds = figures["seconds"]
        baseline = baseline or seconds
        cells = [
            f"{task}, {words:,} words",
            f"{name}, batches of {figures['batch_size']}" if "batch_size" in figures else name,
            f"{words / seconds:,.0f}",
            f"{baseline / seconds:.2f}",
            f"{figures['encoder_seconds'] / seconds:.0%}" if "encoder_seconds" in figures else "",
            f"{figures['megabytes']:,.0f}",
            *(f"{100 * figures[f'{measure}_f1']:.1f}" if "ed_f1" in figures else "" for measure in MEASURES),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["starter", "fast"], help="the last is also run at scale")
    parser.add_argument("--backends", nargs="+", choices=("onnx", "torch"), default=["onnx"])
    parser.add_argument("--data-dir", help="The WikiEvents folder. Default: $CLIO_DATA/wikievents, or a download.")
    args = parser.parse_args()
    vnni = "with" if any(has for name, has in torch.cpu.get_capabilities().items() if "vnni" in name) else "without"
    print(f"{torch.get_num_threads()} threads; a processor {vnni} VNNI\n")
    print("| Task | Contestant | Words/s | × baseline | Encoders' share | Peak MB | ED | EAE | Trigger | Argument |")
    print("|---|---|" + "--:|" * 8)
    for model in args.models:
        alone(convert_clio, model)

    def on_each_backend(models: list[str], schema: str | None) -> dict[str, tuple[Any, ...]]:
        return {f"{Path(one).name}, {way}": (time_clio, one, way, schema) for one in models for way in args.backends}

    baseline = {BASELINE: (time_baseline, None)}
    with TemporaryDirectory() as folder:
        alone(convert_baseline, graph := Path(folder, "baseline.onnx"))
        dev = load_documents("wikievents", "validation", data_dir=args.data_dir)
        in_int8 = {f"{BASELINE} in int8": (time_baseline, graph)}
        compare("Own types", dev, baseline | in_int8 | on_each_backend(args.models, None))
    if readers := [model for model in args.models if ClioConfig.from_pretrained(locate_model(model)).reads_schemas]:
        compare("Layoffs", news(), baseline | on_each_backend(readers, SCHEMA))
        scaling = alone(time_scaling, news()[:_SCALED], readers[-1])
        print(f"\nTen times the documents: {scaling['more']:.1f}× the time, {scaling['megabytes']:,.0f} MB")
        print(f"One ten times as long: {scaling['longer']:.1f}× the time, {scaling['longer_megabytes']:,.0f} MB")


if __name__ == "__main__":
    main()
