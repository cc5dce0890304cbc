"""Configuration of a server, from options and `TENGUESS_*` environment variables."""

import json
import os
import re
import tempfile
from email.utils import parseaddr
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import SplitResult, urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from judge.errors import BadInput
from judge.host import default_site_processes, default_slots
from submissions.errors import IntakeError
from submissions.languages import get_language

PREFIX = "TENGUESS_"
MAX_PROCESSES = 64
MAX_WORKERS = 256
SPARE_SLOTS = 1
MAX_ATTEMPTS = 3
RENEWALS_A_LEASE = 4
MAX_PROVIDERS = 10
LOOPBACK = "localhost", "127.0.0.1", "::1"
"""The hosts to which secrets may go unencrypted."""


def _split_url(url: str, *schemes: str) -> SplitResult:
    parts = urlsplit(url)
    if parts.scheme not in schemes or not parts.hostname:
        raise ValueError(f"it must start with {' or '.join(f'{scheme}://' for scheme in schemes)} and a host")
    try:
        parts.port, parts.hostname.encode("idna")
    except ValueError:  # Its message can quote a part of a password.
        raise ValueError("its host or port is not valid. In a password, write / ? # as %2F %3F %23") from None
    if parts.query or parts.fragment or re.search(r"\s", url):
        raise ValueError("it must have no query, fragment or space")
    return parts


