"""Graded notebooks on text categorization."""

from importlib import import_module

from . import catalogue
from .checking.student import check, hint, use
from .course.student.check_notebook import check_notebook

__all__ = ["check", "check_notebook", "hint", "use"]

# The one place where the tools, which know no subject, are handed the lessons.
catalogue.provide(lambda: import_module(f"{__name__}.lessons").BUILT_IN)
