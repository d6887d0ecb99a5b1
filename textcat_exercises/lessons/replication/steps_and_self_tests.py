"""Lesson 5's steps and self-tests. They carry no points."""

from ...teaching import SelfTest, Slip, Step, right, wrong

STEPS = [
    Step(
        "scores-for-one-pair",
        expected=[[0.854, -0.604], [-0.296, 0.296]],
        hint="The arguments are indices, similarities, labels and p. Cut the first two down to k "
        "columns, as `plain_knn_on_holdout` does.",
        solution="reference.knn_neg_scores(toy_indices[:, :2], toy_similarities[:, :2], toy_Y, 3)",
        lesson="From these scores on, the chain is the same as for plain k-NN.",
        slips=[
            Slip(
                [[0.79, -0.54], [-0.295, 0.297]],
                "All three neighbours voted. They are the columns, so keep `[:, :2]`.",
            ),
            Slip([[1.4, -0.4], [-0.2, 0.2]], "That is p = 1. Pass 3 as the last argument."),
            Slip([[1.06, -0.56], [-0.28, 0.28]], "That is p = 2. Here k is 2, and p is 3."),
            Slip([[1.4, 0.5], [0.6, 0.8]], "That is Equation 1, in which nobody votes against."),
        ],
    ),
    Step(
        "best-pair",
        expected=[5, 2],
        hint="`max` runs through a dict's keys. Its `key=` says what to compare them by.",
        solution="max(toy_f1s, key=toy_f1s.get)",
        lesson="In the exercise, two loops can fill such a dict.",
        slips=[
            Slip([10, 2], "That is the largest pair. Tell `max` to compare the pairs' F1s."),
            Slip(0.74, "That is the best F1. We want the pair that earned it."),
            Slip([10, 1], "That pair has the lowest F1."),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "equal-care",
        "A paper tunes its new method carefully, and runs the baseline with default settings. The "
        "new method wins. What has been shown?",
        [
            wrong(
                "That the new method is the better one.",
                "The two runs differ in the method, and in the care that they got. Which of the "
                "two made the difference?",
            ),
            wrong(
                "That the baseline would win if it were tuned too.",
                "It might, but nobody has tried. An unfair race is no evidence for the loser.",
            ),
            right(
                "That it beats those default settings.",
                "And no more. The gain may belong to the method or to the tuning, which is why we "
                "tune both sides.",
            ),
        ],
    ),
    SelfTest(
        "interval-around-zero",
        "The interval for the F1 of a minus that of b runs from −0.01 to +0.03. What may you say?",
        [
            wrong(
                "The two are equally good.",
                "The interval holds 0, but it holds +0.02 as well. Failing to find a difference "
                "is not finding that there is none.",
            ),
            right(
                "This test cannot tell which is better.",
                "It does tell you something: whatever difference is hiding there is unlikely to "
                "be larger than 0.03.",
            ),
            wrong(
                "a is better, since most of the interval is above 0.",
                "That is the way to bet. But a small lead for b fits these stories too, so it has "
                "not been shown.",
            ),
        ],
    ),
    SelfTest(
        "more-resamples",
        "You would like an interval half as wide. What do you need?",
        [
            right(
                "About four times as many test stories.",
                "The width is the luck of which stories we happened to get, and it shrinks with "
                "the square root of their number.",
            ),
            wrong(
                "About four times as many resamples.",
                "More resamples locate the two ends more exactly, but don't move them together. "
                "They are all drawn from the same stories.",
            ),
            wrong(
                "A separate resample for each classifier.",
                "That undoes the pairing. Hard stories no longer cancel out, and the interval "
                "gets wider.",
            ),
        ],
    ),
    SelfTest(
        "two-changes-at-once",
        "Which two entries of the table show what the validation scheme alone does to k-NN?",
        [
            wrong(
                "The two k-NN entries under holdout.",
                "They share their scheme and differ in k, so they show what tuning does.",
            ),
            wrong(
                "Tuned k-NN under holdout, and lesson 4's under leave-one-out.",
                "That changes the row as well as the column. If two things change, you cannot "
                "tell which did what.",
            ),
            right(
                "Tuned k-NN under holdout, and under leave-one-out.",
                "The same k, the same test stories, and one change. On the real stories it is "
                "worth more than all our tuning.",
            ),
        ],
    ),
]
