"""Playing a bot in the real sandbox, in one line."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from textwrap import dedent, indent

from judge.games import Case, CaseSet, Lists, get_game, key_from_text, make_cases
from judge.referee import Terms, build, play_batch
from judge.sandbox import Sandbox
from submissions.intake import read_source
from tests.support.servers import tenguess

GAME = get_game("guess-the-word")
BASELINES = [each for each in GAME.baselines if not each.for_adversary]
"""Those that a contest with an honest Master enters."""
WORDS = ("acckzz", "ccbazz", "eiowzz", "abcczz")
STARTER = (GAME.starters / "function.py").read_text()
compiled = None
"""The folder in which the tests of one run share compiled programs and prepared parts. conftest.py sets it."""


@cache
def sandbox():
    return Sandbox.open()


def terms(game=GAME, isolated=False, **limits):
    if limits.get("case_seconds", 1) < 1:  # A bot that spins in the first case also uses up the time to load.
        limits.setdefault("load_seconds", 1)
    return Terms(game, game.rules, replace(game.limits, **limits), isolated)


def case(secret="eiowzz", words=WORDS, seed=1):
    return Case(Lists(words, words), secret, "", seed)


def dealt(count, game=GAME):
    return list(make_cases(game, game.rules, key_from_text("tests"), CaseSet.PROVISIONAL, range(count)))


def source_of(bot, name="bot.py", style=None, game=GAME):
    if isinstance(bot, Path):
        bot, name = bot.read_bytes(), bot.name
    data = bot if isinstance(bot, bytes) else dedent(bot).lstrip("\n").encode()
    return read_source(data, name, style=style, args_style=game.has_args_style, max_bytes=GAME.limits.source_bytes)


def built(bot, name="bot.py", style=None, under=None):
    """Compiled in the sandbox, and only once in a run, whichever of its processes ask."""
    under = under or terms()
    return build(source_of(bot, name, style, under.game), under, sandbox(), compiled)


def play(bot, cases=None, name="bot.py", style=None, under=None, launcher=None):
    """The outcomes of `bot` (text, bytes or a path). By default it plays one case of four words."""
    under, launcher = under or terms(), launcher or sandbox()
    program = build(source_of(bot, name, style, under.game), under, launcher, compiled)
    return play_batch(program, under, cases or [case()], launcher).outcomes


def log_of(bot):
    [outcome] = play(bot)
    assert outcome.verdict in ("solved", "gave_up"), outcome
    return outcome.log


def wins(bot):
    [outcome] = play(bot)
    assert outcome.verdict == "solved", outcome
    return outcome.log


def solution(body, prelude=""):
    """A Python bot whose findSecretWord is `body`."""
    method = indent(dedent(body).strip("\n"), " " * 8)
    return f"{dedent(prelude)}\nclass Solution:\n    def findSecretWord(self, words, master):\n{method}\n"


def run_json(*arguments, status=0, **options):
    done = tenguess("run", *arguments, "--json", **options)
    assert (done.returncode, done.stderr) == (status, ""), done.stdout[:2000]
    return json.loads(done.stdout)
