"""The Celery app, and the messages that wake workers. A message carries nothing, so losing or doubling one is safe."""

import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

import structlog
from celery import Celery
from kombu.transport import virtual
from kombu.utils.json import dumps, loads

from judge.errors import JudgeFailure
from judge.settings import Settings

PLAY_TASK = "tenguess.play"
SOCKET_SECONDS = 3
LOOK_SECONDS = 0.2
"""The least time between two looks for idle workers, so that a rush of uploads does not pay for one each."""

log = structlog.get_logger()


def queue_name(language: str) -> str:
    """Each language has a queue, so that a message wakes a worker that can do the work."""
    return f"tenguess-{language}"


def make_celery(settings: Settings) -> Celery:
    app = Celery("tenguess", set_as_current=False, fixups=[])
    app.conf.update(
        task_ignore_result=True,
        accept_content=["json"],
        # Together these keep a busy worker from taking a message that would have woken an idle one.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_connection_timeout=SOCKET_SECONDS,
    )
    if settings.broker_url is None:
        url = "filesystem://localhost"
        app.conf.broker_transport = f"{__name__}:FolderTransport"
        app.conf.broker_transport_options = {"folder": str(settings.data / "queue")}
    else:
        url = settings.broker_url
        # Count running tasks, not unacknowledged messages. An acknowledgement that fails while Redis is down is never
        # repeated, and would leave its slot deaf for good.
        app.conf.update(
            worker_disable_prefetch=True, worker_prefetch_multiplier=0, worker_enable_prefetch_count_reduction=False
        )
        app.conf.broker_transport_options = {
            "socket_timeout": SOCKET_SECONDS,
            "socket_connect_timeout": SOCKET_SECONDS,
        }
    # CELERY_BROKER_URL, which may be set for another program, overrides `broker_url` but not the other two.
    app.conf.update(broker_url=url, broker_read_url=url, broker_write_url=url)
    return app


def check_broker(settings: Settings) -> None:
    """Raise JudgeFailure, naming the cause, if the broker does not answer."""
    try:
        with make_celery(settings).connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:  # Besides its own errors, kombu lets through those of Redis and of parsing the URL.
        message = f"The broker that TENGUESS_BROKER_URL names cannot be used: {error}"
        raise JudgeFailure("broker_unavailable", message) from None


class Queue:
    """Sends from a thread of its own, so that a broker that is down or frozen never holds up or fails a request.

    What cannot be sent is dropped: the sweeper sends it again. Each process makes its own, after any fork.
    """

    def __init__(self, settings: Settings) -> None:
        self._app = make_celery(settings)
        self._pending: dict[str, int] = {}
        self._look: Callable[[], Mapping[str, int]] | None = None
        self._looked_at = 0.0
        self._lock = threading.Lock()
        self._sender: threading.Thread | None = None
        self._connection: Any = None
        self._failing = False

    def wake(self, language: str, count: int = 1) -> None:
        """Wake `count` worker processes that run `language`. Returns at once."""
        with self._lock:
            self._pending[language] = max(count, self._pending.get(language, 0))
            self._start_sender()

    def wake_for(self, look: Callable[[], Mapping[str, int]]) -> None:
        """Wake as many of each language as `look` returns. It runs later, once for all the calls that came before."""
        with self._lock:
            self._look = look
            self._start_sender()

    def _start_sender(self) -> None:
        if self._sender is None:
            self._sender = threading.Thread(target=self._send_pending, name="wake", daemon=True)
            self._sender.start()

    def close(self) -> None:
        """Give what is pending a moment to go out."""
        if sender := self._sender:
            sender.join(SOCKET_SECONDS)
        if self._sender is None:
            self._disconnect()

    def _send_pending(self) -> None:
        while True:
            if self._look:
                time.sleep(max(0, self._looked_at + LOOK_SECONDS - time.monotonic()))
                self._looked_at = time.monotonic()
            with self._lock:
                wanted, look, self._pending, self._look = self._pending, self._look, {}, None
                if not wanted and not look:
                    self._sender = None
                    return
            try:
                for language, count in {**wanted, **(look() if look else {})}.items():
                    self._send(language, count)
                self._failing = False
            except Exception as error:
                if not self._failing:
                    log.warning("The broker cannot be reached. Work waits in the database.", cause=str(error))
                self._failing = True
                self._disconnect()

    def _send(self, language: str, count: int) -> None:
        if self._connection is None:
            self._connection = self._app.connection_for_write()
            self._connection.ensure_connection(max_retries=0)
        for _ in range(count):
            self._app.send_task(PLAY_TASK, queue=queue_name(language), connection=self._connection, ignore_result=True)

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                connection.release()


def _folder_of(transport: Any) -> Path:
    return Path(transport.client.transport_options["folder"])


def _remove_abandoned(folder: Path) -> None:
    """The drafts of senders that were killed."""
    for path in folder.glob("*.draft"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - SOCKET_SECONDS:
                path.unlink()


class FolderChannel(virtual.Channel):
    """Messages as files, as in kombu's filesystem transport, but each appears whole and is taken exactly once.

    In kombu's own a reader can take a file that is still empty, which ends the worker.
    """

    @property
    def _root(self) -> Path:
        return _folder_of(self.connection)

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._root.mkdir(mode=0o700, exist_ok=True)
        draft = self._root / f"{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(f".{queue}"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            # Another worker may take it first, and a power cut may have left it damaged.
            with suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)

    def _messages(self, queue: str) -> list[Path]:
        try:
            return [path for path in self._root.iterdir() if path.suffix == f".{queue}"]
        except FileNotFoundError:
            return []


class FolderTransport(virtual.Transport):
    """Polled from the worker's event loop.

    Without that loop Celery's pool processes share one pipe and one lock, and killing an idle one stalls them all.
    """

    Channel = FolderChannel
    implements = virtual.Transport.implements.extend(asynchronous=True, exchange_type=frozenset(["direct"]))
    driver_type = driver_name = "filesystem"
    polling_interval = 0.02

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(self.polling_interval, self._deliver_all)
        loop.call_repeatedly(SOCKET_SECONDS, _remove_abandoned, _folder_of(self))

    def _deliver_all(self) -> None:
        with suppress(Empty):
            while self.cycle is not None:
                self.cycle.get(self._deliver)
