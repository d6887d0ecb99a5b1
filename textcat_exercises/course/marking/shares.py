"""Splitting the unmarked answers among markers."""

from itertools import pairwise
from typing import NamedTuple

EVERYONE = "*"
# A share may be this much larger or smaller than the others, to keep a question with one marker.
SLACK = 0.1


class ToMark(NamedTuple):
    lesson: str
    cell: str
    student: str


def split(
    tasks: list[ToMark], markers: list[str], by: str, shared: int, earlier: dict[ToMark, str]
) -> dict[ToMark, str]:
    """Who marks each task. One that was given out `earlier` stays with its marker."""
    shares = {task: earlier[task] for task in tasks if task in earlier}
    new = [task for task in tasks if task not in earlier]
    lessons = {task.lesson for task in tasks}
    so_far = sum(whose == EVERYONE and task.lesson in lessons for task, whose in earlier.items())
    lacking = max(shared - so_far, 0)
    pool = new if len(new) >= lacking else [one for one in tasks if shares.get(one) != EVERYONE]
    count = min(lacking, len(pool))
    shares |= {pool[(2 * n + 1) * len(pool) // (2 * count)]: EVERYONE for n in range(count)}
    new = [task for task in new if task not in shares]
    if by == "student":
        new.sort(key=lambda task: task.student)
    groups = [task.student if by == "student" else task[:2] for task in new]
    slack = len(new) if by == "student" else SLACK * len(new) / len(markers)
    edges = [0, *(n for n in range(1, len(new)) if groups[n] != groups[n - 1]), len(new)]
    cuts = []
    for place in (round(n * len(new) / len(markers)) for n in range(len(markers) + 1)):
        distance, edge = min((abs(edge - place), edge) for edge in edges)
        cuts.append(edge if distance <= slack else place)
    for marker, (start, stop) in zip(markers, pairwise(cuts), strict=True):
        shares |= dict.fromkeys(new[start:stop], marker)
    return shares
