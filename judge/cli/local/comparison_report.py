"""What `compare` prints."""

from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from judge.cli.grids import draw_grid
from judge.cli.local.comparison import Compared, Difference, Pair
from judge.cli.local.run_report import bot_json, draw_moves, result_json, show_notes, terms_json
from judge.cli.output import console, plain
from judge.cli.terminal import places, say, signed_span, span
from judge.games import Game
from judge.games.grids import grid_of


def as_json(compared: Compared) -> dict[str, Any]:
    terms = compared.plan.terms
    in_given_order = sorted(compared.places, key=lambda place: place.index)
    return {
        **terms_json(terms),
        "notes": compared.notes,
        "stopped": compared.stopped,
        "bots": [
            {
                "name": bot.name,
                **bot_json(bot.program, bot.size, bot.notes, bot.tally, terms.rules.penalty, compared.looks),
                "rank": place.rank,
                "rank_range": place.rank_range,
            }
            for bot, place in zip(compared.bots, in_given_order, strict=True)
        ],
        "comparisons": [
            {
                "first": pair.first,
                "second": pair.second,
                **asdict(pair.comparison),
                "sentence": pair.sentence,
                "most_different": [
                    {"case": case, "secret": first.secret, "first": result_json(first), "second": result_json(second)}
                    for case, first, second in pair.most_different
                ],
            }
            for pair in compared.pairs
        ],
    }


def show(compared: Compared) -> None:
    game, games = compared.plan.terms.game, compared.bots[0].tally.games
    cases = f"{games:,} cases" if games > 1 else "case"
    console.print(Text.assemble(plain(game.title, "bold"), f": {len(compared.bots)} bots on the same {cases}"))
    show_notes([*compared.notes, *(f"{bot.name}: {note}" for bot in compared.bots for note in bot.notes)])
    console.print()
    console.print(_standings(compared))
    for pair in compared.pairs:
        show_pair(game, pair)


def _standings(compared: Compared) -> Table:
    terms, with_ranks = compared.plan.terms, len(compared.bots) > 2
    rows = []
    for place in compared.places:
        tally = compared.bots[place.index].tally
        row = {"Score" if terms.luck_adjusted else "Mean cost": f"{tally.score:.3f}"}
        interval = span(tally.score_interval(terms.rules.penalty, compared.looks))
        if all(bot.tally.exact for bot in compared.bots):
            row["Exact total"] = f"{tally.total:,}"
        else:
            row["95% interval"] = "exact" if tally.exact else interval
        row |= {"Mean cost": f"{tally.cost:.3f}", "Solved": f"{tally.solved / tally.games:.1%}"}
        if with_ranks and place.rank_range:
            row |= {"Rank": str(place.rank), "Rank range": places(place.rank_range)}
        rows.append(row)
    table = Table(box=None, pad_edge=False)
    table.add_column("Bot", overflow="fold")
    for heading in rows[0]:
        table.add_column(heading, justify="right", no_wrap=True)
    for place, row in zip(compared.places, rows, strict=True):
        table.add_row(plain(compared.bots[place.index].name), *row.values())
    return table


def show_pair(game: Game, pair: Pair) -> None:
    result = pair.comparison
    how = "exact" if result.exact else f"95% interval {signed_span(result.interval)}"
    console.print(Text.assemble("\n", plain(pair.sentence, "bold")), soft_wrap=True)
    console.print(f"Difference  {result.difference:+.3f}  ({how})")
    say(f"Cases       {pair.first} wins {result.wins:,}, ties {result.ties:,} and loses {result.losses:,}")
    if pair.most_different:
        console.print("\nWhere they differ most:")
    for difference in pair.most_different:
        secrets = dict.fromkeys((difference.first.secret, difference.second.secret))
        label = "Secrets that fit:" if len(secrets) > 1 else "Secret"
        console.print(Text.assemble(f"\n  {label} ", plain(" and ".join(secrets), "bold")))
        console.print(Padding.indent(_side_by_side(game, pair, difference), 2))


def _side_by_side(game: Game, pair: Pair, difference: Difference) -> Table:
    sides = difference.first, difference.second
    outcomes = [side.outcome for side in sides]
    table = Table(box=None, pad_edge=False, padding=(0, 2))
    table.add_column(justify="right")
    for name in (pair.first, pair.second):
        table.add_column(plain(name), overflow="fold")
    grids = [grid_of(game, secret, outcome.moves) for secret, outcome in sides]
    if all(grids):
        table.add_row("", *(draw_grid(grid) for grid in grids if grid))
    else:
        moves = (draw_moves(game, secret, outcome.moves) for secret, outcome in sides)
        for number, cells in enumerate(zip_longest(*moves), 1):
            table.add_row(str(number), *cells)
    table.add_row("", *(f"{outcome.verdict.label.lower()}, cost {outcome.cost}" for outcome in outcomes))
    if any(outcome.detail for outcome in outcomes):
        table.add_row("", *(plain(outcome.detail) for outcome in outcomes))
    return table
