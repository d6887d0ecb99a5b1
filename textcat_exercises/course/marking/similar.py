"""An order in which like answers follow each other."""

import functools
import re
from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

# Only this many nearest neighbours of an answer are compared with it word by word.
NEIGHBORS = 12
# The share of words that two answers have in common, in the same order.
NEARLY_ALL = 0.9
PICTURE = re.compile(r"!\[[^]\n]*\]\([^)\n]*\)")

Words = tuple[str, ...]


class Likeness(NamedTuple):
    order: list[int]
    twins: list[set[int]]
    """For each answer, those that are nearly the same."""


@functools.lru_cache(maxsize=64)
def likeness_of(texts: tuple[str, ...]) -> Likeness:
    """Answers without a word come last.

    >>> likeness_of(("The labels leak.", "", "Too few posts.", "the labels leak"))
    Likeness(order=[0, 3, 2, 1], twins=[{3}, set(), set(), {0}])
    """
    places: dict[Words, list[int]] = defaultdict(list)
    for place, text in enumerate(texts):
        places[tuple(re.findall(r"\w+", PICTURE.sub("", text).casefold()))].append(place)
    wordless = places.pop((), [])
    groups = list(places.values())
    order, pairs = _compared(list(places))
    twins: list[set[int]] = [set() for _ in texts]
    for own, other in pairs:
        for place in groups[own]:
            twins[place] |= set(groups[other]) - {place}
    return Likeness([place for own in order for place in groups[own]] + wordless, twins)


def _compared(wordings: list[Words]) -> tuple[list[int], set[tuple[int, int]]]:
    """(their order, the pairs that are nearly the same, both ways round and with themselves)."""
    pairs = {(own, own) for own in range(len(wordings))}
    if len(wordings) < 2:
        return list(range(len(wordings))), pairs
    weights = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(wordings)
    distances = np.maximum(1 - (weights @ weights.T).toarray(), 0)
    vocabularies = list(map(set, wordings))
    for own, nearest in enumerate(np.argsort(distances)[:, : NEIGHBORS + 1].tolist()):
        for other in nearest:
            # Most pairs differ in too many words to be worth comparing in order.
            most = (1 - NEARLY_ALL) * (len(wordings[own]) + len(wordings[other])) + 1
            is_near = (own, other) not in pairs and len(
                vocabularies[own] ^ vocabularies[other]
            ) < most
            if is_near and _are_twins(wordings[own], wordings[other]):
                pairs |= {(own, other), (other, own)}
                distances[own, other] = distances[other, own] = 0
    # Single linkage never splits a group of like answers.
    return leaves_list(linkage(squareform(distances, checks=False), "single")).tolist(), pairs


def _are_twins(first: Words, second: Words) -> bool:
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return matcher.quick_ratio() >= NEARLY_ALL and matcher.ratio() >= NEARLY_ALL
