"""Flags of the kind `similar`, from the upload to the API, the pages and the command's output."""

import random
import re
from html import unescape

import pytest
from sqlalchemy import delete, event, func, select

from judge.accounts.tokens import start_session
from judge.accounts.users import find_user
from judge.cli.admin.views import show_flags
from judge.contests.grading.similarity import texts
from judge.contests.grading.similarity.comparison import Comparer, outdated_contests
from judge.contests.privacy.contest_deletion import delete_contest
from judge.contests.submissions.sources import CODE_BYTES, read_code
from judge.games import Sizes, get_game
from judge.schemas.flags import MatchList
from judge.store.models import Comparison, Role, SimilarPair, Submission
from judge.web.auth.sessions import SESSION_COOKIE
from tests.benchmarks.disguises import disguise
from tests.support.bots import STARTER
from tests.support.cup import Cup, bot
from tests.support.entries import zipped
from tests.support.rows import add_contest, add_entrant, add_submission

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
STRONGEST = get_game("guess-the-word").baselines[-1].read()
OWN = get_game("mastermind").baselines[-1].read()
"""Like no baseline of the contest's game."""


def copy_of(source, seed):
    """It only has to be accepted: the test's worker plays no bot."""
    return disguise(source.decode(), "python", random.Random(seed)).encode() + b"\n"


def compare(cup):
    comparer = Comparer(cup.database)
    for contest in outdated_contests(cup.database):
        comparer.compare(contest)


def flagged(cup, who="root"):
    flags = cup.get("/flags", who)["flags"]
    return [(flag["kind"], [each["name"] for each in flag["submissions"]]) for flag in flags]


def page(cup, path, who="root"):
    with cup.database.write() as session:
        cookie = f"{SESSION_COOKIE}={start_session(session, find_user(session, who))}"
    return cup.web.get(f"/contests/{cup.slug}/organise{path}", headers={"Cookie": cookie})


def follow_link(cup, who="root"):
    (link,) = re.findall(r'/organise([^"]+)">Compare with', page(cup, "/flags", who).text)
    return page(cup, unescape(link), who).text


def printed(cup, capsys, who="root"):
    show_flags(MatchList(**cup.get("/flags", who)))
    return " ".join(capsys.readouterr().out.split())


@on_sqlite
@pytest.mark.parametrize("entered", [True, False])
def test_the_strongest_baseline_with_one_list_reversed_is_flagged(cup, entered, capsys):
    if entered:
        add_submission(
            cup.database, add_entrant(cup.database, 1, "information", baseline=True), bot(9, source=STRONGEST)
        )
    changed = STRONGEST.replace(
        b"        columns = columns_of", b"        words = words[::-1]\n        columns = columns_of"
    )
    cup.judged("ada", 3, source=changed)
    assert flagged(cup) == []
    compare(cup)
    (flag,) = cup.get("/flags")["flags"]
    assert flagged(cup) == [("similar", ["information", "ada"])]
    assert 0.95 < flag["similarity"] < 1
    assert flag["submissions"][0]["origin"] == ("contest" if entered else "built_in")
    assert re.search(r"Similar source: \d+% .*baseline.* submission \d \(counts\): ada", printed(cup, capsys))
    sides = follow_link(cup)
    assert sides.count("<mark>    return totals</mark>") == 2
    assert "<span>        words = words[::-1]</span>" in sides
    assert page(cup, "/submissions/1/compare?baseline=nobody").status_code == 404


