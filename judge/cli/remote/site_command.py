"""What the commands that talk to a site share: their client, their JSON, and paging."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import typer

from judge.cli.local.options import spread_options
from judge.cli.output import exit_on_error
from judge.cli.remote.parameters import AsJson, Token, Url
from judge.cli.terminal import warn
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.client import Client


@dataclass
class Call:
    """One run of a command."""

    url: Url = None
    token: Token = None
    as_json: AsJson = False
    anonymous: bool = field(init=False)
    cleanup: ExitStack = field(init=False, default_factory=ExitStack)

    @cached_property
    def client(self) -> "Client":
        from judge.cli.remote import logins
        from judge.client import Client

        origin = logins.choose_site(self.url)
        token = (self.token or "").strip() or logins.token_for(origin)
        if not token and not self.anonymous:
            raise BadInput("no_token", f"You are not signed in to {origin}. Run: tenguess login {origin}")
        client = self.cleanup.enter_context(closing(Client(origin, token)))
        if token and self.anonymous:
            _check_token(client)
        return client

    def output(self, result: object, show: Callable[[], None]) -> None:
        """With --json, prints `result`: a model, or a dictionary that holds models. Otherwise calls `show`."""
        from pydantic_core import to_jsonable_python

        if self.as_json:
            print(json.dumps(result, default=to_jsonable_python))
        else:
            show()


def _check_token(client: "Client") -> None:
    """A route for anyone takes a bad token as none, and would leave out what is private without a word."""
    try:
        client.account()
    except BadInput as error:
        if error.code != "bad_token":
            raise
        warn(f"Your token is no longer valid, so this is only what a guest sees. Run: tenguess login {client.url}")


def site_command(
    app: typer.Typer, name: str | None = None, *, anonymous: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds a command whose first parameter is a `Call`. Typer is shown the three options that make it."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(call: Call, **given: Any) -> None:
            call.anonymous = anonymous
            with exit_on_error(call.as_json, ("field", "retry_at")), call.cleanup:
                command(call, **given)

        return app.command(name)(spread_options(run))

    return add


class Numbered(Protocol):
    id: int


Item = TypeVar("Item", bound=Numbered)


def newest(page: Callable[[int | None], Sequence[Item]], last: int) -> list[Item]:
    """Up to `last` items, from as many pages as that takes. `page` gives those before an id."""
    items: list[Item] = []
    while len(items) < last and (more := page(items[-1].id if items else None)):
        items += more
    return items[:last]
