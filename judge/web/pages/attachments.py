"""A statement's attachments, and the organiser's page for them."""

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from judge.contests.config import attachments
from judge.errors import BadInput
from judge.schemas import attachments as schema
from judge.web import downloads
from judge.web.pages.organise.context import PREFIX, TheForm, TheOrganiserRequest
from judge.web.ratelimit.decorators import limit_readers
from judge.web.ratelimit.large_bodies import large_contest
from judge.web.rendering import Page
from judge.web.views.formats import attachments_in, plural

router = APIRouter()


@router.get("/contests/{slug}/attachments/{name}")
@limit_readers
def get_attachment(slug: str, name: str, page: Page) -> Response:
    return downloads.statement_attachment(page.request, page.user, slug, name)


@router.get(f"{PREFIX}/attachments")
def attachments_page(managed: TheOrganiserRequest) -> Response:
    with managed.read() as (session, contest):
        found = attachments.list_attachments(session, managed.user, contest)
        return managed.render(
            session, contest, "attachments", attachments=found, used=attachments_in(contest.statement), schema=schema
        )


@router.post(f"{PREFIX}/attachments")
@large_contest
def add_attachments(managed: TheOrganiserRequest, form: TheForm) -> Response:
    files = [each for each in form.getlist("file") if isinstance(each, UploadFile) and each.filename]
    with managed.change(attachments_page) as (session, contest):
        if not files:
            raise BadInput("no_file", "Choose a file to attach.", "file")
        for file in files:
            content = file.file.read(schema.MAX_ATTACHMENT_BYTES + 1)
            attachments.attach(session, managed.user, contest, file.filename or "", content)
        return managed.redirect("/attachments", f"{plural(len(files), 'file')} attached.")


@router.post(f"{PREFIX}/attachments/remove")
def remove_attachment(managed: TheOrganiserRequest) -> Response:
    with managed.change(attachments_page) as (session, contest):
        name = managed.text("name")
        stored = attachments.find_attachment(session, managed.user, contest, name)
        managed.require_unchanged(stored.sha256, f"{name} was replaced")
        attachments.detach(session, managed.user, contest, name)
        return managed.redirect("/attachments", f"{name} is removed.")
