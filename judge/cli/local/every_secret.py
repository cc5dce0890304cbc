"""Runs that play each secret once. A bot that remembers could gain by that, unless its moves form one tree."""

from dataclasses import replace

from judge.cli.local.play import Progress, Run, RunResult
from judge.cli.output import errors
from judge.cli.terminal import warn
from judge.referee.practice import repeat_note

_NO_TREE = "The score is not exact: the moves do not form one decision tree, as when a bot guesses at random."
_ISOLATED = (
    "The bot made different guesses in equal positions, and may have remembered earlier secrets. "
    "So each case was played again in a new sandbox, and these are the results."
)


def settle(run: Run, played: RunResult, jobs: int, on_progress: Progress) -> tuple[Run, RunResult]:
    """The results that stand, and the run that they come from."""
    from judge.games.analysis.tree import is_one_tree  # It loads numpy.

    plan = run.plan
    if is_one_tree(plan.terms.game, plan.cases(range(plan.games)), played.outcomes):
        return run, played._replace(exact=plan.covers_list)
    if not plan.terms.isolated and (plan.in_contest or _depends_on_order(run, played, jobs, on_progress)):
        _announce("Playing again with a new sandbox for each case, since the bot may remember earlier secrets.")
        run = replace(run, plan=replace(plan, terms=replace(plan.terms, isolated=True)))
        run, played = settle(run, run.play(plan.batches, jobs, on_progress), jobs, on_progress)
        return run, played._replace(notes=(_ISOLATED, *played.notes))
    return run, played._replace(notes=(_NO_TREE,))


def _depends_on_order(run: Run, played: RunResult, jobs: int, on_progress: Progress) -> bool:
    """Spares a bot that only uses its random seed the far greater cost of isolation."""
    _announce("The moves form no decision tree. Playing the cases backwards, to see whether the bot remembers.")
    again = replace(run.for_checking(), backwards=True).play(run.plan.batches, jobs, on_progress)
    return repeat_note(played.outcomes, again.outcomes) is not None


def _announce(text: str) -> None:
    if errors.is_terminal:  # Where the progress bar is about to start again.
        warn(text, "dim")
