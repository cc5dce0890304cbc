from itertools import pairwise

import pytest

from judge.games import Case, Lists, get_game
from judge.referee.log import HEAD_BYTES, TAIL_BYTES, Log
from tests.support.bots import case, play, solution, terms

STDIO = """
import sys
turn = 0
for line in sys.stdin:
    if line.startswith(("tenguess", "end")):
        print("ready")
    elif line.startswith(("case", "reply")):
        turn += 1
        print(f"# {turn}") if turn == 1 else print(turn, file=sys.stderr)
        print("guess", ["acckzz", "eiowzz"][turn - 1])
"""


def parts(text, marks):
    return [text[start:end] for start, end in pairwise([0, *marks, len(text)])]


def test_a_function_s_log_is_marked_in_characters_and_a_silent_case_has_no_marks():
    body = """
        master.guess("acckzz")
        if len(words) == 4: print("é", end="")
        master.guess("ccbazz")
        master.guess("abcczz")
        if len(words) == 4: print("two")
        master.guess("eiowzz")
        if len(words) == 4: print("after")
    """
    first, silent, again = play(solution(body), [case(), case("acckzz", ("acckzz",)), case()])
    assert parts(first.log, first.log_marks) == ["", "é", "", "two\n", "after\n"]
    assert (silent.log_marks, again) == ((), first)


def test_both_kinds_of_a_stdio_log_are_marked():
    [outcome] = play(STDIO, style="stdio")
    assert parts(outcome.log, outcome.log_marks) == ["# 1\n", "2\n", ""]


def test_each_run_of_an_args_bot_is_marked():
    bot = "import sys\nprint(len(sys.argv), file=sys.stderr)\nprint('ab'[len(sys.argv) - 3])"
    word = Case(Lists(("ab",), ("a", "b")), "ab", "__", 1)
    [outcome] = play(bot, [word], style="args", under=terms(get_game("hangman")))
    assert parts(outcome.log, outcome.log_marks) == ["3\n", "4\n", ""]


@pytest.mark.parametrize("middle", [0, 1, 50_000])
def test_marks_follow_a_log_that_is_cut(middle):
    log = Log()
    for data in (b"\xff" * HEAD_BYTES, b"m" * middle, b"t" * (TAIL_BYTES - 1)):
        log.add(data)
        log.mark()
    log.add(b"!")
    gap = f"\n[{middle:,} bytes of log were left out]\n" if middle else ""
    assert parts(log.text(), log.marks(4)) == ["", "\ufffd" * HEAD_BYTES, gap, "t" * (TAIL_BYTES - 1), "!"]
