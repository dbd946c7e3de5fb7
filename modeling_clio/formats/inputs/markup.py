"""HTML that is all text, with no menus to leave out: an e-mail, a rendered Markdown file, or a part of a Word file."""

import codecs
import re
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path

from ..files import decoding
from .typography import with_raised

_BLOCK = re.compile(r"p|div|h\d|li|d[dt]|tr|table|[uod]l|blockquote|pre|hr|section|article|header|footer|(fig)?caption")
_UNSEEN = ("title", "script", "style", "template", "del", "s", "strike")
_CHARSET = re.compile(rb"""<(?:meta[^<>]{1,200}charset|\?xml[^<>]{1,40}encoding)=["']?([\w-]+)""", re.IGNORECASE)
# Browsers and mail programs read each of these names as the larger encoding that grew from it.
_SUPERSETS = {
    **dict.fromkeys(("iso8859-1", "ascii"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("shift_jis", "sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("tis-620", "iso8859-11", "windows-874"), "cp874"),
    **{"euc_kr": "cp949", "big5": "cp950", "iso8859-9": "cp1254"},
}


def decoded(content: bytes, path: Path, given: str, declared: str | None = None) -> str:
    """In UTF-8 if it is that, since programs save it so under its old declaration. Else as given, else as declared."""
    with decoding(path, given) as codec:
        is_default = codec == "utf-8-sig"
    with suppress(UnicodeError):
        if not content.isascii():
            return content.decode("utf-8-sig")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        given = "utf-16"
    elif is_default and (name := declared or ((match := _CHARSET.search(content)) and match[1].decode())):
        name = name.lower().removeprefix("x-")
        with suppress(LookupError, ValueError):
            name = _SUPERSETS.get(name) or codecs.lookup(name).name
            if b"<".decode(name) == "<":  # A declaration that could be read is not in UTF-16.
                given = _SUPERSETS.get(name, name)
    with decoding(path, given) as codec:
        return content.decode(codec)


def text_of_html(source: str) -> str:
    reader = _Reader()
    reader.feed(source)
    reader.close()
    lines = (" ".join(line.split()) for line in "\n\n".join(reader.blocks).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = [""]
        self._within: str | None = None  # an element whose text is held back
        self._held = ""
        self._keeps_lines = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if not self._within and tag in (*_UNSEEN, "sup"):
            self._within, self._held = tag, ""
        self.blocks[-1] += {"br": "\n", "td": " ", "th": " "}.get(tag, "")
        self._keeps_lines |= tag == "pre"
        if _BLOCK.fullmatch(tag):
            self.blocks.append("")

    def handle_endtag(self, tag: str) -> None:
        self._keeps_lines &= tag != "pre"
        is_block = _BLOCK.fullmatch(tag)
        if self._within == "sup" and (tag == "sup" or is_block):
            self.blocks[-1], self._within = with_raised(self.blocks[-1], self._held), None
        elif tag == self._within:
            self._within = None
        if is_block:
            self.blocks.append("")

    def handle_data(self, data: str) -> None:
        if self._within:
            self._held += data
        else:
            self.blocks[-1] += data if self._keeps_lines else re.sub(r"[\r\n]", " ", data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As browsers read `<![`. The base class asserts that it knows the word that follows."""
        return self.parse_bogus_comment(i)
