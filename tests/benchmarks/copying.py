"""False alarms and finds on real students' programs: python -m tests.benchmarks.copying ZIP

ZIP is laid out as for `student_programs`. It does not say who wrote what, so a student is made of
one program for each of some tasks, drawn at random. The thresholds were chosen on every second
program, and this uses the others. Two programs that are drawn may be one person's two tries, or a
real copy; both count as false alarms here.
"""

import random
import sys
import zipfile

from textcat_exercises.course.reports.shared_passages import Part, suspect_pairs

SETTINGS = (50, 5), (50, 3), (50, 1), (10, 5)
PAIRS = 100_000


def programs_by_task(archive):
    for task in sorted(zipfile.Path(archive, "data/").iterdir(), key=str):
        folders = (task / "code" / label for label in ("correct", "wrong"))
        paths = [path for folder in folders for path in sorted(folder.iterdir(), key=str)]
        yield [Part("", path.read_text(encoding="utf-8"), True) for path in paths[1::2]]


def one_class(chance, tasks, size):
    """(false alarms, whether a whole copy is found, whether a copy of most answers is)."""
    *works, own = map(list, zip(*(chance.sample(task, size + 1) for task in tasks), strict=True))
    copied = len(tasks) // 2 + 1
    works += [works[0], works[1][:copied] + own[copied:]]
    pairs = {(pair.first, pair.second) for pair in suspect_pairs(works, [])}
    return sum(second < size for _, second in pairs), (0, size) in pairs, (1, size + 1) in pairs


def main(archive):
    chance, tasks = random.Random(0), list(programs_by_task(archive))
    for size, count in SETTINGS:
        pairs = size * (size - 1) // 2
        runs = [one_class(chance, chance.sample(tasks, count), size) for _ in range(PAIRS // pairs)]
        alarms, whole, most = (sum(column) / len(runs) for column in zip(*runs, strict=True))
        print(
            f"{size} students, {count} programs each: {1000 * alarms / pairs:.2f} false alarms in "
            f"1,000 pairs; found {whole:.0%} of whole copies, {most:.0%} of partial ones",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
