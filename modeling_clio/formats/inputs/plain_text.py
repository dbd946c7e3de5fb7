"""Text files, Markdown and e-mail: one document each."""

import email
import email.policy
import re
import tomllib
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path
from typing import Any, cast

import yaml

from ...errors import InputError
from ...model.documents_clio import MAX_DOCUMENT_CHARACTERS
from ..files import NotReadableError, open_bytes, open_text
from ..limits import MAX_LINE_CHARACTERS, TOO_LONG
from .items import InputOptions, Items, Warn, find_name, whole_file
from .markup import decoded, text_of_html

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#\"'])(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_DATE_NAMES = ("date", "published", "pubDate", "publishDate")


def read_text(path: Path, options: InputOptions, warn: Warn) -> Items:
    yield whole_file(path, _source(path, options))


def read_markdown(path: Path, options: InputOptions, warn: Warn) -> Items:
    """As it is shown, with the title and the date of its front matter."""
    from markdown_it import MarkdownIt

    source, about = re.sub(r"\r+\n?", "\n", _source(path, options)), {}
    if (front := _FRONT_MATTER.match(source)) and (settings := _settings(front[1], front[2])):
        source = source[front.end() :]
        for field, names in (("title", ["title"]), ("date", _DATE_NAMES)):
            values = (settings.get(find_name(settings, name) or "") for name in names)
            if value := next((value for value in values if value and not isinstance(value, list | dict)), None):
                about[field] = str(value)
    without_notes = re.sub(r"(?m)^\[\^[\w-]+\]:|\[\^[\w-]+\]", "", source)
    html = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).render(without_notes)
    yield whole_file(path, titled(text_of_html(html), about.get("title")), **about)


def _settings(fence: str, source: str) -> dict[str, Any]:
    """Nothing where the opening lines are text between two rules. Dates stay as they were typed."""
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        settings = tomllib.loads(source) if fence == "+++" else yaml.load(source, yaml.BaseLoader)
        return settings if isinstance(settings, dict) else {}
    # People type a title with a colon in it, and leave out the quotes.
    return dict(re.findall(r"(?m)^(\w+) *[:=] *[\"']?(.*?)[\"']? *$", source))


def read_email(path: Path, options: InputOptions, warn: Warn) -> Items:
    with open_bytes(path) as file:
        content = file.read(MAX_LINE_CHARACTERS)
    if len(content) == MAX_LINE_CHARACTERS:
        raise InputError(path, None, f"the e-mail is larger than the limit of {MAX_LINE_CHARACTERS:,} bytes")
    message = parse_message(content)
    texts = (body_of(message, kind, path, options.encoding) for kind in ("plain", "html"))
    text = re.sub(r"\r+\n", "\n", next(texts)).strip() or text_of_html(next(texts))
    if attached := [part.get_filename() or part.get_content_type() for part in message.iter_attachments()]:
        warn(f"{path}: save its attachments to have them read: {', '.join(attached)}")
    sent = getattr(message["date"], "datetime", None)
    about = {"title": str(message["subject"] or "").strip(), "date": sent and sent.date().isoformat()}
    if not (text := titled(text, about["title"])):
        raise NotReadableError(path, None, "is an e-mail with no text")
    yield whole_file(path, text, **{name: value for name, value in about.items() if value})


def parse_message(content: bytes) -> EmailMessage:
    return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)


def body_of(message: EmailMessage, kind: str, path: Path, encoding: str) -> str:
    if (body := message.get_body((kind,))) is None:
        return ""
    return decoded(cast(bytes, body.get_payload(decode=True)), path, encoding, body.get_content_charset())


def titled(text: str, title: str | None) -> str:
    return f"{title}\n\n{text}".strip() if title and title not in "".join(text.split("\n\n", 5)[:5]) else text


def _source(path: Path, options: InputOptions) -> str:
    with open_text(path, options.encoding) as file:
        source = file.read(MAX_DOCUMENT_CHARACTERS + 1)
    if len(source) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(path, None, TOO_LONG)
    return source
