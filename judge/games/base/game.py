"""A whole game: its rules, how it is presented, and the bots that come with it."""

from dataclasses import dataclass
from pathlib import Path

from judge.games.base.advice import Advice
from judge.games.base.drawing import Drawing
from judge.games.rules import Limits, Sizes


@dataclass(frozen=True)
class Baseline:
    """A bot that is entered in the contests of its game, to give the entrants' scores a scale."""

    name: str
    bot: Path | str
    """Its file, or its source in Python."""
    description: str
    for_adversary: bool = False
    """Whether it is written for the adversary. By default it is then entered only against that."""

    @property
    def filename(self) -> str:
        return self.bot.name if isinstance(self.bot, Path) else "baseline.py"

    def read(self) -> bytes:
        return self.bot.read_bytes() if isinstance(self.bot, Path) else self.bot.encode()


class Game(Advice, Drawing):
    title: str
    summary: str
    rules_page: str
    """Markdown."""
    baselines: tuple[Baseline, ...] = ()
    starters: Path | None = None
    """A folder of bots that already play this game, named `STYLE.EXTENSION`. Each language has some for any game."""
    limits: Limits = Limits()
    sizes: Sizes = Sizes()
    opens_contest: bool = True
    """Whether a site opens a contest for it by itself."""
