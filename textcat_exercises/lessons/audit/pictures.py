"""Lesson 7's pictures."""

from typing import TYPE_CHECKING

from ...teaching import Picture
from ...teaching.sketching import BLUE, GREEN, GREY, INK, ORANGE, arrow, box, sheet, write

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _three_jobs(figure: "Figure") -> None:
    axes = sheet(figure, 16, 7)
    columns = [
        (BLUE, "training posts", "LEARN", "which terms to keep,\nwho the neighbours are"),
        (GREEN, "validation posts", "CHOOSE", "k, the threshold,\nand the baseline's too"),
        (GREY, "test posts", "MEASURE", "F1, and an interval\nfor the difference"),
    ]
    flaws = [
        "early selection\nduplicates, names",
        "peeked k, peeked threshold\nuntuned baseline",
        "accuracy\nnoise",
    ]
    for place, (color, posts, job, what) in enumerate(columns):
        left, middle = 0.2 + 5.6 * place, 2.4 + 5.6 * place
        box(axes, (left, 5.8), (4.4, 1), color, posts)
        arrow(axes, (middle, 5.8), (middle, 4.9))
        box(axes, (left, 2.5), (4.4, 2.4), color)
        write(axes, (middle, 4.3), job, weight="bold")
        write(axes, (middle, 3.3), what)
        write(axes, (middle, 0.7), flaws[place], family="monospace", size=9.5)
        arrow(axes, (middle, 1.4), (middle, 2.4), ORANGE, linestyle="--")
        write(axes, (middle + 0.2, 1.85), "spoiled by", color=ORANGE, ha="left", size=9)
    for left in (4.6, 10.2):
        arrow(axes, (left, 3.7), (left + 1.2, 3.7))


def _gain_to_count_on(figure: "Figure") -> None:
    axes = figure.add_subplot(xlim=(-0.1, 0.25), ylim=(-0.6, 1.7))
    for height, low, high, color in ((1, 0.05, 0.15, BLUE), (0, -0.03, 0.23, ORANGE)):
        axes.plot([low, high], [height, height], color=color, linewidth=2.5)
        axes.plot(0.1, height, "o", color=color, markerfacecolor="white")
        axes.plot(low, height, ">", color=color, markersize=10)
        write(axes, (low - 0.008, height), f"gain {low:+.2f}".replace("-", "−"), ha="right")
        write(axes, (0.1, height + 0.33), "difference +0.10", color=GREY, size=9)
    axes.axvline(0, color=INK, linewidth=0.8, linestyle=":", ymax=0.55)
    axes.set_yticks([1, 0], ["many test posts", "few test posts"])
    axes.set_xlabel("F1 of the classifier minus F1 of the baseline, with its 95% interval")
    axes.spines[["top", "right"]].set_visible(False)


PICTURES = [
    Picture(
        "three-jobs",
        "Training posts are for learning, which early selection, duplicates and names spoil. "
        "Validation posts are for choosing, which a peeked k, a peeked threshold and an untuned "
        "baseline spoil. Test posts are for measuring, which accuracy and noise spoil.",
        _three_jobs,
        (8, 3.3),
    ),
    Picture(
        "gain-to-count-on",
        "Two intervals around the same difference of 0.10. With many test posts the lower end is "
        "0.05. With few it is below 0.",
        _gain_to_count_on,
        (8, 2.1),
    ),
]
