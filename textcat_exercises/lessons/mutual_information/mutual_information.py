"""`MutualInformation`: a transformer that keeps the k best terms."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...checking.trials import tried
from ...checking.values import WrongForm, close_on_one_scale, dense, flat
from ...reference.arrays import Array, Matrix
from ...reference.information import SMOOTHINGS
from .. import samples
from .conventions import by_convention, information_bits
from .two_classes import large_corpus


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
        return close_on_one_scale(kept[:, order], wanted[:, np.argsort(wanted[0])])
    ids = np.abs(kept[0][:, None] - columns[0]).argmin(axis=1)
    if len(set(ids)) < len(ids) or not close_on_one_scale(kept, columns[:, ids].astype(float)):
        return False
    readings = (information_bits(X, y, smoothing) for smoothing in SMOOTHINGS)
    return any(
        close_on_one_scale(np.sort(values[ids]), np.sort(values)[-k:]) for values in readings
    )


def _columns_like(actual: Any, expected: Matrix, *_: Any) -> Matrix:
    """The right columns, with those that the student kept too in the student's order."""
    kept = np.ravel(dense(actual)[:1]).tolist()
    places = [kept.index(n) if n in kept else len(kept) for n in dense(expected)[0]]
    return expected[:, np.argsort(places, kind="stable")]


def _same_columns(a: Any, b: Any) -> bool:
    return np.ndim(a) == 2 == np.ndim(b) and close_on_one_scale(
        np.sort(dense(a)), np.sort(dense(b))
    )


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

    return tried(replace(EXERCISE, drive=fit_once), answer, trial).passed


def _ranks_in_transform(answer: Any, _: Any) -> bool:
    code = getattr(getattr(answer, "transform", None), "__code__", None)
    return code is not None and "select_features" in code.co_names


class _KeepsTheData(reference.MutualInformation):
    def fit(self, X: Matrix, y: Array) -> Any:
        self.X = X
        return super().fit(X, y)

    def transform(self, X: Matrix) -> Matrix:
        return super().transform(self.X)


EXERCISE = Exercise(
    reference=reference.MutualInformation,
    points=2,
    nouns=Nouns("counts", ["document", "kept term"]),
    one_scale=True,
    banned=["sklearn.feature_selection.SelectKBest"],
    drive=_fit_and_transform,
    accepts=_keeps_best_columns,
    arranged=_columns_like,
    resembles=_same_columns,
    by_hand=_small_selection,
    steps=lambda k, X, y, new: {
        "each term's mutual information": by_convention(information_bits, X, y)
    },
    probe=Probe(lambda rng: (10, *(data := large_corpus(rng)), data[0]), scale=13, seconds=8),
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
        Mistake(
            "the training documents returned",
            "`transform` returns columns of the documents that `fit` was given. Let `fit` remember "
            "which columns are best, and take those from the matrix that `transform` gets.",
            _KeepsTheData,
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
