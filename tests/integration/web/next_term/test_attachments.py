"""A statement's attachments."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from judge.contests.config import attachments
from judge.scheduling.sweep import delete_expired
from judge.schemas.attachments import MAX_ATTACHMENT_BYTES
from judge.store.models import File, utc_now
from tests.support.cup import refused

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


def attach(cup, name, content=b"content"):
    return cup.send("POST", "/attachments", files={"file": (name, content)})


def test_one_is_replaced_by_name_and_its_content_goes_with_it(cup, database):
    attach(cup, "Zoe\u0308 1.png", b"old")
    url = attach(cup, "Zoë 1.png", b"new").json()["attachments"][0]["url"]
    delete_expired(database)
    assert (got := cup.web.get(url)).content == b"new"
    assert cup.web.get(url, headers={"If-None-Match": got.headers["etag"]}).status_code == 304
    assert cup.do("DELETE", "/attachments/Zoë 1.png") == {"attachments": []}
    assert refused(cup.web.get(url))[:2] == (404, "unknown_attachment")
    assert cup.acts() == ["attachment_added", "attachment_replaced", "attachment_removed"]
    with database.read() as session:
        assert session.scalars(select(File)).all() == []


@pytest.mark.parametrize("root", ["/api/v1", ""])
def test_they_are_as_hidden_as_the_statement(web, cup, root):
    url, etag = f"{root}/contests/test/attachments/a.txt", attach(cup, "a.txt").json()["attachments"][0]["sha256"]
    cup.set(starts_at=utc_now() + timedelta(days=1))
    assert web.get(url, headers={"If-None-Match": f'"{etag}"'}).status_code == 409
    cup.set(starts_at=None, invitation="code")
    assert not web.get(url).is_success
    cup.set(invitation=None)
    assert web.get(url).content == b"content"


@pytest.mark.parametrize(
    ("name", "media_type"),
    [("a.html", "application/octet-stream"), ("a.js", "application/octet-stream"), ("a.SVG", "image/svg+xml")],
)
def test_none_is_served_as_a_page_or_a_script(web, cup, name, media_type):
    attach(cup, name)
    headers = web.get(f"/contests/test/attachments/{name}").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == (media_type, "nosniff")
    assert headers["content-disposition"].startswith("attachment;")
    assert "sandbox" in headers["content-security-policy"]


def test_bad_names_and_the_limits(cup, monkeypatch):
    for name in ("../a.png", "README", ".env", "a\u202eb.png", "a#b.png", f"{'a' * 100}.png"):
        assert refused(attach(cup, name)) == (422, "bad_attachment", "file")
    assert "is empty" in attach(cup, "a.png", b"").text
    assert refused(attach(cup, "a.png", bytes(MAX_ATTACHMENT_BYTES + 1)))[:2] == (413, "too_large")
    monkeypatch.setattr(attachments, "MAX_ATTACHMENTS", 2)
    monkeypatch.setattr(attachments, "MAX_TOTAL_BYTES", 10)
    sent = [("a.png", 6), ("b.png", 5), ("b.png", 1), ("c.png", 1), ("a.png", 9)]
    assert [attach(cup, name, bytes(size)).status_code for name, size in sent] == [200, 409, 200, 409, 200]
