"""The bot that an entrant starts from."""

from pathlib import Path

from judge.errors import BadInput
from judge.games.base import Game
from submissions.languages import STYLES, Language


def all_starters(game: Game, language: Language) -> dict[str, Path]:
    """By style: the game's own starters, and the language's, which plays any game in the stdio style."""
    extension = language.extensions[0]
    own = {name: game.starters / f"{name}{extension}" for name in STYLES if game.starters and name in language.styles}
    offered = {name: path for name, path in own.items() if path.is_file()}
    offered.setdefault("stdio", language.folder / f"starter{extension}")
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
