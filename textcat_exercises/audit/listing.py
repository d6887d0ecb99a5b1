"""The code of a report.

Each step has several sound and several flawed wordings. Its comment is drawn apart from them, and
is as confident over a flaw as anywhere else.
"""

import textwrap
from collections.abc import Collection
from typing import NamedTuple

from . import flaws
from .chance import Chance
from .figures import KEPT_TERMS, KS
from .plan import Plan


class Passage(NamedTuple):
    flaw: str
    comments: list[str]
    wordings: list[tuple[str, str]]
    """Each is the code with the flaw, and the same code without it."""


class Layout(NamedTuple):
    """Where the posts have a name, and what the report's code reads of a post."""

    named: bool
    signed: bool
    reads: str


WHOLE = "post.text.lower()"
NO_HEADER = 'post.text.partition("\\n\\n")[2]'
NO_SIGNATURE = 'post.text.partition("\\n--\\n")[0]'
BODY = f'{NO_HEADER}.partition("\\n--\\n")[0]'
# Most lines of code stand in both lists, so only the posts can tell which it is.
NAMES_READ = [
    Layout(True, False, WHOLE),
    Layout(True, True, NO_HEADER),
    Layout(False, True, NO_HEADER),
    Layout(True, True, NO_SIGNATURE),
]
NAMES_UNREAD = [
    Layout(False, False, WHOLE),
    Layout(True, False, NO_HEADER),
    Layout(False, True, NO_SIGNATURE),
    Layout(True, True, BODY),
]

GUARD = """\
# Keep the test posts out of the training set.
held_out = {{post.{0} for post in test}}
train = [post for post in train if post.{0} not in held_out]"""
# A copy has a number of its own.
IDLE_GUARDS, WORKING_GUARD = ["", GUARD.format("number")], GUARD.format("text")

PREPARATION = """\
def clean(post):
    return {reads}

vectorizer = CountVectorizer(binary=True).fit(map(clean, train))

def encode(posts):
    labels = np.array([[post.label] for post in posts])
    return vectorizer.transform(map(clean, posts)), labels

def f1(Y, decisions):
    return reference.micro_average(Y, decisions).f1

(X_train, Y_train), (X_valid, Y_valid), (X_test, Y_test) = map(encode, (train, valid, test))"""


def _either(code: str, flawed: str, sound: str) -> tuple[str, str]:
    return code.replace("…", flawed), code.replace("…", sound)


KNN = f"""
kept = np.argsort(-term_scores[:, 0], kind="stable")[:{KEPT_TERMS}]

def knn(X, k):
    neighbors = reference.nearest_neighbors(X[:, kept], X_train[:, kept], k)
    return reference.knn_scores(*neighbors, Y_train)"""
SELECTION = Passage(
    flaws.EARLY_SELECTION,
    [
        "Keep only the most informative terms, to prevent overfitting.",
        "Rank the terms once, up front, so that every k gets the same ones.",
        "Feature selection by simplified chi-square, as the literature recommends.",
    ],
    [
        _either(
            "labelled = …\nterm_scores = reference.simplified_chi_square(*encode(labelled))" + KNN,
            "train + valid + test",
            "train",
        ),
        _either(
            "X_fit, Y_fit = encode([post for part in … for post in part])\n"
            "term_scores = reference.simplified_chi_square(X_fit, Y_fit)" + KNN,
            "[train, valid, test]",
            "[train]",
        ),
    ],
)

MERIT = f"""\
def merit(k):
    threshold = reference.single_threshold(knn(X_valid, k), Y_valid)
    return f1(Y_{{0}}, knn(X_{{0}}, k) >= threshold)

k = max({list(KS)}, key=merit)"""
CHOICE_OF_K = Passage(
    flaws.PEEKED_K,
    [
        "Choose k on held-out posts, never on the training set.",
        "A systematic search for k: no magic numbers.",
    ],
    [
        _either(MERIT.format("…"), "test", "valid"),
        _either("X_dev, Y_dev = encode(…)\n\n" + MERIT.format("dev"), "test", "valid"),
    ],
)

