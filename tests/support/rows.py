"""Contests and submissions put straight into a database."""

from unittest.mock import patch

from sqlalchemy import select

from judge.accounts.users import find_user
from judge.contests.config import creation
from judge.contests.config.spec import draft_contest
from judge.games import Sizes, get_game
from judge.scheduling.enqueue import start_judging
from judge.schemas.specs import NewContest
from judge.store.models import Batch, Contest, Entrant, Evaluation, Member, Submission, User

KEY = bytes(range(32))
SMALL = Sizes(practice=2, provisional=10, final=8, batch=4, final_batch=8)

FIRST_FIT = b"""\
class Solution:
    def findSecretWord(self, words: List[str], master: 'Master') -> None:
        while words:
            guess = words[0]
            matches = master.guess(guess)
            if matches == 6:
                return
            words = [word for word in words if sum(a == b for a, b in zip(word, guess)) == matches]
"""


def first_fit_moves(case):
    """The moves that FIRST_FIT must make, worked out without the referee."""
    words, moves = case.lists.words, []
    while len(moves) < 10 and (case.secret, 6) not in moves:
        guess = words[0]
        moves.append((guess, sum(map(str.__eq__, guess, case.secret))))
        words = [word for word in words if sum(map(str.__eq__, word, guess)) == moves[-1][1]]
    return moves


def add_contest(database, slug="test", **fields):
    game = get_game("guess-the-word")
    defaults = {"game_version": game.version, "key": KEY, "rules": game.rules, "limits": game.limits, "sizes": SMALL}
    with database.write() as session:
        contest = Contest(slug=slug, title=slug, game=game.name, **defaults | fields)
        session.add(contest)
    return contest.id


def open_contest(database, organiser=None, **fields):
    """Without baselines, which cost the worker more than all that most tests submit."""
    with patch.object(creation, "enter_baselines"), database.write() as session:
        owner = organiser and find_user(session, organiser.name)
        return creation.create_contest(session, draft_contest(NewContest(**fields)), owner).slug


def add_entrant(database, contest_id, name, *, baseline=False):
    who = {"baseline": name} if baseline else {"user": User(name=name, display_name=name)}
    with database.write() as session:
        entrant = Entrant(contest_id=contest_id, **who)
        session.add(entrant if baseline else Member(contest_id=contest_id, entrant=entrant, **who))
    return entrant.id


def add_submission(database, entrant_id, source=FIRST_FIT, language="python"):
    """Queue a submission, and wake nobody."""
    with database.write() as session:
        submission = Submission(
            entrant_id=entrant_id, source=source, filename="bot.py", language=language, style="function"
        )
        start_judging(session, submission)
    return submission.id


def get_submission(database, submission_id):
    with database.read() as session:
        return session.get_one(Submission, submission_id)


def get_batches(database, submission_id):
    with database.read() as session:
        batches = select(Batch).join(Evaluation).where(Evaluation.submission_id == submission_id)
        return session.scalars(batches.order_by(Batch.id)).all()
