"""Plays one case.

The first thing that ends a case decides its verdict. After that the bot is only given a moment to get ready for the
next one, and nothing it does in that moment can change the outcome.
"""

import time
from typing import NamedTuple

from judge.games.master import Master
from judge.outcomes import Outcome, Reply, Verdict
from judge.referee.clock import NO_TIME, Fault, Time
from judge.referee.protocol import BotSession, Forfeit


class CaseResult(NamedTuple):
    outcome: Outcome
    used: Time
    bot_survived: bool


def play_case(bot: BotSession, master: Master, allowed: Time, grace: Time, spare: Time = NO_TIME) -> CaseResult:
    """`spare` is time left over from loading, which the bot may compute for on top of `allowed`."""
    clock, log = bot.pipe.clock, bot.pipe.log
    survived = False
    clock.start(allowed, spare)
    try:
        verdict, last_reply = _play(bot, master)
        clock.allow_only(grace)
        bot.end(verdict, last_reply)
        survived = True
    except Fault as fault:
        master.end(fault.verdict, fault.detail)
        if not master.detail and fault.verdict is not Verdict.GAVE_UP:
            master.detail = _afterwards(fault, bot.stdio)
    if log.size or not survived:
        bot.pipe.drain_log()
    marks = log.marks(len(master.moves))
    return CaseResult(master.outcome(log.take(), marks), clock.stop(), survived)


def _play(bot: BotSession, master: Master) -> tuple[Verdict, Reply | None]:
    """The verdict, and the reply to the last guess if it had one."""
    log = bot.pipe.log
    bot.begin(master.case)
    while True:
        try:
            guess, asked = bot.move(master.moves), time.monotonic()
            reply = master.reply_to(guess)
            bot.pipe.clock.skip(time.monotonic() - asked)
        except Forfeit as forfeit:
            master.end(forfeit.verdict, forfeit.detail)
            reply = None
        if log.size and reply is not None:
            log.mark()
        if master.verdict:
            return master.verdict, reply
        assert reply is not None
        bot.reply(reply)


def _afterwards(fault: Fault, stdio: bool) -> str:
    what = fault.detail
    if fault.verdict is Verdict.TIME_LIMIT:
        what = "The bot did not answer `end` with `ready` in time." if stdio else "The bot kept running."
    return f"After the case had ended: {what} That changes no verdict, but reloading it uses up time."
