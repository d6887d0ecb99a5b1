"""The checker: runs a function on cases, compares and explains. It knows no exercise."""

from .exercise import Case, Exercise, Mistake, Probe
from .result import Result

__all__ = ["Case", "Exercise", "Mistake", "Probe", "Result"]
