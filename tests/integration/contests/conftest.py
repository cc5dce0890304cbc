"""A contest that is driven through the functions of `judge.contests`, with no HTTP."""

from contextlib import contextmanager
from datetime import timedelta

import pytest

from judge.accounts.users import add_user, find_user
from judge.contests import access
from judge.contests.judging.advance import advance_contests
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.contests.participants.membership import enrol
from judge.errors import BadInput
from judge.store.models import Role, utc_now
from tests.support.playing import play_all, solved
from tests.support.rows import add_contest, add_submission

ROLES = {"root": Role.ADMIN, "olga": Role.ORGANISER, "otto": Role.ORGANISER}


class Scene:
    """`olga` runs the contest, `otto` is another organiser and `root` an admin. Other names are entrants."""

    def __init__(self, database):
        self.database = database
        self.id = add_contest(database, organiser_id=self.user("olga").id)

    def user(self, name):
        with self.database.write() as session:
            return name and (find_user(session, name) or add_user(session, name, role=ROLES.get(name, Role.ENTRANT)))

    @contextmanager
    def acting(self, name):
        """A write session, the user, and the contest under its exclusive lock."""
        self.user(name)
        with self.database.write() as session:
            yield session, name and find_user(session, name), access.find_contest(session, "test", "exclusive")

    def call(self, function, name, *arguments):
        with self.acting(name) as context:
            return function(*context, *arguments)

    def refusal(self, function, name, *arguments):
        with pytest.raises(BadInput) as caught:
            self.call(function, name, *arguments)
        return caught.value.code

    def set(self, **columns):
        with self.acting(None) as (_, _, contest):
            for name, value in columns.items():
                setattr(contest, name, value)

    def enter(self, name):
        """The entrant's id."""
        with self.acting(name) as (session, user, contest):
            return enrol(session, contest, user).entrant.id

    def queued(self, name):
        return add_submission(self.database, self.enter(name))

    def judged(self, name, cost=5):
        submission = self.queued(name)
        play_all(self.database, [solved(cost)])
        return submission

    def decide(self):
        self.set(ends_at=utc_now() - timedelta(microseconds=1))
        advance_contests(self.database, 0)
        play_all(self.database, [solved(5)])
        advance_contests(self.database, 0)

    def rows(self, *, live=False):
        with self.database.read() as session:
            contest = access.find_contest(session, "test")
            return leaderboard(session, View(contest) if live else View.public(contest)).rows

    def counted(self, *, live=False):
        return {row.name: row.submission for row in self.rows(live=live)}


@pytest.fixture
def scene(database):
    return Scene(database)
