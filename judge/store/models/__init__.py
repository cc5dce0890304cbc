"""The tables. A change here needs a migration in `migrations/versions`."""

from judge.store.models.accounts import Role, Site, Token, TokenKind, User
from judge.store.models.base import Base, name_key, utc_now
from judge.store.models.contests import (
    Contest,
    Entrant,
    Member,
    Quotas,
    Rejudge,
    RejudgeState,
    Round,
    Scoring,
    TieBreak,
)
from judge.store.models.drafts import SavedDraft
from judge.store.models.forms import SentForm
from judge.store.models.messages import Announcement, AuditEvent, Question
from judge.store.models.metrics import WorkCount
from judge.store.models.programs import File, FilePiece, Program, ProgramFile
from judge.store.models.similarity import Comparison, SimilarPair
from judge.store.models.work import Batch, BatchState, Evaluation, Share, SiteProcess, Status, Submission, Trial, Worker

__all__ = [
    "Announcement",
    "AuditEvent",
    "Base",
    "Batch",
    "BatchState",
    "Comparison",
    "Contest",
    "Entrant",
    "Evaluation",
    "File",
    "FilePiece",
    "Member",
    "Program",
    "ProgramFile",
    "Question",
    "Quotas",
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
