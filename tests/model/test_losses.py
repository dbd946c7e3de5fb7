"""Each loss against a value worked out with `math`. Padding holds a large logit, so that counting it would show."""

from math import exp, hypot, log

import pytest
import torch

from modeling_clio import ClioConfig
from modeling_clio.model.attention_clio import RoleScores
from modeling_clio.model.losses_clio import (
    SpanTargets,
    argument_loss,
    combine_losses,
    contrastive_loss,
    count_items,
    trigger_loss,
    type_loss,
)

PAD = 9.0


def sigmoid(logit):
    return 1 / (1 + exp(-logit))


def yes(logit):
    return -log(sigmoid(logit))


def no(logit):
    return -log(1 - sigmoid(logit))


def cross_entropy(logits, shares):
    return -sum(share * log(exp(logit) / sum(map(exp, logits))) for logit, share in zip(logits, shares, strict=True))


def words(*lengths):
    return torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]


def targets(spans, word_mask):
    return SpanTargets.from_spans(*torch.tensor(spans, dtype=torch.long).reshape(-1, 3).unbind(-1), word_mask)


def test_eae_over_runs_is_the_cross_entropy_of_each_word():
    logits = torch.tensor([[0.5, -1.0, 2.0, -0.3], [1.5, -2.0, PAD, PAD]])[..., None]
    mask = words(4, 2)
    loss = argument_loss(logits, targets([(0, 1, 3), (0, 2, 3)], mask), mask)
    assert loss.item() == pytest.approx(no(0.5) + yes(-1.0) + yes(2.0) + no(-0.3) + no(1.5) + no(-2.0))


def test_eae_over_begin_and_inside_lets_the_beginnings_of_a_role_compete():
    begin = [[0.5, -1.0, 2.0, -0.3, 0.8], [1.5, -2.0, PAD, PAD, PAD], [0.2, 0.9, PAD, PAD, PAD]]
    inside = [[0.1, 0.7, -0.4, 1.1, -0.6], [0.3, 0.4, PAD, PAD, PAD], [0.6, -0.2, PAD, PAD, PAD]]
    mask = words(5, 2, 2)
    gold = targets([(0, 0, 2), (0, 3, 4), (2, 1, 2)], mask)
    loss = argument_loss(torch.tensor([begin, inside]).permute(1, 2, 0), gold, mask)

    two_arguments = log(1 + exp(-1.0) + exp(2.0) + exp(0.8)) + log(1 + exp(-0.5) + exp(0.3))
    their_ends = yes(0.7) + no(-0.4) + no(-0.6)
    no_argument = log(1 + exp(1.5) + exp(-2.0))
    at_the_last_word = log(1 + exp(0.2)) + log(1 + exp(-0.9))
    assert loss.item() == pytest.approx(two_arguments + their_ends + no_argument + at_the_last_word)


@pytest.mark.parametrize("spans", [[], [(0, 0, 1)]], ids=["no gold word", "no other word"])
def test_eae_has_a_true_gradient_where_one_side_is_empty(spans):
    logits = torch.tensor([[[0.4, 0.0]]], requires_grad=True)
    argument_loss(logits, targets(spans, words(1)), words(1)).backward()
    assert logits.grad.flatten().tolist() == pytest.approx([sigmoid(0.4) - len(spans), 0])


def test_ed_per_type_is_a_two_way_cross_entropy():
    logits = torch.tensor([[[0.2, 1.0], [0.5, -0.5]], [[-1.0, 0.0], [2.0, 0.3]]])
    loss = type_loss(logits, torch.tensor([[True, False], [False, True]]))
    assert loss.item() == pytest.approx(yes(1.0 - 0.2) + no(-0.5 - 0.5) + no(0.0 + 1.0) + yes(0.3 - 2.0))


