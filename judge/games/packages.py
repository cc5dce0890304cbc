"""Which package provides a game, so that a site can tell those who do not have it."""

from functools import cache
from importlib.metadata import entry_points

from judge.games.registry import BUILT_IN, ENTRY_POINT_GROUP

OWN_PACKAGE = "tenguess"


@cache
def package_of(game: str) -> str | None:
    """The distribution's name, or None if the game is not installed."""
    if game in BUILT_IN:
        return OWN_PACKAGE
    return next((entry.dist.name for entry in entry_points(group=ENTRY_POINT_GROUP, name=game) if entry.dist), None)
