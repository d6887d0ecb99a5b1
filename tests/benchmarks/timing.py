"""Timing rivals in turns, so that a change in the machine's load hits them alike."""

import statistics
import time


def race(*contenders, rounds=5):
    """Each contender's median time, and its last result."""
    times, results = [[] for _ in contenders], [None] * len(contenders)
    for _ in range(rounds):
        for place, contender in enumerate(contenders):
            start = time.perf_counter()
            results[place] = contender()
            times[place].append(time.perf_counter() - start)
    return [statistics.median(own) for own in times], results


def report(work, ours, theirs, target=None):
    verdict = (
        ""
        if target is None
        else f"  target {target:g}×: {'met' if theirs / ours >= target else 'MISSED'}"
    )
    print(
        f"{work:58} {ours:8.4f} s against {theirs:8.3f} s: {theirs / ours:7.1f}×{verdict}",
        flush=True,
    )
