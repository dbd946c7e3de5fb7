"""One self-contained HTML page: the records of some documents, and the evidence for each."""

from collections.abc import Iterable

from ..evaluation.scores import Comparison
from ..merging.records import merge_mentions
from ..model.documents_clio import Document
from .findings import findings_of
from .pages import render


def render_report(
    predictions: Iterable[Document],
    gold: Iterable[Document] | None = None,
    *,
    title: str = "Events",
    merge: str = "all",
) -> str:
    """The page's HTML. With `gold`, it has every gold document, and marks what was matched, missed and added.

    `merge` is as for `merge_events`.
    """
    comparison = None if gold is None else Comparison(gold, predictions)
    documents = comparison.predictions if comparison else _by_distinct_id(list(predictions))
    merged = merge_mentions(({**document, "id": name} for name, document in documents.items()), merge)
    findings = findings_of(documents, merged, comparison.gold if comparison else None)
    return render("report.html", title=title, findings=findings, scores=comparison.scores() if comparison else None)


def _by_distinct_id(documents: list[Document]) -> dict[str, Document]:
    """Merging needs distinct ids, which a report does not ask of its caller."""
    by_id = {str(document["id"]): document for document in documents}
    return by_id if len(by_id) == len(documents) else {str(place): one for place, one in enumerate(documents, 1)}
