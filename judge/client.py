"""The HTTP client of a Tenguess site."""

import re
from io import BytesIO
from types import TracebackType
from typing import IO, Any, Self, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from judge.errors import BadInput, JudgeFailure
from judge.games.rules import MIB
from judge.schemas import Account, ContestTerms, Leaderboard, Refusal, SubmissionInfo, SubmissionList
from judge.schemas.fields import SLUG

TIMEOUT_SECONDS = 30
ARCHIVE_WAIT_SECONDS = 600  # A site may write the whole archive before it sends the first byte.
LARGEST_ANSWER = 64 * MIB

Model = TypeVar("Model", bound=BaseModel)


def site_url(text: str) -> str:
    """The site's address in one spelling, from its own address or that of one of its pages."""
    try:
        url = httpx.URL(text.strip())
        host = re.fullmatch(rb"[\w.:-]+", url.raw_host)
        usable = url.scheme in ("http", "https") and host and not url.userinfo and 0 <= (url.port or 0) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise BadInput("bad_url", f"{text!r} is not a site's address. Write it like http://127.0.0.1:8000.")
    return f"{url.scheme}://{url.netloc.decode()}".removesuffix(":443" if url.scheme == "https" else ":80")


class Client:
    """Raises BadInput when the site refuses a request, and JudgeFailure when it fails or cannot be reached."""

    def __init__(self, url: str, token: str | None = None) -> None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise BadInput("bad_token", "That is not an API token: a token is one word of plain ASCII.")
        self.url = site_url(url)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=TIMEOUT_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._http.close()

    def account(self) -> Account:
        return self._call(Account, "GET", "/account")

    def submit(
        self, contest: str, filename: str, data: bytes, *, language: str | None = None, style: str | None = None
    ) -> SubmissionInfo:
        fields = {name: _utf8(value) for name, value in (("language", language), ("style", style)) if value}
        path = f"/contests/{_slug(contest)}/submissions"
        return self._call(SubmissionInfo, "POST", path, data=fields, files={"file": (_utf8(filename), data)})

    def submission(self, submission_id: int) -> SubmissionInfo:
        return self._call(SubmissionInfo, "GET", f"/submissions/{submission_id}")

    def submissions(self, contest: str | None = None) -> SubmissionList:
        return self._call(SubmissionList, "GET", "/submissions", params={"contest": _slug(contest)} if contest else {})

    def leaderboard(self, contest: str) -> Leaderboard:
        return self._call(Leaderboard, "GET", f"/contests/{_slug(contest)}/leaderboard")

    def terms(self, contest: str) -> ContestTerms:
        return self._call(ContestTerms, "GET", f"/contests/{_slug(contest)}/terms")

    def download_archive(self, contest: str, file: IO[bytes], limit: int) -> None:
        path = f"/contests/{_slug(contest)}/archive.zip"
        self._receive(file, limit, "GET", path, timeout=httpx.Timeout(TIMEOUT_SECONDS, read=ARCHIVE_WAIT_SECONDS))

    def _call(self, model: type[Model], method: str, path: str, **options: Any) -> Model:
        body = BytesIO()
        response = self._receive(body, LARGEST_ANSWER, method, path, **options)
        return self._parsed(model, response, body)

    def _receive(self, file: IO[bytes], limit: int, method: str, path: str, **options: Any) -> httpx.Response:
        """Writes the body of a success to `file`, and raises for any other answer."""
        refusal = BytesIO()
        try:
            with self._http.stream(method, path, **options) as response:
                target, most = (file, limit) if response.is_success else (refusal, LARGEST_ANSWER)
                size = 0
                for chunk in response.iter_bytes():
                    size += len(chunk)
                    if size > most:
                        raise BadInput("too_large", f"{self.url} sent more than the limit of {most // MIB:,} MiB.")
                    target.write(chunk)
        except (httpx.HTTPError, UnicodeError) as error:
            cause = str(error) or type(error).__name__
            raise JudgeFailure("unreachable", f"Cannot reach {self.url}: {cause}. Is the site running?") from error
        if response.is_success:
            return response
        problem = self._parsed(Refusal, response, refusal).error
        raise (JudgeFailure if response.is_server_error else BadInput)(problem.code, problem.message)

    def _parsed(self, model: type[Model], response: httpx.Response, body: BytesIO) -> Model:
        try:
            return model.model_validate_json(body.getvalue())
        except ValidationError:
            raise self._not_ours(response) from None

    def _not_ours(self, response: httpx.Response) -> BadInput | JudgeFailure:
        """The error for an answer that came from something else: a proxy, or another program on that port."""
        said = f"{self.url} answered {response.status_code} {response.reason_phrase}"
        if response.is_server_error:
            return JudgeFailure("unavailable", f"{said}.")
        if response.has_redirect_location:
            return BadInput("bad_url", f"{said}, pointing to {response.headers['location']}. Use that site's address.")
        return BadInput("bad_url", f"{said}, and not as a Tenguess site does.")


def _slug(text: str) -> str:
    """A slug goes into a path, where `..` or `?` would choose another route."""
    if not SLUG.fullmatch(text):
        raise BadInput("unknown_contest", f"There is no contest called {text!r}. Give its slug, as in guess-the-word.")
    return text


def _utf8(text: str) -> str:
    """A file name or an argument can hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()
