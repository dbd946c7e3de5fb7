"""A PDF's text, with the offset at which each page starts."""

import base64
import math
import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_double, c_ushort
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS
from ..files import NotReadableError
from ..limits import MAX_PDF_STREAM_BYTES, TOO_LONG
from ..pages import PAGE_STARTS
from .items import InputOptions, Items, Warn, refusal, whole_file
from .pdf_layout import Piece, page_texts
from .typography import joined_words, with_raised

# A scan may carry this much real text: a page number, or the scanner's stamp.
_STAMP_CHARACTERS = 60
_MARGIN = 0.18  # of the page's height
_STREAM = re.compile(rb"(?<!end)stream\r?\n?")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")


def read_pdf(path: Path, options: InputOptions, warn: Warn) -> Items:
    import pypdfium2

    _check_size(path)
    pages, scanned = [], []
    lengths: list[int] = []
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            pdf.init_forms()
            for number, page in enumerate(pdf, start=1):
                with closing(page), closing(page.get_textpage()) as characters:
                    if sum(lengths) + characters.count_chars() > MAX_DOCUMENT_CHARACTERS:
                        raise InputError(path, None, TOO_LONG)
                    pages.append(_with_fields(_pieces(page, characters), page))
                    lengths.append(sum(len(piece.text) for piece in pages[-1]))
                    if lengths[-1] <= _STAMP_CHARACTERS and _is_picture(page):
                        scanned.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise NotReadableError(path, None, "is an encrypted PDF; save a copy with no password") from None
        raise refusal(path, "PDF", error) from None
    if sum(lengths) == sum(lengths[number - 1] for number in scanned):
        raise NotReadableError(path, None, "is a PDF with no text, such as a scan; run OCR on it first")
    if scanned:
        warn(f"{path}: these pages are pictures, and need OCR to be read: {', '.join(map(str, scanned))}")
    texts = joined_words(page_texts(pages))
    starts = list(accumulate((len(text) + 1 for text in texts[:-1]), initial=0))
    # One line break, since a sentence often goes on over the page.
    yield whole_file(path, "\n".join(texts), **{PAGE_STARTS: starts})


def _pieces(page: Any, characters: Any) -> list[Piece]:
    pieces: list[Piece] = []
    raised = ""
    for glyph in _glyphs(page, characters):
        last = pieces[-1] if pieces else None
        if last and last.shares_line(glyph) and last.left - last.size < glyph.left < last.right + 0.9 * last.size:
            rise = (glyph.baseline - last.baseline) / last.size
            if glyph.left < last.right + 0.1 * last.size and (rise > 0.2 or raised):
                glyph.text = glyph.text.lstrip()  # PDFium takes the step up or down for a line break.
            if rise > 0.2 and glyph.size <= last.size:
                raised += glyph.text
            elif rise < -0.2 and glyph.size > last.size:  # The mark that opens a note.
                pieces[-1] = last = replace(glyph, text=with_raised("", last.text) + glyph.text, left=last.left)
            else:
                last.text, raised = (with_raised(last.text, raised) if raised else last.text) + glyph.text, ""
            last.right = max(last.right, glyph.right)
        else:
            if last and raised:
                last.text, raised = with_raised(last.text, raised), ""
            pieces.append(glyph)
    if raised:
        pieces[-1].text = with_raised(pieces[-1].text, raised)
    for piece in pieces:  # PDFium may give half of a surrogate pair at a time.
        piece.text = piece.text.strip().encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return pieces


def _glyphs(page: Any, characters: Any) -> Iterator[Piece]:
    """Each visible character, after a space if it follows one. Places are measured along the direction of writing."""
    from pypdfium2 import raw

    left, bottom, right, top = page.get_bbox()
    x, y, matrix, box, handle, space = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF(), characters.raw, ""
    for index in range(characters.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = "-" if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF))  # PDFium's hyphen at a line's end
        if character.isspace() or code < 32 and character != "-":
            space = " "
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d) or 1
        start = x.value * cos + y.value * sin
        end = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        place, low, high = (y.value, bottom, top) if abs(cos) > abs(sin) else (x.value, left, right)
        in_margin = min(place - low, high - place) < _MARGIN * (high - low)
        yield Piece(space + character, start, end, y.value * cos - x.value * sin, size, in_margin)
        space = ""


def _with_fields(pieces: list[Piece], page: Any) -> list[Piece]:
    """Each filled field of a form follows the words to its left, or else those above it."""
    for field in sorted(_fields(page), key=lambda field: (-field.baseline, field.left)):
        before = [one for one in pieces if one.shares_line(field) and one.left < field.left]
        before = before or [one for one in pieces if one.baseline > field.baseline and not one.shares_line(field)]
        label = min(before, key=lambda one: (round(one.baseline), abs(one.left - field.left)), default=None)
        pieces.insert(pieces.index(label) + 1 if label else 0, field)
    return pieces


def _fields(page: Any) -> Iterator[Piece]:
    from pypdfium2 import raw

    form, box = page.formenv, raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page) if form else 0):
        widget = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
        letters = (c_ushort * (raw.FPDFAnnot_GetFormFieldValue(form, widget, None, 0) // 2))()
        raw.FPDFAnnot_GetFormFieldValue(form, widget, letters, 2 * len(letters))
        value = "\n".join(bytes(letters)[:-2].decode("utf-16-le", "replace").strip().splitlines())
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            value = "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
        is_shown = (
            raw.FPDFAnnot_GetRect(widget, box) and not raw.FPDFAnnot_GetFlags(widget) & raw.FPDF_ANNOT_FLAG_HIDDEN
        )
        raw.FPDFPage_CloseAnnot(widget)
        if value and is_shown:
            size = min(abs(box.top - box.bottom), 20) or 1
            yield Piece(value, box.left, box.right, max(box.top, box.bottom) - 0.7 * size, size)


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (picture.get_bounds() for picture in page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _check_size(path: Path) -> None:
    """PDFium unpacks a page whole, and builds objects of fifteen times that size, with no limit of its own."""
    if not (size := path.stat().st_size):
        return
    limit = left = max(MAX_PDF_STREAM_BYTES, 50 * size)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        end = 0
        while stream := _STREAM.search(content, end):
            about = content[end : stream.start()].rpartition(b" obj")[2]
            end = max(content.find(b"endstream", stream.end()), 0) or size
            if not _NEVER_UNPACKED.search(about):
                unpacked = _unpacked_size(content[stream.end() : end], about)
                if unpacked > MAX_PDF_STREAM_BYTES or (left := left - unpacked) < 0:
                    most = limit if left < 0 else MAX_PDF_STREAM_BYTES
                    raise NotReadableError(
                        path, None, f"is a PDF that unpacks to more than the limit of {most:,} bytes"
                    )


def _unpacked_size(stream: bytes, about: bytes) -> int:
    with suppress(zlib.error, ValueError):
        for name in re.findall(rb"/(ASCII85|Flate)Decode", about):
            if len(stream) > MAX_PDF_STREAM_BYTES:
                break
            if name == b"Flate":
                stream = zlib.decompressobj().decompress(stream, MAX_PDF_STREAM_BYTES + 1)
            else:
                stream = base64.a85decode(stream.strip(), adobe=True)
    return len(stream)
