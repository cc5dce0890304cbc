"""Where the time of a batch goes, on one core."""

import os
import select
import time

from judge.games.luck.model import luck_model
from judge.referee import play_batch
from tests.benchmarks import peers
from tests.benchmarks.engine import FIRST_FIT
from tests.benchmarks.figures import Figure, Rounds, on_cores, seconds
from tests.support.bots import built, sandbox, terms

CASES = 1_000


def _round_trips(count):
    """Between two Python processes that do nothing else, with the referee's system calls."""
    (asked, ask), (answered, answer) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        for _ in range(count):
            os.write(answer, os.read(asked, 1))
        os._exit(0)
    waiting = select.poll()
    waiting.register(answered)
    for _ in range(count):
        os.write(ask, b"?")
        waiting.poll()
        os.read(answered, 1)
    os.waitpid(child, 0)
    for descriptor in asked, ask, answered, answer:
        os.close(descriptor)


def shares(repeats):
    program, cases = built(FIRST_FIT), list(peers.cases(CASES))

    def play(some=cases):
        return play_batch(program, terms(), some, sandbox())

    def referee():
        began = time.thread_time()
        play()
        return time.thread_time() - began

    def dealing():
        return seconds(list, peers.cases(CASES))

    guesses = [[move.guess for move in outcome.moves] for outcome in play().outcomes]
    trips, model = sum(len(each) + 1 for each in guesses), luck_model(peers.GAME, peers.GAME.rules)
    measures = {
        "A batch of 1,000: dealing its cases": dealing,
        "- loading the bot": lambda: seconds(play, cases[:1]),
        "- working out the luck": lambda: seconds(model.luck, cases, guesses),
        "- the referee": referee,
        "- the bot and its harness": lambda: play().cpu_seconds,
        "- within those two: the bot and the rules alone": lambda: (
            seconds(peers.in_one_process, FIRST_FIT, CASES) - dealing()
        ),
        f"- within those two: {trips:,} bare round trips": lambda: seconds(_round_trips, trips),
    }
    with on_cores(1):
        took = Rounds(3 * repeats, measures)
    for label in measures:
        yield Figure(label, 1000 * took[label], "ms")
