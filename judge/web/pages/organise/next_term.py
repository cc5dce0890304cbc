"""The page for cloning, archiving and deleting a contest."""

from fastapi import APIRouter, Response

from judge.contests import dashboard
from judge.contests.config import archiving
from judge.contests.config.spec import suggest_slug
from judge.errors import BadInput
from judge.schemas.contests import NewClone
from judge.web import next_term
from judge.web.forms import checked
from judge.web.pages.organise.context import PREFIX, TheOrganiserRequest
from judge.web.pages.organise.times import read_time
from judge.web.rendering import see_other

router = APIRouter(prefix=PREFIX)


@router.get("/next-term")
def next_term_page(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        return managed.render(
            session,
            contest,
            "next_term",
            {"title": contest.title},
            counts=dashboard.counts_of(session, [contest])[contest.slug],
            archive_refusal=archiving.archive_refusal(contest),
            created_at=contest.created_at,
        )


@router.post("/clone")
def clone(managed: TheOrganiserRequest) -> Response:
    try:
        if (starts_at := read_time(managed.typed, "starts_at")) is None:
            raise BadInput("bad_field", "starts_at: give a day and a time.", "starts_at")
        with managed.read() as (session, source):
            slug = managed.text("slug").strip() or suggest_slug(session, managed.text("title"), source.game)
        next_term.clone(managed, checked(NewClone, slug=slug, title=managed.text("title"), starts_at=starts_at))
    except BadInput as refusal:
        return next_term_page(managed.refused(refusal))
    return see_other(PREFIX.format(slug=slug), "This is the clone. Check its deadline, and the dates in its statement.")


@router.post("/archive")
def archive(managed: TheOrganiserRequest) -> Response:
    with managed.change(next_term_page) as (session, contest):
        archiving.archive(session, managed.user, contest)
        return managed.redirect("/next-term", "The contest is archived.")


@router.post("/unarchive")
def unarchive(managed: TheOrganiserRequest) -> Response:
    with managed.change(next_term_page) as (session, contest):
        archiving.unarchive(session, managed.user, contest)
        return managed.redirect("/next-term", "The contest is back on the lists.")


@router.post("/delete")
def delete(managed: TheOrganiserRequest) -> Response:
    replaced = "The contest was deleted, and another took its address"
    try:
        next_term.delete(
            managed, managed.text("confirm"), lambda contest: managed.require_unchanged(contest.created_at, replaced)
        )
    except BadInput as refusal:
        return next_term_page(managed.refused(refusal))
    return see_other("/organise", f"The contest {managed.slug} is deleted.")
