"""The exercises of lesson 1."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import permutations
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments, ByConvention
from ...checking.trials import tried
from ...checking.values import WrongForm, close, dense, flat
from ...reference.arrays import Array, Matrix
from ...reference.information import SMOOTHINGS, smoothed_probabilities
from .. import samples


def _distributions(rng: Generator, size: int, p_zeros: int = 0, q_zeros: int = 0) -> Arguments:
    def draw() -> Array:
        weights = rng.integers(1, 20, (2, 2 + size + max(p_zeros, q_zeros))).astype(float)
        weights[0, :p_zeros] = weights[1, :q_zeros] = 0
        return (weights / weights.sum(axis=1, keepdims=True))[:, rng.permutation(weights.shape[1])]

    return tuple(samples.until(draw, lambda both: np.abs(both[0] - both[1]).max() > 0.15))


def _with_impossible_q(rng: Generator, size: int) -> Arguments:
    if size < 3:
        return _distributions(rng, size, size % 2, 1)
    certain = rng.permutation([1.0, 0.0, 0.0])
    return certain * rng.uniform(0.1, 0.9), certain


def _tiny(rng: Generator, size: int, first: tuple[float, float]) -> Arguments:
    """A tiny q is not 0, and neither is a tiny p."""
    p, q = _distributions(rng, size)
    p[0], q[0] = first
    return p / p.sum(), q / q.sum()


def _unnormalized(rng: Generator, size: int) -> Arguments:
    """The divergence is negative, then positive, then of outcomes of both signs."""
    low, high = np.sort(samples.distinct(rng, 2, 3 + size), axis=0)
    if size == 2:
        low[0], high[0] = high[0], low[0]
    if abs(low.sum() - 1) < 0.05 or abs(high.sum() - 1) < 0.05:
        return _unnormalized(rng, size)
    return (high, low) if size == 1 else (low, high)


def _quarters(rng: Generator, size: int) -> Arguments:
    """Powers of 2, whose logarithms are whole."""
    if size == 2:
        return tuple(rng.choice([0.25, 0.5, 1.0], (2, 2)))
    shapes = [[0.5, 0.5], [1.0, 0.0]], [[0.5, 0.25, 0.25], [0.5, 0.5, 0.0]]
    return tuple(rng.permutation(rng.choice(shapes[size])) for _ in range(2))


def _kl_steps(p: Array, q: Array) -> dict[str, Any]:
    ratios = p[p > 0] / q[p > 0]
    return {
        "p / q where p > 0": ratios,
        "log₂ of that": np.log2(ratios),
        "times p": p[p > 0] * np.log2(ratios),
    }


def _entropy(p: Array) -> float:
    return -reference.kl_divergence(p, np.ones_like(p))


KL_DIVERGENCE = Exercise(
    reference=reference.kl_divergence,
    points=2,
    banned=["scipy.stats.entropy"],
    examples=[(np.array([0.75, 0.25]), np.array([0.5, 0.5]))],
    by_hand=_quarters,
    steps=_kl_steps,
    cases=[
        Case("ordinary", _distributions),
        Case("p is 0 somewhere", lambda rng, size: _distributions(rng, size, p_zeros=1)),
        Case("q is 0 somewhere", _with_impossible_q, 4),
        Case("sums other than 1", _unnormalized),
        Case("ordinary", partial(_tiny, first=(0.5, 1e-9)), 1),
        Case("q is 0 somewhere", partial(_tiny, first=(1e-9, 0)), 1),
    ],
    mistakes=[
        Mistake(
            "arguments swapped",
            "This is the divergence of q from p. KL is not symmetric: which distribution weighs "
            "the sum?",
            lambda p, q: reference.kl_divergence(q, p),
            central=True,
        ),
        Mistake(
            "nats for bits",
            "Your values are in nats. The course measures in bits; look at the base of your "
            "logarithm.",
            lambda p, q: reference.kl_divergence(p, q) * np.log(2),
        ),
        Mistake(
            "NaN where p is 0",
            "An outcome with p = 0 should add nothing, but 0 × log 0 is NaN to a computer. Keep "
            "such outcomes out of the sum.",
            lambda p, q: np.sum(p * np.log2(p / q)),
            symptom=lambda answer, trial: (
                not trial.arguments[0].all() and samples.divides_by_zero(answer, trial)
            ),
        ),
        Mistake(
            "infinity avoided",
            "Where q is 0 and p is not, the divergence really is infinite. Don't skip that "
            "outcome or soften it with a small constant.",
            lambda p, q: reference.kl_divergence(p[q > 0], q[q > 0]),
            symptom=lambda _, trial: (
                trial.expected == np.inf
                and trial.actual is not None
                and bool(np.isfinite(trial.actual).all())
            ),
        ),
        Mistake(
            "q − p added",
            "Your sum has q − p in each term as well, as SciPy's `kl_div` does. That cancels only "
            "where p and q have the same total.",
            lambda p, q: reference.kl_divergence(p, q) + (q.sum() - p.sum()) / np.log(2),
        ),
        Mistake(
            "entropies subtracted",
            "You subtract one entropy from the other. In KL, p weighs both surprises: the outcomes "
            "come as often as p says, whatever q believes.",
            lambda p, q: _entropy(q) - _entropy(p),
            lambda p, q: _entropy(p) - _entropy(q),
        ),
        Mistake(
            "inputs normalized",
            "You rescale p and q to sum to 1. Take them as they come: a later exercise passes in "
            "smoothed values that don't.",
            lambda p, q: reference.kl_divergence(p / p.sum(), q / q.sum()),
        ),
    ],
    hints=[
        "Which outcomes add nothing to the sum, and which one would make NumPy return NaN?",
        "A boolean mask such as `p > 0` picks the same outcomes out of both arrays.",
        "Keep the outcomes where p is above 0, take `np.log2` of the ratios, weigh by p and sum. "
        "NumPy's division by 0 gives the infinity for you.",
    ],
)


def _documents(rng: Generator, size: int) -> tuple[Array, Array]:
    def draw() -> tuple[Array, Array]:
        y = samples.labels(rng, 9 + 4 * size, 1)
        return samples.presence(rng, y, 3 + size), y[:, 0]

    return samples.until(draw, lambda data: np.ptp(flat(reference.select_features(*data))) > 0.01)


def _ordinary(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    return sparse.csr_matrix(X), y


def _repeated(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    return sparse.csr_matrix(samples.repeated(rng, X)), y


def _perfect(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    X[:, 1], X[:, 2] = (y if size % 2 else 1 - y), X[:, 2] * y
    return sparse.csr_matrix(X), y


def _everywhere(rng: Generator, size: int) -> Arguments:
    X, y = _documents(rng, size)
    X[:, 1], X[:, -1] = 1, 0
    return sparse.csr_matrix(X), y


def _many_terms(rng: Generator, _: int) -> Arguments:
    """More than a "top ten" or a "top twenty" holds."""
    y = samples.labels(rng, 9, 1)
    return sparse.csr_matrix(samples.presence(rng, y, 21)), y[:, 0]


def _many_documents(rng: Generator) -> Arguments:
    term, y = samples.many_labels(rng, 2)
    return sparse.csr_matrix(np.hstack([term, rng.integers(0, 2, y.shape)])), y[:, 0]


def _large(rng: Generator) -> Arguments:
    return samples.large_counts(rng, 300, 300, 15), np.arange(300) % 2


def _few_documents(rng: Generator, size: int) -> Arguments:
    y = np.sort(np.append([0, 1], rng.integers(0, 2, 1 + 2 * size)))
    return samples.few_counts(rng, len(y), 1 + size // 2), y


TWO_CLASS_CASES = [
    Case("ordinary", _ordinary),
    Case("counts above 1", _repeated),
    Case("empty cells", _perfect),
    Case("a term in every document or none", _everywhere),
    samples.many("documents", _many_documents),
]
# 1,074 posts and 5,236 terms: a loop over the terms grows 17 times, and one over all cells 62.
TWO_CLASS_PROBE = Probe(_large, scale=40, seconds=8)
OCCURRENCES = (
    "It is right while no count is above 1. A document counts once, however often it repeats the "
    "term: turn counts into presence first."
)


def _occurrence_table(X: Matrix, y: Array) -> Array:
    present = np.column_stack([X.T @ (1 - y), X.T @ y])
    return np.stack([np.bincount(y) - present, present], axis=1)


def _absent_from_all(X: Matrix, y: Array) -> Array:
    present = reference.contingency_table(X, y)[:, 1]
    return np.stack([len(y) - present, present], axis=1)


def only_ones(right: Callable[..., Any]) -> Mistake:
    return Mistake(
        "only a count of 1 is present",
        "A term that occurs twice in a document is lost. Present means above 0, not equal to 1.",
        lambda X, y: right(X == 1, y),
    )


CONTINGENCY_TABLE = Exercise(
    reference=reference.contingency_table,
    points=2,
    banned=["textcat_exercises.reference.counting.count_cells"],
    cases=TWO_CLASS_CASES,
    probe=TWO_CLASS_PROBE,
    by_hand=_few_documents,
    steps=lambda X, y: {
        "documents in class 0 and in class 1": np.bincount(y),
        "of those, the ones with the term": reference.contingency_table(X, y)[:, 1],
        "and the ones without it": reference.contingency_table(X, y)[:, 0],
    },
    properties={
        "Each term's four cells add up to the number of documents.": (
            lambda table, X, y: (table.sum(axis=(1, 2)) == len(y)).all()
        )
    },
    mistakes=[
        Mistake("occurrences counted", OCCURRENCES, _occurrence_table, central=True),
        Mistake(
            "axes swapped",
            "Each table is transposed. The second index says whether the term is present, and the "
            "third is the class.",
            lambda X, y: reference.contingency_table(X, y).transpose(0, 2, 1),
        ),
        Mistake(
            "present at index 0",
            "Your tables are in the textbook's order, with the term present first. Here index 1 "
            "means present, and index 1 means class 1.",
            lambda X, y: reference.contingency_table(X, y)[:, ::-1],
            lambda X, y: reference.contingency_table(X, y)[:, ::-1, ::-1],
        ),
        Mistake(
            "absent from all documents",
            "Your counts of absence are too high, as if taken from all documents. The documents of "
            "a class that lack the term are what is left of that class.",
            _absent_from_all,
        ),
        Mistake(
            "cells scrambled",
            "The right counts are in the wrong places, as when an array with the terms last is "
            "reshaped. `reshape` moves no axis; `transpose` does.",
            lambda X, y: reference.contingency_table(X, y).transpose(1, 2, 0).reshape(-1, 2, 2),
        ),
        Mistake(
            "no count above 1",
            "No cell of yours is above 1. `=` keeps no earlier count, and `+=` with arrays of "
            "indices adds only once where an index is repeated.",
            lambda X, y: np.minimum(reference.contingency_table(X, y), 1),
        ),
        Mistake(
            "smoothed too early",
            "Every cell is 1 too high. Smoothing belongs to the next exercise; this one only "
            "counts.",
            lambda X, y: reference.contingency_table(X, y) + 1,
        ),
        only_ones(reference.contingency_table),
    ],
    hints=[
        "Two of a term's four cells need counting. The other two follow from the sizes of the "
        "classes.",
        "`X > 0` is a sparse matrix of presence, and `X[y == 1]` has the rows of class 1. "
        "`np.asarray(...).ravel()` makes a column sum a plain vector.",
        "Start from `np.zeros((terms, 2, 2))`. For each class, put the column sums of its "
        "presence rows in `[:, 1, c]`, and what is left of the class in `[:, 0, c]`.",
    ],
)


UNITS = {"bits": 1.0, "nats": float(np.log(2)), "base 10": float(np.log10(2))}
READINGS = {
    "cells": "1 added to each cell, over N + 4",
    "counts": "1 added to every count, over N",
    "total": "1 added to every count, over N + 1",
    "none": "no smoothing",
}


def _convention(smoothing: str, unit: str) -> str:
    return f"{READINGS[smoothing]}, in {unit}"


def _bits(X: Matrix, y: Array, smoothing: str) -> Array:
    """Remembered, since the search for an edit asks again and again about one input."""
    return _remembered_bits((dense(X) > 0).tobytes(), tuple(y.tolist()), smoothing)


@lru_cache(maxsize=1024)
def _remembered_bits(present: bytes, y: tuple[int, ...], smoothing: str) -> Array:
    X = np.frombuffer(present, dtype=bool).reshape(len(y), -1)
    return flat(list(reference.select_features(X, np.array(y), smoothing).values()))


def _nearest_conventions(actual: Any, X: Matrix, y: Array) -> dict[str, Callable[..., Any]]:
    """The accepted conventions that give this result; if none does, the one the lesson teaches."""

    def by(smoothing: str, unit: str, X: Matrix, y: Array) -> dict[int, float]:
        return dict(enumerate((UNITS[unit] * _bits(X, y, smoothing)).tolist()))

    values = flat(list(actual.values())) if len(actual) == X.shape[1] else np.zeros(0)
    met = [
        (smoothing, unit)
        for smoothing in READINGS
        for bits in [_bits(X, y, smoothing)]
        for unit, factor in UNITS.items()
        if values.shape == bits.shape and np.abs(values - factor * bits).max() < 1e-4
    ]
    return {_convention(*pair): partial(by, *pair) for pair in met or [("cells", "bits")]}


def _by_convention(step: Callable[..., Array], X: Matrix, y: Array, scaled: bool = True) -> Any:
    return ByConvention(
        {
            _convention(smoothing, unit): value * (factor if scaled else 1)
            for smoothing in READINGS
            for value in [step(X, y, smoothing)]
            for unit, factor in UNITS.items()
        }
    )


def _information_steps(X: Matrix, y: Array) -> dict[str, Any]:
    def step(formula: Callable[[Array, Array], Array], scaled: bool = False) -> Any:
        return _by_convention(lambda *a: formula(*smoothed_probabilities(*a)), X, y, scaled)

    return {
        "the table of counts": reference.contingency_table(X, y),
        "P(t, c)": step(lambda joint, _: joint),
        "P(t)·P(c)": step(lambda _, independent: independent),
        "each cell's share": step(_shares, scaled=True),
    }


def _proportional(a: dict[int, float], b: dict[int, float]) -> bool:
    first, second = flat(a), flat(b)
    first, second = (v / np.abs(v[np.isfinite(v)]).max(initial=1e-12) for v in (first, second))
    return close(first, second)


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


SELECT_FEATURES = Exercise(
    reference=reference.select_features,
    points=4,
    banned=[
        "sklearn.feature_selection.mutual_info_classif",
        "sklearn.metrics.mutual_info_score",
        "textcat_exercises.reference.mutual_information",
    ],
    cases=[*TWO_CLASS_CASES, Case("ordinary", _many_terms, 1)],
    probe=TWO_CLASS_PROBE,
    alternatives=_nearest_conventions,
    convention=_convention("counts", "bits"),
    by_hand=_few_documents,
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
            *(partial(_smoothed_apart, *pair) for pair in permutations(READINGS, 2)),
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
            lambda X, y: _from_table(_occurrence_table(X, y)),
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


def _fit_and_transform(
    selector_class: Any, k_features: int, X: Matrix, y: Array, X_new: Matrix
) -> Any:
    """Other, narrower data is fitted before and after, and must leave no trace.

    As in a pipeline, the training documents are transformed before the new ones.
    """
    other = X[:, :0:-1]
    selector = selector_class(k_features=k_features)
    selector.fit(other, y)
    if selector.fit(X, y) is not selector:
        raise WrongForm("`fit` must return the selector.")
    selector_class(k_features=k_features).fit(other, y)
    selector.transform(X)
    return selector.transform(X_new)


def _selection(
    rng: Generator, size: int, k: int = 2, rows: int = 2, counts: bool = False
) -> Arguments:
    def draw() -> tuple[Array, Array]:
        y = samples.labels(rng, 13 + 2 * size, 1)
        X = samples.presence(rng, y, 5)
        X[:, rng.integers(5)] = y[:, 0] ^ (np.arange(len(y)) < 1)
        return X, y[:, 0]

    def is_clear(data: tuple[Array, Array]) -> bool:
        values = flat(reference.select_features(*data))
        order = np.argsort(-values)
        is_symmetric = set(order[:k]) == set(4 - order[:k])
        return k >= 5 or (values[order[k - 1]] - values[order[k]] > 1e-3 and not is_symmetric)

    X, y = samples.until(draw, is_clear)
    new = rng.integers(0, 2, (rows or len(y), 5)) * rng.integers(1, 4, 5)
    new[0] = rng.choice(np.arange(1, 50), 5, replace=False)
    X = samples.repeated(rng, X) if counts else X
    return k, sparse.csr_matrix(X), y, sparse.csr_matrix(new)


def _awkward_selection(rng: Generator, size: int) -> Arguments:
    """The new documents lack the best term; or its twin ties with it for the only place."""
    k, X, y, new = _selection(rng, 0, k=2 - size)
    X, new, best = X.toarray(), new.toarray(), flat(reference.select_features(X, y)).argmax()
    if size:
        X[:, best - 1] = X[:, best]
    else:
        new[:, best] = 0
    return k, sparse.csr_matrix(X), y, sparse.csr_matrix(new)


def _wide_selection(rng: Generator, _: int) -> Arguments:
    """Five terms tell the four documents' classes. The other two say little or nothing."""
    y = rng.permutation([0, 0, 1, 1])
    columns = np.array([y, y, y, 1 - y, 1 - y, np.ones_like(y), np.arange(4) == 0])
    new = rng.choice(np.arange(1, 50), (1, 7), replace=False)
    return 5, sparse.csr_matrix(columns[rng.permutation(7)].T), y, sparse.csr_matrix(new)


