"""A lesson's works as the policy leaves them. These are for reading, and are never stored."""

from ...errors import TextcatError
from ..ledger.ledger import Ledger
from ..ledger.work import Work
from ..lms.table import plain
from ..notebook.lessons import Lesson
from .adjustments import penalty_of, ruling_on
from .groups import counting_works, shared_with
from .policy_file import Named, Policy, Rules


class Roll:
    """Finds the students whom the policy names."""

    def __init__(self, policy: Policy, works: dict[str, Work]) -> None:
        self.policy, self.works, self._by_name = policy, works, dict[str, set[str]]()
        for student, work in works.items():
            for name in filter(None, (student, work.listed_as, work.owner.name, *work.logins)):
                self._by_name.setdefault(plain(name), set()).add(student)

    def find(self, named: Named) -> Work | None:
        ids = {named.name} & self.works.keys() or self._by_name.get(plain(named.name), set())
        if len(ids) > 1:
            what = f"{named.name!r} could be {' or '.join(sorted(ids))}. Write the id."
            raise self.policy.mistake(named.keys, what)
        return next((self.works[student] for student in ids), None)

    def groups(self, rules: Rules) -> list[list[Work]]:
        """A student who is in none is a group of one."""
        groups, seen = [], set[Work]()
        for members in rules.group:
            found = {work: named for named in members if (work := self.find(named))}
            for work in seen.intersection(found):
                raise self.policy.mistake(found[work].keys, f"{work} is in another group too.")
            seen.update(found)
            groups.append(list(found))
        return groups + [[work] for work in self.works.values() if work not in seen]


def under_policy(ledger: Ledger, policy: Policy, lesson: Lesson) -> list[Work]:
    roll, rules = Roll(policy, ledger.works(lesson)), policy.rules(lesson.name)
    extensions = [(roll.find(named), until) for named, until in rules.extension.items()]
    found = []
    for members in roll.groups(rules):
        extension = max((until for work, until in extensions if work in members), default=None)
        copies = counting_works(members)
        for work in copies[:1] or members:
            # Of several copies, the one that came first in time decides.
            penalties = [penalty_of(copy, rules, extension) for copy in copies or [work]]
            ruling = ruling_on(work, rules, min(penalties, key=lambda p: (p.percent, p.problem)))
            work.ruling = work.ruling._replace(
                adjustments=ruling.adjustments,
                lateness=ruling.lateness,
                problem=work.ruling.problem or ruling.problem,
                group=tuple(member.owner.id for member in members) if len(members) > 1 else (),
            )
        found += [shared_with(member, copies[0]) for member in members] if copies else members
    return sorted(found, key=lambda work: work.owner.id)


def everyone_under(ledger: Ledger, policy: Policy) -> list[Work]:
    return [work for lesson in ledger.lessons() for work in under_policy(ledger, policy, lesson)]


def unknown_students(ledger: Ledger, policy: Policy, lesson: Lesson) -> list[TextcatError]:
    roll = Roll(policy, ledger.works(lesson))
    return [
        policy.mistake(named.keys, f"{lesson.name} has no student {named.name!r}.")
        for named in policy.rules(lesson.name).students
        if not roll.find(named)
    ]
