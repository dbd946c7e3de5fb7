"""The groups of documents and of arguments by which the paper, and `clio analyze`, split a score."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import permutations

from ..model.documents_clio import Document
from ..model.words_clio import find_words
from .scores import Comparison, Counts, Item, items

# The largest distance of each band, in words between a trigger and its argument.
_DISTANCE_BANDS = {"0": 0, "1-3": 3, "4-7": 7, "8-15": 15, "16-31": 31, "32+": float("inf")}


def has_nested_text(document: Document) -> bool:
    """Table 2: within one event type, an argument's text is a proper substring of that of one in another role."""
    text = document["text"]

    def is_inside(inner: tuple[int, int], outer: tuple[int, int]) -> bool:
        return inner[1] - inner[0] < outer[1] - outer[0] and text[slice(*inner)] in text[slice(*outer)]

    return _any_pair(document, is_inside)


def has_nested_spans(document: Document) -> bool:
    """The same, but the one argument's characters really lie inside the other's."""
    return _any_pair(document, lambda inner, outer: inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1])


def _any_pair(document: Document, is_inside: Callable[[tuple[int, int], tuple[int, int]], bool]) -> bool:
    by_type: dict[str, set[tuple[str, tuple[int, int]]]] = defaultdict(set)
    for event in document["events"]:
        by_type[event["type"]].update((one["role"], (one["start"], one["end"])) for one in event["arguments"])
    return any(
        inner_role != outer_role and is_inside(inner, outer)
        for arguments in by_type.values()
        for (inner_role, inner), (outer_role, outer) in permutations(arguments, 2)
    )


def type_count(document: Document) -> int:
    """Figure 4a's axis."""
    return len(items(document, "ed"))


def by_distance(comparison: Comparison) -> dict[str, Counts]:
    """`argument` items in bands of the words between them and their trigger. Empty if a side has no triggers."""
    word_starts = cache(lambda name: [start for start, _ in find_words(comparison.gold[name]["text"])])

    def band(item: Item) -> str:
        first, second = sorted(span for span in (item.trigger, item.span) if span)
        starts = word_starts(item.document)
        between = max(bisect_right(starts, second[0]) - 1 - bisect_left(starts, first[1]), 0)
        return next(name for name, largest in _DISTANCE_BANDS.items() if between <= largest)

    if not comparison.has_triggers:
        return {}
    counts = comparison.counts("argument", band)
    return {name: counts[name] for name in _DISTANCE_BANDS}
