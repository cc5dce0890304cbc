"""The files of deploy/, moved to paths and addresses of a test's own."""

import socket
import subprocess

from tests.support import ROOT

DEPLOY = ROOT / "deploy"


def shipped(name, changes):
    """The file's text with each change made. One that no longer applies is an error."""
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text, f"{name} has no {old!r}"
        text = text.replace(old, str(new))
    return text


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def make_certificate(folder):
    """A self-signed fullchain.pem for 127.0.0.1, and its privkey.pem."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / "privkey.pem"]
    name = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    made = attempt("openssl", "req", "-x509", *key, *name, "-out", folder / "fullchain.pem")
    assert made.returncode == 0, made.stderr
    (folder / "privkey.pem").chmod(0o644)  # The server runs as another user, and the folder is private.
    return folder / "fullchain.pem"
