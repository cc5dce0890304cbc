"""Names and passwords."""

import unicodedata
from functools import partial
from itertools import count

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import select, union
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from judge.accounts.codes import new_code
from judge.errors import BadInput
from judge.schemas.refusals import Conflict, NotFound, NotSignedIn
from judge.store.aliases import new_alias
from judge.store.models import Role, User, name_key
from judge.store.models.base import BLANK

MAX_NAME = 40
MAX_DISPLAY_NAME = 60
MIN_PASSWORD = 8
MAX_PASSWORD = 256
NAME_PUNCTUATION = " .-_'"
DELETED = "Deleted account"

_JOINERS = "\u200c\u200d"  # Persian and emoji are spelt with these.

_hasher = PasswordHasher()
# A generated password is too random to be guessed from any hash, and a roster needs a thousand in one request.
_light_hasher = PasswordHasher(time_cost=1, memory_cost=1024, parallelism=1)


def add_user(
    session: Session, name: str, *, role: Role = Role.ENTRANT, password: str | None = None, aliased: bool = False
) -> User:
    """A user without a password cannot sign in to the pages, and acts through API tokens alone.

    Boards show the name that they sign in with or, if `aliased`, a generated one.
    """
    name = _normalise(name)
    _check_name(name)
    # Hashed before the first statement, which on SQLite takes the only write lock.
    password_hash = None if password is None else new_password_hash(password)
    refusal = Conflict("name_taken", f"The name {name!r} is taken. Choose another.", "name")
    if not aliased and _is_in_use(session, name):
        raise refusal
    shown = new_alias(partial(_is_in_use, session)) if aliased else name
    user = User(name=name, display_name=shown, password_hash=password_hash, role=role)
    try:
        with session.begin_nested():
            session.add(user)
    except IntegrityError:
        raise refusal from None
    return user


def _is_in_use(session: Session, name: str) -> bool:
    key = name_key(name)
    return (
        session.scalar(select(User.id).where((User.name_key == key) | (User.display_key == key)).limit(1)) is not None
    )


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name_key == key_of(name), User.deleted_at.is_(None)))


def is_named(user: User, name: str) -> bool:
    return user.name_key == key_of(name)


def key_of(name: str) -> str:
    """The same for every way to type one name."""
    return name_key(_normalise(name))


def require_user(session: Session, name: str) -> User:
    if user := find_user(session, name):
        return user
    raise unknown_user(name)


def unknown_user(name: str) -> NotFound:
    return NotFound("unknown_user", f"There is no account called {name[:MAX_NAME]!r}.")


def free_name(session: Session, full_name: str) -> str:
    """A name to sign in with that nobody has: `ada.lovelace`, or else `ada.lovelace2`."""
    letters = (character if unicodedata.category(character)[0] in "LMN" else " " for character in full_name.lower())
    stem = _normalise(".".join(BLANK.sub("", "".join(letters)).split()))[: MAX_NAME - 6]
    stem = stem if stem[:1].isalnum() else "entrant"
    keys = (
        select(key).where(key.startswith(name_key(stem), autoescape=True)) for key in (User.name_key, User.display_key)
    )
    taken = set(session.scalars(union(*keys)))
    names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if name_key(name) not in taken)


def issue_password(user: User) -> str:
    password = new_code()
    user.password_hash = _light_hasher.hash(password)
    return password


def has_issued_password(user: User) -> bool:
    """Whether the password is still one that `issue_password` generated, and so someone else has seen."""
    return user.password_hash is not None and not _light_hasher.check_needs_rehash(user.password_hash)


def require_own_password(session: Session, user: User, purpose: str) -> None:
    """Before an account gains what the organiser who made it must not have. Admins may see everything anyway."""
    if user.made_by_id and has_issued_password(user) and session.get_one(User, user.made_by_id).role is not Role.ADMIN:
        message = (
            f"The password of {user.name} was handed out by the organiser who made the account. Before it can "
            f"{purpose}, its owner must choose their own password, on the account page."
        )
        raise Conflict("password_given", message)


def checked_display_name(name: str, field: str = "display_name") -> str:
    """For a person or a team on a board. Nobody types it, so it may hold any visible character."""
    name = _normalise(name)
    if not 1 <= len(name) <= MAX_DISPLAY_NAME:
        raise BadInput("bad_name", f"A name on the board has 1 to {MAX_DISPLAY_NAME} characters.", field)
    for character in name:
        if unicodedata.category(character)[0] == "C" and character not in _JOINERS:
            raise BadInput("bad_name", f"A name cannot hold {character!r}.", field)
    if not any(unicodedata.category(character)[0] in "LNS" for character in BLANK.sub("", name)):
        raise BadInput("bad_name", "A name needs a letter, a digit or a symbol.", field)
    return name


def check_password(user: User | None, password: str) -> User:
    """The user, if this is their password. It needs no session, so that none is held while it hashes."""
    refusal = NotSignedIn("bad_login", "The name or the password is wrong.")
    if len(password) > MAX_PASSWORD:
        raise refusal
    if user is None or user.password_hash is None:
        _hash(password)  # So that the time taken does not tell which of the two was wrong.
        raise refusal
    try:
        _hasher.verify(user.password_hash, _password_bytes(password))
    except VerifyMismatchError:
        raise refusal from None
    return user


def _normalise(name: str) -> str:
    # Normalising a long run of accents takes quadratic time, and what is cut here is too long for a name anyway.
    return unicodedata.normalize("NFC", " ".join(name.split())[: MAX_NAME * 10])


def _check_name(name: str) -> None:
    if not 1 <= len(name) <= MAX_NAME:
        raise BadInput("bad_name", f"A name has 1 to {MAX_NAME} characters.", "name")
    for character in name:
        allowed = unicodedata.category(character)[0] in "LMN" or character in NAME_PUNCTUATION
        if not allowed or BLANK.match(character):
            message = f"A name cannot hold {character!r}. Use letters, digits, spaces and . - _ '"
            raise BadInput("bad_name", message, "name")
    if not name[0].isalnum():
        raise BadInput("bad_name", "A name starts with a letter or a digit.", "name")


def new_password_hash(password: str, field: str = "password") -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise BadInput("bad_password", f"A password has {MIN_PASSWORD} to {MAX_PASSWORD} characters.", field)
    return _hash(password)


def _hash(password: str) -> str:
    return _hasher.hash(_password_bytes(password))


def _password_bytes(password: str) -> bytes:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
