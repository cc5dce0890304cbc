"""The line protocol, with bots that speak it themselves."""

import re
from textwrap import dedent, indent

import pytest

from judge.errors import BotRejected
from tests.support import ROOT
from tests.support.bots import case, dealt, play, terms
from tests.support.rows import first_fit_moves

QUICK = terms(case_seconds=0.2, load_seconds=0.3)


def bot(on_case="print('guess eiowzz')", on_end="print('ready')"):
    branches = {"tenguess": "print('ready')", "case": on_case, "reply": "print('pass')", "end": on_end}
    body = "".join(
        f"    if line.startswith({kind!r}):\n{indent(dedent(code), ' ' * 8)}\n" for kind, code in branches.items()
    )
    return f"import os, sys, time\nfor line in sys.stdin:\n{body}"


def verdicts(source, count=2, under=None):
    return [outcome.verdict for outcome in play(source, [case()] * count, under=under)]


def test_the_manuals_bot_plays_and_is_short():
    manual = (ROOT / "docs/entrants/protocol.md").read_text()
    source, cases = re.search("(?s)```python\n(.*?)```", manual)[1], dealt(20)
    assert source.count("\n") <= 20
    assert [list(outcome.moves) for outcome in play(source, cases)] == [first_fit_moves(one) for one in cases]


def test_the_lines_that_the_judge_sends():
    echo = bot("print('guess abcczz')").replace("sys.stdin:\n", "sys.stdin:\n    sys.stderr.write(line)\n")
    shared = case(seed=7)
    assert [outcome.log for outcome in play(echo, [shared, shared])] == [
        "tenguess 1 guess-the-word integer\nwords acckzz ccbazz eiowzz abcczz\ncase 7 10\nreply 2\nend gave_up\n",
        "case 7 10\nreply 2\nend gave_up\n",
    ]


def test_comments_are_the_log_and_white_space_is_ignored():
    [outcome] = play(bot(r"print('\n  \r\n# one\n  #two'); print(' guess  eiowzz \r')"))
    assert (outcome.verdict, outcome.log.split()) == ("solved", ["#", "one", "#two"])


def test_a_line_may_arrive_in_pieces():
    assert (
        verdicts(bot("for piece in '# a\\nguess eiowzz\\n': os.write(1, piece.encode()); time.sleep(0.002)"))
        == ["solved"] * 2
    )


def test_megabytes_of_log_change_no_score():
    [outcome] = play(bot(r"os.write(1, b'#\0\xff'); print('guess x' * 10**6); print('guess eiowzz')"))
    assert (outcome.verdict, outcome.cost) == ("solved", 1)
    assert len(outcome.log) < 17_000


@pytest.mark.parametrize(("size", "verdict"), [(1024, "gave_up"), (1025, "invalid_move")])
def test_the_longest_line(size, verdict):
    assert verdicts(bot(f"print('guess '.ljust({size}, 'x'))")) == [verdict] * 2


def test_a_line_that_is_no_move_is_quoted():
    [outcome] = play(bot("print('eiowzz')"))
    assert outcome.detail == "The bot printed 'eiowzz' where `guess WORD` or `pass` was due."


def test_a_missing_ready_is_named():
    assert "did not answer `end` with `ready`" in play(bot(on_end="pass"))[0].detail
    assert "greeting with `ready`" in play("import sys\nsys.stdin.read()", under=QUICK)[0].detail


def test_python_runs_unbuffered():
    assert verdicts(bot()) == ["solved"] * 2


@pytest.mark.parametrize("source", [bot().replace("for line", "sys.stdout = open(1, 'w')\nfor line"), bot("pass")])
def test_a_bot_that_never_flushes_is_told_to(source):
    for outcome in play(source, [case()] * 2, under=QUICK):
        assert (outcome.verdict, "flush" in outcome.detail) == ("time_limit", True)


@pytest.mark.parametrize("then", ["time.sleep(60)", "while True: pass", "os.abort()"])
@pytest.mark.parametrize(("line", "verdict"), [("guess eiowzz", "solved"), ("nonsense", "invalid_move")])
def test_the_first_event_decides_on_every_repeat(line, verdict, then):
    assert verdicts(bot(f"print({line!r})\n{then}"), 3) == [verdict] * 3


@pytest.mark.parametrize(
    ("forever", "verdict"),
    [
        ("print('guess acckzz')", "out_of_guesses"),
        (r"os.write(1, b'\n' * 4096)", "time_limit"),
        (r"os.write(1, b'#\n' * 4096)", "time_limit"),
        ("os.write(1, b'#' * 4096)", "time_limit"),
        ("os.write(1, b'x' * 4096)", "invalid_move"),
        ("os.write(1, b' ' * 4096)", "invalid_move"),
    ],
)
def test_a_limit_ends_endless_output(forever, verdict):
    assert verdicts(bot(f"while True: {forever}"), 1, QUICK) == [verdict]


def test_a_bot_may_exit_after_each_case_even_without_a_line_end():
    outcomes = play(bot("sys.stdout.write('guess eiowzz'); sys.exit()"), [case()] * 2)
    assert [(outcome.verdict, outcome.detail) for outcome in outcomes] == [("solved", "")] * 2


def test_a_bot_that_closes_its_input_is_judged_on_what_it_says():
    assert (
        verdicts(bot("os.close(0); print('guess acckzz'); time.sleep(0.05); print('guess eiowzz'); os._exit(0)"))
        == ["solved"] * 2
    )


@pytest.mark.parametrize("source", ["pass", "raise SystemExit(3)", "print('hello')"])
def test_ending_before_reading_anything_is_the_bots_fault(source):
    with pytest.raises(BotRejected, match="did not load"):
        play(source)
