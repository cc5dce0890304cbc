"""The main commands that talk to a site: login, submit, status, submissions, cancel and leaderboard."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.output import exit_on_error
from judge.cli.remote import submission_views as views
from judge.cli.remote.files import read_bot_to_send
from judge.cli.remote.parameters import DEFAULT_LAST, InRound, Last, Live, Section, SubmissionId, Token, Url
from judge.cli.remote.site_command import Call, newest, site_command
from judge.cli.terminal import say
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.schemas.submissions import SubmissionInfo

DEFAULT_CONTEST = "guess-the-word"
EXIT_STATUS = {"rejected": 1, "cancelled": 1, "failed": 3}

app = typer.Typer()


@app.command()
def login(
    site: Annotated[str | None, typer.Argument(metavar="[URL]", help="The same as --url.")] = None,
    url: Url = None,
    token: Token = None,
) -> None:
    """Check an API token and save it for the other commands."""
    from judge.cli.remote import logins
    from judge.client import Client

    with exit_on_error():
        origin = logins.choose_site(site or url)
        token = (token or _ask_for_token(origin)).strip()
        if not token:
            raise BadInput("no_token", f"No token was given. Make one at {origin}/account.")
        with closing(Client(origin, token)) as client:
            account = client.account()
        path = logins.save(origin, token)
    say(f"Signed in to {origin} as {account.name}. The token is kept in {path}.")


@site_command(app)
def submit(
    call: Call,
    bot: Annotated[Path, typer.Argument(help="A source file, folder, zip or notebook.", readable=False)],
    contest: Annotated[str, typer.Option(help="The contest's slug.")] = DEFAULT_CONTEST,
    language: Annotated[str | None, typer.Option(help="The bot's language, if not the one detected.")] = None,
    style: Annotated[str | None, typer.Option(help="The bot's style, if not the one detected.")] = None,
    entry: Annotated[str | None, typer.Option(metavar="FILE", help="The main file of a folder or a zip.")] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the result.")] = True,
    idempotency_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="Uploads with one key are one submission. The default is random.")
    ] = None,
) -> None:
    """Upload a bot, wait until it is judged, and show its rank."""
    from judge.cli.remote.polling import upload

    name, data = read_bot_to_send(bot)
    send = partial(call.client.submit, contest, name, data, language=language, style=style, entry=entry)
    _report(call, upload(lambda key: send(key=key), idempotency_key), wait=wait)


@site_command(app)
def status(
    call: Call,
    submission: Annotated[int | None, typer.Argument(metavar="[ID]", help="The default is your latest.")] = None,
    contest: Annotated[str | None, typer.Option(help="Take your latest submission to this contest.")] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the result.")] = False,
) -> None:
    """Show how a submission is doing."""
    if submission is None:
        own = call.client.submissions(contest)
        if not own:
            raise BadInput("no_submissions", "You have submitted nothing yet. Try: tenguess submit BOT")
        submission = own[0].id
    _report(call, call.client.submission(submission), wait=wait)


@site_command(app)
def submissions(
    call: Call,
    contest: Annotated[str | None, typer.Option(help="Only those to this contest.")] = None,
    last: Last = DEFAULT_LAST,
) -> None:
    """List your submissions, and your teams'."""
    found = newest(partial(call.client.submissions, contest), last)
    call.output({"submissions": found}, lambda: views.show_submissions(found, by_entrant=False))


@site_command(app)
def cancel(call: Call, submission: SubmissionId) -> None:
    """Take back a submission that is still queued. It then uses no quota."""
    call.output(
        call.client.cancel(submission), lambda: say(f"Submission {submission} is cancelled, and uses no quota.")
    )


@site_command(app, anonymous=True)
def leaderboard(
    call: Call,
    slug: Annotated[str | None, typer.Argument(metavar="[CONTEST]", help="The same as --contest.")] = None,
    contest: Annotated[str, typer.Option(help="The contest's slug.")] = DEFAULT_CONTEST,
    live: Live = False,
    provisional: Annotated[bool, typer.Option("--provisional", help="The provisional board, after the final.")] = False,
    number: InRound = None,
    section: Section = None,
) -> None:
    """Show a contest's standings."""
    board = call.client.leaderboard(slug or contest, live=live, provisional=provisional, round=number, section=section)
    call.output(board, lambda: views.show_leaderboard(board, live=live, past=number is not None))


def _ask_for_token(origin: str) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(f"API token (make one at {origin}/account)", hide_input=True, err=True))
    return sys.stdin.buffer.readline(4096).decode(errors="replace")


def _report(call: Call, submission: "SubmissionInfo", *, wait: bool) -> None:
    from judge.cli.remote.polling import watch

    if wait:
        submission = watch(call.client, submission)
    call.output(submission, lambda: views.show_submission(submission, call.client.url))
    raise typer.Exit(EXIT_STATUS.get(submission.status, 0))
