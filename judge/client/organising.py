"""The routes for running one contest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any

from judge.client.connection import LONG_WAIT, Connection, Model, name_in_path, utf8
from judge.schemas.contests import ContestInfo
from judge.schemas.entries import AnnouncementInfo, QuestionInfo
from judge.schemas.management import (
    AuditEventInfo,
    AuditEventList,
    EntrantInfo,
    EntrantList,
    Invitation,
    MatchList,
    RejudgeInfo,
    SentSubmission,
    SentSubmissionList,
)
from judge.schemas.rosters import InvitationResult, RosterPlan, RosterResult
from judge.schemas.specs import NewContest


def as_body(contest: NewContest) -> dict[str, Any]:
    return contest.model_dump(mode="json", exclude_unset=True)


@dataclass(frozen=True)
class Organiser:
    """Times are sent as they were typed, for the site to check."""

    site: Connection
    path: str

    def spec(self) -> NewContest:
        return self.site.get(NewContest, f"{self.path}/spec")

    def save(self, wanted: NewContest) -> ContestInfo:
        return self._send(ContestInfo, "PUT", "", **as_body(wanted))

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

    def entrants(self) -> EntrantList:
        return self.site.get(EntrantList, f"{self.path}/entrants")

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

    def submissions(self, entrant: int | None, before: int | None) -> list[SentSubmission]:
        return self.site.get(SentSubmissionList, f"{self.path}/submissions", entrant=entrant, before=before).submissions

    def start_rejudge(self, reason: str, wanted: NewContest | None, submission: int | None) -> RejudgeInfo:
        rules = as_body(wanted) if wanted else None
        return self._send(RejudgeInfo, "POST", "/rejudge", reason=reason, contest=rules, submission=submission)

    def rejudge(self) -> RejudgeInfo:
        return self.site.get(RejudgeInfo, f"{self.path}/rejudge")

    def apply_rejudge(self, preview_id: str) -> RejudgeInfo:
        return self.site.call(RejudgeInfo, "POST", f"{self.path}/rejudge/apply", params={"preview": preview_id})

    def drop_rejudge(self) -> RejudgeInfo:
        return self._send(RejudgeInfo, "POST", "/rejudge/drop")

    def flags(self) -> MatchList:
        return self.site.call(MatchList, "GET", f"{self.path}/flags", timeout=LONG_WAIT)

    def log(self, before: int | None) -> list[AuditEventInfo]:
        return self.site.get(AuditEventList, f"{self.path}/log", before=before).acts

    def export(self, name: str, file: IO[bytes], limit: int, *, live: bool, round: int | None = None) -> None:
        self.site.download(f"{self.path}/{name}", file, limit, live=live, round=round)

    def _send(self, model: type[Model], method: str, path: str, /, **body: object) -> Model:
        return self.site.send(model, method, self.path + path, body)
