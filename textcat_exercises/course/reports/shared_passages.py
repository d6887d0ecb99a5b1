"""Finding work that shares too much, weighted by how rare the shared passages are in the class."""

import builtins
import keyword
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

# Passages are runs of this many tokens of code, or words of prose.
CODE_RUN, PROSE_RUN = 10, 5
# A passage that this share of the class has, or this many students, says nothing.
COMMON_SHARE, COMMON_COUNT = 0.25, 8
# A pair is shown if it shares this much weight, which is also this share of one's own.
CODE_WEIGHT, CODE_SHARE = 40, 0.6
PROSE_WEIGHT, PROSE_SHARE = 20, 0.2
LONGEST, MOST_PAIRS = 20_000, 500

CODE_TOKEN = re.compile(
    r"(?P<prose>#.*|\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?''')|(?P<text>\"[^\"\n]*\"|'[^'\n]*')"
    r"|\.?[^\W\d]\w*|[\d.]+|[^\s\w]"
)
WORD = re.compile(r"[\u3040-\u9fff]|\w+")
KEPT_NAMES = {*keyword.kwlist, *vars(builtins)}

Passage = tuple[str | int, ...]


class Part(NamedTuple):
    """One answer, or a student's own cells."""

    title: str
    text: str
    is_code: bool


class Pair(NamedTuple):
    first: int
    second: int
    code: float
    prose: float
    """The share of the rare passages in common, of the one who has fewer."""
    shared: set[Passage]


def passages_in(part: Part) -> Iterator[tuple[Passage, int, int]]:
    """With each one's start and end. Names, layout and comments make no difference to code."""
    text = part.text[:LONGEST]
    if part.is_code:
        tokens = [one for one in CODE_TOKEN.finditer(text) if not one["prose"]]
        words, length = [one[0].replace("'", '"') for one in tokens], CODE_RUN
    else:
        tokens = list(WORD.finditer(text))
        words, length = [one[0].casefold() for one in tokens], PROSE_RUN
    is_name = [part.is_code and word.isidentifier() and word not in KEPT_NAMES for word in words]
    for start in range(len(words) - length + 1):
        run = range(start, start + length)
        numbers: dict[str, int] = {}
        passage = (
            numbers.setdefault(words[n], len(numbers)) if is_name[n] else words[n] for n in run
        )
        yield tuple(passage), tokens[start].start(), tokens[run[-1]].end()


def passages_of(parts: Sequence[Part]) -> set[Passage]:
    return {passage for part in parts for passage, _, _ in passages_in(part)}


def suspect_pairs(
    works: Sequence[Sequence[Part]], handed_out: Sequence[Part], sources: int = 0
) -> list[Pair]:
    """The likeliest first. The last `sources` works are the course's own answers."""
    given = passages_of(handed_out)
    passages = [passages_of(parts) - given for parts in works]
    columns = {passage: n for n, passage in enumerate(set().union(*passages))}
    if not columns:
        return []
    places = [(row, columns[passage]) for row, own in enumerate(passages) for passage in own]
    rows, cols = np.array(places).T
    has = sparse.csr_array((np.ones(len(rows)), (rows, cols)), (len(works), len(columns)))
    students = len(works) - sources
    is_code = np.array([len(passage) == CODE_RUN for passage in columns])
    weights = _rarity(has[:students].sum(axis=0), students)
    code, is_like_code = _overlap(has, weights * is_code, CODE_WEIGHT, CODE_SHARE)
    prose, is_like_prose = _overlap(has, weights * ~is_code, PROSE_WEIGHT, PROSE_SHARE)
    # However many students have a model answer's words, none of them was given those.
    plain, is_like_plain = _overlap(has, 1.0 * ~is_code, PROSE_WEIGHT, PROSE_SHARE)
    prose[:, students:], is_like_prose[:, students:] = (
        plain[:, students:],
        is_like_plain[:, students:],
    )

    def pair(a: int, b: int) -> Pair:
        both = {one: columns[one] for one in passages[a] & passages[b]}
        rare = {one for one, n in both.items() if weights[n] or (b >= students and not is_code[n])}
        return Pair(a, b, float(code[a, b]), float(prose[a, b]), rare)

    found = np.argwhere(np.triu(is_like_code | is_like_prose, 1)[:students]).tolist()
    found.sort(key=lambda place: -code[*place] - prose[*place])
    return [pair(*place) for place in found[:MOST_PAIRS]]


def _rarity(counts: np.ndarray, students: int) -> np.ndarray:
    """1 for what at most two students have, falling to 0 for what is common."""
    common = max(COMMON_SHARE * students, COMMON_COUNT)
    return np.clip(1 - np.log(np.maximum(counts, 2) / 2) / np.log(common / 2), 0, 1)


def _overlap(
    has: sparse.csr_array, weights: np.ndarray, least: float, least_share: float
) -> tuple[np.ndarray, np.ndarray]:
    shared = (has.multiply(weights) @ has.T).toarray()
    own = shared.diagonal()
    share = shared / np.maximum(np.minimum.outer(own, own), 1)
    return share, (shared >= least) & (share >= least_share)


def highlighted(part: Part, shared: set[Passage]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other has it too."""
    pieces: list[tuple[str, bool]] = []
    done = 0
    for _, start, end in (one for one in passages_in(part) if one[0] in shared):
        if pieces and start <= done:
            pieces[-1] = pieces[-1][0] + part.text[done:end], True
        else:
            pieces += [(part.text[done:start], False), (part.text[start:end], True)]
        done = end
    return [*pieces, (part.text[done:LONGEST], False)]
