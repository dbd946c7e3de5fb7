"""Builds the model that training starts from: on a bare encoder, or from a trained CLIO model."""

import logging
from copy import deepcopy
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional as F
from transformers import AutoModel, PreTrainedModel

from ..errors import ClioError
from ..formats.rules import with_nesting_of
from ..formats.schema import load_schema
from ..model.documents_clio import Rules
from ..model.layers_clio import lower_layers
from ..model.modeling_clio import finds_triggers, pooler_off
from ..model.processing_clio import MAX_WORD_PIECES
from ..model.schema_clio import EventSchema
from ..opening.adapters import add_adapter
from ..opening.loading import (
    is_clio_model,
    load_answer_readout,
    load_encoder,
    load_model,
    load_processor,
    load_reader_encoder,
    load_tokenizer,
    locate_model,
)
from ..opening.locating import FAST, STARTER, shipped_name
from ..opening.registration import ClioConfig, ClioForEventExtraction, ClioProcessor
from .arguments import ModelArguments
from .data import TrainingData
from .transfer import transfer_heads

logger = logging.getLogger(__name__)

# Encoders put all short phrases close together. Vectors of names are centred on these words as well as on the names,
# so that even a single name keeps a direction of its own.
_EVERYDAY_WORDS = "thing person place time group event action work change move make say"
_CONFIG_FIELDS = {setting.name for setting in fields(ClioConfig)}


def build_for(
    arguments: ModelArguments, data: TrainingData, retired: dict[str, Any]
) -> tuple[ClioForEventExtraction, ClioProcessor]:
    """`build_model`, with what only the data can tell: whether events nest. `retired` is a recipe's."""
    schema = data.schema
    if schema is None:
        if not is_clio_model(arguments.model_name_or_path, arguments.model_revision):
            raise ClioError("a new model needs a schema of its own, beside those of its corpora: give --schema")
        schema = _source_config(arguments).event_schema
        return _build(arguments, schema, schema.rules, retired)
    rules = with_nesting_of(data.train, schema.rules or _inherited_rules(arguments, schema))
    return _build(arguments, schema, rules, retired)


def build_model(
    arguments: ModelArguments, schema: Any, rules: Rules | None = None
) -> tuple[ClioForEventExtraction, ClioProcessor]:
    """A model for `schema`: a dict in any of the forms of a schema file, or such a file.

    Types and roles start from their words, unless the model at `model_name_or_path` already knows them.
    Without `rules`, they have those of the schema, or else keep that model's.
    """
    schema = load_schema(schema)
    rules = (schema.rules or _inherited_rules(arguments, schema)) if rules is None else rules
    return _build(arguments, schema, rules, {})


def _build(
    arguments: ModelArguments, schema: EventSchema, rules: Rules, retired: dict[str, Any]
) -> tuple[ClioForEventExtraction, ClioProcessor]:
    name, revision = arguments.model_name_or_path, arguments.model_revision
    settings = {key: value for key, value in asdict(arguments).items() if key in _CONFIG_FIELDS and value is not None}
    settings |= {name: value for name, value in retired.items() if name in _CONFIG_FIELDS}
    settings |= {"schema": schema, "role_rules": rules}
    source = None
    if is_clio_model(name, revision):
        folder = locate_model(name, revision)
        source, known = load_model(folder), load_processor(folder)
        if source.config.taught_types:
            raise ClioError(f"{name} has lessons from a table, which training would lose; train first, and then teach")
        encoder = source.encoder
        if arguments.attention_dropout is not None:
            encoder = _with_attention_dropout(encoder, arguments.attention_dropout)
        settings = _inherited_settings(source.config, arguments, schema, rules) | settings
    elif arguments.label_mapping:
        raise ClioError(f"--label_mapping needs a trained CLIO model to start from, and {name} is a bare encoder")
    else:
        encoder = load_encoder(name, revision, arguments.attention_dropout)
        known = ClioProcessor(load_tokenizer(name, revision))
        settings |= {"base_encoder": name, "base_revision": revision}
        settings.setdefault("event_heads", arguments.mode == "per_type" and arguments.type_vectors is False)

    label_encoder = getattr(source, "label_encoder", None) if settings.get("label_encoder") else None
    if arguments.label_encoder:
        label_encoder = load_encoder(arguments.label_encoder, arguments.label_revision)
        known.label_tokenizer = load_tokenizer(arguments.label_encoder, arguments.label_revision)
    read_layers = settings.get("described_layers")
    for setting, depth in (("encoder_layers", arguments.encoder_layers), ("described_layers", read_layers)):
        if depth and depth > encoder.config.num_hidden_layers:
            raise ClioError(f"{setting} is {depth}, and the encoder has {encoder.config.num_hidden_layers} layers")
        if depth and (setting == "encoder_layers" or settings.get("mode") == "described"):
            encoder = lower_layers(encoder, depth)
            encoder.config.num_hidden_layers = depth

    graph = source.graph.state_dict() if source is not None and source.graph is not None else None
    concepts = known.concepts
    if arguments.knowledge_graph:
        from ..knowledge.storage import load_embedded_graph

        concepts, graph = load_embedded_graph(Path(arguments.knowledge_graph))
    if graph:
        (concept_count, size), relation_count = graph["concept_vectors"].shape, len(graph["relation_vectors"])
        settings |= {"graph_shape": [concept_count, relation_count, graph["edges"].shape[1]], "graph_size": size}

    reader = source.reader if source is not None and label_encoder and not arguments.reader_encoder else None
    reader_encoder = reader and reader.encoder
    if arguments.reader_encoder:
        reader_encoder = load_reader_encoder(arguments.reader_encoder, arguments.reader_revision)
    elif source is not None and reader:
        settings["reader_calibration"] = source.config.reader_calibration

    try:
        config = ClioConfig(
            encoder_config=encoder.config,
            label_encoder_config=label_encoder and label_encoder.config,
            reader_config=reader_encoder and reader_encoder.config,
            **settings,
        )
        processor = _build_processor(arguments, known, config, _count_positions(encoder))
    except ValueError as error:
        raise ClioError(str(error)) from None
    _check_settings(config)
    model = ClioForEventExtraction(config, encoder, label_encoder, reader_encoder)
    if model.reader is not None:
        model.reader.start_from(reader.readout if reader else load_answer_readout(*_reader_source(config)))
        model.reader.marks = reader.marks if reader else model.reader.marks
    if model.graph is not None and graph:
        model.graph.load_state_dict(graph, strict=False)
        processor.concepts = concepts
    model.name_or_path = _public_name(name)
    start_from_names(model, processor)
    if source is not None:
        transfer_heads(source, model, arguments.label_mapping)
    _choose_what_learns(model, arguments, source)
    return model, processor


