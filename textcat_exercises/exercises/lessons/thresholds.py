"""The exercises of lesson 4."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import dense
from ...reference.arrays import Array, Matrix
from ...reference.counting import ratio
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


def _few_decisions(rng: Generator, size: int) -> Arguments:
    kind = bool if size == 2 and rng.random() < 0.5 else int
    return tuple(samples.few_labels(rng, 2 + size, 2).astype(kind) for _ in range(2))


def _counted(Y_true: Array, Y_pred: Array, axis: int | None = None) -> dict[str, Any]:
    return {
        "TP": np.asarray((Y_true * Y_pred).sum(axis)),
        "TP + FP": np.asarray(Y_pred.sum(axis)),
        "TP + FN": np.asarray(Y_true.sum(axis)),
    }


def _macro_steps(Y_true: Array, Y_pred: Array) -> dict[str, Any]:
    measures = np.array(list(map(reference.micro_average, Y_true.T, Y_pred.T)))
    named = {f"each category's {name}": m for name, m in zip(MEASURES, measures.T, strict=True)}
    return _counted(Y_true, Y_pred, 0) | named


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


def _unguarded(Y_true: Array, Y_pred: Array, axis: int | None) -> Array:
    hits, relevant, accepted = (Y_true * Y_pred).sum(axis), Y_true.sum(axis), Y_pred.sum(axis)
    return np.array([hits / accepted, hits / relevant, 2 * hits / (relevant + accepted)])


def _average_mistakes(average: Callable[..., Any], axis: int | None) -> list[Mistake]:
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
            lambda truth, decisions: _unguarded(truth, decisions, axis).reshape(3, -1).mean(axis=1),
            symptom=samples.divides_by_zero,
        ),
        Mistake(
            "0 / 0 counted as 1",
            "You count 0 / 0 as 1. Some papers do; this course counts it as 0.",
            partial(average, zero_division=1),
        ),
    ]


MICRO_AVERAGE = Exercise(
    reference=reference.micro_average,
    points=2,
    parts=MEASURES,
    by_hand=_few_decisions,
    steps=_counted,
    banned=METRICS,
    cases=AVERAGE_CASES,
    probe=AVERAGE_PROBE,
    properties={
        "Micro-F1 lies between precision and recall.": (
            lambda found, *_: min(found[:2]) - 1e-6 <= found[2] <= max(found[:2]) + 1e-6
        )
    },
    mistakes=[
        *_average_mistakes(reference.micro_average, None),
        Mistake(
            "true negatives counted",
            "You count every cell on which the two matrices agree. A true positive is 1 in both; "
            "cells that are 0 in both play no part in these measures.",
            lambda truth, decisions: reference.micro_average(
                truth >= decisions, truth <= decisions
            ),
            central=True,
        ),
        Mistake(
            "macro for micro",
            "You measure each category and average, which is macro. Micro pools the counts of all "
            "categories first.",
            reference.macro_average,
            central=True,
        ),
        Mistake(
            "arithmetic mean for F1",
            "Your F1 is the ordinary mean of precision and recall. It is the harmonic one, which "
            "stays near the lower of the two.",
            lambda *both: (*(pair := reference.micro_average(*both)[:2]), np.mean(pair)),
            central=True,
        ),
        Mistake(
            "geometric mean for F1",
            "Your F1 is the root of precision × recall. It is their harmonic mean, which stays "
            "nearer the lower of the two.",
            lambda *both: (*(pair := reference.micro_average(*both)[:2]), np.prod(pair) ** 0.5),
        ),
        Mistake(
            "a weighted average",
            "You measure each category, and weigh the results by the categories' sizes. Micro "
            "pools the counts first, and divides once.",
            lambda truth, decisions: (
                ratio(truth.sum(axis=0), truth.sum())
                @ np.array(list(map(reference.micro_average, truth.T, decisions.T)))
            ),
            central=True,
        ),
    ],
    hints=[
        "Three counts over the whole matrix are all that you need. True negatives are not among "
        "them.",
        "A true positive is a cell that is 1 in both matrices. TP + FP is the number of ones in "
        "`Y_pred`.",
        "Count TP, the ones in `Y_pred` and the ones in `Y_true`. Write a small helper that "
        "divides and gives 0 for a denominator of 0, and use it three times.",
    ],
)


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


MACRO_AVERAGE = Exercise(
    reference=reference.macro_average,
    points=2,
    parts=MEASURES,
    by_hand=_few_decisions,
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
            lambda truth, decisions: np.nanmean(_unguarded(truth, decisions, 0), axis=1),
        ),
        *_average_mistakes(reference.macro_average, 0),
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


def _quotas(rng: Generator, size: int, twist: str = "") -> Arguments:
    documents, categories = 8 if twist == "draw" else 6 + 3 * size, 2 + size
    scores = samples.distinct(rng, documents, categories)
    if twist == "negative":
        # Each category's highest score is 0, or its second highest.
        scores -= np.sort(scores, axis=0)[-1 - size]
    quotas = rng.choice(np.arange(2, documents - 1), categories, replace=False).astype(float)
    if twist == "draw":
        # One even and one odd, since `round` takes a half to the even side.
        quotas[1] = quotas[0] - 1
    quotas += 0.5 if twist == "draw" else np.resize([0.25, -0.25], categories)
    if twist == "ties":
        # Two scores stand above a run of three. The first quota is nearer the top of the run.
        ranked = -np.sort(-scores, axis=0)
        ranked[2:5] = ranked[2]
        scores, quotas = rng.permuted(ranked, axis=0), np.resize([3.1, 3.9], categories)
    if twist == "zeros":
        # Only the highest score is above 0, and the quota reaches far into the rest.
        scores[scores < scores.max(axis=0)], quotas[:] = 0, documents - 1.25
    if twist == "extreme":
        quotas[0] = (0, 0.25, documents, 0.75)[size]
    return scores, quotas / documents


def _nth_highest(
    rank: Callable[[Array], Array], empty: float | None = np.inf
) -> Callable[..., Array]:
    def answer(scores: Array, priors: Array) -> Array:
        ranks = np.minimum(rank(priors * len(scores)).astype(int), len(scores))
        found = -np.sort(-scores, axis=0)[np.maximum(ranks - 1, 0), np.arange(len(priors))]
        return found if empty is None else np.where(ranks > 0, found, empty)

    return answer


def _half_down(quotas: Array) -> Array:
    return np.ceil(quotas - 0.5)


def _next_score_down(scores: Array, priors: Array) -> Array:
    below = scores < reference.proportional_thresholds(scores, priors)
    return np.where(below, scores, scores.min(axis=0)).max(axis=0)


def _few_scores(rng: Generator, size: int) -> Arguments:
    """With four documents, these priors give quotas that floats hold exactly."""
    categories = 1 + size // 2
    scores = rng.integers(1 - 2 * size, 9 - 2 * size, (4, categories)) / 10
    return scores, rng.choice([0.25, 0.5, 0.75, *[0.0, 0.125, 0.375, 1.0] * (size > 0)], categories)


def _quota_steps(scores: Array, priors: Array) -> dict[str, Any]:
    candidates = np.append(np.inf, np.unique(scores[:, 0])[::-1])
    accepted = (scores[:, :1] >= candidates).sum(axis=0)
    return {
        "the quotas": priors * len(scores),
        "the first category's candidates": candidates,
        "how many each accepts": accepted,
        "how far that is from the quota": np.abs(accepted - priors[0] * len(scores)),
    }


PROPORTIONAL_THRESHOLDS = Exercise(
    reference=reference.proportional_thresholds,
    points=3,
    examples=[(np.array([[0.9, 0.2, 0.2, 0.2, 0.2]]).T, np.array([0.4]))],
    by_hand=_few_scores,
    steps=_quota_steps,
    cases=[
        Case("ordinary", _quotas),
        Case("tied scores", partial(_quotas, twist="ties")),
        Case("tied scores", partial(_quotas, twist="zeros"), 1),
        Case("a draw between two counts", partial(_quotas, twist="draw"), 2),
        Case("a quota of none or all", partial(_quotas, twist="extreme"), 4),
        Case("negative scores", partial(_quotas, twist="negative"), 2),
    ],
    probe=Probe(
        lambda rng: (rng.random((3000, 6)) * (rng.random((3000, 6)) < 0.2), np.full(6, 0.05)), 25, 3
    ),
    properties={
        "Each threshold is one of its category's scores, or infinite.": (
            lambda found, scores, _: (
                np.isclose(scores, found).any(axis=0) | (found == np.inf)
            ).all()
        )
    },
    mistakes=[
        Mistake(
            "the lower τ on a draw",
            "Where two candidates are equally close to the quota, you take the lower. Take the "
            "higher.",
            lambda scores, priors: reference.proportional_thresholds(scores, priors + 1e-6),
        ),
        Mistake(
            "quota rounded",
            "You round the quota first, and `round` takes some halves up. Measure the distance to "
            "prior × documents as it is.",
            lambda s, p: reference.proportional_thresholds(s, np.round(p * len(s)) / len(s)),
        ),
        Mistake(
            "no infinite threshold",
            "Sometimes the closest count is 0, and no score as a threshold accepts nobody. Make "
            "+∞ a candidate.",
            lambda s, p: np.minimum(reference.proportional_thresholds(s, p), s.max(axis=0)),
        ),
        Mistake(
            "ties ignored",
            "You take the n-th highest score. Where others tie with it they all get in, far past "
            "the quota. Count what each distinct score would really accept.",
            *(
                _nth_highest(rank, empty)
                for rank in (_half_down, np.round)
                for empty in (np.inf, None)
            ),
        ),
        Mistake(
            "off by one",
            "Your thresholds accept one document too many or too few. A score equal to τ is "
            "accepted, the n-th highest stands at index n − 1, and the quota is not rounded down "
            "or up.",
            _next_score_down,
            _nth_highest(lambda quotas: np.round(quotas) + 1),
            _nth_highest(lambda quotas: np.floor(quotas) + 1),
            _nth_highest(np.floor),
            _nth_highest(np.ceil),
            lambda s, p: reference.proportional_thresholds(s, np.floor(p * len(s)) / len(s)),
        ),
        Mistake(
            "another category's prior",
            "A category's threshold follows another category's prior. Column c goes with "
            "`priors[c]`.",
            *(
                partial(
                    lambda pick, s, p: reference.proportional_thresholds(s, p[pick(len(p))]), pick
                )
                for pick in (
                    lambda n: np.zeros(n, int),
                    lambda n: np.full(n, -1),
                    lambda n: np.arange(n) - 1,
                    lambda n: np.arange(n)[::-1],
                )
            ),
        ),
        Mistake(
            "a cut for each document",
            "You rank each document's categories. This rule ranks each category's documents, and "
            "gives one threshold a column.",
            lambda scores, priors: scores.max(axis=1),
            symptom=lambda _, trial: np.shape(trial.actual)[:1] == trial.arguments[0].shape[:1],
            central=True,
        ),
    ],
    hints=[
        "Treat each category alone. How many documents would each possible threshold accept?",
        "`np.unique(column, return_counts=True)` lists the distinct scores. Reversed, the running "
        "sum of the counts is how many each accepts.",
        "List the candidates from +∞ down, with their counts from 0 up. `np.argmin` of the "
        "distance to prior × documents takes the first of equals, which is the higher τ.",
    ],
)


def _f1_by_candidate(scores: Array, Y: Array) -> tuple[Array, Array]:
    candidates = np.unique(scores[scores > 0])[::-1]
    return candidates, np.array(
        [reference.micro_average(Y, scores >= tau).f1 for tau in candidates]
    )


def _ranked_labels(rng: Generator, labels: list[int], values: Array) -> Arguments:
    order = rng.permutation(len(labels))
    return values[order].reshape(-1, 2), np.array(labels)[order].reshape(-1, 2)


def _to_tune(rng: Generator, size: int, twist: str = "") -> Arguments:
    # Labels from the highest score down. The best τ for F1 is never the best for accuracy.
    labels = {
        "": [1, 0, 0, 1, 0, 1, 0, 0],
        "draw": [1, 0, 0, 1, 0, 0] if size < 2 else [0, 0],
        "ties": [1, 1, 1, *[0] * 6, 1, 0, 0] if size % 2 else [1, 1, 0, 1, 1, 0, 0, 0],
        "negative": [1, 0, 0, 1, 0, 1, 1, 1],
    }[twist] + [0, 0] * size
    values = -np.sort(-samples.distinct(rng, len(labels)))
    if twist == "ties":
        values[2 : 10 if size % 2 else 5] = values[2]
    if twist == "ties" and size % 2:
        # Left in order, the run begins with a true label whichever way it is sorted.
        return values.reshape(-1, 2), np.reshape(labels, (-1, 2))
    if twist == "negative":
        values -= values[0] if size == 3 else values[5 - size % 2]
    return _ranked_labels(rng, labels, values)


def _ties_at_the_top(rng: Generator, _: int) -> Arguments:
    """The best τ has another place among the distinct scores than among all."""
    values = -np.sort(-samples.distinct(rng, 8))
    values[:3] = values[0]
    return _ranked_labels(rng, [1, 1, 0, 1, 1, 0, 0, 0], values)


def _close_contest(rng: Generator, size: int) -> Arguments:
    """A count that is off by one, either way, moves the best τ of one of these."""
    labels = ([1, 0, 1, 0], [1, 1, 0, 0, 1, 0], [0, 1, 0, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, 0])[size]
    values = -np.sort(-samples.distinct(rng, len(labels))) / 4
    # Far above the rest, so that letting the scores' sizes into F1 moves the best τ too.
    values[0] += 0.75
    return _ranked_labels(rng, labels, values)


def _few_to_tune(rng: Generator, size: int) -> Arguments:
    shape = ((3, 1), (4, 1), (3, 2))[size]
    scores = (
        rng.integers(-1, 6, shape) / 10 if rng.random() < size / 3 else samples.tenths(rng, *shape)
    )
    return -np.sort(-scores, axis=0), samples.few_labels(rng, *shape)


def _tuning_steps(scores: Array, Y: Array) -> dict[str, Any]:
    candidates, f1 = _f1_by_candidate(scores, Y)
    return {
        "the candidates": candidates,
        "TP for each": np.array([Y[scores >= tau].sum() for tau in candidates]),
        "F1 for each": f1,
    }


def _unequal_categories(rng: Generator, size: int) -> Arguments:
    """Macro-F1 would lower τ to reach the small category's one document."""
    values = -np.sort(-samples.distinct(rng, 10))
    Y, order = np.array([[1, 1, 1, 0, 0], [1, 0, 0, 0, 0]]).T, rng.permutation(5)
    return values.reshape(2, 5).T[order], Y[order]


