"""The log of a server's processes: on standard error, as text or as one JSON object a line."""

import json
import logging
import os
import sys
import threading
from types import TracebackType
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from judge.server.redaction import HIDDEN, scrub

MAX_VALUE = 20_000
_SECRET_FIELDS = ("token", "key", "password", "secret", "authorization", "cookie")


def configure_logs() -> None:
    """Ours from `info` up and the libraries' from `warning` up. The format is that of `TENGUESS_LOG_FORMAT`."""
    stamps: list[Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso", utc=True)]
    structlog.configure(
        processors=[*stamps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    processors: list[Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.format_exc_info,  # A plain traceback: local variables hold keys and tokens.
        _without_secrets,
        _as_json if os.environ.get("TENGUESS_LOG_FORMAT") == "json" else _as_text,
    ]
    handler = logging.StreamHandler()
    foreign = [*stamps, structlog.stdlib.add_logger_name]
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processors=processors, foreign_pre_chain=foreign))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for ours in ("judge", "workers"):
        logging.getLogger(ours).setLevel(logging.INFO)
    # Python would print all these by itself, in neither format and with their secrets.
    logging.captureWarnings(True)
    logging.raiseExceptions = False
    sys.excepthook = _uncaught
    threading.excepthook = lambda failed: _uncaught(failed.exc_type, failed.exc_value, failed.exc_traceback)
    sys.unraisablehook = lambda failed: _uncaught(failed.exc_type, failed.exc_value, failed.exc_traceback)


def _uncaught(kind: type[BaseException], error: BaseException | None, traceback: TracebackType | None) -> None:
    if not issubclass(kind, (SystemExit, KeyboardInterrupt)):
        logging.getLogger(__name__).error("An error was not caught.", exc_info=(kind, error or kind(), traceback))


def _without_secrets(_: object, __: str, event: EventDict) -> EventDict:
    return {name: _cleaned(name, value) for name, value in event.items()}


def _cleaned(name: str, value: Any) -> Any:
    if name.lower().endswith(_SECRET_FIELDS):
        return HIDDEN
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, dict):
        return {str(key): _cleaned(str(key), each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [_cleaned(name, each) for each in value]
    if isinstance(value, (bytes, bytearray, memoryview)):
        return f"[{len(value)} bytes]"
    text = scrub(str(value))
    return text if len(text) <= MAX_VALUE else f"{text[: MAX_VALUE // 2]} [cut] {text[-MAX_VALUE // 2 :]}"


def _as_json(_: object, __: str, event: EventDict) -> str:
    return json.dumps({"timestamp": None, "level": None, **event})


def _as_text(_: object, __: str, event: EventDict) -> str:
    """Only a record's first line starts at the margin, so no text inside one can pass for another."""
    traceback = event.pop("exception", "").splitlines()
    start = f"{event.pop('timestamp')} [{event.pop('level'):<7}] {event.pop('event', '')}"
    first = " ".join([start, *(f"{name}={_quoted(value)}" for name, value in sorted(event.items()))])
    return "\n  | ".join(map(_printable, [first, *traceback]))


def _quoted(value: object) -> str:
    is_word = isinstance(value, str) and value and not any(char in value for char in " =\"'\\") and value.isprintable()
    return str(value) if is_word else repr(value)


def _printable(line: str) -> str:
    return line if line.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
