"""The editor's page and a submission's, as they are without scripts."""

import html
import re
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select, update

import judge.web
from judge.accounts.tokens import start_session
from judge.accounts.users import add_user
from judge.contests.submissions.editor import language_of
from judge.games import get_game
from judge.games.starters import all_starters, starter
from judge.outcomes import Move, Outcome, Verdict
from judge.store.models import Contest, Entrant, Quotas, Submission, utc_now
from judge.web.auth.sessions import SESSION_COOKIE, Visitor
from judge.web.views import sources
from submissions.languages import all_languages, get_language
from tests.support.playing import play_all, play_batch, reject_next, solved, statements
from tests.support.rows import FIRST_FIT, add_entrant, add_submission

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

GAME, PAGE, SOURCE = get_game("guess-the-word"), "/contests/test", FIRST_FIT.decode()
MARKUP = '</textarea><i x="y">'


def sign_in(web, database, name="ada"):
    with database.write() as session:
        web.cookies.set(SESSION_COOKIE, start_session(session, add_user(session, name)))


def post(web, path=PAGE, files=None, **fields):
    csrf = Visitor(None, web.cookies[SESSION_COOKIE]).csrf_token
    return web.post(path, data={"csrf": csrf, "language": "python", **fields}, files=files)


def submit(web, **fields):
    return post(web, **{"source": SOURCE} | fields).headers["location"]


def in_editor(response):
    return html.unescape(re.search(r'name="source"[^>]*>\n(.*?)</textarea>', response.text, re.DOTALL)[1])


def change(database, table, **values):
    with database.write() as session:
        session.execute(update(table).values(**values))


def test_a_refusal_hands_the_draft_back(web, database):
    sign_in(web, database)
    source = f"\nprint('{MARKUP}')\n"
    for path in (PAGE, f"{PAGE}/try"):
        refused = post(web, path, source=source.replace("\n", "\r\n"), style="function", secret=MARKUP)
        assert (refused.status_code, in_editor(refused)) == (422, source)
        assert '"function" selected' in refused.text
        assert "<i x" not in refused.text
    assert "The editor is empty" in post(web).text
    assert post(web, files={"file": ("big.py", bytes(2**20))}).status_code == 413
    change(database, Contest, ends_at=utc_now())
    late = post(web, files={"file": ("bot.py", FIRST_FIT)}, source="the starter")
    assert (late.status_code, in_editor(late)) == (409, SOURCE)
    web.cookies.set(SESSION_COOKIE, "ended")
    signed_out = post(web, source=source)
    assert (signed_out.status_code, in_editor(signed_out)) == (401, source)


def test_what_is_sent_and_in_which_language(web, database):
    sign_in(web, database)
    java = starter(GAME, get_language("java")).read_text()
    assert in_editor(web.get(f"{PAGE}?language=java")) == java
    saved = b"\xef\xbb\xbf" + java.replace("\n", "\r\n").encode()
    submit(web, files={"file": ("Solution.java", saved)})
    assert "This is Java and not Python" in web.get(submit(web, source=java)).text
    assert submit(web, form_key="one") == submit(web, form_key="one")
    edited = submit(web, form_key="one", source=SOURCE + "# edited")
    assert in_editor(web.get(f"{edited}/edit")) == web.get(f"{edited}/source").text == SOURCE + "# edited"
    with database.read() as session:
        sent = session.execute(select(Submission.language, Submission.source).order_by(Submission.id)).all()
    assert sent[:3] == [("java", saved), ("java", java.encode()), ("python", FIRST_FIT)]
    assert len(sent) == 4
    assert "C# is not offered" in post(web, files={"file": ("bot.cs", java)}).text


def test_every_language_is_recognised_coloured_and_has_a_mode(backend):
    modes = Path(judge.web.__file__).parent / "static/vendor/ace"
    for language in all_languages():
        assert (modes / f"mode-{language.editor_mode or language.id}.js").is_file()
        for path in all_starters(GAME, language).values():
            text = path.read_text()
            assert language_of(text, "", "python") is language_of(text, "", language.id) is language, path
            shown = sources.highlighted(text, language.id)
            assert "code-keyword" in shown
            assert html.unescape(re.sub("<[^>]*>", "", shown)) == text


def test_a_large_source_is_whole_but_not_all_coloured(backend):
    for text in ("if x: pass\n" * 12_000, "if " * 1_000 + "\n"):
        shown = sources.highlighted(text, "python")
        assert re.sub("<[^>]*>", "", shown) == text
        assert "code-" not in shown[-2_000:]
        assert shown.count('class="line"') <= sources.MOST_NUMBERED


