"""A contest's announcements, and questions to its organiser."""

from collections.abc import Sequence
from functools import partial

from fastapi import APIRouter, Request, Response
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.contests import access, messages
from judge.errors import BadInput
from judge.schemas.entries import AnnouncementInfo, NewText, QuestionInfo
from judge.schemas.fields import MAX_MESSAGE
from judge.store.models import Question
from judge.web import live
from judge.web.api.common import Before
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text, checked
from judge.web.rendering import page, see_other
from judge.web.views.layout import contest_frame, frame_seen

LOOK_SECONDS = 3

router = APIRouter(prefix="/contests/{slug}/news")


@router.get("")
def news(
    slug: str, request: Request, visitor: TheVisitor, before: Before = None, asked_before: Before = None
) -> Response:
    return _news_page(request, visitor, slug, before, asked_before)


@router.get("/events")
def events(slug: str, visitor: TheVisitor, backend: TheBackend) -> Response:
    with backend.database.read() as session:
        access.visible_contest(session, visitor.user, slug)
    look = partial(_look, slug=slug, viewer=visitor.user)
    return backend.hub.stream(("news", slug, visitor.user and visitor.user.id), look, LOOK_SECONDS)


@router.post("")
def ask(
    slug: str, request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, text: Text = ""
) -> Response:
    text = text.replace("\r\n", "\n")  # The form's own limit counts a new line as one character.
    try:
        with backend.database.write() as session:
            contest = access.visible_contest(session, user, slug)
            messages.ask(session, user, contest, checked(NewText, text=text).text)
    except BadInput as error:
        if error.field == "text":
            error = BadInput(error.code, f"Your question was not sent: {error.message.removeprefix('text: ')}", "text")
        return _news_page(request, visitor, slug, refusal=error, text=text)
    return see_other(f"/contests/{slug}/news", "Your question is sent. The answer will appear on this page.")


def _look(session: Session, slug: str, viewer: access.Viewer) -> object:
    contest = access.find_contest(session, slug)
    asked = select(func.count(), func.max(Question.id), func.max(Question.answered_at))
    asked = asked.where(Question.contest_id == contest.id, access.visible_questions(viewer, contest))
    return frame_seen(session, slug, viewer), session.execute(asked).one()


def _news_page(
    request: Request,
    visitor: Visitor,
    slug: str,
    before: int | None = None,
    asked_before: int | None = None,
    refusal: BadInput | None = None,
    text: str = "",
) -> Response:
    with backend_of(request).database.read() as session:
        contest = access.visible_contest(session, visitor.user, slug)
        stamp = live.stamp(_look(session, slug, visitor.user))
        frame = contest_frame(session, contest, visitor.user)
        announcements = messages.announcements(session, contest, before)
        questions = messages.questions(session, visitor.user, contest, asked_before)
    return page(
        request,
        visitor,
        "people/news.html",
        refusal=refusal,
        announcements=announcements,
        before=before,
        older_news=_last_id(announcements),
        questions=questions,
        asked_before=asked_before,
        older_questions=_last_id(questions),
        stamp=stamp,
        text=text,
        max_length=MAX_MESSAGE,
        **frame,
    )


def _last_id(shown: Sequence[AnnouncementInfo | QuestionInfo]) -> int | None:
    return shown[-1].id if len(shown) == messages.PAGE_SIZE else None
