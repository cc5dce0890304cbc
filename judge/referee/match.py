"""Plays one case.

The first thing that ends a case decides its verdict. After that the bot is only given a moment to get ready for the
next one, and nothing it does in that moment can change the outcome.
"""

from typing import NamedTuple

from judge.games import Case, InvalidMove
from judge.games.rules import case_end
from judge.outcomes import Move, Outcome, Reply, Verdict
from judge.referee.clock import Fault, Time
from judge.referee.protocol import BotSession, Forfeit
from judge.referee.terms import Terms


class CaseResult(NamedTuple):
    outcome: Outcome
    used: Time
    bot_survived: bool


class _Ending(NamedTuple):
    verdict: Verdict
    cost: int
    last_reply: Reply | None = None
    detail: str = ""


def play_case(bot: BotSession, case: Case, terms: Terms, allowed: Time, grace: Time) -> CaseResult:
    clock, log = bot.pipe.clock, bot.pipe.log
    moves: list[Move] = []
    ending = None
    survived = False
    clock.start(allowed)
    try:
        ending = _play(bot, case, terms, moves)
        clock.allow_only(grace)
        bot.end(ending.verdict, ending.last_reply)
        survived = True
    except Fault as fault:
        if ending is None:
            ending = _Ending(fault.verdict, terms.rules.penalty, detail=fault.detail)
        elif not ending.detail and fault.verdict is not Verdict.GAVE_UP:
            ending = ending._replace(detail=_afterwards(fault, bot.stdio))
    if log.size or not survived:
        bot.pipe.drain_log()
    marks = log.marks(len(moves))
    outcome = Outcome(ending.verdict, ending.cost, tuple(moves), ending.detail, log.take(), marks)
    return CaseResult(outcome, clock.stop(), survived)


def _play(bot: BotSession, case: Case, terms: Terms, moves: list[Move]) -> _Ending:
    game, penalty, log = terms.game, terms.rules.penalty, bot.pipe.log
    cost, remark = 0, ""
    bot.begin(case)
    while True:
        try:
            guess = game.spelling(bot.move(moves))
            answer = game.answer(case, moves, guess)
        except Forfeit as forfeit:
            return _Ending(forfeit.verdict, penalty, detail=forfeit.detail or remark)
        except InvalidMove as error:
            return _Ending(Verdict.INVALID_MOVE, penalty, detail=str(error))
        moves.append(Move(guess, answer.reply))
        if log.size:
            log.mark()
        cost += answer.cost
        remark = remark or answer.remark
        if verdict := case_end(terms.rules.limit, hit=answer.hit, cost=cost, moves=len(moves)):
            return _Ending(verdict, cost if answer.hit else penalty, answer.reply, remark)
        bot.reply(answer.reply)


def _afterwards(fault: Fault, stdio: bool) -> str:
    what = fault.detail
    if fault.verdict is Verdict.TIME_LIMIT:
        what = "The bot did not answer `end` with `ready` in time." if stdio else "The bot kept running."
    return f"After the case had ended: {what} That changes no verdict, but reloading it uses up time."
