"""Exports, flags, and submissions side by side."""

import csv
import io
from zipfile import ZipFile

import pytest

from judge.games import Sizes
from tests.support.bots import STARTER, solution
from tests.support.cup import bot, refused
from tests.support.playing import statements
from tests.support.rows import FIRST_FIT, add_entrant, add_submission

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])
OTHER = solution("master.guess(words[0])").encode()


def baseline(cup, name, source):
    return add_submission(cup.database, add_entrant(cup.database, 1, name, baseline=True), source)


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@on_postgresql
def test_the_exports(cup):
    cup.set(sizes=Sizes(practice=1, provisional=100))
    people = b"name,id,username,display name\nAda L,007,ada,=1+1\nBob K,8,bob,../..\\x\nCy M,9,cy,Cy\n"
    cup.send("POST", "/roster", files={"file": ("class.csv", people)})
    baseline(cup, "weak", bot(9))
    baseline(cup, "close", bot(4, 3))
    old, new, bobs = cup.submit("ada", 8), cup.submit("ada", 3), cup.judged("bob", 10)
    fields = "roster_id", "roster_name", "entrant", "status", "submissions", "rank", "cost", "beats weak", "beats close"
    assert [[line[field] for field in fields] for line in table(cup.send("GET", "/standings.csv").content)] == [
        ["007", "Ada L", "'=1+1", "ranked", "2", "1", "3.0", "yes", "no"],
        ["8", "Bob K", "../..\\x", "ranked", "1", "2", "10.0", "no", "no"],
        ["9", "Cy M", "Cy", "no_submission", "0", "", "", "", ""],
    ]
    first = cup.get("/standings.json")["people"][0]
    assert (first["entrant"], first["row"]["beats"], first["row"]["rank_range"]) == ("=1+1", ["weak"], [1, 1])
    assert "Ada L" not in cup.send("GET", "/leaderboard", None).text
    with ZipFile(io.BytesIO(cup.send("GET", "/sources.zip").content)) as archive:
        ada, bob = map(cup.entrant, ("ada", "bob"))
        paths = [f"1-1-{ada}/{old}.py", f"1-1-{ada}/{new}-counted.py", f"x-{bob}/{bobs}-counted.py"]
        assert archive.namelist() == [*paths, "index.csv"]
        assert archive.read(paths[1]) == bot(3)
        index = table(archive.read("index.csv"))
        assert [(line["path"], line["roster_ids"]) for line in index] == list(
            zip(paths, ["007", "007", "8"], strict=True)
        )


@on_postgresql
def test_copies_are_flagged(cup):
    baseline(cup, "simple", bot(9, source=OTHER))
    cup.submit("ada", 2)
    cup.submit("ada", 3, source=solution("return").encode())
    cup.submit("bob", 4, source=FIRST_FIT.replace(b"matches", b"score").replace(b"    ", b"  "))
    cup.submit("cy", 3, source=OTHER)
    cup.submit("di", 5, source=STARTER.encode())
    cup.judged("ed", 6, source=STARTER.encode())
    assert [
        (flag["kind"], flag["starter"], [(each["name"], each["counted"]) for each in flag["submissions"]])
        for flag in cup.get("/flags")["flags"]
    ] == [
        ("source", False, [("simple", True), ("cy", True)]),
        ("source", False, [("ada", False), ("bob", True)]),
        ("source", True, [("di", True), ("ed", True)]),
        ("moves", False, [("ada", True), ("cy", True)]),
    ]


@on_sqlite
def test_two_submissions_side_by_side(cup):
    cup.set(sizes=Sizes(practice=2, provisional=120, final=4, batch=100))
    old, new, bobs = cup.submit("ada", 9, 5, 5), cup.submit("ada", 2, 5, 6), cup.judged("bob", 2, 6, 5, final=3)

    def compare(first, second, query=""):
        return cup.send("GET", f"//submissions/{first}/compare/{second}{query}", "ada")

    own = compare(new, old).json()
    assert [own[field] for field in ("difference", "wins", "ties", "losses", "verdict")] == [-2, 40, 40, 40, "better"]
    assert own["interval"][0] < -2 < own["interval"][1] < 0
    assert f"ada #{new}" in own["sentence"]
    assert (own["differences_set"], [each["second"]["cost"] for each in own["differences"]]) == ("practice", [9])
    rival = compare(new, bobs).json()
    assert (rival["verdict"], rival["differences"]) == ("too_close", [])
    assert refused(compare(new, cup.submit("ada", 2, 5, 6)))[:2] == (409, "not_judged")
    assert compare(new, bobs, "?set=final").status_code == 403
    cup.close()
    cup.settle()
    final = compare(bobs + 1, bobs).json()
    assert (final["set"], final["differences_set"], final["differences"][0]["first"]["index"]) == ("final", "final", 2)
    assert compare(old, bobs).json()["set"] == "provisional"

    def cases(query):
        listed = cup.get(f"//submissions/{old}/cases?set=provisional&{query}", "ada")
        return listed["total"], [case["index"] for case in listed["cases"]]

    assert cases("offset=99") == (120, list(range(99, 120)))
    assert cases("order=worst")[1][:41] == [*range(0, 120, 3), 1]
    assert cases("offset=120") == (120, [])


@on_sqlite
def test_the_number_of_queries_does_not_grow_with_the_rows(cup):
    paths = ["/leaderboard", "/entrants", "/submissions", "/flags", "/log", "/questions", "/rejudge"]
    paths += ["/standings.csv", "/sources.zip"]

    def queries(*names):
        for name in names:
            cup.submit(name, len(name))
            question = cup.do("POST", "/questions", name, text="Why?")["id"]
            cup.do("PUT", f"/questions/{question}/answer", text="So.")
        cup.send("POST", "/rejudge/drop")
        cup.do("POST", "/rejudge", reason="To count.")
        cup.play()
        counts = {}
        for path in paths:
            with statements(cup.database) as seen:
                assert cup.send("GET", path).status_code == 200
            counts[path] = len(seen)
        return counts

    assert queries("a") == queries("bb", "cc", "ddd")
