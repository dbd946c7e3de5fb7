"""The loss terms. Each is a sum, which `combine_losses` divides by counts that may span a whole update."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from .attention_clio import BEGIN, INSIDE, SEVERAL_TYPES, RoleScores
from .configuration_clio import ClioConfig

# Stands for −inf in a logsumexp, where a row of true infinities would give a NaN gradient.
_EXCLUDED = -1e9
_SMALLEST_LOSS = 1e-6


@dataclass
class SpanTargets:
    """Gold spans as masks, each [rows, words]."""

    begins: Tensor
    members: Tensor
    continues: Tensor
    follows_member: Tensor

    @classmethod
    def from_spans(cls, rows: Tensor, starts: Tensor, stops: Tensor, word_mask: Tensor) -> "SpanTargets":
        positions = torch.arange(word_mask.shape[1], device=rows.device)

        def mark(first: Tensor, stop: Tensor) -> Tensor:
            inside = ((positions >= first[:, None]) & (positions < stop[:, None])).long()
            return word_mask & (torch.zeros_like(word_mask, dtype=torch.long).index_add(0, rows, inside) > 0)

        return cls(mark(starts, starts + 1), mark(starts, stops), mark(starts + 1, stops), mark(starts + 1, stops + 1))


def binary_loss(logits: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits[mask], targets[mask].float(), reduction="sum")


def masked_logsumexp(values: Tensor, mask: Tensor) -> Tensor:
    return values.masked_fill(~mask, _EXCLUDED).logsumexp(-1)


def _inside_loss(logits: Tensor, targets: SpanTargets) -> Tensor:
    """Decoding asks only whether a span that has begun goes on, so only the words that follow a gold word count."""
    return binary_loss(logits[..., INSIDE], targets.continues, targets.follows_member)


def argument_loss(logits: Tensor, targets: SpanTargets, word_mask: Tensor) -> Tensor:
    """The EAE term for logits [rows, words, channels].

    With one channel it is Eq. 7. With two, begin scores compete within a role:
    log(1 + Σ e^s over the other words) + log(1 + Σ e^−s over the gold words).
    """
    if logits.shape[-1] == 1:
        return binary_loss(logits[..., 0], targets.members, word_mask)
    begin = logits[..., BEGIN]
    others = F.softplus(masked_logsumexp(begin, word_mask & ~targets.begins))
    gold = F.softplus(masked_logsumexp(-begin, targets.begins))
    return (others + gold).sum() + _inside_loss(logits, targets)


def unlabelled_loss(logits: Tensor, coverage: Tensor) -> Tensor:
    """−log(1 − c·p) for a word that nobody marked, where `coverage` is the chance c that a real event was labelled.

    That is the usual cross-entropy at c = 1, nothing at c = 0, and a bounded amount in between, so that the model need
    not memorise which events the labellers skipped.
    """
    # 1 − c·σ(s) = (1 + (1 − c)·e^s) / (1 + e^s)
    return F.softplus(logits) - F.softplus(logits + torch.log1p(-coverage).clamp(min=_EXCLUDED))


def type_loss(type_logits: Tensor, type_labels: Tensor) -> Tensor:
    """The ED term of `per_type` mode (Eq. 10), for logits [windows, types, 2] and labels [windows, types]."""
    return F.cross_entropy(type_logits.flatten(0, 1), type_labels.flatten().long(), reduction="sum")


def trigger_loss(
    trigger_logits: Tensor,
    type_logits: Tensor,
    mention_rows: Tensor,
    word_mask: Tensor,
    coverage: Tensor,
    smoothing: float,
) -> Tensor:
    """The ED term of `per_trigger` mode. `coverage` [windows] is that of `unlabelled_loss`."""
    windows, type_ids, starts, stops = mention_rows.unbind(-1)
    targets = SpanTargets.from_spans(windows, starts, stops, word_mask)
    begin = trigger_logits[..., BEGIN]
    unlabelled = unlabelled_loss(begin, coverage[:, None])
    # A word inside a labelled trigger is known not to begin one, whatever the coverage.
    detection = unlabelled[word_mask & ~targets.members].sum() + binary_loss(begin, targets.begins, targets.members)

    gold_types = torch.zeros_like(type_logits)
    gold_types[windows, starts, type_ids] = 1.0
    type_counts = gold_types.sum(-1)
    shares = gold_types[targets.begins] / type_counts[targets.begins][:, None]
    typing = F.cross_entropy(type_logits[targets.begins], shares, reduction="sum", label_smoothing=smoothing)
    several = binary_loss(trigger_logits[..., SEVERAL_TYPES], type_counts > 1, targets.begins)
    return detection + _inside_loss(trigger_logits, targets) + typing + several


def contrastive_loss(scores: RoleScores, members: Tensor, word_mask: Tensor, temperature: float) -> Tensor:
    """Eq. 11–12, InfoNCE with several positives, summed over the rows whose role has an argument."""
    filled = members.any(-1)
    words = F.normalize(scores.word_vectors.float(), dim=-1)[scores.word_sources[filled]]
    roles = F.normalize(scores.role_vectors[filled].float(), dim=-1)
    similarity = (words * roles.unsqueeze(1)).sum(-1) / temperature
    return (masked_logsumexp(similarity, word_mask[filled]) - masked_logsumexp(similarity, members[filled])).sum()


def role_losses(scores: RoleScores, spans: Tensor, record_words: Tensor, config: ClioConfig) -> tuple[Tensor, Tensor]:
    """The EAE and CL terms, for gold `spans` [arguments, 4] and each mention's word mask."""
    role_count = len(config.roles)
    mention_rows, roles, starts, stops = spans.unbind(-1)
    rows = torch.searchsorted(scores.mention_ids * role_count + scores.role_ids, mention_rows * role_count + roles)
    word_mask = record_words[scores.mention_ids]
    targets = SpanTargets.from_spans(rows, starts, stops, word_mask)
    return (
        argument_loss(scores.logits, targets, word_mask),
        contrastive_loss(scores, targets.members, word_mask, config.contrastive_temperature),
    )


def count_items(window_count: int, argument_spans: Tensor) -> Tensor:
    """What a batch's sums are divided by: its windows (EAE, ED) and its filled roles (CL)."""
    return torch.tensor([window_count, len(argument_spans[:, :2].unique(dim=0))], device=argument_spans.device)


def combine_losses(config: ClioConfig, sums: Tensor, counts: Tensor, update_counts: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 13. From a batch's EAE, ED and CL sums, its share of the update's loss, and of the three raw terms."""
    terms = sums / update_counts.clamp(min=1)[[0, 0, 1]]
    eae, ed, contrastive = terms
    if config.loss_weighting == "dynamic":
        eae_weight, ed_weight = 1 / (sums[:2].detach() / counts[0]).clamp(min=_SMALLEST_LOSS)
    else:
        eae_weight, ed_weight = 1.0, config.ed_weight
    return eae_weight * eae + ed_weight * ed + config.contrastive_weight * contrastive, terms