def _small_selection(rng: Generator, size: int) -> Arguments:
    """Every reading of "add 1" ranks these terms alike."""
    y = np.array([0, 0, 0, 1, 1, 1])
    columns = np.array([y, [0, 0, 1, 1, 1, 1], [0, 1, 1, 0, 1, 1]])[rng.permutation(3)]
    new = np.array([[10, 20, 30], [4, 0, 6]])[: 1 + size % 2]
    return int(rng.integers(1, 3 + size)), sparse.csr_matrix(columns.T), y, sparse.csr_matrix(new)


def _keeps_best_columns(
    actual: Any, expected: Any, k: int, X: Matrix, y: Array, new: Matrix
) -> bool:
    """In any order, by any reading of "add 1". Row 0 tells the columns apart."""
    if np.shape(actual) != expected.shape:
        return False
    kept, columns = dense(actual), dense(new)
    if np.array_equal(np.sort(kept[0]), np.sort(dense(expected)[0])):
        order, wanted = np.argsort(kept[0]), dense(expected)
        return close(kept[:, order], wanted[:, np.argsort(wanted[0])])
    ids = np.abs(kept[0][:, None] - columns[0]).argmin(axis=1)
    if len(set(ids)) < len(ids) or not close(kept, columns[:, ids].astype(float)):
        return False
    readings = (_bits(X, y, smoothing) for smoothing in SMOOTHINGS)
    return any(close(np.sort(values[ids]), np.sort(values)[-k:]) for values in readings)