def _reader_source(config: ClioConfig) -> tuple[str, str | None]:
    return str(config.reader_encoder), config.reader_revision


def _public_name(name: str) -> str:
    """A folder goes by its last part, which the card must not take for a shipped model."""
    if shipped_name(name) or not Path(name).exists():
        return name
    own = Path(name).resolve().name
    return f"{own}-folder" if own in (STARTER, FAST) else own


def _source_config(arguments: ModelArguments) -> ClioConfig:
    return ClioConfig.from_pretrained(locate_model(arguments.model_name_or_path, arguments.model_revision))


def _inherited_rules(arguments: ModelArguments, schema: EventSchema) -> Rules:
    """Those of the model that training starts from, for the types and roles that `schema` keeps."""
    if not is_clio_model(arguments.model_name_or_path, arguments.model_revision):
        return {}
    known = _source_config(arguments).role_rules
    return {
        name: {role: rule for role, rule in known[name].items() if role in roles}
        for name, roles in schema.names.items()
        if name in known
    }


def _inherited_settings(
    source: ClioConfig, arguments: ModelArguments, schema: EventSchema, rules: Rules
) -> dict[str, Any]:
    """The source's settings. Of one with both heads, they also say which head is to learn."""
    settings = {key: getattr(source, key) for key in (*asdict(arguments), "event_heads") if key in _CONFIG_FIELDS}
    known = {name: words for name, words in source.descriptions.items() if name in schema.names}
    settings |= {"descriptions": known | schema.descriptions, "schema_thresholds": source.schema_thresholds}
    settings["learned_examples"] = {name: own for name, own in source.learned_examples.items() if name in schema.names}
    if (
        (arguments.label_encoder or arguments.reader_encoder)
        and arguments.freeze_encoder
        and schema.names == source.schema
    ):
        # Only a further head is trained, so all that holds of the source still holds.
        kept = ("base_encoder", "base_revision", "training_report", "score_powers")
        return settings | {name: getattr(source, name) for name in kept}
    if not source.reads_schemas or source.mode == "described":
        return settings
    # These need rows of weights, and all of the encoder to learn.
    if rules or arguments.knowledge_graph or arguments.masks_entities:
        return settings | {"label_encoder": None, "described_layers": None}
    if arguments.mode != "described":
        if schema.names.keys() <= source.schema.keys():
            return settings
        if arguments.mode or arguments.label_mapping or arguments.teacher:
            return settings
        if not schema.descriptions:
            logger.info("New types learn from fewer examples with descriptions in --schema, or with --mode described.")
            return settings
    logger.info("Training starts from the schema's words, and not from the weights of the model's own types.")
    event, argument = source.schema_thresholds
    return settings | {"mode": "described", "event_threshold": event, "argument_threshold": argument}


def _choose_what_learns(
    model: ClioForEventExtraction, arguments: ModelArguments, source: ClioForEventExtraction | None
) -> None:
    if arguments.freeze_encoder:
        if arguments.lora_rank:
            raise ClioError("freeze_encoder leaves nothing for LoRA to train; give `--lora_rank 0`")
        model.encoder.requires_grad_(False)
        if model.config.base_encoder and source is not None:
            model.config.lora_rank, model.config.lora_alpha = source.config.lora_rank, source.config.lora_alpha
        return
    if arguments.lora_rank:
        add_adapter(model)


