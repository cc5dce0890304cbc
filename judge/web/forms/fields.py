"""From a browser's form to the models that the API takes, so that both are checked alike."""

from typing import Annotated, TypeVar

from fastapi import Form
from pydantic import BaseModel, ValidationError

from judge.errors import BadInput
from judge.schemas.fields import MAX_TEXT, field_of, reason_of
from judge.web.guards import MAX_BODY_BYTES

Text = Annotated[str, Form(max_length=MAX_TEXT)]
LongText = Annotated[str, Form(max_length=MAX_BODY_BYTES)]
"""For a source or a list. Its route has a lower limit, and hands the text back with the refusal."""
Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], **fields: object) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        field = field_of(problem["loc"])
        raise BadInput("bad_field", f"{field}: {reason_of(problem)}.", field) from None
