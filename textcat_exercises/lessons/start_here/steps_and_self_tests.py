"""Lesson 0's steps and self-tests. They carry no points."""

from ...teaching import SelfTest, Slip, Step, right, wrong

STEPS = [
    Step(
        "documents-with-each-term",
        expected=[1, 2, 2, 1, 2],
        hint="Compare with 0 first. Then sum, then flatten.",
        solution="np.asarray((toy_counts > 0).sum(axis=0)).ravel()",
        lesson="That is each term's document frequency. You will need it in most lessons.",
        slips=[
            Slip(
                [1, 2, 3, 2, 3],
                "Those are mentions: a document that repeats a word counts twice. "
                "Compare with 0 before you sum.",
            ),
            Slip([3, 2, 3], "That is one number a document. `axis=0` gives one number a term."),
        ],
    ),
    Step(
        "documents-of-one-class",
        expected=[1, 1, 2, 0, 2],
        hint="Do as in the last step, but with `toy_counts[toy_classes == 1]` as the matrix.",
        solution="np.asarray((toy_counts[toy_classes == 1] > 0).sum(axis=0)).ravel()",
        lesson='"orbit" is in both documents about space. Counts like these are all that a term '
        "score looks at.",
        slips=[
            Slip([1, 2, 2, 1, 2], "Those count all three documents. Pick the rows first."),
            Slip([1, 1, 3, 0, 3], "Those are mentions. Compare with 0 before you sum."),
            Slip([0, 1, 0, 1, 0], "That is class 0. The documents about space are class 1."),
        ],
    ),
]

SELF_TESTS = [
    SelfTest(
        "why-a-test-set",
        "Why do we measure the classifier on posts that it did not learn from?",
        [
            wrong(
                "There are fewer of them, so it is quicker.",
                "Time is no concern here. Think of an exam that repeats the homework.",
            ),
            right(
                "It could simply memorize the training posts.",
                "We want to know how it will do on tomorrow's posts, and only unseen posts can "
                "stand in for those.",
            ),
            wrong(
                "The training posts have no labels to compare with.",
                "They do have labels: those are what it learned from.",
            ),
        ],
    ),
    SelfTest(
        "bag-of-words",
        'How do the rows for "dog bites man" and "man bites dog" differ?',
        [
            wrong(
                "They hold the same numbers, in reverse order.",
                "A column belongs to one term for the whole corpus, wherever in a document the "
                "term stands.",
            ),
            wrong(
                'They agree only in the column for "bites".',
                'A cell counts how often a term occurs. How often is "dog" in each?',
            ),
            right(
                "They don't.",
                "The matrix keeps the words and forgets their order. That loses who bit whom, but "
                "it keeps the topic, and the topic is what we are after.",
            ),
        ],
    ),
    SelfTest(
        "why-sparse",
        "A corpus has 10,000 documents, each with about 50 different terms out of 30,000. About "
        "how many values does its sparse matrix store?",
        [
            right(
                "500,000",
                "Fifty for each document. The dense form holds 300 million, or 2.4 GB, so keep "
                "`.toarray()` for small matrices.",
            ),
            wrong(
                "1.5 million",
                "That is 50 for each term. The 50 belongs to a document, which is a row.",
            ),
            wrong(
                "300 million",
                "That is every cell, the zeros too. A sparse matrix leaves those out.",
            ),
        ],
    ),
]
