"""The model card, from `config.json` and what the model finds in a few examples."""

import json
from dataclasses import dataclass
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..evaluation.scores import Band
from ..formats.outputs.markdown import as_code
from ..formats.validation import one_line
from ..model.documents_clio import takes_entities
from ..model.schema_clio import EventSchema
from ..opening.locating import FAST, STARTER, locate_model, read_json
from .origins import CORPORA, SHIPPED_ENCODERS, base_model, hub_encoder, public_name, training_command
from .stamps import stamped
from .summary import MEASURE_NAMES, SETTINGS, Config, measures_of, report_of, summarise_schema

THIS_FOLDER = "."

_NAMES: dict[str | None, str] = {STARTER: "CLIO starter", FAST: "CLIO fast model"}
_FEW_EXAMPLES = 10
_EXAMPLES = {
    "An arrest and an attack": "Police arrested two men in Lyon after gunmen attacked a bank.",
    "Two attacks": "Rebels shelled the harbour on Monday. A day later, a car bomb killed three guards at the airport.",
    "A trial": "A court in Leeds convicted the driver of fraud, and the judge sentenced him to four years in prison.",
}
# A run may name other dev data than the corpus's own, which then shows in the number of documents.
_DEV_SPLITS = {("wikievents", 20): "WikiEvents", ("rams", 924): "RAMS", ("ge11", 259): "GE11"}


@dataclass
class _Results:
    """The dev scores in one setting."""

    given: str | None
    measures: list[str]
    scores: dict[str, float]


def starter_card(extract: Any = None) -> str:
    """The text of the repository's `model_card.md`. `extract` is the starter on torch, if that is open already."""
    from ..opening.loading import load_pipeline

    extract = extract or load_pipeline(backend="torch", device="cpu")
    return model_card(read_json(locate_model() / "config.json"), extract, location=None, shipped=STARTER)


def model_card(
    config: Config, extract: Any = None, *, location: str | None = THIS_FOLDER, shipped: str | None = None
) -> str:
    """
    Args:
        extract: The model's pipeline, which gives the widget's examples their outputs.
        location: What the usage snippet opens: `THIS_FOLDER`, a Hub id, or None for the starter inside the package.
        shipped: Which of the package's models this is. Only their licence is known.
    """
    report, types = report_of(config), summarise_schema(config)
    scores = {report.get("given"): report.get("dev_scores"), **report.get("further_dev_scores", {})}
    taught = EventSchema.from_dict(json.loads(config["taught_types"])).types if config.get("taught_types") else ()
    scores = {} if taught else scores  # Those are of other types than it now finds.
    needs_entities = takes_entities(config.get("role_rules", {}))
    needs_triggers = report.get("given") or config.get("trigger_weighting")
    widget = _widget(extract) if extract and not (needs_entities or needs_triggers) else None
    results = [_Results(given, measures_of(config, given), scores[given]) for given in SETTINGS if scores.get(given)]
    dev_name = _DEV_SPLITS.get((report.get("dataset", ""), report.get("dev_documents", 0)))
    name = location if location not in (None, THIS_FOLDER) else _NAMES.get(shipped, "CLIO event extractor")
    text = _TEMPLATES.get_template("card.md.jinja").render(
        metadata=_metadata(config, str(name), results, dev_name, bool(shipped), widget).to_yaml(),
        name=name,
        shipped=shipped,
        location=location,
        location_line=location and location_line(location),
        example=next(iter(_EXAMPLES.values())),
        config=config,
        report=report,
        encoder=hub_encoder(config),
        base=base_model(config),
        from_shipped=_NAMES.get(config.get("taught_on") or base_model(config)),
        taught=taught,
        reader=config.get("reader_config") and public_name(config.get("reader_encoder") or "folder"),
        own_encoders=SHIPPED_ENCODERS.values(),
        command=training_command(config),
        dev_name=dev_name,
        needs_entities=needs_entities,
        needs_triggers=needs_triggers,
        results=results,
        bands=_bands(report),
        types=types,
        few=_FEW_EXAMPLES,
        rare_types=sum(label.train_examples is not None and label.train_examples < _FEW_EXAMPLES for label in types),
    )
    return stamped(ModelCard(text).content, ".md")


def location_line(location: str) -> str:
    """The line of the usage snippet that names the model."""
    remark = "  # This folder: its path, or its Hub id" if location == THIS_FOLDER else ""
    return f"model = {json.dumps(location)}{remark}"


def _widget(extract: Any) -> list[dict[str, Any]]:
    """The Hub documents no output for spans, so each is a label with its score."""
    examples = []
    for title, text in _EXAMPLES.items():
        spans = extract.spans(text, extract(text))
        labels = [{"label": f"{one['word']}: {one['entity_group']}", "score": round(one["score"], 2)} for one in spans]
        examples.append({"example_title": title, "text": text, "output": labels or {"text": "None of its events."}})
    return examples


def _metadata(
    config: Config, name: str, results: list[_Results], dev_name: str | None, shipped: bool, widget: Any
) -> ModelCardData:
    report, encoder = report_of(config), hub_encoder(config)
    caveat = ", thresholds calibrated on the same dev" if report.get("calibrated", True) else ""
    figures = [
        EvalResult(
            task_type="token-classification",
            task_name="Event extraction",
            dataset_type=dev_name.lower() if dev_name else "custom",
            dataset_name=f"{dev_name or 'Own data'} (given: {SETTINGS[result.given]})",
            dataset_config=SETTINGS[result.given].replace(" ", "-"),
            dataset_split="dev",
            metric_type=f"{measure}_f1",
            metric_name=f"{MEASURE_NAMES[measure]} F1 (dev, given {SETTINGS[result.given]}{caveat})",
            metric_value=round(100 * result.scores[f"{measure}_f1"], 1),
        )
        for result in results
        for measure in result.measures
    ]
    return ModelCardData(
        library_name="transformers",
        pipeline_tag="token-classification",  # The Hub has no tag for event extraction, and this is the nearest.
        tags=["event-extraction", "information-extraction", "clio", "custom_code"],
        language="en" if report.get("dataset") in CORPORA else None,
        license="cc-by-4.0" if shipped else None,
        base_model=encoder if encoder and "/" in encoder else None,
        model_name=name if figures else None,
        eval_results=figures or None,
        widget=widget,
    )


def _bands(report: dict[str, Any]) -> list[tuple[Band, Band]]:
    """Each band of events beside the same band of arguments. JSON holds a band as a list or as an object."""
    stored = report.get("score_bands") or {"events": [], "arguments": []}
    events, arguments = (
        [Band(**band) if isinstance(band, dict) else Band(*band) for band in stored[kind]]
        for kind in ("events", "arguments")
    )
    return list(zip(events, arguments, strict=True))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)
_TEMPLATES.globals |= {"settings": SETTINGS, "measure_names": MEASURE_NAMES}
_TEMPLATES.filters |= {
    "code": as_code,
    "one_line": one_line,
    "percent": lambda fraction: "–" if fraction is None else f"{100 * fraction:.1f}",
    "points": lambda score: "–" if score is None else f"{score:.1f}",
    "amount": lambda count: "–" if count is None else f"{count:,}",
}
