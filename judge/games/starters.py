"""The bot that an entrant starts from."""

from pathlib import Path

from judge.errors import BadInput
from judge.games.base import Game
from submissions import EXAMPLES
from submissions.languages import STYLES, Language

ANY_GAME = EXAMPLES / "any-game"


def all_starters(game: Game, language: Language) -> dict[str, Path]:
    """By style, the default first: the game's own starters, and then those that play any game."""
    extension = language.extensions[0]
    own = {name: game.starters / f"{name}{extension}" for name in STYLES if game.starters and name in language.styles}
    general = {"function": ANY_GAME / f"function{extension}", "stdio": language.folder / f"starter{extension}"}
    offered: dict[str, Path] = {}
    for style, path in (*own.items(), *general.items()):
        if path.is_file():
            offered.setdefault(style, path)
    return offered


def starter(game: Game, language: Language, style: str | None = None) -> Path:
    offered = all_starters(game, language)
    if style is None:
        return next(iter(offered.values()))
    if style not in offered:
        raise BadInput(
            "unknown_style",
            f"{game.title} has no {language.name} starter in the style {style!r}. It has: {', '.join(offered)}.",
        )
    return offered[style]
