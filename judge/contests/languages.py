"""Which languages can be entered: those that a worker has tested, and the contest allows."""

from sqlalchemy.orm import Session

from judge.errors import BadInput
from judge.scheduling.workers import offered_languages, unserved_message
from judge.schemas.languages import LanguageInfo
from judge.store.models import Contest
from submissions.languages import Language, all_languages, get_language
from submissions.languages.toolchain import how_to_install


def describe_languages(session: Session) -> list[LanguageInfo]:
    offered = offered_languages(session)
    return [
        LanguageInfo(
            id=language.id,
            name=language.name,
            extensions=list(language.extensions),
            styles=list(language.styles),
            time_factor=language.time_factor,
            available=language.id in offered,
            versions=offered.get(language.id, []),
            install=None if language.id in offered else how_to_install(language),
        )
        for language in all_languages()
    ]


def language_names() -> dict[str, str]:
    """By id."""
    return {language.id: language.name for language in all_languages()}


def accepted_languages(session: Session, contest: Contest) -> list[Language]:
    """Until the first worker has reported, all are accepted. The sweep ends what then turns out to have no worker."""
    offered = offered_languages(session)
    return [language for language in _allowed(contest) if language.id in offered or not offered]


def require_accepted(session: Session, contest: Contest, language: str) -> None:
    if contest.languages and language not in contest.languages:
        names = ", ".join(allowed.name for allowed in _allowed(contest))
        message = f"This is {get_language(language).name}, and {contest.title} takes only: {names}."
        raise BadInput("language_not_allowed", message, "language")
    offered = offered_languages(session)
    if offered and language not in offered:
        raise BadInput("language_unavailable", unserved_message(language, offered), "language")


def _allowed(contest: Contest) -> list[Language]:
    return [language for language in all_languages() if contest.languages is None or language.id in contest.languages]
