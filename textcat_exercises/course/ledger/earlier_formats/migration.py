"""Converting a database in one transaction. An empty one becomes a new ledger in the same way."""

import contextlib
import secrets
from typing import Any

from ....errors import TextcatError
from ....files import write_atomically
from ...notebook.lessons import Course, Lesson
from ..folder import FORMAT, GradingFolder
from ..ledger import EVERY_LESSON, TABLES, Ledger
from . import format_1, format_2
from .stored import StoredWork
from .to_entries import MARKER, entries_of

PUT_AWAY = "earlier-format"


def migrate(ledger: Ledger, course: Course | None) -> None:
    with ledger.transaction():
        # `textcat mark` and `textcat grade` may both be the first to open the folder.
        ledger.folder.settings = ledger.folder.settings_in(ledger.database)
        version = ledger.folder.settings.get("format", 1)
        if version == FORMAT:
            return
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        tables = {name for (name,) in ledger.sql(query)}
        reader = format_2 if version == 2 else format_1
        names = reader.lesson_names(ledger) if "notebook" in tables else []
        lessons = [_lesson(ledger.folder, course, name) for name in names]
        if lessons:
            backup = ledger.folder.records / f"gradebook-format-{version}.db"
            write_atomically(backup, ledger.database.serialize())
        has_items = "textcat_item" in tables
        items, applied = format_2.rubric(ledger, MARKER) if has_items else ([], {})
        for table in TABLES:
            ledger.sql(f"CREATE TABLE IF NOT EXISTS {table}")
        ledger.log.add_items(items)
        found = []
        for stored in reader.stored_works(ledger, lessons) if lessons else []:
            entries = entries_of(stored, items, applied)
            _enter(ledger, stored)
            ledger.log.add_answers([*stored.work.logged_answers, *entries])
            ledger.log.add_entries(entries.values())
            found.append(stored)
        _carry_over_notes(ledger, lessons, found)
        for table in tables - {"textcat_setting"}:
            ledger.sql(f'DROP TABLE "{table}"')
        ledger.remember(format=FORMAT, secret=secrets.token_hex(16), **_seed_of(ledger.folder))


def _lesson(folder: GradingFolder, course: Course | None, name: str) -> Lesson:
    if lesson := folder.earlier_lesson(name) or (course and course.lessons.get(name)):
        return lesson
    raise TextcatError(
        f"{folder.database} has grades for {name}, but the lesson itself is not in {folder.root}. "
        "Name its course with --course."
    )


def _enter(ledger: Ledger, stored: StoredWork) -> None:
    ledger.register(stored.work.lesson)
    if stored.graded and stored.submitted and stored.work.is_graded:
        ledger.store(stored.work, stored.submitted, stored.graded)
    else:
        ledger.save([stored.work])
    # A term's notebooks need not fit into memory together.
    stored.graded = stored.submitted = None


def _carry_over_notes(ledger: Ledger, lessons: list[Lesson], found: list[StoredWork]) -> None:
    """What the instructor was last told, what was written for upload, and the export's names."""
    in_upload: dict[str, Any] = {}
    for lesson in lessons:
        works, reported, entered = ledger.works(lesson), {}, {}
        for stored in (one for one in found if one.work.lesson is lesson):
            student = stored.work.owner.id
            standing = works[student].standing
            reported[student] = standing | (stored.reported or {}) | {"aside": standing["aside"]}
            reported[student]["grade"] = total = reported[student]["total"]
            if stored.entered and stored.entered[0]:
                shown, total = stored.entered
                entered[student] = [[*map(float, shown.split(" of ")), total]]
            # Neither format noted which lesson the file to upload is for.
            if total is not None:
                in_upload.setdefault(lesson.name, {})[student] = total
        ledger.write_note(lesson.name, "reported", reported)
        ledger.write_note(lesson.name, "entered", entered)
    ledger.write_note(EVERY_LESSON, "upload", in_upload)
    listed = (one.work for one in found if one.work.listed_as and one.work.owner.system != "Moodle")
    ledger.write_note(EVERY_LESSON, "roster", {w.owner.id: [w.listed_as, []] for w in listed})


def _seed_of(folder: GradingFolder) -> dict[str, str]:
    path = folder.root / ".grading-seed"
    return {"seed": path.read_text("utf-8-sig", "replace").strip()} if path.exists() else {}


def put_away_files(folder: GradingFolder) -> None:
    """With these in place, nbgrader's formgrader would offer to run students' code."""
    if not folder.has_earlier_config:
        return
    place = folder.records / PUT_AWAY
    records = [p for p in folder.records.iterdir() if p.is_dir() or p.suffix == ".json"]
    moves = [(path, place / "records" / path.name) for path in records if path != place]
    moves += [(folder.root / n, place / n) for n in ("autograded", "source", "nbgrader_config.py")]
    (place / "records").mkdir(parents=True, exist_ok=True)
    for path, target in moves:
        with contextlib.suppress(OSError):
            path.rename(target)
