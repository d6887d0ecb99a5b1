"""Lesson 1: entropy, the four cells, and smoothing."""

from . import contingency_table, kl_divergence, mutual_information, select_features
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [
    kl_divergence.EXERCISE,
    contingency_table.EXERCISE,
    select_features.EXERCISE,
    mutual_information.EXERCISE,
]
