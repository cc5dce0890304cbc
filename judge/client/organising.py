"""The routes for running one contest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote

from judge.client.connection import LONG_WAIT, Connection, Model, name_in_path, parameters, utf8
from judge.errors import BadInput
from judge.schemas.attachments import (
    MAX_ATTACHMENT_BYTES,
    AttachmentInfo,
    AttachmentList,
    is_attachment_name,
    normalised_name,
)
from judge.schemas.contests import ContestInfo, Deleted
from judge.schemas.entries import AnnouncementInfo, MarkInfo, QuestionInfo
from judge.schemas.flags import MatchList
from judge.schemas.management import (
    AuditEventInfo,
    AuditEventList,
    EntrantInfo,
    EntrantList,
    FilledGradebook,
    Grades,
    Invitation,
    ReferenceUploads,
    RejudgeInfo,
    SentSubmission,
    SentSubmissionList,
    StaffList,
)
from judge.schemas.rosters import InvitationResult, RosterPlan, RosterResult
from judge.schemas.specs import NewContest


def as_body(contest: NewContest) -> dict[str, Any]:
    return contest.model_dump(mode="json", exclude_unset=True)


def _attachment(name: str) -> str:
    """A name goes into a path, where `..` would choose another route."""
    if not is_attachment_name(name := normalised_name(name)):
        raise BadInput("unknown_attachment", f"There is no attachment called {name[:100]!r}.")
    return f"/attachments/{quote(name)}"


@dataclass(frozen=True)
class Organiser:
    """Times are sent as they were typed, for the site to check."""

    site: Connection
    path: str

    def spec(self) -> NewContest:
        return self.site.get(NewContest, f"{self.path}/spec")

    def save(self, wanted: NewContest) -> ContestInfo:
        return self._send(ContestInfo, "PUT", "", **as_body(wanted))

    def clone(self, slug: str, starts_at: str, title: str | None) -> ContestInfo:
        return self._send(ContestInfo, "POST", "/clone", slug=slug, starts_at=starts_at, title=title)

    def set_archived(self, *, archived: bool) -> ContestInfo:
        return self._send(ContestInfo, "POST", "/archive" if archived else "/unarchive")

    def delete(self, confirm: str) -> Deleted:
        return self._send(Deleted, "POST", "/delete", confirm=confirm)

    def attachments(self) -> list[AttachmentInfo]:
        return self.site.get(AttachmentList, f"{self.path}/attachments").attachments

    def attach(self, name: str, content: bytes) -> None:
        files = {"file": (name, content)}
        self.site.call(AttachmentList, "POST", f"{self.path}/attachments", files=files, timeout=LONG_WAIT)

    def detach(self, name: str) -> list[AttachmentInfo]:
        return self._send(AttachmentList, "DELETE", _attachment(name)).attachments

    def download_attachment(self, name: str, file: IO[bytes]) -> None:
        self.site.download(self.path + _attachment(name), file, MAX_ATTACHMENT_BYTES)

    def move_deadline(self, ends_at: str, *, shorten: bool) -> ContestInfo:
        return self._send(ContestInfo, "PUT", "/deadline", ends_at=ends_at, shorten=shorten)

    def unfreeze(self) -> ContestInfo:
        return self._send(ContestInfo, "POST", "/unfreeze")

    def end_round(self) -> ContestInfo:
        return self._send(ContestInfo, "POST", "/rounds")

    def invitation(self, *, renew: bool = False) -> Invitation:
        return self.site.call(Invitation, "POST" if renew else "GET", f"{self.path}/invitation")

    def announce(self, text: str) -> AnnouncementInfo:
        return self._send(AnnouncementInfo, "POST", "/announcements", text=text)

    def answer(self, question: int, text: str, *, public: bool) -> QuestionInfo:
        return self._send(QuestionInfo, "PUT", f"/questions/{question}/answer", text=text, public=public)

    def entrants(self, section: str | None = None) -> EntrantList:
        return self.site.get(EntrantList, f"{self.path}/entrants", section=section)

    def staff(self, method: str = "GET", username: str | None = None) -> StaffList:
        return self.site.call(
            StaffList, method, f"{self.path}/staff" + (f"/{name_in_path(username)}" if username else "")
        )

    def references(self) -> dict[str, int]:
        return self.site.get(ReferenceUploads, f"{self.path}/references").submissions

    def extend_section(self, section: str, ends_at: str | None) -> EntrantList:
        return self._send(EntrantList, "PUT", "/sections/deadline", section=section, ends_at=ends_at)

    def grades(self, section: str | None) -> Grades:
        return self.site.get(Grades, f"{self.path}/standings.json", live=True, section=section)

    def set_mark(self, username: str, mark: float | None, reason: str) -> MarkInfo:
        return self._send(MarkInfo, "PUT", f"/members/{name_in_path(username)}/mark", mark=mark, reason=reason)

    def fill_gradebook(self, filename: str, data: bytes, column: str) -> FilledGradebook:
        sent = {"files": {"file": (utf8(filename), data)}, "data": {"column": utf8(column)}}
        return self.site.call(FilledGradebook, "POST", f"{self.path}/gradebook", **sent, timeout=LONG_WAIT)

    def change_entrant(self, method: str, path: str, **body: object) -> EntrantInfo:
        """For the routes under /entrants, which all respond with the entrant."""
        return self._send(EntrantInfo, method, f"/entrants{path}", **body)

    def place(self, username: str, team: str | None) -> EntrantInfo:
        return self._send(EntrantInfo, "PUT", f"/members/{name_in_path(username)}/team", team=team)

    def upload_roster(self, model: type[Model], filename: str, data: bytes, fields: Mapping[str, str]) -> Model:
        """Asking for a `RosterPlan` previews the import, and asking for a `RosterResult` makes it."""
        files, form = {"file": (utf8(filename), data)}, {name: utf8(text) for name, text in fields.items()}
        path, query = f"{self.path}/roster", {"preview": model is RosterPlan}
        return self.site.call(model, "POST", path, params=query, files=files, data=form, timeout=LONG_WAIT)

    def send_invitations(self, *, everyone: bool) -> InvitationResult:
        path = f"{self.path}/roster/invitations"
        return self.site.call(InvitationResult, "POST", path, json={"everyone": everyone}, timeout=LONG_WAIT)

    def reset_passwords(self) -> RosterResult:
        return self._send(RosterResult, "POST", "/roster/reset-passwords")

    def submissions(self, entrant: int | None, section: str | None, before: int | None) -> list[SentSubmission]:
        query = {"entrant": entrant, "section": section, "before": before}
        return self.site.get(SentSubmissionList, f"{self.path}/submissions", **query).submissions

    def start_rejudge(self, reason: str, wanted: NewContest | None, submission: int | None) -> RejudgeInfo:
        rules = as_body(wanted) if wanted else None
        return self._send(RejudgeInfo, "POST", "/rejudge", reason=reason, contest=rules, submission=submission)

    def rejudge(self) -> RejudgeInfo:
        return self.site.get(RejudgeInfo, f"{self.path}/rejudge")

    def apply_rejudge(self, preview_id: str) -> RejudgeInfo:
        return self.site.call(RejudgeInfo, "POST", f"{self.path}/rejudge/apply", params={"preview": preview_id})

    def drop_rejudge(self) -> RejudgeInfo:
        return self._send(RejudgeInfo, "POST", "/rejudge/drop")

    def flags(self, section: str | None = None) -> MatchList:
        return self.site.call(
            MatchList, "GET", f"{self.path}/flags", params=parameters(section=section), timeout=LONG_WAIT
        )

    def log(self, before: int | None) -> list[AuditEventInfo]:
        return self.site.get(AuditEventList, f"{self.path}/log", before=before).acts

    def export(self, name: str, file: IO[bytes], limit: int, **query: int | str | None) -> None:
        self.site.download(f"{self.path}/{name}", file, limit, **query)

    def _send(self, model: type[Model], method: str, path: str, /, **body: object) -> Model:
        return self.site.send(model, method, self.path + path, body)
