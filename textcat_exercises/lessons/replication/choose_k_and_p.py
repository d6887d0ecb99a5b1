"""`choose_k_and_p`: the best pair on validation data."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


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


EXERCISE = Exercise(
    reference=reference.choose_k_and_p,
    points=3,
    nouns=Nouns(parts=["k", "p"]),
    one_scale=True,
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
