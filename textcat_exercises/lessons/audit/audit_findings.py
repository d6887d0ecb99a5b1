"""`audit_findings`: an audit's results, judged against the task that the student's id gives.

Only a flaw's name together with its figures is ever compared with the truth. All other feedback
follows from what the student wrote and from the report, so it gives nothing away.
"""

import difflib
import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from time import sleep
from typing import Any

from ...audit.figures import DECIMALS, Figures, as_figures
from ...audit.flaws import FLAWS
from ...audit.ids import IdError, normalized
from ...audit.key import BOTH, answer_key, findings_for, looked_up
from ...audit.plan import Plan, plan_for
from ...checking import Exercise, Result
from ...checking.exercise import PersonalTask
from ...checking.judging import unattempted
from ...checking.points import for_confirmed
from ...checking.running import attempt
from ...checking.student import state
from ...checking.values import cut

# One unit of the last decimal, so that cutting a figure off is as good as rounding it.
TOLERANCE = 1.001 * 10**-DECIMALS
# A loop over names and figures would otherwise find them in seconds.
FREE_MISSES, PAUSE_SECONDS = 30, 1.0
_misses = itertools.count(1)

FORM = (
    '`audit_findings` must be a function that returns a dict such as `{"id": my_id(), '
    '"a flaw\'s name": (0.1234, 0.0567)}`.'
)
UNCONFIRMED = (
    "Either that flaw is not in your report, or its repair gives other figures; the check does not "
    "say which. Start from the report's code, repair only this flaw, and keep to the three rules."
)
UNCONFIRMED_TOGETHER = (
    "Make both of your repairs in one copy of the report's code, and change nothing else."
)

# The entries of the stub's example. One that is still there is not an attempt.
PLACEHOLDERS = {
    "one flaw": Figures(0.1234, 0.0567),
    "the other flaw": Figures(0.2345, 0.0678),
    BOTH: Figures(0.0123, -0.0456),
}

Claims = dict[str, Figures]


class BadFindings(Exception):
    """Its arguments are the mistake's short name, and the advice."""


def audit_findings() -> dict[str, Any]:
    return findings_for("master-copy")


def judge_findings(exercise: Exercise, answer: Any, seed: int) -> Result:
    nothing = Result(exercise.name, "wrong", 0.0, exercise.points)
    if not callable(answer):
        return replace(nothing, advice=FORM, mistake="wrong form")
    returned: list[Any] = []

    def keep(function: Callable[[], Any]) -> int:
        # `attempt` guards the call, but reads only numbers from it.
        returned.append(function())
        return 0

    # At grading the process is this notebook's alone, so a look-up in any of its cells counts.
    earlier_look_ups = len(looked_up) if state.grading_seed is None else 0
    seen = attempt(replace(exercise, drive=keep), answer, (), 0)
    if seen.error is NotImplementedError and seen.raised_in == "my_id":
        advice = "Enter your id in `my_id`, near the top, and run that cell."
        return replace(nothing, advice=advice, mistake="no id")
    if seen.error is NotImplementedError:
        return unattempted(exercise)
    if seen.error:
        advice = "It stopped before returning anything. Type the figures in as plain numbers."
        return replace(nothing, status="crashed", advice=advice, crash=seen.crash)
    try:
        nothing = replace(nothing, personal_id=_id_in(returned[0]))
        claims, unread = _claims_in(returned[0])
    except BadFindings as problem:
        return replace(nothing, mistake=problem.args[0], advice=problem.args[1])
    if answer is not exercise.reference and nothing.personal_id in looked_up[earlier_look_ups:]:
        advice = (
            "It calls `audit.key`, which does this exercise for you. Make the repairs yourself."
        )
        return replace(nothing, status="not allowed", advice=advice, mistake="banned call")
    result = _marked(nothing, claims, plan_for(nothing.personal_id))
    if unread and result.status != "right":
        return replace(result, mistake=unread[0].args[0], advice=unread[0].args[1])
    return result


def _id_in(findings: Any) -> str:
    if not isinstance(findings, Mapping):
        raise BadFindings("wrong form", FORM)
    ids = [value for key, value in findings.items() if _plain(key) == "id"]
    if len(ids) != 1:
        raise BadFindings("no id", 'The findings need one entry `"id": my_id()`.')
    try:
        return normalized(ids[0])
    except IdError as error:
        raise BadFindings("no id", f"{error} Only your own task earns points.") from None


