"""Writing all that a grading run leaves for people."""

from ...files import write_atomically
from ...spreadsheets import csv_text
from ..ledger.folder import GradingFolder
from ..ledger.work import Work
from .class_report import class_report
from .feedback import feedback_page
from .feedback_zip import feedback_zip
from .tables import grades_table

GRADES, SKIPPED, REPORT = "grades.csv", "skipped.csv", "report.html"


def write_reports(
    folder: GradingFolder, works: list[Work], others: list[Work], skipped: list[tuple[str, str]]
) -> None:
    """`others` are of the lessons that this run is not about, whose pages stay as they are."""
    for lesson in dict.fromkeys(work.lesson for work in works):
        pages = {work: feedback_page(folder, work) for work in works if work.lesson is lesson}
        for work, page in pages.items():
            write_atomically(folder.feedback_page(work), page)
        if packed := feedback_zip(pages):
            write_atomically(folder.root / f"feedback-{lesson.name}.zip", packed)
    everyone = sorted(works + others, key=lambda work: work.lesson.name)
    write_atomically(folder.root / REPORT, class_report(folder, everyone, skipped))
    write_atomically(folder.root / GRADES, grades_table(everyone))
    write_atomically(folder.root / SKIPPED, csv_text([("file", "reason"), *skipped]))
