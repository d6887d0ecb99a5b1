"""Between the ledger and an LMS's export: whose line is whose."""

from ...errors import TextcatError
from ..ledger.ledger import EVERY_LESSON, Ledger
from ..ledger.work import Work
from ..lms.owner import Owner
from ..lms.sheet import Line, Sheet
from ..notebook.lessons import Lesson
from .intake import Intake

Matches = dict[str, list[Line]]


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
        if is_person:
            _list_as(works[student], lines[0])
        works[student].listed_time = max((line.time for line in lines), default="")
        works[student].flags = sorted({flag for line in lines for flag in line.flags})
    matched = {line.id for lines in matches.values() for line in lines}
    for line in sheet.lines:
        if line.id not in matched and line.id not in matches:
            owner = Owner(line.id, line.name, system=sheet.system)
            works.setdefault(line.id, ledger.new_work(lesson, owner))
            _list_as(works[line.id], line)
        elif line.id in works and line.id not in matches and works[line.id].status == "missing":
            # They were listed as absent, and have handed in since, under another id.
            ledger.forget(works.pop(line.id))
    ledger.save(works.values())
    # Moodle numbers its participants anew for each assignment. All other ids last the term.
    lasting = (work for work in works.values() if work.listed_as and work.owner.system != "Moodle")
    names = {work.owner.id: [work.listed_as, work.logins] for work in lasting}
    ledger.write_note(EVERY_LESSON, "roster", ledger.note(EVERY_LESSON, "roster") | names)


def _list_as(work: Work, line: Line) -> None:
    work.listed_as, work.logins = line.name, sorted({line.id, *line.aliases})
