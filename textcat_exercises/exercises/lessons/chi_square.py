"""The exercises of lesson 2."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import close
from ...reference.arrays import Array, Matrix
from ...reference.counting import count_cells, ratio
from .. import samples
from .mutual_information import OCCURRENCES, only_ones


def _documents(rng: Generator, size: int) -> tuple[Array, Array]:
    Y = samples.labels(rng, 9 + 4 * size, 2 + size // 2)
    return samples.presence(rng, Y, 3 + size), Y


def _ordinary(rng: Generator, size: int) -> Arguments:
    X, Y = _documents(rng, size)
    return sparse.csr_matrix(X), Y


def _repeated(rng: Generator, size: int) -> Arguments:
    X, Y = _documents(rng, size)
    return sparse.csr_matrix(samples.repeated(rng, X)), Y


def _empty_marginals(rng: Generator, size: int) -> Arguments:
    if size == 3:
        return sparse.csr_matrix([[1, 0, 1], [0, 1, 1]]), rng.permutation(np.eye(2, dtype=int))
    X, Y = _documents(rng, size)
    X[:, 2] = size % 2
    if size:
        X[:, 3], Y[:, -1] = Y[:, 0], size - 1
    return sparse.csr_matrix(X), Y


def _many_documents(rng: Generator, documents: int) -> Arguments:
    """200,000 are enough for any product of four counts to overflow a 64-bit integer."""
    y = np.arange(documents) % 2
    x = y ^ (np.arange(documents) < documents * rng.uniform(0.04, 0.12))
    return sparse.csr_matrix(x[:, None].astype(np.int64)), y[:, None].astype(np.int64)


def _a_rare_pair(rng: Generator) -> Arguments:
    """As shares, its marginals are so small that a constant added to their product shows."""
    return _table(1, 0, 0, samples.MANY + int(rng.integers(100)))


def _a_common_pair(rng: Generator) -> Arguments:
    X, Y = samples.many_labels(rng, 2)
    return sparse.csr_matrix(X), Y


def _table(a: int, b: int, c: int, d: int) -> Arguments:
    """One term and one category with these four cells."""
    rows = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [a, b, c, d], axis=0)
    return sparse.csr_matrix(rows[:, :1]), rows[:, 1:]


def _few_documents(rng: Generator, size: int) -> Arguments:
    documents = 4 + size
    X = samples.few_counts(rng, documents, (1, 2, 3)[size])
    return X, samples.few_labels(rng, documents, (1, 1, 2)[size])


def _steps(X: Matrix, Y: Array, denominator: bool = True) -> dict[str, Any]:
    a, b, c, d = (cell.astype(int) for cell in count_cells(X, Y))
    steps = {"A": a, "B": b, "C": c, "D": d, "AD − BC": a * d - b * c}
    marginals = {"(A + B)(C + D)(A + C)(B + D)": (a + b) * (c + d) * (a + c) * (b + d)}
    return steps | marginals if denominator else steps


BY_HAND: dict[str, Any] = {"examples": [_table(3, 1, 1, 5)], "by_hand": _few_documents}
CASES = [
    Case("ordinary", _ordinary),
    Case("counts above 1", _repeated),
    Case("an empty marginal", _empty_marginals, 4),
]
OVERFLOW = Case(
    "many documents",
    lambda rng, _: _many_documents(rng, 200_000),
    draws=1,
    patience=0.05,
    miniature=lambda rng: _many_documents(rng, 200),
)
RARE_PAIR = samples.many("documents", _a_rare_pair)
PROBE = Probe(
    lambda rng: (samples.large_counts(rng, 1200, 3000, 20), samples.large_labels(rng, 1200, 15)),
    scale=75,
    seconds=12,
)


def _from_cells(
    formula: Callable[..., Array],
    dtype: Any = float,
    in_d: tuple[int, int] = (0, 0),
    cross: Callable[..., Array] = lambda a, b, c, d: a * d - b * c,
) -> Callable[..., Array]:
    """A wrong score, from a formula of N, the cross difference and the product of the marginals.

    `in_d` says whether B and C are counted in D as well.
    """

    def answer(X: Matrix, Y: Array) -> Array:
        a, b, c, d = (cell.astype(dtype) for cell in count_cells(X, Y))
        d = d + in_d[0] * b + in_d[1] * c
        return formula(len(Y), cross(a, b, c, d), (a + b) * (c + d) * (a + c) * (b + d))

    return answer


def _on_occurrences(formula: Callable[..., Array], X: Matrix, Y: Array) -> Array:
    n, both, with_term, in_category = len(Y), X.T @ Y, X.T @ np.ones((len(Y), 1)), Y.sum(axis=0)
    marginals = with_term * (n - with_term) * in_category * (n - in_category)
    return formula(n, n * both - with_term * in_category, marginals)


def _shared_mistakes(formula: Callable[..., Array]) -> list[Mistake]:
    return [
        Mistake(
            "occurrences counted",
            OCCURRENCES,
            partial(_on_occurrences, formula),
            symptom=lambda _, trial: trial.case.kind == "counts above 1",
            central=True,
        ),
        only_ones(_from_cells(formula)),
        Mistake(
            "D miscounted",
            "Your D, the documents with neither the term nor the category, is too large. It is "
            "what is left after A, B and C: the four cells add up to all the documents.",
            *(_from_cells(formula, in_d=cells) for cells in ((1, 1), (1, 0), (0, 1))),
        ),
        Mistake(
            "cells paired wrongly",
            "Your difference pairs the wrong cells. It takes the two cells where term and category "
            "agree, minus the two where they disagree.",
            _from_cells(formula, cross=lambda a, b, c, d: a * b - c * d),
            _from_cells(formula, cross=lambda a, b, c, d: a * c - b * d),
        ),
    ]


def _division_mistakes(formula: Callable[..., Array]) -> list[Mistake]:
    """`formula` takes the way to divide as its first argument."""
    return [
        Mistake(
            "NaN for an empty marginal",
            "A term in every document or in none gives 0 / 0, and so does a category with all the "
            "documents or none. Such a pair tells us nothing: its score is 0.",
            _from_cells(partial(formula, np.divide)),
            symptom=lambda answer, trial: (
                trial.case is not OVERFLOW and samples.divides_by_zero(answer, trial)
            ),
        ),
        Mistake(
            "integer overflow",
            "Small inputs are right, but with many documents a product of counts outgrows a "
            "64-bit integer and wraps around. Convert the counts to floats before multiplying.",
            _from_cells(partial(formula, ratio), np.int64),
            symptom=lambda _, trial: trial.case is OVERFLOW,
        ),
        *_shared_mistakes(partial(formula, ratio)),
    ]


def _scikit_learn_chi2(X: Matrix, Y: Array) -> Array:
    observed, total = X.T @ Y, X.T @ np.ones((len(Y), 1))
    expected = total * Y.mean(axis=0)
    return (observed - expected) ** 2 * (1 / expected + 1 / (total - expected))


def _one_cell(X: Matrix, Y: Array) -> Array:
    a, b, c, _ = count_cells(X, Y)
    expected = (a + b) * (a + c) / len(Y)
    return ratio((a - expected) ** 2, expected)


CHI_SQUARE = Exercise(
    reference=reference.chi_square,
    points=3,
    banned=["scipy.stats.chi2_contingency"],
    cases=[*CASES, OVERFLOW, RARE_PAIR],
    **BY_HAND,
    steps=_steps,
    probe=PROBE,
    properties={
        "χ² lies between 0 and the number of documents.": (
            lambda scores, X, Y: ((scores >= 0) & (scores <= len(Y) + 1e-6)).all()
        )
    },
    mistakes=[
        Mistake(
            "scikit-learn's chi2",
            "This is scikit-learn's `chi2`, another statistic: it looks only at documents that "
            "hold the term. Ours uses all four cells.",
            _scikit_learn_chi2,
            lambda X, Y: _scikit_learn_chi2(X.sign(), Y),
            central=True,
        ),
        Mistake(
            "one cell only",
            "You compare the observed and the expected count in one cell only. χ² adds that up "
            "over all four.",
            _one_cell,
        ),
        Mistake(
            "Yates's correction",
            "Your values are shrunk by Yates's continuity correction, which SciPy applies by "
            "default. The paper uses none.",
            _from_cells(lambda n, cross, m: ratio(n * np.maximum(abs(cross) - n / 2, 0) ** 2, m)),
            _from_cells(lambda n, cross, m: ratio(n * (abs(cross) - n / 2) ** 2, m)),
        ),
        Mistake(
            "the factor N left out",
            "Your values are χ² divided by the number of documents. More documents are more "
            "evidence: look at the front of the formula.",
            _from_cells(lambda n, cross, marginals: ratio(cross**2, marginals)),
        ),
        Mistake(
            "numerator not squared",
            "Some of your values are negative, and χ² never is. Look at the power in the "
            "numerator.",
            _from_cells(lambda n, cross, marginals: ratio(n * cross, marginals)),
        ),
        *_division_mistakes(lambda divide, n, cross, marginals: divide(n * cross**2, marginals)),
    ],
    hints=[
        "One matrix product counts the documents that have both the term and the category, for "
        "all pairs at once.",
        "With P the presence matrix as floats, that count is `P.T @ Y`. The other three cells "
        "follow from it, the column sums of P and Y, and N.",
        "Build A, B, C and D as (terms, categories) arrays in a helper: you will need them twice "
        "more. Divide with `np.divide(top, bottom, out=zeros, where=bottom > 0)`.",
    ],
)

SIGN_LOST = (
    "Your values are never negative. A square root of χ², or `abs`, loses the sign; start from the "
    "numerator before it is squared."
)


def _signed_by(sign: Callable[..., Array]) -> Callable[..., Array]:
    return lambda X, Y: sign(*count_cells(X, Y)) * np.sqrt(reference.chi_square(X, Y))


CORRELATION_COEFFICIENT = Exercise(
    reference=reference.correlation_coefficient,
    points=2,
    cases=[*CASES, OVERFLOW, RARE_PAIR],
    **BY_HAND,
    steps=_steps,
    probe=PROBE,
    properties={
        "The square of CC is χ².": lambda cc, X, Y: close(cc**2, reference.chi_square(X, Y))
    },
    mistakes=[
        Mistake(
            "the sign lost",
            SIGN_LOST,
            lambda X, Y: np.sqrt(reference.chi_square(X, Y)),
            central=True,
        ),
        Mistake(
            "numerator still squared",
            "The numerator is still squared, which hides whether the term favours the category or "
            "avoids it. Take the root of every factor of χ².",
            reference.chi_square,
            _from_cells(lambda n, cross, marginals: ratio(n**0.5 * cross**2, marginals**0.5)),
            central=True,
        ),
        Mistake(
            "the sign from two cells",
            "The sizes are right, but your sign compares just two cells. In a small category, even "
            "a telling term has more documents outside it than inside. The sign is that of AD − "
            "BC.",
            _signed_by(lambda a, b, c, d: np.sign(a - b)),
            _signed_by(lambda a, b, c, d: np.where(a >= b, 1, -1)),
            _signed_by(lambda a, b, c, d: np.where(a > b, 1, -1)),
        ),
        Mistake(
            "the factor √N wrong",
            "The signs and proportions are right, but the factor in front is not. If CC² is χ², "
            "what becomes of N?",
            _from_cells(lambda n, cross, marginals: ratio(cross, marginals**0.5)),
            _from_cells(lambda n, cross, marginals: ratio(n * cross, marginals**0.5)),
        ),
        Mistake(
            "no root of the denominator",
            "The denominator is still that of χ². It needs its square root too.",
            _from_cells(lambda n, cross, marginals: ratio(n**0.5 * cross, marginals)),
        ),
        *_division_mistakes(lambda divide, n, cross, m: divide(n**0.5 * cross, np.sqrt(m))),
    ],
    hints=[
        "CC² is χ², but the square root of χ² is not CC. What would be lost?",
        "Take the root of each factor of χ² separately. The root of the squared difference is the "
        "difference itself, sign and all.",
        "Reuse your four cells: √N times (AD − BC), over the root of the product of the "
        "marginals, and 0 where that product is 0.",
    ],
)

SIMPLIFIED_CHI_SQUARE = Exercise(
    reference=reference.simplified_chi_square,
    points=2,
    cases=[*CASES, samples.many("documents", _a_common_pair)],
    **BY_HAND,
    steps=partial(_steps, denominator=False),
    probe=PROBE,
    properties={"sχ² lies between −¼ and ¼.": lambda scores, X, Y: (abs(scores) <= 0.2501).all()},
    mistakes=[
        Mistake(
            "the sign lost",
            SIGN_LOST,
            _from_cells(lambda n, cross, _: abs(cross) / n**2),
            central=True,
        ),
        Mistake(
            "counts for probabilities",
            "You multiply counts, where the formula multiplies probabilities. Each of the two "
            "factors in a product needs its own division by N.",
            _from_cells(lambda n, cross, _: cross),
            _from_cells(lambda n, cross, _: cross / n),
        ),
        Mistake(
            "sample covariance",
            "Your values are N / (N − 1) times too large, as `np.cov`'s are by default. The "
            "formula's probabilities divide by N.",
            _from_cells(lambda n, cross, _: cross / (n * (n - 1))),
        ),
        Mistake(
            "numerator still squared",
            "Despite its name, sχ² has no square in it. It is CC's numerator, which is negative "
            "for a term that avoids the category.",
            _from_cells(lambda n, cross, _: (cross / n**2) ** 2),
            _from_cells(lambda n, cross, _: cross**2 / n**2),
            _from_cells(lambda n, cross, _: cross**2),
            central=True,
        ),
        *_shared_mistakes(lambda n, cross, _: cross / n**2),
    ],
    hints=[
        "Of CC, only the difference in the numerator is left.",
        "The formula is in probabilities. Each is a cell divided by the number of documents.",
        "Take AD − BC from your four cells, and divide by N once for each factor of a product.",
    ],
)


def _scores(
    rng: Generator, size: int, how: str, shift: float = 0, square: bool = False
) -> Arguments:
    categories = 2 + size
    scores = 4 * samples.distinct(rng, categories + (not square), categories) - shift
    priors = samples.until(
        lambda: samples.distinct(rng, categories), lambda p: abs(p.sum() - 1) > 0.1
    )
    if shift:
        scores[0] = -np.abs(scores[0]) - 0.25
    return scores, priors, how


def _awkward_priors(rng: Generator, size: int) -> Arguments:
    """The first term's best category has no documents, and the other two are of one size."""
    scores, priors, how = _scores(rng, 1, ("max", "avg")[size])
    return scores, np.where(scores[0] == scores[0].max(), 0, priors[0]), how


