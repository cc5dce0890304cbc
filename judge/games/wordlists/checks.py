"""Listed words -> the list that a game can play, or an error that names each bad word with its line."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from judge.errors import BadInput
from judge.games.base import Game
from judge.games.rules import MOST_WORDS, Rules
from judge.games.wordlists.entries import ListedWord, normalise

LONGEST_WORD = 48
_MOST_PROBLEMS_SHOWN = 5
_DOTTED_I, _DOTLESS_I = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "\N{LATIN SMALL LETTER DOTLESS I}"


class WordList(NamedTuple):
    words: tuple[str, ...]
    notes: tuple[str, ...] = ()


def lowered(entries: Sequence[ListedWord]) -> tuple[str, ...]:
    """Only Turkish and its relatives have a dotted capital I or a dotless small one, and they pair them otherwise."""
    written = [unicodedata.normalize("NFC", entry.written) for entry in entries]
    if any(_DOTTED_I in word or _DOTLESS_I in word for word in written):
        written = [word.replace("I", _DOTLESS_I).replace(_DOTTED_I, "i") for word in written]
    return tuple(map(normalise, written))


def checked(entries: list[ListedWord], name: str, game: Game, rules: Rules, *, lenient: bool = False) -> WordList:
    """`lenient` leaves out duplicates, and words of letters that do not fit as long as most do, and says so."""
    if not entries:
        raise BadInput("bad_words", f"{name} holds no words.")
    if len(entries) > MOST_WORDS:
        raise BadInput("too_large", f"{name} holds {len(entries):,} words, and the limit is {MOST_WORDS:,}.")
    words = lowered(entries)
    problems = _problems(words, entries, game, rules)
    kept = tuple(word for index, word in enumerate(words) if index not in problems)
    unfit = {words[index] for index in problems}.difference(kept)
    damaged = [index for index in sorted(problems) if words[index] in unfit and not words[index].isalpha()]

    def lines(indexes: list[int], ending: str) -> list[str]:
        shown = indexes[:_MOST_PROBLEMS_SHOWN] if len(indexes) > _MOST_PROBLEMS_SHOWN + 1 else indexes
        more = len(indexes) - len(shown)
        return [
            *(f"{name}, line {entries[at].line}: {entries[at].written[:60]!r} {problems[at]}.{ending}" for at in shown),
            *[f"There are {more:,} more such words."] * (more > 0),
        ]

    if problems and (not lenient or damaged or len(unfit) >= len(kept)):
        raise BadInput("bad_words", "\n".join(lines((lenient and damaged) or sorted(problems), "")))
    notes = lines(sorted(problems), " It was left out.")
    for entry, word in zip(entries, words, strict=True):
        if word != entry.word:
            return WordList(kept, (*notes, f"{name} was put in lower case as Turkish: {entry.written!r} is {word!r}."))
    return WordList(kept, tuple(notes))


def _problems(words: Sequence[str], entries: list[ListedWord], game: Game, rules: Rules) -> dict[int, str]:
    problems: dict[int, str] = {}
    for index, problem in game.misfits(rules, words):
        problems.setdefault(index, problem)
    seen: dict[str, int] = {}
    for index, word in enumerate(words):
        if len(word) > LONGEST_WORD:
            problems[index] = f"is longer than the limit of {LONGEST_WORD} letters"
        elif seen.setdefault(word, index) != index:
            problems.setdefault(index, f"is a duplicate of the word on line {entries[seen[word]].line}")
    return problems
