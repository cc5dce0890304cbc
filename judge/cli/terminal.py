"""Lines, tables and times for a terminal. Every text goes through `plain`."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from rich import box
from rich.cells import cell_len
from rich.table import Table

from judge.cli.output import console, errors, plain

GAP = 2


def say(text: str, style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    errors.print(plain(text, style), soft_wrap=True)


def quoted(text: str) -> None:
    """Indented, so that no line of somebody's message can pass for a heading of ours."""
    for line in plain(text).wrap(console, max(console.width - 4, 20)):
        say(f"    {line.plain}".rstrip())


def facts(known: Mapping[str, object]) -> None:
    """A line for each that is not None. Nothing is wrapped, so a hash or a code can be copied."""
    shown = {label: str(value) for label, value in known.items() if value is not None}
    width = max(map(len, shown), default=0) + GAP
    for label, value in shown.items():
        say(label.ljust(width) + value.replace("\n", "\n" + " " * width))


def table(
    rows: Sequence[Mapping[str, str]],
    empty: str,
    *,
    left: Iterable[str] = (),
    optional: Iterable[str] = (),
    dim: Sequence[bool] = (),
) -> None:
    """Rows map headings to cells. Columns are numbers unless `left`. `optional` ones, best first, show if they fit."""
    if not rows:
        say(empty)
        return
    widths = {
        heading: max(cell_len(heading), *(cell_len(row[heading]) for row in rows))
        for heading in rows[0]
        if any(row[heading] for row in rows)
    }
    optional = [heading for heading in optional if heading in widths]
    room = console.width + GAP - sum(width + GAP for heading, width in widths.items() if heading not in optional)
    for heading in optional:
        if widths[heading] + GAP <= room:
            room -= widths[heading] + GAP
        else:
            del widths[heading]
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in widths:
        is_text = heading in left
        drawn.add_column(heading, justify="left" if is_text else "right", no_wrap=not is_text, overflow="fold")
    for index, row in enumerate(rows):
        drawn.add_row(*(plain(row[heading]) for heading in widths), style="dim" if dim and dim[index] else None)
    console.print(drawn)
    if hidden := [heading for heading in optional if heading not in widths]:
        say(f"Not shown at this width: {', '.join(hidden)}.", "dim")


def when(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}"


def signed_span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:+.3f} to {interval[1]:+.3f}"


def places(rank_range: tuple[int, int]) -> str:
    return " to ".join(map(str, sorted(set(rank_range))))
