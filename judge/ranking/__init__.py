"""Pure statistics over outcomes."""

from judge.ranking.tally import Tally

__all__ = ["Tally"]
