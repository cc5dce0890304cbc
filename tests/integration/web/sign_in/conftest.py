import re
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
from argon2 import PasswordHasher
from sqlalchemy import select

from judge.accounts import users
from judge.settings import Settings
from judge.store.models import Base, Role
from tests.support.cup import Cup
from tests.support.forms import form_of
from tests.support.rows import open_contest


class School:
    """The site in this process, with contests by invitation that each belong to the organiser of the same name."""

    url = "https://judge.example"

    def __init__(self, app, web, database):
        self.app, self.web, self.database, self._cups = app, web, database, {}

    def configure(self, **values):
        backend = self.app.state.backend
        settings = Settings(**backend.settings.model_dump() | {"public_url": self.url} | values)
        self.app.state.backend = replace(backend, settings=settings)

    def course(self, name, **fields):
        if name not in self._cups:
            cup = self._cups[name] = Cup(self.web, self.database, name)
            cup.user(name, Role.ORGANISER)
            small = {"practice_games": 2, "provisional_games": 4, "game": "guess-the-word", "access": "invitation"}
            open_contest(
                self.database, SimpleNamespace(name=name), slug=name, **{"title": name.title()} | small | fields
            )
        return self._cups[name]

    def roster(self, name, *rows, header="name,id,email"):
        file = {"file": ("class.csv", "\n".join([header, *rows]).encode())}
        return self.course(name).do("POST", "/roster", name, files=file)["members"]

    def people(self, name):
        entrants = self.course(name).get("/entrants", name)["entrants"]
        return [member["username"] for entrant in entrants for member in entrant["members"]]

    def follow(self, url):
        """Opens a URL of the site's public name."""
        assert url.startswith(f"{self.url}/")
        return self.web.get(urlsplit(url)._replace(scheme="", netloc="").geturl())

    def send(self, page, action=None, **typed):
        return form_of(self.web.get(page), action or page).send(self.web, **typed)

    def log_in(self, name, password):
        self.web.cookies.clear()
        return self.send("/login", name=name, password=password).status_code == 303

    @property
    def me(self):
        found = re.search(r"You sign in as <strong><bdi>(.*?)<", self.web.get("/account").text)
        return found and found[1]

    @property
    def notice(self):
        return unquote(self.web.cookies.get("tenguess_notice", ""))

    def contents(self):
        with self.database.read() as session:
            tables = (table for table in Base.metadata.sorted_tables if table.name != "sent_forms")
            return {table.name: session.execute(select(table)).all() for table in tables}


@pytest.fixture
def backend():
    """The tests that move or lock rows name PostgreSQL."""
    return "sqlite"


@pytest.fixture
def school(app, web, database, monkeypatch):
    monkeypatch.setattr(users, "_hasher", PasswordHasher(1, 2048, 1))  # The real cost would be most of these tests'.
    return School(app, web, database)