def _claims_in(findings: Mapping[Any, Any]) -> tuple[Claims, list[BadFindings]]:
    """The entries that can be read, and what is amiss with the others, which cost nothing."""
    claims, unread = Claims(), []
    for key, value in findings.items():
        name, figures = _plain(key), as_figures(value)
        if name == "id" or (name, figures) in PLACEHOLDERS.items():
            continue
        if name in claims:
            raise BadFindings("too many flaws", f"`{name}` stands there twice.")
        if name not in (*FLAWS, BOTH):
            similar = difflib.get_close_matches(name, (*FLAWS, BOTH), n=1)
            advice = (
                f"Did you mean `{similar[0]}`?" if similar else f"Those are: {', '.join(FLAWS)}."
            )
            unread.append(
                BadFindings("unknown name", f"`{name}` is not in the list of flaws. {advice}")
            )
        elif figures is None:
            advice = f"Give `{name}` its score and its gain, as two numbers: `(0.1234, 0.0567)`."
            unread.append(BadFindings("no figures", advice))
        else:
            claims[name] = figures
    if len(claims.keys() - {BOTH}) > 2:
        raise BadFindings("too many flaws", "The report has exactly two flaws. Name at most two.")
    return claims, unread


def _plain(key: Any) -> str:
    return cut(" ".join(str(key).casefold().replace("_", " ").replace("-", " ").split()), 60)


def _marked(nothing: Result, claims: Claims, plan: Plan) -> Result:
    verdicts = {
        name: name in plan.flaws and _is_among(figures, plan.figures(name))
        for name, figures in claims.items()
        if name != BOTH
    }
    # The honest figures can be had without knowing either flaw, so they count only after both.
    if BOTH in claims and sum(verdicts.values()) == 2:
        verdicts[BOTH] = _is_among(claims[BOTH], plan.figures(*plan.flaws))
    confirmed = sum(verdicts.values())
    result = replace(
        nothing, points=for_confirmed(nothing.max_points, confirmed, 3), kinds=verdicts
    )
    if confirmed == 3:
        advice = f"The audit of the task for `{plan.id}` is confirmed."
        return replace(result, status="right", advice=advice)
    missed = [name for name, is_confirmed in verdicts.items() if not is_confirmed]
    if not missed:
        return replace(result, mistake="unfinished", advice=_next_move(confirmed))
    if next(_misses) > FREE_MISSES:
        sleep(PAUSE_SECONDS)
    mistake, advice = _diagnosis(missed[0], claims, plan.figures()[0])
    advice = f"`{missed[0]}` is not confirmed for the id `{plan.id}`. {advice}"
    return replace(result, mistake=mistake, advice=advice)


def _next_move(confirmed: int) -> str:
    return [
        f"Name a flaw, with the figures that its repair gives. `{BOTH}` counts only after two.",
        "One flaw is confirmed. Go back to the report's own code, and look for the other.",
        f"Both flaws are confirmed. Now repair them together, and give the figures as `{BOTH}`.",
    ][confirmed]


def _diagnosis(name: str, claims: Claims, reported: Figures) -> tuple[str, str]:
    figures = claims[name]
    if max(map(abs, figures)) > 1:
        return "percentages", "Give the figures as fractions of 1: 0.6123, not 61.23."
    if figures.gain > figures.score:
        return "figures swapped", "A gain cannot exceed the score. The score comes first."
    if _is_among(figures, [reported]):
        return "figures unchanged", (
            "Those are the report's own figures, and repairing a real flaw lowers at least one of "
            "them. Either that part was sound, or your change did not take effect."
        )
    if _is_among(figures, [claims[other] for other in claims if other != name]):
        return "repairs mixed", (
            "Two of your entries have the same figures. A flaw's figures come from repairing it "
            f"alone, with the other left in; only `{BOTH}` has the two repairs together."
        )
    if all(round(figure, DECIMALS - 1) == figure for figure in figures):
        return "too few decimals", f"Give {DECIMALS} decimals, as `task.run` shows them."
    return "not confirmed", UNCONFIRMED_TOGETHER if name == BOTH else UNCONFIRMED


def _is_among(figures: Figures, others: list[Figures]) -> bool:
    return any(
        abs(figures.score - score) <= TOLERANCE and abs(figures.gain - gain) <= TOLERANCE
        for score, gain in others
    )


EXERCISE = Exercise(
    reference=audit_findings,
    points=6,
    judge=judge_findings,
    personal_task=PersonalTask(lambda names: normalized(names["my_id"]()), answer_key),
    hints=[
        "Cover the comments, and follow the test labels. They may be used to measure, and for "
        "nothing else. Trace every name back to the posts that it was made from, however "
        "innocent it sounds.",
        "Two flaws hide in the posts. Count the test texts that are still in `train` when the "
        "model is fitted. Then print a post, and what `clean` leaves of it: is there a name?",
        "Put numbers to the rest. Inside `experiment`, print `f1(Y_test, decisions)` beside "
        "`score`, and the plain difference in F1 beside `gain`. Print the fewest keywords for "
        "which `baseline` says yes beside the best number on `valid`. If in doubt, make the "
        "repair: where there is no flaw, both figures stay exactly as they were.",
    ],
)
