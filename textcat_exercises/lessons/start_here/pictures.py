"""Lesson 0's pictures."""

from typing import TYPE_CHECKING

from ...teaching import Picture
from ...teaching.sketching import BLUE, GREEN, GREY, ORANGE, arrow, box, sheet, write

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_pipeline(figure: "Figure") -> None:
    stages = [
        ("Count", "a number for\neach word", "this lesson", GREY),
        ("Select", "the words\nthat matter", "lessons 1, 2", BLUE),
        ("Weigh", "rare words\ncount more", "lesson 3", BLUE),
        ("Score", "how well each\ncategory fits", "lessons 3, 4", ORANGE),
        ("Decide", "yes or no, for\neach category", "lesson 4", ORANGE),
        ("Measure", "how often\nit was right", "lessons 4, 5", GREEN),
    ]
    axes = sheet(figure, 13.2, 3)
    write(axes, (0.45, 1.65), "A text", style="italic")
    for place, (name, job, lessons, color) in enumerate(stages):
        left = 1.35 + 2 * place
        arrow(axes, (left - 0.35, 1.65), (left, 1.65))
        box(axes, (left, 0.6), (1.65, 2.1), color)
        write(axes, (left + 0.825, 2.2), name, weight="bold", size=11)
        write(axes, (left + 0.825, 1.3), job, size=9)
        write(axes, (left + 0.825, 0.25), lessons, size=9, color=GREY)


PICTURES = [
    Picture(
        "pipeline",
        "A text passes through six stages: count, select, weigh, score, decide and measure.",
        draw_pipeline,
        inches=(8.6, 1.7),
    )
]
