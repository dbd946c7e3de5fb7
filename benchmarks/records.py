"""Scores records, status, dates and names on dev data: `python benchmarks/records.py DATA --ecb FOLDER`.

DATA holds `unseen/gvc*`, `coded/falls*`, `meantime/` and `wikievents/`. With `--saved`, the model's output is kept
in a folder and used again, and only the rules run afresh.
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from modeling_clio import merge_events, read_documents, score_documents, write_documents
from modeling_clio.dataset_scripts.ecb_reader import read_ecb
from modeling_clio.dataset_scripts.wikievents_reader import read_wikievents
from modeling_clio.values.completion import complete_mentions
from modeling_clio.values.names import NameFinder
from modeling_clio.values.vocabulary import ACTORS, FUNCTION_WORDS

Figures = dict[str, float]
ANY_EVENT = {"Event": {"description": "Anything that happens, is done or is said."}}


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.data = args, args.data
        self.pipeline = cache(self._load)

    def _load(self) -> Callable[..., Any]:
        from modeling_clio import load_pipeline

        return load_pipeline(self.args.model, backend=self.args.backend)

    def predict(self, name: str, gold: list[Any], **parameters: Any) -> list[Any]:
        saved = self.args.saved and self.args.saved / f"{name}.jsonl"
        if saved and saved.exists():
            documents = [_without_rules(document) for document in read_documents(saved)]
            return [document | {"events": complete_mentions(document, document["events"])} for document in documents]
        inputs = [_unlabelled(document, with_triggers="given" in parameters) for document in gold]
        found = self.pipeline()(inputs, **parameters)
        documents = [document | {"events": events} for document, events in zip(inputs, found, strict=True)]
        if saved:
            write_documents(documents, saved)
        return documents


def _unlabelled(document: Any, with_triggers: bool) -> Any:
    events = [{"type": one["type"], "trigger": one["trigger"], "arguments": []} for one in document["events"]]
    fields = {name: document[name] for name in ("id", "text", "date") if name in document}
    return fields | {"events": events if with_triggers else []}


def _without_rules(document: Any) -> Any:
    for event in document["events"]:
        event.get("time", {}).pop("value", None)
        for argument in event["arguments"]:
            argument.pop("name", None)
            argument.pop("number", None)
    return document


def _only(scores: Figures, *prefixes: str) -> Figures:
    return {name: 100 * value for name, value in scores.items() if name.startswith(prefixes)}


def gold_mentions(bench: Bench) -> Iterator[tuple[str, Figures]]:
    corpora: dict[str, list[Any]] = {"GVC": list(read_documents(bench.data / "unseen/gvc_dev.jsonl.gz"))}
    for name, whole in (("ECB+, checked sentences", False), ("ECB+, whole articles", True)) if bench.args.ecb else ():
        corpora[name] = list(read_ecb(bench.args.ecb, "validation", whole=whole))
    for name, gold in corpora.items():
        scores = score_documents(gold, [_unlabelled(document, with_triggers=True) for document in gold])
        yield f"{name}, gold triggers and no model", _only(scores, "b3")


def gvc(bench: Bench) -> Iterator[tuple[str, Figures]]:
    gold = list(read_documents(bench.data / "unseen/gvc_dev.jsonl.gz"))
    found = bench.predict("gvc", gold, schema=bench.data / "unseen/gvc.schema.json")
    rows = len(merge_events(found))
    real = len({event["record"] for document in gold for event in document["events"]})
    yield "GVC, text only", _only(score_documents(gold, found), "b3") | {"rows": rows, "real_events": real}


def falls(bench: Bench) -> Iterator[tuple[str, Figures]]:
    """Each report is of another accident, so none should share a row."""
    with gzip.open(bench.data / "coded/falls_dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        reports = [json.loads(line) | {"events": []} for line in lines]
    records = merge_events(bench.predict("falls", reports, schema=bench.data / "coded/falls.schema.json"))
    rows = [{mention["document"] for mention in record["mentions"]} for record in records]
    sharing = {name for row in rows if len(row) > 1 for name in row}
    yield "Falls, text only", {"reports": len(reports), "rows": len(rows), "sharing_a_row": len(sharing)}


def ecb(bench: Bench) -> Iterator[tuple[str, Figures]]:
    if bench.args.ecb:
        gold = list(read_ecb(bench.args.ecb, "validation"))
        found = bench.predict("ecb", gold, schema=ANY_EVENT, given="triggers")
        yield "ECB+, checked sentences, triggers given", _only(score_documents(gold, found), "b3")


def meantime(bench: Bench) -> Iterator[tuple[str, Figures]]:
    from modeling_clio import load_documents

    gold = load_documents("meantime", "validation", data_dir=bench.data)
    found = bench.predict("meantime", gold, schema=ANY_EVENT, given="triggers")
    yield "MEANTIME, triggers given", _only(score_documents(gold, found), "status", "not_happened", "date")


def _wikievents(bench: Bench) -> list[Any]:
    folder = bench.data / "wikievents"
    return list(read_wikievents(folder / "dev.jsonl", coreference=folder / "coref/dev.jsonlines"))


def wikievents(bench: Bench) -> Iterator[tuple[str, Figures]]:
    """A participant is a type, a role and an entity. It is named if a value holds any of that entity's names."""
    gold, named, total = _wikievents(bench), 0, 0
    for document, prediction in zip(gold, bench.predict("wikievents", gold), strict=True):
        values = [
            (record["type"], role, value["text"])
            for record in merge_events([prediction])
            for role, own in record["roles"].items()
            for value in own
        ]
        for event_type, role, names in _named_participants(document):
            total += 1
            named += any(value[:2] == (event_type, role) and name in value[2] for value in values for name in names)
    yield "WikiEvents, text only", {"named_in_role": 100 * named / total, "participants": total}


def _named_participants(document: Any) -> set[tuple[str, str, frozenset[str]]]:
    clusters = {(span["start"], span["end"]): cluster for cluster in document["coreference"] for span in cluster}
    ordinary = {*re.findall(r"\b[a-z]+\b", document["text"]), *FUNCTION_WORDS, *ACTORS}
    participants = set()
    for event in document["events"]:
        for argument in event["arguments"]:
            texts = (span["text"] for span in clusters.get((argument["start"], argument["end"]), [argument]))
            if names := frozenset(text for text in texts if text[0].isupper() and text.lower() not in ordinary):
                participants.add((event["type"], argument["role"], names))
    return participants


def names(bench: Bench) -> Iterator[tuple[str, Figures]]:
    verdicts = []
    for document in _wikievents(bench):
        finder = NameFinder(document["text"])
        for cluster in document["coreference"]:
            for name in filter(None, (finder.name_of(span, []) for span in cluster)):
                verdicts.append(any(name["text"] in span["text"] for span in cluster))
    yield "Names on WikiEvents, gold spans", {"given": len(verdicts), "right": 100 * sum(verdicts) / len(verdicts)}


PARTS = {part.__name__: part for part in (gold_mentions, names, gvc, falls, ecb, meantime, wikievents)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--ecb", type=Path, metavar="FOLDER", help="the unpacked release of ECB+")
    parser.add_argument("--model", help="a folder or a Hub id (default: the starter)")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--saved", type=Path, metavar="FOLDER", help="keeps one model's output")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the first two need no model")
    bench = Bench(parser.parse_args())
    for part in bench.args.only:
        for title, figures in PARTS[part](bench):
            print(f"{title}: {json.dumps({name: round(value, 1) for name, value in figures.items()})}", flush=True)


if __name__ == "__main__":
    main()
