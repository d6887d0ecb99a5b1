"""How long one check takes: python -m tests.benchmarks.checks"""

import ast
import statistics
from functools import partial

from tests.benchmarks.timing import race
from tests.lessons.answers import SOURCES, WITH_CASES, load, run_cell
from textcat_exercises import check


def show(title, checks, rounds=3):
    times = dict(zip(checks, race(*checks.values(), rounds=rounds)[0], strict=True))
    slowest = max(times, key=times.get)
    print(
        f"{title:16} median {statistics.median(times.values()):.2f} s, slowest "
        f"{times[slowest]:.2f} s ({slowest})"
    )


def hopeless(name):
    """The master's answer, with its last result spoilt in three ways."""
    namespace = load(SOURCES["masters"])
    tree = ast.parse(SOURCES["masters"])
    (node,) = (node for node in tree.body if getattr(node, "name", "") == name)
    last = max((n for n in ast.walk(node) if isinstance(n, ast.Return)), key=lambda n: n.lineno)
    last.value = ast.parse(f"str(repr(ascii({ast.unparse(last.value)})))", mode="eval").body
    return run_cell(ast.unparse(node), namespace)[name]


if __name__ == "__main__":
    for style, source in SOURCES.items():
        answers = load(source)
        show(style, {name: partial(check, name, answers[name]) for name in WITH_CASES})
    # Answers that no edit mends use up the search's whole budget.
    checks = {name: partial(check, name, hopeless(name)) for name in WITH_CASES}
    show("wrong", checks, rounds=1)
