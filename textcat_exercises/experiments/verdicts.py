"""From bootstrap intervals to a verdict on a claim."""

from itertools import combinations
from typing import NamedTuple

from .bootstrap import Bootstrap, Contrast, Interval
from .claims import Claim

SUPPORTED = ("holds", "mostly holds")


class ClaimReading(NamedTuple):
    """A claim under one choice of the details that the paper leaves open."""

    validation: str
    detail: str
    comparisons: list[tuple[Contrast, Interval]]

    @property
    def agree(self) -> int:
        return sum(found.low > contrast.margin for contrast, found in self.comparisons)

    @property
    def contradict(self) -> int:
        return sum(found.high < contrast.margin for contrast, found in self.comparisons)

    @property
    def verdict(self) -> str:
        """One clear counter-example refutes a claim; an interval across the margin does not."""
        if self.contradict:
            return "fails"
        if self.agree == len(self.comparisons):
            return "holds"
        return "mostly holds" if 2 * self.agree > len(self.comparisons) else "inconclusive"


class Judgement(NamedTuple):
    claim: Claim
    readings: list[ClaimReading]

    @property
    def depends_on(self) -> list[str]:
        """The details that, changed alone, turn support into failure."""
        supported = [reading for reading in self.readings if reading.verdict in SUPPORTED]
        failed = [reading for reading in self.readings if reading.verdict == "fails"]
        other = "the 0/0 convention" if self.claim.table == "2" else "the guard"
        causes = set()
        for a, b in combinations(supported + failed, 2):
            if (a in failed) != (b in failed):
                causes |= {other} if a.validation == b.validation else set()
                causes |= {"the validation rule"} if a.detail == b.detail else set()
        return sorted(causes or ({other, "the validation rule"} if supported and failed else set()))

    @property
    def tally(self) -> str:
        """How many readings support the claim, refute it, or leave it open."""
        verdicts = [reading.verdict for reading in self.readings]
        holds = f"holds in {sum(verdict in SUPPORTED for verdict in verdicts)}"
        mostly = f" ({verdicts.count('mostly holds')} only mostly)" * ("mostly holds" in verdicts)
        return (
            f"{holds}{mostly}, fails in {verdicts.count('fails')} and is inconclusive in "
            f"{verdicts.count('inconclusive')} of {len(verdicts)} readings"
        )

    @property
    def verdict(self) -> str:
        if self.depends_on:
            return f"depends on {' and '.join(self.depends_on)}: {self.tally}"
        verdicts = {reading.verdict for reading in self.readings}
        return verdicts.pop() if len(verdicts) == 1 else self.tally


def judge(claim: Claim, bootstrap: Bootstrap) -> Judgement:
    readings = [
        ClaimReading(*key, [(contrast, bootstrap.interval(contrast)) for contrast in contrasts])
        for key, contrasts in claim.readings.items()
    ]
    return Judgement(claim, readings)
