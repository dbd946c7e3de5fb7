"""One self-contained HTML page: the records of some documents, and the evidence for each."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from ..evaluation.scores import Comparison
from ..formats.schema import SchemaSource, load_schema
from ..merging.records import merge_mentions
from ..model.documents_clio import Document
from .findings import Findings, findings_of
from .pages import render


def render_report(
    predictions: Iterable[Document],
    gold: Iterable[Document] | None = None,
    *,
    title: str = "Events",
    merge: str = "all",
    schema: SchemaSource | None = None,
) -> str:
    """The page's HTML. With `gold`, it has every gold document, and marks what was matched, missed and added.

    `merge` is as for `merge_events`. A `schema` adds its choices, and the types and roles that nothing fills.
    """
    comparison = None if gold is None else Comparison(gold, predictions)
    documents = comparison.predictions if comparison else _by_distinct_id(list(predictions))
    merged = merge_mentions(({**document, "id": name} for name, document in documents.items()), merge)
    described = None if schema is None else load_schema(schema)
    findings = findings_of(documents, merged, described, comparison.gold if comparison else None)
    return report_of(findings, title, comparison.scores() if comparison else None)


def report_of(findings: Findings, title: str = "Events", scores: Mapping[str, object] | None = None) -> str:
    # A report that is written again from the same documents keeps its corrections.
    digest = sha256("".join(view.key for view in findings.views).encode()).hexdigest()[:16]
    return render("report.html", title=title, findings=findings, scores=scores, digest=digest)


def _by_distinct_id(documents: list[Document]) -> dict[str, Document]:
    """Merging needs distinct ids, which a report does not ask of its caller."""
    by_id = {str(document["id"]): document for document in documents}
    return by_id if len(by_id) == len(documents) else {str(place): one for place, one in enumerate(documents, 1)}
