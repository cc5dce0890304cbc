"""Fills an empty site with contests in every state, to look at its pages:

    python -m tests.support.demo FOLDER && tenguess up --data FOLDER

Every account has the password `correct horse`. `admin` and `teacher` run things, and `greedy-owl` takes part in all.
The moves are true to the rules, but come from strategies in this process and not from the stored sources.
"""

import random
import sys
from collections import Counter
from contextlib import closing
from datetime import timedelta
from io import BytesIO

from sqlalchemy import update

from judge.accounts.users import add_user
from judge.contests import access, messages
from judge.contests.config.creation import create_contest
from judge.contests.config.spec import draft_contest
from judge.contests.judging.advance import advance_contests
from judge.contests.participants import membership, teams
from judge.contests.submissions.enqueue import Upload, check_upload
from judge.games import get_game, make_cases
from judge.games.starters import starter
from judge.outcomes import Move, Outcome, Verdict
from judge.scheduling.completion import prepare_result, store_result
from judge.scheduling.enqueue import start_judging
from judge.scheduling.leases import lease_next
from judge.schemas.entries import NewAnswer
from judge.schemas.specs import NewContest
from judge.settings import Settings
from judge.store.database import Database
from judge.store.migrate import migrate
from judge.store.models import Contest, Role, Submission, utc_now
from submissions.intake.entry import EntryLimits
from submissions.languages import get_language
from tests.support.playing import prepared
from tests.support.trusted import with_luck

PASSWORD = "correct horse"
HANDLES = ["greedy-owl", "entropy-fan", "tiny-minimax", "lookahead2", "bitmask", "zero-count", "first-fit", "coin-flip"]
LANGUAGES = ["python", "cpp", "java", "python", "javascript"]
STATEMENT = """\
Find the word in as few guesses as you can. **The final is played on fresh cases**, so do not tune to the board.

## Prizes

1. The best score
2. The shortest bot that beats `random`
"""


def play(game, rules, case, skill):
    """At a skill of 0 it wastes many moves. From 1 on it wastes none, and weighs more and more guesses."""
    draws, moves, cost = random.Random(case.seed + int(skill * 1000)), [], 0
    fitting = [type(case)(case.lists, word, case.clue, 0) for word in case.lists.words if game.clue(word) == case.clue]
    while cost < rules.limit:
        fresh = sorted({sign for each in fitting for sign in each.secret} - {move.guess for move in moves})
        sound = [each.secret for each in fitting] if case.secret in case.lists.legal else fresh

        def spread(guess, fitting=fitting):
            return sum(n * n for n in Counter(game.answer(each, moves, guess).reply for each in fitting[:40]).values())

        weighed = draws.sample(sound, min(len(sound), max(1, int(skill))))
        guess = min(weighed, key=spread) if weighed[1:] else weighed[0]
        if draws.random() < (1 - skill) / 2:
            guess = draws.choice(case.lists.allowed)
        answer = game.answer(case, moves, guess)
        fitting = [each for each in fitting if game.answer(each, moves, guess).reply == answer.reply]
        moves.append(Move(guess, answer.reply))
        cost += answer.cost
        if answer.hit:
            return Outcome(Verdict.SOLVED, cost, tuple(moves))
    return Outcome(Verdict.OUT_OF_GUESSES, rules.penalty, tuple(moves))


def play_waiting(database, skills):
    while True:
        with database.write() as session:
            if (job := lease_next(session, "demo", LANGUAGES, 60)) is None:
                return
            game, skill = get_game(job.game), skills.setdefault(job.lease.submission_id, 1 + len(skills) % 4)
            cases = list(make_cases(game, job.rules, job.key, job.case_set, job.indexes))
            outcomes = [play(game, job.rules, case, skill) for case in cases]
            if job.luck_adjusted:
                outcomes = with_luck(game, job.rules, cases, outcomes)
            prepared(session, job)
            played = prepare_result(job, outcomes, len(outcomes) * skill / 900, job.language)
            store_result(session, job.lease, played)


def open_contest(database, organiser, entrants, skills, tries=1, **fields):
    now, draws = utc_now(), random.Random(fields["slug"])
    with database.write() as session:
        contest = create_contest(session, draft_contest(NewContest(**fields)), organiser)
        contest.created_at = now - timedelta(days=6)
        session.execute(update(Submission).where(Submission.user_id.is_(None)).values(created_at=contest.created_at))
        for place, user in enumerate(entrants):
            entrant = membership.enrol(session, contest, user).entrant
            path = starter(get_game(contest.game), get_language(LANGUAGES[place % len(LANGUAGES)]))
            for attempt in range(1, tries + 1):
                sent = now - timedelta(days=5 * (tries - attempt + draws.random()) / tries, hours=3)
                submission = check_upload(
                    contest, Upload(BytesIO(path.read_bytes()), f"bot{path.suffix}"), EntryLimits()
                ).submission(sent)
                submission.entrant, submission.user_id = entrant, user.id
                start_judging(session, submission)
                skills[submission.id] = 7 * 0.62**place * (attempt / tries) ** 3
    play_waiting(database, skills)


def fill(database, cases=300):
    with database.write() as session:
        admin = add_user(session, "admin", role=Role.ADMIN, password=PASSWORD)
        teacher = add_user(session, "teacher", role=Role.ORGANISER)
        users = [add_user(session, name) for name in HANDLES]
        for user in (teacher, *users):
            user.password_hash = admin.password_hash
    now, day, skills = utc_now(), timedelta(days=1), {}
    words = {"game": "guess-the-word", "provisional_games": cases, "final_games": 2 * cases, "statement": STATEMENT}
    few = {"provisional_games": cases // 15, "practice_games": 6}
    open_contest(database, None, users, skills, 3, slug="guess-the-word", title="Guess the Word", **words)
    for name in ("hangman", "wordle", "mastermind"):
        open_contest(database, None, users[:3], skills, slug=name, title=get_game(name).title, game=name, **few)
    open_contest(database, teacher, users[:6], skills, slug="autumn", title="Autumn Cup", open_sources=True, **words)
    frozen = {"freeze_at": now - day, "ends_at": now + day}
    open_contest(database, teacher, users[:4], skills, 2, slug="winter", title="Winter Open", **frozen, **words | few)
    private = {"access": "invitation", "team_size": 3, "ends_at": now + 9 * day}
    open_contest(database, teacher, users[:3], skills, slug="club", title="Coding Club", **private, **words | few)
    later = {"starts_at": now + 20 * day, "ends_at": now + 30 * day}
    open_contest(database, teacher, [], skills, slug="spring", title="Spring Cup", **later, **words | few)
    with database.write() as session:
        session.execute(update(Contest).where(Contest.slug == "autumn").values(ends_at=now - timedelta(hours=2)))
        club = access.find_contest(session, "club")
        teams.name_team(session, users[0], club, "Night Owls")
        messages.announce(session, teacher, club, "You may use **numpy**. The deadline stays as it is.")
        asked = messages.ask(session, users[1], club, "Does a repeated guess count?")
        messages.answer(session, teacher, club, asked.id, NewAnswer(text="Yes, it uses up a guess.", public=True))
        messages.ask(session, users[0], club, "May a team change its name?")
    for _ in range(2):
        advance_contests(database, 0)
        play_waiting(database, skills)


if __name__ == "__main__":
    with closing(Database(Settings(data=sys.argv[1], database_url=None))) as database:
        migrate(database)
        fill(database)
