"""The organiser's forms, sent as a browser without JavaScript sends them."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape
from itertools import islice, product
from string import ascii_lowercase

import pytest

from judge.accounts.tokens import start_session
from judge.accounts.users import find_user
from judge.contests.access import find_contest
from judge.errors import BadInput
from judge.games.rules import MOST_WORDS
from judge.games.wordlists import LARGEST_FILE
from judge.store.models import utc_now
from judge.web.auth.sessions import SESSION_COOKIE, Visitor
from judge.web.pages.organise.times import read_time
from tests.support import INPUTS
from tests.support.forms import forms_of
from tests.support.playing import statements

DESK = "/contests/test/organise"
QUERIES = "", "offset=3", "search=BOB"
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def post(web, cup, database):
    """As the admin, who stays signed in."""
    cup.user("root")
    with database.write() as session:
        cookie = start_session(session, find_user(session, "root"))
    web.cookies.set(SESSION_COOKIE, cookie)

    def send(path, page=None, files=None, **fields):
        data = (forms_of(page)[-1].values if page else {}) | {"csrf": Visitor(None, cookie).csrf_token} | fields
        return web.post(path, data=data, files=files)

    return send


def alert(page):
    return unescape(re.search(r'role="alert">(.*?)</p>', page.text, re.DOTALL)[1])


def open_sections(page):
    return re.findall(r'section" open>\s*<summary><strong>(.*?)<', page.text)


@pytest.mark.parametrize(
    ("zone", "clock", "which", "expected"),
    [
        ("Asia/Kolkata", "2030-06-01T18:00:07", "", "2030-06-01T12:30:07+00:00"),
        ("", "2030-06-01 18:00", "", "2030-06-01T18:00:00+00:00"),
        ("Europe/Berlin", "2030-03-31T02:30", "first", "skipped_time"),
        ("Europe/Berlin", "2030-10-27T02:30", "", "ambiguous_time"),
        ("Europe/Berlin", "2030-10-27T02:30", "first", "2030-10-27T00:30:00+00:00"),
        ("Europe/Berlin", "2030-10-27T02:30", "second", "2030-10-27T01:30:00+00:00"),
        ("Europe", "2030-06-01T18:00", "", "unknown_zone"),
        ("Asia/Tokyo", "0001-01-01T00:00", "", "bad_field"),
        ("UTC", "2030-06-01", "", "bad_field"),
    ],
)
def test_a_time_is_read_on_the_clock_of_its_zone(zone, clock, which, expected):
    try:
        found = read_time({"zone": zone, "at": clock, "at.which": which}, "at").isoformat()
    except BadInput as refusal:
        found = refusal.code
    assert found == expected


@on_sqlite
@pytest.mark.parametrize(
    "fields",
    [
        {"game": "mastermind"},
        {
            "game": "hangman",
            "words": ["ab", "abc"],
            "every_secret": True,
            "quotas": {"gap_seconds": 5, "gap_after": 10},
        },
        {"game": "wordle", "words": ["abc", "abd"], "guesses": ["xyz"], "settings": {"limit": 30}, "isolated": True},
        {
            "game": "guess-the-word",
            "statement": "\n  <b>Indented</b>\n\n",
            "starts_at": "2130-01-01T00:00:01.000002Z",
            "freeze_at": "2130-01-02T00:00:00Z",
            "ends_at": "2130-10-29T01:30:59Z",
            "access": "invitation",
            "team_size": 3,
            "open_sources": True,
            "languages": ["python", "java"],
            "max_bytes": 9999,
            "tie_break": "bytes",
            "words": ["abc", "abd"],
            "settings": {"list_size": 2, "penalty": 11},
            "limits": {"average_seconds": 0.1 + 0.2, "memory_mib": 128},
        },
    ],
)
def test_saving_the_form_as_it_opened_changes_nothing(web, cup, post, fields):
    cup.do("POST", "//contests", slug="own", title="Own", **fields)
    cup.slug, edit = "own", "/contests/own/organise/edit"
    before = cup.get("/spec")
    preview = post(edit, web.get(edit), step="preview")
    assert "You have changed nothing." in preview.text
    assert post(edit, post(edit, preview, step="back"), step="save").status_code == 303
    assert (cup.get("/spec"), cup.acts()) == (before, ["contest_created"])


@on_sqlite
def test_a_word_list_outlives_refusals_a_preview_and_an_edit(web, cup, post):
    new, sheet = "/organise/new", "Unit;Word\r\n1;Café\r\n2;Tree\r\n".encode("utf-16")
    page = post(new, web.get(new), {"words": ("list.csv", sheet)}, title="Tést", game="hangman", team_size="two")
    assert (page.status_code, alert(page)) == (422, "Team size: write a whole number, in digits alone.")
    assert "Teams and languages" in open_sections(page)
    page = post(new, page, {"words": ("bad.txt", b"fine\nno4\n")}, team_size="2")
    assert alert(page) == "bad.txt, line 2: 'no4' holds '4', which is not a letter."
    assert "4 MiB" in alert(post(new, page, {"words": ("big.txt", b"\n" * (LARGEST_FILE + 1))}))
    assert post(new, post(new, page), step="save").headers["location"] == "/contests/test-2/organise"

    cup.slug, edit = "test-2", "/contests/test-2/organise/edit"
    post(edit, web.get(edit), title="Renamed", step="save")
    assert [cup.get("/spec")[name] for name in ("title", "team_size", "words")] == ["Renamed", 2, ["café", "tree"]]
    post(edit, post(edit, web.get(edit), **{"words.remove": "on"}), step="save")
    assert cup.get("/spec")["words"] is None


@on_sqlite
def test_the_forms_take_the_longest_list_and_a_workbook(web, cup, post):
    words = ["".join(letters) * 3 for letters in islice(product(ascii_lowercase, repeat=4), MOST_WORDS)]
    new, file = "/organise/new", ("long.txt", "\r\n".join(words).encode())
    page = post(new, web.get(new), {"words": file}, title="Long", game="hangman", scoring="raw")
    post(new, page, step="save")
    cup.slug, edit = "long", "/contests/long/organise/edit"
    assert cup.get("/spec")["words"] == words
    post(edit, post(edit, web.get(edit), {"words": ("long.txt", "\n".join(words[1:]).encode())}), step="save")
    assert cup.get("/spec")["words"] == words[1:]

    page = post(edit, web.get(edit), {"words": ("list.xlsx", (INPUTS / "sheets/words.xlsx").read_bytes())})
    assert "'Total' was read as a total" in unescape(page.text)
    post(edit, page, step="save")
    assert cup.get("/spec")["words"] == ["apple", "crêpe", "false"]


@on_sqlite
def test_a_refusal_is_in_the_forms_words_and_opens_its_section(post):
    for field, text, section, message in [
        (
            "settings.limit",
            "0",
            ["Game rules and word list"],
            "Limit: it must be a whole number from 1 to 100, not '0'.",
        ),
        (
            "limits.case_seconds",
            "0,5",
            ["Limits for bots"],
            "Longest case: write a number of seconds, such as 2 or 0.5.",
        ),
        ("quotas.pending", "1,001", ["Quotas"], "Waiting at once: it can be at most 1000."),
        ("ends_at", "2001-01-01T00:00", [], "Deadline: it must be in the future."),
        ("slug", "test", [], "Address: another contest already has 'test'."),
    ]:
        page = post("/organise/new", title="Cup", game="mastermind", **{field: text})
        assert (alert(page), open_sections(page), forms_of(page)[-1].values[field]) == (message, section, text)


def test_a_preview_saves_nothing_and_new_rules_wait_for_their_rejudge(web, cup, post):
    edit, changes = f"{DESK}/edit", {"title": "Renamed", "settings.penalty": "30"}
    before = cup.get("/spec")
    preview = post(edit, web.get(edit), **changes)
    assert (cup.get("/spec"), cup.acts()) == (before, [])
    cup.judged("ada")
    preview = post(edit, preview, step="save")
    assert "This needs a rejudge" in preview.text
    assert post(edit, preview, step="rejudge", reason=" ").status_code == 422
    assert cup.get("/spec") == before
    post(edit, preview, step="rejudge", reason="Too mild.")
    assert (cup.get()["title"], cup.get()["settings"]["penalty"]) == ("Renamed", 20)
    cup.settle()
    assert "A rejudge is ready" in web.get(DESK).text
    number = cup.get("/rejudge")["id"]
    assert post(f"{DESK}/rejudge/apply", rejudge=number + 1).status_code == 409
    post(f"{DESK}/rejudge/apply", rejudge=number)
    assert cup.get()["settings"]["penalty"] == 30


@on_sqlite
def test_dealing_from_an_own_list_is_a_change_of_rules_also_at_the_default_size(cup):
    words = [first + second for first in "abcdefghijk" for second in "abcdefghijk"]
    assert cup.edit(words=words, settings={"limit": 100}).is_success
    assert cup.edit(settings={"limit": 100, "list_size": 100}).is_success
    assert cup.get("/spec")["settings"]["list_size"] == 100


@on_sqlite
def test_the_overview_names_a_freeze_to_lift(web, cup, post):
    cup.judged("ada")
    cup.set(freeze_at=utc_now())
    cup.close()
    cup.settle()
    assert "The final has been played.</strong>" in web.get(DESK).text
    assert [web.get(f"{DESK}/standings.json?live={live}").json()["frozen"] for live in (0, 1)] == [True, False]
    post(f"{DESK}/unfreeze")
    assert cup.state() == "final"
    assert "/contests/test/archive.zip" in web.get(f"{DESK}/exports").text


@on_sqlite
def test_a_deadline_comes_forward_only_when_that_is_confirmed(web, cup, post):
    cup.set(ends_at=datetime(2130, 1, 2, tzinfo=UTC))
    earlier = {"ends_at": "2130-01-01T09:00", "zone": "Asia/Tokyo"}
    assert "Yes, bring the deadline forward" in post(f"{DESK}/deadline", **earlier).text
    assert "09:00 on 2 Jan 2130 (Asia/Tokyo)" in alert(post(f"{DESK}/edit", web.get(f"{DESK}/edit"), **earlier))
    post(f"{DESK}/deadline", **earlier, shorten="on")
    assert cup.get()["ends_at"] == "2130-01-01T00:00:00Z"


@on_sqlite
def test_queries_do_not_grow_with_the_rows_and_a_missing_game_breaks_no_page(web, cup, post, database, monkeypatch):
    monkeypatch.setattr("judge.web.pages.organise.entrants.PAGE_SIZE", 3)
    cup.set(team_size=5, ends_at=utc_now() + timedelta(days=1))

    def grow(*names):
        for name in names:
            cup.judged(name), cup.submit(name), cup.fail(cup.lease())
            asked, _ = (cup.do("POST", "/questions", name, text="Why?")["id"] for _ in range(2))
            post(f"{DESK}/questions/{asked}/answer", text="So.")
            post(f"{DESK}/announcements", text="News.")
            cup.do("POST", "/entrants", username=cup.user(f"{name}.mate") and f"{name}.mate")
            cup.do("PUT", f"/members/{name}.mate/team", team="Mates")
        cup.do("POST", "//contests", slug=names[0], title="Other", game="mastermind")
        post(f"{DESK}/rejudge/drop")
        post(f"{DESK}/rejudge", reason="Again.")
        cup.settle(extra=1)

    def queries(path):
        with statements(database) as seen:
            assert web.get(path).status_code == 200, path
        return len(seen)

    grow("ada")
    places = ["entrants", f"entrants/{cup.entrant('ada.mate')}", "submissions", "questions", "flags", "rejudge", "log"]
    paths = ["/organise", DESK, *(f"{DESK}/{place}" for place in (*places, "edit", "roster", "exports"))]
    few = {path: queries(path) for path in paths}
    grow("bob", "cy", "di")
    assert {path: many for path in paths if (many := queries(path)) > few[path]} == {}
    assert "The judge failed" in web.get(DESK).text
    listed = [re.findall(r'entrants/\d+"><bdi>(\w+)', web.get(f"{DESK}/entrants?{query}").text) for query in QUERIES]
    assert listed == [["ada", "bob", "cy"], ["di", "Mates"], ["bob", "Mates"]]

    with database.write() as session:
        find_contest(session, "test").game = "gone"
    assert all(map(queries, paths))
