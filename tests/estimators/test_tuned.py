"""The tuned code against the reference."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.preprocessing import normalize

from textcat_exercises import reference
from textcat_exercises.estimators import rocchio, search, thresholding
from textcat_exercises.estimators.search import NeighborIndex


def documents(rng, rows, terms):
    """With frequent and rare terms, duplicates and empty rows."""
    counts = rng.poisson(2 / np.arange(1, terms + 1) ** rng.uniform(0.5, 2), (rows, terms))
    counts[rng.random(rows) < 0.1] = 0
    return normalize(sparse.csr_matrix(counts[rng.integers(0, rows, rows)], dtype=float))


@pytest.mark.parametrize("seed", range(30))
def test_search(seed, monkeypatch):
    monkeypatch.setattr(search, "SHARD_DOCUMENTS", (12_000, 300, 40)[seed % 3])
    rng = np.random.default_rng(seed)
    size, terms = rng.integers(2, 700), rng.integers(1, 90)
    train, queries, k = (
        documents(rng, size, terms),
        documents(rng, 75, terms),
        rng.integers(1, min(size, 80) + 1),
    )
    indices, similarities = NeighborIndex(train).search(queries, k)
    expected = reference.nearest_neighbors(queries, train, k)
    assert_array_equal(indices, expected[0])
    assert_allclose(similarities, expected[1], atol=1e-11)


def test_no_document_is_its_own_neighbour():
    train = documents(np.random.default_rng(0), 60, 4)
    indices, similarities = NeighborIndex(train).search_others(train, 3)
    others = (train @ train.T).toarray() - 2 * np.eye(60)
    assert (indices != np.arange(60)[:, None]).all()
    assert_allclose(similarities, -np.sort(-others)[:, :3], atol=1e-11)


@pytest.mark.parametrize("seed", range(30))
def test_proportional_thresholds(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 30)
    scores = rng.integers(-3, rng.integers(1, 20), (size, 12)) / 4
    priors = rng.integers(0, 2 * size + 1, 12) / (2 * size)
    tuned = thresholding.proportional_thresholds(scores, priors)
    assert_array_equal(tuned, reference.proportional_thresholds(scores, priors))


@pytest.mark.parametrize("seed", range(4))
def test_rocchio_leave_one_out_equals_refitting(seed):
    rng = np.random.default_rng(seed)
    weights, Y = documents(rng, 70, 9), (rng.random((70, 3)) < [0.02, 0.3, 0.99]).astype(int)
    refitted = [
        weights[[row]] @ reference.rocchio_profiles(weights[rest], Y[rest], 16, 4).T
        for row, rest in enumerate(~np.eye(70, dtype=bool))
    ]
    tuned = rocchio.validation_scores(weights, Y, "leave-one-out", 16, 4)
    assert_allclose(tuned, np.vstack(refitted), atol=1e-10)
