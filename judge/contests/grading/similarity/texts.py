"""The code that is compared, and the starter code that is left out."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from judge.contests.games import installed_game
from judge.contests.submissions.sources import Code
from judge.games.starters import all_starters
from judge.store.models import Contest
from submissions.intake.decoding import decode
from submissions.intake.fragments import Fragments, all_fragments, lines_with, winnow
from submissions.intake.main_file import language_of_path
from submissions.languages import DEFAULT_LANGUAGE, all_languages

TELLING_LINE = 20
"""Characters. A line this long that two sources have word for word is marked, even a comment or a row of data."""

_NONE: Fragments = np.empty(0, np.uint32)


def starters_of(contest: Contest) -> tuple[Code, ...]:
    """All that its entrants are given to start from."""
    game = installed_game(contest)
    built_in = (
        Code(language.id, {path.name: path.read_text(encoding="utf-8")})
        for language in all_languages()
        for path in (all_starters(game, language).values() if game else ())
    )
    return (*built_in, *(Code(language, {"starter": source}) for language, source in contest.starters.items()))


def built_in_baselines(contest: Contest) -> dict[str, Code]:
    """By name. Anyone can get them from the package, whether or not the contest enters them."""
    game, found = installed_game(contest), {}
    for baseline in game.baselines if game else ():
        language, (text, _) = language_of_path(baseline.filename), decode(baseline.read(), "source code")
        found[baseline.name] = Code(language.id if language else DEFAULT_LANGUAGE, {baseline.filename: text})
    return found


def winnowed(code: Code) -> Fragments:
    return _union(winnow(all_fragments(text, code.language)) for text in code.files.values())


def starter_fragments(starters: Iterable[Code]) -> Fragments:
    """Not winnowed, since which fragments winnowing keeps depends on the code around them."""
    return _union(_of_starter(text, code.language) for code in starters for text in code.files.values())


def shared_lines(contest: Contest, first: Code, second: Code) -> list[dict[str, set[int]]]:
    """For each of the two, by path: the lines that the other has too, apart from starter code."""
    starters = starters_of(contest)
    shared = np.setdiff1d(np.intersect1d(_every_fragment(first), _every_fragment(second)), starter_fragments(starters))
    verbatim = (_long_lines(first) & _long_lines(second)).difference(*map(_long_lines, starters))

    def marked(text: str, language: str) -> set[int]:
        same = {number for number, line in enumerate(text.split("\n")) if line.strip() in verbatim}
        return same | lines_with(text, language, shared)

    return [{path: marked(text, code.language) for path, text in code.files.items()} for code in (first, second)]


def _long_lines(code: Code) -> set[str]:
    lines = (line.strip() for text in code.files.values() for line in text.split("\n"))
    return {line for line in lines if len(line) >= TELLING_LINE}


def _every_fragment(code: Code) -> Fragments:
    return _union(all_fragments(text, code.language) for text in code.files.values())


_of_starter = lru_cache(maxsize=256)(all_fragments)


def _union(parts: Iterable[Fragments]) -> Fragments:
    return np.unique(np.concatenate([_NONE, *parts]))
