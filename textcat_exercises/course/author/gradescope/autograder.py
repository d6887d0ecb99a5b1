"""What runs on Gradescope: from one submission's files to results.json."""

import contextlib
import hmac
import json
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ....checking import Result
from ....files import write_atomically
from ...grade.pick_file import Submission, choose, examine
from ...lms.download import open_files
from ...lms.owner import Owner
from ...notebook.lessons import Course, Lesson, grade_id
from ...notebook.questions import questions_of
from ...runner import sandbox
from ...runner.doubts import doubts_about
from ...runner.limits import Limits
from ...runner.results import Runner
from .build import SETTINGS

# Gradescope's defaults are 768 MB for everything, and ten minutes on half a core.
LIMITS = Limits(cpu_seconds=10, memory_mb=400)
MOST_SECONDS = 500
IN_DOUBT = "This grade is in doubt, and may be too low"
STUDENT = Owner("student")


class OutOfTime(BaseException):
    pass


def main(root: Path, user: str | None) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course = Course(root / "source")
    lesson = course.lessons[settings["lesson"]]
    # Each submission gets other inputs, since its feedback shows some; a regrade gets the same.
    submission_id = json.loads((root / "submission_metadata.json").read_bytes())["id"]
    digest = hmac.digest(settings["secret"].encode(), str(submission_id).encode(), "sha256")
    chosen = _chosen(root / "submission", course, lesson)
    if chosen.repaired:
        user = None if sandbox.can_confine() else user
        runner = Runner([lesson], int.from_bytes(digest[:8]), LIMITS, [root], user)
        report = _graded(runner, lesson, chosen)
    else:
        output = (
            f"Nothing could be graded: {chosen.problem or 'no file was uploaded'}. Save your "
            f"notebook, and upload the file {lesson.name}.ipynb itself. On Colab, get it by File > "
            "Download > Download .ipynb."
        )
        report = {"score": 0, "output": output}
    report |= {"output_format": "text", "test_output_format": "text", "visibility": "visible"}
    write_atomically(root / "results" / "results.json", json.dumps(report, indent=1))


def _chosen(folder: Path, course: Course, lesson: Lesson) -> Submission:
    with open_files(folder) as files:
        found = [one for file in files for one in examine(file, STUDENT, course, lesson.name)]
    found = [one for one in found if not one.is_checkpoint]
    own = [one for one in found if one.lesson in ("", lesson.name)]
    strays = [one.as_stray(lesson.name) for one in found if one not in own]
    return choose(STUDENT, lesson.name, own, strays)[0]


def _graded(runner: Runner, lesson: Lesson, chosen: Submission) -> dict[str, Any]:
    repaired = chosen.repaired
    assert repaired
    results, notes = {}, repaired.repairs + repaired.remarks
    try:
        with runner, _within(MOST_SECONDS):
            for so_far in runner.improving(lesson, repaired.notebook):
                results = so_far
    except OutOfTime:
        notes.append("grading ran out of time; remove code that never ends, and upload again")
    tests = [_test(results[grade_id(cell)]) for cell in lesson.cells("test")]
    documents = [file.path.name for file in chosen.documents or ()]
    if doubts := [*chosen.doubts, *doubts_about(results, repaired, documents).values()]:
        # Gradescope cannot hold a grade. The student and the instructor both see this entry.
        output = "\n".join([*doubts, "Mend that and upload again, or ask your instructor to look."])
        tests.insert(0, {"name": IN_DOUBT, "status": "failed", "output": output})
        notes = doubts + notes
    answers = {grade_id(cell): cell.source for cell in repaired.notebook.cells}
    for question in questions_of(lesson):
        text = "No answer was given." if question.id in repaired.blank else answers[question.id]
        name = f"{question.title} ({question.points:g} points, marked by hand)"
        tests.append({"name": name, "output": text})
    lines = [f"Note: {note}" for note in notes]
    return {
        "score": round(sum(result.points for result in results.values()), 4),
        "output": "\n".join(["The checks are those of your notebook, on new inputs.", *lines]),
        "tests": [test | {"output_format": "text", "visibility": "visible"} for test in tests],
    }


def _test(result: Result) -> dict[str, Any]:
    return {
        "name": result.name,
        "score": result.points,
        "max_score": result.max_points,
        "status": "passed" if result.status == "right" else "failed",
        "output": result.message,
    }


@contextlib.contextmanager
def _within(seconds: int) -> Iterator[None]:
    def interrupt(*_: Any) -> None:
        raise OutOfTime

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
