"""A request that meets a failing database is retried near a deadline, and refused at other times."""

import pytest
from sqlalchemy.exc import OperationalError

from judge.store.database import Database
from tests.support.cup import soon
from tests.support.forms import be, form_of

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


def fail_once(monkeypatch):
    write = Database.write

    def locked(database):
        monkeypatch.setattr(Database, "write", write)
        raise OperationalError("BEGIN IMMEDIATE", None, Exception("database is locked"))

    monkeypatch.setattr(Database, "write", locked)


@pytest.mark.parametrize(("seconds", "status"), [(50, 200), (3600, 503)])
def test_a_pin_and_a_move_of_the_deadline(cup, monkeypatch, seconds, status):
    number = cup.judged("ada")
    cup.edit(ends_at=soon(seconds=seconds))
    fail_once(monkeypatch)
    assert cup.send("PUT", "/entry/pin", "ada", submission=number).status_code == status
    fail_once(monkeypatch)
    assert cup.send("PUT", "/deadline", ends_at=soon(days=1)).status_code == status


def test_a_form(cup, web, database, monkeypatch):
    page = f"/submissions/{cup.judged('ada')}"
    cup.edit(ends_at=soon(seconds=50))
    be(web, database, "ada")
    form = form_of(web.get(page), f"{page}/pin")
    fail_once(monkeypatch)
    assert form.send(web).status_code == 303
    assert cup.get("/entry", "ada")["pinned"]
