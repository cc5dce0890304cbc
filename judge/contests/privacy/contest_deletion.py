"""Deleting a contest. What belongs to it follows from the foreign keys, so a new table needs no code here."""

from pathlib import Path

from sqlalchemy import ColumnElement, Table, delete, or_, select, tuple_
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests import access
from judge.host import exclusive_lock
from judge.schemas.fields import MAX_SLUG
from judge.schemas.refusals import Conflict
from judge.store.database import insert_if_missing
from judge.store.files import delete_unused_files
from judge.store.models import Base, Contest, DeletedContest, Submission, Trial, User


def delete_contest(session: Session, actor: User, slug: str, confirm: str) -> None:
    """A worker that holds one of its batches finds its lease lost. After the commit, call `delete_archives`."""
    contest = access.managed_contest(session, actor, slug, "exclusive")
    if confirm.strip() != slug:
        message = f"To delete this contest, confirm with its slug, {slug}, and not {confirm[:MAX_SLUG]!r}."
        raise Conflict("not_confirmed", message, "confirm")
    # The exclusive lock still lets rows be added that refer to the contest. This one does not.
    session.execute(select(Contest.id).filter_by(id=contest.id).with_for_update())
    trials = session.scalars(select(Trial.submission_id).filter_by(contest_id=contest.id)).all()
    owned = rows_under({"contests": Contest.id == contest.id, "submissions": Submission.id.in_(trials)})
    # A worker locks a submission before it adds to it, so after this none does.
    submissions = select(Submission.id).where(owned[Base.metadata.tables["submissions"]])
    session.execute(submissions.order_by(Submission.id).with_for_update(key_share=True))
    for table, condition in reversed(owned.items()):
        session.connection().execute(delete(table).where(condition))  # No revision is left to raise.
    delete_unused_files(session)
    insert_if_missing(session, DeletedContest, slug=slug)
    record(session, actor, None, "contest_deleted", f"{contest.title} ({slug})")


def rows_under(roots: dict[str, ColumnElement[bool]]) -> dict[Table, ColumnElement[bool]]:
    """The conditions for those rows, by table name, and for all that refer to them. Parents come first."""
    found: dict[Table, ColumnElement[bool]] = {}
    for table in Base.metadata.sorted_tables:
        conditions = [roots[table.name]] if table.name in roots else []
        for key in table.foreign_key_constraints:
            if key.referred_table in found and key.ondelete != "SET NULL":
                parents = select(*(each.column for each in key.elements)).where(found[key.referred_table])
                conditions.append(tuple_(*key.columns).in_(parents.correlate(None)))
        if conditions:
            found[table] = or_(*conditions)
    return found


def delete_archives(folder: Path, slug: str) -> None:
    """The copies of a contest's archive that the site keeps in `folder`."""
    with exclusive_lock(folder / ".lock"):
        for archive in folder.glob(f"{slug}.*"):
            archive.unlink(missing_ok=True)
