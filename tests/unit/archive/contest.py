"""A small finished contest, played by simple strategies under the real games, and ways to alter its archive."""

import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from hashlib import sha256
from types import SimpleNamespace
from zipfile import ZIP_STORED, ZipFile

from judge.archive.writer import ArchiveEntry, write_archive
from judge.games import CaseSet, Sizes, get_game, make_cases
from judge.games.analysis.tree import is_one_tree
from judge.games.master import Master
from judge.games.settings import GivenList, configure
from judge.outcomes import Verdict
from judge.ranking import Tally, standings
from judge.referee.clock import Fault
from judge.referee.log import Log
from judge.referee.match import play_case
from judge.schemas.standings import Leaderboard, Row
from judge.schemas.terms import ContestTerms
from submissions.intake.zips import Member
from tests.support.trusted import with_luck

KEY = bytes(range(32))
KEY_SHA256 = sha256(KEY).hexdigest()
SETS = (CaseSet.FINAL, CaseSet.PROVISIONAL)
WORDS = ["abide", "speed", "erase", "crane", "slate", "bacon", "dance", "cabin"]
SETTINGS = {"guess-the-word": {"list_size": 8, "limit": 5}, "mastermind": {"pegs": 2, "colours": 3, "limit": 5}}


def fitting(game, case, moves):
    if game.name == "hangman":
        return game.advise(case.lists, game.fitting(case.lists, case.clue, moves), moves).upper()
    return game.fitting(case.lists, case.clue, moves)[0]


def stubborn(game, case, moves):
    return case.lists.allowed[0]


def crashing(game, case, moves):
    if case.seed % 2 and moves:
        raise Fault(Verdict.CRASHED, "a private detail")
    return fitting(game, case, moves)


# Submission: name, strategy, source. The first is a baseline, and the last has no final score.
ENTRIES = {
    1: ("stubborn", stubborn, b"stubborn"),
    2: ("Ada", fitting, b"the longer source"),
    3: ("Zoë", fitting, b"short"),
    4: ("Bob", crashing, None),
    5: ("Eve", fitting, None),
}


def played(terms, game, case, strategy):
    """The referee's own outcome, with the strategy in the place of a bot in a sandbox."""

    def nothing(*_):
        return None

    clock = SimpleNamespace(start=nothing, allow_only=nothing, skip=nothing, stop=nothing)
    pipe = SimpleNamespace(clock=clock, log=Log(), drain_log=nothing)
    pipe.log.add(b"a private log")
    bot = SimpleNamespace(
        pipe=pipe, begin=nothing, reply=nothing, end=nothing, move=lambda moves: strategy(game, case, moves)
    )
    return play_case(bot, Master(game, terms.rules, case), None, None).outcome


def cases_of(terms, case_set):
    game, indexes = get_game(terms.game), range(getattr(terms.sizes, case_set))
    return list(make_cases(game, terms.rules, KEY, case_set, indexes, every_secret=terms.every_secret))


def tally_of(terms, case_set, outcomes):
    exact = outcomes and terms.every_secret and is_one_tree(get_game(terms.game), cases_of(terms, case_set), outcomes)
    return outcomes and replace(Tally.of(outcomes), exact=exact)


def board(terms, case_set, outcomes, earlier):
    ids = list(ENTRIES)
    sizes = {key: len(source or b"closed source") for key, (_, _, source) in ENTRIES.items()}
    tallies = {key: tally_of(terms, case_set, outcomes[key].get(case_set)) for key in ids}
    entries = [
        standings.Competitor(
            [outcome.score for outcome in outcomes[key].get(case_set, [])] or None,
            key == 1,
            sizes[key] if terms.tie_break == "bytes" else 0,
            bool(tallies[key] and tallies[key].exact),
        )
        for key in ids
    ]
    rows = []
    for place in standings.rank(entries, terms.rules.penalty):
        key = ids[place.index]
        row = Row(
            rank=place.rank,
            name=ENTRIES[key][0],
            baseline=key == 1,
            **standings.row_totals(tallies[key], terms.rules.penalty),
            rank_range=place.rank_range,
            beats=[ENTRIES[ids[index]][0] for index in place.beats],
            cpu_seconds=0.5,
            language="python",
            bytes=sizes[key],
            entrant=10 + key,
            submission=key,
            submitted_at=datetime(2030, 6, 1, tzinfo=UTC) + timedelta(minutes=key),
            provisional_rank=earlier.get(key),
        )
        rows.append(row)
    return Leaderboard(contest=terms.slug, title=terms.title, state="final", set=case_set, frozen=False, rows=rows)


@cache
def finished(name="guess-the-word", every_secret=False, tie_break="none", scoring="luck_adjusted"):
    """The arguments of `write_archive`, after the file."""
    game = get_game(name)
    lists = {} if name in SETTINGS else {"words": GivenList(WORDS, "words")}
    terms = ContestTerms(
        slug="spring",
        title="Spring",
        game=name,
        game_version=game.version,
        rules=configure(game, SETTINGS.get(name, {}), lists).rules,
        limits=game.limits,
        sizes=Sizes(provisional=8, final=8 if every_secret else 20),
        isolated=False,
        scoring=scoring,
        every_secret=every_secret,
        tie_break=tie_break,
        key_sha256=KEY_SHA256,
        key=KEY.hex(),
    )
    outcomes = {key: {} for key in ENTRIES}
    for case_set in SETS:
        cases = cases_of(terms, case_set)
        for key, (_, strategy, _) in ENTRIES.items():
            raw = [played(terms, game, case, strategy) for case in cases]
            outcomes[key][case_set] = raw if scoring == "raw" else with_luck(game, terms.rules, cases, raw)
    del outcomes[5][CaseSet.FINAL]
    provisional = board(terms, CaseSet.PROVISIONAL, outcomes, {})
    final = board(terms, CaseSet.FINAL, outcomes, {row.submission: row.rank for row in provisional.rows})
    entries = [
        ArchiveEntry(key, outcomes[key], "bot.py", "function", {"": Member.of(source)} if source else {})
        for key, (_, _, source) in ENTRIES.items()
    ]
    return terms, [final, provisional], entries


def written(terms, boards, entries):
    file = io.BytesIO()
    write_archive(file, terms, boards, iter(entries))
    return file.getvalue()


@cache
def honest():
    return written(*finished())


def members(data=None):
    with ZipFile(io.BytesIO(data or honest())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(pairs, method=ZIP_STORED):
    file = io.BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, data in pairs:
            archive.writestr(name, data)
    return file.getvalue()


def altered(name, change, data=None):
    """The archive after `change` has edited one member's JSON in place. Of a file of lines it gets the list."""
    files = members(data)
    lines = name.endswith(".jsonl")
    value = [json.loads(line) for line in files[name].splitlines()] if lines else json.loads(files[name])
    change(value)
    files[name] = "".join(f"{json.dumps(item)}\n" for item in (value if lines else [value]))
    return zipped(files.items())