def _when(wanted: str, wrong: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    return lambda s, p, how: wrong(s, p) if how == wanted else reference.globalize(s, p, how)


GLOBALIZE = Exercise(
    reference=reference.globalize,
    examples=[(np.array([[4.0, -2.0]]), np.array([0.5, 0.25]), how) for how in ("max", "avg")],
    by_hand=lambda rng, size: (
        rng.permutation(np.arange(1.0, 7) - 3 * size)[: 4 + 2 * (size > 0)].reshape(-1, 2),
        np.array([0.5, 0.2]),
        str(rng.choice(["max", "avg"])),
    ),
    steps=lambda scores, priors, how: {"score × prior": scores * priors} if how == "avg" else {},
    points=1,
    cases=[
        Case("max", partial(_scores, how="max")),
        Case("avg", partial(_scores, how="avg")),
        Case("negative scores", lambda rng, n: _scores(rng, n // 2, ("max", "avg")[n % 2], 2), 4),
        Case(
            "as many terms as categories",
            lambda rng, n: _scores(rng, 1 + n // 2, ("max", "avg")[n % 2], square=True),
            4,
        ),
        Case("priors that are equal or 0", _awkward_priors, 2),
    ],
    probe=Probe(lambda rng: (rng.random((1000, 115)), rng.random(115), "avg"), 29, seconds=4),
    mistakes=[
        Mistake(
            "a plain mean",
            'Your "avg" treats all categories alike. The paper weighs each by its prior.',
            _when("avg", lambda scores, priors: scores.mean(axis=1)),
            central=True,
        ),
        Mistake(
            "priors normalized",
            'Your "avg" divides after summing, as `np.average` and `mean` do. It is a plain '
            "weighted sum: with several labels a document, the priors need not add up to 1.",
            _when("avg", lambda scores, priors: scores @ priors / priors.sum()),
            _when("avg", lambda scores, priors: (scores * priors).mean(axis=1)),
        ),
        Mistake(
            "the wrong axis",
            "You combine the terms and get one value a category. Combine each term's row instead.",
            lambda s, p, how: s.max(axis=0) if how == "max" else (s * p).sum(axis=0),
            _when("max", lambda scores, priors: scores.max(axis=0)),
        ),
        Mistake(
            "max weighted by the priors",
            'The priors have no part in "max": a term is as good as it is for its best category, '
            "however small.",
            _when("max", lambda scores, priors: (scores * priors).max(axis=1)),
            central=True,
        ),
        Mistake(
            "the sign dropped",
            "Negative scores go wrong. Keep their sign: a term's best score can be below 0.",
            _when("max", lambda scores, priors: np.abs(scores).max(axis=1)),
            _when("max", lambda scores, priors: scores.max(axis=1, initial=0)),
        ),
    ],
    hints=[
        "The result has one number a term. Which axis has to disappear?",
        "A weighted sum of each row is a product of a matrix and a vector.",
        'For "max", take each row\'s largest entry. For "avg", multiply each column by its prior '
        "and sum each row, without dividing.",
    ],
)


# Up to 256 values, NumPy's partition may sort them all.
MANY_TERMS = 600


def _to_select(rng: Generator, size: int, fraction: float = 0.0, ties: bool = False) -> Arguments:
    """Scores, and an aggressivity that leaves a whole number of terms plus `fraction`."""
    terms = 7 + 2 * size
    scores = 4 * samples.distinct(rng, terms)
    # One score is always 0, and the larger the size the more are negative.
    scores -= np.sort(scores)[2 + 3 * size]
    kept = int(rng.integers(2, terms // 2 + 1))
    if ties:
        # The cut falls inside a run of equal scores.
        order = np.argsort(-scores)
        scores[order[kept - 1 - size : kept + 2]] = scores[order[kept]]
    return scores, float(1 - (kept + fraction) / terms)


def _valid_ranking(actual: Any, expected: Array, scores: Array, _: float) -> bool:
    if np.shape(actual) != expected.shape or not np.isin(actual, np.arange(len(scores))).all():
        return False
    return len(set(actual)) == len(actual) and bool((scores[actual] == scores[expected]).all())


def _top(count: Callable[[float], Any]) -> Callable[..., Array]:
    return lambda scores, a: reference.select_terms(scores, 0)[: int(count(len(scores) * (1 - a)))]


def _with_all_ties(scores: Array, aggressivity: float) -> Array:
    order = reference.select_terms(scores, 0)
    return order[scores[order] >= scores[reference.select_terms(scores, aggressivity)[-1]]]


def _halves_exchanged(scores: Array, aggressivity: float) -> Array:
    kept = reference.select_terms(scores, aggressivity)
    return np.roll(kept, len(kept) // 2) if len(scores) == MANY_TERMS else kept


SELECT_TERMS = Exercise(
    reference=reference.select_terms,
    points=2,
    accepts=_valid_ranking,
    examples=[(np.array([0.1, 0.7, 0.3, 0.2]), 0.5)],
    by_hand=lambda rng, size: (
        samples.tenths(rng, (4, 5, 4)[size], least=-3 * size),
        float(rng.choice([[0.25, 0.5, 0.75], [0.0, 0.2, 0.4, 0.6], [0.1, 0.3, 0.7, 0.9]][size])),
    ),
    steps=lambda scores, aggressivity: {
        "terms × (1 − aggressivity)": len(scores) * (1 - aggressivity),
        "terms kept": len(reference.select_terms(scores, aggressivity)),
    },
    cases=[
        Case("ordinary", lambda rng, size: _to_select(rng, size, 0.1)),
        Case("rounding", lambda rng, size: _to_select(rng, size, (-0.4, 0.4, -0.3, -0.1)[size]), 4),
        Case("ties", lambda rng, size: _to_select(rng, size, 0.1, ties=True), 2),
        Case("all terms or one", lambda rng, n: (samples.distinct(rng, 5 + n), (0.99, 0.0)[n]), 2),
        Case("many terms", lambda rng, _: (samples.distinct(rng, MANY_TERMS), 0.255), 1),
    ],
    probe=Probe(lambda rng: (rng.random(6000), 0.5), scale=12, seconds=1),
    mistakes=[
        Mistake(
            "aggressivity read as the share kept",
            "You keep the share `aggressivity` of the terms. It is the share that is dropped.",
            lambda scores, a: reference.select_terms(scores, 0)[: max(1, round(len(scores) * a))],
            central=True,
        ),
        Mistake(
            "ascending order",
            "Your order runs from low scores to high, as `argsort` leaves it. The best term comes "
            "first.",
            lambda scores, a: reference.select_terms(-scores, a),
            lambda scores, a: reference.select_terms(scores, a)[::-1],
        ),
        Mistake(
            "count not rounded",
            "Your number of terms is sometimes off by one. Round to the nearest whole number; "
            "`int` and `ceil` each go one way only.",
            _top(lambda share: max(1, int(share))),
            _top(int),
            _top(np.ceil),
        ),
        Mistake(
            "no term left",
            "At a very high aggressivity you keep nothing. Keep at least one term.",
            _top(round),
        ),
        Mistake(
            "scores for ids",
            "You return the best scores. The caller needs to know which terms have them: return "
            "their ids.",
            lambda scores, a: scores[reference.select_terms(scores, a)],
        ),
        Mistake(
            "only partly sorted",
            "With many terms, the right ones are there but not in order. `argpartition` finds the "
            "best without sorting them, though on a short vector it may seem to.",
            _halves_exchanged,
            symptom=lambda _, trial: (
                len(trial.arguments[0]) == MANY_TERMS and set(trial.actual) == set(trial.expected)
            ),
        ),
        Mistake(
            "all tied terms kept",
            "You keep every term that ties with the last one, which can be too many. Cut by the "
            "number of terms, not by a score.",
            _with_all_ties,
            symptom=lambda _, trial: close(
                np.sort(trial.actual), np.sort(_with_all_ties(*trial.arguments))
            ),
        ),
        Mistake(
            "sorted by id",
            "The right terms are there, but not in order of merit. List the best first.",
            lambda scores, a: np.sort(reference.select_terms(scores, a)),
        ),
    ],
    hints=[
        "There are two questions: how many terms stay, and which?",
        "`np.argsort` gives ids from the lowest score up. What does it give for the negated "
        "scores?",
        "Round terms × (1 − aggressivity), raise it to 1 if it is 0, and take that many ids from "
        "the front of the descending order.",
    ],
)

EXERCISES = [CHI_SQUARE, CORRELATION_COEFFICIENT, SIMPLIFIED_CHI_SQUARE, GLOBALIZE, SELECT_TERMS]
