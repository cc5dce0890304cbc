"""The commands for taking part in a contest: join, entry, pin, unpin, ask, news and team."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.remote import contest_views as views
from judge.cli.remote.parameters import DEFAULT_LAST, Last, Message, Slug, SubmissionId, message_text
from judge.cli.remote.site_command import Call, newest, site_command
from judge.cli.terminal import say

if TYPE_CHECKING:
    from judge.schemas.entries import EntryInfo

app = typer.Typer()
team_app = typer.Typer()


@site_command(app)
def join(call: Call, contest: Slug, code: Annotated[str, typer.Argument(help="The invitation code.")]) -> None:
    """Join a contest that is by invitation. A public one needs no joining."""
    joined = call.client.change_entry(contest, "POST", "/join", code=code)
    _output(call, joined, f"You are in. Try: tenguess submit BOT --contest {contest}")


@site_command(app)
def entry(call: Call, contest: Slug) -> None:
    """Show your team, deadline, quota and mark in a contest, and which submission counts."""
    _output(call, call.client.entry(contest), f"Your entry in {contest}")


@site_command(app)
def pin(call: Call, submission: SubmissionId) -> None:
    """Make a judged submission count in place of your latest."""
    contest = call.client.submission(submission).contest
    pinned = call.client.change_entry(contest, "PUT", "/entry/pin", submission=submission)
    first = "" if pinned.counted == submission else " It plays this round's cases first."
    _output(call, pinned, f"Submission {submission} counts until you unpin it.{first}")


@site_command(app)
def unpin(call: Call, contest: Slug) -> None:
    """Let your latest judged submission count again."""
    unpinned = call.client.change_entry(contest, "PUT", "/entry/pin", submission=None)
    _output(call, unpinned, "Your latest judged submission counts.")


@site_command(app)
def ask(call: Call, contest: Slug, text: Message) -> None:
    """Ask a contest's organiser a question."""
    asked = call.client.ask(contest, message_text(text))
    call.output(asked, lambda: say(f"Question {asked.id} is sent. Look for the answer with: tenguess news {contest}"))


@site_command(app, anonymous=True)
def news(call: Call, contest: Slug, last: Last = DEFAULT_LAST) -> None:
    """Show a contest's announcements, and the questions and answers that you may see."""
    announcements = newest(partial(call.client.announcements, contest), last)
    questions = newest(partial(call.client.questions, contest), last)
    found = {"announcements": announcements, "questions": questions}
    call.output(found, lambda: views.show_news(announcements, questions))


@site_command(team_app, "name")
def name_team(call: Call, contest: Slug, name: Annotated[str, typer.Argument(help="As the board shows it.")]) -> None:
    """Start a team with this name, or rename yours."""
    named = call.client.change_entry(contest, "PUT", "/entry/team", name=name)
    _output(call, named, f"Teammates join with: tenguess team join {contest} {named.team_code}")


@site_command(team_app, "join")
def join_team(call: Call, contest: Slug, code: Annotated[str, typer.Argument(help="The team's code.")]) -> None:
    """Join a team, before you have submitted."""
    _output(call, call.client.change_entry(contest, "POST", "/entry/team/join", code=code), "You are in the team.")


@site_command(team_app, "leave")
def leave_team(call: Call, contest: Slug) -> None:
    """Leave your team, before it has submitted."""
    _output(call, call.client.change_entry(contest, "DELETE", "/entry/team"), "You are on your own.")


def _output(call: Call, own: "EntryInfo", heading: str) -> None:
    call.output(own, lambda: views.show_entry(heading, own))
