"""Announcements, and questions with their answers."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session, joinedload

from judge.accounts.audit import record
from judge.accounts.self_service import lock_account
from judge.contests import access
from judge.contests.participants.identities import Directory
from judge.schemas.entries import AnnouncementInfo, NewAnswer, QuestionInfo
from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import NotFound, TooMany
from judge.store.models import Announcement, Contest, Question, User, utc_now

MAX_UNANSWERED = 10
PAGE_SIZE = 100

# Built once: most pages of a contest ask it, and building it takes longer than running it.
_LATEST = (
    select(Announcement)
    .where(Announcement.contest_id == bindparam("contest"))
    .order_by(Announcement.id.desc())
    .limit(1)
)


def post_announcement(session: Session, contest: Contest, text: str) -> AnnouncementInfo:
    announcement = Announcement(contest_id=contest.id, text=text)
    session.add(announcement)
    session.flush()
    return AnnouncementInfo.model_validate(announcement, from_attributes=True)


def announce(session: Session, actor: User, contest: Contest, text: str) -> AnnouncementInfo:
    record(session, actor, contest, "announced", text)
    return post_announcement(session, contest, text)


def announcements(session: Session, contest: Contest, before: int | None = None) -> list[AnnouncementInfo]:
    query = select(Announcement).where(Announcement.contest_id == contest.id, Announcement.id < (before or MAX_ID))
    found = session.scalars(query.order_by(Announcement.id.desc()).limit(PAGE_SIZE))
    return [AnnouncementInfo.model_validate(announcement, from_attributes=True) for announcement in found]


def latest_announcement(session: Session, contest: Contest) -> Announcement | None:
    return session.scalar(_LATEST, {"contest": contest.id})


def ask(session: Session, user: User, contest: Contest, text: str) -> QuestionInfo:
    access.require_not_archived(access.find_contest(session, contest.slug, "shared"))
    asker = lock_account(session, user)
    own = select(func.count()).where(Question.contest_id == contest.id, Question.user_id == user.id)
    if session.execute(own.where(Question.answer.is_(None))).scalar_one() >= MAX_UNANSWERED:
        message = f"You have {MAX_UNANSWERED} questions waiting. You can ask again when one has been answered."
        raise TooMany("too_many_questions", message, None)
    question = Question(contest_id=contest.id, user=asker, text=text)
    session.add(question)
    session.flush()
    return _describe(Directory(session, contest.id), question, user, contest)


def find_question(session: Session, contest: Contest, question_id: int) -> Question:
    question = session.get(Question, question_id) if 0 < question_id <= MAX_ID else None
    if question is None or question.contest_id != contest.id:
        raise NotFound("unknown_question", "This contest has no question with that id.")
    return question


def answer(session: Session, actor: User, contest: Contest, question_id: int, given: NewAnswer) -> QuestionInfo:
    question = find_question(session, contest, question_id)
    question.answer, question.public, question.answered_at = given.text, given.public, utc_now()
    audience = "to all" if given.public else "privately"
    record(session, actor, contest, "answered", f"Question {question.id}, {audience}.", question.user)
    return _describe(Directory(session, contest.id), question, actor, contest)


def questions(
    session: Session, viewer: access.Viewer, contest: Contest, before: int | None = None
) -> list[QuestionInfo]:
    query = select(Question).where(Question.contest_id == contest.id, access.visible_questions(viewer, contest))
    query = query.where(Question.id < (before or MAX_ID)).options(joinedload(Question.user))
    found = session.scalars(query.order_by(Question.id.desc()).limit(PAGE_SIZE))
    directory = Directory(session, contest.id)
    return [_describe(directory, question, viewer, contest) for question in found]


def _describe(directory: Directory, question: Question, viewer: access.Viewer, contest: Contest) -> QuestionInfo:
    return QuestionInfo(
        id=question.id,
        text=question.text,
        asker=question.user.display_name if access.sees_asker(viewer, contest, question) else None,
        asked_by=directory.user(question.user) if access.runs(viewer, contest) else None,
        created_at=question.created_at,
        answer=question.answer,
        answered_at=question.answered_at,
        public=question.public,
    )
