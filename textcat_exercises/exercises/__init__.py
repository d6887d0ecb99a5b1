"""The exercises, one module a lesson, and the three functions that a notebook calls."""

from .student import check, hint, use

__all__ = ["check", "hint", "use"]
