"""Playing a secret that a person chose, in place of one that was drawn."""

from collections.abc import Iterable
from dataclasses import replace

from judge.errors import BadInput
from judge.games.base import Case, Game
from judge.games.cases import CaseSet, make_cases
from judge.games.rules import Rules


def rules_for_secret(game: Game, rules: Rules, key: bytes, secret: str, list_name: str) -> Rules:
    """Rules under which `secret` can be played. Where lists are dealt, it takes the place of a dealt secret."""
    if lists := game.shared_lists(rules):
        if secret not in lists.words:
            raise BadInput("bad_secret", f"The secret {secret[:60]!r} is not in {list_name}.", "secret")
        return rules
    dealt = next(make_cases(game, rules, key, CaseSet.PROVISIONAL, [0]))
    words = dealt.lists.words
    if secret not in words:
        words = tuple(secret if word == dealt.secret else word for word in words)
    for _, problem in game.misfits(rules, words):
        raise BadInput("bad_secret", f"The secret {secret[:60]!r} {problem}.", "secret")
    return replace(rules, words=words, options={})


def with_secret(game: Game, cases: Iterable[Case], secret: str | None) -> list[Case]:
    """The cases must have been made under `rules_for_secret`. With None they stay as they are."""
    if secret is None:
        return list(cases)
    return [replace(case, secret=secret, clue=game.clue(secret)) for case in cases]
