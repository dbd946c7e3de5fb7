"""The reader on the model-labelled dev tables, of types that training never saw: `python benchmarks/cells.py`.

It is given each row's mentions. `--fit` also prints the `reader_calibration` under which the scores are likeliest.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from modeling_clio import load_pipeline
from modeling_clio.dataset_scripts.real_text import load_labelled_tables
from modeling_clio.model.cells_clio import Calibration, Candidate, candidates_of, settle, shared, weigh
from modeling_clio.model.passages_clio import Words
from modeling_clio.model.questions_clio import WHEN, Question
from modeling_clio.model.reader_clio import ANY_EVENT
from modeling_clio.model.schema_clio import EventSchema, Role
from modeling_clio.training.reader_examples import places_of

_NEARLY = 0.5  # of their words that a value must share with the labelled one

Row = dict[Role, "Cell"]


class Cell(NamedTuple):
    candidates: list[Candidate]
    labelled: list[list[Words]]

    def is_right(self, value: Candidate) -> bool:
        return any(shared(value.words, words) >= _NEARLY for places in self.labelled for words in places)


def rows_of(document: Any, extract: Any, reader: Any) -> Iterator[Row]:
    """Without the roles that have choices."""
    text = extract.processor.encode(document["text"])
    for table in document["tables"]:
        (kind,) = EventSchema.from_dict(table["schema"]).types
        passages = reader.passages_of(text, kind)
        for row in table["rows"]:
            mentions = [text.words_of({"text": "", "start": start, "end": end}) for start, end in row["mentions"]]
            yield {
                role: Cell(
                    candidates_of(reader.ask([Question(kind, role, one) for one in passages.around(mentions)]), text),
                    [places_of(text, span) for span in row["cells"].get(role.name, ())],
                )
                for role in kind.roles
                if not role.choices and role.name not in row.get("unknown", ())
            }


def shares(rows: list[Row], calibration: Calibration) -> tuple[float, float, float]:
    """Of the cells that are not stated, those left empty. Of the stated ones, those whose first value is right. F1."""
    silent, right, filled = [], [], 0
    for row in rows:
        for role, own in settle({role: weigh(row[role].candidates, role, calibration) for role in row}).items():
            values = [one for one in own if one.stands]
            filled += bool(values)
            if row[role].labelled:
                right.append(bool(values) and row[role].is_right(values[0]))
            else:
                silent.append(not values)
    return float(np.mean(silent)), float(np.mean(right)), 2 * sum(right) / (filled + len(right))


def realities(found: list[tuple[float, float, bool]], calibration: Calibration) -> np.ndarray:
    return np.array([(calibration.reality(odds, score), is_real) for odds, score, is_real in found])


def scores_of(rows: list[Row], calibration: Calibration) -> np.ndarray:
    """[values, 2]: the chance of each cell's two likeliest values, and whether each is right."""
    cells = [(cell, weigh(cell.candidates, role, calibration)) for row in rows for role, cell in row.items()]
    return np.array([(one.score, cell.is_right(one)) for cell, own in cells for one in own[:2]])


def mentions_of(document: Any, extract: Any, reader: Any) -> Iterator[tuple[float, float, bool]]:
    """Of each mention that is found: the reader's log odds, its own score, and whether it is a labelled one."""
    text = extract.processor.encode(document["text"])
    for table in (table for table in document["tables"] if "none" in table):
        (kind,), seen = EventSchema.from_dict(table["schema"]).types, {}
        passages = reader.passages_of(text, kind)
        labelled = [span for row in table["rows"] for span in row["mentions"]]
        for event in extract(document["text"], schema=table["schema"], cells=False):
            trigger, words = event["trigger"], text.words_of(event["trigger"])
            if words[0] not in seen:
                seen = reader.ask([Question(kind, WHEN, passages.around([words])[0])])[0].by_word()
            is_real = any(start <= trigger["end"] + 1 and trigger["start"] <= end + 1 for start, end in labelled)
            yield seen[words[0]][ANY_EVENT], event["score"], is_real


def fitted(start: Calibration, names: tuple[str, ...], judge: Callable[[Calibration], np.ndarray]) -> Calibration:
    """`judge` gives chances, and whether each came true."""

    def with_numbers(numbers: np.ndarray) -> Calibration:
        return replace(start, **dict(zip(names, numbers.round(2).tolist(), strict=True)))

    def surprise(numbers: np.ndarray) -> float:
        chances, right = judge(with_numbers(numbers)).T
        return -float(np.log(np.where(right, chances, 1 - chances).clip(1e-6)).mean())

    return with_numbers(minimize(surprise, [0.7] * len(names), method="Powell", options={"xtol": 0.02, "ftol": 1e-3}).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["starter"])
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="read only every Nth document")
    parser.add_argument("--fit", action="store_true")
    args = parser.parse_args()
    for model in args.models:
        extract = load_pipeline(model, backend=args.backend)
        reader, documents = extract.row_reader(), load_labelled_tables("validation")[:: args.every]
        rows = [row for document in documents for row in rows_of(document, extract, reader)]
        calibration = reader.calibration
        if args.fit:
            found = [one for document in documents for one in mentions_of(document, extract, reader)]
            calibration = fitted(calibration, ("slope", "shift", "rivalry"), partial(scores_of, rows))
            calibration = fitted(
                calibration, ("reader_weight", "trigger_weight", "event_shift"), partial(realities, found)
            )
        silent, right, f1 = shares(rows, calibration)
        print(f"{model}: F1 {100 * f1:.1f} on {sum(map(len, rows))} cells")
        print(f"  not stated and empty {silent:.1%}; stated and right {right:.1%}")
        chances, are_right = scores_of(rows, calibration).T
        for low in np.arange(0, 1, 0.2):
            own = are_right[(low < chances) & (chances <= low + 0.2)]
            print(f"  scores from {low:.1f}: {len(own)} values, {own.sum() / max(len(own), 1):.0%} right")
        if args.fit:
            print(f"  {calibration}")


if __name__ == "__main__":
    main()
