import json
import re
from hashlib import sha256
from string import ascii_lowercase
from unittest.mock import ANY

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import func, select

from judge.contests.access import find_contest
from judge.games import PRACTICE_KEY, CaseSet, get_game, make_cases
from judge.outcomes import Move, Outcome, Verdict
from judge.store.models import Submission
from judge.web import create_app
from judge.web.middleware.http import MAX_BODY_BYTES, MAX_LARGE_BODY_BYTES
from tests.support import ROOT
from tests.support.bots import BASELINES
from tests.support.playing import play_all, play_batch, reject_next, solved
from tests.support.rows import FIRST_FIT, KEY, add_entrant, add_submission, get_submission

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
SPRING = {"slug": "spring", "title": "Spring Cup", "game": "guess-the-word"}
DOCS = (ROOT / "docs/entrants/api.md").read_text()


def upload(web, who, source=FIRST_FIT, *, slug="test", filename="bot.py", **fields):
    return web.post(
        f"/api/v1/contests/{slug}/submissions", files={"file": (filename, source)}, data=fields, headers=who
    )


def create(web, who, **fields):
    headers = who | {"Content-Type": "application/json"}
    return web.post("/api/v1/contests", content=json.dumps(SPRING | fields), headers=headers)


def refusal(response):
    """The status and the code, once the body is known to be the documented one."""
    assert list(response.json()) == ["error"]
    assert {"code", "message"} <= set(response.json()["error"]) <= {"code", "message", "field", "retry_at"}
    code = response.json()["error"]["code"]
    assert re.search(rf"^\| {response.status_code} \|[^|]*`{code}`", DOCS, re.MULTILINE)
    return response.status_code, code


def test_a_new_contest_has_its_own_key_and_its_baselines(web, database, admin):
    created = create(web, admin, provisional_games=30, final_games=40, ends_at="2999-06-01T18:00:00+02:00")
    with database.read() as session:
        key = find_contest(session, "spring").key
    assert created.status_code == 201
    assert created.json() == SPRING | {
        "state": "open",
        "starts_at": None,
        "ends_at": "2999-06-01T16:00:00Z",
        "practice_games": 20,
        "provisional_games": 30,
        "final_games": 40,
        "settings": {"limit": 10, "penalty": 20, "list_size": 100, "word_length": 6, "alphabet": ascii_lowercase},
        "lists": {},
        "max_bytes": 256 * 1024,
        "tie_break": "none",
        "warnings": [],
        "terms_sha256": web.get("/api/v1/contests/spring/terms").json()["terms_sha256"],
        "key_sha256": sha256(key).hexdigest(),
        "key": None,
        "statement": "",
        "freeze_at": None,
        "frozen": False,
        "archived": False,
        "round": 1,
        "round_hours": 24,
        "round_ends_at": None,
        "next_key_sha256": None,
        "access": "public",
        "team_size": 1,
        "open_sources": False,
        "languages": None,
        "every_secret": False,
        "isolated": False,
        "scoring": "luck_adjusted",
        "limits": {
            "average_seconds": 0.2,
            "case_seconds": 2,
            "load_seconds": 10,
            "compile_seconds": 30,
            "memory_mib": 512,
        },
        "quotas": {"per_day": 100, "gap_seconds": 10, "gap_after": 10, "pending": 10}
        | {"upload_mib": 16, "unpacked_mib": 64, "files": 500},
        "final_worst_seconds": ANY,
        "baselines": ["random", "fewest zeros", "minimax", "information"],
        "references": [],
        "board": "public",
        "late_until": None,
        "late_penalty_per_day": 0,
        "manager": True,
        "staff": True,
    }
    public = created.json() | {"manager": False, "staff": False}
    assert web.get(created.headers["location"]).json() == public
    assert web.get("/api/v1/contests").json()["contests"][-1] == public
    play_all(database, [solved(5)])
    rows = web.get("/api/v1/contests/spring/leaderboard").json()["rows"]
    assert [(row["name"], row["rank"], row["games"]) for row in rows] == [
        (baseline.name, None, 30) for baseline in BASELINES
    ]
    assert create(web, admin, slug="autumn").json()["key_sha256"] != created.json()["key_sha256"]
    assert refusal(create(web, admin)) == (409, "slug_taken")


@on_sqlite
def test_an_entrant_cannot_create_a_contest(web, ada):
    assert refusal(create(web, {})) == (401, "no_token")
    assert refusal(create(web, ada)) == (403, "organiser_only")
    assert refusal(create(web, ada, slug="")) == (403, "organiser_only")