def _best_by(
    merit: Callable[[Array, Array, float], Any], positive: bool = True
) -> Callable[..., float]:
    def answer(scores: Array, Y: Array) -> float:
        candidates = np.unique(scores[scores > 0] if positive else scores)[::-1]
        return max(candidates, key=lambda tau: merit(scores, Y, tau), default=np.inf)

    return answer


def _micro_f1(scores: Array, Y: Array, tau: float) -> float:
    return reference.micro_average(Y, scores >= tau).f1


def _first_peak(scores: Array, Y: Array) -> float:
    candidates, f1 = _f1_by_candidate(scores, Y)
    rising = f1[: np.argmax(np.append(np.diff(f1) < 0, True)) + 1]
    return candidates[rising.argmax()] if len(f1) else np.inf


SINGLE_THRESHOLD = Exercise(
    reference=reference.single_threshold,
    points=2,
    examples=[(np.array([[0.9, 0.7, 0.6, 0.4, 0.1]]).T, np.array([[1, 0, 1, 1, 0]]).T)],
    by_hand=_few_to_tune,
    steps=_tuning_steps,
    cases=[
        Case("ordinary", _to_tune),
        Case("ordinary", _close_contest, 4),
        Case("tied scores", partial(_to_tune, twist="ties")),
        Case("tied scores", _ties_at_the_top, 1),
        Case("a draw between two thresholds", partial(_to_tune, twist="draw")),
        Case("categories of unequal size", _unequal_categories),
        Case("scores of 0 or less", partial(_to_tune, twist="negative"), 4),
    ],
    probe=Probe(
        lambda rng: (
            rng.random((1000, 115)) * (rng.random((1000, 115)) < 0.05),
            samples.large_labels(rng, 1000, 115),
        ),
        scale=20,
        seconds=2,
    ),
    mistakes=[
        Mistake(
            "the lower τ on a draw",
            "Where two thresholds give the same F1, you take the lower. Take the higher.",
            _best_by(lambda scores, Y, tau: (_micro_f1(scores, Y, tau), -tau)),
        ),
        Mistake(
            "tuned for macro-F1",
            "Your τ gives the best macro-F1, which favours the small categories. This rule pools "
            "them all: tune for micro-F1.",
            _best_by(lambda scores, Y, tau: reference.macro_average(Y, scores >= tau).f1),
            central=True,
        ),
        Mistake(
            "tuned for accuracy",
            "Your τ gives the most correct cells, which is accuracy. Nearly all cells are true "
            "negatives, so tune for micro-F1.",
            _best_by(lambda scores, Y, tau: np.mean((scores >= tau) == Y)),
            central=True,
        ),
        Mistake(
            "tuned for precision or recall",
            "Your τ gives the best precision or the best recall. Either is easy to get at the "
            "other's cost: tune for F1, which needs both.",
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores >= tau).precision),
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores >= tau).recall),
            central=True,
        ),
        Mistake(
            "scores of 0 or less as candidates",
            "You let τ fall to 0 or below. Only positive scores are candidates, and with none the "
            "answer is +∞.",
            _best_by(_micro_f1, positive=False),
        ),
        Mistake(
            "off by one",
            "Your τ is one score too low, as if a score had to exceed it. A score equal to τ is "
            "accepted.",
            _best_by(lambda scores, Y, tau: reference.micro_average(Y, scores > tau).f1),
        ),
        Mistake(
            "ties ignored",
            "You cut inside a run of equal scores, which no threshold can do. Measure F1 only at "
            "the end of each run.",
            lambda scores, Y: np.round(
                reference.single_threshold(scores + 1e-9 * Y * (scores > 0), Y), 8
            ),
        ),
        Mistake(
            "missed positives not counted",
            "A true label whose score is 0 or less is never accepted, but it still counts as a "
            "miss in F1.",
            lambda scores, Y: reference.single_threshold(scores, Y * (scores > 0)),
        ),
        Mistake(
            "stopped at the first peak",
            "You stop where F1 first falls. It can rise again further down, so try every "
            "candidate.",
            _first_peak,
        ),
        Mistake(
            "F1 for τ",
            "You return the best F1. Return the threshold that achieves it.",
            lambda scores, Y: _f1_by_candidate(scores, Y)[1].max(initial=0),
        ),
    ],
    hints=[
        "Trying every distinct positive score with `micro_average` is right, and earns full "
        "marks. Only speed needs more.",
        "Going down the sorted scores, each step accepts one more cell, so running sums give TP "
        "and TP + FP at every τ.",
        "Sort the positive scores from high to low with their labels. F1 is 2·TP / (accepted + "
        "all ones in Y). Look only at the last of each run of equal scores, and take the first "
        "maximum.",
    ],
)


