"""Writes texts as each kind of file that users bring, for `interfaces.py`."""

import html
import textwrap
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path

import docx
import pandas as pd
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

_LINES_PER_PAGE = 55


def _paragraphs(texts: list[str]) -> list[str]:
    return [line for text in texts for line in text.splitlines() if line]


def _plain(texts: list[str], path: Path) -> None:
    path.write_text("\n\n".join(texts), encoding="utf-8")


def _page(texts: list[str], path: Path) -> None:
    body = "".join(f"<p>{html.escape(one)}</p>" for one in _paragraphs(texts))
    _plain([f"<!doctype html><html><meta charset=utf-8><body><article>{body}</article></body></html>"], path)


def _email(texts: list[str], path: Path) -> None:
    message = EmailMessage()
    message["From"], message["Subject"] = "desk@example.org", "News"
    message.set_content("\n\n".join(texts))
    path.write_bytes(bytes(message))


def _word(texts: list[str], path: Path) -> None:
    document = docx.Document()
    for paragraph in _paragraphs(texts):
        document.add_paragraph(paragraph)
    document.save(str(path))


def _pdf(texts: list[str], path: Path) -> None:
    lines = [line for one in _paragraphs(texts) for line in textwrap.wrap(one, 95)]
    with rc_context({"pdf.use14corefonts": True, "text.parse_math": False}), PdfPages(path) as pages:
        for first in range(0, len(lines), _LINES_PER_PAGE):
            page = Figure((8.3, 11.7))
            page.text(0.1, 0.92, "\n".join(lines[first : first + _LINES_PER_PAGE]), va="top", weight="medium")
            pages.savefig(page)


def _rows(method: str, **options: object) -> Callable[[list[str], Path], None]:
    return lambda texts, path: getattr(pd.DataFrame({"text": texts}), method)(path, index=False, **options)


WRITERS: dict[str, Callable[[list[str], Path], None]] = {
    **dict.fromkeys((".txt", ".md"), _plain),
    ".eml": _email,
    ".html": _page,
    ".docx": _word,
    ".pdf": _pdf,
    ".csv": _rows("to_csv"),
    ".jsonl": _rows("to_json", orient="records", lines=True),
    ".parquet": _rows("to_parquet"),
    ".xlsx": _rows("to_excel"),
}