def test_a_bad_field_is_named(web, admin):
    bad = {
        "slug": ["", "Spring", "a/b", "a\n", "a\0", "\ud800", "x" * 65, 7, None],
        "title": ["", " ", "a\0b", "a\nb", "\ud800", "x" * 121],
        "game": ["\ud800", ["guess-the-word"]],
        "provisional_games": [0, -1, 1_000_001, 10**30, 1.5, True, "5", float("nan")],
        "final_games": [0],
        "starts_at": ["2030-06-01T18:00:00", "2030-06-01", "soon", 20300601, "20300601", "0001-01-01T00:00:00+14:00"],
        "ends_at": ["9999-12-31T23:59:59-14:00"],
        "end_at": ["2030-06-01T18:00:00Z"],
    }
    for field, values in bad.items():
        for value in values:
            response = create(web, admin, **{field: value})
            assert refusal(response) == (422, "bad_field"), (field, value)
            assert response.json()["error"]["message"].startswith(f"{field}: ")
    assert refusal(create(web, admin, **{"\ud800\0": 1})) == (422, "bad_field")
    assert refusal(create(web, admin, game="chess\0")) == (422, "unknown_game")
    backwards = create(web, admin, starts_at="2030-06-01T18:00:00Z", ends_at="2030-06-01T20:00:00+02:00")
    assert "ends_at: it must be later than starts_at" in backwards.json()["error"]["message"]
    assert create(web, admin, slug="x" * 64, title="é" * 120, provisional_games=1).status_code == 201


@on_sqlite
def test_a_body_that_cannot_be_parsed(web, admin):
    def post(path, kind, body):
        return refusal(web.post(f"/api/v1/{path}", content=body, headers=admin | {"Content-Type": kind}))

    for body in [b"{", b"\xff\xfe\xfd", b"[" * 100_000, b'{"final_games": ' + b"9" * 5000 + b"}"]:
        assert post("contests", "application/json", body) == (422, "bad_body")
    for kind, body in [("application/json", b""), ("application/json", b"[]"), ("text/plain", b"\xff")]:
        assert post("contests", kind, body) == (422, "bad_field")
    multipart = "multipart/form-data; boundary=b"
    start = b'--b\r\nContent-Disposition: form-data; name="file"'
    for kind, body in [("multipart/form-data", b"x"), (multipart, b"junk"), (multipart, b"--b\r\n\r\nx\r\n--b--")]:
        assert post("contests/test/submissions", kind, body) == (422, "bad_body")
    for kind, body in [("application/json", b"{}"), (multipart, start + b"\r\n\r\ntext\r\n--b--")]:
        assert post("contests/test/submissions", kind, body) == (422, "bad_field")


@on_sqlite
def test_an_upload_that_is_cut_short_is_not_judged(web, ada):
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="bot.py"\r\n\r\n' + FIRST_FIT
    headers = ada | {"Content-Type": "multipart/form-data; boundary=b"}
    assert web.post("/api/v1/contests/test/submissions", content=body, headers=headers).status_code == 422


def test_uploads_are_taken_only_while_a_contest_is_open(web, admin):
    assert create(web, admin, slug="soon", starts_at="2999-01-01T00:00:00Z").json()["state"] == "upcoming"
    assert create(web, admin, slug="over", ends_at="2001-01-01T00:00:00-05:00").json()["state"] == "judging"
    assert refusal(upload(web, admin, slug="soon")) == (409, "contest_not_open")
    late = upload(web, admin, slug="over")
    assert refusal(late) == (409, "contest_closed")
    assert "2001-01-01 05:00:00 UTC" in late.text


