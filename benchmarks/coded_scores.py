"""Cell F1 against the coded tables, whose values are often categories: "Fracture" for "a fractured ankle".

A right value has the coded number, or shares a word's first five letters with a coded form, in 12 words or less.
That is more lenient than `clio evaluate`. Rows pair off one to one, so a duplicate row and an extra value are wrong.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from modeling_clio.evaluation.counts import Counts
from modeling_clio.tables.finding import numbers_in

Row = Mapping[str, Sequence[Any]]

_LONGEST = 12
_SAY_NOTHING = {"and", "based", "for", "from", "not", "other", "product", "products", "spp", "the", "thereof"}
_SAY_NOTHING |= {"trades", "with", "workers"}


def _beginnings(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]{3,}", text.lower())) - _SAY_NOTHING
    return {word[:5].rstrip("s") for word in words}


def _is_right(value: Mapping[str, Any], form: str | float) -> bool:
    if len(value["text"].split()) > _LONGEST:
        return False
    if isinstance(form, str):
        return not _beginnings(form).isdisjoint(_beginnings(value["text"]))
    if value.get("number") is not None:
        return bool(value["number"] == form)
    return {word.number for word in numbers_in(value["text"])} == {form}


def _right_values(found: Row, coded: Row) -> int:
    right = 0
    for role, wanted in coded.items():
        used: set[int] = set()
        for value in found.get(role, ()):
            fitting = [at for at, forms in enumerate(wanted) if any(_is_right(value, form) for form in forms)]
            used.update([at for at in fitting if at not in used][:1])
        right += len(used)
    return right


def cell_counts(found: Sequence[Row], coded: Sequence[Row]) -> Counts:
    """Of one document. A role that its coded rows all lack is not judged."""
    pairs = {(own, its): _right_values(row, other) for own, row in enumerate(found) for its, other in enumerate(coded)}
    right = 0
    while pairs:
        best = max(pairs, key=lambda pair: (pairs[pair], pair))
        right += pairs[best]
        pairs = {pair: count for pair, count in pairs.items() if pair[0] != best[0] and pair[1] != best[1]}
    judged = {role for row in coded or found for role in row}
    given, wanted = (sum(len(row.get(role, ())) for row in rows for role in judged) for rows in (found, coded))
    return Counts(right, given, wanted)


def score_records(records: Iterable[Mapping[str, Any]], documents: Sequence[Mapping[str, Any]]) -> Counts:
    """A row that is marked as not having happened is left out."""
    rows: dict[str, list[Row]] = {document["id"]: [] for document in documents}
    for record in records:
        if record["status"] in ("happened", None):
            rows[record["mentions"][0]["document"]].append(record["roles"])
    return sum((cell_counts(rows[document["id"]], document["rows"]) for document in documents), Counts())
