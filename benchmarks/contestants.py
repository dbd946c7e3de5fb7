"""What `speed.py` times. Each function runs in a process of its own, so that its peak memory is its own."""

import resource
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from transformers import pipeline
from transformers.modeling_outputs import BaseModelOutput

from modeling_clio import load_pipeline, merge_events
from modeling_clio.dataset_scripts.real_text import load_labelled_tables
from modeling_clio.evaluation.scores import score_documents
from modeling_clio.model.documents_clio import Document
from modeling_clio.opening.loading import load_processor
from modeling_clio.opening.locating import locate_model
from modeling_clio.opening.onnx_encoder import OnnxEncoder

BASELINE = "dslim/bert-base-NER"
SCHEMA = str(Path(__file__).parents[1] / "examples" / "layoffs.yaml")
_BATCH_SIZES = (1, 2, 4, 8)
_REPEATS, _TRIAL_TEXTS = 2, 6

Figures = dict[str, float]


class _BaselineEncoder(OnnxEncoder):
    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any = None, **_: Any) -> Any:
        return BaseModelOutput(super().forward(input_ids, attention_mask, token_type_ids)[0])


def news() -> list[Any]:
    """The Wikinews articles that the reader did not train on."""
    documents = load_labelled_tables("validation")
    return [{"id": one["id"], "text": one["text"]} for one in documents if "wikinews" in one["id"]]


def seconds_of(run: Callable[[], object]) -> float:
    start = perf_counter()
    run()
    return perf_counter() - start


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kilobytes.


def _load_baseline() -> Any:
    return pipeline("token-classification", model=BASELINE, stride=64, aggregation_strategy="simple", device="cpu")


def convert_baseline(graph: Path) -> None:
    from modeling_clio.opening.quantization import export_int8

    export_int8(_load_baseline().model.bert, graph, segments=False)


def time_baseline(documents: list[Document], graph: Path | None) -> Figures:
    """The NER pipeline at its best batch size. With `graph`, its encoder runs in int8 exactly as CLIO's does."""
    find_names, texts = _load_baseline(), [document["text"] for document in documents]
    if graph:
        find_names.model.bert = _BaselineEncoder(graph)
    find_names(texts[0])

    def run(batch_size: int, count: int | None = None) -> float:
        return seconds_of(lambda: find_names(texts[:count], batch_size=batch_size))

    best = min(_BATCH_SIZES, key=partial(run, count=_TRIAL_TEXTS))
    seconds = min(run(best) for _ in range(_REPEATS))
    return {"seconds": seconds, "batch_size": best, "megabytes": _peak_megabytes()}


def convert_clio(model: str) -> None:
    extract = load_pipeline(model, backend="onnx")
    for schema in (None, SCHEMA) if extract.reads_schemas else (None,):
        extract("Norvik Steel cut 300 jobs, which fills the caches.", schema=schema)


def time_clio(documents: list[Document], model: str, backend: str, schema: str | None = None) -> Figures:
    """The whole pipeline, and the encoders' part of its time. With a schema, it merges, and has no scores."""
    extract = load_pipeline(model, backend=backend, device="cpu", schema=schema)
    texts, in_encoder = [document["text"] for document in documents], [0.0]
    extract("Norvik Steel cut 300 jobs, which opens the graphs.")

    def timed(encode: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **keywords: Any) -> Any:
            in_encoder[0] -= perf_counter()
            states = encode(*arguments, **keywords)
            in_encoder[0] += perf_counter()
            return states

        return run

    for name in ("_encode", "_encode_lower"):
        setattr(extract.model, name, timed(getattr(extract.model, name)))
    if extract.model.reader is not None:
        extract.model.reader.forward = timed(extract.model.reader.forward)
    runs = []
    for _ in range(_REPEATS):
        # Both remember every word that they have seen.
        extract.processor = load_processor(locate_model(model))
        if extract.lexicon:
            extract.lexicon.known = {}
        in_encoder[0], start = 0.0, perf_counter()
        predictions: list[Any] = [{**one, "events": own} for one, own in zip(documents, extract(texts), strict=True)]
        if schema:
            merge_events(predictions)
        runs.append((perf_counter() - start, in_encoder[0]))
    seconds, encoder_seconds = min(runs)
    figures = {"seconds": seconds, "encoder_seconds": encoder_seconds, "megabytes": _peak_megabytes()}
    return figures if schema else figures | score_documents(documents, predictions)


def time_scaling(documents: list[Document], model: str) -> Figures:
    """Ten times the documents, and one document ten times as long, with their cells, on the ONNX back end."""
    extract, texts = load_pipeline(model, backend="onnx", schema="company-news"), [one["text"] for one in documents]
    extract(texts[0])

    def ratio(once: list[str], tenfold: list[str]) -> float:
        # The short run is timed on both sides of the long one, in case the machine's speed drifts.
        before, long, after = (seconds_of(partial(extract, inputs)) for inputs in (once, tenfold, once))
        return 2 * long / (before + after)

    more = ratio(texts, [text + " " * copy for copy in range(10) for text in texts])  # Copies would be read once.
    megabytes = _peak_megabytes()
    longer = ratio(["\n".join(texts)], ["\n".join(texts * 10)])
    return {"more": more, "longer": longer, "megabytes": megabytes, "longer_megabytes": _peak_megabytes()}
