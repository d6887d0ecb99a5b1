"""The exercises of lesson 5."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Probe
from ...checking.exercise import Arguments
from ...checking.values import close
from ...reference.arrays import Array
from .. import samples
from .knn import BY_RANK, WHEAT_AND_GRAIN, few_votes, many_votes, ranks, votes


def _labels(rng: Generator, documents: int) -> Array:
    """Three categories of different sizes, drawn quickly, since most draws are thrown away."""
    sizes = 2 + rng.permutation(documents - 3)[:3]
    return (rng.random((documents, 3)).argsort(axis=0) < sizes).astype(np.int64)


def _validation_set(
    rng: Generator, size: int, ks: int = 3, ps: int = 3, empty: int = 0, wrong: Any = None
) -> Arguments:
    """Data on which one (k, p) is best, and the `wrong` method picks another.

    With 15 training documents no quota ends in a half.
    """

    def draw() -> Arguments:
        Y_train, Y_valid = (_labels(rng, documents) for documents in (15, 9 + 7 * size))
        indices = rng.random((len(Y_valid), 15)).argsort(axis=1)[:, :9]
        similarities = -np.sort(-(rng.random(indices.shape) ** 2), axis=1)
        similarities[:empty] = 0
        chosen_ks = (1 + rng.permutation(9)[:ks]).tolist()
        chosen_ps = rng.permutation([0.5, 1, 1.5, 2, 3, 4, 6])[:ps].tolist()
        return indices, similarities, Y_train, Y_valid, chosen_ks, chosen_ps

    def is_telling(drawn: Arguments) -> bool:
        merits = _merits(*drawn)
        *_, second, best = sorted(merits, key=merits.__getitem__)
        return merits[best] - merits[second] > 1e-4 and (not wrong or wrong(*drawn) != best)

    return samples.until(draw, is_telling)


def _oblong_grid(rng: Generator, number: int) -> Arguments:
    """The best pair stands where a table read by columns, or a search that stops early, errs."""
    (n_ks, n_ps), (row, column) = (((3, 2), (2, 0)), ((2, 3), (0, 2)))[number]
    *data, ks, ps = _validation_set(rng, 0, n_ks, n_ps)
    merits = _merits(*data, ks, ps)
    ks.sort(key=lambda k: -max(merits[k, p] for p in ps))
    ps.sort(key=lambda p: -merits[ks[0], p])
    ks.insert(row, ks.pop(0))
    ps.insert(column, ps.pop(0))
    return *data, ks, ps


def _f1(truth: Array, decisions: Array) -> float:
    return float(2 * truth[decisions].sum() / max(truth.sum() + decisions.sum(), 1))


def _quota_thresholds(scores: Array, Y: Array) -> Array:
    candidates = np.vstack([np.full(Y.shape[1], np.inf), -np.sort(-scores, axis=0)])
    accepted = (scores >= candidates[:, None]).sum(axis=1)
    nearest = np.abs(accepted * len(Y) - Y.sum(axis=0) * len(scores)).argmin(axis=0)
    return candidates[nearest, np.arange(Y.shape[1])]


def _merits(
    indices: Array,
    similarities: Array,
    train: Array,
    valid: Array,
    *grid: Any,
    merit: Callable[..., float] = _f1,
    thresholds: Callable[..., Any] = lambda scores, train, valid: _quota_thresholds(scores, train),
    decide: Callable[..., Array] = lambda scores, taus: (scores >= taus) & (scores > 0),
    columns: Callable[[int], slice] = slice,
) -> dict[tuple[int, float], float]:
    """Each (k, p)'s validation result.

    The search for telling data calls this hundreds of times, so it does without the reference's
    sparse matrices and checks of its input.
    """
    signs = 2.0 * train[indices] - 1

    def measure(k: int, p: float) -> float:
        scores = (signs * similarities[:, :, None] ** p)[:, columns(k)].sum(axis=1)
        return merit(valid, decide(scores, thresholds(scores, train, valid)))

    return {pair: measure(*pair) for pair in product(*grid)}


def _choose(**steps: Any) -> Callable[..., tuple[int, float]]:
    """`choose_k_and_p`, with some of its steps replaced."""

    def answer(*arguments: Any) -> tuple[int, float]:
        merits = _merits(*arguments, **steps)
        return max(merits, key=merits.__getitem__)

    return answer


def _one_at_a_time(*arguments: Any) -> tuple[int, float]:
    merits, (ks, ps) = _merits(*arguments), arguments[4:]
    k = max(ks, key=lambda k: merits[k, ps[0]])
    return k, max(ps, key=lambda p: merits[k, p])


def _zipped(*arguments: Any) -> tuple[int, float]:
    return max(zip(*arguments[4:], strict=False), key=_merits(*arguments).__getitem__)


def _large_validation_set(rng: Generator) -> Arguments:
    found = samples.large_neighborhoods(rng, 200)
    return *found, samples.large_labels(rng, 200, 115), [30], [1, 2]


CHOICE_MISTAKES = [
    Mistake(
        "k ignored",
        "Your choice is the one that all the neighbours would give, whatever k is. Score each "
        "setting on its own k columns of both `indices` and `similarities`.",
        _choose(columns=lambda k: slice(None)),
    ),
    Mistake(
        "the worst setting",
        "You return the setting with the lowest F1.",
        _choose(merit=lambda *both: -_f1(*both)),
    ),
    Mistake(
        "another measure",
        "Your choice is the best by precision or by recall. Compare the settings by micro-F1, "
        "the last of the three values.",
        _choose(merit=lambda *both: reference.micro_average(*both).precision),
        _choose(merit=lambda *both: reference.micro_average(*both).recall),
        central=True,
    ),
    Mistake(
        "priors from the validation labels",
        "Your quotas come from `Y_valid`, the labels that you are about to score against. "
        "Take the priors from `Y_train`.",
        _choose(thresholds=lambda s, train, valid: _quota_thresholds(s, valid)),
        central=True,
    ),
    Mistake(
        "threshold 0",
        "You accept every positive score. Each setting needs its own proportional thresholds.",
        _choose(thresholds=lambda *_: 0),
    ),
    Mistake(
        "no guard",
        "You accept scores of 0 or less where they reach the threshold. A category also needs "
        "a score above 0.",
        _choose(decide=np.greater_equal),
        _choose(decide=lambda scores, thresholds: scores >= np.maximum(thresholds, 0)),
    ),
    Mistake(
        "the search cut short",
        "You return the best setting for just the first k, or just the last. Compare the settings "
        "of every k with each other before you return.",
        lambda *a: _choose()(*a[:4], a[4][:1], a[5]),
        lambda *a: _choose()(*a[:4], a[4][-1:], a[5]),
    ),
    Mistake(
        "tuned one at a time",
        "You settle k first, and then p. The best k depends on p, so try every pair.",
        _one_at_a_time,
    ),
    Mistake(
        "settings zipped",
        "You try only the first k with the first p, the second with the second, and so on. Try "
        "every k with every p.",
        _zipped,
    ),
    Mistake(
        "positions for values",
        "You return the places of the best k and p in their lists. Return the values.",
        lambda *a: tuple(map(list.index, a[4:], _choose()(*a))),
    ),
    Mistake(
        "pair swapped",
        "You return (p, k). Return k first.",
        lambda *arguments: reference.choose_k_and_p(*arguments)[::-1],
    ),
]
WRONG_CHOICES = [example for mistake in CHOICE_MISTAKES[:-4] for example in mistake.examples]


def _telling_validation_set(rng: Generator, number: int) -> Arguments:
    """A wrong method often picks the right pair by luck. On this data, one of them does not."""
    return _validation_set(rng, 0, ks=2, ps=1, empty=2, wrong=WRONG_CHOICES[number])


def _small_validation_set(rng: Generator, size: int) -> Arguments:
    """Four training documents, one category, and two settings of which one is better."""
    documents = 4

    def draw() -> Arguments:
        indices = np.array([rng.permutation(4)[:3] for _ in range(documents)])
        similarities = -np.sort(-rng.integers(1, 8, indices.shape) / 8, axis=1)
        Y_train = rng.permutation(np.arange(4) < rng.integers(1, 4)).astype(int)[:, None]
        ks, ps = ([3], [1, 2]) if size == 1 else (rng.permutation([1, 3]).tolist(), [1 + size // 2])
        return indices, similarities, Y_train, samples.few_labels(rng, documents, 1), ks, ps

    return samples.until(draw, lambda drawn: np.ptp(list(_merits(*drawn).values())) > 0.01)


def _choice_steps(*arguments: Any) -> dict[str, Any]:
    indices, similarities, Y_train, _, ks, ps = arguments
    k, p = ks[0], ps[0]
    scores = reference.knn_neg_scores(indices[:, :k], similarities[:, :k], Y_train, p)
    merits = _merits(*arguments)
    return {
        "the scores for the first k and p": scores,
        "the priors": Y_train.mean(axis=0),
        "F1 for each (k, p)": {pair: float(f1) for pair, f1 in merits.items()},
    }


CHOOSE_K_AND_P = Exercise(
    reference=reference.choose_k_and_p,
    points=3,
    by_hand=_small_validation_set,
    steps=_choice_steps,
    banned=["textcat_exercises.reference.comparison.validation_f1"],
    cases=[
        Case("ordinary", lambda rng, _: _validation_set(rng, 0, 2, 2, wrong=_one_at_a_time), 2),
        Case("close contests", _telling_validation_set, len(WRONG_CHOICES)),
        Case("one value of k", lambda rng, _: _validation_set(rng, 1, 1, 4), 2),
        Case("lists of different lengths", _oblong_grid, 2),
    ],
    probe=Probe(_large_validation_set, scale=100, seconds=25),
    mistakes=CHOICE_MISTAKES,
    hints=[
        "Write a helper that gives the validation F1 of one (k, p). The rest is a search for its "
        "maximum.",
        "The neighbours come nearest first, so `indices[:, :k]` are the k nearest. No new search "
        "is needed.",
        "In the helper, chain `knn_neg_scores`, `proportional_thresholds` with the column means "
        "of `Y_train`, `reference.decide` and `micro_average`. Then take `max` over all pairs, "
        "with the helper as the key.",
    ],
)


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


def _interval(differences: Callable[..., Array], levels: Any = (2.5, 97.5)) -> Callable[..., Array]:
    return lambda *arguments: np.percentile(differences(*arguments), levels)


def _differences(Y_true: Array, Y_a: Array, Y_b: Array, rows: Any, **options: Any) -> Array:
    return _resampled(Y_true, Y_a, rows, **options) - _resampled(Y_true, Y_b, rows, **options)


def _large_comparison(rng: Generator) -> Arguments:
    labels = (samples.large_labels(rng, 3000, 115) for _ in range(3))
    return *labels, rng.integers(0, 3000, (10, 3000))


def _few_resamples(rng: Generator, size: int) -> Arguments:
    labels = (samples.few_labels(rng, 3, 1 + size // 2) for _ in range(3))
    return *labels, np.sort(rng.integers(0, 3, (2 + (size > 0), 3)))


PAIRED_BOOTSTRAP = Exercise(
    reference=reference.paired_bootstrap,
    points=3,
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
            symptom=lambda _, trial: trial.actual is not None and close(*trial.actual),
            central=True,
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


def _whirl_votes(rng: Generator, size: int, negative: bool, twist: str = "") -> Arguments:
    return *votes(rng, size, twist), negative


def _with_duplicates(rng: Generator) -> Arguments:
    indices, similarities, Y = samples.large_neighborhoods(rng, 100)
    similarities[::10, :2] = 1
    return indices, similarities, Y, True


def _product(indices: Array, similarities: Array, exponents: Array) -> Array:
    return ((1 - similarities[:, :, None]) ** exponents[indices]).prod(axis=1)


WHIRL_SCORES = Exercise(
    reference=reference.whirl_scores,
    points=2,
    examples=[(*WHEAT_AND_GRAIN, negative) for negative in (False, True)],
    by_hand=lambda rng, size: (*few_votes(rng, size), bool(rng.integers(2))),
    steps=lambda indices, similarities, Y, negative: {
        "1 − similarity": 1 - similarities,
        "the product of its powers": 1 - reference.whirl_scores(indices, similarities, Y, negative),
    },
    cases=[
        Case("positive evidence", partial(_whirl_votes, negative=False)),
        Case("negative evidence", partial(_whirl_votes, negative=True)),
        Case("similarities of 0", lambda rng, n: _whirl_votes(rng, n, n == 1, "zeros"), 2),
        Case("a very close neighbour", lambda rng, n: _whirl_votes(rng, n, n == 1, "close"), 2),
        Case("boolean or unsigned Y", lambda rng, n: _whirl_votes(rng, n, n < 2, "types")),
        Case("equal similarities", lambda rng, n: _whirl_votes(rng, n, n == 1, "ties"), 2),
        samples.many("queries", lambda rng: (*many_votes(rng), False)),
    ],
    probe=Probe(_with_duplicates, scale=33, seconds=3),
    properties={"A WHIRL score is at most 1.": lambda scores, *_: (scores <= 1).all()},
    mistakes=[
        Mistake(
            "negative ignored",
            "Your result is the same whether `negative` is true or not. It decides the exponent "
            "of a neighbour without the category: −1 or 0.",
            lambda i, s, Y, negative: reference.whirl_scores(i, s, Y, False),
            lambda i, s, Y, negative: reference.whirl_scores(i, s, Y, True),
            central=True,
        ),
        Mistake(
            "the product returned",
            "You return the product, which is the chance that every neighbour misleads. The score "
            "is its complement.",
            lambda *arguments: 1 - reference.whirl_scores(*arguments),
        ),
        Mistake(
            "a sum for the product",
            "You add the evidence up, as k-NN does. WHIRL multiplies the factors (1 − similarity).",
            lambda i, s, Y, negative: (
                reference.knn_neg_scores(i, s, Y, 1) if negative else reference.knn_scores(i, s, Y)
            ),
            central=True,
        ),
        Mistake(
            "two scores subtracted",
            "You subtract a second WHIRL score for the neighbours against. There is only one "
            "product, and a neighbour against divides it by (1 − similarity).",
            lambda i, s, Y, negative: (
                reference.whirl_scores(i, s, Y, False)
                - negative * reference.whirl_scores(i, s, Y == 0, False)
            ),
        ),
        Mistake(
            "v as a factor",
            "You multiply the similarity by v. It is an exponent: a neighbour against divides by "
            "(1 − similarity).",
            lambda i, s, Y, negative: (
                1 - (1 - s[:, :, None] * np.where(Y[i], 1, -negative)).prod(1)
            ),
        ),
        Mistake(
            "unsigned labels",
            "Y can be unsigned or boolean. For an unsigned Y, `2 * Y - 1` wraps around to 255; "
            "convert it to a signed type first.",
            lambda i, s, Y, negative: 1 - _product(i, s, 2 * Y - 1 if negative else Y),
            symptom=lambda _, trial: trial.arguments[2].dtype.kind in "ub",
        ),
        Mistake(
            "labels by rank", BY_RANK, lambda i, *rest: reference.whirl_scores(ranks(i), *rest)
        ),
    ],
    hints=[
        "A logarithm turns the product into a sum, and you have written two such sums.",
        "With w = −ln(1 − similarity), the product is exp(−Σ v·w).",
        "Cap the similarities, turn them into w, and pass w to `knn_scores`, or to "
        "`knn_neg_scores` with p = 1. The score is 1 − exp(−sum).",
    ],
)

EXERCISES = [CHOOSE_K_AND_P, PAIRED_BOOTSTRAP, WHIRL_SCORES]
