"""Real students' programs as own exercises: python -m tests.benchmarks.student_programs ZIP [EVERY]

ZIP is laid out as the Refactory data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019).
Each task's reference and tests become an Exercise, with no known mistakes. With EVERY = 5, every
fifth program is checked.
"""

import ast
import contextlib
import copy
import io
import statistics
import sys
import time
import zipfile
from collections import Counter
from functools import partial

from tests.lessons.answers import run_cell
from textcat_exercises.checking import Case, Exercise
from textcat_exercises.checking.judging import judge


def exercises_of(task, prelude):
    """One exercise for each function that the task's tests call."""
    namespace = run_cell(prelude + "\n" + read(task / "code/reference/reference.py"), {})
    cases = {}
    inputs = (path for path in (task / "ans").iterdir() if path.name.startswith("input"))
    for path in sorted(inputs, key=str):
        call = ast.parse(read(path).strip(), mode="eval").body
        arguments = tuple(eval(ast.unparse(argument), namespace) for argument in call.args)
        make = partial(lambda arguments, *_: copy.deepcopy(arguments), arguments)
        cases.setdefault(call.func.id, []).append(Case(path.stem, make, draws=1))
    return [
        Exercise(reference=namespace[name], points=1, cases=found, may_change_arguments=True)
        for name, found in cases.items()
    ]


def read(path):
    return path.read_text(encoding="utf-8") if path.exists() else ""


def first_fault(exercises, source):
    """The result for the first function that is not right, or None."""
    namespace = {}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
        run_cell(source, namespace)
    results = (judge(exercise, namespace.get(exercise.name)) for exercise in exercises)
    return next((result for result in results if result.status != "right"), None)


def passes_plainly(task, prelude, program):
    """By the data set's own inputs and outputs. Some programs broke a rule that no test checks."""
    namespace = run_cell(prelude + "\n" + read(program), {})
    inputs = (path for path in (task / "ans").iterdir() if path.name.startswith("input"))
    return all(
        repr(eval(read(path).strip(), namespace))
        == read(task / "ans" / path.name.replace("input", "output")).strip()
        for path in inputs
    )


def main(archive, every=1):
    counts, seconds = Counter(), []
    for task in sorted(zipfile.Path(archive, "data/").iterdir(), key=str):
        prelude = read(task / "code/global.py")
        exercises = exercises_of(task, prelude)
        for label in ("correct", "wrong"):
            for path in sorted((task / "code" / label).iterdir(), key=str)[:: int(every)]:
                start = time.process_time()
                fault = first_fault(exercises, prelude + "\n" + read(path))
                counts[label] += 1
                if label == "wrong" and not fault and passes_plainly(task, prelude, path):
                    counts["labelled wrong, but pass the task's tests"] += 1
                elif (fault is None) != (label == "correct"):
                    counts["misjudged"] += 1
                    print(f"misjudged: {path.name}: {fault.advice if fault else 'passes'}")
                elif fault:
                    seconds.append(time.process_time() - start)
                    counts["with a line"] += fault.line is not None
                    counts["of those, by an edit"] += "small change" in fault.advice
        print(task.name, dict(counts), flush=True)
    print(f"A line for {counts['with a line'] / counts['wrong']:.0%} of the wrong programs")
    print(
        f"CPU seconds a wrong one: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
