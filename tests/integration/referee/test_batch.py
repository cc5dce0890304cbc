"""What lasts from case to case: the loaded bot, and the bank of time."""

from dataclasses import replace

import pytest

from judge.errors import BotRejected
from judge.outcomes import Verdict
from judge.referee import build, play_batch, play_practice
from tests.support.bots import STARTER, WORDS, case, dealt, play, sandbox, solution, source_of, terms

BURN = """
import time
def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
"""
COUNTS_CASES = solution(
    """
    played.append(self)
    print(len(played), len({id(bot) for bot in played}), len(words))
    assert len(words) != 3
    words.clear()
    """,
    "played = []",
)


def verdicts(outcomes):
    return [outcome.verdict for outcome in outcomes]


def play_timed(seconds, table=0, load=0, **limits):
    """A bot computes for so long in each case, and for `table` more in the first after each load. None is a crash."""
    body = f"""
        burn(table.pop() if table else 0)
        burn({seconds}[len(words) - 4])
        master.guess('eiowzz')
    """
    cases = [case(words=(*WORDS, *"abcdefghijk"[:number])) for number in range(len(seconds))]
    return play(solution(body, f"{BURN}burn({load})\ntable = [{table}]"), cases, under=terms(**limits))


def test_globals_last_but_each_case_has_a_new_solution_and_its_own_words():
    assert [outcome.log for outcome in play(COUNTS_CASES, [case()] * 3)] == ["1 1 4\n", "2 2 4\n", "3 3 4\n"]


def test_nothing_lasts_when_isolated():
    assert [outcome.log for outcome in play(COUNTS_CASES, [case()] * 2, under=terms(isolated=True))] == ["1 1 4\n"] * 2


def test_a_crash_costs_one_case_and_the_bot_is_reloaded():
    outcomes = play(COUNTS_CASES, [case(), case(words=WORDS[1:]), case()])
    assert verdicts(outcomes) == ["gave_up", "crashed", "gave_up"]
    assert outcomes[2].log == "1 1 4\n"


@pytest.mark.parametrize(("seconds", "verdict"), [(0.2, "solved"), (0.6, "time_limit")])
def test_cpu_time_on_each_side_of_the_limit(seconds, verdict):
    assert verdicts(play_timed([0, seconds], case_seconds=0.4)) == ["solved", verdict]


def test_sleeping_uses_no_cpu_time():
    bot = solution("time.sleep(0.5)\nmaster.guess('eiowzz')", "import time")
    assert verdicts(play(bot, under=terms(case_seconds=0.1))) == ["solved"]


def test_once_the_bank_is_spent_the_remaining_cases_are_lost():
    # The bank holds 0.3 + 10 x 0.02 = 0.5 s: two cases and half of a third.
    outcomes = play_timed([0] + [0.2] * 9, case_seconds=0.3, average_seconds=0.02)
    assert verdicts(outcomes) == ["solved"] * 3 + ["time_limit"] * 7
    assert all("0.02 s a case on average" in outcome.detail for outcome in outcomes[3:])


def test_the_first_case_may_use_what_loading_left_and_the_bank_does_not_pay():
    limits = {"load_seconds": 1, "case_seconds": 0.2, "average_seconds": 0.02}
    assert verdicts(play_timed([0, 0.1], table=0.7, **limits)) == ["solved"] * 2
    [late] = play_timed([0], table=0.7, load=0.7, **limits)
    assert late.detail.startswith("The bot used more than 0.2 s of CPU time, besides the time left over from loading.")


def test_a_first_case_that_spins_costs_one_case_and_earns_no_later_one_more_time():
    outcomes = play_timed([60, 0.5, 0], case_seconds=0.2, average_seconds=0.2)
    assert verdicts(outcomes) == ["time_limit", "time_limit", "solved"]


def test_the_first_case_cannot_sleep_through_what_loading_left():
    bot = solution("time.sleep(4)\nmaster.guess('eiowzz')", "import time")
    [outcome] = play(bot, under=terms(case_seconds=0.1, load_seconds=60))
    assert outcome.detail.startswith("The bot gave no answer in 1.2 s.")


