"""The texts that were labelled as tables, by id, from the repositories that publish them."""

import html
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import yaml

from modeling_clio.errors import explaining

from .public_files import public_file, read_csv
from .releases import read_lines

Texts = Iterator[tuple[str, str]]

_RECENT_WIKINEWS = "vanatteveldt/wikinews/347254178bf343f3801aac1d03c41cc09c35decb"
_EARLY_WIKINEWS = "dexter/dexter-datasets/a8b406fb73e1d43c66971c1f86b93aa038e2aaeb"
_CURRENT_EVENTS = "ianrastall/current-events-context/4ff6f7d"
_PRESS_RELEASES = "dwillis/congress-press/46d3cbc"
_PRESS_MONTHS = ("2013-01", "2013-03", "2021-08", "2022-01", "2022-10")
_CITED_OUTLETS = re.compile(r"(\s*\([^()]*\),?)+\s*$")


def _wikinews(ids: Collection[str], folder: Path | None) -> Texts:
    for year in (2019, 2020):
        path = public_file(_RECENT_WIKINEWS, f"data/wikinews_{year}.csv", folder)
        yield from (
            (row["url"], _titled(row["title"], row["text"])) for row in read_csv(path, ("url", "title", "text"))
        )
    path = public_file(_EARLY_WIKINEWS, "entity-saliency/saliency-dataset.json", folder)
    for article in read_lines(path, ("wikinewsId", "title", "document")):
        body = "\n\n".join(part["value"] for part in article["document"] if part["name"].startswith("body_par"))
        yield f"wikinews-{article['wikinewsId']}", html.unescape(_titled(article["title"], body))


def _current_events(ids: Collection[str], folder: Path | None) -> Texts:
    """An id is the day, the section and the item's place in it."""
    for day in sorted({name.partition("/")[0] for name in ids}):
        path = public_file(_CURRENT_EVENTS, f"{day[:4]}/{day[5:7]}/{day}.yaml", folder)
        with explaining(f"read the sections of {path}", yaml.YAMLError, KeyError, TypeError):
            page = yaml.safe_load(path.read_bytes())
            # The repository has pages in two layouts.
            sections = page["wikipedia"]["categories"] if "wikipedia" in page else page["Intelligence_Payload"]
        for section, items in sections.items():
            for place, item in enumerate(items):
                if (name := f"{day}/{section}/{place}") in ids:
                    yield name, _CITED_OUTLETS.sub("", item)


def _press_releases(ids: Collection[str], folder: Path | None) -> Texts:
    for month in _PRESS_MONTHS:
        for release in read_lines(public_file(_PRESS_RELEASES, f"data/{month[:4]}/{month}.jsonl", folder), ("url",)):
            if release["url"] in ids and release.get("text"):
                yield release["url"], _titled(release["title"], release["text"])


def _titled(title: str, body: str) -> str:
    return f"{title.strip()}\n\n{body.strip()}"


SOURCES: dict[str, Callable[[Collection[str], Path | None], Texts]] = {
    "wikinews": _wikinews,
    "current_events": _current_events,
    "press_releases": _press_releases,
}
