"""How soon the next answer shows: python -m tests.benchmarks.marking [STUDENTS]

Each student has two written answers and a picture of their own. Their code is not run. The rival
is the same page for a class of 30, so the ratio shows what the size of the class costs.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from tests.support.marking import IDEAS, picture, with_outputs, wording
from tests.support.marking_page import laptops, opened, served
from tests.support.notebooks import make_zip, results_without_running, textcat
from textcat_exercises.course.runner.results import Runner

SMALL, STEPS, TARGET_MS = 30, 25, 100
# From the key to the first frame after the next answer's text is in the page.
NEXT_ANSWER = """async () => {
  const down = (key) => new KeyboardEvent("keydown", { key, bubbles: true });
  const press = (key) => document.body.dispatchEvent(down(key));
  const frame = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  const text = () => document.getElementById("answer").textContent;
  const [before, start] = [text(), performance.now()];
  press("f");
  press("Enter");
  do await frame(); while ([before, "Loading…"].includes(text()));
  return performance.now() - start;
}"""


def graded_class(folder, students):
    image, files = picture(), {}
    for number in range(students):
        texts = [" ".join(wording(idea, number + n) for idea in IDEAS) for n in (0, students)]
        notebook = with_outputs(texts[0], image + "AAAA" * number).answer(
            "names-or-topics", texts[1]
        )
        files[f"s{number}/lab.ipynb"] = notebook.bytes()
    with mock.patch.object(Runner, "results", results_without_running):
        textcat(
            "grade", make_zip(folder / f"{students}.zip", files), "--out", folder / f"{students}"
        )
    return folder / f"{students}"


def measure(laptop, address):
    start = time.perf_counter()
    page = opened(laptop(), address)
    opening, times = time.perf_counter() - start, []
    for _ in range(STEPS):
        # No marker reads faster than this.
        page.wait_for_timeout(200)
        times.append(page.evaluate(NEXT_ANSWER))
    page.context.close()
    return statistics.median(times), max(times), opening


def main(students=1000):
    with tempfile.TemporaryDirectory() as folder, laptops(shutil.which("chromium")) as laptop:
        figures = {}
        for size in (SMALL, int(students)):
            out = graded_class(Path(folder), size)
            textcat("mark", out, "--packets", "all")
            figures["packet", size] = measure(laptop, (out / "packets" / "all.html").as_uri())
            with served(out) as address:
                figures["served", size] = measure(laptop, address)
    for (kind, size), (median, most, opening) in sorted(figures.items()):
        print(
            f"{kind}, {size:5} students: median {median:.0f} ms, at most {most:.0f} ms "
            f"({'met' if most <= TARGET_MS else 'MISSED'}), "
            f"{median / figures[kind, SMALL][0]:.1f}× the small class's; opens in {opening:.1f} s"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
