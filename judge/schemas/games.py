"""The games that a site offers."""

from pydantic import BaseModel, Field


class SettingInfo(BaseModel):
    name: str
    default: bool | int | str
    low: int = Field(description="The least value, or for a text the least length.")
    high: int
    help: str
    choices: list[str] = Field(default=[], description="If there are any, the value is one of them.")


class GameInfo(BaseModel):
    name: str
    title: str
    version: int
    summary: str
    rules: str = Field(description="Markdown, for the default settings.")
    settings: list[SettingInfo]
    own_lists: list[str] = Field(description="Which of `words` and `guesses` a contest may replace.")
    baselines: list[str]


class GameList(BaseModel):
    games: list[GameInfo]
