"""Fits a model to its data, and refuses a pair that could only fail later. Every run passes through here."""

from collections import Counter, defaultdict
from typing import Any

from transformers import PreTrainedModel

from ..errors import ClioError, explaining
from ..evaluation.shared_task import is_shared_task
from ..formats.rules import with_nesting_of
from ..formats.validation import quote
from ..model.configuration_clio import ClioConfig
from ..model.documents_clio import Document, concept_links, given_entities
from ..model.layers_clio import lower_layers
from ..model.trigger_head_clio import TriggerHead
from ..opening.adapters import READER_ENCODER, add_adapter
from ..opening.registration import ClioForEventExtraction, ClioProcessor
from .labelling import labelling_of
from .learners import Learner, learner_of

_MOST_LEARNED_EXAMPLES = 30


def fit_to_data(model: ClioForEventExtraction, train: list[Document]) -> None:
    """Lets roles take events where the data nests them, and freezes the head that this data does not teach."""
    if not isinstance(model.encoder, PreTrainedModel):
        raise ClioError('a model on ONNX cannot be trained: open it with load_pipeline(..., backend="torch")')
    config = model.config
    rules = with_nesting_of(train, config.role_rules)
    if rules != config.role_rules and not isinstance(model.head, TriggerHead):
        raise ClioError("nested events and a schema's rules need per_trigger mode")
    config.role_rules = rules
    untaught: list[Any]
    learner = learner_of(model, train)
    if learner is Learner.READER:
        if model.reader is None:
            raise ClioError("tables train a reader, and this model has none: give --reader_encoder")
        model.requires_grad_(False)
        model.reader.readout.requires_grad_(True)
        model.reader.marks.requires_grad_(True)
        add_adapter(model, READER_ENCODER)
        return
    if learner is Learner.OWN_HEAD:
        # The layers that the described head reads must stay as they are too.
        untaught = [model.described_head, model.described_head and lower_layers(model.encoder, model.described_layers)]
    elif model.described_head is None:
        raise ClioError("training on several corpora needs a model that reads its schema: give --label_encoder")
    elif model.head is not None and any(weight.requires_grad for weight in model.encoder.parameters()):
        raise ClioError("these corpora would change the encoder under the model's own types: give --freeze_encoder")
    else:
        untaught = [model.head, model.type_vectors, model.role_vectors]
    for module in filter(None, [*untaught, model.reader, model.lessons, getattr(model, "label_encoder", None)]):
        module.requires_grad_(False)
    if model.head is None:
        _learn_examples(config, [document for document in train if not labelling_of(document)])


def _learn_examples(config: ClioConfig, train: list[Document]) -> None:
    """The described head judges by likeness and hardly remembers a word, so it is told the marked triggers."""
    triggers: dict[str, Counter[str]] = defaultdict(Counter)
    for event in (event for document in train for event in document["events"]):
        if event["trigger"]:
            triggers[event["type"]][" ".join(event["trigger"]["text"].lower().split())] += 1
    for name, counts in triggers.items():
        words = [*(word for word, _ in counts.most_common()), *config.learned_examples.get(name, ())]
        config.learned_examples = config.learned_examples | {name: list(dict.fromkeys(words))[:_MOST_LEARNED_EXAMPLES]}


def check_fit(
    model: ClioForEventExtraction, processor: ClioProcessor, args: Any, train: list[Document], dev: list[Document]
) -> None:
    def untriggered(documents: list[Document]) -> list[bool]:
        return [event["trigger"] is None for document in documents for event in document["events"]]

    given = getattr(args, "given", None)
    if model.finds_triggers and untriggered(train) and all(untriggered(train)):
        raise ClioError("no event in the training data has a trigger; train with `--mode per_type` on a bare encoder")
    if getattr(args, "frozen_layers", 0) and model.config.reads_schemas:
        raise ClioError("frozen_layers is for a model that does not read schemas; give --freeze_encoder instead")
    if model.config.trigger_weighting and not model.finds_triggers and dev and not given:
        raise ClioError("trigger_weighting needs `--given positions`")
    if (args.metric_for_best_model or "").endswith("task1_f1") and not is_shared_task(dev):
        raise ClioError("task1_f1 needs dev data with entities and Themes; pass `--metric_for_best_model mean_f1`")
    if given and any(untriggered(dev)):
        raise ClioError(f"`--given {given}` needs a trigger on every dev event")
    needs_entities = model.config.event_schema.takes("entity")
    for split, documents in (("train", train), ("dev", dev)):
        for document in documents:
            name = f"the {split} document {quote(document['id'])}"
            if needs_entities and not given_entities(document) and dict(document).get("entities") != []:
                raise ClioError(f'the schema fills roles with given entities, and {name} has no "entities" list')
            if concept_links(document):
                with explaining(f"read {name}", ValueError):
                    processor.encode(document)
