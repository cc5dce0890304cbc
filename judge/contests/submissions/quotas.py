"""How often an entrant may submit. Even totals alone would let one who submits without end tune to the hidden set."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from judge.contests.state import in_utc
from judge.games.rules import MIB
from judge.schemas.entries import Allowance
from judge.schemas.refusals import TooMany
from judge.store.files import Manifest, pieces_sent
from judge.store.models import Entrant, Quotas, Status, Submission

DAY = timedelta(days=1)
DAILY_MIB = 512
PENDING = (Status.QUEUED, Status.RUNNING)

# Built once: most pages of a contest ask it, and building it takes longer than running it.
_RECENT = (
    select(Submission.created_at, Submission.status)
    .where(Submission.entrant_id == bindparam("entrant"))
    .where(Submission.status.not_in((Status.FAILED, Status.CANCELLED)))
    .where(or_(Submission.created_at > bindparam("since"), Submission.status.in_(PENDING)))
    .order_by(Submission.created_at)
)


@dataclass(frozen=True)
class Usage:
    allowance: Allowance
    refusal: TooMany | None


def require_storage(session: Session, user_id: int, manifest: Manifest, now: datetime) -> None:
    """Over all contests and tries. A file that the user has sent before counts once."""
    earlier = pieces_sent(session, user_id, now - DAY)
    pieces = earlier.union(*manifest.values())
    if pieces != earlier and sum(piece.size for piece in pieces) > DAILY_MIB * MIB:
        message = f"You can send {DAILY_MIB} MiB of new files in 24 hours. Files that you have sent before are free."
        raise TooMany("over_quota", message, None, "file")


def usage(session: Session, quotas: Quotas, entrant: Entrant | None, now: datetime) -> Usage:
    """For it to hold under concurrent uploads, lock the entrant first."""
    rows = session.execute(_RECENT, {"entrant": entrant.id, "since": now - DAY}).all() if entrant else []
    today = [time for time, _ in rows if time > now - DAY]
    # A rejected bot was told no score, and fixing a typo should not have to wait.
    scored = [time for time, status in rows if time > now - DAY and status is not Status.REJECTED]
    pending = sum(status in PENDING for _, status in rows)
    waits = []
    if len(today) >= quotas.per_day:
        rule = f"This contest takes {_count(quotas.per_day)} from an entrant in 24 hours."
        waits.append((today[-quotas.per_day] + DAY, "per_day", rule))
    if quotas.gap_seconds and len(scored) >= quotas.gap_after:
        rule = f"This contest asks for {quotas.gap_seconds:,} s between submissions."
        waits.append((scored[-1] + timedelta(seconds=quotas.gap_seconds), "gap_seconds", rule))
    next_at, refusal = None, None
    if waits and max(waits)[0] > now:
        time, name, rule = max(waits)
        next_at = (time + timedelta(microseconds=999_999)).replace(microsecond=0)  # As it is written, to the second.
        refusal = TooMany("over_quota", f"{rule} The next is allowed at {in_utc(next_at)}.", next_at, f"quotas.{name}")
    elif pending >= quotas.pending:
        message = f"You have {_count(pending)} waiting. The next is allowed when one is judged, or is cancelled."
        refusal = TooMany("over_quota", message, None, "quotas.pending")
    return Usage(Allowance(left_today=max(0, quotas.per_day - len(today)), next_at=next_at, pending=pending), refusal)


def _count(submissions: int) -> str:
    return f"{submissions:,} submission{'s' * (submissions != 1)}"
