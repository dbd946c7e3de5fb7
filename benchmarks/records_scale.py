"""How merging grows with the number of mentions: `python benchmarks/records_scale.py`.

The articles are made up. Each story has its own firm, town and words beside common ones, and from 1 to 200 articles of
about 250 words and 8 mentions. Each size runs in a fresh process. Time is CPU time, and memory includes the documents.
"""

import argparse
import resource
import time
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate
from multiprocessing import get_context
from random import Random
from typing import Any

from modeling_clio import merge_events
from modeling_clio.evaluation.record_scores import b_cubed
from modeling_clio.model.documents_clio import span_of

_TRIGGERS = {"Layoff": ("cut", "shed", "dismissed"), "Strike": ("halted", "stopped"), "Closure": ("closed", "shut")}
_MENTIONS_PER_ARTICLE = 8


def articles(mention_count: int) -> Iterator[dict[str, Any]]:
    random = Random(0)

    def word() -> str:
        return "".join(random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4))

    common = [word() for _ in range(20_000)]
    frequencies = list(accumulate(1 / rank for rank in range(10, len(common) + 10)))
    left = 0
    for number in range(mention_count // _MENTIONS_PER_ARTICLE):
        if not left:
            left, own = min(int(random.paretovariate(1.0)), 200), random.sample(common, 40)
            firm, town, count = word().title(), word().title(), random.randrange(20, 5000)
            day = date(2020, 1, 1) + timedelta(random.randrange(1500))
        left -= 1
        text, events = "", []
        for _ in range(_MENTIONS_PER_ARTICLE):
            kind = random.choice(list(_TRIGGERS))
            parts = {"Company": f"{firm} Steel", "trigger": random.choice(_TRIGGERS[kind]), "Jobs": f"{count} jobs"}
            parts |= {"Place": f"in {town}", "time": "yesterday"}
            event: dict[str, Any] = {"type": kind, "arguments": [], "record": f"{firm}/{kind}"}
            for name, words in parts.items():
                if name == "trigger" or random.random() < 0.5:
                    text += f"{words} "
                    span = span_of(text, len(text) - len(words) - 1, len(text) - 1)
                    if name.islower():
                        event[name] = span
                    else:
                        event["arguments"].append({"role": name, **span})
            text += " ".join(random.choices(common, cum_weights=frequencies, k=20) + random.sample(own, 5)) + ".\n\n"
            events.append(event)
        yield {"id": str(number), "date": day.isoformat(), "text": text, "events": events}


def measure(mention_count: int) -> str:
    documents = list(articles(mention_count))
    merge_events(documents[:2])  # so that imports are not timed
    start = time.process_time()
    records = merge_events(documents)
    seconds, megabytes = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    gold = {(one["id"], event["trigger"]["start"]): event["record"] for one in documents for event in one["events"]}
    labels = [(gold[one["document"], one["start"]], record["id"]) for record in records for one in record["mentions"]]
    score = 100 * b_cubed(labels)["b3_f1"]
    return f"{len(labels):,} mentions, {len(records):,} records, B³ {score:.1f}: {seconds:.1f} s, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000], help="numbers of mentions")
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for line in pool.imap(measure, parser.parse_args().sizes):
            print(line, flush=True)


if __name__ == "__main__":
    main()
