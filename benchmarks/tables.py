"""Whole tables against those that people coded, with their time: `python benchmarks/tables.py [--models M ...]`.

`rival` is the starter's encoder in plain transformers, untrained. With `--teach`, each model is first taught that many
documents of the set's training part: the first, or with `--by-doubt` the most doubtful. Times are net of start-up.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd
from coded_scores import cell_counts, score_records
from rival import Rival

from modeling_clio import event_table, load_pipeline, merge_events, teach
from modeling_clio.dataset_scripts.coded import load_coded
from modeling_clio.evaluation.counts import Counts
from modeling_clio.formats.schema import load_schema
from modeling_clio.model.schema_clio import EventSchema

SETS = ("falls", "recalls", "attacks")


def measure(model: str, schema: EventSchema, documents: list[Any]) -> tuple[Counts, float]:
    if model == "rival":
        rival = Rival()
        rival.choose_batch_size([document["text"] for document in documents[:3]], schema.types[0])
        start = perf_counter()
        rows = [rival.row(document["text"], schema.types[0]) for document in documents]
        counts = (cell_counts([row], one["rows"]) for row, one in zip(rows, documents, strict=True))
        return sum(counts, Counts()), perf_counter() - start
    extract = load_pipeline(model, schema=schema)
    extract(f"This opens the graphs: {' '.join(schema.types[0].examples)}.")
    start = perf_counter()
    found = [{**one, "events": events} for one, events in zip(documents, extract(documents), strict=True)]
    return score_records(merge_events(found, merge="document"), documents), perf_counter() - start


def as_table(documents: list[Any], schema: EventSchema) -> pd.DataFrame:
    """As `clio teach` reads it, with the first form of each value."""

    def cells(row: Any) -> dict[str, str]:
        known = {role: "; ".join(f"{forms[0]}".replace(";", ",") for forms in values) for role, values in row.items()}
        return {role: known.get(role, "?") for role in schema.role_names}

    own = [(one, [*map(cells, one["rows"])] or [{"status": "none"}]) for one in documents]
    return pd.DataFrame([{"id": one["id"], "text": one["text"], **row} for one, rows in own for row in rows])


def by_doubt(documents: list[Any], schema: EventSchema, model: str) -> list[Any]:
    table = event_table(documents, schema, model=model, merge="document", order="doubt")
    by_id = {document["id"]: document for document in documents}
    return [by_id[name] for name in table["evidence_document"].dropna().unique()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--models", nargs="+", default=["rival", "starter", "fast"])
    parser.add_argument("--teach", nargs="+", type=int, default=[0], metavar="N")
    parser.add_argument("--by-doubt", action="store_true")
    parser.add_argument("--documents", type=int, help="score only the first of the dev documents")
    args = parser.parse_args()
    print("| Set | Model | Taught | Seconds to teach | Precision | Recall | F1 | Seconds |\n|---|---|" + "--:|" * 6)
    for name in args.sets:
        schema = load_schema(Path(__file__).with_name("coded") / f"{name}.yaml")
        for model, count in ((model, count) for model in args.models for count in args.teach):
            training = load_coded(name, "train") if count else []
            training = by_doubt(training, schema, model) if count and args.by_doubt else training
            with TemporaryDirectory() as taught:
                start = perf_counter()
                if count:
                    teach(as_table(training[:count], schema), schema, taught, model=model)
                teaching = perf_counter() - start
                dev = load_coded(name, "validation")[: args.documents]
                counts, seconds = measure(taught if count else model, schema, dev)
            scores = " | ".join(f"{100 * one:.1f}" for one in (counts.precision, counts.recall, counts.f1))
            print(f"| {name} | {model} | {count} | {teaching:.0f} | {scores} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
