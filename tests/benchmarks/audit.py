"""Lesson 7's tasks over many ids: python -m tests.benchmarks.audit [IDS [RUN]]

It makes the tasks of IDS ids, runs the code of the first RUN of them, and repairs every fifth one.
"""

import statistics
import sys
import time
from collections import Counter, defaultdict

from tests.audit.properties import effects, verify_no_third_flaw, verify_repairs
from textcat_exercises.audit import open_task
from textcat_exercises.audit.key import findings_for
from textcat_exercises.audit.plan import plan_for
from textcat_exercises.lessons.audit.audit_findings import EXERCISE, TOLERANCE, judge_findings

REPAIR_EVERY = 5


def accepted(id):
    plan = plan_for(id)
    return {flaw: plan.figures(flaw) for flaw in plan.flaws}


def fits(theirs, mine):
    """How many of a classmate's findings are right for my task too."""
    return sum(
        any(max(abs(a - b) for a, b in zip(ways[0], way, strict=True)) <= TOLERANCE for way in own)
        for flaw, ways in theirs.items()
        if (own := mine.get(flaw))
    )


def main(count=500, run=100):
    ids = [f"s{20260000 + number}" for number in range(count)]
    seconds, raised, keys, verdicts = [], defaultdict(list), [], Counter()
    for place, id in enumerate(ids):
        findings = findings_for(id)
        plan_for.cache_clear()
        start = time.process_time()
        assert judge_findings(EXERCISE, lambda right=findings: right, 0).status == "right"
        seconds.append(time.process_time() - start)
        for flaw, effect in effects(id).items():
            raised[flaw].append(effect)
        keys.append(accepted(id))
        verdicts[findings["both"].score >= plan_for(id).target, findings["both"].gain > 0] += 1
        if place < run:
            task = open_task(id)
            verify_no_third_flaw(task)
            if place % REPAIR_EVERY == 0:
                verify_repairs(task)

    print(f"{count} ids: each flaw alone overturns a claim")
    print(f"{min(run, count)} ids: the code gives its figures, and has no third flaw")
    print(f"{len(ids[:run:REPAIR_EVERY])} ids: its repairs give the figures that the check expects")
    for flaw, sizes in sorted(raised.items()):
        least, middle = min(sizes), statistics.median(sizes)
        print(f"  {flaw:17} {len(sizes):3} tasks, adds at least {least:.3f}, median {middle:.3f}")
    for (meets, beats), tasks in sorted(verdicts.items()):
        print(f"  repaired, meets the target: {meets!s:5}  beats the filter: {beats!s:5} {tasks:4}")
    fitting = Counter(fits(a, b) for a in keys for b in keys if a is not b)
    print(f"Of {fitting.total():,} copied answers, {fitting[1]} fit one flaw, {fitting[2]} both")
    print(
        f"A first check, CPU: median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
