"""Teach a model from a spreadsheet of rows that people coded or corrected."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .extract import add_input_arguments, input_options
from .terminal import counted

if TYPE_CHECKING:
    from ..teaching import Lesson

_MOST_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", help="a CSV file or a workbook, with a column for each role")
    add("--schema", required=True, metavar="FILE", help="the events that the table holds")
    add("--output", "-o", required=True, metavar="MODEL", help="the folder for the taught model")
    add("--documents", nargs="+", metavar="INPUT", help="the files that the table names, unless it has a text column")
    add("--model", metavar="START", help="the model to teach (default: the starter)")
    add("--backend", choices=("auto", "torch", "onnx"), default="auto", help="auto is the fastest one installed")
    add("--device", metavar="D", help="cpu, cuda, cuda:1, mps (default: a GPU if there is one)")
    add("--list-missing", action="store_true", help=f"list all values that were not found, not {_MOST_LISTED} a column")
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..teaching import teach
    from ..teaching.course import documents_in

    lesson = teach(
        args.table,
        args.schema,
        args.output,
        documents=args.documents and documents_in(args.documents, input_options(args)),
        model=args.model,
        backend=args.backend,
        device=args.device,
        encoding=args.encoding,
    )
    print("\n".join(_report(lesson, None if args.list_missing else _MOST_LISTED)))
    print(f"\nWrote {args.output}. Use it with: clio table FILES --model {args.output}")


def _report(lesson: "Lesson", most: int | None) -> Iterator[str]:
    is_one_type = len({column.type for column in lesson.columns}) == 1
    names = [column.role if is_one_type else f"{column.type}: {column.role}" for column in lesson.columns]
    width = max(map(len, [*names, "All cells"]))
    yield f"Scores are F1 on rows that were held back, of {counted(lesson.documents, 'document')}.\n"
    yield f"{'':{width}}  {'Found':>11}  Before  After"
    for name, one in zip(names, lesson.columns, strict=True):
        scores = "" if one.before is None else f"{one.before:6.1f} {one.after:6.1f}"
        outcome = "learned" if one.kept else "left as it was"
        yield f"{name:{width}}  {f'{one.found} of {one.values}':>11}  {scores:13}  {outcome}"
    yield f"{'All cells':{width}}  {'':11}  {lesson.before:6.1f} {lesson.after:6.1f}"
    for name in lesson.learned_rows:
        yield f"\nIt also learned which events count as {name}."
    for name, one in zip(names, lesson.columns, strict=True):
        if one.wants_choices:
            yield f"\n{name} has few values, and the texts seldom quote them. List them as its `choices` in the schema."
        if one.missing:
            yield f"\n{name}: nothing was learned from these values, which were not found"
            yield from (f"  {where}: {value!r}" for where, value in one.missing[:most])
            if more := len(one.missing[most:]) if most else 0:
                yield f"  and {more} more, which --list-missing shows"
