"""The args style, and Hangman's verdicts."""

from dataclasses import replace

import pytest

from judge.games import Case, get_game
from judge.referee import Terms
from submissions.errors import NotABot
from tests.support.bots import GAME, play, solution, source_of

HANGMAN = get_game("hangman")
RULES = replace(HANGMAN.rules, words=("people", "cat"))
TERMS = Terms(HANGMAN, RULES, replace(HANGMAN.limits, case_seconds=0.5, load_seconds=1, memory_bytes=2**27))
PEOPLE = Case(HANGMAN.shared_lists(RULES), "people", "______", 1)


def outcome_of(bot):
    first, second = play(bot, [PEOPLE, PEOPLE], under=TERMS)
    assert first == second
    return first


def test_the_arguments_and_the_list():
    outcome = outcome_of(
        """
        import sys
        print(*sys.argv[1:], open("wordlist.txt", "rb").read(), file=sys.stderr)
        print(next(c for c in "XEBPZOL" if c not in "".join(sys.argv[1:])))
        """
    )
    assert (outcome.verdict, outcome.cost) == ("solved", 3)
    assert [move.guess for move in outcome.moves] == list("xebpzol")
    assert outcome.log.splitlines()[0] == r"6 0 b'people\ncat\n'"
    assert outcome.log.splitlines()[5].startswith("6 XBZ 1P 2E 4P 6E ")


@pytest.mark.parametrize(
    ("bot", "verdict", "detail"),
    [
        ("print('U')", "out_of_guesses", "named U again, which had already missed"),
        ("print(end='e')", "out_of_guesses", "named E again, which was already revealed"),
        ("print('u'); 1 / 0", "out_of_guesses", "named U again"),
        ("x = 1", "invalid_move", "printed nothing"),
        ("print('e', 't')", "invalid_move", "'e t'"),
        ("print('e\\nt')", "invalid_move", r"'e\nt'"),
        ("print('e' * 10**6)", "invalid_move", "'eeee"),
        ("print(7)", "invalid_move", "'7'"),
        ("[][0]", "crashed", "IndexError"),
        ("exit(3)", "crashed", "exit code 3"),
        ("while 1: 0", "time_limit", "CPU time"),
        ("x = [b'x' * 2**20 + bytes(n) for n in range(999)]", "memory_limit", "128 MiB"),
    ],
)
def test_a_buggy_program_gets_its_honest_verdict(bot, verdict, detail):
    outcome = play(bot, [PEOPLE], under=TERMS)[0]
    assert (outcome.verdict, outcome.cost) == (verdict, 20)
    assert detail in outcome.detail


def test_each_move_has_its_own_seed():
    outcome = outcome_of("import random; print(random.choice('abcdefghijklmnopqrstuvwxyz'))")
    assert len({move.guess for move in outcome.moves}) > 3


@pytest.mark.parametrize(
    ("misses", "verdict", "cost"), [(0, "solved", 0), (9, "solved", 9), (10, "out_of_guesses", 20)]
)
def test_the_case_is_lost_at_the_tenth_miss(misses, verdict, cost):
    outcome = outcome_of(solution(f"print(master.clue())\nfor letter in 'x' * {misses} + 'PEOL': master.guess(letter)"))
    assert (outcome.verdict, outcome.cost, outcome.log) == (verdict, cost, "______\n")


@pytest.mark.parametrize(
    "bot",
    ["import sys;print([c for c in'ESIA'if c not in str(sys.argv)][0])", "from sys import*;print(min(argv[2]))"],
)
def test_a_python_one_liner_needs_no_extension(bot):
    assert source_of(bot, "pasted", game=HANGMAN).language == "python"


def test_the_style_in_hangman():
    assert source_of("print('e')", game=HANGMAN).style == "args"
    assert source_of("class Solution { static void main(String[] a) {} }", "a.java", game=HANGMAN).style == "args"
    assert source_of("if input().startswith('tenguess'): print('ready')", game=HANGMAN).style == "stdio"
    with pytest.raises(NotABot, match="spelt exactly"):
        source_of("def findsecretword(words, master): master.guess('e')", game=HANGMAN)


@pytest.mark.parametrize(
    "bot",
    ["print(open('wordlist.txt').read()[0])", "import sys; print(sys.argv[1])", "# tenguess: style=args\nprint('e')"],
)
def test_a_hangman_program_sent_to_another_game_is_told_so(bot):
    with pytest.raises(NotABot, match="looks like a Hangman program"):
        source_of(bot, game=GAME)
