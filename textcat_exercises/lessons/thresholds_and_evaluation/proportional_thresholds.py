"""`proportional_thresholds`: a threshold for each category, from its quota."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ... import reference
from ...checking import Case, Exercise, Mistake, Nouns, Probe
from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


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


def _within_quota(is_most: bool, scores: Array, priors: Array) -> Array:
    candidates = np.vstack([np.full(len(priors), np.inf), scores])
    excess = (scores >= candidates[:, None]).sum(axis=1) - priors * len(scores)
    if is_most:
        return np.where(excess <= 1e-9, candidates, np.inf).min(axis=0)
    return np.where(excess >= -1e-9, candidates, -np.inf).max(axis=0)


def _nearest_score(scores: Array, values: Array) -> Array:
    return scores[np.abs(scores - values).argmin(axis=0), np.arange(len(values))]


EXERCISE = Exercise(
    reference=reference.proportional_thresholds,
    points=3,
    nouns=Nouns("thresholds", ["category"]),
    one_scale=True,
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
            "Your thresholds accept too many documents or too few. A score equal to τ is "
            "accepted, and the n-th highest stands at index n − 1. The quota is no limit, and is "
            "not rounded down or up: take the closest count, on either side of it.",
            _next_score_down,
            _nth_highest(lambda quotas: np.round(quotas) + 1),
            _nth_highest(lambda quotas: np.floor(quotas) + 1),
            _nth_highest(np.floor),
            _nth_highest(np.ceil),
            *(partial(_within_quota, is_most) for is_most in (True, False)),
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
        Mistake(
            "an interpolated quantile",
            "Your thresholds are quantiles, which ignore ties and need not be scores. Try each "
            "distinct score and +∞, and count how many documents each would accept.",
            lambda scores, priors: np.quantile(scores, 1 - priors, axis=0).diagonal(),
        ),
        Mistake(
            "a score compared with the quota",
            "You look for the score that is nearest to the quota or the prior. It is the number of "
            "documents that a threshold accepts which should be near the quota.",
            lambda scores, priors: _nearest_score(scores, priors * len(scores)),
            _nearest_score,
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