def _check_settings(config: ClioConfig) -> None:
    if not finds_triggers(config):
        _check_detectable(config)
    elif config.trigger_weighting:
        raise ClioError("trigger_weighting belongs to per_type mode; the other modes already read each trigger")
    has_segments = config.role_encoding == "joint" and getattr(config.encoder_config, "type_vocab_size", 0) > 1
    if config.marks_triggers and not (config.trigger_weighting and has_segments):
        raise ClioError("marks_triggers needs trigger_weighting, joint role names and an encoder with two segments")
    if config.reader_config is not None and config.reader_frozen_layers >= config.reader_config.num_hidden_layers:
        raise ClioError("reader_frozen_layers must leave one of the reader's layers to train")
    if config.reader_config is not None and not config.reads_schemas:
        raise ClioError("a reader_encoder needs a model that reads its schema: give --label_encoder")
    if config.reader_config is not None and config.reader_config.vocab_size != config.encoder_config.vocab_size:
        raise ClioError("reader_encoder must have the vocabulary of the model's own encoder")
    if config.reads_schemas and (config.role_encoding == "joint" or config.graph_shape or not finds_triggers(config)):
        raise ClioError("a label_encoder goes with neither per_type mode, joint role names nor a knowledge graph")


def _with_attention_dropout(encoder: PreTrainedModel, probability: float) -> PreTrainedModel:
    """Layers read their dropout when they are built, so the encoder is built again around its weights."""
    config = deepcopy(encoder.config)
    for setting in ("attention_probs_dropout_prob", "attention_dropout"):
        if hasattr(config, setting):
            setattr(config, setting, probability)
    rebuilt = AutoModel.from_config(config, **pooler_off(config))
    rebuilt.load_state_dict(encoder.state_dict())
    return rebuilt


def _check_detectable(config: ClioConfig) -> None:
    """Eq. 8 detects a type by a mixture of its role vectors. Of none, or of one fixed vector, that is a constant."""
    if bare := [name for name, roles in config.schema.items() if not roles]:
        raise ClioError(f"per_type mode detects a type through its roles, and {bare[0]!r} has none")
    single = sum(len(roles) == 1 for roles in config.event_roles)
    if single and config.role_encoding == "learned" and not config.trigger_weighting:
        logger.warning("%d types have a single role, and per_type mode needs `--role_encoding joint` for those", single)


def _count_positions(encoder: PreTrainedModel) -> int:
    """The longest input of the encoder. RoBERTa and its kin count their positions from just after the padding id."""
    table = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding_id = getattr(table, "padding_idx", None)
    return getattr(encoder.config, "max_position_embeddings", 512) - (0 if padding_id is None else padding_id + 1)


def _build_processor(
    arguments: ModelArguments, known: ClioProcessor, config: ClioConfig, positions: int
) -> ClioProcessor:
    tokenizer = known.tokenizer
    role_names = config.roles if config.role_encoding == "joint" else None
    room = min(tokenizer.model_max_length, positions) - ClioProcessor(tokenizer, role_names=role_names).added_pieces
    if role_names and room < MAX_WORD_PIECES:
        raise ClioError(f"the names of {len(role_names)} roles leave no room for text; use `--role_encoding learned`")
    size = min(known.window_size, room) if arguments.window_size is None else arguments.window_size or room
    if size > room:
        raise ClioError(f"window_size {size} is too large: this encoder has room for {room} wordpieces of text")
    overlap = min(known.window_overlap, size // 2) if arguments.window_overlap is None else arguments.window_overlap
    at_sentences = known.cut_at_sentences if arguments.cut_at_sentences is None else arguments.cut_at_sentences
    masks = known.masks_entities if arguments.masks_entities is None else arguments.masks_entities
    restores = known.restores_case if arguments.restores_case is None else arguments.restores_case
    processor = ClioProcessor(tokenizer, size, overlap, role_names, at_sentences, masks, restores_case=restores)
    processor.label_tokenizer = known.label_tokenizer if config.reads_schemas else None
    return processor


@torch.no_grad()
def start_from_names(model: ClioForEventExtraction, processor: ClioProcessor) -> None:
    """Sets each learned type and role vector to the encoder's reading of its name."""
    model.eval()
    for table, names in ((model.type_vectors, model.config.event_types), (model.role_vectors, model.config.roles)):
        if table is None:
            continue
        batch = processor.collate(
            [processor.name_pieces(name) for name in (*names, *_EVERYDAY_WORDS.split())], with_roles=False
        )
        hidden = model.encoder(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"])[0]
        words = hidden[torch.arange(len(hidden))[:, None], batch["word_positions"]] * batch["word_mask"][..., None]
        phrases = words.sum(1) / batch["word_mask"].sum(1, keepdim=True)
        table.weight.copy_(F.layer_norm(phrases - phrases.mean(0), phrases.shape[-1:])[: len(names)])
