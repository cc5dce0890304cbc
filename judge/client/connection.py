"""Requests to a site, and what its refusals and failures become."""

import json
import re
import ssl
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import IO, Any, TypeVar
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore
from pydantic import BaseModel, ValidationError
from socksio import SOCKSError

from judge.errors import BadInput, JudgeFailure
from judge.games.rules import MIB
from judge.schemas.fields import SLUG
from judge.schemas.refusals import Refusal, TooMany

TIMEOUT_SECONDS = 30
LONG_WAIT = httpx.Timeout(TIMEOUT_SECONDS, read=600)
"""For what a site works at before it sends the first byte, such as an archive."""
LARGEST_RESPONSE = 64 * MIB

Model = TypeVar("Model", bound=BaseModel)


def site_url(text: str) -> str:
    """The site's URL in one spelling, from its own URL or that of one of its pages."""
    try:
        url = httpx.URL(text.strip())
        host = re.fullmatch(rb"[\w.:-]+", url.raw_host)
        usable = url.scheme in ("http", "https") and host and not url.userinfo and 0 <= (url.port or 0) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        raise BadInput("bad_url", f"{text!r} is not a site's URL. Write it like http://127.0.0.1:8000.")
    return f"{url.scheme}://{url.netloc.decode()}".removesuffix(":443" if url.scheme == "https" else ":80")


@cache
def _ssl_context() -> ssl.SSLContext:
    """With the system's authorities, which include a campus's own."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _advice(url: str, cause: str) -> str:
    if "certificate" in cause.lower():
        return "If its authority is your campus's own, add that to this system's trusted certificates."
    host = httpx.URL(url).host
    if getproxies().keys() & {"all", url.partition(":")[0]} and not proxy_bypass(host):
        return f"The request went to your proxy. To go without it, set NO_PROXY={host}."
    return "Is the site running?"


class Connection:
    """Raises BadInput when the site refuses a request, and JudgeFailure when it fails or cannot be reached."""

    def __init__(self, url: str, token: str | None = None) -> None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise BadInput("bad_token", "That is not an API token: a token is one word of plain ASCII.")
        self.url = site_url(url)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            self._http = httpx.Client(
                base_url=f"{self.url}/api/v1", headers=headers, timeout=TIMEOUT_SECONDS, verify=_ssl_context()
            )
        except (ValueError, httpx.InvalidURL):  # Its message can hold the proxy's password.
            message = "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is not an http://, https:// or socks5:// URL."
            raise BadInput("bad_proxy", message) from None

    def close(self) -> None:
        self._http.close()

    def get(self, model: type[Model], path: str, **query: str | int | None) -> Model:
        return self.call(model, "GET", path, params=parameters(**query))

    def send(self, model: type[Model], method: str, path: str, body: object) -> Model:
        # As ASCII, so that an argument which is not UTF-8 reaches the site, and is refused there by its field.
        content, headers = json.dumps(body) if body else None, {"Content-Type": "application/json"}
        return self.call(model, method, path, content=content, headers=headers, timeout=LONG_WAIT)

    def call(self, model: type[Model], method: str, path: str, **options: Any) -> Model:
        body = BytesIO()
        response = self._receive(body, LARGEST_RESPONSE, method, path, **options)
        return self._parsed(model, response, body)

    def download(self, path: str, file: IO[bytes], limit: int, **query: int | str | None) -> None:
        self._receive(file, limit, "GET", path, params=parameters(**query), timeout=LONG_WAIT)

    def _receive(self, file: IO[bytes], limit: int, method: str, path: str, **options: Any) -> httpx.Response:
        """Writes the body of a success to `file`, and raises for any other response."""
        refusal = BytesIO()
        try:
            with self._http.stream(method, path, **options) as response:
                target, most = (file, limit) if response.is_success else (refusal, LARGEST_RESPONSE)
                size = 0
                for chunk in response.iter_bytes():
                    size += len(chunk)
                    if size > most:
                        raise BadInput("too_large", f"{self.url} sent more than the limit of {most // MIB:,} MiB.")
                    target.write(chunk)
        except (httpx.HTTPError, SOCKSError, UnicodeError) as error:
            cause = str(error) or type(error).__name__
            raise JudgeFailure(
                "unreachable", f"Cannot reach {self.url}: {cause}. {_advice(self.url, cause)}"
            ) from error
        if response.is_success:
            return response
        problem = self._parsed(Refusal, response, refusal).error
        if response.is_server_error:
            raise JudgeFailure(problem.code, problem.message)
        if problem.retry_at:
            raise TooMany(problem.code, problem.message, problem.retry_at, problem.field)
        raise BadInput(problem.code, problem.message, problem.field)

    def _parsed(self, model: type[Model], response: httpx.Response, body: BytesIO) -> Model:
        with suppress(ValidationError):
            return model.model_validate_json(body.getvalue())
        # The response came from something else: a proxy, or another program on that port.
        said = f"{self.url} answered {response.status_code} {response.reason_phrase}"
        if response.is_server_error:
            raise JudgeFailure("unavailable", f"{said}.")
        if response.has_redirect_location:
            raise BadInput("bad_url", f"{said}, pointing to {response.headers['location']}. Use that site's URL.")
        raise BadInput("bad_url", f"{said}, and not as a Tenguess site does.")


def checked_slug(text: str) -> str:
    """A slug goes into a path, where `..` or `?` would choose another route."""
    if not SLUG.fullmatch(text):
        raise BadInput("unknown_contest", f"There is no contest called {text!r}. Give its slug, as in guess-the-word.")
    return text


def name_in_path(name: str) -> str:
    """A username, as one part of a path. None starts with a dot or holds a slash, which would choose another route."""
    if "/" in name or not name.strip()[:1].isalnum():
        raise BadInput("unknown_user", f"There is no account called {name[:60]!r}.")
    return quote(utf8(name), safe="")


def utf8(text: str) -> str:
    """A file name or an argument can hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()


def parameters(**query: str | int | None) -> dict[str, str]:
    return {name: utf8(str(value)) for name, value in query.items() if value is not None}
