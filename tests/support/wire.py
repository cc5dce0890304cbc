"""HTTP over a bare socket, for tests that decide when each byte is sent."""

import socket
from contextlib import contextmanager
from http.client import HTTPResponse

import httpx

from tests.support.servers import bearer
from tests.support.waiting import PATIENCE


def request_bytes(method, path, token, headers=None, **content):
    request = httpx.Request(method, f"http://site{path}", headers=bearer(token) | (headers or {}), **content)
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    return f"{method} {path} HTTP/1.1\r\n{head}\r\n".encode() + request.read()


def upload_bytes(slug, token, source, headers=None):
    path = f"/api/v1/contests/{slug}/submissions"
    return request_bytes("POST", path, token, headers, files={"file": ("bot.py", source)})


def padded(source, size):
    return source + b"# padding\n" * ((size - len(source)) // 10)


def connect(site):
    """Its buffer takes a whole upload, so `sendall` returns though the site reads nothing."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20)
    connection.settimeout(PATIENCE)
    connection.connect((site.http.base_url.host, site.http.base_url.port))
    return connection


def read_response(connection):
    """Its status and body. A `100 Continue` is skipped."""
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read()


@contextmanager
def stopped(*processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            process.resume()
