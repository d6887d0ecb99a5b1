"""What the built-in lessons declare, by name."""

from textcat_exercises.catalogue import KINDS
from textcat_exercises.lessons import BUILT_IN

EXERCISES, STEPS, SELF_TESTS, PICTURES = (BUILT_IN.declared[kind] for kind in KINDS)
