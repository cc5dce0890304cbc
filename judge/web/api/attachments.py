"""A statement's attachments."""

from fastapi import APIRouter, Request, Response, UploadFile

from judge.contests import access
from judge.contests.config import attachments
from judge.schemas.attachments import MAX_ATTACHMENT_BYTES, AttachmentList
from judge.web import downloads
from judge.web.api.common import Viewer, refusals
from judge.web.api.organiser import TheManagedContest
from judge.web.backend import TheBackend
from judge.web.ratelimit.decorators import limit_readers
from judge.web.ratelimit.large_bodies import large_contest

router = APIRouter(prefix="/contests/{slug}/attachments", tags=["Contests"], responses=refusals(401, 403, 404, 409))


@router.get("")
def list_attachments(slug: str, viewer: Viewer, backend: TheBackend) -> AttachmentList:
    """They are as hidden as the statement."""
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        return AttachmentList(attachments=attachments.list_attachments(session, viewer, contest))


@router.get("/{name}", response_class=Response, responses={200: {"content": {"*/*": {}}}} | refusals(429))
@limit_readers
def get_attachment(slug: str, name: str, request: Request, viewer: Viewer) -> Response:
    """The file as it was sent."""
    return downloads.statement_attachment(request, viewer, slug, name)


@router.post("", responses=refusals(413))
@large_contest
def add_attachment(file: UploadFile, managed: TheManagedContest) -> AttachmentList:
    """For the organiser. It is stored under its file name, and replaces the one with that name."""
    content = file.file.read(MAX_ATTACHMENT_BYTES + 1)
    with managed.write() as (session, contest):
        attachments.attach(session, managed.user, contest, file.filename or "", content)
    return list_attachments(managed.slug, managed.user, managed.backend)


@router.delete("/{name}")
def remove_attachment(name: str, managed: TheManagedContest) -> AttachmentList:
    """For the organiser."""
    with managed.write() as (session, contest):
        attachments.detach(session, managed.user, contest, name)
    return list_attachments(managed.slug, managed.user, managed.backend)
