"""The Master of one case: it replies to guesses, counts their cost, and knows when the case is over."""

from judge.games.adversary import Adversary
from judge.games.base import Answer, Case, Game, InvalidMove
from judge.games.rules import Rules, case_end
from judge.outcomes import Move, Outcome, Reply, Verdict

_NONE_LISTED = "It made no guess. This game lists none, so `words` and `allowed` are empty: its rules say what one is."


class Master:
    def __init__(self, game: Game, rules: Rules, case: Case) -> None:
        self.game, self._rules, self.case = game, rules, case
        self._adversary = Adversary(game, case) if rules.has_adversary else None
        self._cost = 0
        self.moves: list[Move] = []
        self.verdict: Verdict | None = None
        """None while the case goes on."""
        self.detail = ""

    def reply_to(self, written: str) -> Reply | None:
        """None for an invalid move, which ends the case."""
        guess, moves = self.game.spelling(written), self.moves
        try:
            answer = self._answer(guess)
        except InvalidMove as error:
            self.end(Verdict.INVALID_MOVE, str(error))
            return None
        moves.append(Move(guess, answer.reply))
        self._cost += answer.cost
        self.detail = self.detail or answer.remark
        self.verdict = case_end(self._rules.limit, hit=answer.hit, cost=self._cost, moves=len(moves))
        return answer.reply

    def _answer(self, guess: str) -> Answer:
        if self._adversary is None:
            return self.game.answer(self.case, self.moves, guess)
        answer = self._adversary.answer(self.moves, guess)
        self.case = self._adversary.alive[0]
        return answer

    def end(self, verdict: Verdict, detail: str = "") -> None:
        """For a bot that stops or breaks. The first thing that ends a case decides its verdict."""
        if self.verdict is None:
            is_stuck = verdict is Verdict.GAVE_UP and not (self.moves or self.case.lists.allowed)
            self.verdict, self.detail = verdict, detail or self.detail or _NONE_LISTED * is_stuck

    def outcome(self, log: str = "", log_marks: tuple[int, ...] = ()) -> Outcome:
        """Of a case that is over."""
        assert self.verdict
        cost = self._cost if self.verdict is Verdict.SOLVED else self._rules.penalty
        return Outcome(self.verdict, cost, tuple(self.moves), self.detail, log, log_marks)
