"""From an earlier format's hand work to entries of the log."""

from ...notebook.lessons import Lesson, exercise_of, grade_id, points_of
from ..log import LoggedAnswer
from ..marks import DECIMALS, Entry, Item, short_digest
from ..work import Answer
from .format_2 import Applied
from .stored import Given, StoredWork

# The earlier formats noted neither who gave a mark, nor when.
MARKER, TIME = "an earlier version", 0


def entries_of(
    stored: StoredWork, items: list[Item], applied: Applied
) -> dict[LoggedAnswer, Entry]:
    work, entries = stored.work, {}
    for cell, answer, text, hand in _with_comments_on_tests(stored):
        logged = LoggedAnswer(work.lesson.name, work.owner.id, cell, *answer, text)
        key = work.lesson.name, cell, work.owner.id, *answer, hand.score
        chosen, extra, adjustment = applied.get(key, []), hand.extra or 0, None
        if hand.score is not None:
            # The formgrader let a mark leave its range. What lies outside is extra credit now.
            given = min(max(hand.score, 0), answer.points)
            extra = round(extra + hand.score - given, DECIMALS)
            adjustment = round(given - sum(item.points or 0 for item in chosen), DECIMALS)
        # A reusable comment was a paragraph of the comment.
        reusable = {i.text: i for i in items if i.points is None and i[1:3] == key[:2]}
        paragraphs = (hand.comment or "").split("\n\n")
        chosen = chosen + [reusable[part] for part in paragraphs if part in reusable]
        comment = "\n\n".join(part for part in paragraphs if part not in reusable)
        ids, id = tuple(item.id for item in chosen), short_digest(logged.id, hand)
        entries[logged] = Entry(id, logged.id, MARKER, TIME, (), ids, adjustment, extra, comment)
    return entries


def _with_comments_on_tests(stored: StoredWork) -> list[Given]:
    """The formgrader kept an exercise's points with its test, and its comment with its code."""
    work, tests = stored.work, _tests_by_answer(stored.work.lesson)
    made = [one for one in stored.given if one.hand.score is not None or any(one.hand)]
    found = {(one.cell, one.answer): one for one in made if one.cell not in tests}
    for on_code in (one for one in made if one.cell in tests):
        test, points = tests[on_code.cell]
        # A test's answer is the code with its helpers, so without helpers the digest is the same.
        answer, text = Answer(on_code.answer.digest, points), on_code.text
        beside = [one for one in found.values() if one.cell == test and text in one.text]
        if on_code.answer == work.answers.get(on_code.cell) and test in work.answers:
            answer, text = work.answers[test], work.texts.get(test, "")
        elif beside:
            answer = beside[-1].answer
        own = found.get(
            (test, answer), Given(test, answer, text, on_code.hand._replace(comment=""))
        )
        comment = "\n\n".join(filter(None, [own.hand.comment, on_code.hand.comment]))
        found[test, answer] = own._replace(hand=own.hand._replace(comment=comment))
    return list(found.values())


def _tests_by_answer(lesson: Lesson) -> dict[str, tuple[str, float]]:
    """The test that names each answer cell, or else the next below it, or else the last."""
    place, tests, found = lesson.template.cells.index, lesson.cells("test"), {}
    for answer in lesson.cells("answer") if tests else []:
        named = [test for test in tests if exercise_of(test) == grade_id(answer)]
        below = [test for test in tests if place(test) > place(answer)]
        test = [*named, *below, tests[-1]][0]
        found[grade_id(answer)] = grade_id(test), points_of(test)
    return found
