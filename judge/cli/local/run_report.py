"""What `run` prints: JSON for programs, or a summary and the worst case for people."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.text import Text

from judge.cli.grids import COLOURS, show_grid
from judge.cli.local.play import Progress, Result, Run, RunResult, severity
from judge.cli.output import console, errors, plain
from judge.cli.terminal import count, say, span
from judge.games import Game
from judge.outcomes import SCORE_UNIT, Move, Verdict
from judge.ranking import Tally
from judge.ranking.bins import cost_bins
from judge.referee import Program, Terms

_BAR_WIDTH = 40
_LOG_LINES = 30


@contextmanager
def progress_bar(total: int) -> Iterator[Progress]:
    """Yields the function that moves the bar. It draws without a thread, because the run forks."""
    if not errors.is_terminal:
        yield lambda _: None
        return
    from rich import progress as bars

    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=errors, transient=True, auto_refresh=False) as progress:
        task = progress.add_task("Playing", total=total)
        drawn = 0.0

        def advance(done: int) -> None:
            nonlocal drawn
            if progress.get_time() - drawn > 0.1:
                drawn = progress.get_time()
                progress.update(task, completed=done, refresh=True)

        yield advance


def as_json(run: Run, played: RunResult, notes: Sequence[str], size: int) -> dict[str, Any]:
    terms = run.plan.terms
    results = [{**result_json(result), "log": result.outcome.log} for result in played.results]
    bot = bot_json(run.program, size, notes, played.tally, terms.rules.penalty)
    return {**terms_json(terms), **bot, "results": results}


def terms_json(terms: Terms) -> dict[str, Any]:
    return {"game": terms.game.name, "scoring": "luck_adjusted" if terms.luck_adjusted else "raw"}


def bot_json(
    program: Program, size: int, notes: Sequence[str], tally: Tally, penalty: int, looks: int = 1
) -> dict[str, Any]:
    return {
        "language": program.language.id,
        "style": program.style,
        "runtime": program.runtime,
        "bytes": size,
        "notes": notes,
        "summary": {
            "games": tally.games,
            "solved": tally.solved,
            "cost": tally.cost,
            "score": tally.score,
            "score_interval": tally.score_interval(penalty, looks),
            "exact": tally.exact,
        },
        "interval": tally.interval(penalty, looks),
        "verdicts": tally.verdicts,
    }


def result_json(result: Result) -> dict[str, Any]:
    secret, outcome = result
    return {
        "secret": secret,
        "verdict": outcome.verdict,
        "cost": outcome.cost,
        "score": outcome.score / SCORE_UNIT,
        "moves": outcome.moves,
        "detail": outcome.detail,
    }


def show(run: Run, played: RunResult, notes: Sequence[str], size: int, seconds: float) -> None:
    terms, program, tally = run.plan.terms, run.program, played.tally
    facts = (
        f": {count(tally.games, 'case')} in {seconds:.1f} s, {program.runtime}, {program.style} style, {size:,} bytes"
    )
    console.print(Text.assemble(plain(terms.game.title, "bold"), facts), soft_wrap=True)
    show_notes(notes)
    if tally.games > 1:
        _means(terms, tally)
        console.print(f"Solved     {tally.solved:,} of {tally.games:,} ({tally.solved / tally.games:.1%})")
        console.print(f"CPU time   {1000 * played.cpu_seconds / tally.games:.2f} ms a case\n")
        _histogram(tally)
    worst = heapq.nlargest(run.worst, range(tally.games), key=lambda index: severity(played.results[index].outcome))
    for number, index in enumerate(worst, 1):
        heading = "Case" if tally.games == 1 else f"Worst case {number}" if len(worst) > 1 else "Worst case"
        show_case(terms, played.results[index], heading)
        say(f"To debug it, add: --debug{f' --index {index}' if index else ''}", "dim")
        _show_log(played.results[index].outcome.log)


def _means(terms: Terms, tally: Tally) -> None:
    penalty = terms.rules.penalty
    if tally.exact:
        how = f"exact: a total of {tally.total:,} over all {tally.games:,} secrets"
    else:
        how = f"95% interval {span(tally.score_interval(penalty))}"
    console.print(f"\n{'Score    ' if terms.luck_adjusted else 'Mean cost'}  [bold]{tally.score:.3f}[/]  ({how})")
    if terms.luck_adjusted:
        how = "" if tally.exact else f"  (95% interval {span(tally.interval(penalty))}), with the luck left in"
        console.print(f"Mean cost  {tally.cost:.3f}{how}")


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        console.print(Text.assemble(("Note: ", "yellow"), plain(note)), soft_wrap=True)


def _histogram(tally: Tally) -> None:
    costs = tally.histogram
    solved = {label: sum(costs.get(cost, 0) for cost in run) for label, run in cost_bins(costs).items()}
    rows = [(f"cost {label}", cases, "green") for label, cases in solved.items() if cases]
    lost = {verdict: cases for verdict, cases in tally.verdicts.items() if verdict is not Verdict.SOLVED}
    rows += [(verdict.label.lower(), cases, "red") for verdict, cases in lost.items()]
    width, tallest = max(len(row[0]) for row in rows), max(row[1] for row in rows)
    block = "#" if console.options.ascii_only else "\u2588"
    for label, cases, colour in rows:
        bar = block * -(-cases * _BAR_WIDTH // tallest)
        console.print(f"  {label:<{width}} {cases:>7,} [{colour}]{bar}[/]")


def draw_moves(game: Game, secret: str | None, moves: Sequence[Move]) -> Iterator[Text]:
    for number, move in enumerate(moves):
        cells, _ = game.depict(secret, moves[:number], move)
        yield Text.assemble(*(plain(cell.text, COLOURS[cell.mark]) for cell in cells), "  ", plain(str(move.reply)))


def show_case(terms: Terms, result: Result, heading: str) -> None:
    secret, outcome = result
    verdict = f", {outcome.verdict.label.lower()}, cost {outcome.cost}"
    verdict += f", score {outcome.score / SCORE_UNIT:.2f}" if terms.luck_adjusted else ""
    label = ": a secret that fits is " if terms.rules.has_adversary else ": secret "
    console.print(Text.assemble("\n", (heading, "bold"), label, plain(secret, "bold"), verdict))
    if not show_grid(terms.game, secret, outcome.moves):
        for number, move in enumerate(draw_moves(terms.game, secret, outcome.moves), 1):
            console.print(Text.assemble(f"  {number:>2}  ", move), soft_wrap=True)
    if explanation := outcome.detail or (outcome.verdict is not Verdict.SOLVED and outcome.verdict.help):
        say(explanation)


def _show_log(log: str) -> None:
    if lines := log.splitlines():
        console.print(f"\n[bold]Log[/]{' (its end; --json has more)' if len(lines) > _LOG_LINES else ''}:")
        say("\n".join(lines[-_LOG_LINES:]))
