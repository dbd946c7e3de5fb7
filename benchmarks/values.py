"""Scores the rules for numbers and dates: `python benchmarks/values.py FILE`.

Each line of FILE is a document with one mention and `expected`: the number of its argument, or the ranges of days that
are right for its time. A date is right if it holds one of these ranges or lies within one.
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from modeling_clio.values.completion import complete_mentions


def is_right(value: Any, expected: Any) -> bool:
    if not isinstance(expected, list):
        return math.isclose(value, expected, rel_tol=1e-6)
    period, day = pd.Period(value), pd.Timedelta(days=1)
    first, after = period.start_time, (period + 1).start_time
    # A range ends on its last day or on the one after, so its end has a day's leeway.
    return any(
        (first <= start and end <= after and start < after) or (start <= first and after <= end + day)
        for start, end in (map(pd.Timestamp, days) for days in expected)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    counts: dict[str, Counter[str]] = {"numbers": Counter(), "dates": Counter()}
    for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        [event] = complete_mentions(case, case["events"])
        value = event["time"]["value"] if "time" in event else event["arguments"][0].get("number")
        verdict = "none" if value is None else "right" if is_right(value, case["expected"]) else "wrong"
        counts["dates" if "time" in event else "numbers"][verdict] += 1
    for name, own in counts.items():
        given = own["right"] + own["wrong"]
        print(
            f"{name}: {own['right']} of {own.total()} cases right ({own['right'] / (own.total() or 1):.0%}), "
            f"{own['wrong']} of {given} values wrong ({own['wrong'] / (given or 1):.1%})"
        )


if __name__ == "__main__":
    main()
