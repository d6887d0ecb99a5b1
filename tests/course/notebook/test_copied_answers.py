import ast
import inspect

from nbformat import from_dict

from tests.lessons.answers import SOURCES
from textcat_exercises import reference
from textcat_exercises.course.notebook.copied_answers import copied_answers


def copies_in(source):
    return copied_answers(
        from_dict({"cells": [{"source": source, "metadata": {"nbgrader": {"solution": True}}}]})
    )


def test_copies_of_the_reference():
    copied = (
        inspect.getsource(reference.ltc_weights)
        .replace("weights.", "w.")
        .replace(" weights =", " w =")
    )
    assert copies_in(ast.unparse(ast.parse(copied))) == ["ltc_weights"]
    for short in (
        reference.simplified_chi_square,
        reference.select_terms,
        reference.kl_divergence,
        reference.globalize,
    ):
        assert copies_in(inspect.getsource(short)) == []
    assert [name for source in SOURCES.values() for name in copies_in(source)] == []
