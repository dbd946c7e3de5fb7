"""A schema's rules: what may fill each role, and how one trigger splits into events."""

from collections.abc import Iterable
from copy import deepcopy

from ..model.documents_clio import Document, Rules


def with_nesting_of(documents: Iterable[Document], rules: Rules) -> Rules:
    """Where `rules` do not say what a role takes, and the documents fill it with an event, it takes events too."""
    completed = deepcopy(rules)
    for document in documents:
        for event in document["events"]:
            for role in (argument["role"] for argument in event["arguments"] if "event" in argument):
                completed.setdefault(event["type"], {}).setdefault(role, {}).setdefault("takes", ["event", "span"])
    return completed
