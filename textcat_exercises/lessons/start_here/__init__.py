"""Lesson 0: the pipeline, and the moves on a sparse matrix that the exercises need."""

from . import distinct_terms
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [distinct_terms.EXERCISE]
