"""CLIO turns documents into events: what happened, who took part in which role, and where the text says so.

The names in `__all__` are the public interface, and every submodule is private. Names are imported on first use, so
that commands without a model never import torch. Importing any model name also registers CLIO with the Auto classes.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ClioError, InputError

# Documents may be confidential. These libraries report on their use unless told otherwise before they are imported.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    RAY_USAGE_STATS_ENABLED="0",
)

if TYPE_CHECKING:
    from .dataset_scripts.loading import load_dataset, load_documents
    from .display.report import render_report
    from .evaluation.metric import load_metric
    from .evaluation.scores import score_documents
    from .formats.jsonl import read_documents, write_documents
    from .formats.outputs.arrow import EVENTS_FIELD, NESTED_EVENTS_FIELD
    from .formats.schema import read_rules, read_schema
    from .merging.records import merge_events
    from .opening.loading import load_pipeline
    from .opening.registration import ClioConfig, ClioForEventExtraction, ClioProcessor, EventExtractionPipeline
    from .tables.from_texts import event_table
    from .teaching import teach
    from .training.arguments import ClioTrainingArguments, ModelArguments
    from .training.building import build_model
    from .training.trainer import ClioTrainer

_HOMES = {
    ".formats.outputs.arrow": ("EVENTS_FIELD", "NESTED_EVENTS_FIELD"),
    ".dataset_scripts.loading": ("load_dataset", "load_documents"),
    ".display.report": ("render_report",),
    ".evaluation.metric": ("load_metric",),
    ".evaluation.scores": ("score_documents",),
    ".formats.jsonl": ("read_documents", "write_documents"),
    ".formats.schema": ("read_rules", "read_schema"),
    ".opening.loading": ("load_pipeline",),
    ".merging.records": ("merge_events",),
    ".opening.registration": ("ClioConfig", "ClioForEventExtraction", "ClioProcessor", "EventExtractionPipeline"),
    ".tables.from_texts": ("event_table",),
    ".teaching": ("teach",),
    ".training.arguments": ("ClioTrainingArguments", "ModelArguments"),
    ".training.building": ("build_model",),
    ".training.trainer": ("ClioTrainer",),
}

__all__ = [
    "EVENTS_FIELD",
    "NESTED_EVENTS_FIELD",
    "ClioConfig",
    "ClioError",
    "ClioForEventExtraction",
    "ClioProcessor",
    "ClioTrainer",
    "ClioTrainingArguments",
    "EventExtractionPipeline",
    "InputError",
    "ModelArguments",
    "build_model",
    "event_table",
    "load_dataset",
    "load_documents",
    "load_metric",
    "load_pipeline",
    "merge_events",
    "read_documents",
    "read_rules",
    "read_schema",
    "render_report",
    "score_documents",
    "teach",
    "write_documents",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