def test_errors_link_to_the_bots_lines_only(backend):
    log = 'File "bot.py", line 7\nFile "random.py", line 9\nbot.cpp:4:2: <b> (bot.java:3) Line 12 failed, robot.py:5'
    assert re.findall(r'href="#L(\d+)"', sources.link_lines(log)) == ["7", "4", "3", "12"]
    assert "<b>" not in sources.link_lines(log)


def test_a_try_without_scripts_keeps_the_draft(web, database):
    sign_in(web, database)
    address = submit(web, path=f"{PAGE}/try", secret="abc", words="abd abc")
    assert 'http-equiv="refresh"' in web.get(address).text
    play_all(database, [], [Outcome(Verdict.CRASHED, 20, (Move(MARKUP, -1),), MARKUP, MARKUP)])
    done = web.get(address)
    assert in_editor(done) == SOURCE
    assert all(text in done.text for text in ("Solved 0 of 1", "abd abc", "&lt;i x"))
    assert not any(text in done.text for text in ("<i x", 'http-equiv="refresh"'))
    sign_in(web, database, "bob")
    assert web.get(address).status_code == 404


def test_a_submission_is_watched_until_it_is_done(web, database):
    sign_in(web, database)
    rejected, address = submit(web, files={"file": (f"{MARKUP}.py", f"# {MARKUP}\n{SOURCE}")}), submit(web)
    waiting = web.get(address).text
    assert all(text in waiting for text in ("data-live", "No worker that runs Python", "Place 2 in the queue"))
    reject_next(database, MARKUP)
    assert "<i x" not in web.get(rejected).text
    play_batch(database, [], [solved(2), Outcome(Verdict.CRASHED, 20, (), "ZeroDivisionError", "a log")])
    assert "Played 2 of 12 cases" in web.get(address).text
    play_all(database, [solved(4), Outcome(Verdict.GAVE_UP, 20, (Move("HUSH", -1),), "HUSH", "HUSH")])
    done = web.get(address).text
    for shown in ["12.000", "50%", Verdict.GAVE_UP.help, "ZeroDivisionError", "a log", f"{address}/cases/practice/1"]:
        assert shown in done
    assert done.index("cost 20") < done.index("cost 2<")
    assert "HUSH" not in done
    assert "data-live" in done  # For the deadline and the final.

    sign_in(web, database, "bob")
    public = web.get(address).text
    assert "12.000" in public
    assert not any(text in public for text in ("findSecretWord", "a log", "bot.py", "/pin"))
    assert [web.get(path).status_code for path in (rejected, f"{address}/events", f"{address}/edit")] == [404, 404, 403]
    web.cookies.clear()
    assert web.get(rejected).headers["location"] == f"/login?next={rejected}"


def test_an_old_page_unpins_only_its_own_submission(web, database):
    sign_in(web, database)
    first, second = submit(web), submit(web)
    play_all(database, [solved(4)])
    post(web, f"{first}/pin")
    post(web, f"{second}/pin", undo="yes")
    assert ">Pinned<" in web.get(first).text
    post(web, f"{first}/pin", undo="yes")
    assert ">Counts<" in web.get(second).text


def test_the_page_says_why_one_cannot_submit(web, database):
    def shown():
        text = web.get(PAGE).text
        return text, "<button>Submit" in text, "data-try" in text

    sign_in(web, database)
    address = submit(web)
    play_all(database, [solved(4)])
    tomorrow = utc_now() + timedelta(days=1)
    for table, values, words, can_submit, can_try in [
        (Contest, {"quotas": Quotas(per_day=1)}, "You have used your quota", True, True),
        (Contest, {"starts_at": tomorrow}, "You can submit from", False, False),
        (Contest, {"starts_at": None, "ends_at": utc_now()}, "This contest is closed", False, True),
        (Contest, {"decided_at": utc_now()}, bytes(range(32)).hex(), False, True),
        (Entrant, {"disqualified": "Copied."}, "Copied.", False, False),
        (Contest, {"game": "gone"}, "no longer installed", False, False),
    ]:
        change(database, table, **values)
        text, *buttons = shown()
        assert (words in text, *buttons) == (True, can_submit, can_try), words
        assert web.get(address).status_code == web.get(f"{PAGE}/submissions").status_code == 200


def test_queries_do_not_grow_with_rows(web, database):
    sign_in(web, database)
    with database.read() as session:
        contest = session.scalar(select(Contest.id))
    counts = []
    for size in (1, 4):
        for number in range(size):
            address = submit(web)
            for baseline in (False, True):
                add_submission(
                    database, add_entrant(database, contest, f"{size}.{number}{baseline}", baseline=baseline)
                )
        trial = submit(web, path=f"{PAGE}/try")
        play_all(database, [solved(4), solved(size)])
        with statements(database) as seen:
            for path in (PAGE, address, f"{address}/edit", trial, f"{PAGE}/submissions"):
                assert web.get(path).status_code == 200
        counts.append(len(seen))
    assert counts[0] == counts[1]
