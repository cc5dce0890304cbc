"""For a bot's own Python tests: plays a function against the real Master, in this process and with no limits.

docs/entrants/bots.md describes it.
"""

import os
import random
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

from judge.cli.local.options import DEFAULT_GAME, RunOptions
from judge.cli.local.plan import make_plan
from judge.cli.local.play import Result
from judge.games import Case
from judge.games.master import Master
from judge.games.settings import bot_environment
from judge.outcomes import Outcome, Reply, Verdict
from judge.referee import Terms
from judge.referee.batch import with_luck
from submissions.languages import ENTRY_POINT, get_language

__all__ = ["load", "play"]

Words = str | os.PathLike[str] | Sequence[str]


def load(path: str | os.PathLike[str]) -> ModuleType:
    """Imports a bot's file with LeetCode's implicit imports, and with its own folder first on the module path."""
    file = Path(path).resolve()
    loader, module = SourceFileLoader(file.stem, str(file)), ModuleType(file.stem)
    implicit_names = runpy.run_path(str(get_language("python").harness_file("loading.py")))["implicit_names"]
    vars(module).update(implicit_names(loader.get_source(file.stem) or ""), Master=object, __file__=str(file))
    sys.path[:] = dict.fromkeys((str(file.parent), *sys.path))
    sys.modules.setdefault(file.stem, module)  # Dataclasses, pickle and the bot's other modules look for it there.
    loader.exec_module(module)
    return module


def play(
    bot: object,
    game: str = DEFAULT_GAME,
    *,
    games: int | None = None,
    seed: str | None = None,
    secret: str | None = None,
    every_secret: bool = False,
    settings: Mapping[str, bool | int | str] | None = None,
    words: Words | None = None,
    guesses: Words | None = None,
) -> list[Result]:
    """The secret and the outcome of each case that `tenguess run` plays with these options.

    `bot` is a function of the words and the Master, or a class, an object or a module that has the entry point.
    An error that it raises during a case is not caught. Raises BadInput for options that `run` refuses.
    """
    given = {"words": words, "guesses": guesses}
    files = {kind: Path(each) for kind, each in given.items() if isinstance(each, str | os.PathLike)}
    lists = {kind: each for kind, each in given.items() if not isinstance(each, str | os.PathLike | None)}
    pairs = [f"{name}={value}" for name, value in (settings or {}).items()]
    options = RunOptions(
        game, games, seed, files.get("words"), files.get("guesses"), pairs, secret=secret, every_secret=every_secret
    )
    plan = make_plan(options, lists=lists)
    cases = plan.cases(range(plan.games))
    return [Result(case.secret, each) for case, each in zip(cases, play_cases(bot, plan.terms, cases), strict=True)]


def play_cases(bot: object, terms: Terms, cases: Sequence[Case]) -> list[Outcome]:
    with patch.dict(os.environ, bot_environment(terms.game, terms.rules)), _generators_restored():
        outcomes = [_play_case(bot, terms, case) for case in cases]
    return with_luck(terms, cases, outcomes)


class CaseOver(BaseException):
    """Unwinds a bot that guesses after its case has ended. `except Exception` does not catch it."""


class _BotsMaster:
    """The four calls that a bot has in the sandbox."""

    def __init__(self, master: Master, limit: int) -> None:
        self._master, self._limit = master, limit

    def guess(self, word: object) -> Reply:
        master = self._master
        if not isinstance(word, str):
            master.end(Verdict.INVALID_MOVE, f"A guess must be a string, not {word!r} ({type(word).__name__}).")
        if master.verdict or (reply := master.reply_to(str(word))) is None:
            raise CaseOver
        return reply

    def allowed(self) -> list[str]:
        return list(self._master.case.lists.allowed)

    def limit(self) -> int:
        return self._limit

    def clue(self) -> str:
        return self._master.case.clue


def _play_case(bot: object, terms: Terms, case: Case) -> Outcome:
    master, log = Master(terms.game, terms.rules, case), ""
    random.seed(case.seed)
    np.random.seed(case.seed)
    try:
        _entry_point(bot)(list(case.lists.words), _BotsMaster(master, terms.rules.limit))
    except CaseOver:
        pass
    except (Exception, SystemExit):
        if not master.verdict:
            raise
        log = traceback.format_exc()  # As in the sandbox, an error after the end changes no verdict.
    master.end(Verdict.GAVE_UP)
    return master.outcome(log)


def _entry_point(bot: Any) -> Callable[..., object]:
    owner = getattr(bot, "Solution", bot)
    instance = owner() if isinstance(owner, type) else owner
    function = getattr(instance, ENTRY_POINT, None) or getattr(instance, "find_secret_word", owner)
    if isinstance(function, type) or not callable(function):
        raise TypeError(f"The bot must be a function or have {ENTRY_POINT}, not {bot!r}. For a file, use load(path).")
    return function  # type: ignore[no-any-return]


@contextmanager
def _generators_restored() -> Iterator[None]:
    own, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(own)
        np.random.set_state(numpys)
