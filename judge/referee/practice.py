"""The practice set: a first look at a bot, on public cases, before it is worth a worker's time on hidden ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from judge.games import Case
from judge.outcomes import Outcome, Verdict
from judge.referee.batch import BatchResult, play_batch
from judge.referee.build import Program
from judge.referee.terms import Terms
from judge.sandbox import Launcher


def play_practice(
    program: Program,
    terms: Terms,
    cases: Sequence[Case],
    sandbox: Launcher,
    on_outcome: Callable[[Outcome], None] | None = None,
) -> BatchResult:
    """Plays the cases twice, to see whether the bot repeats itself. Raises as `play_batch` does."""
    result = play_batch(program, terms, cases, sandbox, on_outcome)
    if all(outcome.verdict.is_fault for outcome in result.outcomes):
        return replace(result, rejection=_rejection(result.outcomes))
    again = play_batch(program, terms, cases, sandbox, on_outcome)
    notes = (speed_note(program, terms, result.cpu_seconds, len(cases)), repeat_note(result.outcomes, again.outcomes))
    return replace(result, notes=tuple(filter(None, notes)))


def speed_note(program: Program, terms: Terms, cpu_seconds: float, cases: int) -> str | None:
    allowed = terms.limits.average_seconds * program.language.time_factor
    if round(cpu_seconds / cases - allowed, 6) <= 0:  # A first case that builds tables counts as just the average.
        return None
    return (
        f"The bot took {cpu_seconds / cases:.2f} s of CPU time a case, and the limit is {allowed:g} s on average. "
        "At this pace it runs out of time in a long batch, and loses the rest of that batch's cases."
    )


def repeat_note(first: Sequence[Outcome], second: Sequence[Outcome]) -> str | None:
    # Where a clock cut a case short, the moves may differ though the bot would have made the same ones.
    differing = sum(
        (one.verdict, one.moves) != (other.verdict, other.moves)
        for one, other in zip(first, second, strict=True)
        if Verdict.TIME_LIMIT not in (one.verdict, other.verdict)
    )
    if not differing:
        return None
    return (
        f"The bot does not repeat itself: it played {differing} of {len(first)} cases differently the second time. "
        "It may use the clock, threads or the system's randomness, so its results cannot be reproduced."
    )


def _rejection(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes).most_common()
    verdicts = ", ".join(f"{verdict.label.lower()}: {count}" for verdict, count in counts)
    first = outcomes[0]
    last_lines = "\n".join(first.log.strip().splitlines()[-12:])[-2000:]
    return f"The bot failed on every practice case ({verdicts}). In the first: {first.detail}\n\n{last_lines}".strip()
