"""A contest's terms: everything that determines its cases and their scores."""

import json
from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

from pydantic import BaseModel, Field

from judge.games import Limits, Rules, Sizes

Fields = dict[str, bool | int | float | str | None]
ScoreKind = Literal["luck_adjusted", "raw"]


class TermsVersion(BaseModel):
    at: datetime
    reason: str = Field(description="As it was announced. Empty for the first version.")
    terms: Fields = Field(description="By their paths, such as `rules.limit`. A list is given by its SHA-256.")


class ContestTerms(BaseModel):
    slug: str
    title: str
    game: str
    game_version: int
    game_package: str | None = Field(default=None, description="The Python package from which the site has the game.")
    rules: Rules
    limits: Limits
    sizes: Sizes
    isolated: bool
    every_secret: bool = Field(description="Whether the secret of hidden case i is word i of the list.")
    scoring: ScoreKind = "raw"
    tie_break: Literal["none", "bytes"]
    round: int = Field(default=1, description="Each round has its own key, and commits to its own terms.")
    round_ended_at: datetime | None = Field(default=None, description="Null unless these are a past round's terms.")
    key_sha256: str
    key: str | None = Field(description="In hex. Null until the round has ended, or the state is `final`.")
    terms_sha256: str | None = Field(default=None, description="Of the first version in `history`, if there is one.")
    history: list[TermsVersion] = Field(default=[], description="The terms at the start, and after each change.")


def flattened(fields: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in fields.items():
        inner = flattened(value) if isinstance(value, dict) else None
        flat |= {name: value} if inner is None else {f"{name}.{key}": part for key, part in inner.items()}
    return flat


def committed_fields(terms: ContestTerms) -> Fields:
    """All but what can change without a rejudge, such as the size of an upload, and what follows from the rest."""
    left_out = {"title", "game_package", "key", "round_ended_at", "terms_sha256", "history"}
    fields = flattened(terms.model_dump(exclude=left_out))
    del fields["limits.source_bytes"]
    for name in ("scoring", "round"):  # The commitments of stored contests have no such fields.
        if fields[name] == ContestTerms.model_fields[name].default:
            del fields[name]
    return {name: digest_of(value) if isinstance(value, tuple) else value for name, value in fields.items()}


def digest_of(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
