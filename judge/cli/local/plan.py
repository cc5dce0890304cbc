"""From the options of `run` to the cases that will be played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge.cli.local.options import DEFAULT_GAME, RunOptions
from judge.cli.remote.files import read_file
from judge.errors import BadInput
from judge.games import PRACTICE_KEY, Case, CaseSet, batches, get_game, key_from_text, make_cases
from judge.games.analysis.solvability import warn_if_unsolvable
from judge.games.cases import ALIKE_NOTE, MOST_ALIKE_CASES, are_alike, set_and_batch_size, with_provisional
from judge.games.chosen_secret import read_chosen, rules_for_secret, with_secret
from judge.games.settings import GivenList, configure, public_lists, require_takes_list, why_not_every_secret
from judge.games.wordlists import LARGEST_FILE, read_case
from judge.referee import Terms

DEFAULT_GAMES = 1_000
DEFAULT_SEED = "tenguess"


@dataclass(frozen=True)
class Plan:
    terms: Terms
    key: bytes
    games: int
    batch_size: int
    secret: str | None = None
    every_secret: bool = False
    notes: tuple[str, ...] = ()
    case_set: CaseSet = CaseSet.PROVISIONAL
    in_contest: bool = False

    @property
    def covers_list(self) -> bool:
        """Whether each secret of the list is played, and only once."""
        shared = self.terms.game.shared_lists(self.terms.rules) if self.every_secret else None
        return shared is not None and self.games == len(shared.words)

    @property
    def batches(self) -> list[range]:
        return self.batches_of(range(self.games))

    def batches_of(self, indexes: range) -> list[range]:
        return [indexes[batch.start : batch.stop] for batch in batches(len(indexes), self.batch_size)]

    def cases(self, indexes: range) -> list[Case]:
        game = self.terms.game
        cases = make_cases(game, self.terms.rules, self.key, self.case_set, indexes, every_secret=self.every_secret)
        return with_secret(game, cases, self.secret)


def make_plan(
    options: RunOptions, open_ended: int | None = None, lists: Mapping[str, Sequence[str]] | None = None
) -> Plan:
    """`open_ended` is for a run that may stop early: the most cases that it plays, unless --games is given.

    `lists` stand for the files of --words and --guesses.
    """
    if open_ended:
        options = replace(options, games=options.games or open_ended)
    if options.contest is None:
        plan = _own_plan(options, {kind: GivenList(words, kind) for kind, words in (lists or {}).items()})
    else:
        plan = _contest_plan(options.contest, options, bool(open_ended))
    if plan.games > MOST_ALIKE_CASES and are_alike(plan.terms.game, plan.terms.rules):
        plan = replace(plan, games=MOST_ALIKE_CASES, notes=(*plan.notes, ALIKE_NOTE))
    if options.limits:
        plan = _with_limits(plan, options.limits)
    if plan.terms.luck_adjusted and (why := _why_raw(plan)):
        return replace(plan, terms=replace(plan.terms, luck_adjusted=False), notes=(*plan.notes, why))
    return plan


def _with_limits(plan: Plan, arguments: list[str]) -> Plan:
    from judge.schemas.fields import checked  # It loads pydantic, which a run with the usual limits does not need.
    from judge.schemas.specs import GivenLimits

    given = _names_and_values(arguments, "--limit", "case_seconds=5")
    if unknown := [name for name in given if name not in GivenLimits.model_fields]:
        message = (
            f"There is no limit called {unknown[0][:60]!r}. The limits are: {', '.join(GivenLimits.model_fields)}."
        )
        raise BadInput("bad_usage", f"{message} For the number of guesses, use --setting limit=N.")
    values = checked(GivenLimits, **{name: _number(name, text) for name, text in given.items()})
    limits = plan.terms.limits.overridden(numbers := values.model_dump(exclude_none=True))
    if limits == plan.terms.limits:
        return plan
    listed = ", ".join(f"{name}={number:g}" for name, number in numbers.items())
    note = f"The limits are not the {'contest' if plan.in_contest else 'game'}'s: {listed}."
    return replace(plan, terms=replace(plan.terms, limits=limits), notes=(*plan.notes, note))


def _number(name: str, text: str) -> float:
    try:
        return int(text) if text.strip().isdecimal() else float(text)
    except ValueError:
        raise BadInput("bad_usage", f"--limit {name} takes a number with no unit, not {text[:60]!r}.") from None


def _why_raw(plan: Plan) -> str | None:
    if plan.secret is not None:
        return "Scores are plain costs: luck cannot be taken out when the secret is chosen."
    if plan.every_secret and not plan.covers_list:
        return "Scores are plain costs: luck cannot be taken out when the secrets are only the first of the list."
    from judge.games.luck.model import why_unadjusted  # It loads numpy.

    return why_unadjusted(plan.terms.game, plan.terms.rules)


def _own_plan(options: RunOptions, lists: dict[str, GivenList]) -> Plan:
    if options.case_set is not None:
        raise BadInput("bad_usage", "--set needs --contest, since it names one of a contest's case sets.")
    games, words, case, every_secret = options.games, options.words, options.case, options.every_secret
    _refuse_together({"--secret": options.secret is not None, "--all": every_secret, "--case": case is not None})
    _refuse_together({"--games": games is not None, "--all": every_secret})
    _refuse_together({"--words": words is not None, "--case": case is not None})
    game, secret = get_game(DEFAULT_GAME if options.game is None else options.game), options.secret
    values = _names_and_values(options.settings or [], "--setting", "limit=6")
    files = {kind: path for kind, path in (("words", words), ("guesses", options.guesses)) if path}
    lists |= {kind: GivenList(read_file(path, LARGEST_FILE), path.name) for kind, path in files.items()}
    if case:
        require_takes_list(game, "words")
        secret, listed, limit, how = read_case(read_file(case, LARGEST_FILE), case.name, game, game.rules)
        lists["words"] = GivenList(listed, case.name, how)
        values = {"limit": str(limit or game.rules.limit)} | values
    rules, notes = configure(game, values, lists)
    if (values or lists) and (warning := warn_if_unsolvable(game, rules.honest)):
        notes += (warning,)
    if every_secret:
        if why := why_not_every_secret(game, rules, "--words"):
            raise BadInput("bad_usage", f"--all {why}.")
        games = len(public_lists(game, rules)["words"])
    terms = Terms(game, rules, game.limits, options.isolated, luck_adjusted=True)
    sizes = with_provisional(game.sizes, games or DEFAULT_GAMES)
    plan = Plan(terms, _seed_key(options), sizes.provisional, sizes.batch, None, every_secret, notes)
    if secret is None:
        return plan
    return _for_secret(plan, secret, games or 1, lists["words"].name if "words" in lists else "the game's list")


def _contest_plan(url_or_path: str, options: RunOptions, open_ended: bool) -> Plan:
    """The cases, batches and limits that the contest's workers use."""
    from judge.cli.local.contest_source import read_terms  # It loads pydantic and httpx, which no other run needs.

    _refuse_own_settings(options)
    contest = read_terms(url_or_path)
    game, revealed = get_game(contest.game), bytes.fromhex(contest.key or "")
    if options.game is not None and get_game(options.game).name != game.name:
        raise BadInput("bad_usage", f"--game is {options.game}, but the contest plays {game.name}.")
    case_set = CaseSet(
        options.case_set or (CaseSet.FINAL if revealed and not contest.round_ended_at else CaseSet.PROVISIONAL)
    )
    key = PRACTICE_KEY if case_set is CaseSet.PRACTICE else revealed
    if key and options.seed is not None:
        raise BadInput("bad_usage", f"--seed cannot be used here: the key of the contest's {case_set} set is public.")
    size, batch_size = set_and_batch_size(contest.sizes, case_set)
    every_secret = contest.every_secret and case_set is not CaseSet.PRACTICE
    if every_secret and open_ended:
        message = "--until-decided draws new secrets, but the contest plays each secret once. Leave the option out."
        raise BadInput("bad_usage", message)
    isolated, luck_adjusted = contest.isolated or options.isolated, contest.scoring == "luck_adjusted"
    terms = Terms(game, contest.rules, contest.limits, isolated, luck_adjusted)
    plan = Plan(terms, key or _seed_key(options), options.games or size, batch_size, case_set=case_set, in_contest=True)

    notes = []
    if options.secret is not None:
        plan = _for_secret(plan, options.secret, options.games or 1, "the contest's list")
        notes.append("The settings are the contest's, but with --secret these are not the contest's own cases.")
    elif not key:
        notes.append("These are not the contest's own cases: its key is not public yet, so they come from --seed.")
    elif plan.games > size:
        which = "Any cases after the first {:,} are not" if open_ended else "Only the first {:,} of these cases are"
        notes.append(f"{which.format(size)} in the contest's {case_set} set.")
    if terms.isolated and not contest.isolated:
        notes.append("The contest does not isolate cases, so a bot that remembers may play differently there.")
    if every_secret and options.secret is None:
        if plan.games > size:
            raise BadInput("bad_usage", f"--games can be {size:,} at most: the contest plays each secret once.")
        plan = replace(plan, every_secret=True)
    return replace(plan, notes=tuple(notes))


