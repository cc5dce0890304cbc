from contextlib import closing

import pytest
from sqlalchemy import select, text

from judge.contests.grading.similarity.comparison import outdated_contests
from judge.games import get_game
from judge.queue import Queue
from judge.store.models import SimilarPair
from tests.benchmarks.crowds import add_crowd
from tests.support.rows import add_contest
from workers.sweeper import Sweeper


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_sweeper_compares_stored_entries_and_a_broken_contest_holds_up_no_other(settings, database, monkeypatch):
    """These entries have no prepared program and no fingerprint: the source is enough."""
    monkeypatch.setattr("workers.sweeper.REST", 0)
    sound, broken = (add_contest(database, slug) for slug in ("sound", "broken"))
    add_crowd(database, sound, 1, lambda _: get_game("guess-the-word").baselines[-1].read())
    with database.write() as session:
        session.execute(text("UPDATE contests SET rules = '[]' WHERE slug = 'broken'"))
    with closing(Queue(settings)) as queue:
        Sweeper(settings, database, queue).compare_entries()
    assert outdated_contests(database) == [broken]
    with database.read() as session:
        assert session.execute(select(SimilarPair.built_in, SimilarPair.similarity)).all() == [("information", 1)]
