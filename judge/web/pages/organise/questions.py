"""Answering entrants' questions, and announcing."""

from functools import partial

from fastapi import APIRouter, Response

from judge.contests import dashboard, messages
from judge.schemas.entries import NewAnswer, NewText
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, OptionalId, OrganiserRequest, TheStaffRequest

router = APIRouter(prefix=PREFIX)


@router.get("/questions")
def list_questions(managed: TheStaffRequest, before: OptionalId = None) -> Response:
    return _page(managed, before, None)


def _page(managed: OrganiserRequest, before: int | None, answering: int | None) -> Response:
    with managed.read() as (session, contest):
        return managed.render(
            session,
            contest,
            "questions",
            waiting=dashboard.unanswered_questions(session, contest),
            answered=dashboard.answered_questions(session, contest, before),
            announcements=messages.announcements(session, contest),
            answering=answering,
            size=dashboard.PAGE_SIZE,
            before=before,
        )


@router.post("/announcements")
def announce(managed: TheStaffRequest) -> Response:
    with managed.change(list_questions) as (session, contest):
        messages.announce(session, managed.user, contest, checked(NewText, text=managed.text("text")).text)
        return managed.redirect("/questions", "Your announcement is out.")


@router.post("/questions/{id}/answer")
def answer(id: int, managed: TheStaffRequest, before: OptionalId = None) -> Response:
    with managed.change(partial(_page, before=before, answering=id)) as (session, contest):
        managed.require_unchanged(
            messages.find_question(session, contest, id).answered_at, "This question was answered"
        )
        given = checked(NewAnswer, text=managed.text("text"), public=managed.text("to") == "all")
        messages.answer(session, managed.user, contest, id, given)
        return managed.redirect("/questions", "Answered to all." if given.public else "Answered privately.")
