"""The checker: runs a function on cases, compares and explains. It knows no exercise.

`judging` goes from an answer to its result. `points` has the rules for the points, and
`feedback/explanations` the ways to explain a failure.
"""

from .exercise import Case, Exercise, Mistake, Nouns, Probe
from .result import Result

__all__ = ["Case", "Exercise", "Mistake", "Nouns", "Probe", "Result"]
