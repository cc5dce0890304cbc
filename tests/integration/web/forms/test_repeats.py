"""What a repeated form gets while the first is under way, after a failure, and after its sender has left."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from judge.contests import messages
from judge.scheduling.sweep import delete_expired
from judge.store.models import SentForm, utc_now
from judge.web.forms.receipts import Receipt
from judge.web.ratelimit.rates import Rate
from tests.support.forms import alert, be, form_of

NEWS = "/contests/test/news"
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def question(web, database):
    be(web, database, "ada")
    form = form_of(web.get(NEWS), NEWS)
    form.values["text"] = "Why?"
    return form


def asked(cup):
    return [each["text"] for each in cup.get("/questions")["questions"]]


def stored(database):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(SentForm))


def change_stored(database, **values):
    with database.write() as session:
        session.execute(update(SentForm).values(**values))


def test_requests_that_claim_at_the_same_moment_act_once(web, cup, question, monkeypatch):
    together, claim = threading.Barrier(4), Receipt.claim
    monkeypatch.setattr(Receipt, "claim", lambda receipt: (together.wait(), claim(receipt))[1])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: question.send(web).status_code, range(4))) == [303] * 4
    assert asked(cup) == ["Why?"]


@on_sqlite
def test_other_text_or_a_new_page_is_a_new_form(web, cup, question):
    question.send(web)
    question.send(web, text="How?")
    form_of(web.get(NEWS), NEWS).send(web, text="Why?")
    assert asked(cup) == ["Why?", "How?", "Why?"]


@on_sqlite
def test_a_form_that_was_refused_or_failed_can_be_sent_again(web, cup, question, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(messages, "MAX_UNANSWERED", 0)
        assert question.send(web).status_code == 429
        patch.setattr(messages, "ask", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            question.send(web)
    assert question.send(web).status_code == 303
    assert asked(cup) == ["Why?"]


@on_sqlite
def test_a_form_whose_process_died_is_not_done_again(web, cup, database, question):
    question.send(web)
    change_stored(database, response=None, created_at=utc_now() - timedelta(minutes=2))
    status, message = alert(question.send(web))
    assert (status, asked(cup)) == (409, ["Why?"])
    assert "cannot tell whether that worked" in message


@on_sqlite
def test_a_secret_is_shown_again_only_in_the_session_that_made_it(web, database):
    be(web, database, "ada")
    form, cookies = form_of(web.get("/account"), "/account/tokens"), dict(web.cookies)
    token = re.search(r"tg_[\w-]+", form.send(web).text)[0]
    again = form.send(web).text
    assert token in again
    assert "nothing was done twice" in again
    with database.read() as session:
        assert token.encode() not in session.scalar(select(SentForm.response))
    be(web, database, "bob")
    assert form.send(web).status_code == 403
    web.cookies = cookies
    form_of(web.get("/"), "/logout").send(web)
    web.cookies = cookies
    assert form.send(web).headers["location"].startswith("/login")


@on_sqlite
def test_past_its_limit_a_user_is_served_and_nothing_more_is_stored(app, web, cup, database, question):
    app.state.backend.rates.add((Rate.USER_FORMS, 1), Rate.USER_FORMS.most)
    assert question.send(web).status_code == 303
    assert (asked(cup), stored(database)) == (["Why?"], 0)


def test_a_response_is_deleted_once_it_has_expired(web, database, question):
    question.send(web)
    delete_expired(database)
    assert stored(database) == 1
    change_stored(database, expires_at=utc_now() - timedelta(seconds=1))
    delete_expired(database)
    assert stored(database) == 0
