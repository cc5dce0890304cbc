"""Whatever a bot writes, and in whatever pieces, its case ends in an outcome that can be stored."""

import os
import socket
from contextlib import ExitStack
from itertools import pairwise
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from judge.games import all_games
from judge.games.master import Master
from judge.outcomes import Verdict
from judge.referee.args import ArgsSession
from judge.referee.clock import Time
from judge.referee.match import play_case
from judge.referee.protocol import LONGEST_LINE, BotSession
from submissions.languages import get_language
from tests.support.bots import dealt, terms
from tests.system.fuzz.damage import NASTY, chance, damaged
from tests.system.fuzz.effort import effort

CASES = [(game, dealt(1, game)[0]) for game in all_games()]
PIECES = [
    *(text.encode(errors="surrogatepass") for text in NASTY),
    *(b"\xff", b"\n# log\n", b"ready\n", b"pass\n", b"invalid ", b"guess ", b"exit 139", b"x" * LONGEST_LINE),
]
AMPLE = Time(100, 100)


def outcome_of(chunks, code, style, game, case):
    """Of a bot that has written `chunks` and exited. The socket keeps them apart, as a pipe would only by chance."""
    with ExitStack() as stack:
        ours, theirs = map(stack.enter_context, socket.socketpair(type=socket.SOCK_SEQPACKET))
        for chunk in filter(None, chunks):
            theirs.send(chunk)
        theirs.close()
        nothing = os.open(os.devnull, os.O_RDWR)
        stack.callback(os.close, nothing)
        meter = SimpleNamespace(cpu_seconds=lambda: 0.0, out_of_memory=lambda: False)
        process = SimpleNamespace(
            stdin=nothing,
            stdout=ours.fileno(),
            stderr=os.dup(nothing),
            meter=meter,
            exit_code=lambda: code,
            wants_cpu=bool,
        )
        stack.callback(os.close, process.stderr)
        program = SimpleNamespace(style=style, language=get_language("python"))
        bot = (ArgsSession if style == "args" else BotSession)(process, program, terms(game))
        return play_case(bot, Master(game, game.rules, case), AMPLE, AMPLE).outcome


@effort(150)
@given(chance, st.sampled_from(["stdio", "function", "args"]), st.integers(0, 255), st.binary(max_size=20))
def test_the_channel(random, style, code, junk):
    game, case = random.choice([(game, case) for game, case in CASES if style != "args" or game.has_args_style])
    guesses = [*random.choices(case.lists.allowed, k=random.randint(0, 12)), case.secret]
    guesses = [
        damaged(random, guess.encode(), PIECES) if random.random() < 0.1 else guess.encode() for guess in guesses
    ]
    lines = [
        b"exit %d %b" % (random.choice([0, 0, 0, code, -code]), guess.hex().encode())
        if style == "args"
        else b"guess " + guess
        for guess in guesses
    ]
    written = damaged(random, b"\n".join([*lines, b"ready\n"]), [*PIECES, junk])
    cuts = [0, *sorted(random.choices(range(len(written) + 1), k=8)), len(written)]

    whole = outcome_of([written[:60_000]], code, style, game, case)
    pieces = outcome_of([written[:60_000][start:end] for start, end in pairwise(cuts)], code, style, game, case)

    assert (pieces.verdict, pieces.cost, pieces.moves) == (whole.verdict, whole.cost, whole.moves)
    assert whole.cost <= game.rules.limit if whole.verdict is Verdict.SOLVED else whole.cost == game.rules.penalty
    assert b"\0" not in "".join([whole.detail, whole.log, *(move.guess for move in whole.moves)]).encode()
