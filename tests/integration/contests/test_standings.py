from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.contests.submissions import details
from judge.outcomes import Outcome, Verdict
from judge.store.models import User
from tests.support.playing import play_all, play_batch, reject_next, solved, statements
from tests.support.rows import add_contest, add_entrant, add_submission


def judged(database, entrant, *outcomes):
    submission_id = add_submission(database, entrant)
    play_all(database, outcomes)
    return submission_id


def board(database):
    with database.read() as session:
        return leaderboard(session, View(access.find_contest(session, "test"))).rows


def test_ties_share_a_rank_with_the_earlier_first_and_baselines_take_none(database):
    contest = add_contest(database)
    names = ["amy", "zed", "cat", "minimax"]
    amy, zed, cat, namesake = (add_entrant(database, contest, name) for name in names)
    judged(database, zed, solved(4), solved(6))
    judged(database, amy, solved(5))
    judged(database, cat, solved(2), Outcome(Verdict.CRASHED, 20))
    judged(database, namesake, solved(7))
    judged(database, add_entrant(database, contest, "minimax", baseline=True), solved(3))
    judged(database, add_entrant(database, contest, "random", baseline=True), solved(6))
    judged(database, add_entrant(database, add_contest(database, "other"), "elsewhere"), solved(1))
    assert [(row.rank, row.name, row.baseline, row.cost, row.solved, row.games) for row in board(database)] == [
        (None, "minimax", True, 3, 10, 10),
        (1, "zed", False, 5, 10, 10),
        (1, "amy", False, 5, 10, 10),
        (None, "random", True, 6, 10, 10),
        (3, "minimax", False, 7, 10, 10),
        (4, "cat", False, 11, 5, 10),
    ]


def test_the_latest_judged_submission_counts_and_not_the_best(database):
    amy = add_entrant(database, add_contest(database), "amy")
    judged(database, amy, solved(2))
    latest = judged(database, amy, solved(9))
    add_submission(database, amy)
    reject_next(database, "SyntaxError")
    half_played = add_submission(database, amy)
    play_batch(database, [solved(1)])
    play_batch(database, [solved(1)])
    assert [(row.submission, row.cost) for row in board(database)] == [(latest, 9)]
    play_all(database, [solved(1)])
    assert [(row.submission, row.cost) for row in board(database)] == [(half_played, 1)]


def test_the_number_of_queries_does_not_grow_with_the_rows(database):
    contest = add_contest(database)
    amy = add_entrant(database, contest, "amy")
    first = judged(database, amy, solved(5))

    def queries():
        with database.read() as session, statements(database) as seen:
            user = session.get_one(User, 1)
            leaderboard(session, View(access.find_contest(session, "test")))
            details.own_submissions(session, user)
            details.describe_submission(session, submission_access(session, user, first))
        return len(seen)

    few = queries()
    for number in range(4):
        judged(database, amy, solved(5))
        judged(database, add_entrant(database, contest, f"entrant {number}"), solved(5))
    assert 0 < few == queries()
