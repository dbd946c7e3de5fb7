"""The rows of Table 1, each as a recipe with flags."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import yaml

from modeling_clio.model.documents_clio import Document
from modeling_clio.model.schema_clio import EventSchema
from modeling_clio.training.data import TrainingData
from modeling_clio.training.recipes import Recipe, as_flags, load_recipe

SCALES = yaml.safe_load(Path(__file__).with_name("scales.yaml").read_bytes())
CORPORA = ("wikievents", "rams")
TITLES = {
    "crf": "BERT-CRF",
    "clio": "CLIO",
    "no-cl": "CLIO without CL",
    "no-norm": "CLIO without norm weighting",
    "default": "The default recipe",
    "clio-marked": "CLIO with the trigger marked",
    "crf-unmarked": "BERT-CRF without the mark",
}
# These differ from CLIO and the tagger only where the trigger is given.
TRIGGER_ROWS = ("clio-marked", "crf-unmarked")
_FLAGS: dict[str, dict[str, object]] = {
    "no-cl": {"contrastive_weight": 0},
    "no-norm": {"norm_weighting": False},
    "default": {"lora_rank": 0, "average_checkpoints": 1},
    "clio-marked": {"marks_triggers": True},
}
# RAMS labels one event of each document, and gives its trigger.
_DEFAULT_ON_RAMS = {"dataset": "rams", "given": "positions", "label_coverage": 0, "cut_at_sentences": False}


def row_flags(row: str, corpus: str, scale: str, flags: Sequence[str] = ()) -> list[str]:
    own = _FLAGS.get(row, {}) | (_DEFAULT_ON_RAMS if (row, corpus) == ("default", "rams") else {})
    shared = {name: value for name, value in SCALES[scale].items() if name not in CORPORA}
    return [*as_flags(shared | SCALES[scale].get(corpus, {}) | own), *flags]


def row_recipe(row: str, corpus: str, flags: Sequence[str], folder: Path) -> Recipe:
    """The tagger reads the paper's recipe for its data, windows and optimiser."""
    place = [f"--output_dir={folder}", "--resume_from_checkpoint=true"]
    recipe = load_recipe("default" if row == "default" else f"paper-{corpus}", [*flags, *place])
    if recipe.training.frozen_layers and not recipe.training.vector_cache:
        recipe.training.vector_cache = str(folder.parent / "vectors")
    return recipe


def commonest_types(data: TrainingData, count: int) -> TrainingData:
    """The `count` types with the most training events, and the documents that have events of those types alone."""
    counts = Counter(event["type"] for document in data.train for event in document["events"])
    kept = {name for name, _ in counts.most_common(count)}

    def covered(documents: list[Document]) -> list[Document]:
        return [one for one in documents if one["events"] and {event["type"] for event in one["events"]} <= kept]

    schema = data.schema and EventSchema(tuple(one for one in data.schema.types if one.name in kept))
    return TrainingData(data.name, covered(data.train), covered(data.dev), schema)