class Provider(BaseModel):
    """An OpenID provider."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    issuer: str
    client_id: str = Field(min_length=1)
    client_secret: str = Field(min_length=1, repr=False)
    label: str = Field(default="", max_length=40)
    """What its button calls it. By default its name."""
    scopes: str = "email profile"
    """Beside `openid`."""
    email_claim: str = ""
    """A claim that the operator trusts to hold the user's own address, in place of a verified `email`."""
    id_claim: str = ""
    """A claim that holds the id which rosters give."""

    @field_validator("issuer")
    @classmethod
    def _encrypted(cls, url: str) -> str:
        parts = _split_url(url, "https", "http")
        if parts.scheme == "http" and parts.hostname not in LOOPBACK:
            raise ValueError("it must start with https://, unless the provider is on this host")
        return url


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, env_nested_delimiter="__", frozen=True)

    data: Path = Field(default_factory=lambda: user_data_path("tenguess"))
    database_url: str | None = Field(default=None, repr=False)
    """None means SQLite in the data folder."""
    broker_url: str | None = Field(default=None, repr=False)
    """None means message files in the data folder."""
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    processes: int = Field(default_factory=default_site_processes, ge=1, le=MAX_PROCESSES)
    """How many processes serve the site on this host."""
    workers: int = Field(default_factory=lambda: min(default_slots(SPARE_SLOTS), MAX_WORKERS), ge=0, le=MAX_WORKERS)
    """How many batches this host plays at once."""
    niceness: int = Field(default=10, ge=0, le=19)
    """What workers and their bots add to their niceness, so that a site on the same host stays quick in a rush."""
    games: str | None = None
    """The games that get a contest at the start, separated by commas. None means all."""
    languages: str | None = None
    """The languages that this host offers, separated by commas. None means all that work."""
    lease_seconds: float = Field(default=20, ge=1, le=3600)
    sweep_seconds: float = Field(default=1, ge=0.05, le=3600)
    grace_seconds: float = Field(default=5, ge=0, le=3600)
    """How long after its deadline a contest stays undecided, for uploads that were received but are not yet stored."""
    max_attempts: int = Field(default=MAX_ATTEMPTS, ge=1, le=100)
    trusted_proxies: str = "127.0.0.1,::1"
    """The IP addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed, separated by commas."""
    rate_factor: float = Field(default=1, ge=0.1, le=1_000_000)
    """Multiplies every rate limit of the site."""
    metrics_token: str | None = Field(default=None, min_length=16, repr=False)
    """Opens /metrics and nothing else, so that a scraper needs no admin's token."""
    log_format: Literal["text", "json"] = "text"
    oidc: dict[Annotated[str, Field(pattern="^[a-z0-9]{1,20}$")], Provider] = Field({}, max_length=MAX_PROVIDERS)
    """By the name that is in their URLs."""
    smtp_url: str | None = Field(default=None, repr=False)
    """None means that the site sends no mail."""
    mail_from: str | None = Field(default=None, validate_default=True)
    public_url: str | None = Field(default=None, validate_default=True)
    """For links that leave the site. A request's Host header is its sender's to choose."""

    @field_validator("oidc")
    @classmethod
    def _labelled(cls, providers: dict[str, Provider]) -> dict[str, Provider]:
        return {name: each.model_copy(update={"label": each.label or name.title()}) for name, each in providers.items()}

    @field_validator("smtp_url")
    @classmethod
    def _known_mail_server(cls, url: str | None) -> str | None:
        if url is not None:
            _split_url(url, "smtp", "smtps")
        return url

    @field_validator("mail_from")
    @classmethod
    def _sender(cls, sender: str | None, info: ValidationInfo) -> str | None:
        address = parseaddr(sender)[1] if sender and sender.isprintable() else ""
        if info.data.get("smtp_url") and not (address.isascii() and re.fullmatch(r"[^@\s]+@[^@\s]+", address)):
            raise ValueError("mail needs a sender, such as Tenguess <judge@example.org>")
        return sender

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url is None:
            if info.data.get("oidc") or info.data.get("smtp_url"):
                raise ValueError("providers and mail need the site's URL, such as https://judge.example.org")
            return None
        parts = _split_url(url, "https", "http")
        if parts.path.strip("/") or "@" in parts.netloc:
            raise ValueError("it must have no path and no password")
        return url.rstrip("/")

    @field_validator("data")
    @classmethod
    def _absolute(cls, data: Path) -> Path:
        return Path(os.path.expanduser(data)).absolute()  # noqa: PTH111 - Path.expanduser raises on an unknown user.

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if url.startswith("sqlite:///"):
            file = url.removeprefix("sqlite:///")
            if file in ("", ":memory:"):
                raise ValueError("a SQLite database must be a file")
            return f"sqlite:///{Path(file).absolute()}"
        scheme, separator, rest = url.partition("://")
        if not separator or scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise ValueError("it must start with postgresql:// or sqlite:///")
        return f"postgresql+psycopg://{rest}"

    @field_validator("broker_url")
    @classmethod
    def _known_broker(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise ValueError("it must start with redis://, rediss:// or redis+socket://")
        return url

    @field_validator("trusted_proxies")
    @classmethod
    def _known_networks(cls, names: str) -> str:
        return ",".join(str(ip_network(name.strip(), strict=False)) for name in names.split(","))

    @field_validator("languages")
    @classmethod
    def _known_languages(cls, names: str | None) -> str | None:
        try:
            return names and ",".join(get_language(name).id for name in names.split(","))
        except IntakeError as error:
            raise ValueError(error.message.rstrip(".")) from None

    @property
    def renewal_seconds(self) -> float:
        return self.lease_seconds / RENEWALS_A_LEASE

    @property
    def cache(self) -> Path:
        """Compiled bots. Safe to delete."""
        return self.data / "cache"

    def environment(self) -> dict[str, str]:
        """The variables that give another process these settings. Unlike arguments, other users cannot read them."""
        values = self.model_dump()
        values["oidc"] = json.dumps(values["oidc"])
        return {PREFIX + name.upper(): "" if value is None else str(value) for name, value in values.items()}


def load_settings(**options: Any) -> Settings:
    """The settings from the environment, overridden by the options that are not None."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return Settings(**given)
    except SettingsError:
        raise BadInput("bad_setting", f"{PREFIX}OIDC cannot be used: it is not valid JSON.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        name = "__".join(str(part) for part in problem["loc"] if part != "[key]")
        where = f"--{name}" if name in given else PREFIX + name.upper()
        reason = problem["msg"].removeprefix("Value error, ")
        # The value is left out, since a URL can hold a password.
        raise BadInput("bad_setting", f"{where} cannot be used: {reason[0].lower()}{reason[1:]}.") from None


def prepare_data_folder(settings: Settings) -> None:
    """Make the data folder, and close it to other users: it holds the contests' keys."""
    try:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=settings.data):
            pass
        mode = settings.data.stat().st_mode
        if mode & 0o1000:
            raise OSError(0, "It is a folder that all users share")
        if mode & 0o077:
            settings.data.chmod(0o700)
    except OSError as error:
        reason = "It is a file" if isinstance(error, FileExistsError) else error.strerror
        message = f"The data folder {settings.data} cannot be used: {reason}. Choose another with --data."
        raise BadInput("bad_data_folder", message) from None
