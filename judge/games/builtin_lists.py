"""The word lists that come with the games. Cases are drawn from them, so a change needs a new game version."""

from functools import cache
from pathlib import Path


@cache
def english(name: str) -> tuple[str, ...]:
    return tuple((Path(__file__).parent / "english" / f"{name}.txt").read_text(encoding="ascii").split())
