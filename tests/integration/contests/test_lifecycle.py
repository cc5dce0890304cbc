from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from io import BytesIO

from sqlalchemy import select

from judge.accounts.users import add_user
from judge.contests.access import visible_contests
from judge.contests.config.creation import WORST_CASE, open_default_contests
from judge.contests.state import state_at
from judge.contests.submissions.enqueue import Upload
from judge.contests.submissions.uploads import submit
from judge.games import all_games, get_game
from judge.queue import Queue
from judge.store.models import Contest, Entrant, Status, Submission, utc_now
from tests.support.rows import FIRST_FIT, add_contest


def test_default_contests_open_once_however_many_processes_start(database):
    def start(_):
        with database.write() as session:
            open_default_contests(session)

    with ThreadPoolExecutor() as pool:
        list(pool.map(start, range(3)))
    start(None)
    with database.read() as session:
        opened = [(each.slug, each.ends_at, len(each.key)) for each in visible_contests(session, None)]
        queued = session.execute(select(Entrant.baseline, Submission.status).join(Submission).order_by(Submission.id))
        games = [game for game in all_games() if game.opens_contest]
        assert opened == [(slug, None, 32) for slug in (*(game.name for game in games), WORST_CASE.slug)]
        honest = [baseline for game in games for baseline in game.baselines if not baseline.for_adversary]
        assert queued.all() == [(each.name, Status.QUEUED) for each in (*honest, *get_game(WORST_CASE.game).baselines)]


def test_a_contest_is_open_from_its_start_until_just_before_its_end():
    start, end, tick = datetime(2030, 1, 1, tzinfo=UTC), datetime(2030, 2, 1, tzinfo=UTC), timedelta(microseconds=1)
    states = [state_at(Contest(starts_at=start, ends_at=end), time) for time in (start - tick, start, end - tick, end)]
    assert states == ["upcoming", "open", "open", "judging"]


def test_first_uploads_at_once_make_one_entrant(database, settings):
    add_contest(database)
    with database.write() as session:
        user = add_user(session, "ada")
    upload = Upload(BytesIO(FIRST_FIT), "bot.py")
    with closing(Queue(settings)) as queue, ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(lambda _: submit(database, queue, user, "test", upload, utc_now()), range(6)))
    with database.read() as session:
        assert len(session.scalars(select(Entrant)).all()) == 1
        assert set(session.scalars(select(Submission.id))) == ids
    assert len(ids) == 6
