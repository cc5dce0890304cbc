"""Plays several bots on one plan, and keeps what `compare` shows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.cli.local.options import RunOptions
from judge.cli.local.plan import Plan, read_bot
from judge.cli.local.play import Result, Run
from judge.cli.local.run_report import progress_bar
from judge.host import default_slots, user_cache
from judge.outcomes import Outcome
from judge.ranking import Tally
from judge.ranking.paired import Comparison, Sample, compare, most_different
from judge.ranking.standings import Competitor, Place, rank
from judge.referee import Program, build
from judge.sandbox import Sandbox, Unconfined
from submissions.errors import ExplainedError

CASES_SHOWN = 3


@dataclass(frozen=True)
class Bot:
    name: str
    program: Program
    size: int
    notes: tuple[str, ...]
    tally: Tally


class Difference(NamedTuple):
    case: int
    secret: str
    first: Outcome
    second: Outcome


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    comparison: Comparison
    most_different: list[Difference]


@dataclass(frozen=True)
class Compared:
    plan: Plan
    notes: tuple[str, ...]
    bots: list[Bot]
    """In the order given."""
    places: list[Place]
    """Best first."""
    pairs: list[Pair]


def play_all(paths: Sequence[Path], plan: Plan, options: RunOptions) -> Compared:
    """All bots are read and compiled before any plays, so that a slip in the last does not cost a long wait."""
    names, penalty = _names(paths), plan.terms.rules.penalty
    sources, runs = [], []
    for name, path in zip(names, paths, strict=True):
        with _errors_naming(name):
            sources.append(read_bot(path, plan, options))
    sandbox = Unconfined() if options.no_sandbox else Sandbox.open()
    for name, (source, _) in zip(names, sources, strict=True):
        with _errors_naming(name):
            runs.append(Run(plan, build(source, plan.terms, sandbox, user_cache()), sandbox, log_budget=0))

    bots: list[Bot] = []
    entries, pairs = [], []
    with progress_bar(plan.games * len(runs)) as advance:
        for name, (source, size), run in zip(names, sources, runs, strict=True):
            with _errors_naming(name):
                played = run.play(options.jobs or default_slots(), lambda done: advance(plan.games * len(bots) + done))
                notes = (*source.notes, *run.notes(played))
            # Only the first bot's moves are kept whole, so memory does not grow with the number of bots.
            if not bots:
                first = played.results
            else:
                pairs.append(_pair(names[0], first, name, played.results, penalty))
            bots.append(Bot(name, run.program, size, notes, Tally.of([result.outcome for result in played.results])))
            entries.append(Competitor(_sample(played.results).scores, baseline=False))
    notes = (*plan.notes, *([Unconfined.GIVES_UP] if options.no_sandbox else []))
    return Compared(plan, notes, bots, rank(entries, penalty), pairs)


def _names(paths: Sequence[Path]) -> list[str]:
    """The file's name; its path where another has that name; and its position too where the path is repeated."""
    short = [path.name or str(path) for path in paths]
    names = [name if short.count(name) == 1 else str(path) for name, path in zip(short, paths, strict=True)]
    return [name if names.count(name) == 1 else f"{name} #{number}" for number, name in enumerate(names, 1)]


@contextmanager
def _errors_naming(name: str) -> Iterator[None]:
    try:
        yield
    except ExplainedError as error:
        if not error.message.startswith(f"{name} "):
            error.message = f"{name}: {error.message}"
        raise


def _sample(results: Sequence[Result]) -> Sample:
    return Sample([result.outcome.cost for result in results], [result.outcome.score for result in results])


def _pair(name: str, results: Sequence[Result], other_name: str, others: Sequence[Result], penalty: int) -> Pair:
    one, other = _sample(results), _sample(others)
    widest = most_different(one.costs, other.costs, CASES_SHOWN)
    cases = [Difference(case, *results[case], others[case].outcome) for case in widest]
    return Pair(name, other_name, compare(one, other, penalty), cases)
