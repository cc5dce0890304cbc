"""A statement's attachments: their names, limits and kinds."""

import re
import unicodedata
from pathlib import PurePosixPath
from urllib.parse import quote

from pydantic import BaseModel, Field

from judge.errors import BadInput
from judge.games.rules import MIB
from judge.schemas.refusals import TooLarge

MAX_ATTACHMENTS = 30
MAX_ATTACHMENT_BYTES = 8 * MIB
MAX_TOTAL_BYTES = 32 * MIB
MAX_NAME = 100

_PICTURE_TYPES = {
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
}
_RESERVED = '/\\<>:"|?*#%[]`'
# No slug has an extension, so a statement's relative link to another contest is never taken for an attachment.
_NAME = re.compile(rf"(?![. ])[^{re.escape(_RESERVED)}]+\.[A-Za-z0-9]{{1,10}}")


class AttachmentInfo(BaseModel):
    name: str
    size: int = Field(description="In bytes.")
    sha256: str
    url: str = Field(description="The path of its content.")


class AttachmentList(BaseModel):
    attachments: list[AttachmentInfo]


def normalised_name(name: str) -> str:
    """macOS writes accents apart from their letters, and a narrow space in a screenshot's name."""
    return unicodedata.normalize("NFKC", name)


def is_attachment_name(name: str) -> bool:
    return len(name) <= MAX_NAME and name.isprintable() and bool(_NAME.fullmatch(name))


def checked_attachment(name: str, content: bytes) -> str:
    """The name under which it is stored."""
    name = normalised_name(name)
    if not is_attachment_name(name):
        rule = f"up to {MAX_NAME} characters, ends in an extension such as .png, and has none of {' '.join(_RESERVED)}"
        raise BadInput("bad_attachment", f"Rename {name[:MAX_NAME]!r}: an attachment's name is {rule}", "file")
    if not content:
        raise BadInput("bad_attachment", f"{name!r} is empty.", "file")
    if len(content) > MAX_ATTACHMENT_BYTES:
        raise TooLarge(
            "too_large", f"{name!r} is over an attachment's limit of {MAX_ATTACHMENT_BYTES // MIB} MiB.", "file"
        )
    return name


def picture_type(name: str) -> str | None:
    """The media type of one that a statement can show."""
    return _PICTURE_TYPES.get(PurePosixPath(name).suffix.lower())


def url_of(slug: str, name: str) -> str:
    return f"/contests/{slug}/attachments/{quote(name)}"
