"""Fits the weights by which mentions of a broad type are merged: `python benchmarks/records_fit.py ECB_FOLDER`.

It is a logistic regression on the pairs of groups that merging compares in the ECB+ train topics. Which groups arise
depends on the weights, so the fit is repeated. Copy the last line into `modeling_clio/records/likeness.py`.
"""

import argparse
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from modeling_clio.dataset_scripts.ecb_reader import read_ecb
from modeling_clio.merging import likeness
from modeling_clio.merging.groups import Group
from modeling_clio.merging.mentions import Mention, mentions_of, read_sources
from modeling_clio.merging.records import gather

_ROUNDS = 3
_PENALTY = 1.0


def fit(corpora: list[list[list[Mention]]], weights: np.ndarray) -> np.ndarray:
    rows, shares, sizes = [], [], []

    def odds(first: Group, second: Group) -> float:
        own, other = (Counter(mention.event["record"] for mention in group.mentions) for group in (first, second))
        rows.append(likeness.broad_features(first, second))
        shares.append(sum(own[record] * other[record] for record in own) / (own.total() * other.total()))
        sizes.append(min(own.total(), other.total()))  # a decision counts by the mentions that it moves
        return float(weights @ rows[-1])

    for by_document in corpora:
        gather(by_document, across=True, broad=likeness.BROAD._replace(odds=odds))
    features, targets, counts = np.array(rows), np.array(shares), np.array(sizes)

    def loss(candidate: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ candidate
        value = counts @ (np.logaddexp(0, logits) - targets * logits) + _PENALTY * candidate @ candidate
        return value, features.T @ (counts * (expit(logits) - targets)) + 2 * _PENALTY * candidate

    return minimize(loss, weights, jac=True, method="L-BFGS-B").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the unpacked release")
    folder = parser.parse_args().folder
    corpora = [
        [own for source in read_sources(read_ecb(folder, "train", whole=whole)) if (own := mentions_of(source))]
        for whole in (False, True)
    ]
    weights = np.zeros(len(likeness.BROAD_WEIGHTS))
    weights[:2] = -2, 4  # to begin with, mentions are joined by their stems
    for _ in range(_ROUNDS):
        weights = fit(corpora, weights)
        print("BROAD_WEIGHTS =", tuple(weights.round(2).tolist()))


if __name__ == "__main__":
    main()
