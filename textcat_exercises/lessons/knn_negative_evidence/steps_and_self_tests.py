"""Lesson 3's steps and self-tests. They carry no points."""

import numpy as np

from ...teaching import SelfTest, Slip, Step, right, wrong

STEPS = [
    Step(
        "weigh-the-stored-values",
        expected=[2.099, 0.5, 3.386],
        hint="`toy_idf[toy_counts.indices]` is the idf that belongs to each stored value.",
        solution="(1 + np.log(toy_counts.data)) * toy_idf[toy_counts.indices]",
        lesson="The zeros are not stored, so you never took the logarithm of one.",
        slips=[
            Slip(
                [2.099, 2, 0.847],
                "The second stored value is in column 2, not column 1. Look up each value's idf "
                "through `.indices`.",
            ),
            Slip([2.585, 0.5, 4], "That is `np.log2`. Here we want the natural `np.log`."),
            Slip([1.099, 0, 1.386], "A single mention now weighs nothing. Add 1 to the logarithm."),
            Slip([2.099, 1, 2.386], "Put brackets around 1 + ln count, before you multiply."),
            Slip([1.386, 0.347, 2.197], "The 1 belongs outside the logarithm: 1 + ln count."),
        ],
    ),
    Step(
        "row-lengths",
        expected=[5, 0, 2],
        hint="Square, sum each row, flatten with `np.asarray(x).ravel()`, and take roots.",
        solution="np.sqrt(np.asarray(toy_weights.power(2).sum(axis=1)).ravel())",
        lesson="Note the 0. A document can lose all its terms to selection.",
        slips=[
            Slip([25, 0, 4], "Those are the sums of squares. Take their roots."),
            Slip([7, 0, 2], "Those are plain sums. Square the values first."),
            Slip([3, 2, 4, 0], "Those are the columns' lengths. Rows are summed with `axis=1`."),
        ],
    ),
    Step(
        "scale-the-rows",
        expected=[[0.6, 0, 0.8, 0], [0, 0, 0, 0], [0, 1, 0, 0]],
        hint="Put 1 / length on the diagonal of `sparse.diags`. Turn a length of 0 into 1 first.",
        solution="sparse.diags(1 / np.where(toy_lengths > 0, toy_lengths, 1)) @ toy_weights",
        lesson="Every row that has any weight now has length 1.",
        is_sparse=True,
        slips=[
            Slip(
                [[15, 0, 20, 0], [0, 0, 0, 0], [0, 4, 0, 0]],
                "You multiplied by the lengths. The diagonal should hold 1 / length.",
            ),
            Slip(
                [[0.6, 0, 0.8, 0], [np.nan] * 4, [0, 1, 0, 0]],
                "The empty row became 0 / 0. Divide that one by 1, and stay sparse.",
            ),
        ],
    ),
    Step(
        "all-cosines",
        expected=[[0.6, 0.8, 0.96], [1, 0, 0.8]],
        hint="`A @ B.T` holds the inner product of every row of A with every row of B.",
        solution="(toy_queries @ toy_train.T).toarray()",
        lesson="One product compares everything with everything. Its first row is the picture's.",
    ),
    Step(
        "two-nearest",
        expected=[[2, 1], [0, 2]],
        hint="`np.argsort(x, axis=1)` lists each row's positions, from its smallest value up. "
        "What would turn the largest value into the smallest?",
        solution="np.argsort(-toy_cosines, axis=1)[:, :2]",
        lesson="Sort once, and the first k columns serve any k.",
        slips=[
            Slip([[0, 1], [1, 2]], "Those are the farthest. `argsort` starts with the smallest."),
            Slip([[1, 2], [2, 0]], "The right documents, but the nearest should come first."),
            Slip([[2, 1, 0], [0, 2, 1]], "The order is right. Now keep the first two columns."),
            Slip(
                [[0.96, 0.8], [1, 0.8]],
                "Those are the similarities. `np.argsort` gives their positions.",
            ),
        ],
    ),
    Step(
        "their-similarities",
        expected=[[0.96, 0.8], [1, 0.8]],
        hint="Each row needs its own columns, and `np.take_along_axis` is made for that.",
        solution="np.take_along_axis(toy_cosines, toy_nearest, axis=1)",
        lesson="These two arrays are all that k-NN needs to know about a query.",
        slips=[
            Slip(
                [[[0.96, 0.8], [0.6, 0.96]], [[0.8, 0], [1, 0.8]]],
                "`[:, toy_nearest]` gives each query the other's neighbours too. Each row should "
                "use only its own.",
            ),
            Slip([[0.6, 0.8], [1, 0]], "Those are the first two columns, not the nearest two."),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "term-in-every-story",
        'Suppose that "said" is in every training story. One story says it twenty times. What '
        "does it weigh there?",
        [
            wrong(
                "More than any other term.",
                "By raw counts it would. But the count is only one factor: what is the other?",
            ),
            wrong(
                "About four times as much as a rare term that occurs once.",
                "1 + ln 20 is about 4, so you have the l. Now multiply by the idf.",
            ),
            right(
                "Nothing.",
                "Its idf is ln(N / N) = 0. A term that every story has cannot tell stories apart.",
            ),
        ],
    ),
    SelfTest(
        "car-and-automobile",
        'How similar are "car prices rise" and "automobiles get dearer", by our measure?',
        [
            wrong(
                "Close to 1, since they mean the same.",
                'You know that, but the matrix doesn\'t. To it, "car" and "automobiles" are two '
                "unrelated columns.",
            ),
            right(
                "0, since they have no term in common.",
                "Their arrows are at right angles. Whole stories on one topic nearly always share "
                "some words, which is why the method works anyway.",
            ),
            wrong(
                "−1, since all their terms are different.",
                "That takes arrows that point opposite ways, and no weight is negative.",
            ),
        ],
    ),
    SelfTest(
        "no-neighbour-has-it",
        "None of our three neighbours, at 0.8, 0.5 and 0.4, is about coffee. What does coffee "
        "score by Equation 2, with p = 1?",
        [
            right("−1.7", "All three vote against, each as loudly as it is similar."),
            wrong("0", "That is Equation 1, where a neighbour without the category is silent."),
            wrong("−3", "All three do vote against. But a vote weighs as much as its similarity."),
        ],
    ),
    SelfTest(
        "raise-the-threshold",
        "Move the threshold in the picture to the right. What happens?",
        [
            wrong(
                "Precision and recall both rise.",
                "A stricter classifier assigns fewer labels. Can it find more of the true ones?",
            ),
            right(
                "Precision rises, and recall falls.",
                "Fewer labels are wrongly assigned, and more are missed. A threshold can only "
                "trade one error for the other; to shrink both takes better scores.",
            ),
            wrong(
                "Precision falls, and recall rises.",
                "That is a move to the left, which says yes more often.",
            ),
        ],
    ),
]