@pytest.mark.parametrize("coverages", [(1.0, 1.0), (0.5, 0.5), (0.0, 0.0), (1.0, 0.0)])
@pytest.mark.parametrize("smoothing", [0.0, 0.3])
def test_ed_per_trigger_charges_unlabelled_words_by_the_coverage(coverages, smoothing):
    begin = [[-1.0, 0.8, -0.2, 1.5], [0.3, -0.7, PAD, PAD]]
    inside = [[0.1, 0.2, 0.9, -0.4], [0.5, 0.6, PAD, PAD]]
    several = [[0.7, -1.2, 0.4, 0.3], [1.1, -0.9, PAD, PAD]]
    logits = torch.tensor([begin, inside, several]).permute(1, 2, 0).requires_grad_()
    types = torch.full((2, 4, 3), PAD)
    types[0, 1], types[1, 0] = torch.tensor([0.2, -0.1, 1.3]), torch.tensor([1.0, 0.4, -0.8])
    # A trigger of two words in the first window, and one with two types in the second.
    mention_rows = torch.tensor([(0, 2, 1, 3), (1, 0, 0, 1), (1, 1, 0, 1)])
    loss = trigger_loss(logits, types, mention_rows, words(4, 2), torch.tensor(coverages), smoothing)

    def smoothed(shares):
        return [(1 - smoothing) * share + smoothing / 3 for share in shares]

    first, second = coverages
    unlabelled = -sum(log(1 - c * sigmoid(logit)) for c, logit in [(first, -1.0), (first, 1.5), (second, -0.7)])
    labelled = yes(0.8) + no(-0.2) + yes(0.3)
    ends = yes(0.9) + no(-0.4) + no(0.6)
    typing = cross_entropy([0.2, -0.1, 1.3], smoothed([0, 0, 1]))
    typing += cross_entropy([1.0, 0.4, -0.8], smoothed([0.5, 0.5, 0]))
    assert loss.item() == pytest.approx(unlabelled + labelled + ends + typing + no(-1.2) + yes(1.1))

    loss.backward()
    p = sigmoid(1.5)
    assert logits.grad.isfinite().all()
    assert logits.grad[0, 3, 0].item() == pytest.approx(first * p * (1 - p) / (1 - first * p))


def test_ed_per_trigger_is_zero_with_no_labels_and_no_coverage():
    no_records = torch.zeros(0, 4, dtype=torch.long)
    assert trigger_loss(torch.ones(1, 3, 3), torch.ones(1, 3, 2), no_records, words(3), torch.zeros(1), 0.1) == 0


def role_scores(word_vectors, sources, role_vectors):
    unused = torch.empty(0)
    return RoleScores(unused, unused, unused, word_vectors, torch.tensor(sources), torch.tensor(role_vectors))


def test_cl_is_infonce_with_several_positives_and_skips_empty_roles():
    windows = [[(1.0, 0.0), (3.0, 4.0), (-2.0, 1.0)], [(0.5, 0.5), (0.0, -2.0), (2.0, 1.0)]]
    roles = [(2.0, 1.0), (0.0, 1.0), (2.0, 1.0)]
    mask = words(3, 3, 2)
    scores = role_scores(torch.tensor(windows), [0, 0, 1], roles)
    loss = contrastive_loss(scores, targets([(0, 1, 3), (2, 1, 2)], mask).members, mask, 0.5)

    def power(word):
        return exp((2.0 * word[0] + 1.0 * word[1]) / (hypot(2.0, 1.0) * hypot(*word)) / 0.5)

    (a, b, c), (d, e, _) = ([power(word) for word in window] for window in windows)
    assert loss.item() == pytest.approx(-log((b + c) / (a + b + c)) - log(e / (d + e)))


def test_cl_does_not_overflow_at_a_low_temperature():
    scores = role_scores(torch.tensor([[(1.0, 0.0), (-1.0, 0.0)]]), [0], [(1.0, 0.0)])
    assert contrastive_loss(scores, torch.tensor([[False, True]]), words(2), 0.001).item() == pytest.approx(2000)


def test_items_are_windows_and_filled_roles():
    spans = torch.tensor([(0, 1, 0, 1), (0, 1, 3, 4), (0, 2, 0, 1), (5, 1, 0, 1)])
    assert count_items(7, spans).tolist() == [7, 3]
    assert count_items(7, spans[:0]).tolist() == [7, 0]


def combined(sums, counts, update_counts=None, **settings):
    sums = torch.tensor(sums, requires_grad=True)
    config = ClioConfig(contrastive_weight=0.05, ed_weight=0.5, **settings)
    loss, terms = combine_losses(config, sums, torch.tensor(counts), torch.tensor(update_counts or counts))
    loss.backward()
    return loss.item(), terms.tolist(), sums.grad.tolist()


def test_fixed_weights_divide_by_the_counts_of_the_whole_update():
    loss, terms, _ = combined([12.0, 6.0, 10.0], counts=[2, 1], update_counts=[4, 5])
    assert terms == pytest.approx([3, 1.5, 2])
    assert loss == pytest.approx(3 + 0.5 * 1.5 + 0.05 * 2)


def test_dynamic_weights_are_the_inverse_losses_and_carry_no_gradient():
    loss, terms, gradient = combined([12.0, 6.0, 10.0], [4, 5], loss_weighting="dynamic")
    assert terms == pytest.approx([3, 1.5, 2])
    assert loss == pytest.approx(2 + 0.05 * 2)
    assert gradient == pytest.approx([1 / 12, 1 / 6, 0.05 / 5])


@pytest.mark.parametrize(("sums", "expected"), [([0.0, 6.0, 0.0], 1), ([0.0, 0.0, 0.0], 0)])
def test_dynamic_weights_survive_a_loss_of_zero(sums, expected):
    loss, _, gradient = combined(sums, [4, 0], loss_weighting="dynamic")
    assert loss == pytest.approx(expected)
    assert torch.tensor(gradient).isfinite().all()
