"""Entries of several files, and the large requests that bring them."""

import io
import random
import re
from dataclasses import replace
from itertools import islice, product
from string import ascii_lowercase
from zipfile import ZipFile

import pytest
from sqlalchemy import func, select

from judge.contests.submissions import quotas
from judge.games.rules import MIB
from judge.scheduling.sweep import delete_expired
from judge.store.models import File
from judge.store.models.contests import Quotas
from judge.web.views.sources import link_lines
from tests.support.cup import bot, refused
from tests.support.entries import zipped

TABLE = random.Random(1).randbytes(2 * MIB)
FILES = {"src/main.py": bot(5), "src/<b>.py": b"x = '<i>'\n", "table.bin": TABLE, "empty.txt": b""}
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def send(cup, who, files=FILES, path="/submissions", headers=None, **fields):
    parts = {name: (None, value) for name, value in fields.items()}
    return cup.send("POST", path, who, files={"file": ("bot.zip", zipped(files)), **parts}, headers=headers)


def members(response):
    with ZipFile(io.BytesIO(response.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def stored_bytes(cup):
    with cup.database.read() as session:
        return session.scalar(select(func.sum(func.length(File.content)))) or 0


def test_every_file_comes_back_and_equal_ones_are_stored_once(cup):
    cup.set(open_sources=True)
    first = send(cup, "ada").json()
    assert (first["filename"], first["entry"], first["language"]) == ("bot.zip", "src/main.py", "python")
    assert send(cup, "bob", {f"renamed/{path}": data for path, data in FILES.items()}).status_code == 202
    cup.play()
    assert len(TABLE) < stored_bytes(cup) < len(TABLE) + 10_000
    own = f"//submissions/{first['id']}/source"
    assert cup.send("GET", own, "ada").content == FILES["src/main.py"]
    assert members(cup.send("GET", f"{own}.zip", "ada")) == {f"bot/{path}": data for path, data in FILES.items()}
    assert cup.send("GET", f"{own}.zip", "bob").status_code in (403, 404)
    assert [flag["kind"] for flag in cup.get("/flags")["flags"]] == ["source"]

    cup.close()
    cup.settle()
    for path, who, copies in (("/sources.zip", "root", 2), ("/archive.zip", None, 2), ("//account/data.zip", "ada", 1)):
        assert list(members(cup.send("GET", path, who)).values()).count(TABLE) == copies


def test_deleting_an_account_deletes_its_files(cup):
    send(cup, "ada")
    send(cup, "ada", path="/trials")
    cup.play()
    assert cup.send("POST", "//account/delete", "ada", name="ada", password="").is_success
    delete_expired(cup.database)
    assert stored_bytes(cup) < 1_000


@on_sqlite
def test_the_main_file_can_be_chosen_and_a_repeat_is_one_submission(cup):
    two, key = {"a.py": bot(3), "b.py": bot(4)}, {"Idempotency-Key": "once"}
    assert refused(send(cup, "ada", two)) == (422, "unclear_entry", "entry")
    data = {"file": ("bot.zip", zipped(two)), "entry": (None, "b.py")}
    first, again = (cup.do("POST", "/submissions", "ada", files=data, headers=key) for _ in range(2))
    assert (first["entry"], first["id"]) == ("b.py", again["id"])
    assert refused(send(cup, "ada", two | {"a.py": bot(9)}, headers=key, entry="b.py"))[1] == "key_reused"


@on_sqlite
def test_a_contest_lowers_the_limits(cup):
    for lowered in ({"files": 3}, {"upload_mib": 1}, {"unpacked_mib": 1}):
        cup.set(quotas=replace(Quotas(), **lowered))
        assert refused(send(cup, "ada")) == (413, "too_large", "file")
    assert refused(cup.edit(quotas={"files": 501}))[0] == 422


@on_sqlite
def test_new_files_have_a_daily_limit(cup, monkeypatch):
    monkeypatch.setattr(quotas, "DAILY_MIB", 3)
    assert [send(cup, "ada").status_code for _ in range(2)] == [202, 202]
    assert refused(send(cup, "ada", FILES | {"table.bin": TABLE[::-1]}))[0] == 429


@on_sqlite
def test_a_large_body_is_read_only_from_those_who_need_one(cup):
    assert refused(send(cup, None))[0] == 401
    assert refused(cup.send("POST", "/questions", "ada", text="x" * MIB))[:2] == (413, "too_large")
    words = ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=6), 200_000)]
    contest = {"slug": "huge", "title": "Huge", "game": "hangman", "words": words}
    assert refused(cup.send("POST", "//contests", "ada", **contest))[:2] == (403, "organiser_only")
    cup.do("POST", "//contests", **contest)
    assert cup.send("GET", "//contests/huge/lists/words.txt").text.split() == words


def test_a_line_of_any_file_is_a_link():
    files = {"main.py": "", "lib/my tools.py": "?file=tools", "org/Pair.java": "?file=pair"}
    log = """File "entry/main.py", line 3
        File "/bot/entry/lib/my tools.py", line 4
        File "/usr/lib/python3/random.py", line 5
        at Pair.of(Pair.java:6) at List.get(ArrayList.java:7) entry/none.py:8"""
    assert re.findall('href="(.*?)"', link_lines(log, files)) == ["#L3", "?file=tools#L4", "?file=pair#L6"]