def _refuse_own_settings(options: RunOptions) -> None:
    given = {
        "--words": options.words,
        "--guesses": options.guesses,
        "--setting": options.settings,
        "--case": options.case,
        "--all": options.every_secret,
    }
    if names := [name for name, value in given.items() if value]:
        message = f"{' and '.join(names)} cannot be used with --contest, which brings its own settings and cases."
        raise BadInput("bad_usage", message)


def _seed_key(options: RunOptions) -> bytes:
    return key_from_text(DEFAULT_SEED if options.seed is None else options.seed)


def _for_secret(plan: Plan, secret: str, games: int, list_name: str) -> Plan:
    secret = read_chosen(plan.terms.game, secret)
    rules = rules_for_secret(plan.terms.game, plan.terms.rules, plan.key, secret, list_name)
    return replace(plan, terms=replace(plan.terms, rules=rules), games=games, secret=secret)


def _names_and_values(arguments: list[str], option: str, example: str) -> dict[str, str]:
    values = {}
    for argument in arguments:
        name, equals, value = argument.partition("=")
        if not equals:
            raise BadInput("bad_usage", f"{option} takes NAME=VALUE, as in {example}, not {argument[:60]!r}.")
        values[name.strip().replace("-", "_")] = value
    return values


def _refuse_together(options: dict[str, bool]) -> None:
    given = [option for option, present in options.items() if present]
    if len(given) > 1:
        raise BadInput("bad_usage", f"{' and '.join(given)} cannot be used together.")
