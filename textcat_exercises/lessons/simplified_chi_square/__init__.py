"""Lesson 2: the four cells for many categories, and what each factor of χ² does."""

from . import chi_square, correlation_coefficient, globalize, select_terms, simplified_chi_square
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [
    chi_square.EXERCISE,
    correlation_coefficient.EXERCISE,
    simplified_chi_square.EXERCISE,
    globalize.EXERCISE,
    select_terms.EXERCISE,
]
