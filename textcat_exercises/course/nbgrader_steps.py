"""Our repair and containment as nbgrader preprocessors, for plain `nbgrader autograde`."""

import atexit
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader import preprocessors as steps
from traitlets import Bool, Unicode
from traitlets.config import Config

from ..errors import TextcatError
from ..files import files_in
from .author.student_copy import RELEASE_STEPS
from .grade.pick_file import DATA
from .lms.systems import NBGRADERS_FILES
from .notebook import sanitize
from .notebook.companions import hidden_files
from .notebook.fit_to_grade import require_fit_to_grade
from .notebook.lessons import MASTERS, RELEASED, Course, Lesson, read_course_notebook
from .notebook.reading import cells_of
from .notebook.repair import Repaired, repair
from .runner import sandbox
from .runner.doubts import doubts_about
from .runner.results import Runner
from .runner.seed import grading_seed

NEEDS_CONSENT = (
    f"{sandbox.NO_SANDBOX} {sandbox.SAFE_WAYS} Nothing was run. To grade here all the same, put "
    "`c.ExecuteAnswers.no_sandbox = True` into nbgrader_config.py."
)
# What the repair found, on its way to the step that runs the notebook.
SIGNS = "textcat_signs"
IN_DOUBT = "**These points may be too low. Ask your instructor to look at them.**"
# nbgrader makes its steps anew for each submission. The warm processes outlast them.
_runners: dict[tuple[Path, str, int], Runner] = {}


class CourseStep(steps.NbGraderPreprocessor):
    course = Unicode(".", help="The course folder.").tag(config=True)

    def lesson(self, resources: Any) -> Lesson:
        course = Course(Path(self.course))
        lesson = course.read_lesson(resources["nbgrader"]["assignment"])
        require_fit_to_grade(course, lesson)
        return lesson


class WithholdHiddenFiles(CourseStep):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        """By now, `generate_assignment` has copied every file that lies beside the master."""
        root, name = Path(self.course), resources["nbgrader"]["assignment"]
        master = read_course_notebook(root / MASTERS / name / f"{name}.ipynb")
        for path in hidden_files(root / MASTERS / name, master, nb):
            (root / RELEASED / name / path).unlink(missing_ok=True)
        return nb, resources


class RepairSubmission(CourseStep):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        repaired = repair(self.lesson(resources), cells_of(nb))
        for note in repaired.repairs:
            self.log.warning("Repaired: %s", note)
        repaired.notebook.metadata[SIGNS] = {"saved": repaired.saved, "loose": repaired.loose}
        return repaired.notebook, resources


class ExecuteAnswers(CourseStep):
    no_sandbox = Bool(False, help="Run students' code even without a sandbox.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if not sandbox.can_confine():
            if not self.no_sandbox:
                raise TextcatError(NEEDS_CONSENT)
            self.log.warning(sandbox.NO_SANDBOX)
        root, lesson = Path(self.course), self.lesson(resources)
        key = root.resolve(), lesson.fingerprint, grading_seed(root)
        if key not in _runners:
            _runners[key] = Runner([lesson], key[-1], private=[root])
            atexit.register(_runners[key].__exit__)
        results = _runners[key].results(lesson, nb)
        repaired = Repaired(nb, **nb.metadata.pop(SIGNS, {}))
        if doubts := doubts_about(results, repaired, _documents(resources, lesson)):
            self._tell(nb, resources["nbgrader"]["student"], list(doubts.values()))
        return nb, resources

    def _tell(self, nb: NotebookNode, student: str, doubts: list[str]) -> None:
        """nbgrader cannot hold a grade. So the log says it, and the top of the feedback."""
        self.log.warning("The grade of %s is IN DOUBT: %s", student, "; ".join(doubts))
        text = sanitize.markdown("\n".join([IN_DOUBT, "", *(f"- {why}" for why in doubts)]), {})
        nb.cells.insert(0, v4.new_markdown_cell(text["source"], id="grade-in-doubt"))


def _documents(resources: Any, lesson: Lesson) -> list[str]:
    """nbgrader runs its last steps in its copy of the submission, which has the other files."""
    names = files_in(Path(resources["metadata"]["path"]))
    own = (
        name for name in names if name.name not in NBGRADERS_FILES and name not in lesson.companions
    )
    return [name.name for name in own if name.suffix.lower() not in (*DATA, ".ipynb")]


def configure(config: Config, course: str | Path) -> None:
    """Call this from a course's nbgrader_config.py."""
    config.CourseDirectory.source_directory = MASTERS
    config.CourseDirectory.release_directory = RELEASED
    config.CourseStep.course = str(course)
    config.GenerateAssignment.preprocessors = [*RELEASE_STEPS, WithholdHiddenFiles]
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
