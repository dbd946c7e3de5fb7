"""The paper's head: one mention per event type and document (Eq. 2–9)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from .attention_clio import BEGIN, RoleScores, RoleWordAttention, weight_by_norm
from .configuration_clio import ClioConfig
from .decoding_clio import RoleRow
from .head_clio import ClioOutput, Example, Head, WindowStates, index_rows
from .losses_clio import role_losses, type_loss
from .mentions_clio import Batch, FoundMention, Reading

# About the log-odds that a cell of Eq. 7 is an argument. From a higher start, the empty cells make most of the loss.
_CELL_BIAS = -9.0


class TypeHead(Head):
    """Record `window * types + type` stands for that type in that window."""

    finds_triggers = False

    def __init__(self, config: ClioConfig) -> None:
        super().__init__(config)
        width, size = config.encoder_config.hidden_size, config.head_size
        self.norm_weighting = config.norm_weighting
        self.trigger_weighting = config.trigger_weighting
        self.dropout = nn.Dropout(config.head_dropout)
        self.word_projection = nn.Linear(width, size)
        self.role_projection = nn.Linear(width, size)
        self.type_projection = nn.Linear(width, size, bias=False) if config.type_vectors else None
        self.attention = RoleWordAttention(config)
        self.detector = nn.Linear(size, 2, bias=False)
        # Each type's v_a is the shared one plus its row here, so that a rare type learns from the others.
        rows = (len(config.event_types), self.attention.channels * size)
        self.type_readouts = nn.Embedding(*rows) if config.event_heads else None

    def starting_values(self) -> Iterator[tuple[Tensor, float | Sequence[float]]]:
        if self.type_readouts is None:
            yield from super().starting_values()
        else:
            yield self.attention.readout.bias, _CELL_BIAS

    @staticmethod
    def labels(examples: Sequence[Example], word_mask: Tensor, config: ClioConfig) -> dict[str, Tensor]:
        type_count = len(config.event_types)
        type_labels = torch.zeros(len(examples), type_count, dtype=torch.bool)
        trigger_mask, spans = torch.zeros_like(word_mask), []
        for row, example in enumerate(examples):
            type_labels[row, example.present_types] = True
            for type_id, trigger, arguments in example.events:
                trigger_mask[row, slice(*trigger or (0, 0))] = True
                spans += [(row * type_count + type_id, *argument) for argument in arguments]
        return {"argument_spans": index_rows(spans), "type_labels": type_labels, "trigger_mask": trigger_mask}

    def score(self, states: WindowStates, labels: dict[str, Tensor]) -> ClioOutput:
        words, word_mask, roles, types, schema_mask = states
        roles = roles.expand(len(words), -1, -1)
        type_logits, scores = self(words, word_mask, roles, types, schema_mask, labels.get("trigger_mask"))
        output = ClioOutput(type_logits=type_logits, word_states=words, role_states=roles)
        if "type_labels" not in labels or "argument_spans" not in labels:
            return output.with_arguments(scores)
        record_words = word_mask.repeat_interleave(len(schema_mask), 0)
        eae, contrastive = role_losses(scores, labels["argument_spans"], record_words, self.config)
        return output.with_arguments(
            scores, torch.stack([eae, type_loss(type_logits, labels["type_labels"]), contrastive])
        )

    def read(self, states: WindowStates, batch: Batch) -> None:
        """A document has a type if any window does, and a word takes its scores from the window whose core holds it."""
        output = self.score(states, {"trigger_mask": given_triggers(batch, states.word_mask)})
        present = output["type_logits"].softmax(-1)[..., 1].tolist()
        probabilities = output["argument_logits"].sigmoid().unflatten(0, (len(present), -1)).cpu().numpy()
        pairs, roles = states.schema_mask.nonzero().tolist(), batch.schema.role_names
        for row, reading, window in batch.rows:
            reading.mentions = reading.mentions or [FoundMention(one, 0.0) for one in batch.schema.types]
            for mention, score in zip(reading.mentions, present[row], strict=True):
                mention.score = max(mention.score, score)
            own, core = probabilities[row, :, : window.stop - window.start], range(window.core_start, window.core_stop)
            for pair in np.flatnonzero((own[..., BEGIN] >= batch.thresholds.argument).any(-1)).tolist():
                type_id, role_id = pairs[pair]
                reading.mentions[type_id].fillers.append(RoleRow(roles[role_id], own[pair].copy(), window.start, core))

    def conclude(self, reading: Reading) -> None:
        if reading.given is None:
            for mention in reading.mentions:
                mention.score **= self.config.score_powers.get(mention.type.name, 1)
        elif reading.given and reading.given[0].type is None:
            # A given position says that there is an event, so the likeliest type always stands.
            best = max(mention.score for mention in reading.mentions)
            reading.mentions = [replace(mention, stands=mention.score == best) for mention in reading.mentions]
        else:
            fillers = {mention.type: mention.fillers for mention in reading.mentions}
            reading.mentions = [
                FoundMention(given.type, 1.0, given=given.span, stands=True, fillers=fillers.get(given.type, []))
                for given in reading.given
                if given.type
            ]

    def forward(
        self,
        words: Tensor,  # [windows, words, width]
        word_mask: Tensor,  # [windows, words]
        roles: Tensor,  # [windows, roles, width]
        types: Tensor | None,  # [types, width]
        schema_mask: Tensor,  # [types, roles]
        trigger_mask: Tensor | None,  # [windows, words]
    ) -> tuple[Tensor, RoleScores]:
        """Returns each type's logits for absent and present, [windows, types, 2], and the argument scores."""
        if self.norm_weighting:
            words = weight_by_norm(words, words)
        words = self.word_projection(self.dropout(words))  # Eq. 3
        roles = self.role_projection(self.dropout(roles))
        if self.trigger_weighting and trigger_mask is not None:
            roles = _weight_by_trigger(roles, words, trigger_mask)

        pair_types, pair_roles = schema_mask.nonzero(as_tuple=True)  # Eq. 5
        word_halves, role_halves = self.attention.word_half(words).unsqueeze(1), self.attention.role_half(roles)
        if self.type_readouts is not None:
            every_pair = self.attention.for_each_head(word_halves, role_halves, self.type_readouts.weight)
            logits = every_pair[:, pair_roles, :, pair_types].transpose(0, 1)
        elif self.type_projection is None:
            # Nothing in Eq. 4 depends on the type, so each role is scored once.
            logits = self.attention(word_halves, role_halves)[:, pair_roles]
        else:
            logits = self.attention(word_halves, role_halves[:, pair_roles] + self.type_projection(types)[pair_types])

        pair_vectors = roles[:, pair_roles]
        documents = _document_vectors(logits[..., 0], pair_vectors, pair_types, len(schema_mask), word_mask)
        windows = torch.arange(len(words), device=words.device).repeat_interleave(len(pair_types))
        scores = RoleScores(
            mention_ids=windows * len(schema_mask) + pair_types.repeat(len(words)),
            role_ids=pair_roles.repeat(len(words)),
            logits=logits.flatten(0, 1),
            word_vectors=words,
            word_sources=windows,
            role_vectors=pair_vectors.flatten(0, 1),
        )
        return self.detector(documents.to(words.dtype)).float(), scores  # Eq. 9


