"""A finished row's events in texts without labels, as offsets: `python -m experiments.predict RUN/ROW TEXTS OUTPUT`.

The row keeps the checkpoint and the thresholds that dev chose.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from experiments.results import write_row
from experiments.rows import row_recipe
from experiments.tagger_training import load_tagger
from modeling_clio import load_pipeline
from modeling_clio.cli.main import run_guarded
from modeling_clio.errors import ClioError
from modeling_clio.formats.files import refuse_overwrite
from modeling_clio.formats.jsonl import read_documents
from modeling_clio.model.documents_clio import Document
from modeling_clio.training.data import load_training_data


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("row", type=Path, help="such as runs/table1/paper-cpu-wikievents/clio")
    parser.add_argument("texts", type=Path, help="JSON Lines, each with an id and a text")
    parser.add_argument("output", type=Path)
    args = parser.parse_args(arguments)
    refuse_overwrite(args.texts, args.output)
    if not (args.row.parent / f"{args.row.name}.json").is_file():
        raise ClioError(f"{args.row} is not a finished row of experiments.table1")
    documents: list[Document] = list(read_documents(args.texts, convert=lambda one: {**one, "events": []}))
    write_row(args.output, _predict(args.row, documents))


def _predict(row: Path, documents: list[Document]) -> list[Document]:
    setting = json.loads((row.parent / "setting.json").read_bytes())
    if setting["corpus"] != "wikievents" or setting["types"] is not None:
        raise ClioError("only a row that was trained on all the types of wikievents reads text alone")
    if row.name == "crf":
        recipe = row_recipe(row.name, setting["corpus"], setting["flags"], row)
        return load_tagger(recipe, load_training_data(recipe.data, recipe.training.seed)).predict(documents)
    events = load_pipeline(row, backend="torch")(documents)
    return [{**document, "events": found} for document, found in zip(documents, events, strict=True)]


if __name__ == "__main__":
    sys.exit(run_guarded(main))
