"""From what an organiser or a command line asks for to checked rules, and back to words."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.errors import BadInput
from judge.games.adversary import MOST_SECRETS
from judge.games.base import Game
from judge.games.cases import PRACTICE_KEY, CaseSet, make_cases
from judge.games.rules import MASTER, MOST_GUESSES, Option, Rules
from judge.games.wordlists import read_words

HIGHEST_PENALTY = 1_000
_SWITCH_VALUES = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


class GivenList(NamedTuple):
    content: bytes | Sequence[str]
    name: str
    """What to call it in a message."""
    notes: tuple[str, ...] = ()
    """On how it was read, if it has been."""


class Configured(NamedTuple):
    rules: Rules
    notes: tuple[str, ...]


def options_of(game: Game) -> tuple[Option, ...]:
    """Everything that can be set but the lists."""
    return (
        Option(
            "limit",
            game.rules.limit,
            1,
            MOST_GUESSES,
            f"The number of {game.cost_unit} after which an unsolved case is lost",
        ),
        Option("penalty", game.rules.penalty, 1, HIGHEST_PENALTY, "The cost of a case that is not solved"),
        *game.options,
        *[MASTER] * (game.lists_secrets and all(option.name != MASTER.name for option in game.options)),
    )


def configure(game: Game, settings: Mapping[str, int | str], lists: Mapping[str, GivenList]) -> Configured:
    """The game's rules with these settings and lists ("words", "guesses"). Raises BadInput."""
    options = {option.name: option for option in options_of(game)}
    if MASTER.name in settings and not game.lists_secrets and MASTER.name not in options:
        if _checked(MASTER, settings[MASTER.name]) != MASTER.default:
            raise BadInput("bad_setting", f"master must be honest: {game.title} lists no secrets for an adversary.")
        settings = {name: value for name, value in settings.items() if name != MASTER.name}
    if unknown := [name for name in settings if name not in options]:
        raise BadInput("bad_setting", f"{game.title} has no setting {unknown[0][:60]!r}. It has: {', '.join(options)}.")
    values = {name: _checked(options[name], value) for name, value in settings.items()}
    # Stored terms are hashed, so a switch or `master` at its default must leave them as they were without it.
    values = {name: value for name, value in values.items() if not _is_unstated_default(options[name], value)}
    limit = int(values.pop("limit", game.rules.limit))
    penalty = int(values.pop("penalty", default_penalty(game, limit)))
    if penalty < limit:
        raise BadInput("bad_setting", f"penalty is {penalty}, below the limit of {limit}: giving up would pay.")
    rules = replace(game.rules, limit=limit, penalty=penalty, options={**game.rules.options, **values})

    notes: tuple[str, ...] = ()
    for kind, given in lists.items():
        require_takes_list(game, kind)
        try:
            words, list_notes = read_words(given.content, given.name, game, rules)
        except BadInput as error:
            raise BadInput(error.code, error.message, kind) from None
        rules = replace(rules, words=words) if kind == "words" else replace(rules, guesses=words)
        notes += (*given.notes, *list_notes)
    game.check(rules)
    if rules.has_adversary:
        _check_adversary(game, rules)
    return Configured(rules, notes)


def require_takes_list(game: Game, kind: str) -> None:
    if kind not in game.own_lists:
        why = "" if game.lists_secrets else ": it draws its secrets, which are in no list"
        raise BadInput("bad_setting", f"{game.title} takes no list of {kind}{why}.", kind)


def _check_adversary(game: Game, rules: Rules) -> None:
    secrets = len(next(make_cases(game, rules.honest, PRACTICE_KEY, CaseSet.PRACTICE, [0])).lists.words)
    if secrets > MOST_SECRETS:
        message = f"master must be honest with {secrets:,} secrets: the adversary weighs at most {MOST_SECRETS:,}."
        raise BadInput("bad_setting", message)


def why_not_every_secret(game: Game, rules: Rules, words: str) -> str | None:
    """Why each secret cannot be played once, to follow "it". `words` is what the reader calls an own list."""
    if rules.has_adversary:
        return "cannot go with the adversary, which draws no secret"
    if not game.lists_secrets:
        return f"cannot go with {game.title}, whose secrets are in no list"
    if game.has_chance:
        return f"cannot go with {game.title}, whose replies have chance: one case for each secret is only a sample"
    if game.shared_lists(rules) is None:
        return f"needs {words}, because each case of {game.title} has a list of its own"
    return None


def default_penalty(game: Game, limit: int) -> int:
    """Under a raised limit, losing must still cost more than winning slowly."""
    return max(game.rules.penalty, limit + 1)


def _is_unstated_default(option: Option, value: int | str) -> bool:
    return (option.is_switch or option is MASTER) and value == option.default


def _checked(option: Option, value: int | str) -> int | str:
    span = f"{option.low:,} to {option.high:,}"
    if option.is_switch:
        if (is_on := _SWITCH_VALUES.get(str(value).strip().lower())) is None:
            raise BadInput("bad_setting", f"{option.name} must be true or false, not {str(value)[:60]!r}.")
        return is_on
    if option.choices:
        if (choice := str(value).strip().lower()) not in option.choices:
            raise BadInput("bad_setting", f"{option.name} must be {' or '.join(option.choices)}, not {choice[:60]!r}.")
        return choice
    if isinstance(option.default, str):
        if isinstance(value, bool):
            raise BadInput("bad_setting", f"{option.name} must be a text, not true or false.")
        text = unicodedata.normalize("NFC", str(value))
        if not option.low <= len(text) <= option.high:
            raise BadInput("bad_setting", f"{option.name} must have {span} characters, not {len(text):,}.")
        return text
    digits = str(value).strip()
    if not (digits.isdecimal() and len(digits) < 10 and option.low <= int(digits) <= option.high):
        raise BadInput("bad_setting", f"{option.name} must be a whole number from {span}, not {digits[:60]!r}.")
    return int(digits)


def describe(game: Game, rules: Rules) -> dict[str, int | str]:
    """The value of each setting that is in force, and of a switch only if it is not at its default.

    An own list takes the place of the options that make words.
    """
    defaults = {} if rules.words else {option.name: option.default for option in game.options if not option.is_switch}
    return {"limit": rules.limit, "penalty": rules.penalty, **defaults, **rules.options}


def switches(game: Game, rules: Rules) -> dict[str, bool]:
    """The settings that are true or false. Unlike the others, they hold whatever the list."""
    return {option.name: option.is_on(rules) for option in game.options if option.is_switch}


def bot_environment(game: Game, rules: Rules) -> dict[str, str]:
    """Tells a bot in any language and style which switches are on, with no change to the protocol."""
    return {f"TENGUESS_{name.upper()}": "1" for name, is_on in switches(game, rules).items() if is_on}


def public_lists(game: Game, rules: Rules) -> dict[str, tuple[str, ...]]:
    """The lists that hold for all cases: the possible secrets, and the legal guesses where those differ."""
    if (lists := game.shared_lists(rules)) is None:
        return {"words": rules.words} if rules.words else {}
    both = {"words": lists.words} | ({} if lists.allowed == lists.words else {"allowed": lists.allowed})
    return {name: entries for name, entries in both.items() if entries}


def as_file(words: Sequence[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
