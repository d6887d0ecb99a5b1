"""Between the ledger and an LMS's export: whose line is whose, and which grades go in."""

from ...errors import TextcatError
from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..lms.owner import Owner
from ..lms.sheet import Line, Sheet
from ..lms.table import number
from ..notebook.lessons import Lesson
from .intake import Intake

Matches = dict[str, list[Line]]
UNMATCHED = "is not in the gradebook, or could be more than one of its students"


def match(sheet: Sheet, intake: Intake) -> Matches:
    """Raises, before anything is graded, if these grades can't go into this export."""
    if len(intake.lessons) > 1:
        listed = "".join(f"\n  {name}" for name in intake.lessons)
        raise TextcatError(
            f"Name the lesson for the gradebook with --lesson. The candidates are:{listed}"
        )
    if intake.system not in ("folders", sheet.system):
        raise TextcatError(
            f"The submissions are from {intake.system}, but {sheet.table.path} is not."
        )
    matches = sheet.match([one.owner for one in intake.submissions])
    if not any(matches.values()):
        raise TextcatError(
            f"No submission belongs to a student in {sheet.table.path}. Are both from the same "
            "assignment? For Moodle teams, the worksheet needs its Group column."
        )
    return matches


def take_roster(ledger: Ledger, lesson: Lesson, sheet: Sheet, matches: Matches) -> None:
    """Note the export's names and flags, and its students who have handed in nothing."""
    works = ledger.works(lesson)
    earlier = [
        w.owner for w in works.values() if w.status != "missing" and w.owner.id not in matches
    ]
    matches = matches | sheet.match(
        [
            o
            for o in earlier
            if o.system in ("folders", sheet.system) and not o.id.startswith("anon_")
        ]
    )
    for student, lines in matches.items():
        is_person = len(lines) == 1 and sheet.system != "Moodle"
        is_person |= len(lines) == 1 and lines[0].id == student
        works[student].listed_as = lines[0].name if is_person else works[student].listed_as
        works[student].flags = sorted({flag for line in lines for flag in line.flags})
    matched = {line.id for lines in matches.values() for line in lines}
    for line in sheet.lines:
        if line.id not in matched and line.id not in matches:
            owner = Owner(line.id, line.name, system=sheet.system)
            works.setdefault(line.id, ledger.new_work(lesson, owner)).listed_as = line.name
        elif line.id in works and line.id not in matches and works[line.id].status == "missing":
            # They were listed as absent, and have handed in since, under another id.
            ledger.forget(works.pop(line.id))
    ledger.save(works.values())


def fill(
    sheet: Sheet, works: dict[str, Work], matches: Matches, overwrite: bool
) -> tuple[dict[Line, float], list[str]]:
    """(the grades to upload, who was left out and why)."""
    left, claims = [], dict[str, list[Work]]()
    for student, lines in matches.items():
        work = works[student]
        if work.status == "missing":
            continue
        if remark := sheet.remark(work.owner, lines) if lines else UNMATCHED:
            left.append(f"{work.owner}: {remark}")
        for line_id in {line.id for line in lines}:
            claims.setdefault(line_id, []).append(work)
    grades = {}
    for line in sheet.lines:
        grade = _grade(line, claims.get(line.id, []), overwrite)
        if isinstance(grade, str):
            left.append(f"{line}: {grade}")
        else:
            grades[line] = grade
    return grades, left


def _grade(line: Line, works: list[Work], overwrite: bool) -> float | str:
    """The grade on the LMS's scale, or the reason why the line gets none."""
    if len(works) != 1 and not line.barrier:
        return "matches several submissions" if works else "has no submission in this download"
    if line.barrier:
        return line.barrier
    (work,) = works
    if work.total is None or work.held:
        reason = "has written answers to mark" if work.is_graded else f"failed: {work.problem}"
        reason = "is held, until you confirm the grade" if work.held else reason
        return reason + (f"; the gradebook's {line.present!r} stays" if line.present else "")
    maximum = work.lesson.maximum("test") + work.lesson.maximum("written")
    if not maximum:
        return "gets no grade, since the lesson carries no points"
    grade = round(work.total / maximum * line.maximum, 2)
    if line.present and number(line.present) != grade and not overwrite:
        return f"keeps {line.present!r}; --overwrite would enter {grade:g}"
    return grade
