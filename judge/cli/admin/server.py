"""The commands that run a server: up, serve, worker, migrate and user add."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.errors import BadInput, TenguessError

if TYPE_CHECKING:
    from judge.schemas.accounts import NewPassword
    from judge.settings import Settings

Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", readable=False, help="The data folder. The default is the user's data folder."),
]
Host = Annotated[str | None, typer.Option(help="The IP address to listen on. The default is 127.0.0.1.")]
Port = Annotated[int | None, typer.Option(help="The port to listen on. The default is 8000, and 0 takes a free one.")]
Processes = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes of the site. The default is one a core, as memory allows, up to 4."),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", help="Batches to play at once. The default is one a core, as memory allows."),
]

app = typer.Typer()
user_app = typer.Typer()


@app.command()
def up(
    data: Data = None, host: Host = None, port: Port = None, workers: Workers = None, processes: Processes = None
) -> None:
    """Run a whole server: the site, the workers and the sweeper."""
    with settings_for(data=data, host=host, port=port, processes=processes, workers=workers) as settings:
        from judge.server.startup import host_site

        host_site(settings, upgrade=True)


@app.command()
def serve(data: Data = None, host: Host = None, port: Port = None, processes: Processes = None) -> None:
    """Run the site and the sweeper, for workers that are started apart."""
    with settings_for(data=data, host=host, port=port, processes=processes, workers=0) as settings:
        from judge.server.startup import host_site

        host_site(settings, upgrade=False)


@app.command()
def worker(data: Data = None, workers: Workers = None) -> None:
    """Judge submissions for a site that is started apart."""
    with settings_for(data=data, workers=workers) as settings:
        from judge.server.startup import become_worker

        become_worker(settings)


@app.command()
def migrate(data: Data = None) -> None:
    """Create the database, or bring it up to date."""
    with settings_for(data=data) as settings:
        from judge.server.database import open_database

        with open_database(settings, upgrade=True):
            print("The database is up to date.")


@user_app.command("add")
def add_user(
    name: Annotated[str, typer.Argument(help="The account's name.")],
    admin: Annotated[bool, typer.Option("--admin", help="Let the account run the site and its contests.")] = False,
    organiser: Annotated[bool, typer.Option("--organiser", help="Let the account run contests of its own.")] = False,
    data: Data = None,
) -> None:
    """On the server: make an account, and print an API token for it as the last line."""
    with settings_for(data=data) as settings:
        from judge.accounts import users
        from judge.accounts.tokens import issue_token
        from judge.server.database import open_database
        from judge.store.models import Role

        role = Role.ADMIN if admin else Role.ORGANISER if organiser else Role.ENTRANT
        with open_database(settings) as database, database.write() as session:
            user = users.add_user(session, name, role=role)
            token = issue_token(session, user, "tenguess user add")
        print(f"Added the {user.role} {user.name}. This API token is shown only once:\n{token}")


def reset_password_here(name: str, data: Path) -> "NewPassword":
    """For an admin who is locked out. Nobody is signed in, so the audit event names the account itself."""
    from judge.accounts import administration, users
    from judge.server.database import open_database
    from judge.settings import load_settings

    settings = load_settings(data=data)
    if not settings.data.is_dir():
        raise BadInput("bad_data_folder", f"There is no data folder {settings.data}.")
    with open_database(settings) as database, database.write() as session:
        user = users.require_user(session, name.encode(errors="replace").decode())
        return administration.reset_password(session, user, user)


@contextmanager
def settings_for(**options: object) -> Iterator["Settings"]:
    """The settings, for a block whose errors end the command with their message."""
    from judge.cli.output import fail
    from judge.server.redaction import scrub
    from judge.settings import load_settings

    try:
        yield load_settings(**options)
    except TenguessError as error:
        fail(error.code, scrub(error.message), 2 if isinstance(error, BadInput) else 3, as_json=False)
