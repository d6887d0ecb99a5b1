"""How often feedback finds the bug: python -m tests.benchmarks.feedback FOLDER [GLOB …]

The folder holds one wrong answer a file, `<exercise>__<n>.py`: a student's cell, followed by the
comments `# bug: <a sentence>` and `# lines: <the lines at fault>`. Every verdict is listed beside
the true bug, since only a reader can tell whether a message misleads.
"""

import itertools
import re
import statistics
import sys
import time
from pathlib import Path

from tests.lessons.answers import SOURCES, load, run_cell
from tests.support.declared import EXERCISES
from textcat_exercises import check

SET_UP = "import numpy as np\nfrom scipy import sparse\nfrom textcat_exercises import reference"
MASTERS = load(SOURCES["masters"])
# These describe the result, which is not yet naming the mistake.
SYMPTOMS = {"broken property", "wrong shape", "wrong keys", "permuted", "fixed result"}
SYMPTOMS |= {"constant factor", "NaN or infinity", "wrong kind of result", "parameter unused"}


def verdict(path):
    name = path.stem.partition("__")[0]
    text = path.read_text(encoding="utf-8")
    cell, bug, lines = re.fullmatch(r"(?s)(.*)# bug:(.*)# lines:(.*)", text).groups()
    # The student's earlier answers are taken to be right.
    notebook = {other: MASTERS.get(other) for other in EXERCISES[name].earlier}
    run_cell(cell, run_cell(SET_UP, notebook))
    start = time.process_time()
    result = check(name, notebook[name])
    at_fault = [int(line) for line in re.findall(r"\d+", lines)]
    return result, bug.strip(), at_fault, time.process_time() - start


def main(folder, *patterns):
    rows = []
    paths = (sorted(Path(folder).glob(f"{pattern}.py")) for pattern in patterns or ["*"])
    for path in itertools.chain(*paths):
        result, bug, lines, seconds = verdict(path)
        is_named = bool(result.mistake) and result.mistake not in SYMPTOMS
        phrases = " ".join(re.findall(r"lines? \d+(?:(?:, | and )\d+)*", result.advice))
        mentioned = {result.line, *map(int, re.findall(r"\d+", phrases))} - {None}
        rows.append(
            {
                "named": is_named,
                "located": result.line in lines,
                "named or located": is_named or result.line in lines,
                "given another line": result.line not in (None, *lines),
                "told only of other lines": bool(mentioned) and mentioned.isdisjoint(lines),
                "at least half the points": 2 * result.points >= result.max_points,
                "full points": result.points == result.max_points,
                "seconds": seconds,
            }
        )
        marks = ", ".join(
            key for key, value in list(rows[-1].items())[:5] if value and " or " not in key
        )
        print(f"{path.stem}: {marks or 'neither'}; {result.points:g} points; {seconds:.1f} s")
        print(f"  bug, lines {lines}: {bug}")
        print(f"  told, line {result.line}: [{result.mistake}] {result.advice}")
    print(f"\n{len(rows)} wrong answers")
    for key in list(rows[0])[:-1]:
        count = sum(row[key] for row in rows)
        print(f"{key:26}{count:4}  {count / len(rows):.0%}")
    times = [row["seconds"] for row in rows]
    print(f"CPU seconds a check: median {statistics.median(times):.2f}, most {max(times):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
