"""Checks a contest's terms. They come from a stranger, and decide what is dealt and what a bot may use on this host."""

import re
from dataclasses import asdict
from hashlib import sha256

from judge.errors import BadInput
from judge.games import KEY_BYTES, CaseSet, Game, Limits, Rules, get_game, quote
from judge.games.cases import MOST_ALIKE_CASES, are_alike
from judge.games.packages import OWN_PACKAGE
from judge.games.registry import all_names
from judge.games.rules import MIB
from judge.games.settings import GivenList, configure, public_lists, why_not_every_secret
from judge.schemas.specs import MAX_CASES, MAX_PRACTICE_CASES
from judge.schemas.terms import ContestTerms

_PACKAGE = re.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
# What an organiser can ask for. What they cannot set is bounded by the game's own value.
_LIMITS: dict[str, tuple[float, float]] = {
    "average_seconds": (0.001, 60),
    "case_seconds": (0.1, 120),
    "load_seconds": (1, 120),
    "compile_seconds": (5, 300),
    "memory_bytes": (128 * MIB, 8192 * MIB),
}


def game_of(terms: ContestTerms) -> Game:
    """Raises BadInput unless the game is installed in the contest's version: another would deal other cases."""
    if terms.game not in all_names():
        raise not_installed(terms.game, terms.game_package)
    game = get_game(terms.game)
    if game.version != terms.game_version:
        message = f"The contest has version {terms.game_version} of {game.title}, and this Tenguess has {game.version}."
        raise BadInput("other_game_version", f"{message} Use a release that has the contest's version.")
    return game


def not_installed(game: str, package: str | None) -> BadInput:
    """Both names are a stranger's text, so no command is made of them."""
    if package == OWN_PACKAGE:
        advice = "Its site says that it comes with Tenguess, so upgrade Tenguess."
    elif package and _PACKAGE.fullmatch(package):
        advice = (
            f"Its site says that the Python package {package!r} provides it. "
            "A package can run any code, so get it from where the organiser says, and install it beside Tenguess."
        )
    else:
        advice = "Ask its organiser which package provides it."
    return BadInput("unknown_game", f"The contest plays the game {quote(game)}, which is not installed here. {advice}")


def check_terms(terms: ContestTerms, game: Game) -> None:
    """Raises BadInput, with the field, for terms that no contest can have."""
    _check_rules(terms.rules, game)
    _check_limits(terms.limits, game.limits)
    for name, size in asdict(terms.sizes).items():
        _check_range(f"sizes.{name}", size, 1, MAX_PRACTICE_CASES if name == "practice" else MAX_CASES)
    if are_alike(game, terms.rules):
        for case_set in CaseSet:
            _check_range(f"sizes.{case_set}", getattr(terms.sizes, case_set), 1, MOST_ALIKE_CASES)
    if terms.every_secret:
        _check_every_secret(terms, game)
    if not is_digest(terms.key_sha256):
        raise _bad("key_sha256", f"{quote(terms.key_sha256)} is not 64 hexadecimal digits.")
    if terms.key is not None:
        if not re.fullmatch(f"[0-9a-fA-F]{{{2 * KEY_BYTES}}}", terms.key):
            raise _bad("key", f"{quote(terms.key)} is not {KEY_BYTES} bytes in hexadecimal.")
        if (digest := sha256(bytes.fromhex(terms.key)).hexdigest()) != terms.key_sha256.lower():
            raise _bad("key", f"the key's SHA-256 is {digest}, and key_sha256 is {terms.key_sha256}.")


def is_digest(text: str) -> bool:
    return re.fullmatch("[0-9a-fA-F]{64}", text) is not None


def _check_rules(rules: Rules, game: Game) -> None:
    given = {"words": rules.words, "guesses": rules.guesses}
    # A list that the game itself comes with is not one that an organiser gave.
    lists = {
        kind: GivenList(words, kind)
        for kind, words in given.items()
        if words is not None and words != getattr(game.rules, kind)
    }
    try:
        accepted = configure(game, {**rules.options, "limit": rules.limit, "penalty": rules.penalty}, lists).rules
    except BadInput as error:
        raise _bad("rules", error.message) from None
    for name, value in vars(accepted).items():
        if getattr(rules, name) != value:
            raise _bad(f"rules.{name}", f"it is not in the form that {game.title} gives it.")


def _check_limits(limits: Limits, own: Limits) -> None:
    for name, value in asdict(limits).items():
        default = getattr(own, name)
        if value != default:
            _check_range(f"limits.{name}", value, *_LIMITS.get(name, (1, default)))


def _check_every_secret(terms: ContestTerms, game: Game) -> None:
    if why := why_not_every_secret(game, terms.rules, "one list for all cases"):
        raise _bad("every_secret", f"it {why}.")
    secrets = len(public_lists(game, terms.rules)["words"])
    for name in ("provisional", "final"):
        if (size := getattr(terms.sizes, name)) != secrets:
            raise _bad(f"sizes.{name}", f"it is {size:,}, and every_secret needs all {secrets:,} secrets.")


def _check_range(field: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise _bad(field, f"it must be from {low:,} to {high:,}, not {str(value)[:60]}.")


def _bad(field: str, reason: str) -> BadInput:
    return BadInput("bad_terms", f"The contest's terms, {field}: {reason}", field)
