"""Lesson 6: a linear classifier, a pipeline without leaks, and dense vectors."""

from . import linear_scores, lsa_vectors, svm_loss, tune_and_decide
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [
    svm_loss.EXERCISE,
    linear_scores.EXERCISE,
    tune_and_decide.EXERCISE,
    lsa_vectors.EXERCISE,
]
