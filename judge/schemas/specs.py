"""A contest as its organiser writes it, in a TOML file or in JSON."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictStr, ValidationInfo, field_validator

from judge.games.rules import MOST_WORDS
from judge.games.wordlists import LARGEST_FILE
from judge.schemas.contests import BoardKind
from judge.schemas.fields import (
    MAX_ID,
    MAX_KEYS,
    MAX_SLUG,
    MAX_TEXT,
    Flag,
    Line,
    Lines,
    Mark,
    RequestBody,
    Slug,
    Text,
    Time,
    few_keys,
)
from judge.schemas.terms import ScoreKind
from submissions.intake.entry import SOURCE_BYTES, EntryLimits

MAX_CASES = 1_000_000
MAX_PRACTICE_CASES = 100
MAX_STATEMENT = 50_000
MAX_TEAM_SIZE = 20
MAX_REFERENCES = 12
DAY_SECONDS = 24 * 3600
MAX_ROUND_HOURS = 366 * 24


def _number_or_text(value: object) -> object:
    if type(value) not in (bool, int, str):
        raise ValueError("a setting is a whole number, a text, or true or false")
    return value


CaseCount = Annotated[int, Field(strict=True, ge=1, le=MAX_CASES)]
Word = Annotated[StrictStr, Field(max_length=MAX_TEXT)]


class ListFile(RequestBody):
    """A word list as it was saved: text in any encoding, or a spreadsheet."""

    filename: Line = Field(examples=["words.txt"])
    base64: StrictStr = Field(max_length=-(-LARGEST_FILE // 3) * 4, examples=["Y3JhbmUgc2xhdGU="])


GivenWords = (
    Annotated[list[Word], Field(max_length=MOST_WORDS, fail_fast=True)]
    | Annotated[StrictStr, Field(max_length=LARGEST_FILE)]
    | ListFile
    | None
)
Setting = Annotated[Flag | Annotated[int, Field(ge=-MAX_ID, le=MAX_ID)] | Text, BeforeValidator(_number_or_text)]
Settings = Annotated[
    dict[Annotated[str, Field(max_length=MAX_SLUG)], Setting | None],
    Field(max_length=MAX_KEYS),
    BeforeValidator(few_keys),
]


SourceText = Annotated[StrictStr, Field(min_length=1, max_length=SOURCE_BYTES)]
Starters = Annotated[
    dict[Annotated[str, Field(max_length=MAX_SLUG)], SourceText], Field(max_length=MAX_KEYS), BeforeValidator(few_keys)
]


class GivenReference(RequestBody):
    """An organiser's own bot. Everyone sees its name, mark and score, and only staff its source and moves."""

    name: Line = Field(examples=["Pass"])
    filename: Line = Field(description="Its extension tells the language.", examples=["pass.py"])
    source: SourceText
    mark: Mark | None = Field(default=None, description="For a bot that is not told apart from this one as worse.")


class GivenLimits(RequestBody):
    """What a bot may use. Seconds are CPU time. The defaults are the game's."""

    average_seconds: float | None = Field(default=None, strict=True, ge=0.001, le=60, description="For a case.")
    case_seconds: float | None = Field(default=None, strict=True, ge=0.1, le=120, description="For any one case.")
    load_seconds: float | None = Field(default=None, strict=True, ge=1, le=120)
    compile_seconds: float | None = Field(default=None, strict=True, ge=5, le=300)
    memory_mib: int | None = Field(default=None, strict=True, ge=128, le=8192)


class GivenQuotas(RequestBody):
    """How often and how much an entrant may submit. Those left out take their defaults."""

    per_day: int | None = Field(default=None, strict=True, ge=1, le=100_000, description="In any 24 hours.")
    gap_seconds: int | None = Field(default=None, strict=True, ge=0, le=DAY_SECONDS, description="Between two.")
    gap_after: int | None = Field(
        default=None,
        strict=True,
        ge=1,
        le=100_000,
        description="The gap holds once there are this many in 24 hours. It is 1 if only `gap_seconds` is given.",
    )
    pending: int | None = Field(default=None, strict=True, ge=1, le=1_000, description="Not yet judged, at a time.")
    upload_mib: int | None = Field(
        default=None, strict=True, ge=1, le=EntryLimits.upload_mib, description="A zip's size."
    )
    unpacked_mib: int | None = Field(default=None, strict=True, ge=1, le=EntryLimits.unpacked_mib)
    files: int | None = Field(default=None, strict=True, ge=1, le=EntryLimits.files, description="In one entry.")


