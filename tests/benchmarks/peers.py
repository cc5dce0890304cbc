"""Other ways to play the same bot on the same cases. Each returns the cost of every case."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from judge.cli.local.plan import DEFAULT_SEED
from judge.games import CaseSet, get_game, key_from_text, make_cases
from judge.outcomes import Move

GAME = get_game("guess-the-word")
PYTHON = ["/usr/bin/python3", "-I", "-S", "-c"]
_FUTURE = "from __future__ import annotations\n"
_DRIVER = """
class Master:
    def guess(self, word):
        print(word, flush=True)
        return int(input())
Solution().findSecretWord(input().split(), Master())
"""


def cases(count):
    """Those of `tenguess run`."""
    return make_cases(GAME, GAME.rules, key_from_text(DEFAULT_SEED), CaseSet.PROVISIONAL, range(count))


class _Over(BaseException):
    pass


class _Master:
    def __init__(self, case):
        self._case, self._moves = case, []
        self.cost = GAME.rules.penalty

    def guess(self, word):
        answer = GAME.answer(self._case, self._moves, word)
        self._moves.append(Move(word, answer.reply))
        if answer.hit:
            self.cost = len(self._moves)
        if answer.hit or len(self._moves) == GAME.rules.limit:
            raise _Over
        return answer.reply


def _costs(count, play):
    costs = []
    for case in cases(count):
        master = _Master(case)
        try:  # noqa: SIM105 - `suppress` would slow the limit.
            play(list(case.lists.words), master)
        except _Over:
            pass
        costs.append(master.cost)
    return costs


def in_one_process(bot, count):
    """The limit: no isolation, and no start-up."""
    names = {}
    exec(_FUTURE + bot.read_text(), names)
    return _costs(count, lambda words, master: names["Solution"]().findSecretWord(words, master))


def _process_for_each_case(sandbox, bot, count):
    """The interpreter is bare, and there is no cgroup, filter or limit. All of that favours the peer."""
    command = [*sandbox, *PYTHON, _FUTURE + bot.read_text() + _DRIVER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}

    def play(words, master):
        with subprocess.Popen(command, **pipes, text=True, bufsize=1) as process:
            process.stdin.write(" ".join(words) + "\n")
            while True:
                process.stdin.write(f"{master.guess(process.stdout.readline().strip())}\n")

    return _costs(count, play)


def in_bubblewrap(bot, count):
    system = [part for name in ("/usr", "/lib", "/lib64") if Path(name).exists() for part in ("--ro-bind", name, name)]
    return _process_for_each_case(["bwrap", "--unshare-all", "--die-with-parent", *system], bot, count)


@contextmanager
def isolate_box():
    """Gives a function like the others, or None if `isolate` is not on the PATH. All cases use the one box."""
    if not shutil.which("isolate"):
        yield None
        return
    box = ["isolate", f"--box-id={os.getpid() % 1000}"]
    subprocess.run([*box, "--init"], check=True, capture_output=True)
    try:
        yield lambda bot, count: _process_for_each_case([*box, "--silent", "--run", "--"], bot, count)
    finally:
        subprocess.run([*box, "--cleanup"], check=True)
