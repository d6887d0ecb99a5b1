"""Writing all that a grading run leaves for people."""

from collections.abc import Collection

from ...files import write_atomically
from ...spreadsheets import csv_text
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.marks import short_digest
from ..ledger.work import Work
from ..notebook.lessons import Lesson
from .class_report import class_report
from .feedback import FeedbackPages
from .feedback_zip import feedback_zip
from .marks_table import write_marks_table
from .tables import grades_table

GRADES, SKIPPED, REPORT = "grades.csv", "skipped.csv", "report.html"


def write_reports(ledger: Ledger, works: list[Work], graded: Collection[str] = ()) -> list[str]:
    """Feedback is written for the lessons just `graded`, and those in which anything has changed.

    Returns what the instructor must be told.
    """
    root = ledger.folder.root
    for lesson in dict.fromkeys(work.lesson for work in works):
        own = [work for work in works if work.lesson is lesson]
        state = {"digest": _digest_of_feedback(ledger, lesson, own)}
        is_current = ledger.note(lesson.name, "feedback") == state
        if (
            lesson.name in graded
            or not is_current
            or not ledger.folder.feedback_page(own[0]).exists()
        ):
            _write_feedback(ledger, lesson, own)
            ledger.write_note(lesson.name, "feedback", state)
    skipped = ledger.note(EVERY_LESSON, "skipped").items()
    write_atomically(root / REPORT, class_report(ledger, works))
    write_atomically(root / GRADES, grades_table(works))
    write_atomically(root / SKIPPED, csv_text([("file", "reason"), *skipped]))
    return write_marks_table(ledger, works)


def _digest_of_feedback(ledger: Ledger, lesson: Lesson, works: list[Work]) -> str:
    items = [item for item in ledger.log.rubric().values() if item.lesson == lesson.name]
    states = [(w.fingerprint, w.name, w.hand_work, w.ruling.adjustments, w.held) for w in works]
    return short_digest(items, states)


def _write_feedback(ledger: Ledger, lesson: Lesson, works: list[Work]) -> None:
    folder, feedback = ledger.folder, FeedbackPages(ledger, lesson)
    pages = {work: feedback.page(work) for work in works}
    for work, page in pages.items():
        write_atomically(folder.feedback_page(work), page)
    if packed := feedback_zip(pages):
        write_atomically(folder.root / f"feedback-{lesson.name}.zip", packed)
