"""The saved API tokens. Each is kept with its site, so that `--url` never sends one to another."""

from pathlib import Path

from platformdirs import user_config_path
from pydantic import BaseModel, ValidationError

from judge.cli.remote.files import new_file
from judge.client import site_url
from judge.errors import BadInput

DEFAULT_URL = "http://127.0.0.1:8000"


class Logins(BaseModel):
    url: str = DEFAULT_URL
    tokens: dict[str, str] = {}


def choose_site(url: str | None) -> str:
    return site_url(url or _load().url)


def token_for(url: str) -> str | None:
    return _load().tokens.get(url)


def save(url: str, token: str) -> Path:
    path = _path()
    logins = Logins(url=url, tokens={**_load().tokens, url: token})
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with new_file(path, overwrite=True, private=True) as file:
            file.write(f"{logins.model_dump_json(indent=2)}\n".encode())
    except OSError as error:
        raise BadInput("bad_login_file", f"Cannot write {path}: {error.strerror}.") from error
    return path


def _path() -> Path:
    return user_config_path("tenguess") / "login.json"


def _load() -> Logins:
    path = _path()
    try:
        return Logins.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Logins()
    except OSError as error:
        raise BadInput("bad_login_file", f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise BadInput("bad_login_file", f"{path} is damaged. Delete it, then run: tenguess login") from error
