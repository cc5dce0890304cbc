"""Trying a bot out on the practice set, or on its author's own list and secret. It uses no quota and is not ranked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.self_service import lock_account
from judge.contests import access
from judge.contests.access.submissions import own_trial
from judge.contests.games import require_game
from judge.contests.languages import require_accepted
from judge.contests.participants.membership import disqualification, entrant_of
from judge.contests.submissions.cases import case_result
from judge.contests.submissions.details import describe_progress, summarise
from judge.contests.submissions.enqueue import Upload, check_upload, enqueue, entry_limits
from judge.errors import BadInput
from judge.games import PRACTICE_KEY, Case, CaseSet, Game, Rules, make_cases
from judge.games.adversary import as_played
from judge.games.chosen_secret import read_chosen, rules_for_secret, with_secret
from judge.games.rules import MASTER
from judge.games.settings import GivenList, configure, require_takes_list, switches
from judge.games.wordlists import is_case, read_case
from judge.queue import Queue
from judge.scheduling.results import latest_evaluation, read_outcomes
from judge.scheduling.workers import wake_workers
from judge.schemas.refusals import NotFound, TooMany
from judge.schemas.trials import TrialInfo
from judge.store.database import Database
from judge.store.models import Contest, Submission, Trial, User

RATES = ((10, timedelta(minutes=1), "a minute"), (120, timedelta(hours=1), "an hour"))
"""For one user, over all contests. No span may be longer than `sweep.TRIALS_KEPT`."""
MOST_PENDING = 3
MAX_LIST_BYTES = 256 * 1024


@dataclass(frozen=True)
class OwnCase:
    """As it was typed. Either may be a whole test case. With both blank, the practice set is played."""

    words: str = ""
    secret: str = ""


def try_out(
    database: Database, queue: Queue, user: User, slug: str, upload: Upload, own: OwnCase, received: datetime
) -> int:
    """The id of the trial, which is committed and queued. It can be had after the deadline too."""
    with database.read() as session:
        contest = access.visible_contest(session, user, slug)
        access.require_task(user, contest)
        if refusal := disqualification(entrant_of(session, contest, user)):
            raise refusal
        _require_within_limits(session, user, received)
    checked = check_upload(contest, upload, entry_limits(contest))
    submission = checked.submission(received)
    trial = _draft(contest, own, submission)
    with database.write() as session:
        access.require_not_archived(access.find_contest(session, slug, "shared"))
        # Locks the account, or concurrent requests would each pass the limits.
        lock_account(session, user)
        _require_within_limits(session, user, received)
        require_accepted(session, contest, submission.language)
        submission.user_id = user.id
        session.add(trial)
        enqueue(session, submission, checked)
    wake_workers(database, queue)
    return submission.id


def _require_within_limits(session: Session, user: User, now: datetime) -> None:
    own = select(Submission.created_at, Submission.status).join(Trial).where(Submission.user_id == user.id)
    rows = session.execute(own.order_by(Submission.created_at)).all()
    for most, span, name in reversed(RATES):
        if len(rows) >= most and (free_at := rows[-most].created_at + span) > now:
            wait = int((free_at - now).total_seconds()) + 1
            raise TooMany("too_many_trials", f"You can try {most} bots {name}. Try again in {wait:,} s.", free_at)
    if sum(not row.status.is_settled for row in rows) >= MOST_PENDING:
        raise TooMany("too_many_trials", f"You have {MOST_PENDING} tries waiting. Try again when one is played.", None)


def _draft(contest: Contest, own: OwnCase, submission: Submission) -> Trial:
    game, rules, sizes = require_game(contest), contest.rules, contest.sizes
    pasted = game.lists_secrets and is_case(own.secret)
    words, secret = (own.secret, "") if pasted else (own.words, read_chosen(game, own.secret))
    list_name = "the contest's list"
    if words.strip():
        try:
            rules, notes, own_secret = _own_rules(game, rules, words)
        except BadInput as error:
            raise BadInput(error.code, error.message, "secret" if pasted else "words") from None
        if secret and own_secret not in ("", secret):
            message = f"Your test case has the secret {own_secret!r}, so leave the other secret out."
            raise BadInput("bad_secret", message, "secret")
        secret, list_name, submission.notes = secret or own_secret, "your list", [*submission.notes, *notes]
    if secret:
        rules, sizes = rules_for_secret(game, rules, PRACTICE_KEY, secret, list_name), replace(sizes, practice=1)
    return Trial(
        submission=submission,
        contest_id=contest.id,
        secret=secret or None,
        rules=rules,
        limits=contest.limits,
        sizes=sizes,
        isolated=contest.isolated,
        luck_adjusted=contest.luck_adjusted and not secret,
    )


def _own_rules(game: Game, contest_rules: Rules, text: str) -> tuple[Rules, tuple[str, ...], str]:
    """For a list or a LeetCode test case, with the notes on it and the test case's secret."""
    require_takes_list(game, "words")
    data, secret, limit = text.encode(errors="replace"), "", None
    if len(data) > MAX_LIST_BYTES:
        raise BadInput("bad_words", f"Your list is larger than the limit of {MAX_LIST_BYTES // 1024} KiB.")
    given = GivenList(data, "Your list")
    if is_case(text):
        secret, listed, limit, _ = read_case(data, "Your test case", game, game.rules)
        given = GivenList(listed, "Your test case")
    limit = limit or contest_rules.limit
    penalty = contest_rules.penalty if contest_rules.penalty >= limit else limit + 1
    settings: dict[str, int | str] = {"limit": limit, "penalty": penalty, **switches(game, contest_rules)}
    settings |= {MASTER.name: MASTER.text(contest_rules)} if contest_rules.has_adversary else {}
    rules, notes = configure(game, settings, {"words": given})
    if limit != contest_rules.limit:
        notes += (f"Your test case has a limit of {limit}, and the contest one of {contest_rules.limit}.",)
    if "guesses" in game.own_lists and (lists := game.shared_lists(contest_rules)):
        with suppress(BadInput):  # They cannot go with words of another length.
            game.check(kept := replace(rules, guesses=lists.allowed))
            rules = kept
    return rules, notes, secret


def trial_in(session: Session, user: User, slug: str, trial_id: int) -> Trial:
    trial = own_trial(session, user, trial_id)
    if trial.contest.slug != slug:
        raise NotFound("unknown_trial", "That try was made in another contest.")
    return trial


def trial_cases(trial: Trial, indexes: Sequence[int]) -> list[Case]:
    game = require_game(trial.contest)
    return with_secret(game, make_cases(game, trial.rules, PRACTICE_KEY, CaseSet.PRACTICE, indexes), trial.secret)


def describe_trial(session: Session, trial: Trial) -> TrialInfo:
    submission = trial.submission
    evaluation = latest_evaluation(session, submission, CaseSet.PRACTICE)
    outcomes = read_outcomes(session, evaluation) if evaluation else []
    game, cases = require_game(trial.contest), trial_cases(trial, range(len(outcomes)))
    return TrialInfo(
        id=submission.id,
        contest=trial.contest.slug,
        language=submission.language,
        style=submission.style,
        own_case=trial.secret is not None or trial.rules != trial.contest.rules,
        submitted_at=submission.created_at,
        status=submission.status.value,
        message=submission.message or "",
        notes=submission.notes,
        progress=describe_progress(session, submission, len(outcomes), trial.sizes.practice),
        summary=summarise(evaluation, trial.contest),
        cases=[
            case_result(index, as_played(game, trial.rules, case, outcome), outcome, logs=True)
            for index, (case, outcome) in enumerate(zip(cases, outcomes, strict=True))
        ],
    )
