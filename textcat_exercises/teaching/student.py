"""What a notebook calls."""

from typing import Any

from .. import catalogue
from ..display.panels import Markdown
from .pictures import Picture
from .self_tests import SelfTest
from .steps import Feedback


def check_step(name: str, answer: Any) -> Feedback:
    """Say whether `answer` is what the step asks for. Steps carry no points."""
    return catalogue.in_folder().find("STEPS", name).judge(answer)


def self_test(name: str) -> SelfTest:
    """A question to answer with a click. Self-tests carry no points."""
    return catalogue.in_folder().find("SELF_TESTS", name)


def picture(name: str) -> Picture:
    return catalogue.in_folder().find("PICTURES", name)


def glossary(word: str = "") -> Markdown:
    """The entries of the glossary that mention `word`; without one, all of it."""
    page = catalogue.built_in().glossary.read_text(encoding="utf-8")
    if not word:
        return Markdown(page)
    heading, rule, *rows = (line for line in page.splitlines() if line.startswith("|"))
    entries = [row for row in rows if _plain(word) in _plain(row)]
    if not entries:
        return Markdown("No entry mentions that. `glossary()` shows them all.")
    return Markdown("\n".join([heading, rule, *entries]))


def _plain(text: str) -> str:
    """So that "TF IDF" finds "tf-idf", and "neighbor" finds "neighbour"."""
    return "".join(filter(str.isalnum, text.casefold())).replace("our", "or")
