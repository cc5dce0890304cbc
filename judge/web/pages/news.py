"""A contest's announcements, and questions to its organiser."""

from collections.abc import Sequence

from fastapi import APIRouter, Response
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.contests import access, messages
from judge.errors import BadInput
from judge.schemas.entries import AnnouncementInfo, NewText, QuestionInfo
from judge.schemas.fields import MAX_MESSAGE
from judge.store.models import Question
from judge.web import live
from judge.web.api.common import Before
from judge.web.forms import Text, checked
from judge.web.pages.contest import contest_events
from judge.web.rendering import Page, UserPage, see_other
from judge.web.views.layout import layout_state, layout_values

POLL_SECONDS = 3

router = APIRouter(prefix="/contests/{slug}/news")


@router.get("")
def news(slug: str, page: Page, before: Before = None, asked_before: Before = None) -> Response:
    with page.backend.database.read() as session:
        contest = access.visible_contest(session, page.user, slug)
        stamp = live.stamp_of(_state(session, slug, page.user))
        layout = layout_values(session, contest, page.user)
        announcements = messages.announcements(session, contest, before)
        questions = messages.questions(session, page.user, contest, asked_before)
    return page.render(
        "people/news.html",
        announcements=announcements,
        before=before,
        older_news=_last_id(announcements),
        questions=questions,
        asked_before=asked_before,
        older_questions=_last_id(questions),
        stamp=stamp,
        text="",
        max_length=MAX_MESSAGE,
        **layout,
    )


@router.get("/events")
def events(slug: str, page: Page) -> Response:
    return contest_events(page, slug, _state, POLL_SECONDS)


@router.post("")
def ask(slug: str, page: UserPage, text: Text = "") -> Response:
    text = text.replace("\r\n", "\n")  # The form's own limit counts a new line as one character.
    try:
        with page.backend.database.write() as session:
            contest = access.visible_contest(session, page.user, slug)
            messages.ask(session, page.user, contest, checked(NewText, text=text).text)
    except BadInput as error:
        if error.field == "text":
            error = BadInput(error.code, f"Your question was not sent: {error.message.removeprefix('text: ')}", "text")
        return news(slug, page.showing(refusal=error, text=text))
    return see_other(f"/contests/{slug}/news", "Your question is sent. The answer will appear on this page.")


def _state(session: Session, slug: str, viewer: access.Viewer) -> object:
    contest = access.find_contest(session, slug)
    asked = select(func.count(), func.max(Question.id), func.max(Question.answered_at))
    asked = asked.where(Question.contest_id == contest.id, access.visible_questions(viewer, contest))
    return layout_state(session, slug, viewer), session.execute(asked).one()


def _last_id(shown: Sequence[AnnouncementInfo | QuestionInfo]) -> int | None:
    return shown[-1].id if len(shown) == messages.PAGE_SIZE else None
