"""Battleship. Its 30 billion fleets are in no list, and a case is won without naming the secret."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from judge.games.base import Answer, Baseline, Case, Cell, Game, Grid, InvalidMove, Lists, Mark, Scene, Square, quote
from judge.games.draws import Draws
from judge.games.rules import Rules, Sizes
from judge.outcomes import Move
from submissions import EXAMPLES


class Ship(NamedTuple):
    name: str
    length: int
    letter: str


SHIPS = (
    Ship("carrier", 5, "C"),
    Ship("battleship", 4, "B"),
    Ship("cruiser", 3, "R"),
    Ship("submarine", 3, "S"),
    Ship("destroyer", 2, "D"),
)
ROWS = tuple("ABCDEFGHIJ")
COLUMNS = tuple(str(number) for number in range(1, 11))

_BOARD = tuple(tuple(row + column for column in COLUMNS) for row in ROWS)
_LISTS = Lists((), tuple(cell for row in _BOARD for cell in row))
_PLACEMENTS = {
    ship: {
        f"{line[start]}-{line[start + ship.length - 1]}": frozenset(line[start : start + ship.length])
        for line in (*_BOARD, *zip(*_BOARD, strict=True))
        for start in range(len(line) - ship.length + 1)
    }
    for ship in SHIPS
}
"""Each ship's placements: their cells by their two ends."""
_SUNK_BY = {f"sunk {ship.name}": ship for ship in SHIPS}
_MISS, _HIT = "\N{BULLET}", "\N{MULTIPLICATION SIGN}"
_FOLDER = EXAMPLES / "battleship"

EXAMPLE = "A1-A5,C3-F3,J8-J10,E6-E8,G6-H6"
RULES_PAGE = f"""\
The secret is a fleet of five ships on a board of 10 by 10 cells. Rows are `A` to `J` and columns `1` to `10`. Each ship
lies along a row or a column. Ships may touch but never overlap, and every such fleet is equally likely.

| Ship | `carrier` | `battleship` | `cruiser` | `submarine` | `destroyer` |
|---|---|---|---|---|---|
| Cells | 5 | 4 | 3 | 3 | 2 |

`words` holds the 100 cells, row by row: `A1`, `A2` and so on to `J10`. `master.guess(cell)` fires a shot, and takes the
cell in either case. Anything else is an invalid move. The reply is `miss` or `hit`, or `sunk` and the ship's name when
the shot hits its last cell. A repeated shot costs as much as any other, and gets `miss` or `hit`.

A fleet is written as the two ends of each ship, in the order above. With the secret `{EXAMPLE}`:

| Shot | Reply |
|---|---|
| `B7` | `miss` |
| `G6` | `hit` |
| `H6` | `sunk destroyer` |

A case is solved when all five ships are sunk, within 100 shots. It then costs its number of shots, and any other case
costs 120. The bot that costs least on average wins.
"""


