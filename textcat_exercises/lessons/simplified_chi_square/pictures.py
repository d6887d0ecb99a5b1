"""Lesson 2's pictures."""

from typing import TYPE_CHECKING

import numpy as np

from ...teaching import Picture
from ...teaching.sketching import GREY, write
from ..mutual_information.pictures import four_cells

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_lettered_cells(figure: "Figure") -> None:
    axes = figure.add_subplot()
    captions = [["D = 5", "C = 1"], ["B = 1", "A = 3"]]
    rows, columns = ["$t$ absent", "$t$ present"], ["not in $c$", "in $c$"]
    four_cells(axes, np.array([[5, 1], [1, 3]]), captions, rows, columns)
    for at, total in (
        ((2.35, 1.5), "C + D = 6"),
        ((2.35, 0.5), "A + B = 4"),
        ((0.5, -0.18), "B + D = 6"),
        ((1.5, -0.18), "A + C = 4"),
    ):
        write(axes, at, total, color=GREY)
    axes.set(xlim=(-0.7, 2.7), ylim=(-0.35, 2.3))


PICTURES = [
    Picture(
        "lettered-cells",
        "Ten documents in four cells. A = 3 have the term and the category, B = 1 only the term, "
        "C = 1 only the category, and D = 5 neither.",
        draw_lettered_cells,
        inches=(5, 2.6),
    )
]
