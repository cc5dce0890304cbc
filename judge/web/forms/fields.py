"""The kinds of text that a form's fields hold."""

from typing import Annotated

from fastapi import Form

from judge.schemas.fields import MAX_TEXT
from judge.web.middleware.http import MAX_BODY_BYTES

Text = Annotated[str, Form(max_length=MAX_TEXT)]
LongText = Annotated[str, Form(max_length=MAX_BODY_BYTES)]
"""For a source or a list. Its route has a lower limit, and hands the text back with the refusal."""
