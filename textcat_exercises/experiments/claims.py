"""The paper's claims, each as contrasts that must come out positive."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..estimators.thresholding import VALIDATIONS
from .bootstrap import MACRO_MEASURES, Contrast
from .paper import KS, TABLE_4, TABLE_4_COLUMNS
from .setting import GUARDS, Setting

# What we take the paper's "largely superior" and "practically the same" to mean, in F1.
LARGE, NEGLIGIBLE = 0.05, 0.01
EXTREME = (0.96, 0.98, 0.99, 0.995, 0.999)
GUARD_NAMES = dict(zip(GUARDS, ("score > 0", "a positive neighbour"), strict=True))


class Claim(NamedTuple):
    table: str
    text: str
    readings: dict[tuple[str, str], list[Contrast]]
    """By validation rule and by one further detail that the paper leaves open."""


def versus(label: str, a: Setting, b: Setting, measure: str = "f1", margin: float = 0) -> Contrast:
    return Contrast(label, (a,), (b,), measure, margin)


def threshold_claims() -> list[Claim]:
    def pairs(rule: str) -> list[tuple[str, Setting, Setting]]:
        bases = [Setting(k=k, validation=rule) for k in KS]
        return [(f"k = {base.k}", base, base.but(thresholds="single")) for base in bases]

    rules = ("leave-one-out", "holdout")
    micro = {(rule, ""): [versus(*pair, "f1", LARGE) for pair in pairs(rule)] for rule in rules}
    macro = {
        (rule, measure): [versus(label, one, each, measure) for label, each, one in pairs(rule)]
        for rule in rules
        for measure in MACRO_MEASURES
    }
    return [
        Claim(
            "2", f"Proportional thresholds far exceed a single one in micro-F1 (by {LARGE})", micro
        ),
        Claim("2", "A single threshold beats proportional ones in macro-F1", macro),
    ]


def selection_claims(rule: str) -> list[Claim]:
    def at(column: str, level: float) -> Setting:
        return TABLE_4_COLUMNS[column].but(aggressivity=level, validation=rule)

    def beats(winners: list[str], losers: list[str], levels: Iterable[float]) -> list[Contrast]:
        return [
            versus(f"{winner} − {loser} at {level}", at(winner, level), at(loser, level))
            for level in levels
            for winner in winners
            for loser in losers
        ]

    peak = [
        versus(f"0.9 − {level}", at("k-NN χ²max", 0.9), at("k-NN χ²max", level))
        for level in (0.99, 0.98, 0.7, 0.5, 0.0)
    ]
    others = ["k-NN #avg", "k-NN χ²max", "k-NN sχ²max"]
    contrasts = {
        **{
            f"With {name}, sχ²max beats χ²max and #avg at aggressivity 0.96 and above": beats(
                [f"{name} sχ²max"], [f"{name} χ²max", f"{name} #avg"], EXTREME
            )
            for name in ("k-NN", "Rocchio")
        },
        "With k-NN, χ²max beats sχ²max from 0.70 to 0.94": beats(
            ["k-NN χ²max"], ["k-NN sχ²max"], [level for level in TABLE_4 if 0.7 <= level <= 0.94]
        ),
        "With k-NN, χ²max is best near 0.90, where it beats using all terms": peak,
        "sχ²avg is the worst score, from 0.20 to 0.99": beats(
            others, ["k-NN sχ²avg"], [level for level in TABLE_4 if 0.2 <= level <= 0.99]
        ),
    }
    return [Claim("4", text, {(rule, ""): found}) for text, found in contrasts.items()]


def evidence_claims(rule: str) -> list[Claim]:
    def negative(knn: Setting, p: float) -> Setting:
        return knn.but(evidence="negative", p=p)

    def falls_further(a: Setting, b: Setting) -> list[Contrast]:
        label = "the difference between their falls from k = 10 to 70"
        return [Contrast(label, (a.but(k=10), b.but(k=70)), (a.but(k=70), b.but(k=10)))]

    def level(knn: Setting) -> list[Contrast]:
        a, b = negative(knn, 1).but(k=10), knn.but(k=50)
        return [
            versus("p = 1 at k = 10 − k-NN at k = 50", a, b, margin=-NEGLIGIBLE),
            versus("k-NN at k = 50 − p = 1 at k = 10", b, a, margin=-NEGLIGIBLE),
        ]

    def trade(knn: Setting) -> list[Contrast]:
        gain = _at_each_k(negative(knn, 1), knn, KS[1:], "precision")
        return gain + _at_each_k(knn, negative(knn, 1), KS[1:], "recall")

    builders: dict[str, Callable[[Setting], list[Contrast]]] = {
        f"At the paper's best k for each, p = 1 is level with k-NN (within {NEGLIGIBLE})": level,
        "p = 1 trades recall for precision": trade,
        "p = 1 suffers more from a large k than k-NN does": (
            lambda knn: falls_further(negative(knn, 1), knn)
        ),
        "p = 2 is more stable in k than p = 1": (
            lambda knn: falls_further(negative(knn, 1), negative(knn, 2))
        ),
        "p = 2 beats p = 1": lambda knn: _at_each_k(negative(knn, 2), negative(knn, 1)),
        "p = 2 systematically beats k-NN": lambda knn: _at_each_k(negative(knn, 2), knn),
        "p = 3 is worse than p = 2, from k = 20 up": (
            lambda knn: _at_each_k(negative(knn, 2), negative(knn, 3), KS[2:])
        ),
    }
    return [Claim("5", text, _readings(build, rule)) for text, build in builders.items()]


def open_questions(rule: str) -> list[Claim]:
    def between(knn: Setting) -> list[Contrast]:
        def at(p: float) -> Setting:
            return knn.but(evidence="negative", p=p)

        return [versus(f"p = 2.5 − p = {p}, at k = {knn.k}", at(2.5), at(p)) for p in (2, 3)]

    builders: dict[str, Callable[[Setting], list[Contrast]]] = {
        "A non-integer power, 2.5, beats both 2 and 3": between,
        "Squaring helps positive evidence too": lambda knn: _at_each_k(knn.but(p=2), knn),
        "Negative evidence helps WHIRL": (
            lambda knn: _at_each_k(knn.but(evidence="whirl-negative"), knn.but(evidence="whirl"))
        ),
    }
    return [Claim("future", text, _readings(build, rule)) for text, build in builders.items()]


def _at_each_k(
    a: Setting, b: Setting, ks: Iterable[int] = KS, measure: str = "f1"
) -> list[Contrast]:
    return [versus(f"{measure} at k = {k}", a.but(k=k), b.but(k=k), measure) for k in ks]


def _readings(
    build: Callable[[Setting], list[Contrast]], first: str
) -> dict[tuple[str, str], list[Contrast]]:
    return {
        (rule, GUARD_NAMES[guard]): build(Setting(validation=rule, guard=guard))
        for rule in dict.fromkeys([first, *VALIDATIONS])
        for guard in GUARDS
    }
