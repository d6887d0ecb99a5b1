"""Which member's notebook counts for a group."""

from dataclasses import replace

from ..ledger.marks import short_digest
from ..ledger.work import THE_FILE, Work


def counting_works(members: list[Work]) -> list[Work]:
    """The copies of the one notebook that counts. Without any, each member keeps their own row.

    Where the members' notebooks or their marks differ, each is in doubt until one is confirmed.
    """
    versions: dict[str, list[Work]] = {}
    for work in (work for work in members if work.status != "missing"):
        versions.setdefault(_version(work), []).append(work)
    for version, works in list(versions.items()):
        works.sort(key=lambda work: (-len(_scores_by_hand(work)), -len(work.hand_work)))
        if not all(_scores_by_hand(work) <= _scores_by_hand(works[0]) for work in works):
            versions |= {short_digest(version, work.key): [work] for work in versions.pop(version)}
    if len(versions) > 1:
        versions = _confirmed(versions)
    copies = [work for works in versions.values() for work in works]
    if len(versions) > 1:
        problem = "the notebooks of several members of the group are confirmed; take one back"
        for work in copies:
            work.ruling = work.ruling._replace(problem=problem)
        return []
    return copies


def _version(work: Work) -> str:
    """The evidence has the automatic points, and any document or text that may hold an answer."""
    if not work.is_graded:
        return work.key
    return short_digest(sorted((c, answer, work.evidence(c)) for c, answer in work.answers.items()))


def _scores_by_hand(work: Work) -> set[tuple[str, float | None, float, str]]:
    marks = work.hand_work.items()
    return {(c, m.given, m.extra, m.dispute) for c, m in marks if m.by_hand or m.dispute}


def _confirmed(versions: dict[str, list[Work]]) -> dict[str, list[Work]]:
    everyone = [work for works in versions.values() for work in works]
    doubt = "members of the group have different files or marks, and only one can count"
    for work in everyone:
        work.ruling = work.ruling._replace(group_doubt=doubt, group_versions=(*sorted(versions),))
    return {
        version: works
        for version, works in versions.items()
        if any(work.is_graded and work.is_settled(THE_FILE) for work in works)
    }


def shared_with(member: Work, counting: Work) -> Work:
    """The group's work, as this member's."""
    if member is counting:
        return member
    return replace(
        counting,
        owner=member.owner,
        key=member.key,
        listed_as=member.listed_as,
        set_aside=[],
        ruling=counting.ruling._replace(author=counting),
    )