def given_triggers(batch: Batch, word_mask: Tensor) -> Tensor:
    """Which words are those of a given trigger, [windows, words]."""
    mask = torch.zeros_like(word_mask)
    for row, reading, window in batch.rows:
        for given in reading.given or ():
            if window.start <= given.words.start < window.stop:
                mask[row, slice(*given.words.shifted(-window.start)[:2])] = True
    return mask


def _weight_by_trigger(roles: Tensor, words: Tensor, trigger_mask: Tensor) -> Tensor:
    """The paper's RAMS setting. The weights are scaled to a mean of 1, so a window with no trigger keeps its roles.

    The dot product is that of unit vectors. An unbounded one drives some weights to zero, and such roles never recover.
    """
    share = trigger_mask / trigger_mask.sum(-1, keepdim=True).clamp(min=1)
    trigger = (share.unsqueeze(-1) * words).sum(1, keepdim=True)
    weights = torch.cosine_similarity(roles, trigger, dim=-1).softmax(-1)
    return roles * (weights * roles.shape[1]).unsqueeze(-1).to(roles.dtype)


def _document_vectors(scores: Tensor, roles: Tensor, pair_types: Tensor, type_count: int, word_mask: Tensor) -> Tensor:
    """Eq. 8: scores [windows, pairs, words] and roles [windows, pairs, size] give [windows, types, size].

    The softmax runs over a type's own roles alone. Multiplying by the mask, as printed, leaves the others a weight.
    """
    per_type = scores.new_zeros(len(scores), type_count, scores.shape[-1])
    index = pair_types[None, :, None].expand_as(scores)
    peaks = per_type.scatter_reduce(1, index, scores.detach(), "amax", include_self=False)
    weights = (scores - peaks[:, pair_types]).exp()
    attention = weights / per_type.index_add(1, pair_types, weights)[:, pair_types]
    mean_attention = (attention * word_mask[:, None]).sum(-1) / word_mask.sum(-1, keepdim=True)
    documents = scores.new_zeros(len(scores), type_count, roles.shape[-1])
    return documents.index_add(1, pair_types, mean_attention.unsqueeze(-1) * roles)
