"""`macro_average`: the means of the categories' precision, recall and F1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import reference
from ...checking import Exercise, Mistake
from ...reference.arrays import Array
from .averages import (
    AVERAGE_CASES,
    AVERAGE_PROBE,
    MEASURES,
    METRICS,
    average_mistakes,
    counted_cells,
    few_decisions,
    unguarded,
)


def _macro_steps(Y_true: Array, Y_pred: Array) -> dict[str, Any]:
    measures = np.array(list(map(reference.micro_average, Y_true.T, Y_pred.T)))
    named = {f"each category's {name}": m for name, m in zip(MEASURES, measures.T, strict=True)}
    return counted_cells(Y_true, Y_pred, 0) | named


def _f1_of_means(Y_true: Array, Y_pred: Array) -> tuple[float, float, float]:
    precision, recall, _ = reference.macro_average(Y_true, Y_pred)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def _dropping(keep: Callable[..., Array]) -> Callable[..., Any]:
    def answer(Y_true: Array, Y_pred: Array) -> Any:
        kept = keep(Y_true.any(axis=0), Y_pred.any(axis=0))
        return (
            reference.macro_average(Y_true[:, kept], Y_pred[:, kept]) if kept.any() else (0, 0, 0)
        )

    return answer


EXERCISE = Exercise(
    reference=reference.macro_average,
    points=2,
    one_scale=True,
    parts=MEASURES,
    by_hand=few_decisions,
    steps=_macro_steps,
    banned=METRICS,
    cases=AVERAGE_CASES,
    probe=AVERAGE_PROBE,
    mistakes=[
        Mistake(
            "F1 of the means",
            "Precision and recall are right, but your F1 is computed from those two means. "
            "Macro-F1 is the mean of each category's own F1.",
            _f1_of_means,
            central=True,
        ),
        Mistake(
            "empty categories dropped",
            "You leave empty categories out of the mean. They stay in, with 0 for any 0 / 0.",
            _dropping(lambda true, assigned: true),
            _dropping(np.logical_or),
            lambda truth, decisions: np.nanmean(unguarded(truth, decisions, 0), axis=1),
        ),
        *average_mistakes(reference.macro_average, 0),
        Mistake(
            "micro for macro",
            "You pool the counts of all categories, which is micro. Macro measures each category "
            "first, and then averages.",
            reference.micro_average,
            central=True,
        ),
        Mistake(
            "averaged over documents",
            "You measure each document and average. The categories are the columns.",
            lambda Y_true, Y_pred: reference.macro_average(Y_true.T, Y_pred.T),
            central=True,
        ),
    ],
    hints=[
        "Each category is a small problem of its own, with a precision, a recall and an F1.",
        "Your `micro_average` on one column gives that category's three measures.",
        "Collect the three measures of every column, empty ones too, and take the mean of each.",
    ],
)
