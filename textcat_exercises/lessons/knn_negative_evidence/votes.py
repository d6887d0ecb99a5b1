"""What the exercises on the neighbours' votes share: their inputs and mistakes."""

import numpy as np
from numpy.random import Generator

from ...checking.exercise import Arguments
from ...reference.arrays import Array
from .. import samples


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
