"""A finished row as a file of offsets, with no corpus text, and the tables that follow from such files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from experiments.claims import claims
from experiments.rows import TITLES
from experiments.variants import without_types
from modeling_clio.evaluation.bootstrap import Interval, interval, resampled_f1
from modeling_clio.evaluation.scores import Comparison
from modeling_clio.formats.files import atomic_output
from modeling_clio.formats.outputs.markdown import markdown_table
from modeling_clio.model.documents_clio import Document, Event, Span, span_of


def write_row(path: Path, predictions: list[Document]) -> None:
    """Each event is [type, trigger offsets or null, [[role, start, end], ...]]."""

    def offsets(span: Span) -> list[int]:
        return [span["start"], span["end"]]

    events = {
        document["id"]: [
            [e["type"], e["trigger"] and offsets(e["trigger"]), [[a["role"], *offsets(a)] for a in e["arguments"]]]
            for e in document["events"]
        ]
        for document in predictions
    }
    with atomic_output(path) as file:
        file.write(json.dumps(events, separators=(",", ":")) + "\n")


def read_row(path: Path, gold: list[Document]) -> Comparison:
    """The row's predictions beside the gold that has their text."""
    stored = json.loads(path.read_bytes())

    def event(text: str, name: str, trigger: list[int] | None, arguments: list[Any]) -> Event:
        return {
            "type": name,
            "trigger": span_of(text, *trigger) if trigger else None,
            "arguments": [{"role": role, **span_of(text, start, end)} for role, start, end in arguments],
        }

    found: list[Document] = [{**d, "events": [event(d["text"], *e) for e in stored[d["id"]]]} for d in gold]
    return Comparison(gold, found)


def summary(
    rows: Mapping[str, Comparison],
    cosines: Mapping[str, list[float]],
    variants: Mapping[str, Mapping[str, Comparison]] | None = None,
) -> str:
    """Table 1, EAE-F1 under each of the `variants` and the claims, as Markdown, in points with 95% intervals."""
    variants = {"Role and span alone": {row: without_types(one) for row, one in rows.items()}, **(variants or {})}
    scores = []
    for row, comparison in rows.items():
        ed, eae = comparison.total("ed"), comparison.total("eae")
        cells = [f"{100 * fraction:.1f}" for fraction in (ed.f1, eae.precision, eae.recall)]
        others = [f"{100 * own[row].total('eae').f1:.1f}" if row in own else "" for own in variants.values()]
        scores.append([TITLES[row], *cells, _shown(_eae(comparison)), *others])
    table = markdown_table(["Row", "ED-F1", "EAE-P", "EAE-R", "EAE-F1", *variants], scores)
    verdicts = [
        [one.name, _shown(one.difference, "+"), str(one.documents), one.verdict] for one in claims(rows, cosines)
    ]
    return f"{table}\n{markdown_table(['Claim', 'Difference', 'Documents', 'Verdict'], verdicts)}"


def curve_table(curves: Mapping[str, Mapping[str, float]]) -> str:
    """Each row's dev EAE-F1 by epoch, which shows whether it had stopped improving."""
    epochs = sorted({epoch for curve in curves.values() for epoch in curve}, key=float)
    lines = [[TITLES[row], *(str(curve.get(epoch, "")) for epoch in epochs)] for row, curve in curves.items()]
    return markdown_table(["EAE-F1 after epoch", *epochs], lines)


def _eae(comparison: Comparison) -> Interval:
    return interval(resampled_f1(comparison.by_document("eae").values()))


def _shown(figure: Interval, sign: str = "") -> str:
    return "{:{sign}.1f} ({:{sign}.1f} to {:{sign}.1f})".format(*(100 * part for part in figure), sign=sign)
