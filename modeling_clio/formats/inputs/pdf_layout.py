"""From the pieces of text on a PDF's pages to what a person reads: column by column, without heads and page numbers."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

_PAGE_NUMBER = re.compile(r"[-–—\[( ]*((page|p\.) ?)?(\d{1,3}|[ivx]{1,5})( ?(of|/) ?\d+)?[-–—\]) ]*", re.IGNORECASE)
_MOST_HEAD_LINES = 3
# A table's cells are mostly shorter, and are read row by row.
_PROSE_WORDS = 3


@dataclass
class Piece:
    """Words on one line with no wide gap between them. `baseline` grows up the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    in_margin: bool = False

    def shares_line(self, other: "Piece") -> bool:
        return abs(self.baseline - other.baseline) < 0.6 * max(self.size, other.size)

    def overlaps(self, other: "Piece") -> bool:
        return self.left < other.right and other.left < self.right


def page_texts(pages: list[list[Piece]]) -> list[str]:
    edges = [_edges(page) for page in pages]
    counts = Counter(
        form for number, own in enumerate(edges) for form in {form for piece in own for form in _forms(piece, number)}
    )
    bodies = []
    for number, (page, own) in enumerate(zip(pages, edges, strict=True)):
        heads = [piece for piece in own if any(counts[form] > 1 for form in _forms(piece, number))]
        heads += [piece for piece in own if _is_page_number(piece, own)]
        bodies.append([piece for piece in page if not any(piece is head for head in heads)])
    return [_text(_in_reading_order(body)) for body in (bodies if any(bodies) else pages)]


def _edges(page: list[Piece]) -> list[Piece]:
    """The few lines that stand apart at the top and at the bottom."""
    found: list[Piece] = []
    for downwards in (True, False):
        ordered = sorted(page, key=lambda piece: piece.baseline, reverse=downwards)
        gaps = (abs(one.baseline - other.baseline) > 1.7 * one.size for one, other in pairwise(ordered))
        group = ordered[: next((place for place, is_gap in enumerate(gaps, 1) if is_gap), len(ordered))]
        if len({round(piece.baseline) for piece in group}) <= _MOST_HEAD_LINES:
            found += [piece for piece in group if piece.in_margin]
    return found


def _forms(piece: Piece, page: int) -> list[tuple[object, ...]]:
    """What a running head has in common with itself on other pages. One of its numbers may count along."""
    text, height = piece.text, round(piece.baseline / 4)
    numbers = re.finditer(r"(?<!\d)\d{1,4}(?!\d)", text)
    return [(height, text), *((height, text[: one.start()], int(one[0]) - page, text[one.end() :]) for one in numbers)]


def _is_page_number(piece: Piece, edges: list[Piece]) -> bool:
    """A figure close beside its label is a table's last row."""
    beside = (other for other in edges if other is not piece and other.shares_line(piece))
    return bool(_PAGE_NUMBER.fullmatch(piece.text)) and not (piece.text.isdigit() and any(beside))


def _in_reading_order(pieces: list[Piece]) -> list[Piece]:
    """Most programs draw text in its order. Some draw straight across the columns, or the last column first."""
    gutters = _gutters(pieces)
    lines: list[Piece] = []
    for piece in pieces:
        opens_column = any(-piece.size < piece.left - gutter < 4 * piece.size for gutter in gutters)
        if lines and lines[-1].shares_line(piece) and piece.left > lines[-1].left and not opens_column:
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {piece.text}", right=piece.right)
        else:
            lines.append(piece)
    if not gutters:
        return lines

    def crossed(line: Piece) -> list[int]:
        return [gutter for gutter in gutters if line.left + line.size < gutter < line.right]

    columns: list[list[Piece]] = []
    for line in lines:
        above = (one for one in reversed(columns) if 0 < one[-1].baseline - line.baseline < 4 * line.size)
        if column := next((one for one in above if one[-1].overlaps(line) and crossed(one[-1]) == crossed(line)), None):
            column.append(line)
        else:
            beside = (line.right < one[0].left and abs(line.baseline - one[0].baseline) < line.size for one in columns)
            columns.insert(next((place for place, is_so in enumerate(beside) if is_so), len(columns)), [line])
    return [line for column in columns for line in column]


def _gutters(pieces: list[Piece]) -> list[int]:
    """Where a later column starts: lines of prose begin there with others to their left, and a sentence runs on."""
    prose = [piece for piece in pieces if len(piece.text.split()) >= _PROSE_WORDS]
    starts: dict[int, list[Piece]] = {}
    for piece in prose:
        starts.setdefault(round(piece.left), []).append(piece)

    def runs_on(lines: list[Piece]) -> bool:
        pairs = pairwise(sorted(lines, key=lambda piece: -piece.baseline))
        return any(one.text[-1] not in ".!?" and other.text[0].islower() for one, other in pairs)

    def stand_beside(first: list[Piece], second: list[Piece]) -> bool:
        return any(a.right < b.left and abs(a.baseline - b.baseline) < a.size for a in first for b in second)

    flowing = {left: lines for left, lines in starts.items() if runs_on(lines)}
    return [
        left
        for left, lines in starts.items()
        if len(lines) > 1 and any(other < left and stand_beside(own, lines) for other, own in flowing.items())
    ]


def _text(lines: list[Piece]) -> str:
    """An empty line where the page has a wider step than its usual one, unless the sentence plainly goes on."""
    steps = [one.baseline - other.baseline for one, other in pairwise(lines)]
    usual = median_low([step for step in steps if step > 0] or [0])
    parts = [line.text for line in lines[:1]]
    for step, line in zip(steps, lines[1:], strict=True):
        is_apart = step > min(1.4 * usual, 3 * line.size) and not line.text[0].islower()
        parts += ["\n\n" if is_apart else "\n", line.text]
    return "".join(parts)
