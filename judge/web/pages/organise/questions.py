"""Answering entrants' questions, and announcing."""

from functools import partial

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from judge.contests import attention, messages
from judge.errors import BadInput
from judge.schemas.entries import NewAnswer, NewText
from judge.store.models import Contest
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, Number, OrganiserRequest, TheOrganiserRequest

router = APIRouter(prefix=PREFIX)


@router.get("/questions")
def list_questions(visit: TheOrganiserRequest, before: Number = None) -> Response:
    return _page(visit, None, None, before)


def _page(
    visit: OrganiserRequest, answering: int | None, refusal: BadInput | None, before: int | None = None
) -> Response:
    with visit.desk.reading() as (session, contest):
        return visit.show(
            session,
            contest,
            "questions",
            refusal,
            waiting=attention.unanswered_questions(session, contest),
            answered=attention.answered_questions(session, contest, before),
            announcements=messages.announcements(session, contest),
            answering=answering,
            size=attention.PAGE_SIZE,
            before=before,
        )


@router.post("/announcements")
def announce(visit: TheOrganiserRequest) -> Response:
    def do(session: Session, contest: Contest) -> Response:
        messages.announce(session, visit.desk.user, contest, checked(NewText, text=visit.text("text")).text)
        return visit.done("/questions", "Your announcement is out.")

    return visit.act(do, partial(_page, visit, None))


@router.post("/questions/{id}/answer")
def answer(id: int, visit: TheOrganiserRequest, before: Number = None) -> Response:
    def do(session: Session, contest: Contest) -> Response:
        visit.require_unchanged(messages.find_question(session, contest, id).answered_at, "This question was answered")
        given = checked(NewAnswer, text=visit.text("text"), public=visit.text("to") == "all")
        messages.answer(session, visit.desk.user, contest, id, given)
        return visit.done("/questions", "Answered to all." if given.public else "Answered privately.")

    return visit.act(do, partial(_page, visit, id, before=before))
