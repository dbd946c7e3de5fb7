"""A saved web page as its article alone, with its title, date and address."""

import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..files import NotReadableError, open_bytes, plain_suffix
from ..limits import MAX_LINE_CHARACTERS, MAX_PAGE_TAGS
from .items import InputOptions, Items, Warn, whole_file
from .markup import decoded
from .page_dates import publication_date
from .plain_text import body_of, parse_message, titled
from .typography import with_raised

ARCHIVE_SUFFIXES = (".mhtml", ".mht")
# trafilatura leaves these out by itself, except where the article is short.
_MENU_TAGS = ("nav", "footer", "aside")
_ASIDE_NAME = re.compile(r"\b(comments?|cookies?|consent|gdpr|related|sidebar|ads?|advert\w*|navigation|dialog)\b")
_ASIDE_WEIGHT = 0.01
_SHORTEST_PART = 30  # characters
_COOKIE_NOTICE = re.compile(r"\s*(we|this (web)?site) uses? cookies", re.IGNORECASE)
# trafilatura gives one line break both for `<br>` and between paragraphs.
_LINE_BREAK = "␞"


def read_web_page(path: Path, options: InputOptions, warn: Warn) -> Items:
    with warnings.catch_warnings(action="ignore"):  # About proxies, though nothing is fetched.
        import trafilatura

    with open_bytes(path) as file:
        content = file.read(MAX_LINE_CHARACTERS)
    if len(content) == MAX_LINE_CHARACTERS or content.count(b"<") > MAX_PAGE_TAGS:
        limits = f"{MAX_LINE_CHARACTERS:,} bytes or {MAX_PAGE_TAGS:,} tags"
        raise InputError(path, None, f"the page is larger than the limit of {limits}")
    if plain_suffix(path) in ARCHIVE_SUFFIXES:
        tree = _tree(body_of(parse_message(content), "html", path, options.encoding), path)
    else:
        tree = _tree(decoded(content, path, options.encoding), path)

    _keep_article(tree)
    metadata = trafilatura.extract_metadata(tree, extensive=False)
    about = {"title": metadata.title, "date": publication_date(tree, metadata.url), "url": metadata.url}
    _spell_out_layout(tree)
    article = trafilatura.bare_extraction(tree, include_comments=False)
    if article is None or isinstance(article, dict) or not (text := _paragraphs(article.text or "")):
        raise NotReadableError(path, None, "is a web page with no article; save it from a browser once it has loaded")
    yield whole_file(path, titled(text, metadata.title), **{name: value for name, value in about.items() if value})


def _tree(source: str, path: Path) -> Any:
    """trafilatura's own parser stops without a word at a depth of 256, or at a large embedded picture."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # lxml reads control characters, but refuses to store them. The added tag gives an empty file a tree.
    source = re.sub(
        r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*1?[\da-f]);", " ", source
    )
    tree = lxml.html.document_fromstring(source.encode(errors="replace") + b"<p>", parser)
    if faults := parser.error_log.filter_from_fatals():
        raise InputError(path, faults[0].line, f"the page cannot be read to its end: {faults[0].message.strip()}")
    return tree


def _keep_article(tree: Any) -> None:
    """Drops what stands beside the article, and shows trafilatura all its parts, of which it would take the first."""
    for notice in tree.xpath("//p | //div[not(.//p or .//div)]"):
        if _COOKIE_NOTICE.match(notice.text or ""):
            notice.drop_tree()
    asides = set(filter(_is_aside, tree.xpath("body//*")))
    # Some pages put the article itself into an aside, or name its frame after the sidebar.
    apart = asides - {frame for headline in tree.iter("h1") for frame in headline.iterancestors()}
    prose: dict[Any, float] = defaultdict(float)
    for block in tree.xpath("//p | //div | //td"):
        words = block.text_content() if block.tag == "p" else "".join(block.xpath("text()"))
        weight = 1 if block not in apart and apart.isdisjoint(block.iterancestors()) else _ASIDE_WEIGHT
        prose[block.getparent()] += weight * len(words.strip())
    main = max(prose, key=prose.__getitem__, default=tree)
    frames = [main, *main.iterancestors()]
    for aside in asides:
        if aside in frames and prose[main]:
            aside.tag = "div"
            aside.attrib.clear()
        else:
            aside.drop_tree()
    _mark_whole(frames, {part: length for part, length in prose.items() if length >= _SHORTEST_PART})


def _is_aside(element: Any) -> bool:
    names = " ".join(element.get(name, "") for name in ("id", "class", "role")).lower().replace("_", " ")
    # A word inside a longer name, as in `has-comments` or `category-ads`, describes the element and does not name it.
    named = element.tag in ("div", "section", "ol", "ul") and any(map(_ASIDE_NAME.match, names.split()))
    return element.tag in _MENU_TAGS or named


def _mark_whole(frames: list[Any], prose: dict[Any, float]) -> None:
    """The article's other parts are in its `<article>` or `<main>`, beside its longest part, or of the same class."""
    main = frames[0]
    reach = next((place for place, frame in enumerate(frames) if frame.tag in ("article", "main")), 1)
    places, widest = {frame: place for place, frame in enumerate(frames)}, 0
    held = [0.0] * len(frames)
    for part, length in prose.items():
        path = [part, *part.iterancestors()]
        shared = next((frame for frame in path if frame in places), None)
        if shared is None or any(
            one.tag == "article" and one.xpath(".//h1 | .//h2") for one in path[: path.index(shared)]
        ):
            continue  # It was dropped, or is another article.
        held[places[shared]] += length
        if places[shared] <= reach or (part.get("class") and part.get("class") == main.get("class")):
            widest = max(widest, places[shared])
    while widest and frames[widest].tag not in ("article", "main") and sum(held[: widest + 1]) < 0.9 * sum(held):
        widest += 1  # A section of a long text is not its whole.
    if widest and (whole := frames[widest]).tag != "html":
        frame = whole.makeelement("div", itemprop="articleBody")
        frame.text, whole.text = whole.text, None
        frame.extend(list(whole))
        whole.append(frame)


def _spell_out_layout(tree: Any) -> None:
    for emphasis in tree.xpath("//b | //i | //em | //strong | //u"):  # On a short page, each would end a paragraph.
        emphasis.drop_tag()
    for raised in tree.xpath("//sup[not(ancestor::sup)]"):
        before = raised.xpath("string(preceding-sibling::node()[1])")[-20:]
        shown, tail = with_raised(before, raised.text_content())[len(before) :], raised.tail
        raised.clear()
        raised.text, raised.tail = shown, tail
        raised.drop_tag()
    for line_break in tree.xpath("//br"):
        line_break.tail = f" {_LINE_BREAK} {line_break.tail or ''}"
        line_break.drop_tag()


def _paragraphs(text: str) -> str:
    paragraphs = (line.strip() for line in text.split("\n") if line.strip("|- "))  # less a table's rules
    text = re.sub(rf" *{_LINE_BREAK} *", "\n", "\n\n".join(paragraphs))
    return re.sub(r"\n{3,}", "\n\n", text).strip()
