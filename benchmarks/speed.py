"""Times CLIO beside a plain NER model on WikiEvents dev as natural text: `python benchmarks/speed.py [MODEL ...]`."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from commands import time_commands
from contestants import (
    BASELINE,
    SCHEMA,
    Figures,
    convert_baseline,
    convert_clio,
    time_baseline,
    time_clio,
    time_scaling,
)
from dense_head import measure_head

from modeling_clio import ClioConfig
from modeling_clio.dataset_scripts.loading import load_documents
from modeling_clio.evaluation.scores import MEASURES
from modeling_clio.opening.locating import locate_model


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models", nargs="*", default=["starter", "fast"], help="CLIO models. The last is also run at scale."
    )
    parser.add_argument("--data-dir", help="The WikiEvents folder. Default: $CLIO_DATA/wikievents, or a download.")
    args = parser.parse_args()
    documents = load_documents("wikievents", "validation", data_dir=args.data_dir)
    words = sum(len(document["text"].split()) for document in documents)
    vnni = "with" if any(has for name, has in torch.cpu.get_capabilities().items() if "vnni" in name) else "without"
    print(f"{len(documents)} documents, {words:,} words; {torch.get_num_threads()} threads; a processor {vnni} VNNI\n")
    print("| Contestant | Words/s | × baseline | Encoder's share | Peak MB | ED | EAE | Trigger | Argument |")
    print("|---|" + "--:|" * 8)
    baseline = alone(time_baseline, documents, None)

    def show(name: str, figures: Figures) -> None:
        seconds = figures["seconds"]
        cells = [
            f"{name}, batches of {figures['batch_size']}" if "batch_size" in figures else name,
            f"{words / seconds:,.0f}",
            f"{baseline['seconds'] / seconds:.2f}",
            f"{figures['encoder_seconds'] / seconds:.0%}" if "encoder_seconds" in figures else "",
            f"{figures['megabytes']:,.0f}",
            *(f"{100 * figures[f'{measure}_f1']:.1f}" if "ed_f1" in figures else "" for measure in MEASURES),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)

    show(f"{BASELINE}, torch", baseline)
    with TemporaryDirectory() as folder:
        graph = Path(folder, "baseline.onnx")
        alone(convert_baseline, graph)
        show(f"{BASELINE}, ONNX int8", alone(time_baseline, documents, graph))
    readers = [model for model in args.models if ClioConfig.from_pretrained(locate_model(model)).reads_schemas]
    for model in args.models:
        alone(convert_clio, model)
        for backend in ("torch", "onnx"):
            show(f"{Path(model).name}, {backend}", alone(time_clio, documents, model, backend))
        if model in readers:
            show(f"{Path(model).name}, onnx, {SCHEMA}", alone(time_clio, documents, model, "onnx", SCHEMA))

    print("\n| Whole commands | One article ÷ imports | table ÷ extract | 50 types ÷ 2 | Peak MB |")
    print("|---|" + "--:|" * 4)
    for model in readers:
        row = "| {name} | {article:.2f} | {table:.2f} | {types:.2f} | {megabytes:,.0f} |"
        print(row.format(name=Path(model).name, **time_commands(documents, model)), flush=True)

    scaling = alone(time_scaling, documents, args.models[-1])
    print(f"\nTen times the documents: {scaling['more']:.1f}× the time, {scaling['megabytes']:,.0f} MB")
    print(f"One document ten times as long: {scaling['longer']:.1f}× the time, {scaling['longer_megabytes']:,.0f} MB")
    print(f"The paper's head on valid pairs only: {alone(measure_head)['ratio']:.0f}× as fast as its dense form")


if __name__ == "__main__":
    main()
