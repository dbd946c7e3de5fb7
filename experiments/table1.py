"""The paper's Table 1, Figure 5 and claims, on dev: `python -m experiments.table1 --scale cpu`.

After a stop, the same command goes on from its finished rows and its last checkpoint. Any other flag is one of
`clio train`, and applies to every row.
"""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from experiments.isotropy import compare_vectors
from experiments.results import curve_table, read_row, summary, write_row
from experiments.rows import CORPORA, SCALES, TITLES, TRIGGER_ROWS, commonest_types, row_flags, row_recipe
from experiments.tagger_training import fit_tagger
from experiments.variants import cut_at, first_window_ends
from modeling_clio.cli.main import run_guarded
from modeling_clio.cli.train import Progress
from modeling_clio.errors import ClioError
from modeling_clio.formats.files import atomic_output
from modeling_clio.model.documents_clio import Document
from modeling_clio.training.data import TrainingData, load_training_data
from modeling_clio.training.recipes import Recipe
from modeling_clio.training.run import run_recipe

logger = logging.getLogger("modeling_clio.experiments")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--scale", choices=SCALES, required=True, help="paper needs a GPU")
    parser.add_argument("--corpus", choices=CORPORA, default="wikievents")
    parser.add_argument("--rows", nargs="*", choices=TITLES, help="those to train (default: all)")
    parser.add_argument("--types", type=int, help="keeps only this many of the commonest event types")
    parser.add_argument("--output", type=Path, help="default: runs/table1/SCALE-CORPUS")
    args, further_flags = parser.parse_known_args(arguments)
    possible = [row for row in TITLES if args.corpus == "rams" or row not in TRIGGER_ROWS]
    args.rows = possible if args.rows is None else args.rows
    if others := [row for row in args.rows if row not in possible]:
        raise ClioError(f"the row {others[0]} needs given triggers, and so --corpus rams")
    folder = args.output or Path("runs/table1", f"{args.scale}-{args.corpus}")
    flags = {row: row_flags(row, args.corpus, args.scale, further_flags) for row in TITLES}
    shared = row_recipe("clio", args.corpus, flags["clio"], folder)
    data = load_training_data(shared.data, shared.training.seed)
    if args.types is not None:
        data = commonest_types(data, args.types)
        if not data.dev:
            raise ClioError(f"no dev document has only events of the {args.types} commonest types; raise --types")
    logger.info("%d training and %d dev documents.", len(data.train), len(data.dev))

    if args.rows:
        _keep_to_one_setting(folder, {"corpus": args.corpus, "types": args.types, "flags": flags["clio"]})
    for row in args.rows:
        if (folder / f"{row}.json").is_file():
            logger.info("%s is finished.", TITLES[row])
            continue
        logger.info("Training %s.", TITLES[row])
        _train_row(row, row_recipe(row, args.corpus, flags[row], folder / row), data, folder)

    def stored(ending: str) -> dict[str, Path]:
        return {row: path for row in TITLES if (path := folder / f"{row}{ending}").is_file()}

    rows = {row: read_row(path, data.dev) for row, path in stored(".json").items()}
    ends = _kept(folder / "first-window.json", lambda: first_window_ends(shared, data))
    variants = {
        "Gold types": {row: read_row(path, data.dev) for row, path in stored("-gold-types.json").items()},
        "First window": {row: cut_at(comparison, ends) for row, comparison in rows.items()},
    }
    cosines = _kept(folder / "cosines.json", lambda: _cosines(folder, data.dev)) if {"clio", "no-cl"} <= {*rows} else {}
    curves = {row: json.loads(path.read_bytes()) for row, path in stored("-curve.json").items()}
    text = f"{summary(rows, cosines, variants)}\n{curve_table(curves)}"
    with atomic_output(folder / "summary.md") as file:
        file.write(text)
    print(text, end="")


def _train_row(row: str, recipe: Recipe, data: TrainingData, folder: Path) -> None:
    progress = [] if recipe.training.disable_tqdm else [Progress()]
    if row.startswith("crf"):
        tagger = fit_tagger(recipe, data, progress, marks=row == "crf")
        found, history = tagger.dev_predictions, tagger.state.log_history
        with_gold_types = tagger.predict(data.dev, gold_types=True)
    else:
        trainer = run_recipe(recipe, progress, data)
        found, history = trainer.dev_predictions, trainer.state.log_history
        # The paper's model takes only the types from given triggers. A per-trigger one would gain their places too.
        trainer.settings.given = "triggers"
        with_gold_types = [] if trainer.model.finds_triggers else trainer.predict(data.dev)
    if with_gold_types:
        write_row(folder / f"{row}-gold-types.json", with_gold_types)
    curve: dict[str, float] = {}
    for log in history:
        if "eval_eae_f1" in log:  # The best checkpoint is scored again at the end, under the last epoch's number.
            curve.setdefault(f"{round(log['epoch'], 1):g}", round(100 * log["eval_eae_f1"], 1))
    _write_json(folder / f"{row}-curve.json", curve)
    write_row(folder / f"{row}.json", found)  # Last, since it marks the row as finished.


def _keep_to_one_setting(folder: Path, setting: dict[str, object]) -> None:
    """Rows that were trained in different ways must not meet in one table."""
    path = folder / "setting.json"
    if {"types": None} | _kept(path, lambda: setting) != setting:
        raise ClioError(f"{folder} holds a run with the other settings of {path.name}; choose another --output")


def _cosines(folder: Path, dev: list[Document]) -> dict[str, list[float]]:
    cosines = compare_vectors({"With CL": folder / "clio", "Without CL": folder / "no-cl"}, dev, folder / "figure5.png")
    return {title: [round(value, 5) for value in own] for title, own in cosines.items()}


def _kept(path: Path, compute: Callable[[], object]) -> Any:
    """Computed once, so that the tables can be made again with no model at hand."""
    if not path.is_file():
        _write_json(path, compute())
    return json.loads(path.read_bytes())


def _write_json(path: Path, content: object) -> None:
    with atomic_output(path) as file:
        file.write(json.dumps(content) + "\n")


if __name__ == "__main__":
    sys.exit(run_guarded(main))
