"""The shipped nginx files, run in front of a real site. The servers and their clients are all on loopback."""

import re
import socket
import ssl
from contextlib import ExitStack

import httpx
import pytest

from judge.settings import Settings
from judge.web.middleware.http import MAX_LARGE_BODY_BYTES
from tests.support.bots import solution
from tests.support.servers import LEAN, NO_CONTESTS, Site, bearer
from tests.support.services import Service
from tests.support.waiting import PATIENCE, wait_for
from tests.system.deploy.shipped import free_port, make_certificate, shipped

METRICS_TOKEN = "for-the-test-of-the-proxy"
MAIN = {"nginx/nginx.conf": "127.0.0.1:8000", "docker/nginx.conf": "172.29.71.2:8000"}


class Nginx(Service):
    def __init__(self, upstream, changes=None, main="nginx/nginx.conf"):
        super().__init__()
        folder = self.folder
        self.port, self.plain_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.trust = ssl.create_default_context(cafile=make_certificate(folder))
        places = {"/etc/tenguess/tls": folder, "/var/log/nginx": folder}
        places |= {"listen 443": f"listen 127.0.0.1:{self.port}", "listen 80": f"listen 127.0.0.1:{self.plain_port}"}
        places |= {"listen [::]": "# listen [::]"}
        (folder / "tenguess.conf").write_text(shipped("nginx/tenguess.conf", places | (changes or {})))
        scratch = "".join(f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        places = {"/run": folder, "/var/log/nginx": folder, "/etc/nginx": folder, "http {": f"http {{{scratch}"}
        places |= {"worker_processes auto": "worker_processes 1", MAIN[main]: upstream}
        (folder / "nginx.conf").write_text(shipped(main, places))

    def command(self):
        return ["/usr/sbin/nginx", "-e", "stderr", "-c", self.folder / "nginx.conf", "-g", "daemon off;"]

    def answers(self):
        return (self.folder / "nginx.pid").exists()

    def client(self):
        return httpx.Client(base_url=self.url, verify=self.trust, timeout=PATIENCE, trust_env=False)

    def logs(self):
        return self.log() + "".join(path.read_text() for path in self.folder.glob("*.log"))


@pytest.fixture
def served(tmp_path):
    settings = Settings(data=tmp_path / "data", metrics_token=METRICS_TOKEN, **LEAN | NO_CONTESTS)
    with Site(settings, tmp_path, "serve") as site, Nginx(site.url.removeprefix("http://")) as proxy:
        yield site, proxy


@pytest.fixture
def upstream():
    """A socket in the site's place."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def address(listener):
    return f"127.0.0.1:{listener.getsockname()[1]}"


def send_form(web, path, **fields):
    token = re.search(r'name="csrf" value="(\w+)"', web.get(path).text)[1]
    return web.post(path, data={"csrf": token, **fields}, headers={"Sec-Fetch-Site": "same-origin"})


def test_a_site_behind_the_proxy(served, tmp_path):
    """One test, since each would pay for a start of the site."""
    site, proxy = served
    with proxy.client() as web:
        secret = site.setup_link.rpartition("/")[2]
        account = {"name": "ada", "password": "a long and private phrase"}
        assert send_form(web, f"/setup/{secret}", **account).status_code == 303
        web.cookies.clear()
        signed_in = send_form(web, "/login", **account)
        assert signed_in.status_code == 303
        assert "; secure" in signed_in.headers["set-cookie"].lower()
        assert web.get("/login/").headers["location"] == f"{proxy.url}/login"

        token = site.add_user("grace", admin=True)
        uploads = f"/api/v1/contests/{site.add_contest(token)}/submissions"
        source = solution("master.guess(words[0])") + "\n# padding" * 10_000
        uploaded = web.post(uploads, files={"file": ("bot.py", source)}, headers=bearer(token))
        assert uploaded.status_code == 202, uploaded.text
        submission = f"/submissions/{uploaded.json()['id']}"
        with web.stream("GET", f"{submission}/events") as stream:
            events = filter(None, stream.iter_lines())
            first = next(events)
            assert first.startswith("data: ")
            assert web.post(f"/api/v1{submission}/cancel", headers=bearer(token)).is_success
            assert next(event for event in events if event != first).startswith("data: ")

        def post(client, size):
            headers = bearer(token) | {"Content-Type": "application/json"}
            return client.post("/api/v1/contests", content=b"{}".ljust(size), headers=headers)

        # With no site behind it, the proxy's own limit shows.
        with Nginx(f"unix:{tmp_path}/none") as alone, alone.client() as unserved:
            refused = post(unserved, MAX_LARGE_BODY_BYTES + 1)
            assert post(unserved, MAX_LARGE_BODY_BYTES).status_code == 502
        direct = post(site.http, MAX_LARGE_BODY_BYTES + 1)
        assert (refused.status_code, refused.json()) == (direct.status_code, direct.json())

        assert site.http.get("/metrics", headers=bearer(METRICS_TOKEN)).status_code == 200
        for path in ("/metrics", "/metrics/", "/%6detrics", "/metrics?x"):
            assert web.get(path, headers=bearer(METRICS_TOKEN)).status_code == 404
        assert secret not in wait_for(lambda: "/metrics" in (logs := proxy.logs()) and logs)


def test_the_site_is_told_the_real_address_whatever_the_client_claims(upstream):
    with Nginx(address(upstream)) as proxy, connect(proxy, source_address=("127.0.0.2", 0)) as client:
        forged = "X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-Proto: http\r\n"
        client.sendall(f"GET / HTTP/1.1\r\nHost: example.test:8443\r\n{forged}\r\n".encode())
        with upstream.accept()[0] as passed_on:
            lines = passed_on.recv(4096).decode().splitlines()
    assert sorted(line for line in lines if line.startswith(("Connection", "Host", "X-"))) == [
        "Connection: close",
        "Host: example.test:8443",
        "X-Forwarded-For: 127.0.0.2",
        "X-Forwarded-Proto: https",
    ]


def connect(proxy, **options):
    plain = socket.create_connection(("127.0.0.1", proxy.port), timeout=PATIENCE, **options)
    return proxy.trust.wrap_socket(plain, server_hostname="127.0.0.1")


def test_no_secret_in_an_address_is_logged_even_while_the_site_is_down(tmp_path):
    paths = ["/setup/SECRET", "/%73etup/SECRET", "/contests/cup/join/SECRET", "/login?next=/contests/cup/join/SECRET"]
    with Nginx(f"unix:{tmp_path}/none") as proxy, proxy.client() as web:
        for path in paths:
            assert web.get(path, headers={"Referer": f"{proxy.url}/setup/SECRET"}).status_code == 502
            moved = web.get(f"http://127.0.0.1:{proxy.plain_port}{path}")
            assert (moved.status_code, moved.headers["location"]) == (301, f"https://127.0.0.1{path}")
        logs = wait_for(lambda: '"/login" 301' in (logs := proxy.logs()) and logs)
    assert '"/contests/cup/join/-" 502' in logs
    assert "SECRET" not in logs


def test_a_client_that_stalls_is_dropped_and_never_reaches_the_site(upstream):
    quick = {"client_header_timeout 10s": "client_header_timeout 1s", "body_timeout 20s": "body_timeout 1s"}
    head = b"POST /login HTTP/1.1\r\nHost: example.test\r\n"
    with Nginx(address(upstream), quick) as proxy:
        for beginning in (head, head + b"Content-Length: 9\r\n\r\nname"):
            with connect(proxy) as client:
                client.sendall(beginning)
                assert client.recv(1) == b""
        upstream.setblocking(False)
        with pytest.raises(BlockingIOError):
            upstream.accept()


@pytest.mark.parametrize(
    ("main", "changes", "status"),
    [("nginx/nginx.conf", {}, 0), ("docker/nginx.conf", {}, 0), ("nginx/nginx.conf", {"proxy_pass": "proxy_past"}, 1)],
)
def test_the_check_of_nginx(main, changes, status):
    proxy = Nginx("127.0.0.1:8000", changes, main)
    with ExitStack() as stack:
        stack.push(proxy)  # Cleaned up, and never started.
        assert proxy.spawn(*proxy.command(), "-t").wait() == status, proxy.log()
