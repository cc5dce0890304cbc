"""The `user` and `site` commands that go through the API."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from judge.cli.admin.server import reset_password_here
from judge.cli.admin.views import show_accounts, show_log, show_status
from judge.cli.remote.parameters import DEFAULT_LAST, MOST_LISTED, Last
from judge.cli.remote.site_command import Call, newest, site_command
from judge.cli.terminal import say

Name = Annotated[str, typer.Argument(help="The account's name.")]

user_app = typer.Typer()
site_app = typer.Typer()


@site_command(user_app, "list")
def list_users(
    call: Call, search: Annotated[str, typer.Argument(metavar="[TEXT]", help="A part of the name.")] = ""
) -> None:
    """List the accounts."""
    users = page = call.client.users(search, None)
    while page and len(users) < MOST_LISTED:
        page = call.client.users(search, users[-1].name)
        users += page
    call.output({"users": users}, lambda: show_accounts(users))


@site_command(user_app)
def role(call: Call, name: Name, role: Literal["admin", "organiser", "entrant"]) -> None:
    """Give an account a role."""
    account = call.client.set_role(name, role)
    call.output(account, lambda: say(f"{account.name} is an {account.role}."))


@site_command(user_app)
def reset_password(
    call: Call,
    name: Name,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", readable=False, help="On the server, with no token: use this data folder."),
    ] = None,
) -> None:
    """Give an account a new password, printed as the last line. Its sessions and API tokens end."""
    new = reset_password_here(name, data) if data else call.client.reset_password(name)
    line = f"{new.name} is signed out everywhere, API tokens included. The new password is shown only once:"
    call.output(new, lambda: say(f"{line}\n{new.password}"))


@site_command(user_app)
def delete(
    call: Call,
    name: Name,
    confirm: Annotated[str, typer.Option(metavar="NAME", help="The name again. This cannot be undone.")],
) -> None:
    """Delete someone's account. Its results stay, without its name."""
    done = call.client.delete_user(name, confirm)
    call.output(done, lambda: say(f"The account {done.deleted} is deleted."))


@site_command(site_app)
def status(call: Call) -> None:
    """Show the workers, the queue, and what the judge failed on."""
    found = call.client.status()
    call.output(found, lambda: show_status(found))


@site_command(site_app, anonymous=True)
def signup(
    call: Call,
    state: Annotated[Literal["open", "closed"] | None, typer.Argument(help="Without it, nothing changes.")] = None,
) -> None:
    """Open or close sign-up, or show which it is."""
    site = call.client.site() if state is None else call.client.set_signup(state == "open")
    call.output(site, lambda: say(f"Sign-up is {'open' if site.signup_open else 'closed'}."))


@site_command(site_app)
def log(call: Call, last: Last = DEFAULT_LAST) -> None:
    """Show what admins and organisers have done. An organiser sees their own actions."""
    events = newest(call.client.log, last)
    call.output({"acts": events}, lambda: show_log(events, with_contest=True))