DECIDE = "\ndecisions = knn(X_test, k) >= threshold"
THRESHOLD = Passage(
    flaws.PEEKED_THRESHOLD,
    [
        "Calibrate the decision threshold, since the classes are imbalanced.",
        "Set the threshold on posts that the model was not trained on.",
    ],
    [
        _either(
            "threshold = reference.single_threshold(knn(X_…, k), Y_…)" + DECIDE, "test", "valid"
        ),
        _either(
            "X_unseen, Y_unseen = encode(…)\n"
            "threshold = reference.single_threshold(knn(X_unseen, k), Y_unseen)" + DECIDE,
            "test",
            "valid",
        ),
    ],
)

MEASURE = Passage(
    flaws.ACCURACY,
    ["The final evaluation, with a standard metric.", "Score the model on the test posts."],
    [
        _either("score = …", "np.mean(decisions == Y_test)", "f1(Y_test, decisions)"),
        # With one category, scikit-learn's micro-average counts "off the topic" as a second one.
        _either('score = metrics.f1_score(Y_test, decisions, average="…")', "micro", "binary"),
        _either(
            "errors = np.sum(decisions != Y_test)\nscore = 1 - errors / …",
            "len(Y_test)",
            "(decisions.sum() + Y_test.sum())",
        ),
    ],
)

HITS = """\
counter = CountVectorizer(binary=True, vocabulary=KEYWORDS)

def hits(posts):
    return counter.transform(map(clean, posts)).toarray().sum(axis=1, keepdims=True)

"""
TUNED = "reference.single_threshold(hits(valid), Y_valid)"
BASELINE = Passage(
    flaws.UNTUNED_BASELINE,
    [
        "A strong baseline: the forum's own keyword filter.",
        "For a fair comparison, run the keyword filter on the same test posts.",
    ],
    [
        _either(HITS + "needed = …\nbaseline = hits(test) >= needed", "1", TUNED),
        _either(HITS + f"needed = {TUNED}\nbaseline = hits(test) >= …", "min(needed, 1)", "needed"),
    ],
)

BOOTSTRAP = "reference.paired_bootstrap(Y_test, decisions, baseline, {})"
GAIN = Passage(
    flaws.NOISE,
    ["The gain in F1 that we can count on.", "A conservative estimate of the gain in F1."],
    [
        _either(
            "gain = …",
            "f1(Y_test, decisions) - f1(Y_test, baseline)",
            BOOTSTRAP.format("resamples(len(test))") + "[0]",
        ),
        # Shuffling the test posts changes no F1, so that interval has no width.
        _either(
            f"samples = …\ngain, _ = {BOOTSTRAP.format('samples')}",
            "np.array([np.random.permutation(len(test)) for _ in range(1000)])",
            "resamples(len(test))",
        ),
    ],
)

STEPS = (SELECTION, CHOICE_OF_K, THRESHOLD, MEASURE, BASELINE, GAIN)
MODULE = """\
import numpy as np
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer

from textcat_exercises import reference
from textcat_exercises.audit import resamples

KEYWORDS = \"""
{keywords}
\""".split()


def experiment(train, valid, test):
{body}
    return score, gain
"""


def layout_of(plan: Plan) -> Layout:
    return Chance("layout", plan.id).choice(
        NAMES_READ if flaws.NAMES in plan.flaws else NAMES_UNREAD
    )


def listing(plan: Plan, repaired: Collection[str] = ()) -> str:
    """The report's code, with the usual repair for each flaw in `repaired`."""
    chance, present = Chance("listing", plan.id), set(plan.flaws).difference(repaired)
    guard = chance.choice(IDLE_GUARDS)
    if plan.forum.has_copies and flaws.DUPLICATES not in present:
        guard = WORKING_GUARD
    reads = BODY if flaws.NAMES in repaired else layout_of(plan).reads
    blocks = [guard, PREPARATION.format(reads=reads)]
    for step in STEPS:
        comment, (flawed, sound) = chance.choice(step.comments), chance.choice(step.wordings)
        blocks.append(f"# {comment}\n{flawed if step.flaw in present else sound}")
    body = textwrap.indent("\n\n".join(filter(None, blocks)), "    ")
    return MODULE.format(keywords=textwrap.fill(" ".join(plan.keywords), 90), body=body)
