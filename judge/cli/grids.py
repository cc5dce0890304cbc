"""A case that is drawn as a grid, in a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.padding import Padding
from rich.text import Text

from judge.cli.output import console, plain
from judge.games import Game, Grid, Mark
from judge.games.grids import grid_of
from judge.outcomes import Reply

COLOURS = {Mark.PLAIN: "", Mark.HIT: "bold black on green", Mark.NEAR: "bold black on yellow", Mark.MISS: ""}


def draw_grid(grid: Grid) -> Text:
    header = [plain(label, "dim") for label in ("", *grid.column_labels)]
    rows = [
        [plain(label, "dim"), *(plain(square.text or ".", COLOURS[square.mark]) for square in row)]
        for label, row in zip(grid.row_labels, grid.squares, strict=False)
    ]
    width = max(cell_len(text.plain) for row in (header, *rows) for text in row)
    lines = (
        Text(" ").join(Text.assemble(" " * (width - cell_len(text.plain)), text) for text in row)
        for row in (header, *rows)
    )
    return Text("\n").join(lines)


def show_grid(game: Game | None, secret: str, moves: Sequence[tuple[str, Reply]]) -> bool:
    """The board at the end, and the guesses in their order. False if the game has no grid."""
    if not (grid := grid_of(game, secret, moves)):
        return False
    order = f"Moves: {' '.join(guess for guess, _ in moves) or 'none'}"
    for part in (draw_grid(grid), plain(grid.legend, "dim"), plain(order)):
        if part:
            console.print(Padding.indent(part, 2))
    return True
