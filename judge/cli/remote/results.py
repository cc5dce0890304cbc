"""The commands that look into submissions: source, cases and compare-submissions."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from judge.cli.output import errors, plain
from judge.cli.remote.files import new_file
from judge.cli.remote.parameters import MOST_LISTED, InRound, SubmissionId
from judge.cli.remote.site_command import Call, site_command
from judge.cli.terminal import say

SetName = Literal["practice", "provisional", "final"]

app = typer.Typer()


@site_command(app, anonymous=True)
def source(
    call: Call,
    submission: SubmissionId,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", readable=False, help="Save it in a new file. A .zip gets all its files."
        ),
    ] = None,
) -> None:
    """Show a submission's main file: your own, or any that its contest has opened."""
    if output:
        with new_file(output) as file:
            if output.suffix.lower() == ".zip":
                call.client.download_source(submission, file)
            else:
                file.write(call.client.source(submission).encode())
        call.output({"file": str(output)}, lambda: say(f"Wrote {output}."))
    else:
        text = call.client.source(submission)
        call.output({"source": text}, lambda: _show_source(text.replace("\r\n", "\n")))


def _show_source(text: str) -> None:
    shown = plain(text).plain
    print(shown.removesuffix("\n"))
    if shown != text:
        errors.print("Control characters were replaced. --output saves them as they are.", style="yellow")


@site_command(app, anonymous=True)
def cases(
    call: Call,
    submission: SubmissionId,
    case_set: Annotated[
        SetName, typer.Option("--set", help="The hidden sets open after the final or their round.")
    ] = "practice",
    worst: Annotated[bool, typer.Option("--worst", help="The costliest first.")] = False,
    count: Annotated[int, typer.Option(min=1, max=MOST_LISTED, metavar="N", help="How many to show.")] = 20,
    offset: Annotated[int, typer.Option(min=0, max=MOST_LISTED, metavar="N", help="How many to skip.")] = 0,
    number: InRound = None,
) -> None:
    """Show a submission's secrets, moves and logs."""
    from judge.cli.remote.result_views import show_cases

    order = "worst" if worst else "played"
    found = page = call.client.cases(submission, case_set, order, offset, number)
    while page.cases and len(found.cases) < min(count, found.total - offset):
        page = call.client.cases(submission, case_set, order, offset + len(found.cases), found.round)
        found.cases += page.cases
    del found.cases[count:]
    call.output(found, lambda: show_cases(found))


@site_command(app, anonymous=True)
def compare_submissions(
    call: Call,
    first: SubmissionId,
    second: Annotated[int, typer.Argument(metavar="OTHER", help="Your own, or one whose ID is on the leaderboard.")],
    case_set: Annotated[SetName | None, typer.Option("--set", help="The default is the leaderboard's.")] = None,
    number: InRound = None,
) -> None:
    """Say whether one submission is better than another, on the cases that both played."""
    from judge.cli.remote.result_views import show_comparison

    found = call.client.compare(first, second, case_set, number)
    call.output(found, lambda: show_comparison(found, call.client.contest(found.contest).game))
