"""Documents from marked text, such as `[Company Norvik] [*Layoff cut] [Jobs 30 jobs] [time on Monday]`.

A line holds one mention at most. `[*Layoff:negated cut]` gives it a status, and `[Victim>Ada_Moss she]` a name.
"""

import re

from modeling_clio.model.documents_clio import span_of

_MARK = re.compile(r"\[(\S+) ([^]]+)]")


def article(name, *lines, **fields):
    text, events = " ".join(_MARK.sub(r"\2", line) for line in lines), []
    position = 0
    for line in lines:
        event = {"arguments": []}
        for mark in _MARK.finditer(line):
            start = position + len(_MARK.sub(r"\2", line[: mark.start()]))
            span = span_of(text, start, start + len(mark[2]))
            if mark[1].startswith("*"):
                kind, _, status = mark[1][1:].partition(":")
                event |= {"type": kind, "trigger": span} | {"status": status or "happened"}
            elif mark[1] == "time":
                event["time"] = span
            else:
                role, _, full = mark[1].partition(">")
                at = text.find(full.replace("_", " "))
                event["arguments"].append(
                    {"role": role, **span} | ({"name": span_of(text, at, at + len(full))} if full else {})
                )
        events += [event] if "type" in event else []
        position += len(_MARK.sub(r"\2", line)) + 1
    return {"id": name, "text": text, "events": events, **fields}


NORVIK = [
    article(
        "a",
        "[Company Norvik Steel] [*Layoff cut] [Jobs about 1,200 jobs] in [Place Gdansk] [time on Tuesday].",
        "The [*Layoff redundancies] follow a fall in orders for steel plate.",
        "[time In 2019] [Company the company] [*Layoff shed] [Jobs 300 posts] in [Place Leeds].",
        date="2024-03-06",
    ),
    article(
        "b",
        "Workers in Gdansk learned [time yesterday] that [Company Norvik] had [*Layoff laid off] [Jobs 1,200 staff].",
        "[Strikers Unions] [*Strike:possible will strike] [time on Friday] at the steel mill.",
        date="6 March 2024",
    ),
    article(
        "c",
        "[Jobs 900 jobs] [*Layoff went] at [Company Norvik Steel Ltd] in [Place Gdansk, Poland], as orders fell.",
        "[Company Norvik] denied that it had [*Layoff:negated dismissed] any managers.",
        date="2024-03-07",
    ),
]
