import numpy as np
import pytest

from modeling_clio.model.decoding_clio import RoleRow, decode_spans, pool_spans
from modeling_clio.model.trigger_head_clio import decode_types


def row(*channels):
    return np.array(channels).T


def test_neighbouring_words_above_the_threshold_are_one_run():
    assert decode_spans(row([0.75, 1.0, 0.25, 0.5]), 0.5) == [(0, 2, 0.875), (3, 4, 0.5)]


def test_begin_scores_keep_neighbouring_arguments_apart():
    assert decode_spans(row([0.9, 0.1, 0.8, 0.1], [0.9, 0.9, 0.1, 0.6]), 0.5) == [(0, 2, 0.9), (2, 4, 0.8)]


def test_of_two_overlapping_spans_the_better_one_stays():
    assert decode_spans(row([0.6, 0.9, 0.1], [0.0, 0.9, 0.9]), 0.5) == [(1, 3, 0.9)]


def test_a_span_in_the_overlap_of_two_windows_is_reported_once():
    left, right = row([0.0, 0.0, 0.0, 0.75, 0.5, 0.0]), row([0.0, 1.0, 1.0, 0.0, 0.0, 1.0])
    rows = [RoleRow("Place", left, 0, range(4)), RoleRow("Place", right, 2, range(4, 8))]
    assert [one.above(0.5) for one in rows] == [[(3, 5, 0.625)], [(7, 8, 1.0)]]


def test_rival_bounds_of_one_phrase_pool_their_probability():
    bounds = np.array([[0, 2], [0, 4], [5, 6], [8, 9]])
    assert pool_spans(bounds, np.array([0.25, 0.5, 0.5, 0.0])) == [(0, 4, 0.5 + 0.5 * 0.5 * 0.25), (5, 6, 0.5)]


@pytest.mark.parametrize(("several", "expected"), [(0.1, [(2, 0.5)]), (0.9, [(0, 0.9), (2, 1.0)])])
def test_a_trigger_has_further_types_only_where_the_model_says_so(several, expected):
    assert decode_types(np.array([1.0, 0.0, several]), np.array([0.45, 0.05, 0.5])) == expected
