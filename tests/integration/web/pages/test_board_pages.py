"""The front page, the leaderboard and the head to head, in this process."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from judge.accounts.tokens import start_session
from judge.accounts.users import find_user
from judge.contests import access
from judge.contests.leaderboard import history, snapshot
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard, podiums, store_snapshots
from judge.store.models import Contest, Entrant, Submission, TieBreak, Token, User, utc_now
from judge.web.auth.sessions import SESSION_COOKIE
from judge.web.live import AccessChanged
from tests.benchmarks.crowds import add_crowd
from tests.support.playing import play_all, solved, statements
from tests.support.rows import FIRST_FIT, add_contest, add_entrant, add_submission

sqlite = pytest.mark.parametrize("backend", ["sqlite"])
BOARD, COMPARE = "/contests/test/leaderboard", "/contests/test/compare"


def sign_in(cup, name):
    cup.user(name)
    with cup.database.write() as session:
        cup.web.cookies[SESSION_COOKIE] = start_session(session, find_user(session, name))


def enter(database, contest, name, cost, **options):
    submission = add_submission(database, add_entrant(database, contest, name, **options))
    play_all(database, [solved(cost)])
    return submission


def links(cup, path=BOARD):
    return dict(re.findall(r'<a href="([^"]+)" id="row-\d+"><bdi>(.*?)</bdi>', cup.web.get(path).text))


@pytest.mark.parametrize("stored", [False, True])
def test_the_front_pages_leaders_follow_the_public_board_through_a_contests_life(cup, database, stored):
    def leaders():
        if stored:
            store_snapshots(database)
        with database.read() as session:
            contest = access.find_contest(session, "test")
            podium = podiums(session, session.scalars(select(Contest)).all())[contest.id]
            rows = [row for row in leaderboard(session, View.public(contest)).rows if not row.baseline]
        assert [(each.rank, each.name, each.cost) for each in podium.leaders] == [
            (row.rank, row.name, row.cost) for row in rows[:3]
        ]
        assert (podium.entrants, podium.baseline.name) == (len(rows), "shipped")
        return " ".join(f"{each.rank}{each.name}" for each in podium.leaders)

    enter(database, 1, "shipped", 1, baseline=True)
    enter(database, add_contest(database, "other"), "elsewhere", 1)
    assert leaders() == ""
    early = cup.judged("ada", 2, final=9)
    cup.judged("bob", 4, source=FIRST_FIT + b"# longer\n")
    cup.judged("cat", 4)
    cup.judged("ada", 7)
    cup.judged("dan", 6)
    assert leaders() == "1bob 1cat 3dan"
    cup.set(tie_break=TieBreak.BYTES)
    assert leaders() == "1cat 2bob 3dan"
    cup.do("PUT", "/entry/pin", "ada", submission=early)
    assert leaders() == "1ada 2cat 3bob"
    cup.do("POST", f"/entrants/{cup.entrant('cat')}/disqualify", reason="Copied.")
    with database.write() as session:
        session.execute(update(User).where(User.name == "bob").values(display_name="rob"))
    assert leaders() == "1ada 2rob 3dan"
    cup.set(freeze_at=utc_now())
    cup.judged("dan", 1)
    cup.do("PUT", "/entry/pin", "ada", submission=None)
    cup.close()
    cup.settle()
    assert leaders() == "1ada 2rob 3dan"
    cup.do("POST", "/unfreeze")
    assert leaders() == "1dan 2rob 3ada"
    assert "Won by <strong><bdi>dan" in cup.web.get("/").text
    cup.set(invitation="code")
    assert "dan" not in cup.web.get("/").text


def test_a_history_is_a_bounded_sample_that_stops_at_a_freeze_and_at_a_pin(cup, monkeypatch):
    def costs(query=""):
        return [[score["cost"] for score in trail["scores"]] for trail in cup.get(f"/history{query}")["leaders"]]

    monkeypatch.setattr(history, "MAX_SCORES", 3)
    assert costs() == []
    sent = [cup.judged("ada", cost) for cost in (9, 8, 7, 6)]
    assert costs() == [[9, 8, 6]]
    cup.do("PUT", "/entry/pin", "ada", submission=sent[1])
    assert costs() == [[9, 8]]
    cup.set(freeze_at=utc_now())
    cup.judged("bob", 2)
    assert (costs("?live=true"), costs()) == ([[2], [9, 8]], [[9, 8]])
    cup.judged("bob", 3)
    cup.do("POST", "/unfreeze")
    assert costs() == [[3], [9, 8]]
    monkeypatch.setattr(history, "MAX_SCORES", 9)
    cup.judged("ada", 1)
    cup.judged("ada", 5)
    cup.do("PUT", "/entry/pin", "ada", submission=None)
    assert costs() == [[3], [9, 8, 7, 6, 5]]


@sqlite
def test_queries_do_not_grow_with_contests_entrants_or_submissions(cup, database):
    first, second = cup.judged("ada", 5), cup.judged("ada", 4)
    sign_in(cup, "ada")

    def queries():
        counts = []
        store_snapshots(database)
        for path in ("/", BOARD, f"{BOARD}/projector", f"{COMPARE}?first={first}&second={second}"):
            with statements(database) as seen:
                assert cup.web.get(path).status_code == 200
            counts.append(len(seen))
        return counts

    few = queries()
    for number in range(3):
        enter(database, 1, f"entrant {number}", 3)
        enter(database, add_contest(database, f"more-{number}"), f"other {number}", 3)
    cup.judged("ada", 6)
    assert queries() == few
    assert queries()[1] < few[1]


@sqlite
def test_rows_link_only_to_what_the_viewer_may_see(cup, database):
    shipped, ada, bob = enter(database, 1, "shipped", 6, baseline=True), cup.judged("ada", 4), cup.judged("bob", 5)
    practice = {f"/submissions/{shipped}/cases?set=practice": "shipped"}
    assert links(cup) == practice
    sign_in(cup, "ada")
    assert links(cup) == practice | {f"/submissions/{ada}": "ada"}
    assert {cup.web.get(link).status_code for link in links(cup)} == {200}
    cup.close()
    assert "<strong>Judging</strong>" in cup.web.get(BOARD).text
    cup.settle()
    assert links(cup)[f"/submissions/{bob}/cases?set=final"] == "bob"
    assert links(cup, f"{BOARD}?set=provisional")[f"/submissions/{bob}/cases?set=provisional"] == "bob"
    assert {cup.web.get(link).status_code for link in links(cup)} == {200}
    cup.set(open_sources=True)
    assert links(cup)[f"/submissions/{bob}"] == "bob"


@sqlite
def test_a_missing_score_and_a_missing_game_break_no_page(cup):
    ada, bob, cat = cup.judged("ada", 4), cup.judged("bob", 5), cup.judged("cat", 6)
    cup.close()
    for _ in range(3):
        cup.advance()
        while job := cup.lease():
            cup.fail(job) if job.lease.submission_id == ada else cup.finish(job)
    assert cup.board() == [(1, "bob", 5), (2, "cat", 6), (3, "ada", None)]
    cup.set(game="gone")
    for path, shown in {
        "/": "Won by <strong><bdi>bob",
        BOARD: "down from 1",
        f"{BOARD}?search=ada": "No score",
        f"{BOARD}/projector": "No score",
        f"{COMPARE}?first={bob}&second={cat}": "no longer installed",
    }.items():
        assert shown in cup.web.get(path).text, path
    assert links(cup) == {}


@sqlite
def test_a_comparison_that_cannot_be_made_says_why_and_keeps_the_choice(cup, database):
    old, ada, bob = cup.judged("ada", 3), cup.judged("ada", 4), cup.judged("bob", 5)
    elsewhere = enter(database, add_contest(database, "other"), "eve", 1)
    for query, status, reason in [
        (f"first={bob}&second={bob}", 422, "the same bot twice"),
        (f"pick={bob}&pick={ada}&pick={old}", 422, "You ticked 3 rows"),
        (f"first={bob}&second={ada}&set=final", 403, "hidden until the contest is final"),
        (f"pick={bob}", 200, "Choose two here"),
        *((f"first={bob}&second={other}", 404, "not on this leaderboard") for other in (old, elsewhere, 10**30)),
    ]:
        response = cup.web.get(f"{COMPARE}?{query}")
        assert response.status_code == status, query
        assert reason in response.text
        assert f'<option value="{bob}" selected>' in response.text
    assert "so they stay hidden" in cup.web.get(f"{COMPARE}?pick={ada}&pick={bob}").text
    sign_in(cup, "ada")
    own = cup.web.get(f"{COMPARE}?first={old}&second={ada}").text
    assert f"/submissions/{old}/cases/practice/0" in own
    assert "/cases/provisional/" not in own
    assert own.count(" selected>") == 2


@sqlite
def test_the_page_and_its_events_have_one_stamp_which_a_freeze_holds_still(cup, database, monkeypatch):
    def stamps(query=""):
        hub = cup.web.app.state.backend.hub
        monkeypatch.setattr(hub, "stream", lambda name, look, _: [repr(name), hub._poll(look)])
        topic, sent = cup.web.get(f"{BOARD}/events{query}").json()
        assert f'data-stamp="{sent}"' in cup.web.get(f"{BOARD}{query}").text
        return topic, sent

    empty = stamps()
    cup.judged("ada", 5)
    assert stamps() != empty
    with database.write() as session:
        session.execute(update(Submission).values(created_at=utc_now() - timedelta(hours=1)))
    cup.set(freeze_at=utc_now())
    assert cup.web.get(f"{BOARD}/events?live=true").status_code == 403
    sign_in(cup, "root")
    frozen, behind = stamps(), stamps("?live=true")
    cup.judged("ada", 2)
    assert stamps() == frozen
    assert stamps("?live=true") != behind
    assert frozen[0] != behind[0]


@sqlite
def test_a_stream_ends_when_its_contest_is_made_private(cup, monkeypatch):
    hub, looks = cup.web.app.state.backend.hub, []
    monkeypatch.setattr(hub, "stream", lambda name, look, _: looks.append(look))
    cup.web.get(f"{BOARD}/events")
    assert hub._poll(looks[0])
    cup.set(invitation="code")
    with pytest.raises(AccessChanged):
        hub._poll(looks[0])


@pytest.fixture
def large(monkeypatch):
    """No reader waits for a board that has a stored snapshot."""
    monkeypatch.setattr(snapshot, "MAX_AWAITED_ROWS", 0)


@sqlite
def test_a_guests_page_holds_nothing_of_another_reader(cup, database, large):
    def as_a_new_guest():
        cup.web.cookies.clear()
        return cup.web.get(BOARD).text

    cup.judged("ada", 5)
    first = as_a_new_guest()
    store_snapshots(database)
    assert as_a_new_guest() == first
    sign_in(cup, "ada")
    assert " own" in cup.web.get(BOARD).text
    assert as_a_new_guest() == first
    cup.set(invitation="code")
    assert "ada" not in as_a_new_guest()


@sqlite
def test_a_stored_boards_json_goes_only_to_those_who_may_see_it(cup, database, admin, large):
    def status(query="", headers=None):
        return cup.web.get(f"/api/v1{BOARD}{query}", headers=headers).status_code

    cup.judged("ada", 5)
    store_snapshots(database)
    assert [status("?live=true", admin), status("?live=true"), status("", admin), status()] == [200, 403, 200, 200]
    with database.read() as session:
        whole = leaderboard(session, View(access.find_contest(session, "test"))).model_dump_json()
    assert cup.web.get(f"/api/v1{BOARD}").text == whole
    cup.set(invitation="code")
    assert [status("", admin), status()] == [200, 401]


@sqlite
def test_an_own_result_is_shown_before_a_long_board_has_it(cup, database, large):
    cup.judged("bob", 5)
    store_snapshots(database)
    own = cup.judged("ada", 4)
    sign_in(cup, "ada")
    early, page = cup.submission(own, "ada"), cup.web.get(f"/submissions/{own}").text
    assert (early["status"], early["summary"]["cost"], early["counted"], early["rank"]) == ("judged", 4, True, None)
    assert "Its rank follows in a moment" in page
    store_snapshots(database)
    assert cup.submission(own, "ada")["rank"] == 1
    assert re.search(r'data-stamp="\w+"', page)[0] not in cup.web.get(f"/submissions/{own}").text


@sqlite
def test_readers_who_share_a_boards_lines_each_see_their_own_row_and_frame(cup, database):
    def own_rows(query=""):
        """Each with its place in the table, and whether it links to its true place."""
        rows = cup.web.get(BOARD + query).text.partition("<tbody>")[2].partition("</tbody>")[0].split("<tr ")[1:]
        own = [(place, row) for place, row in enumerate(rows) if ' own"' in row]
        aims = [place for place, row in enumerate(rows) if 'id="you"' in row]
        return [(place, re.search("<bdi>(.*?)<", row)[1], "Go there" in row) for place, row in own], aims

    add_crowd(database, 1, 50)
    cup.judged("ada", 1)
    cup.judged("bob", 19)
    sign_in(cup, "ada")
    assert own_rows() == ([(0, "ada", False)], [])
    assert own_rows("?page=2") == ([(0, "ada", True)], [])
    assert own_rows("?search=bob") == ([(1, "ada", True)], [])
    sign_in(cup, "bob")
    assert own_rows() == ([(50, "bob", True)], [])
    assert own_rows("?page=2") == ([(1, "bob", False)], [0])
    assert f'href="{BOARD}?page=2#you"' in cup.web.get(BOARD).text
    cup.set(ends_at=utc_now() + timedelta(hours=1))
    number = cup.entrant("bob")
    with database.write() as session:
        bob = session.get_one(Entrant, number)
        bob.ends_at, bob.disqualified = utc_now() + timedelta(days=1), "Copied."
    assert re.search("(?s)Your own deadline is.*disqualified from this contest: Copied", cup.web.get(BOARD).text)
    sign_in(cup, "cat")
    assert own_rows() == own_rows("?page=2") == ([], [])
    assert not re.search("Your own deadline|disqualified", cup.web.get(BOARD).text)


@sqlite
def test_a_cached_board_asks_only_for_its_reader_and_its_revision_and_asks_each_time(cup, database, large):
    def statuses():
        return cup.web.get(BOARD).status_code, cup.send("GET", "/leaderboard", "ada").status_code

    cup.judged("ada", 5)
    cup.set(invitation="code")
    sign_in(cup, "ada")
    assert statuses() == (200, 200)
    with statements(database) as seen:
        assert statuses() == (200, 200)
    tables = [re.search(r"FROM (?!staff)(\w+)", each)[1] for each in seen]
    access_and_revision = ["users", "contests", "contests", "contest_revisions"]
    assert tables == [*access_and_revision, "entrants", *access_and_revision]
    with database.write() as session:
        session.execute(update(Token).values(expires_at=utc_now()))
    assert statuses() == (303, 401)


@sqlite
def test_a_large_boards_chart_follows_its_scores_and_keeps_what_a_freeze_hid(cup, database, large):
    def first_score(query=""):
        return re.search(r"3\.000, from ([\d.]+)", cup.web.get(BOARD + query).text)[1]

    early = cup.judged("ada", 9)
    cup.set(freeze_at=utc_now())
    cup.judged("ada", 7)
    cup.judged("ada", 3)
    sign_in(cup, "root")
    store_snapshots(database)
    assert first_score("?live=true") == "9.000"
    with database.write() as session:
        session.get_one(Submission, early).behind_pin = True
    assert first_score("?live=true") == "9.000"
    store_snapshots(database)
    assert first_score("?live=true") == "7.000"
    cup.do("POST", "/unfreeze")
    assert "7.000" not in cup.web.get(BOARD).text
