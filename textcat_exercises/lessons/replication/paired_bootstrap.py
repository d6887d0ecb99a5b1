"""`paired_bootstrap`: an interval for a difference in F1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import close_on_one_scale
from ...reference.arrays import Array
from .. import samples


def _two_classifiers(rng: Generator, size: int, twist: str = "") -> Arguments:
    documents = 7 + 4 * size
    truth, a, b = (samples.labels(rng, documents, 2 + size // 2) for _ in range(3))
    a = np.where(rng.random(a.shape) < 0.5, truth, a)
    resamples = rng.integers(0, documents, (6 + 17 * size, documents))
    if twist == "empty":
        truth[0] = a[0] = b[0] = resamples[0] = 0
    if twist == "repeats":
        resamples[2:] = resamples[rng.integers(0, 2, len(resamples) - 2)]
    if twist == "boolean":
        a, b = a.astype(bool), b.astype(bool)
    return truth, a, b, resamples


def _long_resamples(rng: Generator) -> Arguments:
    return *samples.many_labels(rng, 3), rng.integers(0, samples.MANY, (3, samples.MANY))


def _resampled(
    Y_true: Array, Y_pred: Array, rows: Array, average: Any = reference.micro_average
) -> Array:
    return np.array([average(Y_true[chosen], Y_pred[chosen]).f1 for chosen in rows])


def _interval(differences: Callable[..., Any], levels: Any = (2.5, 97.5)) -> Callable[..., Array]:
    return lambda *arguments: np.percentile(differences(*arguments), levels)


def _differences(Y_true: Array, Y_a: Array, Y_b: Array, rows: Any, **options: Any) -> Array:
    return _resampled(Y_true, Y_a, rows, **options) - _resampled(Y_true, Y_b, rows, **options)


def _large_comparison(rng: Generator) -> Arguments:
    labels = (samples.large_labels(rng, 3000, 115) for _ in range(3))
    return *labels, rng.integers(0, 3000, (10, 3000))


def _few_resamples(rng: Generator, size: int) -> Arguments:
    labels = (samples.few_labels(rng, 3, 1 + size // 2) for _ in range(3))
    return *labels, np.sort(rng.integers(0, 3, (2 + (size > 0), 3)))


def _around_the_mean(deviations: float, ddof: int, *arguments: Any) -> Array:
    differences = _differences(*arguments)
    return differences.mean() + np.array([-1, 1]) * deviations * differences.std(ddof=ddof)


EXERCISE = Exercise(
    reference=reference.paired_bootstrap,
    points=3,
    one_scale=True,
    parts=("lower end", "upper end"),
    examples=[
        (
            *np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]])[:, :, None],
            np.array([[0, 1, 2, 3], [0, 0, 1, 3], [1, 2, 2, 3]]),
        )
    ],
    by_hand=_few_resamples,
    steps=lambda Y_true, Y_a, Y_b, rows: {
        "F1 of a on each resample": _resampled(Y_true, Y_a, rows),
        "F1 of b on each resample": _resampled(Y_true, Y_b, rows),
        "the differences": _differences(Y_true, Y_a, Y_b, rows),
    },
    banned=["scipy.stats.bootstrap"],
    cases=[
        Case("ordinary", _two_classifiers),
        Case("a resample with no labels", partial(_two_classifiers, twist="empty"), 2),
        Case("boolean decisions", partial(_two_classifiers, twist="boolean"), 2),
        Case("ordinary", partial(_two_classifiers, twist="repeats"), 1),
        samples.many("documents", _long_resamples),
    ],
    probe=Probe(_large_comparison, scale=60, seconds=12),
    properties={"The lower end comes first.": lambda found, *_: found[0] <= found[1]},
    mistakes=[
        Mistake(
            "b minus a",
            "Your interval is mirrored: it is for b − a. A positive difference should mean that a "
            "is better.",
            lambda Y_true, Y_a, Y_b, rows: reference.paired_bootstrap(Y_true, Y_b, Y_a, rows),
        ),
        Mistake(
            "the wrong percentiles",
            "A 95% interval leaves out 2.5% at each end. `np.percentile` takes percentages, and "
            "`np.quantile` shares.",
            _interval(_differences, (5, 95)),
            _interval(_differences, (0.025, 0.975)),
        ),
        Mistake(
            "not paired",
            "You take each classifier's percentiles and then subtract. Subtract on each resample "
            "first: hard documents then cancel out.",
            lambda Y, a, b, rows: (
                _interval(_resampled)(Y, a, rows) - _interval(_resampled)(Y, b, rows)
            ),
            lambda Y, a, b, rows: (
                _interval(_resampled)(Y, a, rows) - _interval(_resampled)(Y, b, rows)[::-1]
            ),
            central=True,
        ),
        Mistake(
            "repeats dropped",
            "A document drawn twice counts once in your resample. Index with the row as it is, "
            "not with a mask or a set.",
            _interval(lambda Y, a, b, rows: _differences(Y, a, b, [np.unique(r) for r in rows])),
            central=True,
        ),
        Mistake(
            "one side not resampled",
            "One classifier gets the same F1 on every resample, that of the whole test set. "
            "Measure both on the row's documents.",
            _interval(
                lambda Y, a, b, rows: _resampled(Y, a, rows) - reference.micro_average(Y, b).f1
            ),
            _interval(
                lambda Y, a, b, rows: reference.micro_average(Y, a).f1 - _resampled(Y, b, rows)
            ),
        ),
        Mistake(
            "F1 averaged over documents",
            "You average the documents' own F1s. Micro-F1 pools the counts of a resample first, "
            "and divides once.",
            _interval(
                partial(_differences, average=lambda Y, a: reference.macro_average(Y.T, a.T))
            ),
        ),
        Mistake(
            "macro for micro",
            "Your interval is for macro-F1. The comparison is in micro-F1.",
            _interval(partial(_differences, average=reference.macro_average)),
        ),
        Mistake(
            "no resampling",
            "Your interval has no width, so every resample gave the same difference. Index the "
            "labels and both sets of decisions with the row of `samples`.",
            _interval(lambda Y, a, b, rows: _differences(Y, a, b, [np.arange(len(Y))])),
            symptom=lambda _, trial: trial.actual is not None and close_on_one_scale(*trial.actual),
            central=True,
        ),
        Mistake(
            "true labels not resampled",
            "You compare resampled decisions with the true labels in their old order. Index "
            "`Y_true` with the row of `samples` too.",
            _interval(
                lambda Y, a, b, rows: [
                    reference.micro_average(Y, a[row]).f1 - reference.micro_average(Y, b[row]).f1
                    for row in rows
                ]
            ),
        ),
        Mistake(
            "mean and standard deviation",
            "Your interval is the mean plus and minus some standard deviations. Take the 2.5th and "
            "the 97.5th percentile of the differences themselves.",
            *(partial(_around_the_mean, z, ddof) for z in (1.96, 2) for ddof in (0, 1)),
        ),
    ],
    hints=[
        "Each row of `samples` is a test set that might have been. What do you measure on it?",
        "`Y_true[row]` picks that row's documents, repeats included. Use the same row for both "
        "classifiers.",
        "For each row, take micro-F1 of a minus micro-F1 of b. Pass the list of differences to "
        "`np.percentile`.",
    ],
)
