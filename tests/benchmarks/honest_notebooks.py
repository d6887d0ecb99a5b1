"""The grader against a real kernel: python -m tests.benchmarks.honest_notebooks FOLDER WORK

FOLDER has a folder for each student, with a notebook and any files that lie beside it at home. Each
notebook is run there, on the practice corpus, and its checks' last results are its plain run. Only
the notebook is handed in: once as the run saved it, and once with its outputs cleared.
"""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests.support.notebooks import read_csv, textcat
from textcat_exercises.checking.result import MIME_TYPE
from textcat_exercises.course.notebook.lessons import Course, exercise_of


def plain_run(path, work):
    """The points by exercise. A run that WORK has already is used again."""
    student = path.parent.name
    saved, cleared = (work / form / student / path.name for form in ("saved", "cleared"))
    if not saved.exists():
        home = shutil.copytree(path.parent, work / "home" / student, dirs_exist_ok=True)
        notebook = nbformat.read(path, 4)
        where = {"metadata": {"path": home}}
        NotebookClient(notebook, timeout=900, allow_errors=True, resources=where).execute()
        for target in (saved, cleared):
            target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, cleared)
        nbformat.write(notebook, saved)
    outputs = (out for cell in nbformat.read(saved, 4).cells for out in cell.get("outputs", ()))
    results = (out.data[MIME_TYPE] for out in outputs if MIME_TYPE in out.get("data", {}))
    return {result["name"]: result["points"] for result in results}


def main(folder, work):
    os.environ.update(TEXTCAT_OFFLINE="1", TEXTCAT_DATA=str(work / "no data"))
    lessons = Course().lessons
    paths = sorted(path for path in folder.glob("*/*.ipynb") if path.stem in lessons)
    with ProcessPoolExecutor(2) as pool:
        runs = list(pool.map(plain_run, paths, [work] * len(paths)))
    for form in ("saved", "cleared"):
        textcat("grade", work / form, "--out", work / f"graded-{form}")
        table = read_csv(work / f"graded-{form}" / "grades.csv")
        rows = {(row["student"], row["assignment"]): row for row in table}
        held = missed = 0
        for path, points in zip(paths, runs, strict=True):
            row, tests = rows[path.parent.name, path.stem], lessons[path.stem].cells("test")
            plain = sum(points.get(exercise_of(test), 0) for test in tests)
            is_lower = float(row["score"] or 0) < plain - 0.005
            held += bool(row["doubt"])
            missed += is_lower and not row["doubt"]
            if is_lower or row["doubt"]:
                print(f"  {row['student']}: {row['score']} against {plain:g}. {row['doubt']}")
        print(f"Outputs {form}: of {len(paths)}, {held} are held, and {missed} lower but not held.")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
