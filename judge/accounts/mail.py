"""Sending plain-text mail. It can take seconds, so no caller may hold a transaction."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

import structlog
import truststore

from judge.errors import BadInput
from judge.schemas.refusals import Conflict
from judge.settings import LOOPBACK, Settings

TIMEOUT_SECONDS = 15
MAX_ADDRESS = 254

# ASCII only: some other letters turn into ASCII ones in lower case, and one address could then pass for another.
_ADDRESS = re.compile(r"[\w'+-]+(?:\.[\w'+-]+)*@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)*", re.ASCII)
_SEVEN_BIT = SMTP.clone(cte_type="7bit")

log = structlog.get_logger()


def as_address(text: str) -> str:
    """In lower case, or empty if it is not one plain address."""
    text = text.strip()
    return text.lower() if len(text) <= MAX_ADDRESS and _ADDRESS.fullmatch(text) else ""


class AddressRefused(BadInput):
    """The mail server works, and does not take this recipient."""


@dataclass(frozen=True)
class Letter:
    to: str
    subject: str
    text: str


@dataclass(frozen=True)
class Mailer:
    server: smtplib.SMTP
    sender: str

    def send(self, letter: Letter) -> None:
        message, address = EmailMessage(_SEVEN_BIT), parseaddr(self.sender)[1]
        message["From"], message["To"] = self.sender, letter.to
        # The parser would decode an encoded word in a contest's title, and that can hold a line break.
        message["Subject"] = " ".join(letter.subject.replace("=?", "= ?").split())
        message["Date"], message["Message-ID"] = formatdate(usegmt=True), make_msgid(domain=address.partition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(letter.text)
        with _explained("did not take a message"):
            try:
                self.server.send_message(message, address, [letter.to])
            except smtplib.SMTPRecipientsRefused as error:
                code, reply = error.recipients[letter.to]
                if code == 421:  # It has closed the connection.
                    raise smtplib.SMTPResponseException(code, reply) from None
                refusal = f"The mail server refused the address {letter.to}: {_reply(code, reply)}."
                log.warning("The mail server refused an address.", cause=_reply(code, reply))
                raise AddressRefused("address_refused", refusal, "address") from None


def require_mail(settings: Settings) -> None:
    if not settings.smtp_url:
        raise Conflict("no_mail", "This site sends no e-mail. Its operator can set TENGUESS_SMTP_URL.")


@contextmanager
def connect(settings: Settings) -> Iterator[Mailer]:
    """Encrypted, with the server's certificate checked, unless it is `smtp://` to this host."""
    require_mail(settings)
    url, tls = urlsplit(settings.smtp_url or ""), truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    host, own_name = url.hostname or "", urlsplit(settings.public_url or "").hostname
    with _explained("cannot be reached"):
        if url.scheme == "smtps":
            server: smtplib.SMTP = smtplib.SMTP_SSL(
                host, url.port or 465, own_name, timeout=TIMEOUT_SECONDS, context=tls
            )
        else:
            server = smtplib.SMTP(host, url.port or 587, own_name, timeout=TIMEOUT_SECONDS)
    with closing(server):
        if url.scheme == "smtp" and host not in LOOPBACK:
            with _explained("cannot be used with encryption"):
                server.starttls(context=tls)
        if url.username:
            with _explained("refused the site's name or password"):
                server.login(unquote(url.username), unquote(url.password or ""))
        yield Mailer(server, settings.mail_from or "")
        with suppress(OSError):  # It has taken the messages by now.
            server.quit()


@contextmanager
def _explained(problem: str) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:  # smtplib's errors are of the first kind, and it takes ASCII passwords.
        if isinstance(error, smtplib.SMTPResponseException):
            cause = _reply(error.smtp_code, error.smtp_error)
        else:
            cause = "only ASCII can be sent" if isinstance(error, UnicodeError) else error.strerror or str(error)
        log.warning(f"The mail server {problem}.", cause=cause)
        raise Conflict("mail_failed", f"The mail server {problem}: {cause.rstrip('.')}.") from None


def _reply(code: int, text: bytes | str) -> str:
    words = (text.decode(errors="replace") if isinstance(text, bytes) else text).split()
    return f"{code} {' '.join(words)[:200]}".rstrip(". ")