@pytest.mark.parametrize(("average", "verdict"), [(0.25, "solved"), (0.01, "time_limit")])
def test_after_a_fault_the_tables_can_be_built_again_if_the_bank_can_pay(average, verdict):
    outcomes = play_timed([0, None, 0, 0], table=0.6, case_seconds=0.4, average_seconds=average)
    assert verdicts(outcomes) == ["solved", "crashed", verdict, verdict]


def test_in_isolation_only_the_first_tables_are_free():
    outcomes = play_timed([0] * 3, table=0.5, isolated=True, case_seconds=0.2, average_seconds=0.01)
    assert verdicts(outcomes) == ["solved", "time_limit", "time_limit"]


def test_the_first_load_is_free_and_reloads_are_paid_for():
    under = terms(case_seconds=0.2, average_seconds=0.01)
    slow_to_load = BURN + "burn(0.4)\n"
    assert verdicts(play(solution("master.guess('eiowzz')", slow_to_load), [case()] * 3, under=under)) == ["solved"] * 3
    crashes = solution("1 / 0", slow_to_load)
    assert verdicts(play(crashes, [case()] * 3, under=under)) == ["crashed", "time_limit", "time_limit"]


@pytest.mark.parametrize(
    ("prelude", "cause"),
    [
        ("while True: pass", "more than 0.5 s of CPU time"),
        ("import time; time.sleep(60)", "no answer"),
        ("from no_such_module import Solution", "No module named 'no_such_module'"),
        ("raise SystemExit", "The bot exited"),
        ("size = 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_bot_that_does_not_load_is_rejected(prelude, cause):
    with pytest.raises(BotRejected, match=cause):
        play(solution("master.guess(words[0])", prelude), under=terms(load_seconds=0.5))


def test_a_bot_that_is_slow_to_load_gets_longer_to_return():
    bot = solution("master.guess('eiowzz')\nburn(0.3)", BURN + "burn(1)")
    assert [outcome.detail for outcome in play(bot)] == [""]


def test_memory_is_sampled_though_every_case_is_short():
    leaks = solution("hoard.append(b'x' * 2**20)", "hoard = []")
    outcomes = play(leaks, [case()] * 200, under=terms(memory_bytes=2**26), launcher=replace(sandbox(), cgroups=None))
    assert "memory_limit" in verdicts(outcomes)


def test_the_caller_can_abandon_a_batch():
    def abandon(outcome):
        raise LookupError(outcome.verdict)

    with pytest.raises(LookupError, match="solved"):
        play_batch(build(source_of(STARTER), terms(), sandbox()), terms(), [case()] * 2, sandbox(), abandon)


def practise(bot, cases, under=None):
    under = under or terms()
    return play_practice(build(source_of(bot), under, sandbox()), under, cases, sandbox())


def test_a_sound_bot_passes_practice_without_a_note():
    practice = practise(STARTER, dealt(20))
    assert (practice.notes, practice.rejection, len(practice.outcomes)) == ((), None, 20)


def test_practice_rejects_only_a_bot_that_breaks_on_every_case():
    assert "ZeroDivisionError" in practise(solution("1 / 0"), [case()] * 2).rejection
    practice = practise(COUNTS_CASES, [case(), case(words=WORDS[1:])])
    assert practice.rejection is None
    assert practice.outcomes[1].verdict is Verdict.CRASHED


def test_practice_tells_a_bot_that_is_too_slow_on_average():
    [note] = practise(solution("burn(0.05)", BURN), [case()] * 2, terms(average_seconds=0.01)).notes
    assert "the limit is 0.01 s on average" in note


def test_practice_tells_a_bot_that_does_not_repeat_itself():
    [note] = practise(solution("master.guess(os.urandom(9).hex())", "import os"), [case()] * 2).notes
    assert "does not repeat itself: it played 2 of 2" in note
