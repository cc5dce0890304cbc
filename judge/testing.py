"""For a bot's own Python tests: plays a function against the real Master, in this process and with no limits.

docs/entrants/bots.md describes it.
"""

import os
import random
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from judge.cli.local.options import DEFAULT_GAME, MOST_GAMES, RunOptions
from judge.cli.local.plan import make_plan
from judge.cli.local.play import Result
from judge.errors import BadInput
from judge.games import Case
from judge.games.master import Master
from judge.games.settings import bot_environment
from judge.outcomes import Outcome, Reply, Verdict
from judge.referee import Terms
from judge.referee.batch import with_luck
from submissions.languages import ENTRY_POINT, get_language

__all__ = ["load", "play"]

Words = str | os.PathLike[str] | Sequence[str]


class _Loaded(NamedTuple):
    file: Path
    modules: dict[str, ModuleType]


_loaded: dict[ModuleType, _Loaded] = {}


def load(path: str | os.PathLike[str]) -> ModuleType:
    """Imports a bot's file with LeetCode's implicit imports. Raises BadInput if there is no such file."""
    file = Path(path).resolve()
    if not file.is_file():
        raise BadInput("unreadable_file", f"{path} is not a file. Give the bot's main file.")
    loader, module = SourceFileLoader(file.stem, str(file)), ModuleType(file.stem)
    implicit_names = runpy.run_path(str(get_language("python").harness_file("loading.py")))["implicit_names"]
    vars(module).update(implicit_names(loader.get_source(file.stem) or ""), Master=object, __file__=str(file))
    _loaded[module] = _Loaded(file, {file.stem: module})  # Dataclasses, pickle and its other modules look it up.
    with _at_home(_loaded[module]):
        loader.exec_module(module)
    return module


@contextmanager
def _at_home(bot: _Loaded) -> Iterator[None]:
    """In its own folder, and with its own modules, whose names another bot's may have too."""
    folder, before = bot.file.parent, set(sys.modules)
    sys.modules.update({name: module for name, module in bot.modules.items() if name not in before})
    try:
        with chdir(folder), patch.object(sys, "path", [str(folder), *sys.path]):
            yield
    finally:
        tops = {path.stem for path in folder.iterdir()}
        for name in sys.modules.keys() - before:
            if name.partition(".")[0] in tops - sys.stdlib_module_names:
                bot.modules[name] = sys.modules.pop(name)


def play(
    bot: object,
    game: str = DEFAULT_GAME,
    *,
    games: int | None = None,
    seed: str | int | None = None,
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
    if games is not None and not 1 <= games <= MOST_GAMES:
        raise BadInput("bad_usage", f"games must be from 1 to {MOST_GAMES:,}.")
    seed = None if seed is None else str(seed)
    given = {"words": words, "guesses": guesses}
    files = {kind: Path(each) for kind, each in given.items() if isinstance(each, str | os.PathLike)}
    lists = {kind: each for kind, each in given.items() if not isinstance(each, str | os.PathLike | None)}
    pairs = [f"{name}={value}" for name, value in (settings or {}).items()]
    options = RunOptions(
        game, games, seed, files.get("words"), files.get("guesses"), pairs, secret=secret, every_secret=every_secret
    )
    plan = make_plan(options, lists=lists)
    cases = plan.cases(range(plan.games))
    return [Result.of(plan.terms, *pair) for pair in zip(cases, play_cases(bot, plan.terms, cases), strict=True)]


def play_cases(bot: object, terms: Terms, cases: Sequence[Case]) -> list[Outcome]:
    switches = bot_environment(terms.game, terms.rules)
    with patch.dict(os.environ, switches), _generators_restored(), ExitStack() as stack:
        if isinstance(bot, ModuleType) and bot in _loaded:
            bot = load(_loaded[bot].file) if switches else bot  # It may read a switch as it loads.
            stack.enter_context(_at_home(_loaded[bot]))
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
