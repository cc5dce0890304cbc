"""Files as responses, for the API and the pages alike."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

from fastapi import Response
from fastapi.responses import StreamingResponse

from judge.contests import access
from judge.contests.grading import exports
from judge.contests.grading.grades import grades, grades_csv
from judge.contests.leaderboard.selection import View
from judge.contests.privacy.export import write_own_data
from judge.contests.submissions.sources import write_entry
from judge.store.models import User
from judge.web.backend import Backend, ManagedContest

_CHUNK = 256 * 1024


def spreadsheet(managed: ManagedContest, live: bool, section: str) -> Response:
    with managed.read() as (session, contest):
        view = access.visible_view(managed.user, contest, live)
        content = grades_csv(grades(session, view, section))
    return Response(content, media_type="text/csv", headers=attachment(_name(view, f"{view.case_set}.csv")))


def sources(managed: ManagedContest, live: bool, section: str) -> Response:
    with ExitStack() as until_sent, managed.read() as (session, contest):
        view = access.visible_view(managed.user, contest, live)
        file = until_sent.enter_context(TemporaryFile(dir=managed.backend.scratch()))
        exports.write_sources(session, view, file, section)
        until_sent.pop_all()
    return _zip(file, _name(view, "sources.zip"))


def archive(backend: Backend, viewer: access.Viewer, slug: str, number: int | None) -> Response:
    with backend.database.read() as session:
        contest = access.visible_contest(session, viewer, slug)
        past = access.archived_round(session, viewer, contest, number)
        name = f"{contest.slug}-round-{past.number}.zip" if past else f"{contest.slug}.zip"
        return _zip(exports.open_contest_archive(session, contest, past, backend.scratch()), name)


def entry(backend: Backend, viewer: access.Viewer, submission_id: int) -> Response:
    with ExitStack() as until_sent, backend.database.read() as session:
        allowed = access.submission_access(session, viewer, submission_id)
        allowed.require_source()
        file = until_sent.enter_context(TemporaryFile(dir=backend.scratch()))
        write_entry(session, allowed.submission, file)
        until_sent.pop_all()
    return _zip(file, f"submission-{submission_id}.zip")


def own_data(backend: Backend, user: User) -> Response:
    with ExitStack() as until_sent, backend.database.read() as session:
        file = until_sent.enter_context(TemporaryFile(dir=backend.scratch()))
        write_own_data(session, user, file)
        until_sent.pop_all()
    return _zip(file, "tenguess-account.zip")


def attachment(name: str) -> dict[str, str]:
    """`name` is ours, or is made of a slug: it needs no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _name(view: View, ending: str) -> str:
    return f"{view.contest.slug}-{'frozen-' * bool(view.frozen_at)}{ending}"


def _zip(file: IO[bytes], name: str) -> Response:
    """The file is complete before it is sent, so a slow reader holds no database connection."""

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            while chunk := file.read(_CHUNK):
                yield chunk

    size = {"Content-Length": str(file.seek(0, os.SEEK_END))}
    return StreamingResponse(chunks(), media_type="application/zip", headers=attachment(name) | size)
