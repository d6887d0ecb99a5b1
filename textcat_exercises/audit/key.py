"""For the instructor: what is wrong with a student's report."""

import difflib
from typing import Any

from .figures import Figures
from .ids import normalized
from .listing import listing
from .plan import Plan, plan_for

BOTH = "both"
# The ids whose key this process has looked up, so that a check can tell an answer that did.
looked_up: list[str] = []


def findings_for(id: str | int) -> dict[str, Any]:
    """What `audit_findings` should return."""
    plan = plan_for(normalized(id))
    looked_up.append(plan.id)
    alone = {flaw: plan.figures(flaw)[0] for flaw in plan.flaws}
    return {"id": id, **alone, BOTH: plan.figures(*plan.flaws)[0]}


def answer_key(id: str | int) -> str:
    """The flaws of an id's task, the lines that repair them, and every figure that counts."""
    plan = plan_for(normalized(id))
    looked_up.append(plan.id)
    lines = [f"{plan.id}: posts about {plan.theme.topic}, target {plan.target:.2f}"]
    lines.append(f"reported: {_described(plan, plan.figures())}")
    for flaw in plan.flaws:
        lines += ["", f"{flaw} repaired: {_described(plan, plan.figures(flaw))}"]
        changes = difflib.ndiff(listing(plan).splitlines(), listing(plan, [flaw]).splitlines())
        lines += [line for line in changes if line[0] in "+-" and line[1:].strip()]
    lines += ["", f"both repaired: {_described(plan, plan.figures(*plan.flaws))}"]
    return "\n".join(lines)


def _described(plan: Plan, figures: list[Figures]) -> str:
    usual, *others = dict.fromkeys(figures)
    target = "meets" if usual.score >= plan.target else "misses"
    gain = "beats" if usual.gain > 0 else "is not shown to beat"
    also = "".join(f"\n  also accepted: {other}" for other in others)
    return f"{usual}, which {target} the target and {gain} the filter{also}"
