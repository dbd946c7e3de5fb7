"""Events as a table for the terminal."""

import shutil
import sys

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ..formats.pages import page_of
from ..model.documents_clio import Argument, Document, Event
from .terminal import printable

_OPENING_CHARACTERS = 200
# In a pipe or a file there is no width to fit, and a row on one line can be searched.
_UNLIMITED_WIDTH = 10_000


def new_console() -> Console:
    columns, lines = shutil.get_terminal_size()
    return Console(width=columns if sys.stdout.isatty() else _UNLIMITED_WIDTH, height=lines)


def rendered(console: Console, *parts: RenderableType) -> str:
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    return "".join(line.rstrip(" ") + "\n" for line in capture.get().removesuffix("\n").split("\n"))


def render_table(document: Document) -> str:
    """The document's id and opening words, then one row per argument."""
    opening = " ".join(document["text"][:_OPENING_CHARACTERS].split())
    if len(document["text"]) > _OPENING_CHARACTERS:
        opening += " ..."
    heading = Text.assemble(plain_text(document["id"], "bold"), "  ", plain_text(opening, "dim"))
    return rendered(new_console(), heading, _table(document) if document["events"] else "No events.\n")


def _table(document: Document) -> Table:
    rows = [row for event in document["events"] for row in _rows(document, event)]
    optional = [heading for heading in ("Status", "Page") if any(row.get(heading) for row in rows)]
    headings = ["Event", "Trigger", "Event Score", *optional, "Role", "Argument", "Score"]
    table = Table(box=box.SIMPLE_HEAD)
    for heading in (heading.split()[-1] for heading in headings):
        # Rich would otherwise cut what does not fit.
        table.add_column(heading, overflow="fold", no_wrap=heading in ("Score", *optional))
    for row in rows:
        table.add_row(*map(row.get, headings))
    return table


def _rows(document: Document, event: Event) -> list[dict[str, Text]]:
    rows = [
        {"Role": plain_text(argument["role"], "green"), "Argument": _filler(argument), "Score": _score(argument)}
        for argument in event["arguments"]
    ]
    if time := event.get("time"):
        value = f" = {time['value']}" if time.get("value") not in (None, time["text"]) else ""
        rows.append({"Role": plain_text("(time)", "magenta"), "Argument": plain_text(time["text"] + value)})
    trigger = event["trigger"]
    own = {
        "Event": plain_text(f"{event.get('id', '')} {event['type']}".lstrip(), "cyan"),
        "Trigger": plain_text(trigger["text"] if trigger else "", "bold"),
        "Event Score": _score(event),
        "Status": plain_text(event.get("status", "")),
        "Page": plain_text(str((trigger and page_of(document, trigger["start"])) or "")),
    }
    return [own | (rows[0] if rows else {}), *rows[1:]]


def _filler(argument: Argument) -> Text:
    """As in `three officers [3]`, `he = Ada Moss` or `attack (E1)`. The head of a phrase is bold."""
    phrase = argument.get("phrase")
    filler = plain_text(argument["text"], "bold" if phrase else "")
    if phrase:
        before = phrase["text"][: max(argument["start"] - phrase["start"], 0)]
        filler = Text.assemble(
            plain_text(before), filler, plain_text(phrase["text"][argument["end"] - phrase["start"] :])
        )
    name = f" = {argument['name']['text']}" if "name" in argument else ""
    number = f" [{argument['number']}]" if "number" in argument else ""
    return Text.assemble(filler, plain_text(name + number + (f" ({argument['event']})" if "event" in argument else "")))


def plain_text(text: str, style: str = "") -> Text:
    """Rich reads markup and emoji codes in a string, and never in a `Text`."""
    return Text(printable(text), style=style)


def _score(item: Event | Argument) -> Text:
    return Text(f"{item['score']:.2f}" if "score" in item else "")
