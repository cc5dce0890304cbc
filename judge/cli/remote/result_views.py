"""How a submission's cases, and two submissions side by side, look in a terminal."""

from dataclasses import fields

from judge.cli.grids import show_grid
from judge.cli.terminal import count, quoted, say
from judge.errors import TenguessError
from judge.games import all_games, get_game
from judge.outcomes import Move, Outcome
from judge.schemas.standings import ComparisonInfo
from judge.schemas.submissions import CaseList, CaseResult


def show_cases(found: CaseList) -> None:
    if not found.total:
        say(f"It has no results on the {found.set} set.")
        return
    say(f"{len(found.cases):,} of {count(found.total, f'{found.set} case')}{_of_round(found)}", "bold")
    game = next((game for game in all_games() if game.name == found.game), None)
    for case in found.cases:
        say(f"\nCase {case.index}: secret {case.secret}, {case.verdict.label.lower()}, cost {case.cost}", "bold")
        if not show_grid(game, case.secret, case.moves):
            for number, (guess, reply) in enumerate(case.moves, 1):
                say(f"  {number:>2}  {guess}  {reply}")
        for label, text in (("What went wrong", case.detail), ("Log", case.log)):
            if text:
                say(f"  {label}:")
                quoted(text.rstrip("\n"))


def show_comparison(found: ComparisonInfo, game_name: str) -> None:
    """As `compare` shows two files."""
    from judge.cli.local.comparison import Difference, Pair
    from judge.cli.local.comparison_report import show_pair
    from judge.cli.local.play import Result
    from judge.ranking.paired import Comparison

    say(f"Two submissions on the same {count(found.games, f'{found.set} case')}{_of_round(found)}", "bold")
    for side in (found.first, found.second):
        say(f"  {side.name}: submission {side.submission}, score {side.score:.3f}, mean cost {side.cost:.3f}")
    try:
        game = get_game(game_name)
    except TenguessError:
        say(f"{found.sentence}\nThe game {game_name} is not installed here to draw the moves. --json has them.")
        return
    comparison = Comparison(**{field.name: getattr(found, field.name) for field in fields(Comparison)})
    differences = [
        Difference(each.first.index, *(Result(side.secret, _outcome(side)) for side in (each.first, each.second)))
        for each in found.differences
    ]
    show_pair(game, Pair(found.first.name, found.second.name, comparison, differences))
    if differences and found.differences_set != found.set:
        say(f"\nThese are {found.differences_set} cases, because the {found.set} ones are hidden.", "dim")


def _of_round(found: CaseList | ComparisonInfo) -> str:
    return f" of round {found.round}" if found.set == "provisional" and found.round > 1 else ""


def _outcome(case: CaseResult) -> Outcome:
    return Outcome(case.verdict, case.cost, tuple(Move(*move) for move in case.moves), detail=case.detail)
