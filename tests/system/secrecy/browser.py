"""Requests straight to the ASGI app. A test client's threads would cost more than most of the answers do."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass
from json import dumps, loads
from urllib.parse import urlencode

QUIET_SECONDS = 0.02
"""A stream of events is read until it has been silent for this long."""


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[bytes, bytes]
    body: bytes

    @property
    def refused(self):
        sent_to = self.headers.get(b"location", b"")
        return self.status in (401, 403, 404) or sent_to.startswith(b"/login") or sent_to.endswith(b"/join")

    @property
    def ok(self):
        return self.status < 400 and not self.refused

    def json(self):
        assert self.ok, self.body
        return loads(self.body)


def encode(json=None, form=None, file=None):
    """The content type and the body. `file` is a name, and a text or bytes."""
    if json is not None:
        return "application/json", dumps(json).encode()
    if file is None:
        return "application/x-www-form-urlencoded", urlencode(form or {}).encode()
    parts = {f'name="{name}"': text for name, text in (form or {}).items()}
    parts[f'name="file"; filename="{file[0]}"'] = os.fsdecode(file[1])
    body = "".join(f"--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n" for head, text in parts.items())
    return "multipart/form-data; boundary=cut", f"{body}--cut--\r\n".encode(errors="surrogateescape")


async def request(app, method, url, headers, **content):
    path, _, query = url.partition("?")
    kind, body = encode(**content)
    headers = {"host": "site.test", "content-type": kind, "content-length": str(len(body)), **headers}
    scope = {
        "type": "http",
        "http_version": "1.1",
        "scheme": "http",
        "method": method,
        "path": path,
        "query_string": query.encode(),
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }
    unread, start, chunks, streamed = [{"type": "http.request", "body": body}], {}, [], asyncio.Event()

    async def receive():
        if unread:
            return unread.pop()
        await streamed.wait()
        with suppress(TimeoutError):
            while True:
                streamed.clear()
                await asyncio.wait_for(streamed.wait(), QUIET_SECONDS)
        return {"type": "http.disconnect"}

    async def send(message):
        if message["type"] == "http.response.start":
            start.update(message)
            return
        chunks.append(message.get("body", b""))
        if dict(start["headers"]).get(b"content-type", b"").startswith(b"text/event-stream"):
            streamed.set()

    await app(scope, receive, send)
    merged = {}
    for name, value in start["headers"]:
        merged[name] = merged[name] + b", " + value if name in merged else value
    return Answer(start["status"], merged, b"".join(chunks))
