"""The members of an archive and its limits.

Archives are kept for ever. A field or a member may be added; any other change needs a new `FORMAT`, and the old ones
must still be read.
"""

from pydantic import BaseModel

from judge.games import CaseSet
from judge.games.rules import MIB
from judge.outcomes import Reply, Verdict
from judge.schemas.terms import ContestTerms

FORMAT = 2
"""Format 1 has no scores, and the statistics of `format1`."""
MANIFEST = "tenguess-archive.json"
TERMS = "terms.json"
SUBMISSIONS = "submissions/"
FILES = "source/"
"""In a submission's folder, where an entry of several files is."""
SETS = (CaseSet.FINAL, CaseSet.PROVISIONAL)

LARGEST_ARCHIVE = 4096 * MIB
LARGEST_UNPACKED = 32_768 * MIB
LARGEST_DOCUMENT = 32 * MIB
LARGEST_INDEX = 16 * MIB
LONGEST_LINE = 8 * MIB
MOST_ROWS = 5_000
MOST_OUTCOMES = 200_000_000


class Manifest(BaseModel):
    format: int


class EntryRecord(BaseModel):
    submission: int
    filename: str
    style: str
    source: str | None
    """The path of the main file from the same folder, if it is there."""


class CaseRecord(BaseModel):
    case: int
    verdict: Verdict
    cost: int
    score: float | None = None
    moves: list[tuple[str, Reply]]


def sets_of(terms: ContestTerms) -> tuple[CaseSet, ...]:
    """Those that an archive holds, the deciding one first. A round has no final."""
    return (CaseSet.PROVISIONAL,) if terms.round_ended_at else SETS


def board_name(case_set: CaseSet) -> str:
    return f"leaderboard-{case_set}.json"


def folder_name(submission: int) -> str:
    return f"{SUBMISSIONS}{submission}/"


def entry_name(submission: int) -> str:
    return f"{folder_name(submission)}entry.json"


def outcomes_name(submission: int, case_set: CaseSet) -> str:
    return f"{folder_name(submission)}{case_set}.jsonl"
