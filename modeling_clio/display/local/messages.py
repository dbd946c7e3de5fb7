"""What the command line would print, as the page says it."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import InputError

_REWORDINGS = {
    r"--encoding (.*) is not a known text encoding": r"\1 is not a known text encoding; see File options",
    r"; if it is one of .*--format": "; upload text, a web page, a PDF, a Word document or a table",
    r"give --date-order \(in Python, date_order\)": "pick their order under File options",
    r"with --(encoding|text-column|date-column)": "under File options",
}
# By what a parser says. The last fits anything.
_SYNTAX_FAULTS = {
    "a flow": "a bracket is not closed, or a comma is missing",
    "quoted scalar": "a quotation mark is not closed",
    "simple key": "a colon is missing after the name",
    "JSON": "check the commas, brackets and quotation marks",
    "": "check the indentation, and put quotes around text that opens with a sign such as * or @",
}


def schema_fault(error: InputError) -> str:
    cause = error.cause
    if cause.startswith("not valid "):
        advice = cause.rpartition("; ")[2] if "; " in cause else None
        cause = advice or next(words for sign, words in _SYNTAX_FAULTS.items() if sign in cause)
    return f"Line {error.line} of the schema: {cause}" if error.line else cause


def for_the_page(message: str) -> str:
    """The page has fields where the command line has flags."""
    for pattern, wording in _REWORDINGS.items():
        message = re.sub(pattern, wording, message)
    return message


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self.thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread and (message := for_the_page(record.getMessage())) not in self.messages:
            self.messages.append(message)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Those that this thread logs, which belong to one request."""
    logger, collector = logging.getLogger("modeling_clio"), _Collector()
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)
