"""The stored response to a form that was sent.

A response can hold a password, a token or a session's cookie. It is encrypted with a key that is derived from the form,
whose random `form_id` is stored nowhere, so the database and its backups reveal nothing of it.
"""

import zlib
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from hashlib import sha256

from cryptography.fernet import Fernet
from pydantic import BaseModel, ConfigDict
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from judge.accounts.tokens import SESSION_LIFE
from judge.store.database import Database
from judge.store.models import SentForm, utc_now


class StoredResponse(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    session_before: str
    session_after: str
    """The browser's session cookie, empty for a guest."""


@dataclass(frozen=True)
class Receipt:
    database: Database
    key: bytes
    """A SHA-256 of the form's URL and all its fields."""

    @property
    def _id(self) -> bytes:
        return sha256(self.key).digest()

    @property
    def _cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self.key))

    def find(self) -> SentForm | None:
        with self.database.read() as session:
            return session.get(SentForm, self._id)

    def claim(self) -> bool:
        """False if another request, in any process, has claimed it first. It lasts as long as a session can."""
        try:
            with self.database.write() as session:
                session.add(SentForm(digest=self._id, expires_at=utc_now() + SESSION_LIFE))
        except IntegrityError:
            return False
        return True

    def release(self) -> None:
        with self.database.write() as session:
            session.execute(delete(SentForm).where(SentForm.digest == self._id))

    def store(self, response: StoredResponse) -> int:
        """Returns the bytes that it takes."""
        encrypted = self._cipher.encrypt(zlib.compress(response.model_dump_json().encode()))
        with self.database.write() as session:
            session.execute(update(SentForm).where(SentForm.digest == self._id).values(response=encrypted))
        return len(encrypted)

    def decrypt(self, encrypted: bytes) -> StoredResponse:
        return StoredResponse.model_validate_json(zlib.decompress(self._cipher.decrypt(encrypted)))
