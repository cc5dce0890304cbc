import json
import os
import subprocess
import sys

import pytest

from judge.server.redaction import scrub

TOKEN, KEY = "tg_" + "a-_Z" * 10 + "abc", "0f" * 32
FORGED = "x\n2026-01-01T00:00:00Z [info   ] Forged\r\x1b[2J\u2028\x85\udc80 submission=9"
SCRIPT = f"""
import logging, threading, warnings, structlog
from judge.server.child import configure_logs

def fail():
    raise ValueError({FORGED + " " + TOKEN!r})

configure_logs()
log = structlog.get_logger("judge")
log.info({FORGED!r}, submission=7, name={FORGED!r}, password="hunter2", more={{"a": [b"raw"]}})
logging.getLogger("kombu").warning("Cannot reach %s", "redis://:hunter2@broker/0")
logging.getLogger("kombu").info("Not shown")
warnings.warn("Old")
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


@pytest.mark.parametrize("format", ["text", "json"])
def test_every_record_is_one_and_has_no_secret(format):
    env = os.environ | {"TENGUESS_LOG_FORMAT": format}
    log = subprocess.run([sys.executable, "-c", SCRIPT], env=env, capture_output=True, text=True).stderr
    assert not any(secret in log for secret in (TOKEN, "hunter2", "raw'", "\x1b"))
    if format == "json":
        records = [json.loads(line) for line in log.splitlines()]
        assert (records[0]["name"], records[0]["submission"], records[1]["logger"]) == (FORGED, 7, "kombu")
        assert all("in fail" in record["exception"] for record in records[3:])
        levels = [record["level"] for record in records]
    else:
        levels = [line.split()[1].strip("[]") for line in log.splitlines() if not line.startswith("  | ")]
        assert (log.count("in fail"), log.splitlines()[0].endswith(" submission=7")) == (2, True)
    assert levels == ["info", "warning", "warning", "error", "error"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("at postgresql://app:s3/c@ret@db:5432/x now", "at postgresql://app:[hidden]@db:5432/x now"),
        ("host=db password='a b' user=app", "host=db password=[hidden] user=app"),
        ("redis+socket:///run/r.sock?password=abc&db=1", "redis+socket:///run/r.sock?password=[hidden]&db=1"),
        (f"GET /setup/{TOKEN} 200", "GET /setup/[hidden] 200"),
        (f"Key (digest)=(\\x{KEY}) already exists", "Key (digest)=(\\x[hidden]) already exists"),
        ("DETAIL:  Failing row contains (1, a\nb, \\x0f0f...).", "DETAIL:  Failing row contains [hidden]"),
        ("hash $argon2id$v=19$m=1$c2FsdA$aGFzaA end", "hash [hidden] end"),
        ("failed to resolve host 'second-half@db'", "failed to resolve host '[hidden]@db'"),
        ("sent the-scrapers-own-token", "sent [hidden]"),
        (
            "http://127.0.0.1:8000/a, host:12:0f0f, /srv/tenguess",
            "http://127.0.0.1:8000/a, host:12:0f0f, /srv/tenguess",
        ),
    ],
)
def test_scrubbing(text, expected, monkeypatch):
    monkeypatch.setenv("TENGUESS_DATABASE_URL", "postgresql://app:first@second-half@db/x")
    monkeypatch.setenv("TENGUESS_BROKER_URL", "redis://tenguess:tenguess@broker")
    monkeypatch.setenv("TENGUESS_METRICS_TOKEN", "the-scrapers-own-token")
    assert scrub(text) == expected