class Battleship(Game):
    name = "battleship"
    title = "Battleship"
    summary = "Sink five hidden ships on a board of 10 by 10, in as few shots as you can."
    rules_page = RULES_PAGE
    reply_type = str
    rules = Rules(limit=100, penalty=120)
    sizes = Sizes(final=4_000, final_batch=500)
    opens_contest = False
    starters = _FOLDER / "starters"
    baselines = (
        Baseline(
            "hunt and target",
            _FOLDER / "baselines/hunt_and_target.py",
            "Shoots at random until it hits, and then at the neighbours of each hit.",
        ),
        Baseline(
            "placement counting",
            _FOLDER / "baselines/placement_counting.py",
            "Shoots at the cell that the most placements of the remaining ships cover.",
        ),
    )
    cost_unit = "shots"
    scene = Scene.GRID
    how_to_play = (
        "Tap a cell to fire at it. Five ships of 5, 4, 3, 3 and 2 cells lie along the rows and columns, and may touch. "
        "Sink them all."
    )

    def shared_lists(self, rules: Rules) -> Lists:
        return _LISTS

    def draw_secret(self, rules: Rules, draws: Draws) -> str:
        # An overlap rejects the whole fleet. Drawing only the last ship again would favour some fleets.
        while True:
            secret = ",".join(list(ends)[draws.below(len(ends))] for ends in _PLACEMENTS.values())
            if not _problem(secret):
                return secret

    def misfits(self, rules: Rules, words: Sequence[str]) -> Iterator[tuple[int, str]]:
        return ((index, problem) for index, word in enumerate(words) if (problem := _problem(word)))

    def spelling(self, guess: str) -> str:
        return guess.upper() if guess.isascii() else guess

    def answer(self, case: Case, moves: Sequence[Move], guess: str) -> Answer:
        if guess not in _LISTS.legal:
            raise InvalidMove(f"{quote(guess)} is not one of the cells from A1 to J10.")
        fleet, earlier = _fleet(case.secret), {move.guess for move in moves}
        ship = fleet.get(guess)
        if guess in earlier:
            return Answer("hit" if ship else "miss", hit=False, remark=f"{guess} had already been shot at.")
        if ship is None:
            return Answer("miss", hit=False)
        afloat = {fleet[cell] for cell in fleet.keys() - earlier - {guess}}
        return Answer("hit" if ship in afloat else f"sunk {ship.name}", hit=not afloat)

    def told_cells(self, move: Move) -> tuple[Cell, ...]:
        return (Cell(move.guess, {"miss": Mark.MISS, "hit": Mark.NEAR}.get(str(move.reply), Mark.HIT)),)

    def reading(self, move: Move) -> str:
        return str(move.reply).replace(" ", " the ").capitalize()

    def grid(self, secret: str | None, moves: Sequence[Move]) -> Grid:
        replies = dict(moves)
        ships = _surely_sunk(moves) if secret is None else _fleet(secret)
        sunk = {_SUNK_BY.get(str(move.reply)) for move in moves}

        def square(cell: str) -> Square:
            ship, reply = ships.get(cell), replies.get(cell)
            if reply is None:
                return Square(ship.letter.lower(), Mark.PLAIN, ship.name, cell) if ship else Square(guess=cell)
            if reply == "miss":
                return Square(_MISS, Mark.MISS, "miss", cell)
            if ship and ship in sunk:
                return Square(ship.letter, Mark.HIT, f"sunk {ship.name}", cell)
            return Square(_HIT, Mark.NEAR, "hit", cell)

        names = ", ".join(f"{ship.letter}\N{NO-BREAK SPACE}{ship.name}" for ship in SHIPS)
        legend = f"{_MISS} miss, {_HIT} hit. Sunk: {names}." + " A small letter is not yet hit." * (secret is not None)
        return Grid(ROWS, COLUMNS, [[square(cell) for cell in row] for row in _BOARD], legend)


def _problem(secret: str) -> str | None:
    """The end of a sentence that says why it is no fleet."""
    written = secret.upper().split(",")
    if len(written) != len(SHIPS):
        return f"is not the two ends of each of five ships, as in {EXAMPLE}"
    taken: set[str] = set()
    for ship, ends in zip(SHIPS, written, strict=True):
        if not (cells := _PLACEMENTS[ship].get(ends.strip())):
            return f"has {quote(ends)} for the {ship.name}, which needs {ship.length} cells, left to right or downwards"
        if shared := cells & taken:
            return f"has two ships on {min(shared)}"
        taken |= cells
    return None


@lru_cache(maxsize=64)
def _fleet(secret: str) -> Mapping[str, Ship]:
    """The ship on each cell that has one."""
    placed = zip(SHIPS, secret.upper().split(","), strict=True)
    return {cell: ship for ship, ends in placed for cell in _PLACEMENTS[ship][ends.strip()]}


def _surely_sunk(moves: Sequence[Move]) -> dict[str, Ship]:
    """The cells of the sunk ships, as far as the replies tell. Where ships touch, they may leave some in doubt."""
    known: dict[str, Ship] = {}
    hits: set[str] = set()
    for guess, reply in moves:
        if reply != "miss":
            hits.add(guess)
        if ship := _SUNK_BY.get(str(reply)):
            free = hits - known.keys()
            possible = (cells for cells in _PLACEMENTS[ship].values() if guess in cells and cells <= free)
            known |= dict.fromkeys(free.intersection(*possible), ship)
    return known
