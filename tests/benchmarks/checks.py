"""How long one check takes: python -m tests.benchmarks.checks"""

import statistics
from dataclasses import replace
from functools import partial

from tests.benchmarks.timing import race
from tests.exercises.answers import SOURCES, load
from textcat_exercises import check
from textcat_exercises.checking.judging import judge
from textcat_exercises.exercises.registry import BUILT_IN


def show(title, checks):
    times = dict(zip(checks, race(*checks.values(), rounds=3)[0], strict=True))
    slowest = max(times, key=times.get)
    print(
        f"{title:16} median {statistics.median(times.values()):.2f} s, slowest "
        f"{times[slowest]:.2f} s ({slowest})"
    )


if __name__ == "__main__":
    for style, source in SOURCES.items():
        answers = load(source)
        show(style, {name: partial(check, name, answers[name]) for name in BUILT_IN})
    mistakes = {
        f"{name}: {mistake.name}": partial(judge, replace(exercise, banned=()), mistake.examples[0])
        for name, exercise in BUILT_IN.items()
        for mistake in exercise.mistakes
    }
    show(f"{len(mistakes)} mistakes", mistakes)
