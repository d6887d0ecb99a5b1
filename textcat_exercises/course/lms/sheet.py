"""What the gradebook exports of all LMSs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from .owner import Owner
from .table import CsvTable, Row, number


@dataclass(eq=False)
class Line:
    """One student of the export."""

    id: str
    name: str
    aliases: set[str]
    """Logins and the like, by which a student's folder may be named."""
    row: Row
    maximum: float
    present: str = ""
    """The grade that the export has already."""
    barrier: str = ""
    """Why no grade may be entered."""
    flags: tuple[str, ...] = ()
    """"late", "on time" and "draft", where only the export knows of them."""
    time: str = ""
    """As `Owner.time`."""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Sheet(ABC):
    system: str
    column: int
    lines: list[Line]

    def __init__(self, table: CsvTable) -> None:
        self.table = table

    def match(self, owners: Collection[Owner]) -> dict[str, list[Line]]:
        """By each owner's id, who gets the grade: one student, a team, or nobody if in doubt."""
        return {
            owner.id: (self._by_login if owner.system == "folders" else self.lines_of)(owner)
            for owner in owners
        }

    def lines_of(self, owner: Owner) -> list[Line]:
        return only([line for line in self.lines if line.id.casefold() == owner.id.casefold()])

    def remark(self, owner: Owner, lines: list[Line]) -> str:
        """What the instructor must still do for a submission that was matched."""
        return ""

    def advice(self, grades: dict[Line, float]) -> list[str]:
        """What the instructor must know to upload these grades."""
        return []

    @abstractmethod
    def upload(self, grades: dict[Line, float]) -> str:
        """The file that the LMS imports. Importing it changes nothing but these grades."""

    def _by_login(self, owner: Owner) -> list[Line]:
        key = owner.id.casefold()
        by_alias = [line for line in self.lines if key in map(str.casefold, line.aliases)]
        return only([line for line in self.lines if line.id.casefold() == key] + by_alias)

    def _localized(self, grade: float, samples: list[str]) -> str:
        """With the decimal sign that the export's own numbers have."""
        signs = {sign for text in samples for sign in ".," if sign in text and number(text)}
        has_comma = signs == {","} or (not signs and self.table.delimiter == ";")
        return f"{grade:.2f}".replace(".", "," if has_comma else ".")


def only(lines: list[Line]) -> list[Line]:
    """The lines, if they are all one student's."""
    return list(dict.fromkeys(lines)) if len({line.id for line in lines}) == 1 else []
