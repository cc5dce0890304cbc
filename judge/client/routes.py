"""The API's routes as methods. Those for a contest's organiser are under `Client.organise`."""

from io import BytesIO
from typing import IO

from judge import schemas
from judge.client.connection import LARGEST_ANSWER, Connection, checked_slug, name_in_path, utf8
from judge.client.organising import Organiser, as_body


class Client(Connection):
    def account(self) -> schemas.Account:
        return self.get(schemas.Account, "/account")

    def users(self, search: str, after: str | None) -> list[schemas.Account]:
        return self.get(schemas.AccountList, "/users", search=search, after=after).users

    def set_role(self, name: str, role: str) -> schemas.Account:
        return self.send(schemas.Account, "PUT", f"/users/{name_in_path(name)}/role", {"role": role})

    def reset_password(self, name: str) -> schemas.NewPassword:
        return self.call(schemas.NewPassword, "POST", f"/users/{name_in_path(name)}/reset-password")

    def site(self) -> schemas.SiteInfo:
        return self.get(schemas.SiteInfo, "/site")

    def set_signup(self, is_open: bool) -> schemas.SiteInfo:
        return self.send(schemas.SiteInfo, "PUT", "/site", {"signup_open": is_open})

    def log(self, before: int | None) -> list[schemas.ActInfo]:
        return self.get(schemas.ActList, "/log", before=before).acts

    def contests(self) -> schemas.ContestList:
        return self.get(schemas.ContestList, "/contests")

    def contest(self, contest: str) -> schemas.ContestInfo:
        return self.get(schemas.ContestInfo, _at(contest))

    def create_contest(self, wanted: schemas.NewContest) -> schemas.ContestInfo:
        return self.send(schemas.ContestInfo, "POST", "/contests", as_body(wanted))

    def organise(self, contest: str) -> Organiser:
        return Organiser(self, _at(contest))

    def leaderboard(self, contest: str, *, live: bool = False, provisional: bool = False) -> schemas.Leaderboard:
        case_set = "provisional" if provisional else None
        return self.get(schemas.Leaderboard, f"{_at(contest)}/leaderboard", live=live or None, set=case_set)

    def terms(self, contest: str) -> schemas.ContestTerms:
        return self.get(schemas.ContestTerms, f"{_at(contest)}/terms")

    def download_archive(self, contest: str, file: IO[bytes], limit: int) -> None:
        self.download(f"{_at(contest)}/archive.zip", file, limit)

    def announcements(self, contest: str, before: int | None) -> list[schemas.AnnouncementInfo]:
        return self.get(schemas.AnnouncementList, f"{_at(contest)}/announcements", before=before).announcements

    def questions(self, contest: str, before: int | None) -> list[schemas.QuestionInfo]:
        return self.get(schemas.QuestionList, f"{_at(contest)}/questions", before=before).questions

    def ask(self, contest: str, text: str) -> schemas.QuestionInfo:
        return self.send(schemas.QuestionInfo, "POST", f"{_at(contest)}/questions", {"text": text})

    def entry(self, contest: str) -> schemas.EntryInfo:
        return self.get(schemas.EntryInfo, f"{_at(contest)}/entry")

    def join(self, contest: str, code: str) -> schemas.EntryInfo:
        return self.send(schemas.EntryInfo, "POST", f"{_at(contest)}/join", {"code": code})

    def pin(self, contest: str, submission_id: int | None) -> schemas.EntryInfo:
        return self.send(schemas.EntryInfo, "PUT", f"{_at(contest)}/entry/pin", {"submission": submission_id})

    def name_team(self, contest: str, name: str) -> schemas.EntryInfo:
        return self.send(schemas.EntryInfo, "PUT", f"{_at(contest)}/entry/team", {"name": name})

    def join_team(self, contest: str, code: str) -> schemas.EntryInfo:
        return self.send(schemas.EntryInfo, "POST", f"{_at(contest)}/entry/team/join", {"code": code})

    def leave_team(self, contest: str) -> schemas.EntryInfo:
        return self.call(schemas.EntryInfo, "DELETE", f"{_at(contest)}/entry/team")

    def submit(
        self, contest: str, filename: str, data: bytes, *, key: str, language: str | None, style: str | None
    ) -> schemas.SubmissionInfo:
        """Uploads with the same `key` are one submission."""
        return self.call(
            schemas.SubmissionInfo,
            "POST",
            f"{_at(contest)}/submissions",
            data={name: utf8(value) for name, value in (("language", language), ("style", style)) if value},
            files={"file": (utf8(filename), data)},
            headers={"Idempotency-Key": key},
        )

    def submission(self, submission_id: int) -> schemas.SubmissionInfo:
        return self.get(schemas.SubmissionInfo, f"/submissions/{submission_id}")

    def submissions(self, contest: str | None, before: int | None = None) -> list[schemas.SubmissionBrief]:
        slug = None if contest is None else checked_slug(contest)
        return self.get(schemas.SubmissionList, "/submissions", contest=slug, before=before).submissions

    def cancel(self, submission_id: int) -> schemas.SubmissionInfo:
        return self.call(schemas.SubmissionInfo, "POST", f"/submissions/{submission_id}/cancel")

    def source(self, submission_id: int) -> str:
        body = BytesIO()
        self.download(f"/submissions/{submission_id}/source", body, LARGEST_ANSWER)
        return body.getvalue().decode(errors="replace")

    def cases(self, submission_id: int, case_set: str, order: str, offset: int) -> schemas.CaseList:
        path = f"/submissions/{submission_id}/cases"
        return self.get(schemas.CaseList, path, set=case_set, order=order, offset=offset)

    def compare(self, first: int, second: int, case_set: str | None) -> schemas.ComparisonInfo:
        return self.get(schemas.ComparisonInfo, f"/submissions/{first}/compare/{second}", set=case_set)


def _at(contest: str) -> str:
    return f"/contests/{checked_slug(contest)}"
