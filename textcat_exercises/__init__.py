"""Graded notebooks on text categorization."""

from .exercises import check, hint, use

__all__ = ["check", "hint", "use"]
