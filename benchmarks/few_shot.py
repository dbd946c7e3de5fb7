"""Fine-tunes the starter on a few passages of types that it never met: `python benchmarks/few_shot.py`.

The passages are sentences of GE'11 train, read as flat events with a described schema. Scores are the F1 of overlapping
spans on 300 sentences of devel, with the last weights and the starter's thresholds. Arguments get their triggers.
Rare types have at most two examples in the passages. The other schemas are half of the held-out written passages.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from transformers import PrinterCallback, set_seed

from modeling_clio import ClioTrainer, EventExtractionPipeline, build_model, load_documents
from modeling_clio.evaluation.overlap import overlap_scores
from modeling_clio.model.documents_clio import Document
from modeling_clio.model.sentences_clio import sentence_spans
from modeling_clio.training.recipes import load_recipe
from modeling_clio.training.stored_vectors import StoredVectors

_THEME = {"Theme": "the gene or protein"}
_REGULATED = {"Theme": "the gene, protein or process that is affected", "Cause": "what affects it"}
_TYPES = {
    "Gene_expression": ("A gene is expressed, or a protein is made.", "expression, expressed, production", _THEME),
    "Transcription": ("A gene is transcribed into RNA.", "transcription, transcribed, mRNA levels", _THEME),
    "Protein_catabolism": ("A protein is broken down.", "degradation, degraded, proteolysis", _THEME),
    "Phosphorylation": ("A protein gains a phosphate.", "phosphorylation, phosphorylated", _THEME),
    "Localization": ("A protein moves or is released.", "translocation, secretion, localized", _THEME),
    "Binding": ("Molecules bind one another.", "binding, binds, interaction", _THEME),
    "Regulation": ("Something controls a gene or a process.", "regulation, regulates, effect", _REGULATED),
    "Positive_regulation": ("Something raises a gene or a process.", "induced, activation, increased", _REGULATED),
    "Negative_regulation": ("Something lowers a gene or a process.", "inhibited, suppression, reduced", _REGULATED),
}
SCHEMA = {name: dict(zip(("description", "examples", "roles"), body, strict=True)) for name, body in _TYPES.items()}
_DEV_SENTENCES = 300
_FEW = 2
_FLAGS = "--eval_strategy no --save_strategy no --load_best_model_at_end false --disable_tqdm true"


def sentences(split: str) -> list[Document]:
    found = [one for document in load_documents("ge11", split) for one in _sentences_of(document)]
    return Random(0).sample(found, len(found))


def _sentences_of(document: Any) -> Iterator[Any]:
    for start, end in sentence_spans(document["text"]):

        def inside(span: Any, start: int = start, end: int = end) -> dict[str, Any]:
            moved = {"text": span["text"], "start": span["start"] - start, "end": span["end"] - start}
            return moved if start <= span["start"] and span["end"] <= end else {}

        events: dict[object, Any] = {}  # A trigger that splits into several events is one here.
        for event in document["events"]:
            if trigger := inside(event["trigger"]):
                kind = event["type"]
                flat = events.setdefault((kind, trigger["start"]), {"type": kind, "trigger": trigger, "arguments": []})
                for one in event["arguments"]:
                    argument = {"role": one["role"], **inside(one)}
                    if one["role"] in SCHEMA[kind]["roles"] and inside(one) and argument not in flat["arguments"]:
                        flat["arguments"].append(argument)
        yield {"id": f"{document['id']}-{start}", "text": document["text"][start:end], "events": list(events.values())}


def f1(gold: list[Any], found: list[Any], measure: str, types: Any = None) -> float:
    def kept(document: Any, events: list[Any]) -> Any:
        return {**document, "events": [event for event in events if types is None or event["type"] in types]}

    sides = [kept(one, one["events"]) for one in gold], [kept(*pair) for pair in zip(gold, found, strict=True)]
    return 100 * overlap_scores(*sides)[f"overlap_{measure}_f1"]


def fine_tune(recipe_name: str, flags: list[str], train: list[Document]) -> tuple[EventExtractionPipeline, float]:
    with TemporaryDirectory() as folder:
        recipe = load_recipe(recipe_name, [*_FLAGS.split(), *flags, f"--output_dir={folder}"])
        set_seed(recipe.training.seed)
        model, processor = build_model(recipe.model, SCHEMA)
        began = time.process_time()
        if train:
            trainer = ClioTrainer(model, recipe.training, processing_class=processor, train_dataset=train)
            trainer.remove_callback(PrinterCallback)
            trainer.train()
    model.lower_encoder = StoredVectors(model.encoder, None)  # Each measure reads the same sentences.
    return EventExtractionPipeline(model=model, processor=processor, device=model.device), time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further flags go to the recipe.")
    parser.add_argument("--recipe", default="finetune")
    parser.add_argument("--passages", nargs="+", type=int, default=[0, 10, 25, 100])
    args, flags = parser.parse_known_args()
    train, dev = sentences("train"), sentences("validation")[:_DEV_SENTENCES]
    written: list[Any] = load_documents("written", "validation")[::2]

    print(
        "| Passages | CPU seconds | Triggers | Arguments | Rare types' triggers (before) | Other schemas' arguments |"
    )
    print("|--:|--:|--:|--:|--:|--:|")
    before = None
    for count in sorted({0, *args.passages}):
        extract, seconds = fine_tune(args.recipe, flags, train[:count])
        found = extract(dev)
        before = before or found
        seen = Counter(event["type"] for document in train[:count] for event in document["events"])
        rare = [name for name in SCHEMA if seen[name] <= _FEW]
        others = [extract(document, schema=document["schema"], given="triggers") for document in written]
        print(
            f"| {count} | {seconds:.0f} | {f1(dev, found, 'trigger'):.1f} "
            f"| {f1(dev, extract(dev, given='triggers'), 'argument'):.1f} "
            f"| {f1(dev, found, 'trigger', rare):.1f} ({f1(dev, before, 'trigger', rare):.1f}) "
            f"| {f1(written, others, 'argument'):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
