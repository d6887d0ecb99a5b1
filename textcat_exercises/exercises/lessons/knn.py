"""The exercises of lesson 3."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import close, dense
from ...reference.arrays import Array, Matrix
from ...reference.counting import ratio
from .. import samples


def _counts(rng: Generator, size: int, twist: str = "") -> Arguments:
    documents, terms, total = 2 + size, 4 + size, int(rng.integers(20, 60))
    counts = np.array([rng.permutation(terms) for _ in range(documents)])
    counts += (counts > 1) * rng.integers(0, 4, counts.shape)
    frequency = rng.choice(np.arange(1, total - 3), terms, replace=False)
    if twist == "empty":
        counts[-1 if size else 0] = 0
    elif twist == "extremes":
        frequency[counts[0].argmax()], frequency[counts[0].argmin()] = 1, total - 1
        counts[-1] = frequency == total - 1
    elif twist:
        frequency[counts[0].argmax()] = 0 if twist == "unseen" else total
    if twist == "everywhere" and size:
        counts[-1] = 2 * (frequency == total)
    return sparse.csr_matrix(counts), frequency, total


def _unit(weights: Array, order: int = 2) -> Array:
    return ratio(weights, np.linalg.norm(weights, order, axis=1, keepdims=True))


def _ltc(
    tf: Callable[..., Array] = lambda counts: np.where(counts > 0, 1 + np.log(counts), 0),
    idf: Callable[..., Array] = lambda df, n: np.where(df > 0, np.log(n / df), 0),
    scale: Callable[..., Array] = _unit,
) -> Callable[..., Array]:
    """ltc on dense arrays, with one of its three steps replaced."""
    return lambda counts, df, n: scale(tf(dense(counts)) * idf(df, n))


def _and_without_unseen(idf: Callable[..., Array]) -> list[Callable[..., Array]]:
    return [_ltc(idf=idf), _ltc(idf=lambda df, n: np.where(df > 0, idf(df, n), 0))]


def _large_counts(rng: Generator) -> Arguments:
    counts = samples.large_counts(rng, 1200, 3000)
    return counts, counts.getnnz(axis=0), 1200


def _few_counts(rng: Generator, size: int) -> Arguments:
    frequency = rng.choice([[1, 10, 50], [1, 10, 50], [0, 10, 100]][size], 2 + size // 2, False)
    counts = rng.integers(0, 4, (1 + (size > 0), len(frequency)))
    return sparse.csr_matrix(counts), frequency, 100


def _ltc_steps(counts: Matrix, frequency: Array, total: int) -> dict[str, Any]:
    weights = _ltc(scale=lambda weights: weights)(counts, frequency, total)
    return {
        "1 + ln count": np.where(dense(counts) > 0, 1 + np.log(dense(counts)), 0),
        "ln(N / df)": np.where(frequency > 0, np.log(total / frequency), 0),
        "their product": weights,
        "each row's length": np.linalg.norm(weights, axis=1),
    }


LTC_WEIGHTS = Exercise(
    reference=reference.ltc_weights,
    points=3,
    examples=[(sparse.csr_matrix([[3, 1]]), np.array([5, 80]), 100)],
    by_hand=_few_counts,
    steps=_ltc_steps,
    cases=[
        Case("ordinary", _counts),
        Case("an empty document", partial(_counts, twist="empty")),
        Case("very rare and very common terms", partial(_counts, twist="extremes"), 2),
        Case("a term that training never saw", partial(_counts, twist="unseen")),
        Case("a term in every training document", partial(_counts, twist="everywhere")),
    ],
    probe=Probe(_large_counts, scale=50, seconds=5),
    properties={
        "Each row has length 1, or is all 0.": lambda weights, *_: close(
            dense(weights), _unit(dense(weights))
        )
    },
    mistakes=[
        Mistake(
            "scikit-learn's idf",
            "This is scikit-learn's idf, which adds 1 so that no term weighs 0. In ltc, a term "
            "that is in every document does weigh 0.",
            *_and_without_unseen(lambda df, n: np.log((1 + n) / (1 + df)) + 1),
            *_and_without_unseen(lambda df, n: np.log(n / df) + 1),
        ),
        Mistake(
            "1 added to df",
            "Adding 1 to df avoids a division by 0, but changes every weight. Treat df = 0 on its "
            "own.",
            *_and_without_unseen(lambda df, n: np.log(n / (df + 1))),
            *_and_without_unseen(lambda df, n: np.log((n + 1) / (df + 1))),
        ),
        Mistake(
            "raw counts",
            "A count enters your weight as it is. The l in ltc dampens it with a logarithm.",
            _ltc(tf=lambda counts: counts),
            central=True,
        ),
        Mistake(
            "log(1 + count)",
            "You use ln(1 + count). In ltc the 1 is added outside the logarithm.",
            _ltc(tf=np.log1p),
        ),
        Mistake(
            "1 + log applied to zeros",
            "Terms that a document lacks get a weight too. Apply 1 + ln only to the stored "
            "counts, which are in `.data`.",
            _ltc(tf=lambda counts: 1 + np.log(counts)),
            _ltc(tf=lambda counts: 1 + np.log(np.maximum(counts, 1))),
        ),
        Mistake(
            "weights stored as integers",
            "Your weights are cut down to whole numbers, because a copy of an integer matrix "
            "stays one. Convert it to floats first.",
            _ltc(scale=lambda weights: _unit(np.trunc(weights))),
            _ltc(tf=lambda counts: np.where(counts > 0, np.trunc(1 + np.log(counts)), 0)),
        ),
        Mistake(
            "another base",
            "Your logarithm of the count has another base. In the idf the base cancels, but after "
            "adding 1 it doesn't: use the natural one.",
            _ltc(tf=lambda counts: np.where(counts > 0, 1 + np.log10(counts), 0)),
            _ltc(tf=lambda counts: np.where(counts > 0, 1 + np.log2(counts), 0)),
        ),
        Mistake(
            "df or N from these rows",
            "You take df or N from the rows being weighed. They may be test documents: use the "
            "arguments, which describe the training set.",
            lambda counts, df, n: _ltc()(counts, counts.getnnz(axis=0), counts.shape[0]),
            lambda counts, df, n: _ltc()(counts, counts.getnnz(axis=0), n),
            lambda counts, df, n: _ltc()(counts, df, counts.shape[0]),
            central=True,
        ),
        Mistake(
            "not normalized",
            "The weights are right before the last step. The c in ltc scales each row to unit "
            "length, so that long documents don't win.",
            _ltc(scale=lambda weights: weights),
            central=True,
        ),
        Mistake(
            "no root of the length",
            "You divide each row by its sum of squares. Its length is the square root of that.",
            _ltc(scale=lambda weights: ratio(weights, (weights**2).sum(axis=1, keepdims=True))),
        ),
        Mistake(
            "scaled by the largest weight",
            "Each of your rows has 1 as its largest weight. For a cosine, the squares of its "
            "weights must sum to 1.",
            _ltc(scale=lambda weights: ratio(weights, weights.max(axis=1, keepdims=True))),
        ),
        Mistake(
            "L1 normalization",
            "Your rows sum to 1. For a cosine it is their squares that must sum to 1.",
            _ltc(scale=partial(_unit, order=1)),
        ),
        Mistake(
            "NaN for an empty row",
            "A row with no weight has length 0, and you divide by it. Leave such a row at 0.",
            _ltc(scale=lambda weights: weights / np.linalg.norm(weights, axis=1, keepdims=True)),
            symptom=lambda answer, trial: (
                not dense(trial.expected).any(axis=1).all()
                and samples.divides_by_zero(answer, trial)
            ),
        ),
        Mistake(
            "division by df = 0",
            "A term that no training document has gives N / 0. Its weight should be 0.",
            _ltc(idf=lambda df, n: np.log(n / df)),
            _ltc(idf=lambda df, n: np.log(n / np.maximum(df, 1))),
            symptom=lambda _, trial: not trial.arguments[1].all(),
        ),
    ],
    hints=[
        "There are three steps, one for each letter. Only the stored entries ever change, so the "
        "matrix can stay sparse.",
        "In a CSR matrix, `.data` holds the stored values and `.indices` their columns. "
        "`counts.astype(float)` is a copy that you may change.",
        "Compute one idf a term, 0 where df is 0. Replace `.data` by (1 + ln data) × "
        "idf[indices]. Find each row's length, put 1 in place of any 0, and multiply by "
        "`sparse.diags(1 / lengths)` from the left.",
    ],
)


def _search(rng: Generator, size: int, twist: str = "") -> Arguments:
    documents, terms = 5 + 9 * size, 3 + size

    def draw() -> tuple[Array, Array]:
        shapes = (2 + size, terms), (documents, terms)
        queries, train = (_unit(samples.distinct(rng, *shape) ** 2) for shape in shapes)
        return queries, train

    queries, train = samples.until(
        draw, lambda both: np.diff(np.sort(both[0] @ both[1].T)).min() > 1e-4
    )
    k = documents if twist == "all" and size else 1 if twist == "all" else 3 + 4 * size
    if twist == "ties":
        train[2:] = train[rng.integers(0, 2, documents - 2)]
        train[-1] = queries[0]
    if twist == "zeros":
        queries[0], queries[1], train[2:, 0] = np.eye(terms)[0], 0, 0
    if twist == "empty":
        # By Euclidean distance, the empty document is nearer than those of a cosine below 0.5.
        queries[0], train[0], train[1:, 0] = np.eye(terms)[0], 0, 0.1 * train[1:, 0] + 0.01
    return sparse.csr_matrix(queries), sparse.csr_matrix(_unit(train)), k


def _wide_search(rng: Generator, size: int) -> Arguments:
    """Enough queries for several batches; or enough documents for a partition to be unsorted."""
    queries, documents, k = (1031, 4, 2) if size else (8, 700, 350)
    return *(sparse.csr_matrix(_unit(rng.random((n, 3)))) for n in (queries, documents)), k


def _valid_neighbors(actual: Any, expected: Any, queries: Matrix, train: Matrix, k: int) -> bool:
    indices, similarities = actual
    if not close(similarities, expected[1]) or np.shape(indices) != expected[0].shape:
        return False
    if not np.isin(indices, np.arange(train.shape[0])).all():
        return False
    own = np.take_along_axis(dense(queries @ train.T), indices, axis=1)
    return bool(np.diff(np.sort(indices)).all()) and close(own, expected[1])


def _altered(change: Callable[..., Any]) -> Callable[..., Any]:
    return lambda queries, train, k: change(*reference.nearest_neighbors(queries, train, k))


def _farthest(queries: Matrix, train: Matrix, k: int) -> tuple[Array, Array]:
    indices, negated = reference.nearest_neighbors(-queries, train, k)
    return indices, -negated


def _has_similarities(trial: Any) -> bool:
    return trial.actual is not None and np.shape(trial.actual[1]) == trial.expected[1].shape


def _unsorted(_: Any, trial: Any) -> bool:
    if not _has_similarities(trial) or close(trial.actual[1], trial.expected[1]):
        return False
    own = np.shape(trial.actual[0]) == trial.expected[0].shape and _in_step(trial)
    return own and close(-np.sort(-trial.actual[1]), trial.expected[1])


def _in_step(trial: Any) -> bool:
    (indices, similarities), (queries, train, _) = trial.actual, trial.arguments
    if not np.isin(indices, np.arange(train.shape[0])).all():
        return False
    return close(similarities, np.take_along_axis(dense(queries @ train.T), indices, axis=1))


def _out_of_step(_answer: Any, trial: Any) -> bool:
    if not _has_similarities(trial) or np.shape(trial.actual[0]) != trial.expected[0].shape:
        return False
    (indices, similarities), (_, expected) = trial.actual, trial.expected
    queries, train, _ = trial.arguments
    if not np.isin(indices, np.arange(train.shape[0])).all():
        return False
    are_real = bool(np.isin(similarities.round(5), dense(queries @ train.T).round(5)).all())
    has_right_ones = _valid_neighbors((indices, expected), trial.expected, *trial.arguments)
    return (close(similarities, expected) or (has_right_ones and are_real)) and not _in_step(trial)


def _large_search(rng: Generator) -> Arguments:
    weights = reference.ltc_weights(samples.large_counts(rng, 1500, 600), np.ones(600), 2)
    return weights[:200], weights[200:], 70


def _small_search(rng: Generator, size: int) -> Arguments:
    rows = np.array([[1, 0], [0.8, 0.6], [0.6, 0.8], [0, 1]])
    queries, train = rows[rng.choice([0, 3, 1], 1 + (size > 0), False)], rng.permutation(rows)
    return sparse.csr_matrix(queries), sparse.csr_matrix(train), int(rng.integers(2, 4 + size // 2))


NEAREST_NEIGHBORS = Exercise(
    reference=reference.nearest_neighbors,
    points=3,
    by_hand=_small_search,
    steps=lambda queries, train, k: {"all the similarities": dense(queries @ train.T)},
    banned=["sklearn.neighbors.NearestNeighbors", "sklearn.neighbors.KNeighborsClassifier"],
    accepts=_valid_neighbors,
    cases=[
        Case("ordinary", _search),
        Case("ties", partial(_search, twist="ties"), 2),
        Case("similarities of 0", partial(_search, twist="zeros"), 2),
        Case("similarities of 0", partial(_search, twist="empty"), 1),
        Case("k of 1, or of all documents", partial(_search, twist="all")),
        Case("many queries or documents", _wide_search, 2, patience=0.1),
    ],
    probe=Probe(_large_search, scale=120, seconds=12),
    mistakes=[
        Mistake(
            "distance for similarity",
            "Your neighbours are right, but you return their distances. The scores to come need "
            "similarities, which are largest for the nearest.",
            _altered(lambda indices, similarities: (indices, 1 - similarities)),
            _altered(lambda indices, cosines: (indices, np.sqrt(np.maximum(2 - 2 * cosines, 0)))),
        ),
        Mistake(
            "similarities negated",
            "Your neighbours are right, but their similarities have the wrong sign. Negate only "
            "for sorting, and read the values from the matrix as it was.",
            _altered(lambda indices, similarities: (indices, -similarities)),
            symptom=lambda _, trial: close(-trial.actual[1], trial.expected[1]),
        ),
        Mistake(
            "the farthest k",
            "These are the least similar documents. `argsort` puts the smallest values first.",
            _farthest,
            central=True,
        ),
        Mistake(
            "left unsorted",
            "You have the right neighbours, but not nearest first. `argpartition` finds the top k "
            "without ordering them, and the end of an `argsort` runs backwards.",
            _altered(lambda indices, similarities: (indices[:, ::-1], similarities[:, ::-1])),
            symptom=_unsorted,
        ),
        Mistake(
            "batches mishandled",
            "A few queries are right, but many are not. Keep every batch, the last short one too, "
            "and remember that a batch's offset belongs to the queries, not to the training "
            "indices.",
            _altered(lambda indices, similarities: (indices[-300:], similarities[-300:])),
            symptom=lambda _, trial: trial.arguments[0].shape[0] > 1000,
        ),
        Mistake(
            "similarities of 0 left out",
            "Your rows are padded where a query shares a term with fewer than k documents. A "
            "sparse row stores no zeros, but neighbours of similarity 0 count too.",
            _altered(lambda indices, similarities: (indices * (similarities > 0), similarities)),
            _altered(lambda indices, values: (np.where(values > 0, indices, -1), values)),
        ),
        Mistake(
            "pair swapped",
            "You return the similarities first, as scikit-learn does its distances. Here the "
            "indices come first.",
            _altered(lambda indices, similarities: (similarities, indices)),
        ),
        Mistake(
            "indices and similarities out of step",
            "The similarity in a place is not that of the document in the same place. Order the "
            "indices first, then read the similarities through them.",
            _altered(lambda indices, similarities: (np.roll(indices, 1, axis=1), similarities)),
            symptom=_out_of_step,
        ),
    ],
    hints=[
        "The rows have unit length, so one matrix product gives every cosine.",
        "`np.argsort(-similarities, axis=1)` orders each row, and `np.take_along_axis` reads the "
        "values at those indices.",
        "Take a few hundred queries at a time: multiply by `train.T`, make the block dense, sort, "
        "and keep k columns. Stack the blocks with `np.vstack`.",
    ],
)


def votes(rng: Generator, size: int, twist: str = "") -> Arguments:
    """(indices, similarities, Y), in which each query's neighbours disagree about something."""

    def draw() -> tuple[Array, Array, Array]:
        Y = samples.labels(rng, 7 + 2 * size, 2 + size // 2)
        if twist == "unused":
            Y[:, -1], Y[0] = 0, 0
        return *samples.neighborhoods(rng, 2 + 2 * size, 3 + 2 * size, len(Y)), Y

    def is_mixed(drawn: tuple[Array, Array, Array]) -> bool:
        indices, _, Y = drawn
        return np.ptp(Y[indices[0], 0]) > 0 and (Y[indices] != Y[: indices.shape[1]]).any()

    indices, similarities, Y = samples.until(draw, is_mixed)
    if twist == "zeros":
        similarities[-1], similarities[1:, -1] = 0, 0
    if twist == "ties":
        similarities[:, 1:] = similarities[:, 1:2]
        Y[indices[0, 1:], 0], Y[indices[0, 0], 0] = 1, 0
    if twist == "close":
        similarities[:, 0] = 1 - rng.integers(1, 5, len(indices)) / 2**14
    if twist == "types":
        Y = Y.astype(bool if size % 2 else np.uint8)
    return indices, similarities, Y


def many_votes(rng: Generator) -> Arguments:
    similarities = -np.sort(-0.9 * rng.random((samples.MANY, 2)), axis=1)
    indices = rng.random((samples.MANY, 7)).argsort(axis=1)[:, :2]
    return indices, similarities, samples.labels(rng, 7, 1)


def few_votes(rng: Generator, size: int) -> Arguments:
    queries, k, categories = ((1, 2, 1), (1, 3, 2), (2, 3, 2))[size]
    indices = np.array([rng.permutation(k + 1)[:k] for _ in range(queries)])
    similarities = -np.sort(-samples.tenths(rng, queries, k, least=1 - size // 2), axis=1)
    Y = samples.few_labels(rng, k + 1, categories)
    return (
        indices,
        similarities,
        Y.astype(rng.choice(["int64", "int64", "uint8", "bool"]) if size else int),
    )


WHEAT_AND_GRAIN = (
    np.array([[0, 1, 2]]),
    np.array([[0.8, 0.5, 0.4]]),
    np.array([[1, 1], [0, 1], [0, 0]]),
)
VOTE_TWISTS = {
    "ordinary": "",
    "similarities of 0": "zeros",
    "equal similarities": "ties",
    "a category that no neighbour has": "unused",
    "boolean or unsigned Y": "types",
}
BY_RANK = (
    "You read the labels of training documents 0, 1, 2, … for every query. A neighbour's row in Y "
    "is its entry in `indices`, not its rank."
)
UNWEIGHTED = (
    "Every neighbour casts a whole vote. A nearer one should count for more: weigh by similarity."
)


def ranks(indices: Array) -> Array:
    return np.broadcast_to(np.arange(indices.shape[1]), indices.shape)


KNN_SCORES = Exercise(
    reference=reference.knn_scores,
    points=2,
    examples=[WHEAT_AND_GRAIN],
    by_hand=few_votes,
    steps=lambda indices, similarities, Y: {
        "similarity × label, for each neighbour": similarities[:, :, None] * Y[indices]
    },
    cases=[
        *(Case(kind, partial(votes, twist=twist)) for kind, twist in VOTE_TWISTS.items()),
        samples.many("queries", many_votes),
    ],
    probe=Probe(lambda rng: samples.large_neighborhoods(rng, 300), scale=11, seconds=1),
    properties={"Equation 1 is never negative.": lambda scores, *_: (scores >= 0).all()},
    mistakes=[
        Mistake(
            "unweighted votes",
            UNWEIGHTED,
            lambda i, s, Y: reference.knn_scores(i, np.ones_like(s), Y),
            central=True,
        ),
        Mistake("labels by rank", BY_RANK, lambda i, s, Y: reference.knn_scores(ranks(i), s, Y)),
        Mistake(
            "averaged",
            "You divide by k or by the total similarity. Equation 1 is a plain sum.",
            lambda i, s, Y: reference.knn_scores(i, s, Y) / i.shape[1],
            lambda i, s, Y: reference.knn_scores(i, s, Y) / s.sum(axis=1, keepdims=True),
            lambda i, s, Y: reference.knn_scores(i, ratio(s, s.sum(axis=1, keepdims=True)), Y),
        ),
        Mistake(
            "one category a neighbour",
            "Each neighbour votes for exactly one category in your sum. A document may have "
            "several, or none: use its whole row of Y.",
            lambda i, s, Y: reference.knn_scores(i, s, np.eye(Y.shape[1])[Y.argmax(axis=1)]),
            lambda i, s, Y: reference.knn_scores(i, s, Y * (Y.cumsum(axis=1) == 1)),
        ),
        Mistake(
            "sums multiplied",
            "You multiply the total similarity by the number of votes. Each vote must be weighed "
            "by its own neighbour's similarity, before the sum.",
            lambda i, s, Y: s.sum(axis=1, keepdims=True) * Y[i].sum(axis=1),
        ),
        Mistake(
            "negative evidence too early",
            "Neighbours without the category lower your score. That is Equation 2; in Equation 1 "
            "they add nothing.",
            lambda i, s, Y: reference.knn_neg_scores(i, s, Y, 1),
        ),
    ],
    hints=[
        "`Y[indices[q]]` holds the labels of query q's neighbours. What is its shape?",
        "A sum of rows, each weighted by a number, is a vector times a matrix.",
        "For each query, multiply its similarities (k,) with its neighbours' labels (k, "
        "categories) by `@`, and stack the rows.",
    ],
)


def _powered_votes(rng: Generator, size: int, twist: str) -> Arguments:
    p = float(rng.choice([0.5, 1.5, 2.5])) if twist == "fraction" else (2, 3, 1)[size]
    return *votes(rng, size, twist), p


def _signed(indices: Array, similarities: Array, Y: Array) -> Array:
    return similarities[:, :, None] * (2.0 * Y[indices] - 1)


def _against(indices: Array, similarities: Array, Y: Array) -> Array:
    return reference.knn_scores(indices, similarities, Y == 0)


KNN_NEG_SCORES = Exercise(
    reference=reference.knn_neg_scores,
    points=2,
    examples=[(*WHEAT_AND_GRAIN, p) for p in (1, 2)],
    by_hand=lambda rng, size: (*few_votes(rng, size), int(rng.integers(1, 3))),
    steps=lambda indices, similarities, Y, p: {
        "similarity to the power p": similarities**p,
        "with the sign of each label": _signed(indices, similarities**p, Y),
    },
    cases=[
        *(
            Case(kind, partial(_powered_votes, twist=twist))
            for kind, twist in (VOTE_TWISTS | {"a fractional p": "fraction"}).items()
        ),
        samples.many("queries", lambda rng: (*many_votes(rng), 2)),
    ],
    probe=Probe(lambda rng: (*samples.large_neighborhoods(rng, 300), 2), scale=11, seconds=1),
    mistakes=[
        Mistake(
            "negatives ignored",
            "Your scores are never negative. A neighbour without the category must count against "
            "it, with the weight −1.",
            lambda i, s, Y, p: reference.knn_scores(i, s**p, Y),
            central=True,
        ),
        Mistake(
            "power of the signed product",
            "You raise the signed vote to the power p, so an even p turns every vote against into "
            "a vote for. Take the power of the similarity alone.",
            lambda i, s, Y, p: (_signed(i, s, Y) ** p).sum(axis=1),
            central=True,
        ),
        Mistake(
            "power after the sum",
            "You raise a total to the power p. The point of p is to quieten each distant "
            "neighbour, so it comes before the sum.",
            lambda i, s, Y, p: _signed(i, s, Y).sum(axis=1) ** p,
            lambda i, s, Y, p: reference.knn_scores(i, s, Y) ** p - _against(i, s, Y) ** p,
            lambda i, s, Y, p: np.sign(total := _signed(i, s, Y).sum(axis=1)) * abs(total) ** p,
            central=True,
        ),
        Mistake(
            "power on one side only",
            "The power p reaches only part of your sum. It applies to every neighbour's "
            "similarity, whether that votes for the category or against it.",
            lambda i, s, Y, p: reference.knn_scores(i, s**p, Y) - _against(i, s, Y),
            lambda i, s, Y, p: reference.knn_scores(i, s, Y) - _against(i, s**p, Y),
            lambda i, s, Y, p: 2 * reference.knn_scores(i, s**p, Y) - s.sum(axis=1, keepdims=True),
        ),
        Mistake(
            "votes for not counted",
            "Your scores are never positive: the votes for a category are missing, or cancel out. "
            "A neighbour that has the category counts +1, and only the others −1.",
            lambda i, s, Y, p: -_against(i, s**p, Y),
        ),
        Mistake(
            "p ignored",
            "Your result is that of p = 1, whatever p is.",
            lambda i, s, Y, p: reference.knn_neg_scores(i, s, Y, 1),
        ),
        Mistake(
            "unsigned labels",
            "Y can be unsigned or boolean. For an unsigned Y, `2 * Y - 1` wraps around to 255 "
            "instead of −1; convert it to a signed type first.",
            lambda i, s, Y, p: (s[:, :, None] ** p * (2 * Y[i] - 1)).sum(axis=1),
            symptom=lambda _, trial: trial.arguments[2].dtype.kind in "ub",
        ),
        Mistake(
            "unweighted votes",
            UNWEIGHTED,
            lambda i, s, Y, p: reference.knn_neg_scores(i, np.ones_like(s), Y, p),
            central=True,
        ),
        Mistake(
            "labels by rank",
            BY_RANK,
            lambda i, s, Y, p: reference.knn_neg_scores(ranks(i), s, Y, p),
        ),
    ],
    hints=[
        "Two things change from Equation 1: the weight of a neighbour, and the value of a 0 in Y.",
        "`np.where(Y, 1.0, -1.0)` gives the signs, whatever Y's type.",
        "Raise the similarities to the power p, turn the labels into +1 and −1, and sum as you "
        "did for Equation 1.",
    ],
)

EXERCISES = [LTC_WEIGHTS, NEAREST_NEIGHBORS, KNN_SCORES, KNN_NEG_SCORES]
