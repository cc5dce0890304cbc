"""The game, rules and limits that a bot plays under."""

from dataclasses import dataclass

from judge.games import Game, Limits, Rules


@dataclass(frozen=True)
class Terms:
    game: Game
    rules: Rules
    limits: Limits
    isolated: bool = False
    """One sandbox a case, so that the bot can remember nothing."""
    luck_adjusted: bool = False
    """Whether outcomes get their `luck`. That is right only for secrets that are drawn, or for all of them."""

    @property
    def reply_type(self) -> str:
        """The protocol's name for the type of the Master's replies."""
        return "integer" if self.game.reply_type is int else "string"