def _same_columns(a: Any, b: Any) -> bool:
    return np.ndim(a) == 2 == np.ndim(b) and close(np.sort(dense(a)), np.sort(dense(b)))


class _SharedRanking(reference.MutualInformation):
    shared: Any = None

    def fit(self, X: Matrix, y: Array) -> Any:
        _SharedRanking.shared = super().fit(X, y).ranking_
        return self

    def transform(self, X: Matrix) -> Matrix:
        return X[:, _SharedRanking.shared[: self.k_features]]


class _FittedOnce(reference.MutualInformation):
    def fit(self, X: Matrix, y: Array) -> Any:
        return self if hasattr(self, "ranking_") else super().fit(X, y)


class _Worst(reference.MutualInformation):
    def transform(self, X: Matrix) -> Matrix:
        return X[:, self.ranking_[-self.k_features :]]


class _Zeroed(reference.MutualInformation):
    def transform(self, X: Matrix) -> Matrix:
        return X.multiply(np.argsort(self.ranking_) < self.k_features).tocsr()


class _OrderAsRanks(reference.MutualInformation):
    def transform(self, X: Matrix) -> Matrix:
        return X[:, np.asarray(self.ranking_) < self.k_features]


class _RanksAgain(reference.MutualInformation):
    def fit(self, X: Matrix, y: Array) -> Any:
        self.y = y
        return self

    def transform(self, X: Matrix) -> Matrix:
        return reference.MutualInformation(self.k_features).fit(X, self.y).transform(X)


