"""Starting values that suit a corpus. On a large one they are the paper's."""

from math import isqrt

from .experiment import Experiment
from .setting import Setting

FEWEST_TERMS = 1000
LEVELS = (0.9, 0.8, 0.7, 0.5, 0.3)


def starting_setting(
    experiment: Experiment, aggressivity: float | None = None, k: int = 30
) -> Setting:
    """Unless told otherwise, keep more than 1,000 terms or all. k is at most √documents."""
    if aggressivity is None:
        # The practice corpus stands in for Reuters, and is made for the paper's settings.
        fewest = 0 if experiment.corpus.is_practice else FEWEST_TERMS
        aggressivity = next((a for a in LEVELS if len(experiment.terms) * (1 - a) > fewest), 0)
    return Setting(aggressivity=aggressivity, k=min(k, isqrt(len(experiment.corpus.train))))
