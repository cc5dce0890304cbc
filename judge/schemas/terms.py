"""All that decides a contest's cases and what they cost."""

from typing import Literal

from pydantic import BaseModel, Field

from judge.games import Limits, Rules, Sizes


class ContestTerms(BaseModel):
    slug: str
    title: str
    game: str
    game_version: int
    rules: Rules
    limits: Limits
    sizes: Sizes
    isolated: bool
    every_secret: bool = Field(description="Whether the secret of hidden case i is word i of the list.")
    tie_break: Literal["none", "bytes"]
    key_sha256: str
    key: str | None = Field(description="In hex. Null until the state is `final`.")