def test_from_upload_to_rank(web, database, ada):
    accepted = upload(web, ada)
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    assert accepted.json()["progress"] == {"played": 0, "total": 12, "no_worker": True, "place": 1}

    def read():
        return web.get(accepted.headers["location"], headers=ada).json()

    play_batch(database, [], [Outcome(Verdict.GAVE_UP, 20, (Move("zzzzzz", -1),), "why", "printed")])
    hidden = [solved(3), solved(5), solved(5), solved(7), Outcome(Verdict.CRASHED, 20)]
    play_batch(database, hidden)
    game = get_game("guess-the-word")
    running = read()
    assert (running["status"], running["summary"], running["rank"]) == ("running", None, None)
    assert running["progress"]["played"] == 6
    played = {
        "verdict": "gave_up",
        "cost": 20,
        "score": 20,
        "moves": [["zzzzzz", -1]],
        "detail": "why",
        "log": "printed",
    }
    cases = make_cases(game, game.rules, PRACTICE_KEY, CaseSet.PRACTICE, range(2))
    assert running["practice"] == [
        {"index": index, "secret": case.secret, "log_marks": [], **played} for index, case in enumerate(cases)
    ]

    play_all(database, hidden)
    done = read()
    # (10 + 1.96 * sqrt((100 + 6.16 * (376 + 2.108 * 144)) / 10)) / 6.16 = 8.21, cut at 0.
    interval = pytest.approx([0, 16.21], abs=0.01)
    totals = {"games": 10, "solved": 8, "cost": 8.0, "interval": interval}
    totals |= {"score": 8.0, "score_interval": interval, "exact": False}
    assert (done["status"], done["rank"], done["entrants"]) == ("judged", 1, 1)
    assert done["summary"] == totals | {
        "round": 1,
        "verdicts": {"solved": 8, "crashed": 2},
        "histogram": {"3": 2, "4": 0, "5": 4, "6": 0, "7": 2},
    }
    assert web.get("/api/v1/contests/test/leaderboard").json()["rows"] == [
        totals
        | {"rank": 1, "name": "ada", "baseline": False, "rank_range": [1, 1], "language": "python"}
        | {"organiser": False, "confirmed": False, "reference": False}
        | {"solved_share": 0.8, "worst": 20, "cpu_seconds": 0, "beats": [], "entrant": 1, "provisional_rank": None}
        | {"bytes": len(FIRST_FIT), "submission": done["id"], "submitted_at": done["submitted_at"]}
    ]
    upload(web, ada)
    play_all(database, [solved(9)])
    assert (read()["rank"], read()["summary"]) == (None, done["summary"])


@on_sqlite
def test_a_rejection_says_why(web, database, ada):
    location = upload(web, ada).headers["location"]
    reject_next(database, "line 3: SyntaxError")
    body = web.get(location, headers=ada).json()
    assert (body["status"], body["message"], body["summary"]) == ("rejected", "line 3: SyntaxError", None)


def test_a_submission_is_for_its_owner_and_admins(web, database, ada, bob, admin):
    location = upload(web, ada).headers["location"]
    baseline = add_submission(database, add_entrant(database, 1, "minimax", baseline=True))
    assert [web.get(location, headers=who).status_code for who in (ada, admin, bob, {})] == [200, 200, 404, 401]
    assert web.get(f"/api/v1/submissions/{baseline}", headers=ada).status_code == 404
    assert web.get(f"/api/v1/submissions/{baseline}", headers=admin).json()["name"] == "minimax"
    assert web.get("/api/v1/submissions", headers=bob).json() == {"submissions": []}


@on_sqlite
def test_nothing_of_a_hidden_case_is_told(web, database, ada, admin):
    location = upload(web, ada).headers["location"]
    play_all(database, [Outcome(Verdict.CRASHED, 20, (Move("HUSH", -1),), "HUSH", "HUSH")])
    game = get_game("guess-the-word")
    secrets = [case.secret for case in make_cases(game, game.rules, KEY, CaseSet.PROVISIONAL, range(10))]
    paths = [location, *(f"/api/v1/{path}" for path in ("submissions", "contests/test", "contests/test/leaderboard"))]
    told = "".join(web.get(path, headers=who).raise_for_status().text for path in paths for who in (ada, admin))
    assert '"crashed":10' in told
    assert [word for word in ["HUSH", KEY.hex(), *secrets] if word in told] == []


@on_sqlite
def test_own_submissions_come_in_pages(web, database, ada, admin):
    create(web, admin)
    first = upload(web, ada).json()["id"]
    entrant = get_submission(database, first).entrant_id
    ids = [first, *(add_submission(database, entrant) for _ in range(50))][::-1]
    elsewhere = upload(web, ada, slug="spring").json()["id"]

    def listed(**query):
        return [each["id"] for each in web.get("/api/v1/submissions", params=query, headers=ada).json()["submissions"]]

    assert listed() == [elsewhere, *ids[:49]]
    assert listed(contest="test") == ids[:50]
    assert listed(contest="test", before=ids[49]) == ids[50:]
    assert refusal(web.get("/api/v1/submissions", params={"before": 2**63}, headers=ada)) == (422, "bad_field")


def test_a_file_that_is_no_bot_is_refused_and_not_stored(web, database, ada):
    assert refusal(upload(web, ada, b"")) == (422, "empty_file")
    assert refusal(upload(web, ada, b"\x7fELF\2\1\1" + bytes(200))) == (422, "not_text")
    assert refusal(upload(web, ada, b"print(1)", style="function")) == (422, "no_entry_point")
    assert refusal(upload(web, ada, language="cobol\0")) == (422, "unknown_language")
    assert refusal(upload(web, ada, style="modern")) == (422, "unknown_style")
    with database.read() as session:
        assert session.scalar(select(func.count(Submission.id))) == 0


