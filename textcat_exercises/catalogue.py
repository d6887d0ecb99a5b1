"""What the lessons declare, found by its name.

A lesson is a module with any of the lists in `KINDS`. That holds for a folder of `lessons/` and for
an instructor's `course_exercises.py` alike.
"""

import contextlib
import difflib
import functools
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import TextcatError

COURSE_FILE = "course_exercises.py"
KINDS = {"EXERCISES": "exercise", "STEPS": "step", "SELF_TESTS": "self-test", "PICTURES": "picture"}


class DeclarationError(TextcatError, ValueError):
    """A name is unknown or taken, or the file that declares it does not run."""


@dataclass(frozen=True)
class Catalogue:
    glossary: Path
    about: Path
    """What the course teaches, for the front page of its site."""
    declared: Mapping[str, dict[str, Any]] = field(default_factory=lambda: {k: {} for k in KINDS})
    """By kind and name, in the course's order."""

    @property
    def exercises(self) -> dict[str, Any]:
        return self.declared["EXERCISES"]

    def adding(
        self, lessons: Iterable[Mapping[str, Any]], references: str, banned: Sequence[str] = ()
    ) -> "Catalogue":
        """With these lessons at the end. `references` is the module that holds their answers."""
        declared = {kind: dict(items) for kind, items in self.declared.items()}
        for lesson in lessons:
            for kind, noun in KINDS.items():
                for item in lesson.get(kind, ()):
                    if item.name in declared[kind]:
                        taken = "a built-in" if item.name in self.declared[kind] else "another"
                        raise DeclarationError(
                            f"The name {item.name!r} is taken by {taken} {noun}. Choose another."
                        )
                    declared[kind][item.name] = item
        _link(declared["EXERCISES"], self.exercises, references, banned)
        return replace(self, declared=declared)

    def find(self, kind: str, name: str) -> Any:
        items, noun = self.declared[kind], KINDS[kind]
        if not isinstance(name, str):
            raise TypeError(f'Give the name of the {noun} in quotes, as in "{next(iter(items))}".')
        if name in items:
            return items[name]
        containing = [other for other in items if name and name.lower() in other.lower()]
        similar = difflib.get_close_matches(name, items, n=1) or containing
        advice = (
            f"Did you mean {' or '.join(map(repr, similar))}?"
            if similar
            else f"The {noun}s are: {', '.join(items)}."
        )
        raise DeclarationError(
            f"There is no {noun} {name!r}. {advice} A course lists its own in {kind}, in "
            f"{COURSE_FILE} beside the notebook."
        )


def _link(
    exercises: dict[str, Any], linked: Mapping[str, Any], references: str, banned: Sequence[str]
) -> None:
    """Each new exercise knows the earlier ones, and bans its own reference and the later ones."""
    in_order = [name for name, exercise in exercises.items() if not exercise.is_warm_up]
    for place, name in enumerate(in_order):
        if name not in linked:
            later = (f"{references}.{other}" for other in in_order[place:])
            exercises[name] = replace(
                exercises[name],
                banned=(*later, *banned, *exercises[name].banned),
                earlier={other: exercises[other] for other in in_order[:place]},
            )


_providers: list[Callable[[], Catalogue]] = []
_being_read: set[Path] = set()


def provide(load: Callable[[], Catalogue]) -> None:
    """Say how to get the built-in lessons. They are loaded when a name is first looked up."""
    _providers[:] = [load]


def built_in() -> Catalogue:
    return _providers[0]()


def in_folder(folder: Path = Path()) -> Catalogue:
    """The built-in lessons, and after them the one that the folder's course file declares."""
    path = folder / COURSE_FILE
    # The file may itself look up a built-in name.
    if not path.exists() or path.resolve() in _being_read:
        return built_in()
    return _with_course_file(path.resolve(), path.read_bytes())


@functools.lru_cache(maxsize=8)
def _with_course_file(path: Path, content: bytes) -> Catalogue:
    """`content` is part of the cache's key, so an edit counts at once in a running notebook."""
    try:
        with _reading(path):
            lesson = runpy.run_path(str(path), run_name=path.stem)
        return built_in().adding([lesson], references=path.stem)
    except DeclarationError as error:
        raise DeclarationError(f"{path}: {error}") from error
    except Exception as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)
        ]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise DeclarationError(f"{where}: {type(error).__name__}: {error}") from error


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    """As in its notebook, the file finds the data and the modules that lie beside it."""
    imported, is_at_home = set(sys.modules), path.parent == Path.cwd()
    _being_read.add(path)
    sys.path.append(str(path.parent))
    try:
        with contextlib.chdir(path.parent):
            yield
    finally:
        sys.path.remove(str(path.parent))
        _being_read.remove(path)
        # Another lesson may have a module of the same name.
        for name in set() if is_at_home else sys.modules.keys() - imported:
            if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(path.parent):
                del sys.modules[name]
