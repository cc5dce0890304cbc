"""What the commands that talk to a site share: their options, their client, their JSON and their exit statuses."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar

import typer

from judge.cli.output import errors, fail, plain
from judge.errors import BadInput, TenguessError
from submissions.errors import IntakeError

if TYPE_CHECKING:
    from judge.client import Client

DEFAULT_LAST = 50
MOST_LISTED = 1_000_000
MAX_TEXT_BYTES = 64 * 1024

Url = Annotated[
    str | None,
    typer.Option("--url", envvar="TENGUESS_URL", help="The site's URL. The default is that of the last login."),
]
Token = Annotated[
    str | None,
    typer.Option("--token", envvar="TENGUESS_TOKEN", help="An API token. The default is the one saved for the site."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the site's response as one JSON object.")]
Slug = Annotated[str, typer.Argument(metavar="CONTEST", help="The contest's slug.")]
SubmissionId = Annotated[int, typer.Argument(metavar="ID", help="The submission's number.")]
Message = Annotated[str, typer.Argument(metavar="TEXT", help="The text, or - to read it from standard input.")]
Last = Annotated[int, typer.Option(min=1, max=MOST_LISTED, metavar="N", help="How many of the newest to show.")]
Live = Annotated[bool, typer.Option("--live", help="For the organiser: look behind a freeze.")]


@dataclass
class Call:
    """One run of a command."""

    url: str | None
    token: str | None
    as_json: bool
    anonymous: bool
    cleanup: ExitStack

    @cached_property
    def client(self) -> "Client":
        from judge.cli.remote import logins
        from judge.client import Client

        address = logins.choose_site(self.url)
        token = (self.token or "").strip() or logins.token_for(address)
        if not token and not self.anonymous:
            raise BadInput("no_token", f"You are not signed in to {address}. Run: tenguess login {address}")
        client = self.cleanup.enter_context(Client(address, token))
        if token and self.anonymous:
            _check_token(client)
        return client

    def tell(self, answer: object, show: Callable[[], None]) -> None:
        """Prints `answer`, a model or a dictionary that holds models, or for people calls `show`."""
        from pydantic_core import to_jsonable_python

        if self.as_json:
            print(json.dumps(answer, default=to_jsonable_python))
        else:
            show()


def _check_token(client: "Client") -> None:
    """A route for anyone takes a bad token as none, and would leave out what is private without a word."""
    try:
        client.account()
    except BadInput as error:
        if error.code != "bad_token":
            raise
        note = f"Your token is no longer valid, so this is only what a guest sees. Run: tenguess login {client.url}"
        errors.print(plain(note, "yellow"), soft_wrap=True)


def site_command(
    app: typer.Typer, name: str | None = None, *, anonymous: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds a command whose first parameter is a `Call`. Typer is shown the three options that make it."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        def spread(url: Url = None, token: Token = None, as_json: AsJson = False, **given: Any) -> None:
            with told(as_json), ExitStack() as cleanup:
                command(Call(url, token, as_json, anonymous, cleanup), **given)

        shared = [each for each in signature(spread).parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        parameters = [*list(signature(command).parameters.values())[1:], *shared]
        spread.__name__, spread.__doc__ = command.__name__, command.__doc__
        spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        spread.__dict__["__signature__"] = Signature(parameters)
        return app.command(name)(spread)

    return add


@contextmanager
def told(as_json: bool) -> Iterator[None]:
    """2 for bad input or a refusal, and 3 for a failure."""
    try:
        yield
    except (TenguessError, IntakeError) as error:
        status = 2 if isinstance(error, (BadInput, IntakeError)) else 3
        if not as_json:
            fail(error.code, error.message, status)
        from judge.schemas.refusals import Problem, Refusal

        field, retry_at = getattr(error, "field", None), getattr(error, "retry_at", None)
        problem = Problem(code=error.code, message=error.message, field=field, retry_at=retry_at)
        body = Refusal(error=problem).model_dump(exclude_none=True)
        print(json.dumps(body, default=lambda time: time.isoformat().replace("+00:00", "Z")))
        raise typer.Exit(status) from None


class Numbered(Protocol):
    id: int


Item = TypeVar("Item", bound=Numbered)


def newest(page: Callable[[int | None], Sequence[Item]], last: int) -> list[Item]:
    """Up to `last` items, from as many pages as that takes. `page` gives those before an id."""
    items: list[Item] = []
    while len(items) < last and (more := page(items[-1].id if items else None)):
        items += more
    return items[:last]


def message_text(given: str) -> str:
    if given != "-":
        return given
    from submissions.intake.decoding import decode

    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BadInput("too_large", f"The text is over {MAX_TEXT_BYTES // 1024} KiB.")
    return decode(data, "the message as plain text")[0]
