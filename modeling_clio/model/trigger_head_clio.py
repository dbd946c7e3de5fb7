"""The head for a fixed schema: find the triggers, then run the role–word attention once for each trigger and type."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from .attention_clio import (
    BEGIN,
    DISTANCE_BUCKETS,
    SEVERAL_TYPES,
    RoleScores,
    RoleWordAttention,
    distance_buckets,
    weight_by_norm,
)
from .configuration_clio import ClioConfig
from .decoding_clio import RoleRow, decode_spans
from .head_clio import MENTIONS_PER_PASS, ClioOutput, Example, Head, WindowStates, index_rows
from .losses_clio import role_losses, trigger_loss
from .mentions_clio import Batch, FoundMention, Reading
from .windows_clio import Window

# Word and type vectors both have a norm near √width. This is the logit of a word that points exactly at a type.
_TYPE_LOGIT_RANGE = 20.0
# Where a trigger carries several types, those within this ratio of the likeliest one are kept.
_FURTHER_TYPE_RATIO = 0.25
# Few words are triggers, so training starts from "no".
_TRIGGER_BIASES = (-4.0, -3.0, -5.0)


class TriggerHead(Head):
    def __init__(self, config: ClioConfig) -> None:
        super().__init__(config)
        width, size = config.encoder_config.hidden_size, config.head_size
        self.norm_weighting = config.norm_weighting
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.head_dropout)

        hidden = config.trigger_size
        self.trigger_layer = nn.Sequential(nn.Linear(width, hidden), nn.GELU()) if hidden else nn.Identity()
        self.trigger_scorer = nn.Linear(hidden or width, 3)
        self.type_corrections = nn.Linear(hidden or width, len(config.event_types))

        self.word_projection = nn.Linear(width, size)
        self.role_projection = nn.Linear(width, size)
        self.trigger_projection = nn.Linear(width, size)
        self.product_projection = nn.Linear(size, size)
        self.type_projection = nn.Linear(width, size, bias=False) if config.type_vectors else None
        self.distances = nn.Embedding(DISTANCE_BUCKETS, size)
        self.context = nn.TransformerEncoderLayer(
            size, 4, 2 * size, dropout=config.head_dropout / 2, activation="gelu", batch_first=True, norm_first=True
        )
        self.context.self_attn.dropout = 0.0
        self.attention = RoleWordAttention(config)
        self.role_readouts = nn.Embedding(len(config.roles), self.attention.channels * size)

    def starting_values(self) -> Iterator[tuple[Tensor, float | Sequence[float]]]:
        yield from super().starting_values()
        yield self.trigger_scorer.bias, _TRIGGER_BIASES
        yield self.type_corrections.weight, 0.0
        yield self.role_readouts.weight, 0.0

    @staticmethod
    def labels(examples: Sequence[Example], word_mask: Tensor, config: ClioConfig) -> dict[str, Tensor]:
        mention_rows: dict[tuple[int, ...], int] = {}
        spans = []
        for row, example in enumerate(examples):
            for type_id, trigger, arguments in example.events:
                mention = mention_rows.setdefault((row, type_id, *(trigger or ())), len(mention_rows))
                spans += [(mention, *argument) for argument in arguments]
        coverage = torch.tensor([example.label_coverage for example in examples])
        return {
            "mention_rows": index_rows(mention_rows),
            "argument_spans": index_rows(spans),
            "label_coverage": coverage,
        }

    def score(self, states: WindowStates, labels: dict[str, Tensor]) -> ClioOutput:
        words, word_mask = self.prepare(states.words), states.word_mask
        trigger_logits, type_logits = self.score_triggers(words, states.types)
        output = ClioOutput(
            type_logits=type_logits, trigger_logits=trigger_logits, word_states=words, role_states=states.roles
        )
        if (mention_rows := labels.get("mention_rows")) is None:
            return output
        scores = self.score_arguments(words, word_mask, states.roles, states.types, states.schema_mask, mention_rows)
        if "argument_spans" not in labels:
            return output.with_arguments(scores)
        coverage = labels.get("label_coverage", type_logits.new_ones(len(words)))
        ed = trigger_loss(trigger_logits, type_logits, mention_rows, word_mask, coverage, self.config.type_smoothing)
        eae, contrastive = role_losses(scores, labels["argument_spans"], word_mask[mention_rows[:, 0]], self.config)
        return output.with_arguments(scores, torch.stack([eae, ed, contrastive]))

    def read(self, states: WindowStates, batch: Batch) -> None:
        words = self.prepare(states.words)
        trigger_logits, type_logits = self.score_triggers(words, states.types)
        triggers, types = trigger_logits.sigmoid().cpu().numpy(), type_logits.softmax(-1).cpu().numpy()
        for row, reading, window in batch.rows:
            reading.mentions += self._mentions(reading, window, triggers[row, : window.stop - window.start], types[row])

        type_ids = {one: index for index, one in enumerate(batch.schema.types)}
        roles, found = batch.schema.role_names, [one for one in batch.mentions() if one.mention.type in type_ids]
        for first in range(0, len(found), MENTIONS_PER_PASS):
            part = found[first : first + MENTIONS_PER_PASS]
            mention_rows = index_rows((one.row, type_ids[one.mention.type], *one.trigger) for one in part).to(
                words.device
            )
            scores = self.score_arguments(
                words, states.word_mask, states.roles, states.types, states.schema_mask, mention_rows
            )
            probabilities = scores.logits.sigmoid().cpu().numpy()
            mention_ids, role_ids = scores.mention_ids.tolist(), scores.role_ids.tolist()
            for row in np.flatnonzero((probabilities[..., BEGIN] >= batch.thresholds.argument).any(-1)).tolist():
                mention, _, window = part[mention_ids[row]]
                owned = range(window.start, window.stop)
                own = probabilities[row, : len(owned)].copy()
                mention.fillers.append(RoleRow(roles[role_ids[row]], own, window.start, owned))

    def _mentions(
        self, reading: Reading, window: Window, triggers: np.ndarray, types: np.ndarray
    ) -> Iterator[FoundMention]:
        """Those whose trigger begins in this window's core."""
        known, threshold = reading.schema.types, reading.thresholds.event
        for span in decode_spans(triggers, threshold) if reading.given is None else ():
            if window.core_start <= window.start + span.start < window.core_stop:
                for type_id, share in decode_types(triggers[span.start], types[span.start]):
                    score = (span.score * share) ** self.config.score_powers.get(known[type_id].name, 1)
                    if score >= threshold:
                        yield FoundMention(known[type_id], score, span.shifted(window.start))
        for given in reading.given_in(window):
            word = given.words.start - window.start
            guesses = [(known[type_id], share) for type_id, share in decode_types(triggers[word], types[word])]
            for event_type, share in [(given.type, 1.0)] if given.type else guesses:
                yield FoundMention(event_type, share, given.words, given.span, stands=True)

    def prepare(self, encoded: Tensor) -> Tensor:
        words = self.norm(encoded)
        return self.dropout(weight_by_norm(words, encoded) if self.norm_weighting else words)

    def score_triggers(self, words: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's BEGIN, INSIDE and SEVERAL_TYPES logits, and its logits over the types."""
        by_name = words @ types.T * (_TYPE_LOGIT_RANGE / words.shape[-1])
        hidden = self.trigger_layer(words)
        return self.trigger_scorer(hidden).float(), (by_name + self.type_corrections(hidden)).float()

    def score_arguments(
        self,
        words: Tensor,  # [windows, words, width]
        word_mask: Tensor,  # [windows, words]
        roles: Tensor,  # [windows or 1, roles, width]
        types: Tensor,  # [types, width]
        schema_mask: Tensor,  # [types, roles]
        mention_rows: Tensor,  # [mentions, 4]: window, type, and the trigger's start and stop
    ) -> RoleScores:
        windows, type_ids, starts, stops = mention_rows.unbind(-1)
        used, sources = windows.unique(return_inverse=True)
        projected = self.word_projection(words[used])[sources]  # Eq. 3
        trigger = self.trigger_projection(words[windows, starts]).unsqueeze(1)
        states = projected + trigger + self.product_projection(projected * trigger)
        states = states + self.distances(distance_buckets(words.shape[1], starts, stops))
        if self.type_projection is not None:
            states = states + self.type_projection(types)[type_ids].unsqueeze(1)
        if len(mention_rows):
            states = self.context(states, src_key_padding_mask=~word_mask[windows])

        mention_ids, role_ids = schema_mask[type_ids].nonzero(as_tuple=True)  # Eq. 5
        role_vectors = self.role_projection(roles).expand(len(words), -1, -1)[windows[mention_ids], role_ids]
        logits = self.attention(
            self.attention.word_half(states)[mention_ids],
            self.attention.role_half(role_vectors),
            self.role_readouts(role_ids),
        )
        return RoleScores(mention_ids, role_ids, logits, states, mention_ids, role_vectors)


def decode_types(trigger_probabilities: np.ndarray, type_probabilities: np.ndarray) -> list[tuple[int, float]]:
    """One trigger word's types, each with its probability given that the word is a trigger."""
    best = int(type_probabilities.argmax())
    if trigger_probabilities[SEVERAL_TYPES] < 0.5:
        return [(best, float(type_probabilities[best]))]
    # The softmax shares its mass among the types, which here all hold at once.
    kept = np.flatnonzero(type_probabilities >= _FURTHER_TYPE_RATIO * type_probabilities[best])
    return [(int(type_id), min(1.0, float(type_probabilities[type_id]) * len(kept))) for type_id in kept]
