"""Which member's notebook counts for a group."""

from dataclasses import replace

from ..ledger.marks import short_digest
from ..ledger.work import THE_FILE, Work


def counting_works(members: list[Work]) -> list[Work]:
    """The copies of the one notebook that counts. Without any, each member keeps their own row.

    Where members handed in different notebooks, each is in doubt until a person confirms one.
    """
    versions: dict[str, list[Work]] = {}
    for work in (work for work in members if work.status != "missing"):
        version = short_digest(sorted(work.answers.items())) if work.is_graded else work.key
        versions.setdefault(version, []).append(work)
    if len(versions) > 1:
        versions = _confirmed(versions)
    copies = [work for works in versions.values() for work in works]
    if len(versions) > 1:
        problem = "the notebooks of several members of the group are confirmed; take one back"
        for work in copies:
            work.ruling = work.ruling._replace(problem=problem)
        return []
    return sorted(copies, key=lambda work: -len(work.hand_work))


def _confirmed(versions: dict[str, list[Work]]) -> dict[str, list[Work]]:
    everyone = [work for works in versions.values() for work in works]
    doubt = "members of the group handed in different files, and only one can count"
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
