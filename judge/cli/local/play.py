"""Plays a plan on this machine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from judge.cli.local.plan import Plan
from judge.errors import JudgeFailure
from judge.outcomes import Outcome, Verdict
from judge.referee import Program, play_batch
from judge.referee.practice import repeat_note, speed_note
from judge.sandbox import Launcher

ATTEMPTS = 3
_REPLAYED_CASES = 20
_REPLAY_SECONDS = 0.5


class Result(NamedTuple):
    secret: str
    outcome: Outcome


class RunResult(NamedTuple):
    results: list[Result]
    cpu_seconds: float


@dataclass(frozen=True)
class Run:
    plan: Plan
    program: Program
    sandbox: Launcher
    log_budget: int
    """Characters of log to keep in all. The worst case of each batch keeps its log in any event."""

    def play(self, jobs: int, on_progress: Callable[[int], None]) -> RunResult:
        """`on_progress` is given the number of cases done so far."""
        batches = self.plan.batches
        if min(jobs, len(batches)) == 1:
            parts = [self.batch(batch, on_progress) for batch in batches]
        else:
            from judge.cli.local.parallel import in_processes  # Loading multiprocessing would slow a short run.

            parts = in_processes(self.batch, batches, min(jobs, len(batches)), on_progress)
        return RunResult([result for part in parts for result in part.results], sum(part.cpu_seconds for part in parts))

    def batch(self, indexes: range, on_progress: Callable[[int], None], attempts: int = ATTEMPTS) -> RunResult:
        """After each case, `on_progress` is given the index that follows it."""
        cases = self.plan.cases(indexes)
        done = count(indexes.start + 1)
        try:
            result = play_batch(self.program, self.plan.terms, cases, self.sandbox, lambda _: on_progress(next(done)))
        except JudgeFailure:
            if attempts == 1:
                raise
            return self.batch(indexes, on_progress, attempts - 1)
        pairs = zip(cases, _within(result.outcomes, self.log_budget * len(cases) // self.plan.games), strict=True)
        return RunResult([Result(case.secret, outcome) for case, outcome in pairs], result.cpu_seconds)

    def notes(self, played: RunResult) -> list[str]:
        """What a contest's practice would tell the entrant. This plays the first few cases again."""
        first = [result.outcome for result in played.results[:_REPLAYED_CASES]]
        if any(outcome.verdict is Verdict.TIME_LIMIT for outcome in first):
            return []
        pace = played.cpu_seconds / len(played.results)
        first = first[: max(1, int(_REPLAY_SECONDS / max(pace, 1e-6)))]
        again = [result.outcome for result in self.batch(range(len(first)), lambda _: None).results]
        speed = speed_note(self.program, self.plan.terms, played.cpu_seconds, len(played.results))
        return [note for note in (speed, repeat_note(first, again)) if note]


def severity(outcome: Outcome) -> tuple[int, bool]:
    """Of equally costly cases, one where the bot broke says the most."""
    return outcome.cost, outcome.verdict.is_fault


def _within(outcomes: list[Outcome], room: int) -> Iterator[Outcome]:
    worst = max(outcomes, key=severity)
    for outcome in outcomes:
        room -= len(outcome.log)
        keep = room >= 0 or not outcome.log or outcome is worst
        yield outcome if keep else replace(outcome, log="[The log was left out, to save memory.]")
