"""Tests each language by playing its starter. Only those that pass are offered."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from judge.errors import BadInput, TenguessError
from judge.games import PRACTICE_KEY, CaseSet, Game, get_game, make_cases
from judge.games.starters import starter
from judge.referee.batch import play_batch
from judge.referee.build import build
from judge.referee.terms import Terms
from judge.referee.tools import find_tools, prepared_parts
from judge.sandbox import Launcher
from submissions.intake import read_source
from submissions.languages import Language
from submissions.languages.toolchain import how_to_install

_CASES = 2
_MOST_AT_ONCE = 4


@dataclass(frozen=True)
class SelfTest:
    runtime: str | None
    """None if the language does not work here."""
    problem: str = ""


def self_test_languages(
    languages: Sequence[Language], sandbox: Launcher, cache: Path | None = None
) -> dict[str, SelfTest]:
    """The result for each language, by its id. The threads that this uses have ended when it returns."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE)) as pool:
        results = pool.map(lambda language: _self_test(language, sandbox, cache), languages)
        return {language.id: result for language, result in zip(languages, results, strict=True)}


def _self_test(language: Language, sandbox: Launcher, cache: Path | None) -> SelfTest:
    game, args_game = get_game("guess-the-word"), get_game("hangman")
    bots = [(game, starter(game, language, style)) for style in language.styles if style != "args"]
    if "args" in language.styles:
        with suppress(BadInput):  # A language that brings only its own folder has no starter in this style.
            bots.append((args_game, starter(args_game, language, "args")))
    # A bot that imports the libraries which entrants are promised.
    bots += [(game, path) for path in language.folder.glob("libraries.*")]
    # So that no entrant waits for this. Whatever is wrong with the toolchain, the first starter will say.
    with suppress(TenguessError), prepared_parts(find_tools(language, sandbox), cache, at_once=True):
        pass
    runtime = None
    for game, path in bots:
        try:
            runtime = _play(path, game, language, sandbox, cache)
        except TenguessError as error:
            if error.code == "language_missing":
                return SelfTest(None, error.message)
            # The lines above the last are about a bot of ours, which the reader has never seen.
            cause = error.message.splitlines()[-1] if path.stem == "libraries" else error.message
            return SelfTest(None, f"{language.name} does not work here ({cause}). Try: {how_to_install(language)}")
    return SelfTest(runtime)


def _play(path: Path, game: Game, language: Language, sandbox: Launcher, cache: Path | None) -> str:
    terms = Terms(game, game.rules, game.limits)
    source = read_source(
        path.read_bytes(),
        path.name,
        language=language.id,
        args_style=game.has_args_style,
        max_bytes=game.limits.source_bytes,
    )
    program = build(source, terms, sandbox, cache)
    cases = list(make_cases(game, game.rules, PRACTICE_KEY, CaseSet.PRACTICE, range(_CASES)))
    for outcome in play_batch(program, terms, cases, sandbox).outcomes:
        if outcome.verdict.is_fault or not outcome.moves:
            message = f"Its starter did not play ({outcome.verdict}). {outcome.detail}\n{outcome.log[-1000:]}"
            raise TenguessError("language_broken", message.strip())
    return program.runtime
