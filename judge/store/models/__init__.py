"""The tables. A change here needs a migration in `migrations/versions`."""

from judge.store.models.accounts import Role, Site, Token, TokenKind, User
from judge.store.models.attachments import Attachment
from judge.store.models.base import Base, name_key, utc_now
from judge.store.models.contests import (
    Board,
    Contest,
    Entrant,
    Member,
    Quotas,
    Reference,
    Rejudge,
    RejudgeState,
    Round,
    Scoring,
    Staff,
    TieBreak,
)
from judge.store.models.deletions import DeletedContest
from judge.store.models.drafts import SavedDraft
from judge.store.models.forms import SentForm
from judge.store.models.messages import Announcement, AuditEvent, Question
from judge.store.models.metrics import WorkCount
from judge.store.models.programs import File, FilePiece, Program, ProgramFile
from judge.store.models.similarity import Comparison, SimilarPair
from judge.store.models.work import Batch, BatchState, Evaluation, Share, SiteProcess, Status, Submission, Trial, Worker

__all__ = [
    "Announcement",
    "Attachment",
    "AuditEvent",
    "Base",
    "Batch",
    "BatchState",
    "Board",
    "Comparison",
    "Contest",
    "DeletedContest",
    "Entrant",
    "Evaluation",
    "File",
    "FilePiece",
    "Member",
    "Program",
    "ProgramFile",
    "Question",
    "Quotas",
    "Reference",
    "Rejudge",
    "RejudgeState",
    "Role",
    "Round",
    "SavedDraft",
    "Scoring",
    "SentForm",
    "Share",
    "SimilarPair",
    "Site",
    "SiteProcess",
    "Staff",
    "Status",
    "Submission",
    "TieBreak",
    "Token",
    "TokenKind",
    "Trial",
    "User",
    "WorkCount",
    "Worker",
    "name_key",
    "utc_now",
]
