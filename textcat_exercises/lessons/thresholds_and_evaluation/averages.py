"""What the two averages share: their inputs and mistakes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Mistake, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


def _decisions(rng: Generator, size: int, twist: str = "") -> Arguments:
    def draw() -> tuple[Array, Array]:
        return samples.labels(rng, 7 + 4 * size, 2 + size), samples.labels(
            rng, 7 + 4 * size, 2 + size
        )

    def is_telling(pair: tuple[Array, Array]) -> Any:
        micro, macro = reference.micro_average(*pair), reference.macro_average(*pair)
        gaps = micro.precision - micro.recall, macro.precision - macro.recall, micro.f1 - macro.f1
        return (pair[0] * pair[1]).any(axis=0).all() and np.abs(gaps).min() > 0.005

    truth, decisions = samples.until(draw, is_telling)
    if twist == "unused":
        truth[:, -1] *= size == 1
        decisions[:, -1] *= size == 2
    if twist == "nothing" and size < 3:
        truth, decisions = truth * (size == 0), decisions * (size == 1)
    if twist == "nothing" and size == 3:
        truth, decisions = (np.arange(truth.size).reshape(truth.shape) == 0,) * 2
        truth, decisions = truth.astype(int), decisions.astype(int)
    if twist == "misses":
        decisions[:, size:] = 1 - truth[:, size:]
    if twist == "boolean":
        return truth.astype(bool if size else int), decisions.astype(bool)
    return truth, decisions


def few_decisions(rng: Generator, size: int) -> Arguments:
    kind = bool if size == 2 and rng.random() < 0.5 else int
    return tuple(samples.few_labels(rng, 2 + size, 2).astype(kind) for _ in range(2))


def counted_cells(Y_true: Array, Y_pred: Array, axis: int | None = None) -> dict[str, Any]:
    return {
        "TP": np.asarray((Y_true * Y_pred).sum(axis)),
        "TP + FP": np.asarray(Y_pred.sum(axis)),
        "TP + FN": np.asarray(Y_true.sum(axis)),
    }


MEASURES = ("precision", "recall", "F1")
AVERAGE_CASES = [
    Case("ordinary", _decisions),
    Case("a category never true or never assigned", partial(_decisions, twist="unused")),
    Case("almost nothing true or assigned", partial(_decisions, twist="nothing"), 5),
    Case("boolean input", partial(_decisions, twist="boolean"), 2),
    Case("no assignment is right", partial(_decisions, twist="misses"), 2),
    samples.many("documents", lambda rng: samples.many_labels(rng, 2)),
]
AVERAGE_PROBE = Probe(
    lambda rng: (samples.large_labels(rng, 300, 115), samples.large_labels(rng, 300, 115)), 11, 1
)
METRICS = [
    f"sklearn.metrics.{name}"
    for name in ("f1_score", "precision_score", "recall_score", "precision_recall_fscore_support")
]


def unguarded(Y_true: Array, Y_pred: Array, axis: int | None) -> Array:
    hits, relevant, accepted = (Y_true * Y_pred).sum(axis), Y_true.sum(axis), Y_pred.sum(axis)
    return np.array([hits / accepted, hits / relevant, 2 * hits / (relevant + accepted)])


def average_mistakes(average: Callable[..., Any], axis: int | None) -> list[Mistake]:
    return [
        Mistake(
            "precision and recall swapped",
            "Precision and recall are swapped. Precision divides by what was assigned, and recall "
            "by what is true.",
            lambda Y_true, Y_pred: average(Y_pred, Y_true),
            central=True,
        ),
        Mistake(
            "division by zero",
            "You divide by 0 where nothing is assigned, nothing is true or nothing is hit. Count 0 "
            "/ 0 as 0, in all three measures.",
            lambda truth, decisions: unguarded(truth, decisions, axis).reshape(3, -1).mean(axis=1),
            symptom=samples.divides_by_zero,
        ),
        Mistake(
            "0 / 0 counted as 1",
            "You count 0 / 0 as 1. Some papers do; this course counts it as 0.",
            partial(average, zero_division=1),
        ),
    ]
