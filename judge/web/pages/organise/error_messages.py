"""A refusal of a contest's fields, in the words of the organiser's forms."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from judge.contests.state import UTC_TIME
from judge.errors import BadInput
from judge.schemas.labels import label_of
from judge.web.pages.organise.times import zone_of

_PHRASES = {
    "move the deadline itself, with `shorten`": "use Move the deadline, on the Overview",
    "later than starts_at": "later than the start",
    "later than ends_at": "later than the deadline",
    "earlier than freeze_at": "earlier than the freeze",
    "above case_seconds": "above the longest case",
    "it needs `words`": "it needs a word list",
    "leave it out, since every_secret": "leave it empty, since playing every secret",
    "its team_size": "its team size",
    "Input should be less than or equal to": "it can be at most",
    "Input should be greater than or equal to": "it must be at least",
    "String should have": "it can have",
    "Value should have": "it can have",
}


def in_form_terms(error: BadInput, typed: Mapping[str, str]) -> BadInput:
    """The same refusal in the form's words, with its times in the form's zone."""
    field, zone = error.field or "", zone_of(typed) or UTC

    def local(written: re.Match[str]) -> str:
        moment = datetime.fromisoformat(f"{written[1]}Z").astimezone(zone)
        return f"{moment:%H:%M} on {moment.day} {moment:%b %Y} ({zone})"

    if field and error.message.startswith(f"{field}: "):
        message = label_of(field) + error.message.removeprefix(field)
        for theirs, ours in _PHRASES.items():
            message = message.replace(theirs, ours)
        return type(error)(error.code, UTC_TIME.sub(local, message), field)
    return error
