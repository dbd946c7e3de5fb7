"""Which documents tell one story. Only their mentions are then compared, so this does most of the merging's work."""

import math
from array import array
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.spatial.distance import squareform

from .terms import WORD, term_of

# Documents with this mean cosine are the core of a story. Cores then join if the cosine between them is this share of
# that within them, since some stories are told in more varied words than others.
CORE_COSINE, JOINING_SHARE = 0.3, 0.56
_USUAL_COSINE, _HIGHEST_COSINE = 0.28, 0.55  # within a core: that assumed of a small one, and a cap for copies
NAME_SHARE = 0.6  # of a cosine; the rest is from ordinary words
# Word frequencies are smoothed as if by so many unrelated documents. A handful on one story would otherwise make the
# very words that they share look common.
UNSEEN_DOCUMENTS = 30
_OPENING, _LEAD = 6000, 400  # characters that are read, and those that count double
_KEY_TERMS, _NEIGHBOURS, _ROUNDS = 16, 6, 3
_SEVERAL, _MOST_AT_ONCE, _BATCH = 100, 900, 20_000  # documents, documents, and pairs of them


def find_stories(texts: Sequence[str]) -> list[list[int]]:
    """Groups of indices into `texts`. Time grows about linearly with their number."""
    stories = [[index] for index in range(len(texts))]
    if len(texts) < 2:
        return stories
    vectors = _vectors(texts)
    while True:
        # The product of two groups' mean vectors is their mean cosine, so a further round goes on where one ended.
        groups, was_cut = _group(_means(vectors, stories))
        count, stories = len(stories), [sorted(index for one in group for index in stories[one]) for group in groups]
        if not was_cut or len(stories) > 0.9 * count:
            return stories


def _vectors(texts: Sequence[str]) -> sparse.csr_array:
    """TF-IDF, in which names and ordinary words are each scaled to their share of a unit vector."""
    columns: dict[str, int] = {}
    indices, counts, capitals, starts = array("i"), array("f"), array("b"), array("i", [0])
    for text in texts:
        words = Counter(WORD.findall(text, 0, _OPENING) + WORD.findall(text, 0, _LEAD))
        terms: Counter[str] = Counter()
        for word, count in words.items():
            terms[term_of(word)] += count
        ordinary = {term_of(word) for word in words if word[0].islower()}
        del terms[""]
        indices.extend(columns.setdefault(term, len(columns)) for term in terms)
        counts.extend(1 + math.log(count) for count in terms.values())
        capitals.extend(term not in ordinary for term in terms)
        starts.append(len(indices))
    column = np.array(indices)
    frequency = np.bincount(column, minlength=len(columns))
    is_name = (2 * np.bincount(column, capitals, len(columns)) > frequency)[column]
    weights = np.array(counts) * np.log((len(texts) + UNSEEN_DOCUMENTS) / (frequency + 1))[column]
    row = np.repeat(np.arange(len(texts)), np.diff(starts))
    part = 2 * row + is_name
    weights *= np.sqrt(np.where(is_name, NAME_SHARE, 1 - NAME_SHARE) / np.bincount(part, weights**2)[part])
    weights /= np.sqrt(np.bincount(row, weights**2)[row])  # for a text that has only one of the two
    return sparse.csr_array((weights.astype(np.float32), (row, column)), shape=(len(texts), len(columns) + 1))


def _means(vectors: sparse.csr_array, groups: list[list[int]]) -> sparse.csr_array:
    sizes = np.array([len(group) for group in groups])
    shares = np.repeat(1 / sizes, sizes).astype(np.float32), np.concatenate(groups), np.append(0, sizes.cumsum())
    return sparse.csr_array(shares, shape=(len(groups), vectors.shape[0])) @ vectors


def _group(vectors: sparse.csr_array) -> tuple[list[np.ndarray], bool]:
    """Average link among neighbours. Also whether there were too many to compare at once."""
    if vectors.shape[0] <= _MOST_AT_ONCE:
        return _among(vectors, np.arange(vectors.shape[0])), False
    graph = _neighbours(vectors)
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)  # neighbours come to lie near each other
    components = connected_components(graph, directed=False)[1]
    order = order[np.argsort(components[order], kind="stable")]
    sizes = np.bincount(components)[components[order]]
    groups, order = list(order[sizes == 1, None]), order[sizes > 1]
    # Small components are taken several at a time, as each comparison has a fixed cost.
    edges = np.flatnonzero(np.diff(components[order])) + 1
    for members in np.split(order, edges[np.unique(edges // _SEVERAL, return_index=True)[1]]):
        for start in range(0, len(members), _MOST_AT_ONCE + _SEVERAL):
            groups += _among(vectors, members[start : start + _MOST_AT_ONCE + _SEVERAL])
    return groups, bool(sizes.max() > _MOST_AT_ONCE)


def _neighbours(vectors: sparse.csr_array) -> sparse.csr_array:
    """Links rows that are alike. Each is tried against a few that share one of its weightiest terms."""
    size, cells = vectors.shape[0], vectors.tocoo()
    shared = np.bincount(cells.col)[cells.col] > 1
    row, column, weight = cells.row[shared].astype(np.int64), cells.col[shared], cells.data[shared]
    order = np.lexsort((-weight, row))
    keys = order[np.arange(len(order)) - np.searchsorted(row[order], row[order]) < _KEY_TERMS]
    keys = keys[np.lexsort((-weight[keys], column[keys]))]
    row, column = row[keys], column[keys]
    steps = range(1, _NEIGHBOURS + 1)
    pairs = np.concatenate([(row[:-step] * size + row[step:])[column[:-step] == column[step:]] for step in steps])
    first, second = np.divmod(np.unique(pairs), size)
    alike = np.zeros(len(first), dtype=bool)
    for start in range(0, len(first), _BATCH):
        batch = slice(start, start + _BATCH)
        alike[batch] = (
            vectors[first[batch]].multiply(vectors[second[batch]]).sum(axis=1) >= JOINING_SHARE * _USUAL_COSINE
        )
    graph = sparse.csr_array((np.ones(alike.sum()), (first[alike], second[alike])), shape=(size, size))
    return graph + graph.T


def _among(vectors: sparse.csr_array, members: np.ndarray) -> list[np.ndarray]:
    if len(members) == 1:
        return [members]
    own = vectors[members]
    # Unused columns are dropped, or each product would cost as much as the whole vocabulary.
    own = sparse.csr_array((own.data, np.unique(own.indices, return_inverse=True)[1], own.indptr)) if own.nnz else own
    cosines = (own @ own.T).toarray().astype(float)
    np.fill_diagonal(cosines, 0)
    labels = _average_link(cosines, CORE_COSINE)
    for _ in range(_ROUNDS):
        cores = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
        sizes, sums = np.bincount(labels), cores @ (cores @ cosines).T
        within = np.minimum((sums.diagonal() + 2 * _USUAL_COSINE) / (sizes * (sizes - 1) + 2), _HIGHEST_COSINE)
        scale = sizes * np.sqrt(within)
        labels = _average_link(sums / np.outer(scale, scale), JOINING_SHARE)[labels]
        if labels.max() + 1 in (1, len(sizes)):
            break
    return [members[labels == label] for label in range(labels.max() + 1)]


def _average_link(likeness: np.ndarray, least: float) -> np.ndarray:
    """Labels from 0."""
    if len(likeness) == 1:
        return np.zeros(1, dtype=int)
    distances = np.maximum(1 - squareform(likeness, checks=False), 0)
    return fcluster(linkage(distances, "average"), 1 - least, "distance") - 1
