"""The commands on machines and networks that are not like this one."""

import json
import ssl
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest

from judge.cli.catalogue import COMMANDS
from judge.outcomes import Verdict
from judge.sandbox import Unconfined
from submissions.languages import toolchain
from tests.support import bots
from tests.support.servers import tenguess
from tests.system.deploy.shipped import free_port, make_certificate
from tests.unit.archive.contest import finished, written

NO_PROXIES = {
    name: "" for kind in ("all", "http", "https", "no") for name in (f"{kind}_proxy", f"{kind.upper()}_PROXY")
}
WINDOWS = """
import subprocess, tempfile
sys.modules.update(dict.fromkeys(("fcntl", "grp", "pwd", "resource", "termios")))
"""


def on_python(changes, *arguments, **options):
    """Runs a command on a Python that lacks something."""
    script = f"import os, sys\n{changes}\nsys.argv.pop(0)\nfrom judge.cli.main import main\nmain()"
    return tenguess(*arguments, under=(sys.executable, "-c", script), **options)


def test_a_python_without_memfd_create_plays():
    done = on_python("del os.memfd_create", "run", "baseline:random", "--games=2", "--json")
    assert json.loads(done.stdout)["summary"]["games"] == 2


@pytest.mark.parametrize("command", [("doctor",), ("run", "baseline:random"), ("up",)])
def test_windows_is_pointed_to_wsl2(command, tmp_path):
    done = on_python(WINDOWS, *command, cwd=tmp_path)
    assert (done.returncode, "WSL2" in done.stderr, "Traceback" in done.stderr) == (3, True, False), done.stderr


def test_what_needs_no_sandbox_works_on_windows(tmp_path):
    (tmp_path / "spring.zip").write_bytes(written(*finished()))
    modules = {f"judge.cli.{each.module}" for each in COMMANDS.values() if each.module.startswith("remote")}
    changes = f"{WINDOWS}\nimport {', '.join(modules)}"
    for command in (("init",), ("verify", "spring.zip"), ("contest", "--help"), ("user", "--help"), ("site", "--help")):
        done = on_python(changes, *command, cwd=tmp_path)
        assert done.returncode == 0, (command, done.stderr)
    with serving(HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler)) as port:
        sending = "submit", ".", "--token=a", f"--url=http://127.0.0.1:{port}"
        done = on_python(
            f"{WINDOWS}\nimport judge.cli.remote.polling as p; p.UPLOAD_PAUSES = ()", *sending, cwd=tmp_path
        )
    assert "501" in done.stderr


def test_a_system_python_that_is_too_old_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "python3").chmod(0o755)
    monkeypatch.setattr(toolchain, "SYSTEM_PATH", str(tmp_path))
    [outcome] = bots.play(f"import numpy, sortedcontainers\n{bots.STARTER}", launcher=Unconfined())
    assert outcome.verdict is Verdict.SOLVED


def test_a_pool_is_forked_whatever_pythons_default_is():
    bot = """
        import sys
        sys.platform = "darwin"
        import multiprocessing
        sys.platform = "linux"
        def count(word):
            return len(Counter(word))
        def findSecretWord(words, master):
            print(multiprocessing.get_start_method(), multiprocessing.Pool(2).map(count, words[:2]))
        """
    assert bots.play(bot)[0].log == "fork [4, 4]\n"


class Contests(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"contests": []}')


class Socks(StreamRequestHandler):
    """Agrees to connect anywhere, and then answers as the site."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.rfile.read(10)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        Contests(self.request, self.client_address, self.server)


@contextmanager
def serving(server):
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def listed(url, **env):
    done = tenguess(
        "contest",
        "list",
        "--json",
        "--url",
        url,
        env=NO_PROXIES | {k: v for n, v in env.items() for k in (n, n.lower())},
    )
    assert done.stderr == ""
    found = json.loads(done.stdout)
    return found["error"]["message"] if done.returncode else found


def test_a_proxy_is_used_and_named():
    closed = f"127.0.0.1:{free_port()}"
    with serving(TCPServer(("127.0.0.1", 0), Socks)) as port:
        assert listed(f"http://{closed}", ALL_PROXY=f"socks5://127.0.0.1:{port}") == {"contests": []}
    assert "NO_PROXY=127.0.0.1" in listed(f"http://{closed}", ALL_PROXY=f"socks5://{closed}")
    assert "socks5://" in listed(f"http://{closed}", ALL_PROXY=f"socks4://{closed}")
    assert "Is the site running?" in listed(f"http://{closed}")


def test_an_unknown_authority_is_named(tmp_path):
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), HTTPServer(("127.0.0.1", 0), Contests)
    context.load_cert_chain(certificate := make_certificate(tmp_path), tmp_path / "privkey.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with serving(server) as port:
        assert "trusted certificates" in listed(f"https://127.0.0.1:{port}")
        assert listed(f"https://127.0.0.1:{port}", SSL_CERT_FILE=str(certificate)) == {"contests": []}
