import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import precision_recall_fscore_support

from textcat_exercises import reference
from textcat_exercises.lessons import samples


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("beta", [0.5, 1, 2])
@pytest.mark.parametrize("empty", [0, 1])
def test_averages_against_scikit_learn(seed, beta, empty):
    truth, decisions = (np.random.default_rng(seed).random((2, 12, 9)) < 0.1).astype(int)
    for name in ("micro", "macro"):
        theirs = precision_recall_fscore_support(
            truth, decisions, beta=beta, average=name, zero_division=empty
        )
        assert_allclose(
            getattr(reference, f"{name}_average")(truth, decisions, beta, empty), theirs[:3]
        )


@pytest.mark.parametrize("seed", range(5))
def test_equation_2_is_a_shift_of_equation_1(seed):
    rng = np.random.default_rng(seed)
    (indices, similarities), Y = samples.neighborhoods(rng, 6, 5, 11), samples.labels(rng, 11, 3)
    shifted = 2 * reference.knn_scores(indices, similarities, Y) - similarities.sum(
        1, keepdims=True
    )
    assert_allclose(reference.knn_neg_scores(indices, similarities, Y, 1), shifted, atol=1e-15)


def test_whirl_stays_finite_among_duplicates():
    scores = reference.whirl_scores(
        np.zeros((1, 70), int), np.ones((1, 70)), np.array([[0, 1]]), True
    )
    assert np.isfinite(scores).all() and scores[0, 0] < 0 < scores[0, 1] <= 1


def test_a_decision_needs_a_positive_score():
    assert reference.decide(np.array([-1, 0, 0.5, 1]), -2).tolist() == [False, False, True, True]
