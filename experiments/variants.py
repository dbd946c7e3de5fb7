"""Other ways to score a row. The paper defines its metric loosely, and is silent on text past one input."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from modeling_clio.evaluation.scores import Comparison
from modeling_clio.model.documents_clio import Document
from modeling_clio.training.building import build_model
from modeling_clio.training.data import TrainingData
from modeling_clio.training.recipes import Recipe


def without_types(comparison: Comparison) -> Comparison:
    """The official RAMS scorer, and the paper's baselines, know no event types."""
    return _changed(comparison, lambda one: {**one, "events": [{**event, "type": "any"} for event in one["events"]]})


def first_window_ends(recipe: Recipe, data: TrainingData) -> dict[str, int]:
    """For each dev document, the character at which one full input, role names included, would cut it off."""
    _, processor = build_model(replace(recipe.model, window_size=0, cut_at_sentences=False), data.schema)
    texts = {document["id"]: processor.encode(document["text"]) for document in data.dev}
    return {name: text.ends[processor.windows(text)[0].stop - 1] if text.ends else 0 for name, text in texts.items()}


def cut_at(comparison: Comparison, ends: Mapping[str, int]) -> Comparison:
    """Neither gold nor predicted arguments count past their document's end in `ends`."""

    def cut(document: Document) -> Document:
        end, events = ends[document["id"]], document["events"]
        return {
            **document,
            "events": [{**e, "arguments": [a for a in e["arguments"] if a["end"] <= end]} for e in events],
        }

    return _changed(comparison, cut)


def _changed(comparison: Comparison, change: Callable[[Document], Document]) -> Comparison:
    return Comparison(map(change, comparison.gold.values()), map(change, comparison.predictions.values()))
