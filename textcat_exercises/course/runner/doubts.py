"""Which scores may be lower than the answer deserves."""

from collections.abc import Sequence

from ...checking import Result
from ..notebook.repair import Repaired
from .outcomes import HIDDEN_TEST

ROUNDING = 0.005


def doubts_about(
    results: dict[str, Result], repaired: Repaired, documents: Sequence[str] = ()
) -> dict[str, str]:
    """By grade id, the reason. `documents` are the names of the student's other files."""
    reasons = {
        cell: _about_result(result, repaired.saved.get(cell, 0)) for cell, result in results.items()
    }
    reasons |= {cell: _about_blank(cell, repaired, documents) for cell in repaired.blank}
    return {cell: reason for cell, reason in reasons.items() if reason}


def _about_result(result: Result, saved_share: float) -> str:
    signs = [result.obstacle] if result.obstacle and result.points < result.max_points else []
    shown = saved_share * result.max_points
    # A hidden test is there to find what the visible check does not.
    if shown > result.points + ROUNDING and result.mistake != HIDDEN_TEST:
        signs.append(
            f"earns {result.points:g} here, but the notebook's saved check shows {shown:.3g}"
        )
    return f"{result.name} {', and '.join(signs)}" if signs else ""


def _about_blank(question: str, repaired: Repaired, documents: Sequence[str]) -> str:
    signs = ["the notebook has text that belongs to no question"] if repaired.loose else []
    signs += [f"{name} was handed in too" for name in documents[:1]]
    return f"{question} is blank, but {', and '.join(signs)}" if signs else ""
