"""Lesson 2's steps and self-tests. They carry no points."""

import numpy as np

from ...teaching import SelfTest, Slip, Step, right, wrong

B, C, D = [[0, 1], [3, 1], [3, 2]], [[0, 2], [1, 0], [0, 0]], [[3, 1], [0, 1], [0, 0]]

STEPS = [
    Step(
        "cell-b",
        expected=B,
        hint="A + B is the number of documents with the term. Or make the same product as for A, "
        "with labels that say who is not in the category.",
        solution="(toy_X > 0).T @ (1 - toy_Y)",
        lesson="A + B is the term's document frequency, whichever category you look at.",
        slips=[
            Slip(C, "That is C. B counts documents that do have the term."),
            Slip([[2, 1], [1, 3], [2, 3]], "That is A. B counts those outside the category."),
            Slip(
                [[0, 2], [5, 1], [4, 2]],
                "Those are mentions, not documents. Compare `toy_X` with 0 first.",
            ),
            Slip(
                [[1, 2], [5, 3], [4, 3]],
                "You subtract from the term's mentions. Compare with 0 before you sum.",
            ),
            Slip(
                [[3, 4], [4, 2], [3, 2]],
                "That is N − A, which also counts the documents without the term.",
            ),
        ],
    ),
    Step(
        "cell-c",
        expected=C,
        hint="A + C is the size of the category, which is the sum of a column of `toy_Y`.",
        solution="toy_Y.sum(axis=0) - toy_A",
        lesson="NumPy repeats the one row of sizes for every term. That is called broadcasting.",
        slips=[
            Slip(B, "That is B. C counts documents that are in the category."),
            Slip(D, "That is D, the documents with neither the term nor the category."),
            Slip(np.negative(C), "The sign is wrong. Take A from the size of the category."),
        ],
    ),
    Step(
        "divide-safely",
        expected=[1.5, 0, 0.25],
        hint="Where the divisor is 0, so is the number above it. `np.where` can put a harmless 1 "
        "in the divisor's place before you divide.",
        solution="toy_above / np.where(toy_below > 0, toy_below, 1)",
        lesson="One more trap awaits you. χ² multiplies four counts, which can overflow an "
        "integer, so turn them into floats first.",
        slips=[
            Slip([1.5, np.nan, 0.25], "0 / 0 gives `nan`, which spoils any sum or maximum."),
            Slip([1.2, 0, 0.231], "Adding 1 to every divisor changes the other results too."),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "ten-times-the-documents",
        "You collect ten times as many documents, and each of the four cells grows tenfold. What "
        "happens to χ²?",
        [
            wrong(
                "It stays the same.",
                "Mutual information would, since it sees only shares. Count the factors of ten "
                "above and below the line, and don't forget N.",
            ),
            right(
                "It grows tenfold.",
                "Five factors of ten above the line, and four below. χ² measures how sure we are "
                "of a link, and more documents make us surer.",
            ),
            wrong(
                "It grows a hundredfold.",
                "Each squared gap does. But it is divided by an expected count, which has grown "
                "as well.",
            ),
        ],
    ),
    SelfTest(
        "term-that-avoids",
        "A term is common everywhere, except in stories about wheat, where it never occurs. How "
        "does it score for wheat?",
        [
            wrong(
                "χ² and CC are both 0.",
                "A = 0, but the scores are 0 only where AD = BC. Here B and C are both large.",
            ),
            wrong(
                "χ² and CC are both negative.",
                "χ² is a sum of squares over counts. Can that fall below 0?",
            ),
            right(
                "χ² is positive, and CC is negative.",
                "With A = 0, AD − BC is negative. CC keeps that sign, and χ² squares it away.",
            ),
        ],
    ),
    SelfTest(
        "typo-or-staple",
        "Of 1,000 stories, a typo marks the only one about tea. Another term marks all 500 about "
        "earnings. Neither occurs anywhere else. Which scores higher for its category?",
        [
            right(
                "They tie by χ², and the common term wins by sχ².",
                "Both are perfect, so both get χ² = 1,000. But sχ² gives the typo about 0.001, "
                "and the common term 0.25.",
            ),
            wrong(
                "The typo wins by χ², and the common term wins by sχ².",
                "χ² lifts the typo a long way, but not past N. Work out χ² for A = D = 500 and "
                "B = C = 0.",
            ),
            wrong(
                "They tie by both, since both are perfect clues.",
                "With B = C = 0, sχ² is A/N times D/N. Is that the same for A = 1 as for A = 500?",
            ),
        ],
    ),
    SelfTest(
        "half-the-labels",
        "There are 100 true labels. A timid classifier assigns only 50 labels, and all of them "
        "are right. What is its micro-F1?",
        [
            wrong("1", "It made no wrong assignment, but F1 counts the missed labels too."),
            wrong("3/4", "That is halfway between 1/2 and 1. F1 leans towards the weaker side."),
            right("2/3", "50 right, none wrong and 50 missed: 100 / (100 + 0 + 50)."),
            wrong(
                "1/2",
                "That is the share of true labels that it found. F1 also gives credit for "
                "assigning no wrong ones.",
            ),
        ],
    ),
]
