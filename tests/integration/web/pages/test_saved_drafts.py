"""The drafts that the site keeps for a signed-in user."""

import io
import zipfile

from sqlalchemy import text

from judge.web.auth.sessions import SESSION_COOKIE, Visitor
from tests.support.forms import be, post

DRAFTS = "/contests/test/drafts"


def save(web, key, at, source, **fields):
    csrf = Visitor(None, web.cookies[SESSION_COOKIE]).csrf_token
    data = {"csrf": csrf, "key": key, "at": at, "language": "python", **fields}
    return web.post(DRAFTS, data=data, files={"file": ("draft", source)})


def texts(web):
    return [draft["text"] for draft in web.get(DRAFTS).json()]


def test_a_draft_replaces_only_the_version_that_it_continues(web, database):
    be(web, database, "ada")
    save(web, "one", 10, b"a")
    save(web, "two", 20, b"ab", base_key="one", base_at=10)
    assert texts(web) == ["ab"]
    save(web, "one", 30, b"ac")
    save(web, "two", 40, b"abb", base_key="one", base_at=10)
    save(web, "two", 20, b"ab", base_key="one", base_at=10)  # Late, and for the second time.
    save(web, "offline", 5, b"old")
    assert texts(web) == ["abb", "ac", "old"]
    save(web, "restored", 50, b"old")
    assert texts(web) == ["old", "abb", "ac"]
    be(web, database, "root")
    assert texts(web) == []


def test_the_limits_spare_the_newest_in_each_language(web, database):
    be(web, database, "ada")
    save(web, "java", 1, b"class", language="java")
    for number in range(10, 62):
        assert save(web, f"key {number}", number, b"%d" % number).status_code == 204
    assert texts(web) == [*map(str, range(61, 11, -1)), "class"]
    assert "at most 256 KiB" in save(web, "large", 99, b"x" * (256 * 1024 + 1)).text
    assert save(web, "odd", 99, b"x", language="cobol").status_code == 422
    assert save(web, "odd", 2**60, b"x").status_code == 422
    assert texts(web)[0] == "61"


def test_drafts_are_exported_and_erased_with_the_account(web, database):
    be(web, database, "ada")
    source = "# é\r\n".encode("utf-16")
    save(web, "file", 86_400_000, source, name="../mine.py")
    assert [(draft["name"], draft["text"]) for draft in web.get(DRAFTS).json()] == [("../mine.py", "# é\n")]
    with zipfile.ZipFile(io.BytesIO(web.get("/account/data.zip").content)) as archive:
        assert archive.read("drafts/test/19700102T000000Z-1.py") == source
    assert post(web, "/account/delete", name="ada").status_code == 303
    with database.read() as session:
        assert session.scalar(text("SELECT count(*) FROM drafts")) == 0
