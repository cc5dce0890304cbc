"""All that the site holds about one user, as far as `access` lets them see it now, in a zip."""

from dataclasses import asdict
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from judge.accounts.administration import describe_account
from judge.accounts.identities import describe_methods
from judge.accounts.tokens import describe_tokens
from judge.contests.access.submissions import SubmissionAccess, owned_by, submission_access
from judge.contests.games import installed_game
from judge.contests.participants.membership import describe_entry
from judge.contests.submissions.cases import judged_evaluation, results
from judge.contests.submissions.details import summarise
from judge.contests.submissions.sources import add_source
from judge.games import CaseSet
from judge.scheduling.results import latest_evaluation, read_outcomes, round_evaluation, rounds_played
from judge.store.models import Contest, Entrant, Member, Question, SavedDraft, Submission, Trial, User
from judge.store.models.accounts import SentInvitation
from submissions.languages import extension_of

README = """\
account.json       Your names and role, how you sign in, and the labels of your API tokens.
drafts/            What you have in the editor, and its earlier drafts, by contest and time of the last edit.
memberships.json   The contests that you are in, with your team and what a roster says about you.
questions.json     What you asked, with the answers.
submissions/       A folder for each submission of yours or your team's: the source as it was sent, its totals, and the
                   cases that you may see. The hidden cases of a contest are added once it is final, and
                   those of a round once it has ended.
trials/            The same for the bots that you tried out, as long as the site keeps them.
"""


def write_own_data(session: Session, user: User, file: IO[bytes]) -> None:
    account = {**dict(describe_account(user)), "created_at": user.created_at, "tokens": describe_tokens(session, user)}
    account |= {"first_signed_in_at": user.first_signed_in_at, "sign_in": describe_methods(session, user)}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", README)
        _add(archive, "account.json", account)
        _add(archive, "memberships.json", _memberships(session, user))
        _add(archive, "questions.json", _questions(session, user))
        own = select(Submission.id).join(Entrant).where(owned_by(user))
        for number in session.scalars(own.order_by(Submission.id)).all():
            _add_submission(session, archive, submission_access(session, user, number))
        for trial in session.scalars(select(Trial).join(Trial.submission).where(Submission.user_id == user.id)).all():
            _add_trial(session, archive, trial)
        _add_drafts(session, archive, user)


def _memberships(session: Session, user: User) -> list[dict[str, object]]:
    own = select(Member, Contest).join(Contest).where(Member.user_id == user.id)
    return [
        {"contest": contest.slug, "title": contest.title, "roster_name": member.roster_name}
        | {"roster_id": member.roster_id, "section": member.section, "email": member.email}
        | {"invited_at": session.scalar(select(SentInvitation.sent_at).where(SentInvitation.member_id == member.id))}
        | dict(describe_entry(session, contest, user))
        for member, contest in session.execute(own.options(joinedload(Member.entrant)).order_by(Member.id)).all()
    ]


def _questions(session: Session, user: User) -> list[dict[str, object]]:
    said = Question.text, Question.created_at, Question.answer, Question.answered_at, Question.public
    own = select(Contest.slug.label("contest"), *said).join(Question).where(Question.user_id == user.id)
    return [row._asdict() for row in session.execute(own.order_by(Question.id))]


def _add_submission(session: Session, archive: ZipFile, allowed: SubmissionAccess) -> None:
    contest = allowed.submission.entrant.contest
    folder = f"submissions/{contest.slug}/{allowed.submission.id}"
    played = {name: judged_evaluation(session, allowed, name) for name in CaseSet if name in allowed.totals}
    totals = {name.value: summarise(evaluation, contest) for name, evaluation in played.items()}
    _add_source(session, archive, folder, allowed.submission, contest=contest.slug, **totals)
    for name, evaluation in played.items():
        if evaluation and name in allowed.moves and installed_game(contest):
            archive.writestr(
                f"{folder}/{name}.json", to_json(results(session, allowed, evaluation, range(evaluation.cases)))
            )
    for number in rounds_played(session, allowed.submission):
        past = submission_access(session, allowed.viewer, allowed.submission.id, number)
        if number < contest.round and (evaluation := round_evaluation(session, past.submission, number)):
            cases = results(session, past, evaluation, range(evaluation.cases)) if installed_game(contest) else []
            content = {"summary": summarise(evaluation, contest), "cases": cases}
            archive.writestr(f"{folder}/round-{number}.json", to_json(content))


def _add_trial(session: Session, archive: ZipFile, trial: Trial) -> None:
    folder = f"trials/{trial.submission_id}"
    _add_source(session, archive, folder, trial.submission, contest=trial.contest.slug, secret=trial.secret)
    if evaluation := latest_evaluation(session, trial.submission, CaseSet.PRACTICE):
        archive.writestr(f"{folder}/cases.json", to_json([asdict(each) for each in read_outcomes(session, evaluation)]))


def _add_drafts(session: Session, archive: ZipFile, user: User) -> None:
    own = select(Contest.slug, SavedDraft.id, SavedDraft.edited_at, SavedDraft.language, SavedDraft.source)
    own = own.join(Contest).where(SavedDraft.user_id == user.id).order_by(SavedDraft.id)
    for slug, number, edited_at, language, source in session.execute(own.execution_options(yield_per=50)):
        archive.writestr(f"drafts/{slug}/{edited_at:%Y%m%dT%H%M%SZ}-{number}{extension_of(language)}", source)


def _add_source(session: Session, archive: ZipFile, folder: str, submission: Submission, **more: object) -> None:
    add_source(session, archive, f"{folder}/source", submission)
    facts = "id", "filename", "entry", "language", "style", "created_at", "status", "message", "notes", "pinned"
    _add(archive, f"{folder}/submission.json", {name: getattr(submission, name) for name in facts} | more)


def _add(archive: ZipFile, name: str, value: object) -> None:
    archive.writestr(name, to_json(value, indent=2) + b"\n")
