"""Events as the flat spans of the `token-classification` task, which is the Hub's nearest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .documents_clio import Event


def token_spans(text: str, events: list[Event]) -> list[dict[str, Any]]:
    """Triggers by their type and values by their role.

    Such spans cannot overlap, so nested ones are cut into pieces, and a piece carries every label that covers it.
    """
    opening = defaultdict(list)
    for event in events:
        for label, score, span in _marks(event):
            opening[span["start"]].append((label, score, span["end"]))
    edges = sorted({*opening, *(end for marks in opening.values() for _, _, end in marks)})

    spans = []
    covering: list[tuple[str, float, int]] = []
    for start, end in pairwise(edges):
        covering = [mark for mark in covering if mark[2] > start] + opening[start]
        if covering and (word := text[start:end].strip()):
            start = end - len(text[start:end].lstrip())
            label = ", ".join(sorted({label for label, _, _ in covering}))
            score = max(score for _, score, _ in covering)
            spans.append(
                {"entity_group": label, "score": score, "word": word, "start": start, "end": start + len(word)}
            )
    return spans


def _marks(event: Any) -> Iterator[tuple[str, float, Any]]:
    """Where the reader ran, it has the last word: on the values, and on whether this is an event at all."""
    if "read_as" not in event:
        yield from ((one["role"], one["score"], one) for one in event["arguments"])
    elif "record" not in event:
        return
    for cell in event.get("row", {}).get("cells", ()):
        yield from ((cell["role"], value["score"], value) for value in cell["values"])
    if event["trigger"]:
        yield event["type"], event["score"], event["trigger"]
