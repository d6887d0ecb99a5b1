"""Bringing the ledger up to date with a download: only what has changed is run."""

import hashlib
import io
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import PurePosixPath

from tqdm import tqdm

from ...cache import code_version
from ...checking import Result
from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..lms.download import File
from ..notebook.lessons import Lesson
from ..notebook.reading import Unreadable, read_cells
from ..notebook.repair import repair
from ..runner.doubts import doubts_about
from ..runner.results import Runner
from ..runner.supervisor import WorkerFailure
from .intake import Intake
from .pick_file import Submission


@dataclass
class Queue:
    """Only the workers are waited on in other threads; this one writes the ledger."""

    ledger: Ledger
    runner: Runner
    jobs: int

    def grade(self, lesson: Lesson, intake: Intake) -> int:
        """Returns how many notebooks had to be run."""
        self.ledger.register(lesson)
        works = self.ledger.works(lesson)
        for owner in intake.students.values():
            works.setdefault(owner.id, self.ledger.new_work(lesson, owner))
        handed_in = {one.owner.id: one for one in intake.submissions if one.lesson == lesson.name}
        due, unchanged = [], []
        for student, work in works.items():
            one = handed_in.get(student) or self._stored(work)
            if one and not one.repaired:
                self._withdraw(work, one, one.problem)
            elif one and not self._is_current(work, one):
                due.append((work, one))
            else:
                unchanged.append(self._described(work, one) if one else work)
        self.ledger.save(unchanged)
        pool = ThreadPoolExecutor(self.jobs)
        try:
            running = {pool.submit(self._results, lesson, one): (work, one) for work, one in due}
            for future in tqdm(as_completed(running), "Grading", len(due), disable=None):
                self._enter(*running.pop(future), future)
        finally:
            pool.shutdown(cancel_futures=True)
        return len(due)

    def _stored(self, work: Work) -> Submission | None:
        """The earlier file of a student who is not in this download, if it must be run again."""
        if not (content := self.ledger.submitted(work)):
            return None
        file = File(PurePosixPath(work.file), len(content), 0, lambda: io.BytesIO(content))
        one = Submission(work.owner, work.lesson.name, file, doubts=work.doubts)
        one.digest = hashlib.sha256(content).hexdigest()
        if self._is_current(work, one):
            return None
        try:
            one.repaired = repair(work.lesson, read_cells(content))
        except Unreadable:
            one.problem = "its stored copy cannot be read; grade its download again"
        return one

    def _fingerprint(self, lesson: Lesson, one: Submission) -> str:
        parts = one.digest, lesson.fingerprint, code_version(), self.runner.seed, self.runner.limits
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _is_current(self, work: Work, one: Submission) -> bool:
        is_alike = work.fingerprint == self._fingerprint(work.lesson, one)
        # The library may be there by now, or the machine quiet.
        may_recover = any(work.results[cell].obstacle for cell in work.held.keys() & work.results)
        return is_alike and not may_recover and self.ledger.has_notebook(work)

    def _results(self, lesson: Lesson, one: Submission) -> dict[str, Result]:
        assert one.repaired
        return self.runner.results(lesson, one.repaired.notebook)

    def _enter(self, work: Work, one: Submission, future: Future[dict[str, Result]]) -> None:
        assert one.repaired and one.file
        try:
            work.results = future.result()
        except WorkerFailure as problem:
            self._withdraw(work, one, str(problem))
            return
        repaired = one.repaired
        work.fingerprint, work.problem = self._fingerprint(work.lesson, one), ""
        work.repairs, work.blank = repaired.repairs, repaired.blank
        work.remarks = repaired.remarks
        self.ledger.enter(self._described(work, one), one.file.read(), repaired.notebook)

    def _withdraw(self, work: Work, one: Submission, problem: str) -> None:
        """The marks stay, in case the same answers come back."""
        work.fingerprint, work.problem, work.results = "", problem, {}
        self.ledger.withdraw(self._described(work, one))

    def _described(self, work: Work, one: Submission) -> Work:
        # In Moodle, a team can have the number of a participant who was listed as absent.
        if one.owner.system == "Moodle" and one.owner.name != work.owner.name:
            work.listed_as = ""
        work.owner, work.doubts = one.owner, one.doubts
        work.file = str(one.path) if one.repaired else ""
        if one.documents is not None:
            work.documents = {self._kept(file): file.path.name for file in one.documents}
            work.other_files = {self._kept(file): file.path.name for file in one.other_files}
        if one.repaired:
            work.loose = one.repaired.loose
            work.unsure = doubts_about(work.results, one.repaired, [*work.documents.values()])
        return work

    def _kept(self, document: File) -> str:
        """The name of our copy. One that is too large or unreadable has none under that name."""
        try:
            content = document.read()
        except Unreadable:
            return hashlib.sha256(ascii((document.path, document.size)).encode()).hexdigest()[:16]
        name = hashlib.sha256(content).hexdigest()[:16]
        self.ledger.keep_document(name, content)
        return name
