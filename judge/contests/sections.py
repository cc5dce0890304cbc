"""The sections of a class, as its roster named them. Only staff may filter by one."""

import re
from collections import defaultdict

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from judge.schemas.refusals import NotFound
from judge.store.models import Contest, Entrant, Member, name_key

_JOINED = re.compile(r",? and |[,;] ?")


def sections_of(session: Session, contest: Contest) -> dict[str, list[Member]]:
    """By name, in order.

    Canvas and Moodle write "A and B" or "A, B" for someone who is in two. That is also how one section may be called,
    so a cell is split only if one of its parts is someone's whole section.
    """
    query = select(Member).join(Entrant).where(Member.contest_id == contest.id, Entrant.removed_at.is_(None))
    members = session.scalars(query.where(Member.section != "").order_by(Member.id)).all()
    names = {name_key(member.section): member.section for member in reversed(members)}
    whole, found = set(names), defaultdict(list)
    for member in members:
        parts = {name_key(part): part.strip() for part in _JOINED.split(member.section) if part.strip()}
        for key, name in ({name_key(member.section): ""} if whole.isdisjoint(parts) else parts).items():
            found[names.setdefault(key, name)].append(member)
    return dict(sorted(found.items(), key=lambda pair: name_key(pair[0])))


def members_in(session: Session, contest: Contest, section: str) -> list[Member]:
    sections = sections_of(session, contest)
    for name, members in sections.items():
        if name_key(name) == name_key(section):
            return members
    known = f"The sections are: {', '.join(list(sections)[:30])}." if sections else "Its roster names no sections."
    raise NotFound("unknown_section", f"Nobody is in a section called {section[:60]!r}. {known}", "section")


def entrants_in(session: Session, contest: Contest, section: str) -> ColumnElement[bool]:
    """The condition on `Entrant` for having a member in the section. With no section, it holds for all."""
    return Entrant.id.in_({each.entrant_id for each in members_in(session, contest, section)}) if section else true()
