"""Lesson 1's steps and self-tests. They carry no points."""

import numpy as np

from ...teaching import SelfTest, Slip, Step, right, wrong

TABLES = np.array([[[3, 1], [0, 2]], [[1, 0], [2, 3]]])

STEPS = [
    Step(
        "smooth-the-cells",
        expected=(TABLES + 1) / 10,
        hint="Arithmetic on an array reaches every cell at once. There are 6 posts, and 4 cells.",
        solution="(toy_tables + 1) / (6 + 4)",
        lesson="No cell is 0 now, and each term's four sum to 1.",
        slips=[
            Slip((TABLES + 1) / 6, "These sum to more than 1. The four added posts belong in N."),
            Slip((TABLES + 1) / 7, "Each of the four cells gains a post, so N grows by 4, not 1."),
            Slip(TABLES / 6, "One cell of each term is still 0. Add 1 to every cell first."),
            Slip((TABLES + 1) / 20, "You divide by both terms' cells. Each term has its own four."),
        ],
    ),
    Step(
        "if-independent",
        expected=[[[0.3, 0.3], [0.2, 0.2]], [[0.15, 0.15], [0.35, 0.35]]],
        hint="Axis 0 is now the term, so the sums run over axes 2 and 1. With `keepdims=True` "
        "their shapes are (2, 2, 1) and (2, 1, 2), which multiply out to (2, 2, 2).",
        solution="toy_joint.sum(axis=2, keepdims=True) * toy_joint.sum(axis=1, keepdims=True)",
        lesson="A term's mutual information is the divergence of its P(t, c) from these four.",
        slips=[
            Slip(
                [[0.3, 0.2], [0.15, 0.35]],
                "The two sums were multiplied side by side. Keep their axes with `keepdims=True`, "
                "so that every row meets every column.",
            ),
            Slip(
                [[[0.3, 0.15], [0.2, 0.35]], [[0.3, 0.15], [0.2, 0.35]]],
                "Summing over axis 0 mixes the two terms. The cells lie along axes 1 and 2.",
            ),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "entropy-of-four",
        "A post is equally likely to come from any of four groups. What is the entropy of its "
        "group?",
        [
            wrong("0.25 bits", "That is each group's probability. How much does it surprise you?"),
            wrong(
                "1 bit",
                "That is the most for two outcomes. Four leave you in more doubt than a coin does.",
            ),
            right(
                "2 bits",
                "Each group surprises you by −log₂ ¼ = 2 bits. It takes two yes-or-no questions "
                "to find one of four.",
            ),
            wrong(
                "8 bits",
                "That adds up the four surprises. Only one of them will happen, so weigh each by "
                "its probability.",
            ),
        ],
    ),
    SelfTest(
        "word-in-every-post",
        "Half of the posts are about medicine. Which word tells you most about a post's class?",
        [
            wrong(
                "One that is in every post, of either class.",
                "You knew that you would find it, so finding it changes nothing: 0 bits.",
            ),
            right(
                "One that is in every post, except those about medicine.",
                "It settles the class every time, and so removes the whole bit. A word that is "
                "missing can say as much as one that is there.",
            ),
            wrong(
                "One that is in a single post, which is about medicine.",
                "It settles that one post, and leaves you guessing at all the others. Mutual "
                "information is an average over all posts.",
            ),
        ],
    ),
    SelfTest(
        "two-good-terms",
        '"los" and "angeles" always occur together, and "los" has the highest score of all. What '
        "does our selector keep at k = 2?",
        [
            right(
                "Both words.",
                "It scores each term alone, so it cannot see that the second adds nothing to the "
                "first. That is the price of a method this quick.",
            ),
            wrong(
                "One of them, and the best term that adds something new.",
                "That would be wiser. But look at the formula: does a term's score depend on "
                "which other terms are kept?",
            ),
            wrong(
                "Neither, since they have to share their score.",
                "Nothing is shared out. Each term's score comes from its own four cells.",
            ),
        ],
    ),
    SelfTest(
        "next-years-posts",
        "You have a year of labelled emails, and want to know how a filter will do next month. "
        "Which split tells you best?",
        [
            wrong(
                "Shuffle the year, and test on a random twelfth.",
                "Then the filter learns from the very weeks that it is tested on. Next month it "
                "will have no such help.",
            ),
            wrong(
                "Shuffle the year, and cross-validate with a hundred folds.",
                "More folds make the estimate steadier. It is still an estimate for emails from "
                "the same weeks.",
            ),
            right(
                "Learn from eleven months, and test on the twelfth.",
                "A test should imitate the use. This one will probably give the lowest figure, "
                "and the most truthful.",
            ),
        ],
    ),
]
