"""A Word document as a reader sees it, with its tracked changes accepted."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from ...errors import InputError
from ..files import NotReadableError
from ..limits import MAX_WORD_BYTES
from .archives import ZIP_ERRORS, check_size
from .items import InputOptions, Items, Warn, refusal, whole_file
from .markup import decoded, text_of_html
from .plain_text import body_of, parse_message
from .typography import with_raised

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Tracked deletions, and the second copy of a text box that is kept for older programs.
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_CHARACTERS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}ptab": "\t", f"{_W}noBreakHyphen": "-"}
_OFF = (None, "0", "false", "off")


def read_word(path: Path, options: InputOptions, warn: Warn) -> Items:
    try:
        with path.open("rb") as file:
            document = _Document(file, path, options.encoding, MAX_WORD_BYTES)
        text = document.text()
    except InputError:
        raise
    except (*ZIP_ERRORS, KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise refusal(path, "Word document", error) from None
    if not text and document.opened.inline_shapes:
        raise NotReadableError(path, None, "is a Word document with only pictures; run OCR on them first")
    yield whole_file(path, text)


class _Document:
    """`room` is how many bytes it may unpack to, with the documents inside it."""

    def __init__(self, file: BinaryIO, path: Path, encoding: str, room: int) -> None:
        import docx

        self._path, self._encoding = path, encoding
        self._room = room - check_size(file, path, room, "Word document")
        self.opened = docx.Document(file)
        self._styles = {style.get(f"{_W}styleId"): style for style in self.opened.styles.element}

    def text(self) -> str:
        from docx.oxml import parse_xml

        notes = [link.target_part for link in self.opened.part.rels.values() if link.reltype.endswith("notes")]
        parts = [self.opened.element, *(parse_xml(part.blob) for part in notes)]
        return "\n\n".join(filter(None, (paragraph.strip() for part in parts for paragraph in self._paragraphs(part))))

    def _paragraphs(self, part: Any) -> Iterator[str]:
        """In the text's order. python-docx's own list leaves out tables, text boxes and tracked insertions."""
        text = ""
        for block in part.iter(f"{_W}p", f"{_W}altChunk"):
            rows = block.iterancestors(f"{_W}tr")
            if any(True for _ in block.iterancestors(*_UNSEEN)) or any(
                row.findall(f"{_W}trPr/{_W}del") for row in rows
            ):
                continue
            if block.tag == f"{_W}altChunk":
                yield self._inserted(self.opened.part.related_parts[block.get(_LINK)])
                continue
            runs = (run for run in block.iter(f"{_W}r") if next(run.iterancestors(f"{_W}p", *_UNSEEN)) is block)
            shown = (run for run in runs if self._setting("vanish", run, block) in _OFF)
            for place, alike in groupby(shown, partial(self._setting, "vertAlign", paragraph=block)):
                words = "".join(_characters(child) for run in alike for child in run)
                text = with_raised(text, words) if place == "superscript" else text + words
            # A paragraph whose mark is deleted or hidden runs on into the next.
            marks = (block.findall(f"{_W}pPr/{_W}rPr/{_W}{name}") for name in ("del", "moveFrom", "vanish"))
            runs_on = any(mark.get(f"{_W}val", "on") not in _OFF for found in marks for mark in found)
            if not runs_on or getattr(block.getnext(), "tag", None) != f"{_W}p":
                yield text
                text = ""

    def _setting(self, name: str, run: Any, paragraph: Any) -> str | None:
        """The run's own, else that of its style or of its paragraph's, or of a style on which those are based."""
        owners = [run]
        style: Any
        for link in (run.find(f"{_W}rPr/{_W}rStyle"), paragraph.find(f"{_W}pPr/{_W}pStyle")):
            while link is not None and (style := self._styles.get(link.get(f"{_W}val"))) not in (None, *owners):
                owners.append(style)
                link = style.find(f"{_W}basedOn")
        return next(
            (one.get(f"{_W}val", "on") for owner in owners for one in owner.findall(f"{_W}rPr/{_W}{name}")), None
        )

    def _inserted(self, part: Any) -> str:
        """A file that a program put into the document, and that Word converts on opening."""
        kind, content = part.content_type, part.blob
        if content.startswith(b"PK"):
            inner = _Document(io.BytesIO(content), self._path, self._encoding, self._room)
            text, self._room = inner.text(), inner._room
            return text
        if kind in ("message/rfc822", "multipart/related"):
            return text_of_html(body_of(parse_message(content), "html", self._path, self._encoding))
        if "html" in kind or kind == "text/plain":
            source = decoded(content, self._path, self._encoding)
            return text_of_html(source) if "html" in kind else source
        raise InputError(self._path, None, f"holds a part of the kind {kind}; open it in Word and save it again")


def _characters(element: Any) -> str:
    return (element.text or "") if element.tag == f"{_W}t" else _CHARACTERS.get(element.tag, "")
