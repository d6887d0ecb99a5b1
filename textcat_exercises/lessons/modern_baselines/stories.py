"""Tiny labelled texts, for the exercises that start from texts."""

import numpy as np
from numpy.random import Generator

from ...reference.arrays import Array

# None is a stop word, so that an answer may drop those or keep them.
TOPICS = (
    ("oil", "crude", "opec", "barrel"),
    ("wheat", "corn", "crop", "tonnes"),
    ("bank", "rate", "loan", "yen"),
)
EVERYDAY = ("price", "rose", "fell", "week", "trade", "talks")


def story(rng: Generator, labels: Array, length: int) -> str:
    """Words that are all different. Those of the story's own topics are the likelier."""
    words = [*(word for topic in TOPICS[: len(labels)] for word in topic), *EVERYDAY]
    odds = np.array([*np.repeat(1 + 3.0 * labels, len(TOPICS[0])), *[2] * len(EVERYDAY)])
    return " ".join(words[place] for place in np.argsort(rng.exponential(1 / odds))[:length])


def stories(rng: Generator, Y: Array, length: int = 4) -> list[str]:
    """A story for each row of Y, no two alike."""
    found: list[str] = []
    while len(found) < len(Y):
        if (text := story(rng, Y[len(found)], length)) not in found:
            found.append(text)
    return found
