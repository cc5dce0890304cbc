"""An organiser's own word lists, between the upload and the saving.

A browser cannot be handed a file back, so the words that were read travel on in the form, as KIND.kept.
"""

from dataclasses import replace

from starlette.datastructures import FormData, UploadFile

from judge.errors import BadInput
from judge.games import Game, Rules
from judge.games.wordlists import LARGEST_FILE, read_words

KINDS = ("words", "guesses")

_SEPARATOR = "\t"  # A line break would come back as two bytes.


def take_uploads(form: FormData, typed: dict[str, str], game: Game, stored: Rules | None) -> None:
    """Moves each good file into `typed`, and only then refuses a bad one."""
    refusals = []
    for kind in KINDS:
        if typed.pop(f"{kind}.remove", ""):
            typed |= {f"{kind}.kept": "", f"{kind}.file": "", f"{kind}.note": "", f"{kind}.stored": ""}
        file = form.get(kind)
        if isinstance(file, UploadFile) and file.filename:
            name, rules = file.filename[-100:], game.rules
            if kind == "guesses":
                rules = replace(rules, words=list_of(typed, "words", stored))
            try:
                words, notes = read_words(file.file.read(LARGEST_FILE + 1), name, game, rules)
            except BadInput as error:
                refusals.append(type(error)(error.code, error.message, kind))
            else:
                typed |= {f"{kind}.kept": _SEPARATOR.join(words), f"{kind}.file": name, f"{kind}.note": " ".join(notes)}
    if refusals:
        raise refusals[0]


def list_of(typed: dict[str, str], kind: str, stored: Rules | None) -> tuple[str, ...] | None:
    """The one that was uploaded last, or else the one that the contest has."""
    if kept := typed.get(f"{kind}.kept"):
        return tuple(kept.split(_SEPARATOR))
    if stored and typed.get(f"{kind}.stored"):
        return stored.words if kind == "words" else stored.guesses
    return None
