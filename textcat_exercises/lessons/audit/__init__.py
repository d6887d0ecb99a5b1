"""Lesson 7: where an experiment can go wrong, and quick ways to find out whether it has."""

from . import audit_findings
from .pictures import PICTURES
from .steps_and_self_tests import SELF_TESTS, STEPS

__all__ = ["EXERCISES", "PICTURES", "SELF_TESTS", "STEPS"]

EXERCISES = [audit_findings.EXERCISE]
