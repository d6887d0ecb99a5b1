"""`select_features`: each term's mutual information with the class."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns
from ...checking.exercise import Arguments
from ...checking.values import close_on_one_scale, flat
from ...reference.arrays import Array, Matrix
from ...reference.information import SMOOTHINGS, smoothed_probabilities
from .. import samples
from .conventions import CONVENTIONS, UNITS, by_convention, convention_name, information_bits
from .two_classes import (
    OCCURRENCES,
    TWO_CLASS_CASES,
    TWO_CLASS_PROBE,
    few_documents,
    occurrence_table,
    only_ones,
)


def _many_terms(rng: Generator, _: int) -> Arguments:
    """More than a "top ten" or a "top twenty" holds."""
    y = samples.labels(rng, 9, 1)
    return sparse.csr_matrix(samples.presence(rng, y, 21)), y[:, 0]


def _nearest_conventions(actual: Any, X: Matrix, y: Array) -> dict[str, Callable[..., Any]]:
    """The accepted conventions that give this result; if none does, the one the lesson teaches."""

    def by(smoothing: str, unit: str, X: Matrix, y: Array) -> dict[int, float]:
        return dict(enumerate((UNITS[unit] * information_bits(X, y, smoothing)).tolist()))

    values = flat(list(actual.values())) if actual else np.zeros(0)
    met = [
        (smoothing, unit)
        for smoothing in CONVENTIONS
        for bits in [information_bits(X, y, smoothing)]
        for unit, factor in UNITS.items()
        if values.shape == bits.shape and np.abs(values - factor * bits).max() < 1e-4
    ]
    return {convention_name(*pair): partial(by, *pair) for pair in met or [("cells", "bits")]}


def _information_steps(X: Matrix, y: Array) -> dict[str, Any]:
    def step(formula: Callable[[Array, Array], Array], scaled: bool = False) -> Any:
        return by_convention(lambda *a: formula(*smoothed_probabilities(*a)), X, y, scaled)

    return {
        "the table of counts": reference.contingency_table(X, y),
        "P(t, c)": step(lambda joint, _: joint),
        "P(t)·P(c)": step(lambda _, independent: independent),
        "each cell's share": step(_shares, scaled=True),
    }


def _proportional(a: dict[int, float], b: dict[int, float]) -> bool:
    first, second = flat(a), flat(b)
    first, second = (v / np.abs(v[np.isfinite(v)]).max(initial=1e-12) for v in (first, second))
    return close_on_one_scale(first, second)


def _from_cells(formula: Callable[[Array, Array], Array]) -> list[Callable[..., Any]]:
    """A wrong `select_features` for each smoothing, from a formula of P(t,c) and P(t)·P(c)."""

    def answer(smoothing: str, X: Matrix, y: Array) -> dict[int, float]:
        shares = formula(*smoothed_probabilities(X, y, smoothing))
        return dict(enumerate(shares.reshape(len(shares), -1).sum(axis=1)))

    return [partial(answer, smoothing) for smoothing in SMOOTHINGS]


def _shares(joint: Array, independent: Array) -> Array:
    return np.where(joint > 0, joint * np.log2(joint / independent), 0)


def _from_table(table: Array) -> dict[int, float]:
    joint = table / table.sum(axis=(1, 2), keepdims=True)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    return dict(enumerate(_shares(joint, independent).sum(axis=(1, 2))))


def _half_for_empty(X: Matrix, y: Array) -> dict[int, float]:
    return _from_table(np.maximum(reference.contingency_table(X, y), 0.5))


def _summed_from_smoothed_cells(X: Matrix, y: Array) -> dict[int, float]:
    joint = (reference.contingency_table(X, y) + 1) / len(y)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    return dict(enumerate(_shares(joint, independent).sum(axis=(1, 2))))


def _smoothed_apart(cells: str, marginals: str, X: Matrix, y: Array) -> dict[int, float]:
    joint = smoothed_probabilities(X, y, cells)[0]
    independent = smoothed_probabilities(X, y, marginals)[1]
    return dict(enumerate(_shares(joint, independent).sum(axis=(1, 2))))


def _fails_on_repeats(_: Any, trial: Any) -> bool:
    return trial.case.kind == "counts above 1"


def _sentinel(X: Matrix, y: Array) -> dict[int, float]:
    is_full: Any = reference.contingency_table(X, y).all(axis=(1, 2))
    return {
        t: mi if is_full[t] else -1 for t, mi in reference.select_features(X, y, "none").items()
    }


def _ranks_perfect_term_last(_: Any, trial: Any) -> bool:
    if not isinstance(trial.actual, dict) or trial.actual.keys() != trial.expected.keys():
        return False
    is_full: Any = reference.contingency_table(*trial.arguments).all(axis=(1, 2))
    values = flat(trial.actual)
    if is_full.all() or len(values) != len(is_full):
        return False
    return len(set(values[~is_full])) == 1 and values[~is_full][0] <= 0 < values[is_full].min()


def _between_classes(first: int, joint: Array, _: Array) -> Array:
    within = joint / joint.sum(axis=1, keepdims=True)
    return _shares(within[:, :, first], within[:, :, 1 - first])


def _gain_where_present(added: int, X: Matrix, y: Array) -> dict[int, float]:
    def doubt(counts: Array) -> Array:
        shares = (counts + added) / np.sum(counts + added, axis=-1, keepdims=True)
        return -_shares(shares, np.ones(1)).sum(axis=-1)

    return dict(enumerate(doubt(np.bincount(y)) - doubt(reference.contingency_table(X, y)[:, 1])))


EXERCISE = Exercise(
    reference=reference.select_features,
    points=4,
    nouns=Nouns("values", ["term"]),
    one_scale=True,
    banned=[
        "sklearn.feature_selection.mutual_info_classif",
        "sklearn.metrics.mutual_info_score",
        "textcat_exercises.reference.mutual_information",
    ],
    cases=[*TWO_CLASS_CASES, Case("ordinary", _many_terms, 1)],
    probe=TWO_CLASS_PROBE,
    alternatives=_nearest_conventions,
    convention=convention_name("counts", "bits"),
    by_hand=few_documents,
    steps=_information_steps,
    resembles=_proportional,
    mistakes=[
        Mistake(
            "a list for a dict",
            "Return a dict from each term's id to its value, not a list or an array. `enumerate` "
            "supplies the ids.",
            lambda X, y: list(reference.select_features(X, y).values()),
            symptom=lambda _, trial: (
                trial.seen.complaint.startswith("Return a dict") and trial.seen.returned != "None"
            ),
        ),
        Mistake(
            "pointwise mutual information",
            "This is pointwise: a logarithm with no weight. Mutual information averages it over "
            "all four cells, each weighted by its probability.",
            *_from_cells(lambda joint, independent: np.log2(joint / independent)[:, 1, 1]),
            *_from_cells(lambda joint, independent: np.log2(joint / independent)[:, 1].max(axis=1)),
            *_from_cells(lambda joint, independent: np.log2(joint / independent)),
            central=True,
        ),
        Mistake(
            "absence ignored",
            "You sum only cells in which the term is present. Its absence says something about "
            "the class too: all four cells count.",
            *_from_cells(lambda *both: _shares(*both)[:, 1]),
            *_from_cells(lambda *both: _shares(*both)[:, 1, 1]),
            central=True,
        ),
        Mistake(
            "only some terms returned",
            "Your dict lacks some terms. Despite its name, this function only scores: return every "
            "term, and leave the choice to the next exercise.",
            lambda X, y: dict(list(reference.select_features(X, y).items())[:10]),
            symptom=lambda _, trial: (
                trial.actual.keys() < trial.expected.keys() and len(trial.expected) > 10
            ),
        ),
        Mistake(
            "NaN from an empty cell",
            "An empty cell gives 0 × log 0, which is NaN or an error. Add 1 when counting, or let "
            "such a cell add nothing.",
            *_from_cells(lambda joint, independent: joint * np.log2(joint / independent))[-1:],
            symptom=samples.divides_by_zero,
        ),
        Mistake(
            "a sentinel for an empty cell",
            "A term with an empty cell gets a fixed low value. But a perfect predictor has two "
            "empty cells, and should rank first. Handle the cell, not the whole term.",
            _sentinel,
            symptom=_ranks_perfect_term_last,
            central=True,
        ),
        Mistake(
            "a constant put in empty cells",
            "Only terms with an empty cell are off, as when 0.5 is put in that cell alone. Add 1 "
            "to every count alike, or let an empty cell add nothing.",
            _half_for_empty,
        ),
        Mistake(
            "smoothings mixed",
            "You add 1 to each cell, sum the marginals from those cells, and divide by N. The "
            "cells then add up to more than 1: there are N + 4 smoothed counts.",
            _summed_from_smoothed_cells,
        ),
        Mistake(
            "marginals smoothed otherwise",
            "Your cells and your marginals are smoothed in different ways, so they don't fit "
            "together. Smooth the table first, and sum the marginals from that.",
            *(partial(_smoothed_apart, *pair) for pair in permutations(CONVENTIONS, 2)),
        ),
        Mistake(
            "the doubt that remains",
            "This is the doubt about the class that remains once the term is known, which is "
            "lowest for the best term. Mutual information is the doubt that the term removes.",
            *_from_cells(lambda joint, q: -_shares(joint, q / joint.sum(axis=1, keepdims=True))),
        ),
        Mistake(
            "conditional for joint probability",
            "You divide a cell by the size of its class, which gives P(t | c). The formula needs "
            "P(t, c): divide by the number of all documents.",
            *_from_cells(lambda joint, q: _shares(joint / joint.sum(axis=1, keepdims=True), q)),
            *_from_cells(lambda joint, q: _shares(joint, q) / joint.sum(axis=1, keepdims=True)),
            central=True,
        ),
        Mistake(
            "occurrences counted",
            OCCURRENCES,
            lambda X, y: _from_table(occurrence_table(X, y)),
            symptom=_fails_on_repeats,
            central=True,
        ),
        only_ones(reference.select_features),
        Mistake(
            "bases mixed",
            "Some cells use one base of logarithm and some another. Base 2, e or 10 will do, if "
            "it is the same throughout.",
            *(
                example
                for in_nats in ([1, 1, 0, 0], [0, 0, 1, 1], *np.eye(4), *(1 - np.eye(4)))
                for units in [np.log(2) ** np.reshape(in_nats, (2, 2))]
                for example in _from_cells(partial(lambda u, *both: u * _shares(*both), units))
            ),
        ),
        Mistake(
            "one class against the other",
            "You compare the term's distribution in one class with that in the other. Mutual "
            "information compares P(t, c) with P(t) · P(c), over all four cells.",
            *_from_cells(partial(_between_classes, 0)),
            *_from_cells(partial(_between_classes, 1)),
        ),
        Mistake(
            "the doubt given presence only",
            "You measure what the term tells only among the documents that have the term. "
            "Those without it count too, and each group by its share of the documents.",
            *(partial(_gain_where_present, added) for added in (0, 1)),
            *_from_cells(lambda *both: _shares(*both)[:, 1] / both[0][:, 1].sum(1, keepdims=True)),
        ),
    ],
    hints=[
        "Mutual information is a KL divergence. Between which two distributions over a term's "
        "four cells?",
        "`contingency_table` gives the cells. Summing over one axis, with `keepdims=True`, gives "
        "a marginal in a shape that multiplies with the other.",
        "Add 1 to each cell, divide by N + 4, and sum the marginals from the result. Add up "
        "joint × log₂(joint / product of the marginals) over the four cells, and pair the values "
        "with their ids.",
    ],
)