def test_the_comparison_says_how_old_it_is_and_survives_a_crash(cup, capsys):
    def state():
        return cup.get("/flags")["comparison"]["state"]

    cup.judged("ada", 3, source=OWN)
    cup.judged("bob", 4, source=copy_of(OWN, 1))
    assert state() == "pending"
    assert "is under way" in page(cup, "/flags").text
    assert "is under way" in printed(cup, capsys)
    compare(cup)
    assert (state(), outdated_contests(cup.database)) == ("current", [])
    cup.submit("cy", 5, source=copy_of(OWN, 2))
    assert state() == "outdated"
    cup.play()

    def crash(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO similar_pairs"):
            raise MemoryError

    event.listen(cup.database.engine, "before_cursor_execute", crash)
    with pytest.raises(MemoryError):
        compare(cup)
    event.remove(cup.database.engine, "before_cursor_execute", crash)
    assert (state(), flagged(cup)) == ("outdated", [("similar", ["ada", "bob"])])
    assert "older than the last upload" in page(cup, "/flags").text
    assert "older than the last upload" in printed(cup, capsys)
    compare(cup)
    assert (state(), len(flagged(cup))) == ("current", 2)


@on_sqlite
def test_a_pair_is_one_flag_and_starter_code_and_own_versions_are_none(cup):
    cup.judged("ada", 2, source=copy_of(OWN, 1))
    cup.judged("ada", 2, source=OWN)
    cup.judged("bob", 3, source=OWN)
    for cost, name in enumerate(("cy", "di"), 4):
        cup.judged(name, cost, source=f"{STARTER}\nmine = {cost}\n".encode())
    compare(cup)
    assert flagged(cup) == [("source", ["ada", "bob"])]


@pytest.mark.parametrize("already_read", [False, True])
def test_a_contest_that_is_deleted_during_its_comparison_is_no_error(cup, monkeypatch, already_read):
    cup.judged("ada", 2, source=OWN)
    cup.judged("bob", 3, source=copy_of(OWN, 1))
    assert flagged(cup) == []
    comparer, starters_of = Comparer(cup.database), texts.starters_of
    (contest_id,) = outdated_contests(cup.database)
    if already_read:
        comparer.compare(contest_id)

    def delete_meanwhile(contest):
        with cup.database.write() as session:
            delete_contest(session, find_user(session, "root"), cup.slug, cup.slug)
        return starters_of(contest)

    monkeypatch.setattr(texts, "starters_of", delete_meanwhile)
    comparer.compare(contest_id)
    with cup.database.read() as session:
        assert session.scalars(select(Comparison)).all() == []


@on_sqlite
def test_entries_that_are_cut_to_fit_still_match(cup, monkeypatch):
    monkeypatch.setattr("judge.contests.grading.similarity.scores.MOST_FRAGMENTS", 600)
    cup.judged("ada", 2, source=OWN)
    cup.judged("bob", 3, source=copy_of(OWN, 1))
    compare(cup)
    assert flagged(cup) == [("similar", ["ada", "bob"])]


@on_sqlite
def test_a_copy_of_a_replaced_version_is_found_among_several_files(cup):
    cup.judged("ada", 2, source=OWN)
    cup.judged("ada", 3)
    files = {"main.py": bot(4), "lib/engine.py": copy_of(OWN, 1).replace(b"findSecretWord", b"play")}
    files |= {"table.txt": OWN, "huge.py": b"x = 1\n" * (CODE_BYTES // 6), "empty.py": b""}
    sent = cup.do("POST", "/submissions", "bob", files={"file": ("bot.zip", zipped(files))})["id"]
    cup.play()
    compare(cup)
    assert flagged(cup) == [("similar", ["ada", "bob"])]
    assert re.findall("<strong>([^<]*py)</strong>", follow_link(cup)) == ["lib/engine.py", "main.py"]
    with cup.database.read() as session:
        assert list(read_code(session, session.get_one(Submission, sent)).files) == ["main.py", "lib/engine.py"]


def test_earlier_contests_of_the_same_organiser(cup, capsys):
    for name in ("olga", "otto"):
        cup.user(name, Role.ORGANISER)
    with cup.database.read() as session:
        olga, otto = (find_user(session, name).id for name in ("olga", "otto"))
    cup.set(organiser_id=olga)
    old = cup.judged("ada", 2, source=OWN)
    own, others = Cup(cup.web, cup.database, "own"), Cup(cup.web, cup.database, "others")
    for later, organiser in ((own, olga), (others, otto)):
        add_contest(cup.database, later.slug, organiser_id=organiser, sizes=Sizes(practice=1, provisional=2))
    others.judged("bob", 3, source=OWN)
    own.judged("ada", 2, source=OWN)
    compare(cup)
    assert flagged(cup) == flagged(own) == flagged(others) == []

    own.judged("ada", 2)
    for _ in range(4):
        own.judged("ada", 2)
    new = own.judged("cy", 3, source=copy_of(OWN, 1))
    compare(cup)
    assert flagged(own, "olga") == [("similar", ["ada", "cy"])]
    assert f"submission {old} in test: ada" in printed(own, capsys, "olga")
    assert follow_link(own, "olga").count("<mark>") > 20

    own.set(organiser_id=otto)  # He runs the later contest alone, and the stored pair is still there.
    earlier = own.get("/flags", "otto")["flags"][0]["submissions"][0]
    assert {name: value for name, value in earlier.items() if value} == {"origin": "earlier_contest"}
    assert "which you do not run" in printed(own, capsys, "otto")
    shown = page(own, "/flags", "otto").text
    assert ("An entry in an earlier contest" in shown, "Compare with" in shown, ">ada<" in shown) == (
        True,
        False,
        False,
    )
    assert page(own, f"/submissions/{old}/compare/{new}", "otto").status_code == 404


@on_sqlite
def test_a_flag_goes_with_a_deleted_account_and_its_rows_with_their_comparison(cup):
    cup.judged("ada", 3, source=OWN)
    cup.judged("bob", 4, source=copy_of(OWN, 1))
    cup.judged("cy", 5, source=copy_of(STRONGEST, 1))
    compare(cup)
    assert len(flagged(cup)) == 2
    assert cup.send("POST", "//account/delete", "ada", name="ada", password="").is_success
    assert flagged(cup) == [("similar", ["information", "cy"])]
    compare(cup)
    with cup.database.write() as session:
        assert session.scalar(select(func.count()).select_from(SimilarPair)) == 1
        session.execute(delete(Comparison))
        assert session.scalar(select(func.count()).select_from(SimilarPair)) == 0
