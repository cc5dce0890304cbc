"""The API's routes as methods. Those for a contest's organiser are under `Client.organise`."""

from io import BytesIO
from typing import IO

from judge.client.connection import LARGEST_RESPONSE, Connection, checked_slug, name_in_path, utf8
from judge.client.organising import Organiser, as_body
from judge.schemas.accounts import Account, AccountList, NewPassword, SiteInfo
from judge.schemas.contests import ContestInfo, ContestList, Deleted, RoundInfo, RoundList, Starters
from judge.schemas.entries import AnnouncementInfo, AnnouncementList, EntryInfo, QuestionInfo, QuestionList
from judge.schemas.management import AuditEventInfo, AuditEventList
from judge.schemas.monitoring import SiteStatus
from judge.schemas.specs import NewContest
from judge.schemas.standings import ComparisonInfo, Leaderboard
from judge.schemas.submissions import CaseList, SubmissionBrief, SubmissionInfo, SubmissionList
from judge.schemas.terms import ContestTerms
from submissions.intake.entry import EntryLimits


class Client(Connection):
    def account(self) -> Account:
        return self.get(Account, "/account")

    def users(self, search: str, after: str | None) -> list[Account]:
        return self.get(AccountList, "/users", search=search, after=after).users

    def set_role(self, name: str, role: str) -> Account:
        return self.send(Account, "PUT", f"/users/{name_in_path(name)}/role", {"role": role})

    def reset_password(self, name: str) -> NewPassword:
        return self.call(NewPassword, "POST", f"/users/{name_in_path(name)}/reset-password")

    def delete_user(self, name: str, confirm: str) -> Deleted:
        return self.send(Deleted, "POST", f"/users/{name_in_path(name)}/delete", {"confirm": confirm})

    def site(self) -> SiteInfo:
        return self.get(SiteInfo, "/site")

    def status(self) -> SiteStatus:
        return self.get(SiteStatus, "/site/status")

    def set_signup(self, is_open: bool) -> SiteInfo:
        return self.send(SiteInfo, "PUT", "/site", {"signup_open": is_open})

    def log(self, before: int | None) -> list[AuditEventInfo]:
        return self.get(AuditEventList, "/log", before=before).acts

    def contests(self, *, archived: bool = False) -> ContestList:
        return self.get(ContestList, "/contests", archived=archived or None)

    def contest(self, contest: str) -> ContestInfo:
        return self.get(ContestInfo, _at(contest))

    def create_contest(self, wanted: NewContest) -> ContestInfo:
        return self.send(ContestInfo, "POST", "/contests", as_body(wanted))

    def organise(self, contest: str) -> Organiser:
        return Organiser(self, _at(contest))

    def leaderboard(
        self,
        contest: str,
        *,
        live: bool = False,
        provisional: bool = False,
        round: int | None = None,
        section: str | None = None,
    ) -> Leaderboard:
        case_set = "provisional" if provisional else None
        return self.get(
            Leaderboard, f"{_at(contest)}/leaderboard", live=live or None, set=case_set, round=round, section=section
        )

    def starters(self, contest: str) -> dict[str, str]:
        return self.get(Starters, f"{_at(contest)}/starters").starters

    def rounds(self, contest: str, before: int | None) -> list[RoundInfo]:
        return self.get(RoundList, f"{_at(contest)}/rounds", before=before).rounds

    def terms(self, contest: str, round: int | None = None) -> ContestTerms:
        return self.get(ContestTerms, f"{_at(contest)}/terms", round=round)

    def download_archive(self, contest: str, file: IO[bytes], limit: int, round: int | None = None) -> None:
        self.download(f"{_at(contest)}/archive.zip", file, limit, round=round)

    def announcements(self, contest: str, before: int | None) -> list[AnnouncementInfo]:
        return self.get(AnnouncementList, f"{_at(contest)}/announcements", before=before).announcements

    def questions(self, contest: str, before: int | None) -> list[QuestionInfo]:
        return self.get(QuestionList, f"{_at(contest)}/questions", before=before).questions

    def ask(self, contest: str, text: str) -> QuestionInfo:
        return self.send(QuestionInfo, "POST", f"{_at(contest)}/questions", {"text": text})

    def entry(self, contest: str) -> EntryInfo:
        return self.get(EntryInfo, f"{_at(contest)}/entry")

    def change_entry(self, contest: str, method: str, path: str, **body: object) -> EntryInfo:
        """For joining, pinning and teams, whose routes all respond with the caller's entry."""
        return self.send(EntryInfo, method, _at(contest) + path, body)

    def submit(self, contest: str, filename: str, data: bytes, *, key: str, **choices: str | None) -> SubmissionInfo:
        """Uploads with the same `key` are one submission. The choices are `language`, `style` and `entry`."""
        return self.call(
            SubmissionInfo,
            "POST",
            f"{_at(contest)}/submissions",
            data={name: utf8(value) for name, value in choices.items() if value},
            files={"file": (utf8(filename), data)},
            headers={"Idempotency-Key": key},
        )

    def submission(self, submission_id: int) -> SubmissionInfo:
        return self.get(SubmissionInfo, f"/submissions/{submission_id}")

    def submissions(self, contest: str | None, before: int | None = None) -> list[SubmissionBrief]:
        slug = None if contest is None else checked_slug(contest)
        return self.get(SubmissionList, "/submissions", contest=slug, before=before).submissions

    def cancel(self, submission_id: int) -> SubmissionInfo:
        return self.call(SubmissionInfo, "POST", f"/submissions/{submission_id}/cancel")

    def source(self, submission_id: int) -> str:
        body = BytesIO()
        self.download(f"/submissions/{submission_id}/source", body, LARGEST_RESPONSE)
        return body.getvalue().decode(errors="replace")

    def download_source(self, submission_id: int, file: IO[bytes]) -> None:
        self.download(f"/submissions/{submission_id}/source.zip", file, 2 * EntryLimits.unpacked_mib * 2**20)

    def cases(self, submission_id: int, case_set: str, order: str, offset: int, round: int | None = None) -> CaseList:
        path = f"/submissions/{submission_id}/cases"
        return self.get(CaseList, path, set=case_set, order=order, offset=offset, round=round)

    def compare(self, first: int, second: int, case_set: str | None, round: int | None = None) -> ComparisonInfo:
        return self.get(ComparisonInfo, f"/submissions/{first}/compare/{second}", set=case_set, round=round)


def _at(contest: str) -> str:
    return f"/contests/{checked_slug(contest)}"