def _training_set(rng: Generator, size: int, twist: str = "") -> Arguments:
    Y = samples.labels(rng, 7 + 2 * size, 2 + size // 2)
    weights = samples.distinct(rng, len(Y), 3 + size).round(2)
    weights[Y[:, 0] == 1, 0] = 0
    if twist == "empty":
        Y[:, 0 if size == 0 else -1] = size % 2 if size < 2 else np.arange(len(Y)) == 1
    if twist == "blank":
        weights[Y[:, 0].argmax()] = weights[Y[:, 0].argmin()] = 0
    beta, gamma = (float(rng.integers(2, 9)), 1.5 * size) if twist == "factors" else (16, 4)
    return sparse.csr_matrix(weights), Y, beta, gamma


def _rocchio(
    mean: Callable[[Array, Array], Array] = ratio,
    finish: Callable[[Array], Array] = lambda p: p.clip(0),
) -> Callable[..., Array]:
    def answer(weights: Matrix, Y: Array, beta: float, gamma: float) -> Array:
        inside, outside = (mean(m.T @ dense(weights), m.sum(axis=0)[:, None]) for m in (Y, 1 - Y))
        return finish(beta * inside - gamma * outside)

    return answer


def _few_documents(rng: Generator, size: int) -> Arguments:
    documents, categories = 3 + (size > 0), 1 + size // 2
    weights = sparse.csr_matrix(rng.integers(0, 4, (documents, 2)) / 4)
    return weights, samples.few_labels(rng, documents, categories), 16, 4


def _rocchio_steps(weights: Matrix, Y: Array, beta: float, gamma: float) -> dict[str, Any]:
    inside, outside = (reference.rocchio_profiles(weights, m, 1, 0) for m in (Y, 1 - Y))
    return {
        "the mean of the positives": inside,
        "the mean of the negatives": outside,
        "β × the one − γ × the other": beta * inside - gamma * outside,
    }


ROCCHIO_PROFILES = Exercise(
    reference=reference.rocchio_profiles,
    points=2,
    examples=[(sparse.csr_matrix([[0.5, 0.1], [0.25, 0.5]]), np.array([[1], [0]]), 16, 4)],
    by_hand=_few_documents,
    steps=_rocchio_steps,
    cases=[
        Case("ordinary", _training_set),
        Case("other β and γ", partial(_training_set, twist="factors")),
        Case("a category with no documents, one or all", partial(_training_set, twist="empty")),
        Case("empty documents", partial(_training_set, twist="blank"), 1),
    ],
    probe=Probe(
        lambda rng: (
            samples.large_counts(rng, 1200, 3000) / 10,
            samples.large_labels(rng, 1200, 15),
            16,
            4,
        ),
        scale=50,
        seconds=5,
    ),
    mistakes=[
        Mistake(
            "sums for means",
            "You add the documents up without dividing. The many negatives then swamp the few "
            "positives: use each group's mean.",
            _rocchio(mean=lambda sums, sizes: sums),
            central=True,
        ),
        Mistake(
            "negative weights kept",
            "Your profiles have negative weights. The last step sets them to 0.",
            _rocchio(finish=lambda profiles: profiles),
        ),
        Mistake(
            "β and γ swapped",
            "β and γ are swapped. β weighs the documents that have the category.",
            lambda weights, Y, beta, gamma: reference.rocchio_profiles(weights, Y, gamma, beta),
        ),
        Mistake(
            "all documents as the negatives",
            "You subtract the mean of all documents. The negatives are only those without the "
            "category.",
            lambda weights, Y, beta, gamma: np.maximum(
                reference.rocchio_profiles(weights, Y, beta, 0) - gamma * dense(weights).mean(0), 0
            ),
        ),
        Mistake(
            "labels used as row numbers",
            "Indexing with a column of 0 and 1 picks rows 0 and 1, over and over. To select "
            "documents, compare first, so that the mask is boolean.",
            lambda weights, Y, beta, gamma: np.maximum(
                beta * dense(weights)[Y.T].mean(1) - gamma * dense(weights)[1 - Y.T].mean(1), 0
            ),
        ),
        Mistake(
            "NaN for an empty mean",
            "A category with no positive or no negative document gives 0 / 0. The mean of no "
            "documents is 0.",
            _rocchio(mean=np.divide),
            symptom=samples.divides_by_zero,
        ),
        Mistake(
            "profiles normalized",
            "You scale each profile to unit length. Leave it as it is.",
            _rocchio(finish=lambda p: ratio(p.clip(0), np.linalg.norm(p.clip(0), axis=1)[:, None])),
        ),
    ],
    hints=[
        "One matrix product sums the positive documents of every category.",
        "That product is `Y.T @ weights`. What takes the place of Y for the negatives?",
        "Divide each sum by its number of documents, or by 1 if that is 0. Combine the two with β "
        "and γ, and finish with `np.maximum`.",
    ],
)

EXERCISES = [
    MICRO_AVERAGE,
    MACRO_AVERAGE,
    PROPORTIONAL_THRESHOLDS,
    SINGLE_THRESHOLD,
    ROCCHIO_PROFILES,
]
