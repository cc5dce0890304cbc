"""The words that pages have for a contest's fields, in place of the names that the API and contest files use."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from judge.errors import BadInput
from judge.web.pages.organise.times import zone_of

LABELS = {
    "title": "Title",
    "slug": "Address",
    "game": "Game",
    "statement": "Statement",
    "starts_at": "Start",
    "ends_at": "Deadline",
    "freeze_at": "Freeze",
    "access": "Who may enter",
    "team_size": "Team size",
    "open_sources": "Open sources",
    "languages": "Languages",
    "max_bytes": "Largest upload",
    "practice_games": "Practice cases",
    "provisional_games": "Leaderboard cases",
    "final_games": "Final cases",
    "every_secret": "Play every secret",
    "isolated": "Restart for each case",
    "tie_break": "Ties",
    "words": "Word list",
    "guesses": "Further legal guesses",
    "limits.average_seconds": "Average time a case",
    "limits.case_seconds": "Longest case",
    "limits.load_seconds": "Time to load",
    "limits.compile_seconds": "Time to compile",
    "limits.memory_mib": "Memory",
    "quotas": "Quotas",
    "quotas.per_day": "Submissions a day",
    "quotas.gap_seconds": "Pause between two",
    "quotas.gap_after": "Pause begins after",
    "quotas.pending": "Waiting at once",
}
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
_WRITTEN = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) UTC")


def label_of(field: str) -> str:
    return (
        LABELS.get(field)
        or LABELS.get(field.partition(".")[0])
        or field.rpartition(".")[2].replace("_", " ").capitalize()
    )


def plainly(error: BadInput, typed: Mapping[str, str]) -> BadInput:
    """The same refusal in the form's words, with its times in the form's zone."""
    field, zone = error.field or "", zone_of(typed) or UTC

    def local(written: re.Match[str]) -> str:
        moment = datetime.fromisoformat(f"{written[1]}Z").astimezone(zone)
        return f"{moment:%H:%M} on {moment.day} {moment:%b %Y} ({zone})"

    if field and error.message.startswith(f"{field}: "):
        message = label_of(field) + error.message.removeprefix(field)
        for theirs, ours in _PHRASES.items():
            message = message.replace(theirs, ours)
        return type(error)(error.code, _WRITTEN.sub(local, message), field)
    return error
