"""A contest that is named on the command line: by the URL of its page, or by the path of its archive."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from judge.archive.reader import open_archive
from judge.archive.terms import check_terms, game_of, not_installed
from judge.cli.remote import logins
from judge.client import Client, site_url
from judge.errors import BadInput
from judge.games.registry import all_names
from judge.schemas.terms import ContestTerms

_EXAMPLE = "http://127.0.0.1:8000/contests/spring-2030"
_CONTEST_PATH = re.compile(r"/+(?:api/v1/)?contests/([^/]+)(?:/.*)?")
_ROUND = re.compile(r"/contests/[^/]+/rounds/([^/?#]+)|[?&]round=([^&#]*)")


def read_terms(url_or_path: str) -> ContestTerms:
    """Checked terms. Raises BadInput, or JudgeFailure when the site fails or cannot be reached."""
    if is_url(url_or_path):
        with connect(url_or_path) as (client, slug):
            terms = client.terms(slug, round_in(url_or_path))
    else:
        with open_archive(archive_path(url_or_path)) as archive:
            if archive.duplicates:
                raise BadInput("bad_archive", f"The archive holds {archive.duplicates[0][:200]!r} more than once.")
            terms = archive.terms()
    check_terms(terms, game_of(terms))
    return terms


def require_installed(client: Client, slug: str, game: str) -> None:
    """Raises BadInput, which names the game's package if the contest's terms can be read yet."""
    if game not in all_names():
        package = None
        with suppress(BadInput):
            package = client.terms(slug).game_package
        raise not_installed(game, package)


def is_url(url_or_path: str) -> bool:
    return re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*://", url_or_path) is not None


def round_in(url: str) -> int | None:
    """The past round that the URL names, if any."""
    if (found := _ROUND.search(url.strip())) is None:
        return None
    if not re.fullmatch("[1-9][0-9]{0,8}", number := found[1] or found[2]):
        raise BadInput("bad_url", f"{number[:40]!r} is not a round's number. Write it like {_EXAMPLE}/rounds/1.")
    return int(number)


def archive_path(url_or_path: str) -> Path:
    if not os.path.lexists(url_or_path):
        message = f"There is no file {url_or_path!r}. Give a contest's archive, or its whole URL, as in {_EXAMPLE}."
        raise BadInput("unreadable_file", message)
    return Path(url_or_path)


@contextmanager
def connect(url: str) -> Iterator[tuple[Client, str]]:
    """A client of the contest's site, and the contest's slug."""
    site = site_url(url)
    found = _CONTEST_PATH.fullmatch(urlsplit(url.strip()).path)
    if not found:
        raise BadInput("bad_url", f"{url!r} is not a contest's URL. Write it like {_EXAMPLE}.")
    token = _token_for(site)
    with closing(Client(site, token)) as client:
        try:
            yield client, found[1]
        except BadInput as error:
            if token is None and error.code == "unknown_contest":
                advice = f"If it is by invitation, first run: tenguess login {site}"
                raise BadInput(error.code, f"{error.message} {advice}") from None
            raise


def _token_for(site: str) -> str | None:
    """The URL may be a stranger's, so TENGUESS_TOKEN goes only where `submit` would send it."""
    token = os.environ.get("TENGUESS_TOKEN")
    if token and site == logins.choose_site(os.environ.get("TENGUESS_URL")):
        return token
    return logins.token_for(site)
