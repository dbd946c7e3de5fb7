"""What scraped text costs in F1 on WikiEvents dev: `python benchmarks/spellings.py`. The gold moves with the text."""

import argparse
import html
import re
from collections.abc import Callable
from itertools import accumulate

from modeling_clio import load_documents, load_pipeline, score_documents
from modeling_clio.evaluation.scores import MEASURES
from modeling_clio.model.documents_clio import Document, Event, Span, span_of

_LINE_WIDTH = 72


def _wrapped(text: str) -> list[str]:
    breaks = {match.end() - 1 for match in re.finditer(rf".{{1,{_LINE_WIDTH}}} ", text)}
    return ["\r\n" if place in breaks else character for place, character in enumerate(text)]


def _curly(text: str) -> list[str]:
    curls = {'"': "“”", "'": "‘’"}
    return [curls[c][before not in " (["] if c in curls else c for before, c in zip(f" {text}", text, strict=False)]


def _headline(text: str) -> list[str]:
    end = text.find(". ")
    return [character.upper() if place < end else character for place, character in enumerate(text)]


def _each(change: Callable[[str], str]) -> Callable[[str], list[str]]:
    return lambda text: list(map(change, text))


# What each character of a text becomes.
SPELLINGS: dict[str, Callable[[str], list[str]]] = {
    "As it is": list,
    "Hard-wrapped lines": _wrapped,
    "Non-breaking spaces": _each(lambda character: character.replace(" ", "\xa0")),
    "Curly quotes": _curly,
    "HTML entities": _each(lambda character: html.escape(character).encode("ascii", "xmlcharrefreplace").decode()),
    "First sentence in capitals": _headline,
    "All capitals": _each(str.upper),
    "All lower case": _each(str.lower),
}


def respell(document: Document, pieces: list[str]) -> Document:
    text, offsets = "".join(pieces), [0, *accumulate(map(len, pieces))]

    def moved(span: Span) -> Span:
        return span_of(text, offsets[span["start"]], offsets[span["end"]])

    events: list[Event] = [
        {
            "type": event["type"],
            "trigger": moved(event["trigger"]) if event["trigger"] else None,
            "arguments": [{"role": argument["role"], **moved(argument)} for argument in event["arguments"]],
        }
        for event in document["events"]
    ]
    return {"id": document["id"], "text": text, "events": events}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--backend", default="torch")
    args = parser.parse_args()
    documents, extract = load_documents("wikievents", "validation"), load_pipeline(args.model, backend=args.backend)

    print("| Spelling | ED | EAE | Trigger | Argument |\n|---|--:|--:|--:|--:|")
    for name, spell in SPELLINGS.items():
        gold = [respell(document, spell(document["text"])) for document in documents]
        found: list[Document] = [{**one, "events": events} for one, events in zip(gold, extract(gold), strict=True)]
        scores = score_documents(gold, found)
        cells = [name, *(f"{100 * scores[f'{measure}_f1']:.1f}" for measure in MEASURES)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