def test_the_original_is_stored_and_its_name_is_only_text(web, database, ada):
    source = b"\xef\xbb\xbf```python\r\n" + FIRST_FIT + b"```"
    body = upload(web, ada, source, filename="../-é \u202e.py").json()
    assert (body["filename"], body["language"], body["style"]) == ("../-é \ufffd.py", "python", "function")
    assert body["notes"]
    with database.read() as session:
        assert session.get_one(Submission, body["id"]).source == source
    long = upload(web, ada, filename="x" * 300 + ".py", language="Python", style="stdio").json()
    assert (get_submission(database, long["id"]).filename, long["style"]) == ("x" * 197 + ".py", "stdio")


@on_sqlite
def test_size_limits(web, ada, admin):
    assert upload(web, ada, FIRST_FIT.ljust(256 * 1024, b"#")).status_code == 202
    assert refusal(upload(web, ada, FIRST_FIT.ljust(256 * 1024 + 1, b"#"))) == (413, "too_large")
    assert refusal(upload(web, ada, bytes(MAX_BODY_BYTES))) == (413, "too_large")
    headers = admin | {"Content-Type": "application/json"}
    full = json.dumps(SPRING).encode().ljust(MAX_LARGE_BODY_BYTES)
    for too_long in (full + b" ", iter([full, b" "])):
        assert refusal(web.post("/api/v1/contests", content=too_long, headers=headers)) == (413, "too_large")
    assert web.post("/api/v1/contests", content=full, headers=headers).status_code == 201


@on_sqlite
def test_tokens(web, ada):
    assert web.get("/api/v1/account", headers=ada).json() == {
        "name": "ada",
        "display_name": "ada",
        "role": "entrant",
        "admin": False,
    }
    for header, code in [(b"Bearer", "no_token"), (b"Basic YTpi", "no_token"), (b"Bearer \xff\xfe", "bad_token")]:
        response = web.get("/api/v1/account", headers={"Authorization": header})
        assert (*refusal(response), response.headers["www-authenticate"]) == (401, code, "Bearer")


def test_addresses_that_lead_nowhere(web, ada):
    for slug in ["nope", "a%00b", "%ED%A0%80", "x" * 200]:
        assert refusal(web.get(f"/api/v1/contests/{slug}")) == (404, "unknown_contest")
        assert refusal(web.get(f"/api/v1/contests/{slug}/leaderboard")) == (404, "unknown_contest")
        assert refusal(upload(web, ada, slug=slug)) == (404, "unknown_contest")
    for number in [0, -1, 2**31, 2**63 - 1, 2**63, 10**100]:
        assert refusal(web.get(f"/api/v1/submissions/{number}", headers=ada)) == (404, "unknown_submission")
    for path in ["submissions/abc", "submissions/%00", "submissions/" + "9" * 5000, "nothing"]:
        assert refusal(web.get(f"/api/v1/{path}", headers=ada)) == (404, "not_found")
    assert refusal(web.delete("/api/v1/contests/test")) == (405, "method_not_allowed")


@on_sqlite
def test_health_follows_the_database(web, settings, tmp_path):
    assert (web.get("/healthz").status_code, web.head("/healthz").status_code) == (200, 200)
    gone = settings.model_copy(update={"database_url": f"sqlite:///{tmp_path}/no/such.db"})
    with TestClient(create_app(gone), cookies={"tenguess_session": "x"}) as down:
        assert refusal(down.get("/healthz")) == (503, "database_unavailable")
        page = down.get("/")
        assert (page.status_code, "cannot use its database" in page.text) == (503, True)


@on_sqlite
def test_a_fault_of_ours_shows_no_traceback(settings, database):
    app = create_app(settings)
    app.get("/api/v1/fault")(lambda: {}["a private detail"])
    with TestClient(app, raise_server_exceptions=False) as client:
        response = client.get("/api/v1/fault")
    assert refusal(response) == (500, "internal_error")
    assert "private" not in response.text


@on_sqlite
def test_openapi_and_the_manual_have_the_same_routes(web):
    schema = web.get("/openapi.json").json()
    routes = {f"{method.upper()} {path}" for path, methods in schema["paths"].items() for method in methods}
    assert routes == set(re.findall(r"^\| `((?:GET|POST|PUT|DELETE) \S+)` \|", DOCS, re.MULTILINE))
    assert "HTTPValidationError" not in schema["components"]["schemas"]
    assert web.get("/docs").status_code == 404
