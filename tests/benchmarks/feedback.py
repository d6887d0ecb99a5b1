"""Feedback on answers whose bugs are known: python -m tests.benchmarks.feedback FOLDER [GLOB …]

The folder holds one answer a file, `<exercise>__<n>.py`: a student's cell, followed by the comments
`# bug: <a sentence>`, `# lines: <the lines at fault>` and, if known, `# fair: <a percentage>`.
All feedback is listed beside the true bug, since only a reader can tell whether it misleads.
"""

import re
import statistics
import sys
import time
from pathlib import Path

from tests.lessons.answers import after_right_answers
from tests.support.declared import EXERCISES
from textcat_exercises.checking.judging import judge

LABEL = r"(?m)^# (kind|fair|bug|lines): *(.*)\n?"


def measured(path):
    name, text = path.stem.partition("__")[0], path.read_text(encoding="utf-8")
    labels, cell = dict(re.findall(LABEL, text)), re.sub(LABEL, "", text)
    answer, first_look = after_right_answers(name, cell)[name], []
    start = time.perf_counter()
    result = judge(
        EXERCISES[name],
        answer,
        at_once=lambda _: first_look.append(time.perf_counter() - start),
    )
    seconds = time.perf_counter() - start
    print(f"## {path.stem}\nThe bug, lines {labels['lines']}: {labels['bug']}\n{result}\n")
    lines = {int(line) for line in re.findall(r"\d+", labels["lines"])}
    is_named = result.mistake in {mistake.name for mistake in EXERCISES[name].mistakes}
    counts = {
        "named": is_named,
        "located": result.line in lines,
        "named or located": is_named or result.line in lines,
        "given another line": result.line not in (None, *lines),
        "no points": not result.points,
        "at least half the points": 2 * result.points >= result.max_points,
        "full points": result.points == result.max_points,
    }
    figures = {
        "percent earned": [100 * result.points / result.max_points],
        "percent that is fair": [float(labels["fair"])] if "fair" in labels else [],
        "seconds to a failing input": first_look,
        "seconds in all": [seconds],
    }
    return counts, figures


def main(folder, *patterns):
    paths = [p for pattern in patterns or ["*"] for p in sorted(Path(folder).glob(f"{pattern}.py"))]
    counts, figures = zip(*map(measured, paths), strict=True)
    print(f"{len(paths)} wrong answers")
    for key in counts[0]:
        print(f"{key:28}{sum(row[key] for row in counts):4}")
    for key in figures[0]:
        if values := [value for row in figures for value in row[key]]:
            mean, median = statistics.mean(values), statistics.median(values)
            print(f"{key:28}mean {mean:.2f}, median {median:.2f}, most {max(values):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
