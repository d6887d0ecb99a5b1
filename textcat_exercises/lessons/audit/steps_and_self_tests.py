"""Lesson 7's steps and self-tests. They carry no points."""

from ...teaching import SelfTest, Slip, Step, right, wrong

STEPS = [
    Step(
        "always-no",
        expected=0.85,
        hint="Saying no is right wherever the label is 0.",
        solution="np.mean(toy_labels == 0)",
        lesson="0.85, without reading a word. Its F1 is 0, since it finds none of the three.",
        slips=[
            Slip(0.15, "That is the share that it gets wrong."),
            Slip(17, "That is how many it gets right. Accuracy is their share."),
            Slip(0, "That is its F1. Accuracy also gives credit for every right no."),
        ],
    ),
    Step(
        "copies-in-test",
        expected=2,
        hint="Make a set of the training texts, and count the test posts whose text is in it.",
        solution="sum(post.text in {seen.text for seen in toy_train} for post in toy_test)",
        lesson="Two of the three, though every post has a number of its own. Try the same line on "
        "your own task's posts.",
        slips=[
            Slip(0, "No number is repeated, and so no whole post is. Compare only `post.text`."),
            Slip(3, "That counts training posts, of which two are alike. Count test posts."),
            Slip(1, "That is how many are new."),
        ],
    ),
    Step(
        "honest-pick",
        expected=0.61,
        hint="`argmax` of one row gives a place. Read the other row at that place.",
        solution="toy_test_f1[toy_valid_f1.argmax()]",
        lesson="It hurts to publish 0.61 with 0.69 in plain sight. But the 0.69 won a lottery of "
        "four, and next year's posts will hold a new draw.",
        slips=[
            Slip(0.69, "That lets the test posts choose k. Choose by the other row."),
            Slip(0.72, "That is the right k, but the figure that chose it is flattered too."),
            Slip(2, "That is the place of the right k. Which figure do you publish for it?"),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "micro-of-yes-and-no",
        'A report calls scikit-learn\'s `f1_score(y, decisions, average="micro")` on a single '
        "category. That pools the counts of two classes, yes and no. What does it measure?",
        [
            wrong(
                "The category's F1, as `reference.micro_average` would.",
                "Ours pools categories, and never counts a right no. Here a right no is a hit "
                "for the second class.",
            ),
            wrong(
                "The mean of the F1 for yes and the F1 for no.",
                "That would be the macro average. This one adds up the counts first.",
            ),
            right(
                "Accuracy.",
                "Every right decision is a hit, and every wrong one is both a false alarm and a "
                "miss. A function's name is no proof of what it computes.",
            ),
        ],
    ),
    SelfTest(
        "interval-of-no-width",
        "A bootstrap on 200 test posts gives the interval 0.083 to 0.083. What do you suspect?",
        [
            wrong(
                "Nothing: a thousand resamples make an interval very narrow.",
                "More resamples steady its ends. Only more test posts bring them together.",
            ),
            right(
                "Every resample holds the same posts.",
                "Drawing all 200 without replacement only shuffles them, and F1 ignores order. "
                "That interval has measured no noise at all.",
            ),
            wrong(
                "The two classifiers make the same decisions.",
                "Then it would have no width, true. But where would it lie?",
            ),
        ],
    ),
    SelfTest(
        "what-a-flaw-shows",
        "You find that a report chose its threshold on the test posts. What follows?",
        [
            right(
                "Its figure is likely too high, by an amount that I have yet to measure.",
                "That is why an audit ends with a repaired figure, and not with a complaint.",
            ),
            wrong(
                "Its classifier is no better than the baseline.",
                "It may be far better. A bad measurement is no evidence for the opposite claim.",
            ),
            wrong(
                "Little: a threshold is a single number, so the harm is slight.",
                "With thirty posts on the topic, one lucky cut can be worth a tenth of F1. You "
                "cannot tell without measuring.",
            ),
        ],
    ),
    SelfTest(
        "a-prediction-at-risk",
        "Which of these predictions is worth writing down?",
        [
            wrong(
                "Word pairs may help in some cases.",
                "Try to think of a result that would contradict it.",
            ),
            right(
                "Word pairs will add at least 0.02 of F1; an interval below that refutes me.",
                "It names a measure, a size, and a result that would count against it.",
            ),
            wrong(
                "At least one of my twelve variants will beat the baseline on the test posts.",
                "Among twelve, one usually does, even if none is any better.",
            ),
        ],
    ),
]
