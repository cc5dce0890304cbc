"""Plays several bots on one plan, and keeps what `compare` shows."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from judge.cli.local.bots import read_bot
from judge.cli.local.every_secret import settle
from judge.cli.local.options import RunOptions
from judge.cli.local.plan import Plan
from judge.cli.local.play import Progress, Result, Run, RunResult
from judge.cli.local.run_report import progress_bar
from judge.games.cases import is_longest_set
from judge.games.settings import public_lists, why_not_every_secret
from judge.host import default_slots, user_cache
from judge.ranking import Tally
from judge.ranking.paired import Comparison, Sample, compare, most_different
from judge.ranking.standings import Competitor, Place, rank
from judge.referee import Program, build
from judge.sandbox import Sandbox, Unconfined
from submissions.errors import ExplainedError

CASES_SHOWN = 3
_CASES_AT_ONCE = 20_000
"""Whose moves are held at one time, unless the jobs need more."""


@dataclass(frozen=True)
class Bot:
    name: str
    program: Program
    size: int
    notes: tuple[str, ...]
    tally: Tally = field(default_factory=Tally)


class Difference(NamedTuple):
    """Against the adversary, the two sides can end on different secrets."""

    case: int
    first: Result
    second: Result

    @property
    def gap(self) -> int:
        return abs(self.first.outcome.cost - self.second.outcome.cost)


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    comparison: Comparison
    most_different: list[Difference]
    within: float | None = None
    """What the difference has been shown to be within, if that is the result."""

    @property
    def sentence(self) -> str:
        if self.within is None:
            return self.comparison.sentence(self.first, self.second)
        return f"{self.first} and {self.second} are within {self.within:g} of each other."


@dataclass(frozen=True)
class Compared:
    plan: Plan
    notes: tuple[str, ...]
    bots: list[Bot]
    """In the order given."""
    places: list[Place]
    """Best first."""
    pairs: list[Pair]
    looks: int
    """How many looks at the results share the risk of each interval."""
    stopped: str | None = None
    """Why --until-decided stopped."""


@dataclass
class _Player:
    """A bot, and what is kept of its cases so far."""

    bot: Bot
    run: Run
    costs: "array[int]" = field(default_factory=lambda: array("i"))
    scores: "array[int]" = field(default_factory=lambda: array("i"))
    widest: list[Difference] = field(default_factory=list)
    """Against the first bot."""

    @property
    def sample(self) -> Sample:
        return Sample(self.costs, self.scores, self.bot.tally.exact)

    def add(self, played: RunResult, first: RunResult) -> None:
        start, costs = len(self.costs), [outcome.cost for outcome in played.outcomes]
        for case in most_different([outcome.cost for outcome in first.outcomes], costs, CASES_SHOWN):
            self.widest.append(Difference(start + case, first.results[case], played.results[case]))
        self.widest = sorted(self.widest, key=lambda each: -each.gap)[:CASES_SHOWN]
        self.costs.extend(costs)
        self.scores.extend(outcome.score for outcome in played.outcomes)
        self.bot = replace(self.bot, tally=self.bot.tally + played.tally if start else played.tally)


class Match:
    """Bots that play the same cases, some at a time."""

    def __init__(self, arguments: Sequence[str], plan: Plan, options: RunOptions) -> None:
        """All bots are read and compiled before any plays, so that a slip in the last does not cost a long wait."""
        self._plan, self._jobs = plan, options.jobs or default_slots()
        self._notes = (*plan.notes, *([Unconfined.GIVES_UP] if options.no_sandbox else []))
        self._players: list[_Player] = []
        names, sources = _names(arguments), []
        for name, argument in zip(names, arguments, strict=True):
            with _errors_naming(name):
                sources.append(read_bot(argument, plan.terms, options))
        sandbox = Unconfined() if options.no_sandbox else Sandbox.open()
        for name, (source, size) in zip(names, sources, strict=True):
            with _errors_naming(name):
                program = build(source, plan.terms, sandbox, user_cache())
            self._players.append(_Player(Bot(name, program, size, tuple(source.notes)), Run(plan, program, sandbox)))

    def play_to(self, games: int) -> None:
        """Plays on, until each bot has played this many cases."""
        plan, start = self._plan, len(self._players[0].costs)
        batches = plan.batches_of(range(start, games))
        step = len(batches) if plan.every_secret else max(self._jobs, _CASES_AT_ONCE // plan.batch_size)
        with progress_bar((games - start) * len(self._players)) as advance:
            for offset in range(0, len(batches), step):
                first = None
                for player in self._players:
                    done = sum(len(each.costs) - start for each in self._players)
                    played = self._play(player, batches[offset : offset + step], done, advance)
                    first = first or played
                    player.add(played, first)

    def _play(self, player: _Player, batches: list[range], done: int, advance: Progress) -> RunResult:
        def on_progress(more: int) -> None:
            advance(done + more)

        with _errors_naming(player.bot.name):
            run, played = player.run, player.run.play(batches, self._jobs, on_progress)
            if self._plan.every_secret:
                run, played = settle(run, played, self._jobs, on_progress)
            if not player.costs:
                player.bot = replace(player.bot, notes=(*player.bot.notes, *run.notes(played)))
        return played

    def result(self, looks: int = 1) -> Compared:
        plan, penalty, (first, *others) = self._plan, self._plan.terms.rules.penalty, self._players
        pairs = []
        no_more = plan.covers_list or is_longest_set(plan.terms.game, plan.terms.rules, len(first.costs))
        for other in others:
            found = compare(first.sample, other.sample, penalty, looks, every_secret=no_more)
            pairs.append(Pair(first.bot.name, other.bot.name, found, list(other.widest)))
        entries = [Competitor(each.scores, baseline=False, exact=each.bot.tally.exact) for each in self._players]
        notes, bots = (*self._notes, *_advice(plan, pairs)), [player.bot for player in self._players]
        return Compared(plan, notes, bots, rank(entries, penalty, looks=looks), pairs, looks)


def _advice(plan: Plan, pairs: Sequence[Pair]) -> Iterator[str]:
    game, rules = plan.terms.game, plan.terms.rules
    if plan.in_contest or plan.secret or why_not_every_secret(game, rules, "--words"):
        return
    secrets = len(public_lists(game, rules)["words"])
    if any((pair.comparison.cases_needed or 0) > secrets for pair in pairs):
        yield f"The list has only {secrets:,} secrets. For bots that use no randomness, --all is exact."


def _names(arguments: Sequence[str]) -> list[str]:
    """The file's name; its path where another has that name; and its position too where the path is repeated."""
    paths = list(map(Path, arguments))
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
