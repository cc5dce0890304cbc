"""The replay of one case, move by move."""

from pydantic import BaseModel, Field

from judge.games import CaseSet
from judge.games.analysis.diagnosis import Diagnosis
from judge.games.analysis.review import Review
from judge.games.analysis.skill import Decision
from judge.schemas.submissions import CaseResult


class Replay(BaseModel):
    set: CaseSet
    case: CaseResult
    review: Review
    decisions: list[Decision] = Field(
        description="The skill and luck of the first moves, where they can be worked out."
    )
    diagnosis: Diagnosis
    place: int = Field(description="Its place in the set with the worst first, from 1.")
    total: int
    previous: int | None = Field(description="The index of the case before it in that order.")
    next: int | None