class NewContest(RequestBody):
    slug: Slug
    title: Line
    game: str = Field(max_length=MAX_SLUG, examples=["guess-the-word"])
    statement: Lines = Field(default="", max_length=MAX_STATEMENT, description="Markdown. Hidden until the start.")
    starts_at: Time | None = Field(default=None, description="Without it the contest opens at once.")
    ends_at: Time | None = Field(default=None, description="Without it the contest has no deadline and no final.")
    freeze_at: Time | None = Field(default=None, description="From then on the public board takes no new submission.")
    late_until: Time | None = Field(
        default=None, description="Uploads until then count for a mark, and not for a rank."
    )
    late_penalty_per_day: float | None = Field(
        default=None, strict=True, ge=0, le=1, description="The share of the mark that each day begun costs."
    )
    round_hours: float = Field(
        default=24, strict=True, ge=0.001, le=MAX_ROUND_HOURS, description="A round's length, without a deadline."
    )
    access: Literal["public", "invitation"] = Field(default="public", description="The site makes the code.")
    board: BoardKind = Field(default="public", description="With `own_row`, a member's is the only row with a name.")
    team_size: int = Field(default=1, strict=True, ge=1, le=MAX_TEAM_SIZE, description="The most members of a team.")
    open_sources: Flag = Field(default=False, description="Whether the counted sources are public after the final.")
    languages: list[Annotated[str, Field(max_length=MAX_SLUG)]] | None = Field(
        default=None, min_length=1, max_length=100, description="Without it, all that the workers have."
    )
    max_bytes: Annotated[int, Field(strict=True, ge=1, le=MAX_ID)] | None = Field(
        default=None,
        description="A lower cap than the game's on a source file, which then holds for all of an entry's files.",
    )
    practice_games: int | None = Field(default=None, strict=True, ge=1, le=MAX_PRACTICE_CASES)
    provisional_games: CaseCount | None = Field(default=None, description="The default is the game's.")
    final_games: CaseCount | None = Field(default=None, description="The default is the game's.")
    every_secret: Flag = Field(default=False, description="Each hidden set plays every secret once.")
    isolated: Flag = Field(default=False, description="A new sandbox for each case.")
    scoring: ScoreKind = Field(default="luck_adjusted", description="With `raw`, a score is the plain mean cost.")
    tie_break: Literal["none", "bytes"] = Field(
        default="none", description="With `bytes`, the smaller upload wins a tie."
    )
    words: GivenWords = Field(default=None, description="Own possible secrets: a list, the text of a file, or a file.")
    guesses: GivenWords = Field(default=None, description="Own further legal guesses, for Wordle.")
    settings: Settings = Field(
        default_factory=dict, description="The game's settings, such as `limit` and `penalty`.", examples=[{"limit": 6}]
    )
    baselines: list[Annotated[str, Field(max_length=MAX_SLUG)]] | None = Field(
        default=None, max_length=MAX_KEYS, description="Which of the game's are entered. Without it, all."
    )
    references: list[GivenReference] | None = Field(default=None, max_length=MAX_REFERENCES)
    starters: Starters | None = Field(default=None, description="By language, a source in place of the game's starter.")
    limits: GivenLimits = Field(default_factory=GivenLimits)
    quotas: GivenQuotas = Field(default_factory=GivenQuotas)

    @property
    def given_settings(self) -> dict[str, int | str]:
        """Null asks for a setting's default."""
        return {name: value for name, value in self.settings.items() if value is not None}

    @field_validator("ends_at", "freeze_at")
    @classmethod
    def _in_order(cls, time: datetime | None, info: ValidationInfo) -> datetime | None:
        starts_at, ends_at = info.data.get("starts_at"), info.data.get("ends_at")
        if time and starts_at and time <= starts_at:
            raise ValueError("it must be later than starts_at")
        if time and ends_at and time > ends_at:
            raise ValueError("it cannot be later than ends_at")
        return time
