"""What a run leaves in the config for the model card and `clio schema`: training counts and dev scores."""

from collections import Counter
from typing import Any

from ..evaluation.scores import Comparison, score_documents
from ..model.configuration_clio import ClioConfig
from ..model.documents_clio import Document
from ..model.modeling_clio import finds_triggers
from .calibration import MixtureDev, dev_scores
from .data import FURTHER_TEXT
from .labelling import labelling_of


def further_settings(config: ClioConfig, dev: list[Document], given: str | None) -> list[str]:
    """The easier settings in which most published scores stand, where the model and the dev data allow them."""
    triggers = [event["trigger"] for document in dev for event in document["events"]]
    possible = given is None and finds_triggers(config) and triggers and all(triggers)
    return ["positions", "triggers"] if possible else []


def train_counts(config: ClioConfig, train: list[Document]) -> dict[str, Any]:
    events = [event for document in train for event in document["events"]]
    types = Counter(event["type"] for event in events)
    roles = Counter((event["type"], argument["role"]) for event in events for argument in event["arguments"])
    counts = {
        name: {"events": types[name], "roles": {role: roles[name, role] for role in own}}
        for name, own in config.schema.items()
    }
    own_documents = sum(not str(document["id"]).startswith(FURTHER_TEXT) for document in train)
    return {"dataset": None, "recipe": None, "train_documents": own_documents, "train_counts": counts}


def dev_report(
    dev: list[Document],
    predictions: dict[str | None, list[Document]],
    given: str | None,
    calibrated: bool,
    shared_task: bool,
) -> dict[str, Any]:
    """`predictions` are those for `dev`, by what the model was given. `given` names the main setting among them."""
    report: dict[str, Any] = {"dev_documents": len(dev), "given": given, "calibrated": calibrated}
    report |= {"dev_scores": {}, "dev_role_f1": {}}
    if not dev:
        return report
    main = Comparison(dev, predictions[given])
    bands = main.precision_by_score_band()
    return report | {
        "dev_scores": dev_scores(dev, predictions[given], shared_task=shared_task, per_type=True),
        "dev_role_f1": main.role_f1(),
        "score_bands": {kind: [band._asdict() for band in own] for kind, own in bands.items()},
        "further_dev_scores": {
            setting: score_documents(dev, found) for setting, found in predictions.items() if setting != given
        },
    }


def mixture_report(train: list[Document], dev: MixtureDev | None, calibrated: bool) -> dict[str, Any]:
    """For a run on several corpora. The bands are of overlapping spans, on the dev corpora of the most weight."""
    corpora: dict[str, Counter[str]] = {}
    for document in train:
        counts = corpora.setdefault(labelling.corpus if (labelling := labelling_of(document)) else "", Counter())
        counts.update(documents=1, events=len(document["events"]))
    report = {"train_documents": len(train), "corpora": {name: dict(counts) for name, counts in corpora.items()}}
    if dev is None:
        return report | {"dev_scores": {}}
    sizes = {corpus: len(gold) for corpus, gold in dev.gold.items()}
    return report | {"calibrated": calibrated, "dev_corpora": sizes, "dev_scores": dev.scores(), "bands": dev.bands()}
