"""Lesson 3: weights, cosines, votes and a threshold."""

from . import knn_neg_scores, knn_scores, ltc_weights, nearest_neighbors
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [
    ltc_weights.EXERCISE,
    nearest_neighbors.EXERCISE,
    knn_scores.EXERCISE,
    knn_neg_scores.EXERCISE,
]
