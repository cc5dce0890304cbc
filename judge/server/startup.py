"""What the server commands do. Whatever can be wrong is found before any process is started."""

import errno
import os
import socket
import sys
from typing import NoReturn

import structlog

from judge.errors import BadInput, JudgeFailure
from judge.server.child import Main, child_process, configure_logs, loading
from judge.server.database import open_database
from judge.server.supervisor import Child, supervise

with loading():
    from judge.queue import check_broker
    from judge.referee import SelfTest, self_test_languages
    from judge.sandbox import Sandbox
    from judge.settings import Settings, prepare_data_folder
    from judge.store.database import SQLITE_FILE
    from submissions.languages import DEFAULT_LANGUAGE, get_language

SETUP_LINK_FILE = "setup-link"
BACKLOG = 2048
DEFER_SECONDS = 5

log = structlog.get_logger()


def host_site(settings: Settings, *, upgrade: bool) -> None:
    """Run the site, the sweeper and, if the settings ask for any slots, a worker, until a signal ends them."""
    with loading():  # A worker that is started apart needs neither.
        from judge.accounts.setup import setup_token
        from judge.contests.config.creation import open_default_contests
        from judge.scheduling.sites import register_site, socket_name

    configure_logs()
    prepare_data_folder(settings)
    with _listen(settings.host, settings.port) as listener:
        proved = {}
        if settings.workers:
            proved = _check_judging(settings)
            check_broker(settings)
        with open_database(settings, upgrade=upgrade) as database, database.write() as session:
            open_default_contests(session, settings.games.replace(",", " ").split() if settings.games else None)
            token = setup_token(session)
            register_site(session, socket_name(listener))  # Uploads can queue on the socket from now on.
        others = [Child("sweeper", _load_sweeper, settings, without=[listener])]
        if settings.workers:
            others.append(Child("worker", _load_worker, settings, proved, without=[listener]))

        def on_ready() -> None:
            proved.clear()  # The first worker has its copy. One that is started again proves everything anew.
            _announce(settings, listener, token)

        sites = [Child("site", _load_site, settings, listener) for _ in range(settings.processes)]
        supervise(listener, sites, others, on_ready)


def become_worker(settings: Settings) -> NoReturn:
    if settings.workers == 0:
        raise BadInput("bad_setting", "A worker needs --workers of 1 or more.")
    configure_logs()
    if settings.database_url is None and not (settings.data / SQLITE_FILE).exists():
        log.warning(
            "TENGUESS_DATABASE_URL is not set, so this worker starts on a new database.", data=str(settings.data)
        )
    prepare_data_folder(settings)
    proved = _check_judging(settings)
    check_broker(settings)
    with open_database(settings):
        pass
    sys.exit(child_process(_load_worker, settings, proved))


def _load_site() -> Main:
    from judge.server.site import run
    from submissions.intake.decoding import preload_detection

    preload_detection()
    return run


def _load_sweeper() -> Main:
    from workers.sweeper import run

    return run


def _load_worker() -> Main:
    from workers.worker import run

    return run


def _check_judging(settings: Settings) -> dict[str, SelfTest]:
    """A site that cannot judge must not start. One language is enough to show that; the worker proves the rest."""
    first = get_language((settings.languages or DEFAULT_LANGUAGE).split(",")[0])
    proof = self_test_languages([first], Sandbox.open(), settings.cache)[first.id]
    if not proof.runtime:
        raise JudgeFailure("language_broken", proof.problem)
    return {first.id: proof}


def _listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    except (OSError, UnicodeError):
        raise BadInput("bad_host", f"--host {host!r} is not an IP address or a known name.") from None
    try:
        listener = socket.create_server(address, family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} on {host} is already in use. Stop what is using it, or choose another with --port."
            raise BadInput("port_in_use", message) from None
        cause = os.strerror(error.errno or 0)
        raise BadInput("cannot_listen", f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Connections inherit this. Without it a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # A connection goes to the process that is free when its first request comes. Otherwise one that is quick to
        # wake takes all of a burst, and keeps them for as long as they are kept alive.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_DEFER_ACCEPT, DEFER_SECONDS)
    return listener


def _announce(settings: Settings, listener: socket.socket, token: str | None) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    lines = [f"Tenguess is running at {url}", f"Its data folder is {settings.data}"]
    link_file = settings.data / SETUP_LINK_FILE
    link_file.unlink(missing_ok=True)
    if token is not None and _prints_to_journal():
        link_file.touch(mode=0o600)
        link_file.write_text(f"{url}/setup/{token}\n")
        lines.append(f"Make the first admin with the one-time link in {link_file}")
    elif token is not None:
        lines.append(f"Make the first admin with this one-time link: {url}/setup/{token}")
    print("\n".join([*lines, "Press Ctrl-C to stop."]), flush=True)


def _prints_to_journal() -> bool:
    """More people read systemd's journal, and its copies, than may run the site."""
    output = os.fstat(sys.stdout.fileno())
    return os.environ.get("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}"