class _ReturnsNothing(reference.MutualInformation):
    def fit(self, X: Matrix, y: Array) -> Any:
        super().fit(X, y)


def _right_when_fresh(answer: Any, trial: Any) -> bool:
    """Whether a single `fit` of a new selector is right, or the class itself holds a ranking."""
    stored = vars(answer).items() if isinstance(answer, type) else ()
    if any(isinstance(v, list | dict | np.ndarray) for n, v in stored if "__" not in n):
        return True

    def fit_once(kind: Any, k: int, X: Matrix, y: Array, new: Matrix) -> Any:
        selector = kind(k).fit(X, y)
        selector.transform(X)
        return selector.transform(new)

    return tried(replace(MUTUAL_INFORMATION, drive=fit_once), answer, trial).passed


def _ranks_in_transform(answer: Any, _: Any) -> bool:
    code = getattr(getattr(answer, "transform", None), "__code__", None)
    return code is not None and "select_features" in code.co_names


MUTUAL_INFORMATION = Exercise(
    reference=reference.MutualInformation,
    points=2,
    banned=["sklearn.feature_selection.SelectKBest"],
    drive=_fit_and_transform,
    accepts=_keeps_best_columns,
    resembles=_same_columns,
    by_hand=_small_selection,
    steps=lambda k, X, y, new: {"each term's mutual information": _by_convention(_bits, X, y)},
    probe=Probe(lambda rng: (10, *(data := _large(rng)), data[0]), scale=13, seconds=8),
    cases=[
        Case("ordinary", lambda rng, size: _selection(rng, size, k=1 + size)),
        Case("as many new documents as old", lambda rng, size: _selection(rng, size, rows=0), 1),
        Case("counts above 1", lambda rng, size: _selection(rng, size, counts=True), 2),
        Case(
            "k near or above the number of terms", lambda rng, size: _selection(rng, size, 4 + size)
        ),
        Case("a tie, or a term that no new document has", _awkward_selection, 2),
        Case("k above the number of documents", _wide_selection, 1),
    ],
    mistakes=[
        Mistake(
            "fit returns nothing",
            "`fit` must end in `return self`, so that a pipeline can call `fit(X, "
            "y).transform(X)`.",
            _ReturnsNothing,
            symptom=lambda _, trial: trial.seen.complaint.startswith("`fit` must return"),
        ),
        Mistake(
            "ranking kept from another fit",
            "Something is left over from another fit. A ranking or a count that is cached on the "
            "class, computed only once or added to, carries one data set into the next. Let each "
            "`fit` store what it learns anew, on `self`.",
            _SharedRanking,
            _FittedOnce,
            symptom=_right_when_fresh,
        ),
        Mistake(
            "the worst terms kept",
            "You keep the k terms of lowest mutual information. Sorting is ascending unless you "
            "ask otherwise.",
            _Worst,
            central=True,
        ),
        Mistake(
            "columns zeroed",
            "The other columns are still there, filled with 0. Return a narrower matrix, of the "
            "best columns only.",
            _Zeroed,
        ),
        Mistake(
            "order read as ranks",
            "You read the result of `argsort` as each term's rank. It is the other way round: for "
            "each rank, it gives the term.",
            _OrderAsRanks,
        ),
        Mistake(
            "ranking again in transform",
            "`transform` ranks the terms again, on the new documents. Choose the columns once, in "
            "`fit`: training and test data must get the same ones.",
            _RanksAgain,
            symptom=_ranks_in_transform,
            central=True,
        ),
    ],
    hints=[
        "`fit` sees labels and `transform` doesn't. What must `fit` remember?",
        "`sorted(scores, key=scores.get, reverse=True)` lists a dict's keys from the highest "
        "value down.",
        "In `fit`, score the terms, store the ids of the best `k_features` on `self`, and return "
        "`self`. In `transform`, index the columns of X with those ids.",
    ],
)

EXERCISES = [KL_DIVERGENCE, CONTINGENCY_TABLE, SELECT_FEATURES, MUTUAL_INFORMATION]
