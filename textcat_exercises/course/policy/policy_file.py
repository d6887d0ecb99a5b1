"""Reading `policy.toml`. Each mistake is named with its line."""

import contextlib
import difflib
import functools
import operator
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from ...errors import TextcatError
from ...files import write_atomically
from ..ledger.folder import GradingFolder
from ..ledger.ledger import Ledger

POLICY = "policy.toml"
TEMPLATE = Path(__file__).with_name(POLICY)
LONGEST = 200_000
WEIGHTS = "automatic_weight", "written_weight"
PERCENTAGES = *WEIGHTS, "late_per_day", "late_at_most", "late_flat"
OF_ONE_LESSON = "due", "extension"
SETTINGS = *PERCENTAGES, *OF_ONE_LESSON, "group"

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Named:
    """A student, as the file has them."""

    name: str
    keys: Keys


@dataclass(frozen=True)
class Rules:
    automatic_weight: float | None = None
    written_weight: float | None = None
    late_per_day: float = 0
    late_at_most: float = 100
    late_flat: float = 0
    due: datetime | None = None
    extension: dict[Named, datetime] = field(default_factory=dict)
    group: list[list[Named]] = field(default_factory=list)

    @property
    def students(self) -> list[Named]:
        return [*self.extension, *(member for members in self.group for member in members)]


class Policy:
    def __init__(self, folder: GradingFolder) -> None:
        """Where the file is missing, the database has its last text."""
        self.path = folder.root / POLICY
        self.text = self._read() if self.path.exists() else _last_text(folder)
        self.is_restored = not self.path.exists() and self.text != TEMPLATE.read_text("utf-8")
        try:
            tables = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise TextcatError(
                f"{self.path}: {error}. Numbers have no % and no decimal comma, names stand in "
                'plain "quotes", and a time is written like 2027-01-15 23:59:00.'
            ) from error
        lessons = {k: v for k, v in tables.items() if k not in SETTINGS and isinstance(v, dict)}
        general = {key: value for key, value in tables.items() if key not in lessons}
        self._general = self._rules(Rules(), general, ())
        self._own = {name: self._rules(self._general, t, (name,)) for name, t in lessons.items()}

    def rules(self, lesson: str) -> Rules:
        return self._own.get(lesson, self._general)

    def require_lessons_among(self, known: Collection[str]) -> None:
        for name in (name for name in self._own if name not in known):
            raise self.mistake((name,), _unknown("lesson or setting", name, [*known, *SETTINGS]))

    def keep(self, ledger: Ledger) -> None:
        ledger.remember(policy=self.text)
        if not self.path.exists():
            write_atomically(self.path, self.text)

    def mistake(self, keys: Keys, what: str) -> TextcatError:
        """TOML's reader keeps no lines, so this finds the shortest start that has the key."""
        lines = self.text.splitlines()
        for count in range(1, len(lines) + 1):
            with contextlib.suppress(tomllib.TOMLDecodeError, KeyError):
                functools.reduce(operator.getitem, keys, tomllib.loads("\n".join(lines[:count])))
                break
        return TextcatError(f"{self.path}, line {count}: {what}")

    def _read(self) -> str:
        if self.path.stat().st_size > LONGEST:
            raise TextcatError(f"{self.path} is over the limit of {LONGEST // 1000} kB.")
        try:
            return self.path.read_text("utf-8-sig")
        except UnicodeError as error:
            raise TextcatError(f"{self.path} is not text in UTF-8. Save it as that.") from error

    def _rules(self, general: Rules, table: dict[str, Any], lesson: Keys) -> Rules:
        found = {name: self._setting((*lesson, name), value) for name, value in table.items()}
        rules = replace(general, **found)
        weights = rules.automatic_weight, rules.written_weight
        for name in (name for name in WEIGHTS if name in table):
            if None in weights or round(sum(filter(None, weights)), 6) != 100:
                raise self.mistake((*lesson, name), f"{' and '.join(WEIGHTS)} must add up to 100.")
        return rules

    def _setting(self, keys: Keys, value: Any) -> Any:
        name = keys[-1]
        if name not in SETTINGS:
            raise self.mistake(keys, _unknown("setting", name, SETTINGS))
        if name in OF_ONE_LESSON and len(keys) == 1:
            raise self.mistake(keys, f"{name} must stand below a lesson's name in [brackets].")
        if name in PERCENTAGES:
            is_fraction = name not in WEIGHTS and type(value) is float and 0 < value < 1
            if type(value) not in (int, float) or not 0 <= value <= 100 or is_fraction:
                raise self.mistake(keys, f"{name} must be 0, or a percentage from 1 to 100.")
            return value
        if name == "due":
            return self._time(keys, value)
        if not isinstance(value, dict):
            example = 'group.a = ["11", "12"]' if name == "group" else 'extension."11" = 2027-01-18'
            raise self.mistake(keys, f"write one line for each, as in {example}.")
        if name == "group":
            return [self._members((*keys, title), members) for title, members in value.items()]
        return {Named(s, (*keys, s)): self._time((*keys, s), until) for s, until in value.items()}

    def _time(self, keys: Keys, value: Any) -> datetime:
        if isinstance(value, datetime):
            return value.astimezone().replace(tzinfo=None) if value.tzinfo else value
        if isinstance(value, date):
            return datetime.combine(value, time.max)
        if isinstance(value, dict):
            raise self.mistake(keys, 'put a name that has a dot in it into "quotes".')
        raise self.mistake(keys, "write the time like 2027-01-15 23:59:00, without quotes.")

    def _members(self, keys: Keys, members: Any) -> list[Named]:
        if not isinstance(members, list) or any(type(one) not in (str, int) for one in members):
            raise self.mistake(keys, 'a group is a list of students, as in ["11", "12"].')
        return [Named(str(member), keys) for member in members]


def _last_text(folder: GradingFolder) -> str:
    return folder.settings.get("policy", TEMPLATE.read_text("utf-8"))


def _unknown(noun: str, name: str, known: Collection[str]) -> str:
    starting = [other for other in known if other.startswith(name)]
    similar = starting or difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean {similar[0]}?" if similar else f"There are: {', '.join(known)}."
    return f"there is no {noun} {name!r}. {advice}"
