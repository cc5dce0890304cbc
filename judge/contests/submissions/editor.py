"""From what is in the site's editor, or in its file input, to an upload."""

from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from pathlib import PurePath

from judge.contests.submissions.enqueue import Upload
from judge.errors import BadInput
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.entry import SOURCE_BYTES, EntryLimits, open_entry, packing
from submissions.intake.main_file import UnclearEntry, language_of_path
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

    @property
    def packed(self) -> Upload | None:
        """The file, if it is a zip or a notebook. The editor shows its main file, and cannot change it."""
        return self.file if self.file and packing(self.file.file, self.file.filename) else None

    @property
    def text(self) -> str:
        """Empty for a file that the editor cannot hold."""
        if self.file is None:
            return self.source
        if self.packed:
            return ""
        self.file.file.seek(0)
        data = self.file.file.read(SOURCE_BYTES + 1)
        return text_of(data) if len(data) <= SOURCE_BYTES else ""


@dataclass(frozen=True)
class Preview:
    """A draft as the judge will read it."""

    text: str = ""
    language: str | None = None
    packed: bool = False
    entry: str | None = None
    """The main file, if there are several."""
    sources: tuple[str, ...] = ()
    """Those that could be the main file."""
    files: int = 1
    problem: str = ""


def preview_of(draft: Draft) -> Preview:
    if not (packed := draft.packed):
        text = draft.text
        language = language_of(text, draft.file.filename if draft.file else "", draft.language)
        return Preview(text, language.id if language else None)
    try:
        entry = open_entry(packed.file, packed.filename, EntryLimits(), main=packed.entry)
        text = text_of(entry.data)
        language = choose_language(text[:SAMPLE_CHARACTERS], entry.name, entry.language)
    except UnclearEntry as error:
        return Preview(packed=True, sources=tuple(error.candidates), problem=f"{error.reason} Choose the main file.")
    except IntakeError as error:
        return Preview(packed=True, problem=error.message)
    sources = (entry.name, *filter(language_of_path, entry.others))
    return Preview(text, language.id, True, entry.name if entry.others else None, sources, 1 + len(entry.others))


def upload_of(draft: Draft) -> Upload:
    if draft.file:
        upload = draft.file
        language = None if draft.packed else language_of(draft.text, upload.filename, draft.language)
    elif draft.source.strip():
        language = language_of(draft.source, "", draft.language)
        upload = Upload(BytesIO(draft.source.encode(errors="replace")), language.source_name if language else "pasted")
    else:
        raise BadInput("empty_file", "The editor is empty. Write or paste a bot, or choose a file.", "file")
    language_id = language.id if language else None
    # A double click repeats all of this. The same form sent again after an edit is a new submission.
    key = sha256(repr((draft.form_key, language_id, draft.style, upload.entry, upload.digest())).encode()).hexdigest()
    return replace(upload, language=language_id, style=draft.style, idempotency_key=key if draft.form_key else None)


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
