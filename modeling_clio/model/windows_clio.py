"""Overlapping windows over a document's words."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Window(NamedTuple):
    """The words `start:stop`. Its core holds the words for which this window has the last say."""

    start: int
    stop: int
    core_start: int
    core_stop: int


def window_stop(piece_starts: Sequence[int], start: int, size: int) -> int:
    """Where the longest window from word `start` ends. `piece_starts[i]` counts the wordpieces ahead of word `i`."""
    return bisect_right(piece_starts, piece_starts[start] + size) - 1


def plan_windows(
    piece_starts: Sequence[int], size: int, overlap: int, is_break: Callable[[int], bool] | None = None
) -> list[Window]:
    """Windows of at most `size` wordpieces, sharing at most `overlap`, whose cores hold each word exactly once.

    A window and its core end ahead of the last word in reach that `is_break`. With no such word, the window is filled,
    and each shared word goes to the core in which it is more central.
    """
    word_count = len(piece_starts) - 1
    windows = []
    start = core_start = 0
    while core_start < word_count:
        stop = window_stop(piece_starts, start, size)
        if stop == word_count:
            windows.append(Window(start, stop, core_start, stop))
            break
        # A break within the overlap would leave the next window where this one starts.
        earliest = max(core_start, window_stop(piece_starts, start, overlap))
        cut = next(filter(is_break, range(stop, earliest, -1)), None) if is_break else None
        stop = cut or stop
        next_start = max(start + 1, bisect_left(piece_starts, piece_starts[stop] - overlap))
        core_stop = cut or (next_start + stop + 1) // 2
        if core_stop > core_start:
            windows.append(Window(start, stop, core_start, core_stop))
        start, core_start = next_start, max(core_start, core_stop)
    return windows


def plan_shifted_windows(piece_starts: Sequence[int], size: int, overlap: int, shift: float) -> list[Window]:
    """Windows for training: the cuts move back by `shift` (0 to 1) of a step, and the outer two are filled up.

    Every window is then as full as the document allows, so a batch holds almost no padding. Each is its own core.
    No word may be longer than `size`.
    """
    total, step = piece_starts[-1], size - overlap
    last = max(total - size, 0)
    cuts = range(-int(shift * step), total - overlap if total > size else 1, step)
    starts = iter(dict.fromkeys(bisect_left(piece_starts, min(max(cut, 0), last)) for cut in cuts))
    windows, stop = [], 0
    while stop < len(piece_starts) - 1:
        # With little overlap, a word that straddles a cut would fall between two windows.
        start = min(next(starts, bisect_left(piece_starts, last)), stop)
        stop = window_stop(piece_starts, start, size)
        windows.append(Window(start, stop, start, stop))
    return windows


def batches_of(items: Iterable[Item], length: Callable[[Item], int], batch_tokens: int) -> Iterator[list[Item]]:
    """Those of like length, with at most `batch_tokens` wordpieces in a batch, padding included."""
    batch: list[Item] = []
    for item in sorted(items, key=length, reverse=True):
        if batch and ((len(batch) + 1) * length(batch[0]) > batch_tokens or length(item) < 0.8 * length(batch[0])):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
