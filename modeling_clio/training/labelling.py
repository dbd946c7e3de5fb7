"""What a corpus says of its own labels. A training document of a mixture carries this as its `labelling`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..model.schema_clio import EventSchema

LABELS = ("triggers", "arguments", "times")


@dataclass(frozen=True)
class Labelling:
    """
    Args:
        labels: What the corpus marks. What it does not mark is not taught, and so never taught as absent.
        spans: One of `SPAN_STYLES`.
        coverage: The share of the schema's real events that are marked.
        weight: How often an epoch shows each window. In dev data, its say in the thresholds.
        empty_share: The share of windows without events that are used.
        look_alikes: How many other documents' types a window is taught to lack, though it has one of their examples.
    """

    corpus: str
    schema: EventSchema
    labels: tuple[str, ...] = LABELS
    spans: str = "phrase"
    coverage: float = 1.0
    weight: float = 1.0
    empty_share: float = 1.0
    look_alikes: int = 0


def labelling_of(document: Mapping[str, Any]) -> Labelling | None:
    """A field of that name with anything else in it is the user's own."""
    labelling = document.get("labelling")
    return labelling if isinstance(labelling, Labelling) else None
