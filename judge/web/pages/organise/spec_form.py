"""A contest as the texts of its form, and back. An empty field stands for the default."""

import re
from dataclasses import asdict
from typing import Any

from judge.contests.config.spec import draft_contest, limits_info, spec_of
from judge.errors import BadInput
from judge.games import Game, Rules
from judge.games.settings import default_penalty, options_of
from judge.schemas.specs import NewContest
from judge.store.models import Contest, Quotas
from judge.web.forms import checked
from judge.web.pages.organise.times import read_time, time_fields
from judge.web.pages.organise.word_lists import KINDS, list_of
from submissions.languages import all_languages

TIMES = ("starts_at", "ends_at", "freeze_at", "late_until")
_SWITCHES = ("open_sources", "every_secret", "isolated")
_WHOLE = re.compile(r"[0-9]{1,12}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}")
_DECIMAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}")


def defaults_of(game: Game) -> dict[str, float]:
    """Of each number that every game has."""
    return {
        "team_size": 1,
        "round_hours": NewContest.model_fields["round_hours"].default,
        "max_bytes": game.limits.source_bytes,
        **{f"{name}_games": getattr(game.sizes, name) for name in ("practice", "provisional", "final")},
        **{f"limits.{name}": value for name, value in limits_info(game.limits)},
        **{f"quotas.{name}": value for name, value in asdict(Quotas()).items()},
    }


def fields_of(contest: Contest, game: Game) -> dict[str, str]:
    """Sending these back changes nothing."""
    spec, rules = spec_of(contest), contest.rules
    typed = {name: getattr(spec, name) for name in ("title", "statement", "access", "board")}
    typed |= (
        {"late_penalty_per_day": f"{100 * contest.late_penalty_per_day:.10g}"} if contest.late_penalty_per_day else {}
    )
    typed |= {"tie_break": "bytes"} if spec.tie_break == "bytes" else {}
    typed |= {"scoring": "raw"} if spec.scoring == "raw" else {}
    for name in TIMES:
        typed |= time_fields(name, getattr(spec, name))
    typed |= {name: "on" for name in _SWITCHES if getattr(spec, name)}
    typed |= {f"languages.{language}": "on" for language in spec.languages or ()}
    typed |= {f"{kind}.stored": "on" for kind in KINDS if getattr(spec, kind)}
    for name, default in defaults_of(game).items():
        group, _, key = name.rpartition(".")
        value = getattr(getattr(spec, group) if group else spec, key)
        # One quota's default depends on whether another is given, so they are written all or none.
        if value not in (None, default) or (group == "quotas" and contest.quotas != Quotas()):
            typed[name] = str(value).removesuffix(".0")
    settings = dict(spec.settings)
    if (rules.limit, rules.penalty) == (game.rules.limit, default_penalty(game, rules.limit)):
        del settings["limit"], settings["penalty"]
    return typed | {f"settings.{name}": str(value) for name, value in settings.items()}


def draft_of(typed: dict[str, str], game: Game, stored: Rules | None) -> Contest:
    """`stored` are the rules of the contest that is being edited."""
    fields: dict[str, Any] = {"game": game.name, "limits": {}, "quotas": {}, "settings": {}}
    fields |= {name: typed.get(name, "") for name in ("title", "statement")}
    fields |= {
        name: typed[name].strip() for name in ("slug", "access", "board", "scoring", "tie_break") if name in typed
    }
    fields |= {name: read_time(typed, name) for name in TIMES}
    fields |= {name: bool(typed.get(name)) for name in _SWITCHES}
    fields |= {kind: list(words) for kind in KINDS if (words := list_of(typed, kind, stored))}
    fields["languages"] = [each.id for each in all_languages() if typed.get(f"languages.{each.id}")] or None
    percent = read_number(typed, "late_penalty_per_day") or 0
    if percent > 100:
        raise BadInput("bad_field", "late_penalty_per_day: it can be at most 100%.", "late_penalty_per_day")
    fields["late_penalty_per_day"] = round(percent / 100, 12)
    for name in defaults_of(game):
        if text := typed.get(name, "").strip():
            group, _, key = name.rpartition(".")
            (fields[group] if group else fields)[key] = _number(name, text)
    for option in options_of(game):
        text = typed.get(name := f"settings.{option.name}", "")
        if option.is_switch:  # Its box is ticked to depart from the default.
            fields["settings"][option.name] = text or None
        elif text.strip():
            fields["settings"][option.name] = text if isinstance(option.default, str) else _number(name, text.strip())
    try:
        return draft_contest(checked(NewContest, **fields))
    except BadInput as error:
        raise _with_setting_field(error, game) from None


def read_number(typed: dict[str, str], name: str) -> float | None:
    """A mark or a percentage, which may have a decimal comma."""
    text = typed.get(name, "").strip().removesuffix("%").strip()
    if text and not _DECIMAL.fullmatch(text := re.sub(r",(?=\d{1,2}$)", ".", text)):
        raise BadInput("bad_field", f"{name}: write a number, such as 10 or 7.5.", name)
    return float(text) if text else None


def _number(name: str, text: str) -> float:
    if name == "round_hours" or (name.startswith("limits.") and name.endswith("_seconds")):
        if not _DECIMAL.fullmatch(text):
            raise BadInput("bad_field", f"{name}: write a number of {name.rpartition('_')[2]}, such as 2 or 0.5.", name)
        return float(text)
    if not _WHOLE.fullmatch(text):
        raise BadInput("bad_field", f"{name}: write a whole number, in digits alone.", name)
    return int(text.replace(",", ""))


def _with_setting_field(error: BadInput, game: Game) -> BadInput:
    """A game's own refusal starts with the name of the setting."""
    name, _, reason = error.message.partition(" ")
    if error.field == "settings" and any(option.name == name for option in options_of(game)):
        return BadInput(error.code, f"settings.{name}: it {reason}", f"settings.{name}")
    return error
