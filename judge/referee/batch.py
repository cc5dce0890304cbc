"""Plays a batch: one sandbox for all its cases, replaced after a fault, with one bank of time.

A bot is sent the lists only in a case, so it builds its tables in the first. That case may use what loading left of its
time, and the bank does not pay for it. After a reload the bot may take as long again, and then the bank does pay.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace

from judge.errors import BotRejected
from judge.games import Case, Limits
from judge.games.master import Master
from judge.games.settings import bot_environment
from judge.outcomes import Outcome, Verdict
from judge.referee.args import ArgsSession
from judge.referee.build import Program
from judge.referee.clock import NO_TIME, RATE_WHILE_STARVED, Fault, Time
from judge.referee.cores import one_core
from judge.referee.match import play_case
from judge.referee.protocol import BotSession
from judge.referee.terms import Terms
from judge.sandbox import Launcher, Quota

_GREETING_HINT = " A stdio bot must first answer the judge's greeting with `ready`."
GRACE_SECONDS = 0.05
GRACE_SLEEP_SECONDS = 0.15


@dataclass(frozen=True)
class BatchResult:
    outcomes: list[Outcome]
    cpu_seconds: float
    """What the bank paid for: the cases and any reloads, but not the first load and the time that it left over."""
    notes: tuple[str, ...] = ()
    rejection: str | None = None
    """Only the practice set gives notes or a rejection."""


def play_batch(
    program: Program,
    terms: Terms,
    cases: Sequence[Case],
    sandbox: Launcher,
    on_outcome: Callable[[Outcome], None] | None = None,
) -> BatchResult:
    """Raises BotRejected if the bot does not load, and JudgeFailure for a failure of ours."""
    outcomes = []
    with one_core(), closing(_Batch(program, terms, sandbox, len(cases))) as batch:
        for case in cases:
            outcomes.append(batch.play(case))
            if on_outcome:
                on_outcome(outcomes[-1])
        batch.stop_bot()
    return BatchResult(with_luck(terms, cases, outcomes), batch.cpu_seconds)


def with_luck(terms: Terms, cases: Sequence[Case], outcomes: list[Outcome]) -> list[Outcome]:
    if not terms.luck_adjusted:
        return outcomes
    from judge.games.luck.model import luck_model  # It loads numpy, which a run without luck does not need.

    model = luck_model(terms.game, terms.rules)
    if model is None:
        return outcomes
    luck = model.luck(cases, [[move.guess for move in outcome.moves] for outcome in outcomes])
    return [replace(outcome, luck=own) for outcome, own in zip(outcomes, luck, strict=True)]


@contextmanager
def started(program: Program, terms: Terms, sandbox: Launcher) -> Iterator[BotSession]:
    """A running bot that has not been greeted yet."""
    limits, command = terms.limits, program.command
    command = replace(command, environment={**command.environment, **bot_environment(terms.game, terms.rules)})
    with sandbox.start(command, Quota(limits.memory_bytes, limits.tasks, limits.scratch_bytes)) as process:
        yield (ArgsSession if program.style == "args" else BotSession)(process, program, terms)


def longest_seconds(limits: Limits, factor: float, cases: int, isolated: bool) -> float:
    """How long the limits let a batch last, for a bot that uses every second it may, sleeping."""
    return _bank(limits, factor, cases).wall + _load_time(limits, factor).wall * (cases if isolated else 1)


def longest_step_seconds(limits: Limits, factor: float) -> float:
    """How long the limits let a compile, a load and a case last, on a host so busy that the wall clock crawls."""
    steps = (
        Time.allowing(limits.compile_seconds),
        _load_time(limits, factor),
        Time.allowing(limits.case_seconds * factor),
    )
    return sum(step.wall for step in steps) / RATE_WHILE_STARVED


def _bank(limits: Limits, factor: float, cases: int) -> Time:
    return Time.allowing((limits.case_seconds + limits.average_seconds * cases) * factor)


def _load_time(limits: Limits, factor: float) -> Time:
    return Time(limits.load_seconds * factor, limits.load_seconds * factor + 1)


class _Batch:
    """The state that a batch carries from case to case: the loaded bot and the bank."""

    def __init__(self, program: Program, terms: Terms, sandbox: Launcher, cases: int) -> None:
        self._program, self._terms, self._sandbox = program, terms, sandbox
        limits, factor = terms.limits, program.language.time_factor
        self._load_time = _load_time(limits, factor)
        self._case_time = Time.allowing(limits.case_seconds * factor)
        self._bank = self._full_bank = _bank(limits, factor, cases)
        self._average = limits.average_seconds * factor
        self._bank_spent = f"The batch's time is used up: the bot may take {self._average:g} s a case on average."
        self._last_load = NO_TIME
        self._for_tables = NO_TIME
        """What the first case needed of the time left over from loading."""
        self._running = ExitStack()
        self._bot: BotSession | None = None
        self._loads = 0
        self._load_failure: Outcome | None = None

    @property
    def cpu_seconds(self) -> float:
        return self._full_bank.cpu - self._bank.cpu

    def play(self, case: Case) -> Outcome:
        if self._load_failure:
            return self._load_failure
        if min(self._bank) <= 0:
            return Outcome(Verdict.TIME_LIMIT, self._terms.rules.penalty, detail=self._bank_spent)
        is_fresh = self._bot is None
        if is_fresh and (failed := self._load()):
            self.close()
            return failed
        assert self._bot
        allowed, grace, is_first = self._case_time.within(self._bank), self._grace(), is_fresh and self._loads == 1
        spare = self._load_time.minus(self._last_load.within(self._load_time)) if is_fresh else NO_TIME
        if is_fresh and not is_first:
            spare = spare.within(self._for_tables).within(self._bank.minus(allowed))
        master = Master(self._terms.game, self._terms.rules, case)
        outcome, used, survived = play_case(self._bot, master, allowed, grace, spare)
        # A bot gets further than this only while we are frozen or starved, which must not cost it later cases.
        used = used.within(allowed.plus(spare).plus(grace))
        if is_first:
            borrowed = spare.for_computing(max(0, used.cpu - self._average)).within(used)
            used = used.minus(borrowed)
            self._for_tables = NO_TIME if outcome.verdict is Verdict.TIME_LIMIT else borrowed
        self._bank = self._bank.minus(used)
        if self._terms.isolated or not survived:
            self.stop_bot()
        if outcome.verdict is Verdict.TIME_LIMIT and allowed != self._case_time and min(self._bank) <= 0:
            return replace(outcome, detail=f"{outcome.detail} {self._bank_spent}")
        return outcome

    def _grace(self) -> Time:
        """Stopping a bot that is slow to load would cost it more than waiting for it does."""
        reloading = self._last_load.cpu + self._for_tables.cpu
        grace = max(GRACE_SECONDS * self._program.language.time_factor, reloading / 2)
        return Time(grace, grace + GRACE_SLEEP_SECONDS)

    def _load(self) -> Outcome | None:
        """Starts the bot. If that fails, returns the outcome of the case that it was started for."""
        bot = self._running.enter_context(started(self._program, self._terms, self._sandbox))
        self._loads += 1
        free = self._loads == 1 or self._terms.isolated
        bot.pipe.clock.start(self._load_time if free else self._load_time.within(self._bank))
        try:
            bot.greet()
        except Fault as fault:
            self._bank = self._bank.minus(bot.pipe.clock.stop())
            bot.pipe.drain_log()
            return self._failed_load(fault, bot.pipe.log.take())
        self._last_load = bot.pipe.clock.stop()
        if not free:
            self._bank = self._bank.minus(self._last_load)
        self._bot = bot
        return None

    def _failed_load(self, fault: Fault, log: str) -> Outcome:
        over_a_limit = fault.verdict in (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT)
        verdict = fault.verdict if over_a_limit else Verdict.CRASHED
        outcome = Outcome(verdict, self._terms.rules.penalty, detail=f"While loading: {fault.detail}", log=log)
        if self._loads > 1:
            return outcome
        if self._program.style == "stdio" and over_a_limit:
            # To its author this is the program's first turn, so it is a verdict. Loading again would end the same way.
            self._load_failure = replace(outcome, detail=outcome.detail + _GREETING_HINT)
            return self._load_failure
        raise BotRejected("load_failed", load_message(self._program, fault, log))

    def stop_bot(self) -> None:
        """Ends the bot. Raises JudgeFailure if the host has killed one of its processes since the last tick."""
        if self._bot:
            with suppress(Fault):
                self._bot.pipe.clock.check_memory()
        self.close()

    def close(self) -> None:
        self._bot = None
        self._running.close()


def load_message(program: Program, fault: Fault, log: str) -> str:
    message = f"The bot did not load. {fault.detail}"
    if program.style == "stdio" and fault.verdict is not Verdict.CRASHED:
        message += _GREETING_HINT
        if "function" in program.language.styles:
            language = program.language
            message += f" For the function style, define the entry point `{language.entry_name}`: {language.signature}"
    return f"{message}\n\n{log.strip()}".strip()
