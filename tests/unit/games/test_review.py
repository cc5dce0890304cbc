from collections import Counter
from itertools import islice, product
from string import ascii_lowercase

import pytest

from judge.games import Case, Lists, get_game
from judge.games.analysis import review as reviewing
from judge.games.analysis.diagnosis import diagnose
from judge.games.analysis.review import Flaw, review
from judge.games.builtin.guess_the_word import GuessTheWord
from judge.outcomes import Move, Verdict
from tests.support.bots import GAME, case, dealt

HANGMAN = get_game("hangman")
APART = ("aaa", "bbb", "ccc", "ddd")
NEAR = ("aaa", "aab", "abb", "bbb", "ccc", "ddd")


def moves_of(played, guesses, game=GAME):
    moves = []
    for guess in guesses:
        moves.append(Move(guess, game.answer(played, moves, guess).reply))
    return moves


def reviewed(played, guesses, limit=10, game=GAME):
    return review(game, limit, played, moves_of(played, guesses.split(), game))


def test_the_figures_of_a_small_case():
    first, second = reviewed(case("ccc", NEAR), "ddd aaa").steps
    # `ddd` leaves five secrets in five cases of six. `aab` splits the others into 2, 1 and 2.
    assert (first.own.left, first.advice.guess, first.advice.left) == pytest.approx((25 / 6, "aab", 9 / 6))
    assert (first.flaw, second.flaw) == (Flaw.WEAK, None)
    assert (second.cost, second.fitting.words, second.fitting.dropped) == (2, ("bbb", "ccc"), ("aaa", "aab", "abb"))


@pytest.mark.parametrize(
    ("secret", "words", "guesses", "limit", "flaws"),
    [
        ("ddd", APART, "zzz aaa aaa", 10, [Flaw.NOT_IN_LIST, None, Flaw.REPEATED]),
        ("aab", NEAR, "aaa ccc aab", 10, [None, Flaw.KNEW, None]),
        ("ddd", NEAR, "aaa aab", 10, [None, Flaw.RULED_OUT]),
    ],
)
def test_flaws(secret, words, guesses, limit, flaws):
    assert [step.flaw for step in reviewed(case(secret, words), guesses, limit).steps] == flaws


def test_a_word_that_is_ruled_out_may_be_a_good_question_but_not_a_good_last_guess():
    played = case("aaaa", ("xxxx", "aaaa", "bbbb", "cccc", "dddd", "aabx"))
    probe = reviewed(played, "xxxx aabx").steps[1]
    assert (probe.probe, probe.flaw) == (True, None)
    last = reviewed(played, "xxxx aabx", limit=2).steps[1]
    assert (last.flaw, last.advice.can_hit) == (Flaw.RULED_OUT, True)


def test_in_hangman_a_letter_is_weighed_by_its_chance_to_miss():
    lists = Lists(("cat", "cot", "cut", "dog", "horse"), tuple(ascii_lowercase))
    found = reviewed(Case(lists, "cut", "___", 0), "z d c", game=HANGMAN)
    assert found.start.count == 4
    assert [(step.flaw, step.cost) for step in found.steps] == [(Flaw.POINTLESS, 1), (Flaw.WEAK, 2), (None, 2)]
    assert (found.steps[1].own.risk, found.steps[1].advice.risk) == (0.75, 0.25)


@pytest.mark.parametrize(
    ("verdict", "guesses", "limit", "title"),
    [
        (Verdict.OUT_OF_GUESSES, "aaa bbb", 2, "Bad luck"),
        (Verdict.OUT_OF_GUESSES, "aaa aaa", 2, "Lost: 1 of its 2 moves could have been better"),
        (Verdict.GAVE_UP, "aaa bbb ccc", 10, "Knew the secret and did not say it"),
        (Verdict.GAVE_UP, "aaa", 10, "Stopped after move 1"),
        (Verdict.CRASHED, "", 10, "Crashed before its first move"),
        (Verdict.SOLVED, "aaa ddd", 10, "Solved, with no clearly weak move"),
        (Verdict.SOLVED, "zzz ddd", 10, "Solved, with room to do better"),
    ],
)
def test_diagnoses(verdict, guesses, limit, title):
    assert diagnose(verdict, reviewed(case("ddd", APART), guesses, limit)).title == title


@pytest.mark.parametrize("name", ["guess-the-word", "hangman", "wordle", "mastermind"])
def test_the_counts_are_those_of_the_game_and_its_own_advice_has_no_flaw(name):
    game, moves = get_game(name), []
    [played] = dealt(1, game)
    counts = []
    for _ in range(3):
        guess = game.advise(played.lists, game.fitting(played.lists, played.clue, moves), moves)
        answer = game.answer(played, moves, guess)
        moves.append(Move(guess, answer.reply))
        counts.append((len(game.fitting(played.lists, played.clue, moves)), None))
        if answer.hit:
            break
    assert [(step.fitting.count, step.flaw) for step in review(game, 10, played, moves).steps] == counts


def test_moves_that_the_rules_would_not_give_are_not_judged():
    found = review(GAME, 10, case("ddd", APART), [Move("aaa", 0), Move("bbb", 2)])
    assert [step.fitting and step.fitting.count for step in found.steps] == [3, None]
    assert diagnose(Verdict.OUT_OF_GUESSES, found).title == "Out of guesses"


def test_the_work_is_bounded_for_the_longest_list_and_the_most_moves(monkeypatch):
    calls = Counter()

    class Counting(GuessTheWord):
        def answer(self, *arguments):
            calls["answer"] += 1
            return super().answer(*arguments)

    monkeypatch.setattr(reviewing, "MOST_SECONDS", 1000)
    words = tuple(map("".join, islice(product(ascii_lowercase, repeat=4), 200_000)))
    found = review(Counting(), 100, case(words[-1], words), [Move("?", -1)] * 1000)
    assert calls["answer"] <= reviewing.COUNTING_WORK + reviewing.ADVISING_WORK + reviewing.MOST_MOVES
    assert (len(found.steps), found.steps[0].fitting.count, found.steps[5].fitting) == (1000, 200_000, None)
    assert words[-1] in found.start.words
    assert len(found.start.words) == reviewing.SHOWN_WORDS


def test_a_slow_game_is_cut_short(monkeypatch):
    monkeypatch.setattr(reviewing, "MOST_SECONDS", -1)
    [step] = reviewed(case("ddd", APART), "aaa").steps
    assert (step.cost, step.fitting, step.advice) == (1, None, None)
