"""The rules of one case, through the real sandbox."""

import os
from itertools import count

import pytest

from judge.outcomes import Verdict
from tests.support.bots import STARTER, case, dealt, play, solution, terms


def test_the_leetcode_example():
    guesses = ["aaaaaa", "ccbazz", "eiowzz", "abcczz", "acckzz"]
    [outcome] = play(solution(f"print([master.guess(word) for word in {guesses}])"), [case("acckzz")])
    assert outcome.log == "[-1, 3, 2, 4, 6]\n"
    assert outcome.moves == tuple(zip(guesses, [-1, 3, 2, 4, 6], strict=True))
    assert (outcome.verdict, outcome.cost) == (Verdict.SOLVED, 5)


@pytest.mark.parametrize(("wasted", "verdict", "cost"), [(9, "solved", 10), (10, "out_of_guesses", 20)])
@pytest.mark.parametrize("waste", ["acckzz", "nonsense"])
def test_repeats_and_unlisted_words_use_up_the_limit(waste, wasted, verdict, cost):
    [outcome] = play(solution(f"for word in [{waste!r}] * {wasted} + ['eiowzz']: master.guess(word)"))
    assert (outcome.verdict, outcome.cost, len(outcome.moves)) == (verdict, cost, 10)


@pytest.mark.parametrize("ending", ["return", "sys.exit()", "exit(0)"])
def test_stopping_with_guesses_left_is_giving_up(ending):
    outcomes = play(solution(f"master.guess(words[0])\n{ending}"), [case(), case()])
    assert [(outcome.verdict, outcome.cost, len(outcome.moves)) for outcome in outcomes] == [("gave_up", 20, 1)] * 2


@pytest.mark.parametrize("guess", ["None", "3", "b'eiowzz'", "['eiowzz']"])
def test_a_guess_that_is_not_a_string_is_invalid(guess):
    [outcome] = play(solution(f"master.guess({guess})\nmaster.guess('eiowzz')"))
    assert (outcome.verdict, outcome.moves) == (Verdict.INVALID_MOVE, ())
    assert guess in outcome.detail


@pytest.mark.parametrize(
    "guess", ["''", "' eiowzz'", "'eiowzz\\n'", "'EIOWZZ'", "'x\\nguess eiowzz'", "'é' * 10**6", "'\\ud800\\0'"]
)
def test_any_other_string_is_one_wrong_guess(guess):
    [outcome] = play(solution(f"master.guess({guess})\nmaster.guess('eiowzz')"))
    assert [move.reply for move in outcome.moves] == [-1, 6]
    assert b"\0" not in outcome.moves[0].guess.encode()


@pytest.mark.parametrize("then", ["while True: pass", "os.abort()"])
def test_the_first_event_decides(then):
    bot = solution(f"try: master.guess(1)\nexcept BaseException: pass\n{then}", "import os")
    assert [outcome.verdict for outcome in play(bot, [case()] * 3)] == [Verdict.INVALID_MOVE] * 3


def test_an_exception_or_an_exit_code_is_named():
    assert play(solution("1 / 0"))[0].detail == "The bot ended with ZeroDivisionError: division by zero"
    assert play(solution("sys.exit(7)"))[0].detail == "The bot ended with exit code 7."


def test_a_signal_is_named():
    [outcome] = play(solution("ctypes.string_at(0)", "import ctypes"))
    assert (outcome.verdict, outcome.detail) == (Verdict.CRASHED, "The bot was killed by SIGSEGV.")


def test_the_master_tells_the_setting():
    [outcome] = play(solution("print(master.allowed() == words, master.limit(), repr(master.clue()))"))
    assert outcome.log == "True 10 ''\n"


def test_each_case_gets_its_own_log():
    bot = solution("print(len(words), file=sys.stderr)\nmaster.guess(words[0])\nprint('after')", "print('loading')")
    outcomes = play(bot, [case("a", ("a", "b", "c")[:size]) for size in (1, 2, 3)])
    assert [outcome.log for outcome in outcomes] == ["loading\n1\nafter\n", "2\nafter\n", "3\nafter\n"]


def test_a_list_larger_than_the_pipe_arrives_whole():
    words = tuple(f"{number:06}" for number in range(50_000))
    [outcome] = play(solution("master.guess(words[-1])"), [case(words[-1], words)])
    assert outcome.verdict is Verdict.SOLVED


@pytest.mark.parametrize(("mebibytes", "verdict"), [(64, "solved"), (160, "memory_limit")])
def test_memory_on_each_side_of_the_limit(mebibytes, verdict):
    bot = solution(f"hoard = b'x' * ({mebibytes} << 20)\ntime.sleep(0.1)\nmaster.guess('eiowzz')", "import time")
    assert play(bot, under=terms(memory_bytes=128 << 20))[0].verdict == verdict


def test_output_that_is_gone_when_it_is_read_is_no_failure_of_ours(monkeypatch):
    real, turns = os.read, count()

    def at_times_too_late(descriptor, size):
        if size == 65536 and next(turns) % 2:
            raise BlockingIOError
        return real(descriptor, size)

    expected = play(STARTER, dealt(3))
    monkeypatch.setattr(os, "read", at_times_too_late)
    assert play(STARTER, dealt(3)) == expected
