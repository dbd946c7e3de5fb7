"""CLIO on any Hugging Face encoder (Ren et al., COLING 2022)."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from transformers import MODEL_MAPPING, AutoModel, PreTrainedModel
from transformers import initialization as init

from .attention_clio import RoleScores
from .configuration_clio import ClioConfig
from .described_decoder_clio import DescribedDecoder
from .described_head_clio import DescribedHead
from .head_clio import ClioOutput, Head, WindowStates
from .layers_clio import intercepted, lower_layers
from .lessons_clio import Lessons
from .lexicon_clio import Lexicon
from .losses_clio import combine_losses, count_items
from .mentions_clio import Batch
from .pipeline_clio import PIPELINE_ENTRY
from .reader_clio import Answered, Reader, reader_losses
from .trigger_head_clio import TriggerHead
from .type_head_clio import TypeHead, given_triggers

# The head for a model's own schema, by its mode. In `described` mode, that schema is read like any other.
HEADS: dict[str, type[Head]] = {"per_trigger": TriggerHead, "per_type": TypeHead}
_TEXT_INPUTS = ("input_ids", "attention_mask", "word_positions")


def finds_triggers(config: ClioConfig) -> bool:
    return HEADS.get(config.mode, Head).finds_triggers


def pooler_off(encoder_config: Any) -> dict[str, Any]:
    """Arguments that build an encoder without its pooler, which CLIO never reads, if it has one."""
    encoder_class: Any = MODEL_MAPPING[type(encoder_config)]
    parameters = inspect.signature(encoder_class).parameters
    return {"add_pooling_layer": False} if "add_pooling_layer" in parameters else {}


class ClioForEventExtraction(PreTrainedModel):
    config: ClioConfig
    base_model_prefix = "clio"
    _supports_sdpa = True
    supports_gradient_checkpointing = True
    _keep_in_fp32_modules_strict = ["described_head", "reader.readout", "lessons"]
    schema_mask: Tensor
    # Takes the place of the layers that the described head reads: a faster back end, or stored vectors.
    lower_encoder: Callable[..., Any] | None = None

    def __init__(
        self,
        config: ClioConfig,
        encoder: nn.Module | None = None,
        label_encoder: nn.Module | None = None,
        reader_encoder: nn.Module | None = None,
    ) -> None:
        """Builds the heads on these encoders, whose weights are kept, or on new ones from the config."""
        super().__init__(config)
        width = config.encoder_config.hidden_size
        self.head = HEADS[config.mode](config) if config.mode in HEADS else None
        self.role_vectors = self.type_vectors = None
        if self.head is not None and config.role_encoding == "learned":
            self.role_vectors = nn.Embedding(len(config.roles), width)
        if self.head is not None and (self.head.finds_triggers or config.type_vectors):
            self.type_vectors = nn.Embedding(len(config.event_types), width)
        self.described_head = DescribedHead(config) if config.reads_schemas else None
        self.register_buffer("schema_mask", self._build_schema_mask(), persistent=False)
        self.graph = None
        if config.graph_shape:
            from .graph_layer_clio import GraphLayer

            self.graph = GraphLayer(config)
        if encoder is None:
            self.encoder = AutoModel.from_config(config.encoder_config, **pooler_off(config.encoder_config))
        if label_encoder is None and (settings := config.label_encoder_config) is not None:
            self.label_encoder = AutoModel.from_config(settings, **pooler_off(settings))
        self.reader = None
        if (settings := config.reader_config) is not None:
            built = nn.Identity() if reader_encoder else AutoModel.from_config(settings, **pooler_off(settings))
            self.reader = Reader(built, settings.hidden_size, config.reader_frozen_layers)
        self.lessons = Lessons(config) if config.taught_types else None
        self.post_init()
        if self.reader is not None and reader_encoder is not None:
            self.reader.encoder = reader_encoder
        if encoder is not None:
            self.encoder = encoder
        if label_encoder is not None:
            self.label_encoder = label_encoder
        if config.reads_schemas:
            self.label_encoder.requires_grad_(False)

    def _build_schema_mask(self) -> Tensor:
        """Eq. 5: which roles each type has, [types, roles]."""
        learned = [{role.name for role in one.roles if role.learned} for one in self.config.event_schema.types]
        roles = self.config.roles
        return torch.tensor([[role in own for role in roles] for own in learned], dtype=torch.bool)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if self.lessons is not None and any(module is layer for layer in self.lessons.layers):
            for weight in module.parameters():
                init.zeros_(weight)
        elif isinstance(module, nn.Linear):
            init.normal_(module.weight, std=0.5 * module.in_features**-0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif self.reader is not None and module is self.reader.marks:
            init.zeros_(self.reader.marks.weight)  # An untrained reader is the plain question-answering model.
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.2)
        else:
            super()._init_weights(module)

        if module is self:
            init.copy_(self.schema_mask, self._build_schema_mask())
        elif self.graph is not None and module is self.graph.back_projection:
            init.zeros_(self.graph.back_projection.weight)  # The layer starts as no change.
        own = list(module.parameters(recurse=False))
        heads: list[Any] = [self.head, self.described_head]
        for head in filter(None, heads):
            for weight, value in head.starting_values():
                if any(weight is one for one in own):
                    init.copy_(weight, torch.tensor(value))

    @property
    def finds_triggers(self) -> bool:
        return finds_triggers(self.config)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_positions: Any = None,
        word_mask: Any = None,
        role_positions: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        trigger_mask: Tensor | None = None,
        mention_rows: Tensor | None = None,
        argument_spans: Tensor | None = None,
        type_labels: Tensor | None = None,
        label_coverage: Tensor | None = None,
        concept_links: Tensor | None = None,
        answers: list[Answered] | None = None,
        **described: Tensor,
    ) -> ClioOutput:
        """Scores a batch of windows from `ClioProcessor`. Starts and stops count words within their window.

        Args:
            trigger_mask: [windows, words], the given triggers, for `trigger_weighting`.
            mention_rows: [mentions, 4] of window, type, trigger start and stop, for `per_trigger` mode.
            argument_spans: Labels, [arguments, 4] of mention, role, start and stop. With them there is a loss.
            type_labels: Labels of `per_type` mode, [windows, types].
            label_coverage: [windows], the chance that a real trigger is among `mention_rows`. 1 by default.
            concept_links: [links, 3] of window, word and concept, for the GEANet layer.
            answers: The labels of a batch of questions, with which the reader is the one that scores.
            described: The rest of `DescribedHead.labels`, with which that head is the one that scores.
        """
        if self.reader is not None and answers:
            logits = self.reader.logits(self.reader(input_ids, attention_mask, token_type_ids)[0])
            sums = reader_losses(logits, answers)
            return ClioOutput(loss=sums.sum() / len(answers), loss_sums=sums, argument_logits=logits)
        given = {"trigger_mask": trigger_mask, "mention_rows": mention_rows, "argument_spans": argument_spans}
        given |= {"type_labels": type_labels, "label_coverage": label_coverage}
        labels = {name: value for name, value in given.items() if value is not None} | described
        text = (input_ids, attention_mask, word_positions, word_mask)
        if self.head is not None and not described:
            states, _ = self._encode(*text, role_positions, token_type_ids, concept_links, trigger_mask)
            output = self.head.score(states, labels)
        elif self.described_head is not None and described:
            output = self.described_head.score(self._encode_lower(*text[:3]), word_mask, labels)
        elif labels:
            raise ValueError("this model reads its types' words, so its batches come from ClioTrainer's collator")
        else:
            return ClioOutput(word_states=self._encode_lower(*text[:3]))
        if output.loss_sums is None:
            return output
        counts = count_items(len(input_ids), labels["argument_spans"])
        return replace(output, loss=combine_losses(self.config, output.loss_sums, counts, counts)[0])

    def read(self, batch: Batch, head: Head | None, lexicon: Lexicon | None, **inputs: Tensor) -> None:
        """Adds what these windows hold to their documents, from one pass of the encoder."""
        if head is None:
            states, lower = None, self._encode_lower(*(inputs[name] for name in _TEXT_INPUTS))
        else:
            marked = given_triggers(batch, inputs["word_mask"]) if self.config.marks_triggers else None
            states, lower = self._encode(**inputs, trigger_mask=marked)
        described = (
            self.described_head
            and lexicon
            and DescribedDecoder(self.described_head, lexicon, lower, inputs["word_mask"], batch)
        )
        if head is not None and states is not None:
            head.read(states, batch)
        elif described:
            described.find_mentions()
        if described:
            described.complete_mentions(found_by_rows=head is not None)

    def _encode(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_positions: Tensor,
        word_mask: Tensor,
        role_positions: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        concept_links: Tensor | None = None,
        trigger_mask: Tensor | None = None,
    ) -> tuple[WindowStates, Any]:
        """Eq. 1. Also gives the words as the described head reads them, if there is one."""
        if self.config.marks_triggers and trigger_mask is not None and token_type_ids is not None:
            token_type_ids = token_type_ids.scatter_add(1, word_positions, trigger_mask.long())
        options: dict[str, Any] = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        lower: list[Tensor] = []
        encoder = self.encoder
        if self.config.reads_schemas and isinstance(encoder, PreTrainedModel):
            encoder = intercepted(encoder, self.described_layers, lower.append)
        encoded = encoder(input_ids=input_ids, attention_mask=attention_mask, **options)
        words = _at(encoded[0], word_positions)
        if self.graph is not None and concept_links is not None:
            words = self.graph(words, concept_links)
        if self.role_vectors is not None:
            roles = self.role_vectors.weight.unsqueeze(0)
        elif role_positions is not None:
            roles = _at(encoded[0], role_positions)
        else:
            raise ValueError('role_encoding="joint" needs a processor with role_names=config.roles')
        states = WindowStates(words, word_mask, roles, self._types, self.schema_mask)
        if not self.config.reads_schemas:
            return states, None
        # A back end without layers gives a list, which ends with the lower states.
        lower = lower or [encoded[-1 if isinstance(encoded, list) else 0]]
        return states, _word_means(lower[0], attention_mask, word_positions)

    def _encode_lower(self, input_ids: Tensor, attention_mask: Tensor, word_positions: Tensor) -> Tensor:
        encoder = self.lower_encoder or lower_layers(self.encoder, self.described_layers)
        return _word_means(
            encoder(input_ids=input_ids, attention_mask=attention_mask)[0], attention_mask, word_positions
        )

    @property
    def described_layers(self) -> int:
        return self.config.described_layers or self.config.encoder_config.num_hidden_layers

    @property
    def _types(self) -> Any:
        return None if self.type_vectors is None else self.type_vectors.weight

    def score_arguments(
        self, word_states: Tensor, word_mask: Tensor, role_states: Tensor, mention_rows: Tensor
    ) -> RoleScores:
        """The second step of `per_trigger` mode, which reuses the encoder's pass however many events a window holds."""
        if not isinstance(self.head, TriggerHead):
            raise ValueError(f"{self.config.mode} mode scores its arguments in `forward`")
        return self.head.score_arguments(
            word_states, word_mask, role_states, self._types, self.schema_mask, mention_rows
        )

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        self.config.custom_pipelines = PIPELINE_ENTRY
        super().save_pretrained(save_directory, *args, **kwargs)


def _at(hidden: Tensor, positions: Tensor) -> Tensor:
    return hidden[torch.arange(len(hidden), device=hidden.device)[:, None], positions]


def _word_means(hidden: Tensor, attention_mask: Tensor, word_positions: Tensor) -> Tensor:
    """The mean of each word's wordpieces, since the first says little of a rare word."""
    closing = attention_mask.sum(-1, keepdim=True) - 1
    starts = word_positions.where(word_positions > 0, closing)
    pieces = torch.arange(hidden.shape[1], device=hidden.device)
    members = (pieces >= starts[..., None]) & (pieces < torch.cat([starts[:, 1:], closing], 1)[..., None])
    # A padded word has no pieces, and in float16 `normalize` would divide it by zero.
    return (members / members.sum(-1, keepdim=True).clamp(min=1)).to(hidden.dtype) @ hidden


__all__ = ["ClioForEventExtraction", "ClioOutput"]
