"""`compare --until-decided`: plays two bots until one is better, or they are shown to be close."""

import math
from collections.abc import Sequence
from dataclasses import replace

from judge.cli.local.comparison import Compared, Match
from judge.cli.local.options import DEFAULT_WITHIN, MOST_GAMES, RunOptions
from judge.cli.local.plan import Plan, make_plan
from judge.cli.terminal import count, signed_span, warn
from judge.errors import BadInput
from judge.ranking.stopping import looks, why_stop

INTERRUPTED = "interrupted"


def play_until_decided(bots: Sequence[str], options: RunOptions, within: float | None) -> Compared:
    """After Ctrl-C the last look stands, if there has been one."""
    within = DEFAULT_WITHIN if within is None else within
    if len(bots) != 2:
        raise BadInput("bad_usage", f"--until-decided takes 2 bots, not {len(bots)}.")
    if not 0 < within < math.inf:
        raise BadInput("bad_usage", f"--within must be a number above 0, as in {DEFAULT_WITHIN}, not {within:g}.")
    plan = _plan(options)
    match, sizes, last = Match(bots, plan, options), looks(plan.games), None
    try:
        for size in sizes:
            match.play_to(size)
            last = match.result(len(sizes))
            found = last.pairs[0].comparison
            if stop := why_stop(found, within, plan.games):
                return _ended(last, stop, within)
            if not options.as_json:
                warn(f"Undecided after {size:,} of at most {plan.games:,} cases: {signed_span(found.interval)}", "dim")
    except KeyboardInterrupt:
        if last is None:
            raise
    assert last
    return _ended(last, INTERRUPTED, within)


def _plan(options: RunOptions) -> Plan:
    fixed = {"--all": options.every_secret, "--secret": options.secret is not None, "--case": options.case}
    for name, given in fixed.items():
        if given:
            raise BadInput("bad_usage", f"--until-decided draws new secrets, so it cannot be used with {name}.")
    return make_plan(options, open_ended=MOST_GAMES)


def _ended(compared: Compared, stop: str, within: float) -> Compared:
    (pair,), notes = compared.pairs, compared.notes
    cases = count(pair.comparison.games, "case")
    if stop == "within":
        pair = replace(pair, within=within, comparison=replace(pair.comparison, cases_needed=None))
    elif stop == "most_cases":
        notes += (f"Stopped undecided at the limit of {cases}.",)
    elif stop == INTERRUPTED:
        notes += (f"Interrupted before a decision. These are the results of the first {cases}.",)
    return replace(compared, notes=notes, pairs=[pair], stopped=stop)
