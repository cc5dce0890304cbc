"""Files as responses, for the API and the pages alike."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.config.attachments import find_attachment
from judge.contests.grading import exports
from judge.contests.grading.grades import grades, grades_csv
from judge.contests.leaderboard.selection import View
from judge.contests.privacy.export import write_own_data
from judge.contests.submissions.sources import write_entry
from judge.schemas.attachments import picture_type
from judge.store.files import read_content
from judge.store.models import User
from judge.web.backend import Backend, ManagedContest, backend_of

_CHUNK = 256 * 1024
_INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"  # Plotting tools style SVG inline.


def spreadsheet(managed: ManagedContest, live: bool, section: str) -> Response:
    with managed.read() as (session, contest):
        view = access.visible_view(managed.user, contest, live)
        content = grades_csv(grades(session, view, section))
    return Response(content, media_type="text/csv", headers=attachment(_name(view, f"{view.case_set}.csv")))


def sources(managed: ManagedContest, live: bool, section: str) -> Response:
    with managed.read() as (session, contest):
        view = access.visible_view(managed.user, contest, live)
        return _new_zip(
            managed.backend, partial(exports.write_sources, session, view, section=section), _name(view, "sources.zip")
        )


def archive(backend: Backend, viewer: access.Viewer, slug: str, number: int | None) -> Response:
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        past = access.archived_round(session, viewer, contest, number)
        name = f"{contest.slug}-round-{past.number}.zip" if past else f"{contest.slug}.zip"
        return _zip(exports.open_contest_archive(session, contest, past, backend.scratch()), name)


def entry(backend: Backend, viewer: access.Viewer, submission_id: int) -> Response:
    with backend.database.read() as session:
        allowed = submission_access(session, viewer, submission_id)
        allowed.require_source()
        return _new_zip(backend, partial(write_entry, session, allowed.submission), f"submission-{submission_id}.zip")


def own_data(backend: Backend, user: User) -> Response:
    with backend.database.read() as session:
        return _new_zip(backend, partial(write_own_data, session, user), "tenguess-account.zip")


def statement_attachment(request: Request, viewer: access.Viewer, slug: str, name: str) -> Response:
    """Always as a download, which an `<img>` still shows. So no HTML or SVG becomes a page of the site's origin."""
    with backend_of(request).database.read() as session:
        found = find_attachment(session, viewer, access.visible_contest(session, viewer, slug), name)
        headers = {
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(found.name)}",
            "Content-Security-Policy": _INERT,
            "Cross-Origin-Resource-Policy": "same-origin",
            "ETag": f'"{found.sha256}"',
        }
        if headers["ETag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        content = read_content(session, found.sha256)
    return Response(content, media_type=picture_type(found.name) or "application/octet-stream", headers=headers)


def attachment(name: str) -> dict[str, str]:
    """`name` is ours, or is made of a slug: it needs no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _name(view: View, ending: str) -> str:
    return f"{view.contest.slug}-{'frozen-' * bool(view.frozen_at)}{ending}"


def _new_zip(backend: Backend, write: Callable[[IO[bytes]], None], name: str) -> Response:
    with ExitStack() as on_failure:
        write(file := on_failure.enter_context(TemporaryFile(dir=backend.scratch())))
        on_failure.pop_all()
    return _zip(file, name)


def _zip(file: IO[bytes], name: str) -> Response:
    """The file is complete before it is sent, so a slow reader holds no database connection."""

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            while chunk := file.read(_CHUNK):
                yield chunk

    size = {"Content-Length": str(file.seek(0, os.SEEK_END))}
    return StreamingResponse(chunks(), media_type="application/zip", headers=attachment(name) | size)
