"""From a browser's form to the models that the API takes, so that both are checked alike."""

from typing import Annotated, TypeVar

from fastapi import Form
from pydantic import BaseModel, ValidationError

from judge.errors import BadInput
from judge.schemas.fields import field_of, reason_of

Text = Annotated[str, Form()]
Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], **fields: object) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        field = field_of(problem["loc"])
        raise BadInput("bad_field", f"{field}: {reason_of(problem)}.", field) from None
