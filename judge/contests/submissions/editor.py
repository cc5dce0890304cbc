"""From what is in the site's editor, or in its file input, to an upload."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePath

from judge.contests.submissions.enqueue import Upload
from judge.errors import BadInput
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.pasted import unfence
from submissions.intake.recognition import choose_language
from submissions.languages import Language, all_languages, find_language

SAMPLE_CHARACTERS = 10_000
"""The characters of a source from which its language is told."""
_CLEAR_LEAD = 3
"""How many more syntax features must match, or one less if the selected language has none. C and C++ share some."""


@dataclass(frozen=True)
class Draft:
    """The editor's form. After an error, the page is filled from it again."""

    source: str = ""
    language: str = ""
    style: str = ""
    file: Upload | None = None
    """It wins over `source`. With scripts on, an edit takes the file out of the form."""
    form_key: str = ""
    """Made anew each time the form is shown."""


def upload_of(draft: Draft) -> Upload:
    if draft.file:
        data, filename = draft.file.data, draft.file.filename
        language = language_of(text_of(data), filename, draft.language)
    elif draft.source.strip():
        language = language_of(draft.source, "", draft.language)
        data, filename = draft.source.encode(errors="replace"), language.source_name if language else "pasted"
    else:
        raise BadInput("empty_file", "The editor is empty. Write or paste a bot, or choose a file.", "file")
    language_id = language.id if language else None
    # A double click repeats all of this. The same form sent again after an edit is a new submission.
    key = sha256(repr((draft.form_key, language_id, draft.style, data)).encode()).hexdigest()
    return Upload(data, filename, language_id, draft.style, key if draft.form_key else None)


def language_of(text: str, filename: str, selected: str) -> Language | None:
    """That of the file's name, or else the selected one unless the text is plainly in another.

    None leaves it to the intake, which says what is wrong.
    """
    if PurePath(filename).suffix.lower() not in ("", ".txt") or PurePath(filename).suffixes[1:]:
        with suppress(IntakeError):
            return choose_language(text[:SAMPLE_CHARACTERS], filename, None)
        return None
    chosen = find_language(selected)
    if chosen is None:
        return None
    scores = {each.id: each.syntax.likeness(unfence(text[:SAMPLE_CHARACTERS], each).text) for each in all_languages()}
    leaders = [each for each in all_languages() if scores[each.id] == max(scores.values())]
    lead = scores[leaders[0].id] - scores[chosen.id]
    return leaders[0] if len(leaders) == 1 and lead >= _CLEAR_LEAD - (not scores[chosen.id]) else chosen


def text_of(data: bytes) -> str:
    """Empty for what is not text."""
    try:
        return decode(data, "source code")[0]
    except IntakeError:
        return ""
