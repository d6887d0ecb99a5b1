"""Our repair and containment as nbgrader preprocessors, for plain `nbgrader autograde`."""

import atexit
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets import Unicode
from traitlets.config import Config

from .author.student_copy import RELEASE_STEPS
from .notebook.fit_to_grade import require_fit_to_grade
from .notebook.lessons import MASTERS, RELEASED, Course, Lesson
from .notebook.reading import cells_of
from .notebook.repair import repair
from .runner import sandbox
from .runner.results import Runner, concerns
from .runner.seed import grading_seed

SAVED = "textcat_saved_checks"
# nbgrader makes its steps anew for each submission. The warm processes outlast them.
_runners: dict[tuple[Path, str, int], Runner] = {}


class CourseStep(steps.NbGraderPreprocessor):
    course = Unicode(".", help="The course folder.").tag(config=True)

    def lesson(self, resources: Any) -> Lesson:
        course = Course(Path(self.course))
        lesson = course.read_lesson(resources["nbgrader"]["assignment"])
        require_fit_to_grade(course, lesson)
        return lesson


class RepairSubmission(CourseStep):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        repaired = repair(self.lesson(resources), cells_of(nb))
        for note in repaired.repairs:
            self.log.warning("Repaired: %s", note)
        repaired.notebook.metadata[SAVED] = repaired.saved
        return repaired.notebook, resources


class ExecuteAnswers(CourseStep):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if not sandbox.can_confine():
            self.log.warning(sandbox.UNCONFINED)
        root, lesson = Path(self.course), self.lesson(resources)
        key = root.resolve(), lesson.fingerprint, grading_seed(root)
        if key not in _runners:
            _runners[key] = Runner([lesson], key[-1], private=[root])
            atexit.register(_runners[key].__exit__)
        results = _runners[key].results(lesson, nb)
        for note in concerns(results, nb.metadata.pop(SAVED, {})):
            self.log.warning(note)
        return nb, resources


def configure(config: Config, course: str | Path) -> None:
    """Call this from a course's nbgrader_config.py."""
    config.CourseDirectory.source_directory = MASTERS
    config.CourseDirectory.release_directory = RELEASED
    config.CourseStep.course = str(course)
    config.GenerateAssignment.preprocessors = RELEASE_STEPS
    config.Autograde.sanitize_preprocessors = [
        RepairSubmission,
        steps.OverwriteKernelspec,
        steps.OverwriteCells,
        steps.CheckCellMetadata,
    ]
    config.Autograde.autograde_preprocessors = [
        ExecuteAnswers,
        steps.SaveAutoGrades,
        steps.AssignLatePenalties,
        steps.CheckCellMetadata,
    ]
