"""Changes to the rules that affect scores: what they are, and the record of them that `verify` checks."""

from judge.contests.config.descriptions import terms_of
from judge.contests.config.spec import copy_scoring, limits_info
from judge.contests.games import installed_game
from judge.contests.state import state_at
from judge.games.rules import MASTER
from judge.games.settings import options_of
from judge.schemas.contests import ContestState
from judge.schemas.labels import label_of
from judge.schemas.management import RuleChange
from judge.schemas.terms import TermsVersion, committed_fields
from judge.store.models import Contest, Scoring, utc_now

_UNITS = {"seconds": " s", "mib": " MiB"}


def rule_changes(old: Contest, new: Scoring) -> list[RuleChange]:
    game = installed_game(old)
    # With an own list, giving an option its default value is a change: `list_size` then deals from the list.
    own_lists = old.rules.words and new.rules.words
    defaults = {each.name: each.default for each in (game.options if game else ()) if each.is_switch or not own_lists}
    options = options_of(game) if game else ()
    defaults |= {MASTER.name: MASTER.default} if MASTER in options else {}
    helps = {f"settings.{each.name}": f" ({each.help[:1].lower()}{each.help[1:]})" for each in options}
    before, after = _fields(old, defaults), _fields(new, defaults)
    return [
        RuleChange(
            name=name,
            label=label_of(name) + helps.get(name, ""),
            old=_format_value(name, before.get(name)),
            new=_format_value(name, after.get(name), before.get(name)),
        )
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def as_markdown(changes: list[RuleChange]) -> str:
    return "These rules changed:\n\n" + "\n".join(f"- {change}" for change in changes)


def commit_to_terms(contest: Contest) -> None:
    contest.terms_history = [_version(contest, "")]


def change_rules(contest: Contest, new: Scoring, reason: str) -> None:
    """Until its start a contest commits to its terms anew. From then on each change is added to their history."""
    copy_scoring(new, contest, contest.limits.source_bytes)
    if has_begun(contest):
        add_to_history(contest, reason)
    else:
        commit_to_terms(contest)


def has_begun(contest: Contest) -> bool:
    """Also if its start was then moved into the future, which its history shows."""
    return state_at(contest, utc_now()) is not ContestState.UPCOMING or len(contest.terms_history or ()) > 1


def add_to_history(contest: Contest, reason: str) -> None:
    if contest.terms_history:
        contest.terms_history = [*contest.terms_history, _version(contest, reason)]


def _version(contest: Contest, reason: str) -> dict[str, object]:
    return TermsVersion(at=utc_now(), reason=reason, terms=committed_fields(terms_of(contest))).model_dump(mode="json")


def _fields(scoring: Scoring, defaults: dict[str, int | str]) -> dict[str, object]:
    """By the names that the organiser writes."""
    rules, sizes = scoring.rules, scoring.sizes
    settings = {"limit": rules.limit, "penalty": rules.penalty, **defaults, **rules.options}
    return {
        **{f"settings.{name}": value for name, value in settings.items()},
        **{f"limits.{name}": value for name, value in limits_info(scoring.limits)},
        "words": rules.words,
        "guesses": rules.guesses,
        "practice_games": sizes.practice,
        "provisional_games": sizes.provisional,
        "final_games": sizes.final,
        "every_secret": scoring.every_secret,
        "isolated": scoring.isolated,
        "scoring": scoring.score_kind,
        "tie_break": scoring.tie_break,
    }


def _format_value(name: str, value: object, previous: object = None) -> str:
    match value:
        case None:
            return "the game's own"
        case bool():
            return "on" if value else "off"
        case int() | float():
            return f"{value:,}".removesuffix(".0") + _UNITS.get(name.rpartition("_")[2], "")
        case tuple():
            return f"{'another' if previous else 'a'} list of {len(value):,}"
        case _ if name == "scoring":
            return "plain costs" if value == "raw" else "with the luck taken out"
        case _ if name == "tie_break":
            return "won by the shorter bot" if value == "bytes" else "shared"
    return str(value)
