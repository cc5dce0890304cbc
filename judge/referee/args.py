"""The args style: a harness starts the bot afresh for each move, with the state of the case as its arguments."""

import re

from judge.games import Case
from judge.games.cases import SEED_BOUND
from judge.outcomes import Move, Reply, Verdict
from judge.referee.log import as_text
from judge.referee.protocol import BotSession, Forfeit
from judge.sandbox.process import KILLED

_REPORT = re.compile(r"exit (-?\d{1,10})(?: ((?:[0-9a-fA-F]{2})*))?")


class ArgsSession(BotSession):
    _case: Case

    def begin(self, case: Case) -> None:
        self._case = case

    def move(self, moves: list[Move]) -> str:
        case, game = self._case, self._terms.game
        seed = (case.seed + len(moves) * 1_000_003) % SEED_BOUND  # Or every move would draw the same numbers.
        self.pipe.send(f"run {seed} {' '.join(game.arguments(case, moves))}\n".encode())
        line = self._line()
        if not (report := _REPORT.fullmatch(line)):
            raise self._unexpected(line, "a report")
        code, printed = int(report[1]), as_text(bytes.fromhex(report[2] or "")).lstrip("\ufeff").strip()
        if code:
            self.pipe.drain_log()
            self.pipe.clock.check_memory()
            if code == KILLED:
                self.pipe.meter.explain_kill()
            # Golfers save bytes by ending in an error. A move that was printed came first, so it stands.
            if game.spelling(printed) not in case.lists.legal:
                fault = self._exited(code)
                raise Forfeit(fault.verdict, fault.detail)
        if not printed:
            raise Forfeit(Verdict.INVALID_MOVE, "The bot printed nothing.")
        return printed

    def reply(self, reply: Reply) -> None:
        """The next move's arguments carry it."""

    def end(self, verdict: Verdict, reply: Reply | None) -> None:
        """No program is running that could be told."""
