"""A PDF's text, with the offset at which each page starts."""

from contextlib import closing
from pathlib import Path
from typing import Any

from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS
from ..files import NotReadableError
from ..pages import PAGE_STARTS
from .items import InputOptions, Items, Warn, refusal, whole_file

# A scan may carry this much real text: a page number, or the scanner's stamp.
_STAMP_CHARACTERS = 60


def read_pdf(path: Path, options: InputOptions, warn: Warn) -> Items:
    import pypdfium2

    texts, starts, scanned, length = [], [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            for number, page in enumerate(pdf, start=1):
                with closing(page):
                    texts.append(_text(page))
                    if len(texts[-1]) <= _STAMP_CHARACTERS and _is_picture(page):
                        scanned.append(number)
                starts.append(length)
                length += len(texts[-1]) + 1
                if length > MAX_DOCUMENT_CHARACTERS + 1:
                    break
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise NotReadableError(path, None, "is an encrypted PDF; save a copy with no password") from None
        raise refusal(path, "PDF", error) from None
    if sum(map(bool, texts)) == sum(bool(texts[number - 1]) for number in scanned):
        raise NotReadableError(path, None, "is a PDF with no text, such as a scan; run OCR on it first")
    if scanned:
        warn(f"{path}: these pages are pictures, and need OCR to be read: {', '.join(map(str, scanned))}")
    # One line break, since a sentence often goes on over the page.
    yield whole_file(path, "\n".join(texts), **{PAGE_STARTS: starts})


def _text(page: Any) -> str:
    # PDFium gives U+FFFE for a hyphen and the line break after it.
    return str(page.get_textpage().get_text_range()).replace("\r\n", "\n").replace("\ufffe", "-\n").strip()


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (picture.get_bounds() for picture in page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)
