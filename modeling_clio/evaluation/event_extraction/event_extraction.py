"""CLIO's measures as an `evaluate` module. `evaluate.load` copies this file elsewhere, so its imports are absolute."""

import json
from itertools import zip_longest
from typing import Any

import datasets
import evaluate

from modeling_clio.evaluation.scores import score_documents
from modeling_clio.formats.validation import check_document
from modeling_clio.model.documents_clio import Document

_DESCRIPTION = """Micro precision, recall and F1 of event extraction, with exact spans. An item is (document, type) for
`ed`; (document, type, role, span) for `eae`; (document, type, trigger span) for `trigger`; and (document, type, trigger
span, role, span) for `argument`."""

_INPUTS = """
Args:
    predictions: documents in CLIO's format, each with `id`, `text` and `events`.
    references: the gold documents, in any order. They are matched with the predictions by `id`.
    per_type: whether to add `TYPE/eae_f1` and so on for each type in the gold.
Returns:
    `{ed,eae,trigger,argument}_{precision,recall,f1}`, as fractions.
"""


class EventExtraction(evaluate.Metric):
    """Documents are stored as JSON, since `evaluate` refuses any field that its features do not declare."""

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one predicted and one gold document."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add predicted and gold documents. Their numbers may differ."""
        pairs = list(zip_longest(predictions, references))
        super().add_batch(
            predictions=[json.dumps(prediction, default=str) for prediction, _ in pairs],
            references=[json.dumps(reference, default=str) for _, reference in pairs],
            **kwargs,
        )

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=_DESCRIPTION, citation="", inputs_description=_INPUTS, features=features)

    def _compute(self, *, predictions: list[str], references: list[str], per_type: bool = False) -> dict[str, float]:
        gold, predicted = _documents(references, "references"), _documents(predictions, "predictions")
        return score_documents(gold, predicted, per_type=per_type)


def _documents(column: list[str], side: str) -> list[Document]:
    records = [record for record in map(json.loads, column) if record is not None]
    return [check_document(record, f"{side}[{index}]", None, labelled=True) for index, record in enumerate(records)]
