"""The settings of a CLIO model. The paper's model and the default one differ only in these fields."""

import json
from dataclasses import field, replace
from typing import Any

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .documents_clio import Rules, Schema
from .schema_clio import EventSchema, EventType
from .version_clio import FORMAT_VERSION, check_format_version

_CHOICES = {
    "mode": ("per_trigger", "per_type", "described"),
    "role_encoding": ("learned", "joint"),
    "span_scheme": ("begin_inside", "runs"),
    "loss_weighting": ("fixed", "dynamic"),
}


class ClioConfig(PreTrainedConfig):
    """
    Args:
        encoder_config: The configuration of any Hugging Face text encoder.
        event_types, event_roles: The schema as two parallel lists, because `config.json` sorts the keys of a dict.
        role_rules: By type and role, what may fill it and how events split.
        descriptions: By type, its `description`, its `examples` and the descriptions of its `roles`.
        learned_examples: By type, the commonest triggers that fine-tuning met. They count as its further examples.
        mode: `per_trigger` writes one mention per trigger and type, and `per_type`, the paper's, one per type and
            document. Both have a row of weights for each type and role. `described` has none, and reads their words.
        label_encoder_config: A sentence encoder, with which the model reads any schema that it is given.
        described_layers, described_size: How many of the encoder's layers the described head reads, and its width.
        schema_thresholds: The two thresholds for a schema other than the model's own.
        reader_config, passage_size: The encoder that reads each record's cells, and the most wordpieces that it sees.
        reader_frozen_layers: How many of its layers stay as they were. The marks join above them.
        reader_encoder, reader_revision, reader_rank, reader_alpha: What rebuilds that encoder from an adapter alone.
        reader_calibration: The fields of `Calibration` that differ from their defaults.
        taught_types: The schema that a table taught, as JSON text, in which its order lasts. It is then the default.
        taught_threshold: A lower event threshold for that schema, where its lessons decide which mentions count.
        taught_on: For a folder that holds only the reader and its lessons, the shipped model that has the rest.
        role_encoding: `joint` encodes the role names with the text (Eq. 1); `learned` keeps a vector per role.
        span_scheme: `runs` takes neighbouring words above the threshold as one argument, as the paper does;
            `begin_inside` scores where an argument begins and whether it goes on.
        norm_weighting: Weights each word vector by its L2 norm (Eq. 2). Off is Table 1's "w/o norm".
        type_vectors: Adds a vector per event type inside the attention (Eq. 4).
        event_heads: In `per_type` mode, gives each type its own v_a in Eq. 4. It stands in for `type_vectors`.
        trigger_weighting: In `per_type` mode, weights the roles by their attention to the given triggers (RAMS).
        marks_triggers: Beside that, shows the encoder the given triggers, as words of its second segment.
        head_size: The paper's d′.
        trigger_size: The width of a hidden layer ahead of the trigger scores; 0 for none.
        graph_shape: The concepts, relations and edges of a knowledge graph. With it, the GEANet layer is on.
        graph_size, graph_layers: The width of that layer's nodes and edges, and its rounds of messages.
        loss_weighting: `dynamic` divides the EAE and ED terms by their own values (Eq. 13); `fixed` uses `ed_weight`.
        contrastive_weight: λ₃ of Eq. 13. Zero is Table 1's "w/o CL".
        event_threshold, argument_threshold: The lowest scores that are kept. Training calibrates them on dev.
        score_powers: In some stored models, the power to which a type's detected events' scores are raised.
        label_encoder, label_revision: Where the label encoder comes from, for a folder without its weights.
        base_encoder, base_revision, lora_rank, lora_alpha: What rebuilds the encoder from an adapter alone.
        training_report: The training counts and dev scores that the model card and `clio schema` show.
    """

    model_type = "clio"
    sub_configs_defaults = {
        "encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert"),
        "label_encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert", optional=True),
        "reader_config": SubConfigSpec(config_class=AutoConfig, model_type="bert", optional=True),
    }

    format_version: int = FORMAT_VERSION
    encoder_config: Any = None
    event_types: list[str] = field(default_factory=list)
    event_roles: list[list[str]] = field(default_factory=list)
    role_rules: Rules = field(default_factory=dict)
    descriptions: dict[str, dict[str, Any]] = field(default_factory=dict)
    learned_examples: dict[str, list[str]] = field(default_factory=dict)

    mode: str = "per_trigger"
    role_encoding: str = "learned"
    span_scheme: str = "begin_inside"
    norm_weighting: bool = False
    type_vectors: bool = True
    event_heads: bool = False
    trigger_weighting: bool = False
    marks_triggers: bool = False
    head_size: int = 256
    trigger_size: int = 0
    head_dropout: float = 0.2

    label_encoder_config: Any = None
    described_layers: int | None = None
    described_size: int = 192
    schema_thresholds: list[float] = field(default_factory=lambda: [0.3, 0.25])

    reader_config: Any = None
    passage_size: int = 420
    reader_frozen_layers: int = 0
    reader_encoder: str | None = None
    reader_revision: str | None = None
    reader_rank: int = 16
    reader_alpha: float = 32.0
    reader_calibration: dict[str, float] = field(default_factory=dict)
    taught_types: str | None = None
    taught_threshold: float | None = None
    taught_on: str | None = None

    graph_shape: list[int] | None = None
    graph_size: int = 300
    graph_layers: int = 2

    loss_weighting: str = "fixed"
    ed_weight: float = 1.0
    contrastive_weight: float = 0.1
    contrastive_temperature: float = 0.07
    type_smoothing: float = 0.05

    event_threshold: float = 0.5
    argument_threshold: float = 0.5
    score_powers: dict[str, float] = field(default_factory=dict)

    base_encoder: str | None = None
    base_revision: str | None = None
    label_encoder: str | None = None
    label_revision: str | None = None
    lora_rank: int = 0
    lora_alpha: float = 32.0
    training_report: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version)
        kwargs.pop("second_opinion", None)  # Stored models may have it, and it no longer means anything.
        # Sharing a live encoder's config would reset its attention implementation, and with it its padding mask.
        for name in self.sub_configs_defaults:
            if isinstance(getattr(self, name), PreTrainedConfig):
                setattr(self, name, getattr(self, name).to_dict())
        if (schema := kwargs.pop("schema", None)) is not None:
            self._store(EventSchema.from_dict(schema) if schema else EventSchema(()))
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be {' or '.join(choices)}, not {getattr(self, name)!r}")
        if len(self.event_types) != len(self.event_roles):
            raise ValueError("event_roles must hold one list of roles for each of event_types")
        if not all(isinstance(power, int | float) and power >= 1 for power in self.score_powers.values()):
            raise ValueError(f"each of score_powers must be a number from 1 up, not {self.score_powers}")
        if self.head_size <= 0 or self.head_size % 4:
            raise ValueError(f"head_size must be a positive multiple of 4, not {self.head_size}")
        if self.role_rules and self.mode == "per_type":
            raise ValueError("nested events and a schema's rules need per_trigger mode")
        if self.mode == "described" and self.label_encoder_config is None:
            raise ValueError("described mode needs a label_encoder")
        super().__post_init__(**kwargs)

    def _store(self, schema: EventSchema) -> None:
        self.event_types, self.event_roles = list(schema.names), list(schema.names.values())
        self.role_rules = self.role_rules or schema.rules
        self.descriptions = self.descriptions or schema.descriptions

    @property
    def event_schema(self) -> EventSchema:
        """The model's own schema, which it finds unless it is given another."""
        return EventSchema.from_parts(self.schema, self.role_rules, self.descriptions)

    @property
    def taught_schema(self) -> EventSchema | None:
        return EventSchema.from_dict(json.loads(self.taught_types)) if self.taught_types else None

    def thresholds_for(self, schema: EventSchema) -> tuple[float, float]:
        """Those of events and of arguments."""
        is_own = schema == self.event_schema
        event, argument = (self.event_threshold, self.argument_threshold) if is_own else self.schema_thresholds
        return (self.taught_threshold or event if schema == self.taught_schema else event), argument

    def with_learned_examples(self, event_type: EventType) -> EventType:
        if not (learned := self.learned_examples.get(event_type.name)):
            return event_type
        return replace(event_type, examples=tuple(dict.fromkeys([*event_type.examples, *learned])))

    @property
    def reads_schemas(self) -> bool:
        return self.label_encoder_config is not None

    @property
    def schema(self) -> Schema:
        """Each event type with its roles. The constructor takes the same as `schema=`."""
        return dict(zip(self.event_types, self.event_roles, strict=True))

    @property
    def roles(self) -> list[str]:
        """Every role once, in the order of the model's role ids."""
        return list(dict.fromkeys(role for roles in self.event_roles for role in roles))


__all__ = ["ClioConfig"]
