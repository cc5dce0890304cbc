"""Plays a plan on this machine."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from judge.cli.local.plan import Plan
from judge.errors import JudgeFailure
from judge.games import Case
from judge.games.adversary import as_played
from judge.outcomes import Outcome, Verdict
from judge.ranking import Tally
from judge.referee import Program, Terms, play_batch
from judge.referee.practice import repeat_note, speed_note
from judge.sandbox import Launcher

ATTEMPTS = 3
_REPLAYED_CASES = 20
_REPLAY_SECONDS = 0.5

Progress = Callable[[int], None]
"""Is given the number of cases done so far."""


class Result(NamedTuple):
    secret: str
    outcome: Outcome

    @classmethod
    def of(cls, terms: Terms, case: Case, outcome: Outcome) -> "Result":
        return cls(as_played(terms.game, terms.rules, case, outcome).secret, outcome)


class RunResult(NamedTuple):
    results: list[Result]
    cpu_seconds: float
    exact: bool = False
    notes: tuple[str, ...] = ()

    @property
    def outcomes(self) -> list[Outcome]:
        return [result.outcome for result in self.results]

    @property
    def tally(self) -> Tally:
        return replace(Tally.of(self.outcomes), exact=self.exact)


@dataclass(frozen=True)
class Run:
    plan: Plan
    program: Program
    sandbox: Launcher
    log_budget: int = 0
    """Characters of log to keep in all."""
    worst: int = 0
    """How many of the worst cases of each batch keep their logs in any event."""
    backwards: bool = False
    """Whether each batch is played from its last case to its first."""

    def play(self, batches: Sequence[range], jobs: int, on_progress: Progress) -> RunResult:
        if min(jobs, len(batches)) == 1:
            parts = [self._batch(batch, on_progress, batch.start - batches[0].start) for batch in batches]
        else:
            from judge.cli.local.parallel import in_processes  # Loading multiprocessing would slow a short run.

            if self.plan.terms.luck_adjusted:
                from judge.games.luck.model import luck_model  # It loads numpy.

                luck_model(self.plan.terms.game, self.plan.terms.rules)  # Cached, so the jobs inherit it.
            parts = in_processes(self._batch, batches, min(jobs, len(batches)), on_progress)
        return RunResult([result for part in parts for result in part.results], sum(part.cpu_seconds for part in parts))

    def _batch(self, indexes: range, on_progress: Progress, before: int = 0, attempts: int = ATTEMPTS) -> RunResult:
        cases, step = self.plan.cases(indexes), -1 if self.backwards else 1
        done, terms = count(before + 1), self.plan.terms
        try:
            result = play_batch(self.program, terms, cases[::step], self.sandbox, lambda _: on_progress(next(done)))
        except JudgeFailure:
            if attempts == 1:
                raise
            return self._batch(indexes, on_progress, before, attempts - 1)
        outcomes = _within(result.outcomes[::step], self.log_budget * len(cases) // self.plan.games, self.worst)
        pairs = zip(cases, outcomes, strict=True)
        return RunResult([Result.of(terms, case, outcome) for case, outcome in pairs], result.cpu_seconds)

    def for_checking(self) -> "Run":
        """To see whether the moves come out the same, which needs neither luck nor logs."""
        plan = replace(self.plan, terms=replace(self.plan.terms, luck_adjusted=False))
        return Run(plan, self.program, self.sandbox)

    def notes(self, played: RunResult) -> list[str]:
        """With what a contest's practice would tell the entrant. This plays the first few cases again."""
        first = [result.outcome for result in played.results[:_REPLAYED_CASES]]
        if any(outcome.verdict is Verdict.TIME_LIMIT for outcome in first):
            return list(played.notes)
        pace = played.cpu_seconds / len(played.results)
        first = first[: max(1, int(_REPLAY_SECONDS / max(pace, 1e-6)))]
        again = self.for_checking().play([range(len(first))], 1, lambda _: None).outcomes
        speed = speed_note(self.program, self.plan.terms, played.cpu_seconds, len(played.results))
        return [note for note in (*played.notes, speed, repeat_note(first, again), self._sameness(played)) if note]

    def _sameness(self, played: RunResult) -> str | None:
        cases = len(played.results)
        if self.plan.terms.rules.has_adversary and cases > 1 and len({each.moves for each in played.outcomes}) == 1:
            return f"All {cases:,} cases had the same moves and replies: this is one game, played {cases:,} times."
        return None


def severity(outcome: Outcome) -> tuple[int, bool]:
    """Of equally costly cases, one where the bot broke says the most."""
    return outcome.cost, outcome.verdict.is_fault


def _within(outcomes: list[Outcome], room: int, worst: int) -> Iterator[Outcome]:
    kept = set(map(id, heapq.nlargest(worst, outcomes, key=severity)))
    for outcome in outcomes:
        room -= len(outcome.log)
        keep = room >= 0 or not outcome.log or id(outcome) in kept
        yield outcome if keep else replace(outcome, log="[The log was left out, to save memory.]")
