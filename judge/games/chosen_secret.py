"""Playing a secret that a person chose, in place of one that was drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from judge.errors import BadInput
from judge.games.base import Case, Game
from judge.games.cases import CaseSet, make_cases
from judge.games.rules import Rules
from judge.games.wordlists import read_secret

LONGEST_UNLISTED = 1_000


def why_no_choice(game: Game, rules: Rules) -> str | None:
    """Why no secret can be chosen under these rules, if none can."""
    if rules.has_adversary:
        return "No secret can be given to the adversary, which draws none and keeps as many alive as it can."
    if not game.lists_secrets and type(game).misfits is Game.misfits:
        return f"No secret can be chosen in {game.title}: its secrets are in no list, and it has no check for one."
    return None


def read_chosen(game: Game, text: str) -> str:
    """Only its game understands a secret that is in no list, so that one stays as it was typed."""
    return read_secret(text) if game.lists_secrets else text.strip()


def rules_for_secret(game: Game, rules: Rules, key: bytes, secret: str, list_name: str) -> Rules:
    """Rules under which `secret` can be played. Where lists are dealt, it takes the place of a dealt secret."""
    if why := why_no_choice(game, rules):
        raise BadInput("bad_secret", why, "secret")
    if not game.lists_secrets:
        if not (0 < len(secret) <= LONGEST_UNLISTED and secret.isprintable()):
            raise BadInput("bad_secret", f"A secret is one line of 1 to {LONGEST_UNLISTED:,} characters.", "secret")
        _require_fit(game, rules, [secret], secret)
        return rules
    if lists := game.shared_lists(rules):
        if secret not in lists.words:
            raise BadInput("bad_secret", f"The secret {secret[:60]!r} is not in {list_name}.", "secret")
        return rules
    dealt = next(make_cases(game, rules, key, CaseSet.PROVISIONAL, [0]))
    words = dealt.lists.words
    if secret not in words:
        words = tuple(secret if word == dealt.secret else word for word in words)
    _require_fit(game, rules, words, secret)
    return replace(rules, words=words, options={})


def _require_fit(game: Game, rules: Rules, words: Sequence[str], secret: str) -> None:
    for _, problem in game.misfits(rules, words):
        raise BadInput("bad_secret", f"The secret {secret[:60]!r} {problem}.", "secret")


def with_secret(game: Game, cases: Iterable[Case], secret: str | None) -> list[Case]:
    """The cases must have been made under `rules_for_secret`. With None they stay as they are."""
    if secret is None:
        return list(cases)
    return [replace(case, secret=secret, clue=game.clue(secret)) for case in cases]
