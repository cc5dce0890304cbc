"""Plays bots that keep to the limits, on a quiet host and then on a busy one. Exits 1 if any outcome differs."""

import argparse
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from judge.games import get_game
from judge.host import usable_cores
from judge.referee import build, play_batch
from submissions import EXAMPLES
from tests.support.bots import STARTER, dealt, sandbox, source_of, terms

SHARE = 0.85
"""Of each limit, for the bots that go close to one."""

HELPERS = """
import threading, time
def burn(seconds, clock=time.process_time):
    until = clock() + seconds
    while clock() < until:
        pass
def in_threads(seconds):
    threads = [threading.Thread(target=burn, args=[seconds / 8, time.thread_time]) for _ in range(8)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
def in_naps(seconds):
    for _ in range(20):
        time.sleep(seconds / 20)
"""


def close_to_the_limits(under):
    """Name -> (source, cases)."""
    limits = under.limits
    longest, wall = SHARE * limits.case_seconds, SHARE * (2 * limits.case_seconds + 1)

    def doing(statement):
        entry = "class Solution(Solution):\n    def findSecretWord(self, words, master):"
        return f"{HELPERS}\n{STARTER}\n{entry}\n        {statement}\n        super().findSecretWord(words, master)\n"

    return {
        "the average time": (doing(f"burn({SHARE * limits.average_seconds})"), 30),
        "a case's time": (doing(f"burn({longest})"), 2),  # The first has time to spare.
        "a case's time, in 8 threads": (doing(f"in_threads({longest})"), 2),
        "the wall clock, asleep": (doing(f"time.sleep({wall})"), 1),
        "the wall clock, in 20 naps": (doing(f"in_naps({wall})"), 1),
        "the time to load": (f"{HELPERS}\nburn({SHARE * limits.load_seconds})\n{STARTER}", 1),
    }


def examples():
    """(name, terms, source, cases) of the shipped bots that break no limit before their case has ended."""
    for name, folders in ("guess-the-word", ("starters", "baselines", "solved")), ("hangman", ("solved",)):
        game = get_game(name)
        for path in sorted(path for folder in folders for path in (EXAMPLES / name / folder).glob("*.*")):
            if path.suffix != ".md":
                cases = 2 if path.parent.name == "solved" else 20
                yield str(path.relative_to(EXAMPLES)), terms(game), source_of(path, game=game), cases


@contextmanager
def other_work(processes):
    with ExitStack() as stack:
        for _ in range(processes):
            command = ["setpriv", "--pdeathsig=KILL", "sh", "-c", "while :; do :; done"]
            stack.callback(stack.enter_context(subprocess.Popen(command, start_new_session=True)).kill)
        yield


def play(under, source, cases):
    """The outcomes without their logs, and the seconds of CPU and of the clock."""
    began = time.monotonic()
    result = play_batch(build(source, under, sandbox()), under, dealt(cases, under.game), sandbox())
    return (
        [(each.verdict, each.cost, each.moves) for each in result.outcomes],
        result.cpu_seconds,
        time.monotonic() - began,
    )


def main():
    parser = argparse.ArgumentParser("python -m tests.chaos.busy", description=__doc__)
    parser.add_argument("--each-core", type=int, default=4, help="spinning processes")
    each_core = parser.parse_args().each_core
    bots = [(name, terms(), source_of(bot), cases) for name, (bot, cases) in close_to_the_limits(terms()).items()]
    bots += examples()
    quiet = [play(*bot) for _, *bot in bots]
    with other_work(each_core * usable_cores()):
        busy = [play(*bot) for _, *bot in bots]
    differing = 0
    for (name, *_), (before, cpu, wall), (after, busy_cpu, busy_wall) in zip(bots, quiet, busy, strict=True):
        changed = sum(one != other or one[0].is_fault for one, other in zip(before, after, strict=True))
        differing += changed
        print(
            f"{name:60} {changed} of {len(before):2} differ; CPU x{busy_cpu / cpu:.2f}, clock x{busy_wall / wall:.1f}"
        )
    print(f"{differing} of {sum(cases for *_, cases in bots)} outcomes of {len(bots)} bots differ.")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
