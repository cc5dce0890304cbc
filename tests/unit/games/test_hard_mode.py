"""Wordle's hard mode: its rule, and the advice and scores that must keep to it."""

from random import Random

import numpy as np
import pytest

from judge.errors import BadInput
from judge.games import Case, InvalidMove, Lists, by_hand, get_game
from judge.games.analysis.review import review
from judge.games.analysis.skill import decisions
from judge.games.analysis.solvability import warn_if_unsolvable
from judge.games.master import Master
from judge.games.settings import configure
from judge.outcomes import Move
from tests.support.trusted import baseline, cases_of, play

WORDLE = get_game("wordle")
HARD = configure(WORDLE, {"hard": "true"}, {}).rules


def outcome_of(secret, *guesses, hard=True):
    words = (secret, *guesses)
    master = Master(WORDLE, HARD, Case(Lists(words, words, restricted=hard), secret, "", 0))
    for guess in guesses:
        master.reply_to(guess)
    return master


@pytest.mark.parametrize(
    ("secret", "first", "second", "broken"),
    [
        ("abide", "crane", "tepid", "letter 5 must stay 'e', which was green"),
        ("abide", "crane", "tribe", "it must contain 'a', as 'crane' revealed"),
        ("erase", "speed", "roses", "it must contain 'e' twice, as 'speed' revealed"),
        ("erase", "eerie", "erode", None),  # The third e was grey, so two are enough.
        ("abide", "speed", "dealt", None),  # So is one here.
        ("abide", "crane", "crate", None),  # Grey letters may come again, and a yellow one may stay in its place.
        ("abide", "crane", "crane", None),
    ],
)
def test_greens_stay_and_revealed_letters_are_reused(secret, first, second, broken):
    master = outcome_of(secret, first, second)
    expected = ("invalid_move", f"{second!r} is not allowed in hard mode: {broken}.") if broken else (None, "")
    assert (master.verdict, master.detail) == expected
    assert outcome_of(secret, first, second, hard=False).verdict is None


def test_what_is_playable_is_what_the_master_takes_and_holds_every_secret_that_fits():
    chance = Random(1)
    for case in cases_of(WORDLE, 5, HARD):
        moves, playable = [], case.lists.allowed
        for _ in range(3):
            guess = chance.choice(playable)
            moves.append(Move(guess, WORDLE.answer(case, moves, guess).reply))
            before, playable = set(playable), WORDLE.playable(case.lists, moves, case.lists.allowed)
            assert set(WORDLE.fitting(case.lists, "", moves)) <= set(playable) <= before
            for refused in list(before.difference(playable))[:50]:
                with pytest.raises(InvalidMove, match="hard mode"):
                    WORDLE.answer(case, moves, refused)


@pytest.mark.parametrize("off", [False, "false", " OFF "])
def test_off_is_stored_as_nothing(off):
    assert configure(WORDLE, {"hard": off}, {}).rules == WORDLE.rules
    assert HARD.options == {"hard": True}


def test_any_other_value_is_refused():
    with pytest.raises(BadInput, match="hard must be true or false, not 'ultra'"):
        configure(WORDLE, {"hard": "ultra"}, {})


def test_the_games_own_list_gets_no_warning():
    assert warn_if_unsolvable(WORDLE, HARD) is None


def test_advice_and_best_moves_can_be_played():
    cases = cases_of(WORDLE, 12, HARD)
    moves = [outcome.moves for outcome in play(WORDLE, baseline(WORDLE, "random"), cases, HARD)]
    probes = 0
    for case, made, decided in zip(cases, moves, decisions(WORDLE, HARD, cases, moves), strict=True):
        for number, (step, decision) in enumerate(zip(review(WORDLE, 6, case, made).steps, decided, strict=True)):
            named = [step.advice.guess, decision.best]
            assert WORDLE.playable(case.lists, made[:number], named) == named
            probes += number and decision.best not in case.lists.words
    assert probes


def test_scores_lose_most_of_their_noise():
    outcomes = play(WORDLE, baseline(WORDLE, "information"), cases_of(WORDLE, 300, HARD), HARD)
    assert {outcome.verdict for outcome in outcomes} <= {"solved", "out_of_guesses"}
    assert np.var([100 * each.cost for each in outcomes]) > 20 * np.var([each.score for each in outcomes])
    assert [each.luck for each in outcomes[:6]] == [-54, -50, -45, 58, -55, 53]  # Stored scores have these digits.


def test_by_hand_a_guess_against_the_rule_costs_nothing_and_hints_keep_to_it():
    hand = by_hand.deal(WORDLE, 1, HARD)._after(Move("crane", "--y-g"), hit=False)
    with pytest.raises(BadInput, match="letter 5 must stay 'e'"):
        hand.guess("moist")
    while not hand.over:
        hand = by_hand.resume(WORDLE, hand.guess(hand.hint().guess).state, HARD)
    assert hand.by_advice().rules == HARD
