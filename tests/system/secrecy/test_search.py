"""The search can fail: it finds a canary in each of the forms in which one could be sent."""

import asyncio
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from tests.system.secrecy.browser import Answer, request
from tests.system.secrecy.search import searcher

RAW = bytes(range(240, 256))
search = searcher({"word": ["finch"], "raw": [RAW]})


def zipped(name, data):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    "body",
    [
        b'<a title="Finch">',
        b"".join(b'<span class="cell hit">%c</span>\n  ' % letter for letter in b"FINCH"),
        b"<b>fin</b>&#99;h",
        b'["f", "i", "n", "c", "h"]',
        b"data: <b>fin</b>\ndata: <b>ch</b>\n\n",
        rb'data: {"html": "<b class=\"a\">fin</b>\n<b>ch</b>"}',
        zipped("finch.py", ""),
        zipped("inner.zip", zipped("bot.py", "finch " * 50)),
    ],
    ids=["attribute", "cells", "entity", "list", "event", "json-event", "zip-name", "zip-in-zip"],
)
def test_a_word_is_found_in_a_body(body):
    assert search(Answer(200, {}, body)) == {"word"}


def test_headers_and_raw_bytes_are_searched():
    assert search(Answer(200, {b"etag": b"finch"}, b"<" + RAW)) == {"word", "raw"}
    assert search(Answer(200, {b"etag": b"fin"}, b"fin and ch")) == set()


def test_a_stream_that_never_ends_is_read_until_it_is_silent():
    async def events():
        yield "data: hello\n\n"
        yield "data: finch\n\n"
        await asyncio.Event().wait()

    app = FastAPI()
    app.get("/events")(lambda: StreamingResponse(events(), media_type="text/event-stream"))
    assert search(asyncio.run(request(app, "GET", "/events", {}))) == {"word"}
