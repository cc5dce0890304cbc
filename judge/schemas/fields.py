"""The validated field types of request bodies."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from judge.errors import BadInput

MAX_ROUND = 2**31 - 1
MAX_SLUG = 64
MAX_TITLE = 120
MAX_MESSAGE = 4_000
MAX_TEXT = 10_000
"""Of a field that has a lower limit of its own, with a refusal in its own words."""
MAX_KEYS = 100
MAX_SECTION = 300
MAX_MARK = 10_000
MAX_ID = 2**63 - 1
SLUG = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")
YEARS = range(1970, 9000)
Model = TypeVar("Model", bound=BaseModel)


class RequestBody(BaseModel):
    """The body of a request. An unknown field is refused: with `ends_at` misspelt, a contest would never close."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, given: object) -> object:
        return few_keys(given)


def few_keys(given: object) -> object:
    """Before the keys are looked at, or each of a hundred thousand would be given an error of its own."""
    if isinstance(given, dict) and len(given) > MAX_KEYS:
        raise ValueError(f"an object has at most {MAX_KEYS} fields")
    return given


def _slug(text: str) -> str:
    if not SLUG.fullmatch(text):
        raise ValueError("use lower-case letters and digits, joined by single hyphens, as in spring-2030")
    return text


def _one_line(text: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text):
        raise ValueError("write one line of text, without control characters")
    return _not_blank(text)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it cannot be blank")
    return text.strip()


def _lines(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.search("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("it holds a control character")
    return text


def _require_date_text(value: object) -> object:
    """Pydantic reads a number, also a quoted one, as seconds since 1970, so `20300601` would be a day in 1970."""
    if isinstance(value, datetime) or (isinstance(value, str) and re.match(r"\d{4}-", value)):
        return value
    raise ValueError("write a time with its zone, as in 2030-06-01T18:00:00Z")


def _in_utc(time: datetime) -> datetime:
    if time.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}")
    return time.astimezone(UTC)


Slug = Annotated[str, Field(max_length=MAX_SLUG, examples=["spring-2030"]), AfterValidator(_slug)]
Line = Annotated[str, Field(max_length=MAX_TITLE), AfterValidator(_one_line)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Lines = Annotated[str, AfterValidator(_lines)]
Message = Annotated[str, Field(max_length=MAX_MESSAGE), AfterValidator(_lines), AfterValidator(_not_blank)]
Time = Annotated[AwareDatetime, BeforeValidator(_require_date_text), AfterValidator(_in_utc)]
Id = Annotated[int, Field(strict=True, ge=1, le=MAX_ID)]
Mark = Annotated[float, Field(strict=True, ge=0, le=MAX_MARK)]
Flag = Annotated[bool, Field(strict=True)]


def field_of(location: Iterable[object]) -> str:
    return ".".join(str(part)[:60] for part in location)


def reason_of(problem: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in our words where its own would not help."""
    return {
        "extra_forbidden": "there is no such field",
        "timezone_aware": "write the time with its zone, as in 2030-06-01T18:00:00Z or 2030-06-01T18:00:00+02:00",
    }.get(problem["type"]) or str(problem["msg"]).removeprefix("Value error, ")


def checked(model: type[Model], **fields: object) -> Model:
    """The model, or BadInput with the first field that is at fault."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        field = field_of(problem["loc"])
        raise BadInput("bad_field", f"{field}: {reason_of(problem)}.", field) from None
