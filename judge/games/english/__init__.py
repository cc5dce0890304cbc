"""The English word lists, the notice of their source, and the script that builds them."""

from functools import cache
from pathlib import Path


@cache
def english(name: str) -> tuple[str, ...]:
    """Cases are drawn from these lists, so a change to one needs a new game version."""
    return tuple((Path(__file__).parent / f"{name}.txt").read_text(encoding="ascii").split())
