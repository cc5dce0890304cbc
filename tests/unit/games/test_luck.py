"""Luck has a mean of exactly 0, whatever the game, its settings and the bot."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from random import Random

import numpy as np
import pytest

from judge.games import Answer, Case, InvalidMove, Rules, all_games, get_game
from judge.games.builtin.mastermind import Mastermind
from judge.games.luck.candidates import candidates_of, is_vectorised
from judge.games.luck.model import MOST_MOVES, luck_model, why_unadjusted
from judge.outcomes import Move
from tests.support.trusted import baseline, cases_of, play

COUNTED = [game for game in all_games() if game.counts_secrets]
GUESS_THE_WORD, HANGMAN, MASTERMIND, WORDLE = map(get_game, ("guess-the-word", "hangman", "mastermind", "wordle"))


class Liar(Mastermind):
    """Reports nothing at a move that the seed chooses."""

    def answer(self, case, moves, guess):
        true = super().answer(case, moves, guess)
        return true._replace(reply="0 0") if len(moves) == case.seed % 3 else true


class Fussy(Mastermind):
    """Whether a move is valid depends on the secret, and so does its cost."""

    def answer(self, case, moves, guess):
        if guess[0] == case.secret[-1] == "2":
            raise InvalidMove("Not that.")
        true = super().answer(case, moves, guess)
        return Answer(true.reply, true.hit, cost=1 + (guess[1] > case.secret[1]))


class Plain(Mastermind):
    def answer(self, case, moves, guess):
        return super().answer(case, moves, guess)


def words_of(chance, alphabet, lengths, count):
    return tuple({"".join(chance.choices(alphabet, k=chance.choice(lengths))): None for _ in range(count)})


def odd_rules(game, chance):
    limit = chance.choice([1, 2, 4, 10, 40])
    rules = Rules(limit, chance.choice([limit, limit + 10, 1_000]))
    alphabet, length = chance.choice(["ab", "abcdef", "aßжé中", "abcdefghijklmnop"]), chance.choice([1, 2, 5, 9, 20])
    count = chance.choice([1, 2, 30, 90])
    if isinstance(game, Mastermind):
        return replace(rules, options={"pegs": chance.randint(2, 3), "colours": chance.randint(2, 4)})
    if game is HANGMAN:
        return replace(rules, words=words_of(chance, alphabet, [length, length + 1, 3], count))
    if game is WORDLE:
        further = words_of(chance, f"{alphabet}ü語", [length], 20)
        words = words_of(chance, alphabet, [length], count)
        return replace(rules, words=words, guesses=further, options={"hard": True} if chance.random() < 0.5 else {})
    if chance.random() < 0.5:
        return replace(rules, words=words_of(chance, alphabet, [length], count))
    return replace(
        rules, options={"list_size": min(count, len(alphabet) ** length), "word_length": length, "alphabet": alphabet}
    )


def arbitrary_bot(game, case, salt):
    """Its moves depend on what it was told and on nothing else. It repeats itself, strays, and gives up."""

    def bot(words, master):
        told, moves = [salt, master.clue()], []
        while (chance := Random(sha256(repr(told).encode()).digest())).random() > 0.03:
            stray = {GUESS_THE_WORD: ["", "no such word"], HANGMAN: ["я"]}.get(game, [])
            guesses = case.lists.allowed
            if case.lists.restricted and chance.random() < 0.9:
                guesses = game.playable(case.lists, moves, guesses)
            with suppress(InvalidMove):
                guess = chance.choice([*guesses, *stray])
                told.append(master.guess(guess))
                moves.append(Move(guess, told[-1]))
                continue
            return

    return bot


@pytest.mark.parametrize("game", [*COUNTED, Liar(), Fussy()], ids=lambda game: type(game).__name__)
def test_over_all_secrets_the_luck_sums_to_zero(game):
    lucky = 0
    for seed in range(40):
        rules = odd_rules(game, Random(seed))
        (case,) = cases_of(game, 1, rules, seed=str(seed))
        every = [Case(case.lists, word, game.clue(word), case.seed) for word in case.lists.words]
        luck = [outcome.luck for outcome in play(game, arbitrary_bot(game, case, seed), every, rules)]
        assert sum(luck) == 0, rules
        lucky += any(luck)
    assert lucky >= 10


def test_knuths_mean_score_is_his_mean_cost():
    outcomes = play(MASTERMIND, baseline(MASTERMIND, "Knuth"), cases_of(MASTERMIND, 1_296, every_secret=True))
    assert sum(outcome.score for outcome in outcomes) == 5_801 * 100


@pytest.mark.parametrize("game", COUNTED, ids=lambda game: game.name)
def test_arrays_of_replies_split_the_secrets_as_the_game_does(game):
    for seed in range(25):
        chance = Random(seed)
        (case,) = cases_of(game, 1, odd_rules(game, chance))
        candidates, words = candidates_of(game, [case]), case.lists.words
        for guess in chance.choices(case.lists.allowed, k=4):
            codes, costs, hits = candidates.ask(candidates.encode([guess] * len(words)))
            answers = [game.answer(Case(case.lists, word, game.clue(word), 0), (), guess) for word in words]
            found = [(game.clue(word), code) for word, code in zip(words, codes, strict=True)]
            true = [(game.clue(word), answer.reply) for word, answer in zip(words, answers, strict=True)]
            assert len(set(found)) == len(set(true)) == len(set(zip(found, true, strict=True)))
            assert list(costs) == [answer.cost for answer in answers]
            assert game is HANGMAN or list(hits) == [answer.hit for answer in answers]


@pytest.mark.parametrize("game", COUNTED, ids=lambda game: game.name)
def test_a_cases_luck_does_not_depend_on_its_batch_and_is_the_sum_of_its_replies(game):
    cases, model = cases_of(game, 8), luck_model(game, game.rules)
    for case, outcome in zip(cases, play(game, baseline(game, game.baselines[0].name), cases), strict=True):
        guesses = [move.guess for move in outcome.moves]
        clue, replies = model.explain(case, guesses)
        assert outcome.luck == sum(each.luck for each in (clue, *replies) if each)
        assert (clue is not None, len(replies)) == (game is HANGMAN, len(guesses))
        assert replies[-1].expected + replies[-1].luck == 100 * outcome.cost
        assert model.expected([case, case], [guesses[:1], guesses]) == [replies[0].expected, replies[-1].expected]


@pytest.mark.parametrize(
    ("name", "luck"),
    [
        ("guess-the-word", [-184, 36, -66, -67, -267, 41]),
        ("hangman", [-57, -147, -30, 266, -55, -155]),
        ("mastermind", [56, -46, -46, -47, 37, 54]),
        ("wordle", [-48, -37, -40, 157, -41, 62]),
    ],
)
def test_the_digits_never_change(name, luck):
    """Stored scores are verified against them."""
    game = get_game(name)
    assert [each.luck for each in play(game, baseline(game, game.baselines[1].name), cases_of(game, 6))] == luck


def test_a_plug_in_loses_most_of_its_noise_through_answer_alone():
    game = Plain()
    outcomes = play(game, baseline(MASTERMIND, "Knuth"), cases_of(game, 150))
    assert not is_vectorised(game)
    assert np.var([100 * each.cost for each in outcomes]) > 10 * np.var([each.score for each in outcomes])


def test_a_bot_that_is_told_the_secret_gains_nothing_by_naming_it():
    cases = cases_of(GUESS_THE_WORD, 300)
    secrets = iter(case.secret for case in cases)
    outcomes = play(GUESS_THE_WORD, lambda _, master: master.guess(next(secrets)), cases)
    assert {outcome.cost for outcome in outcomes} == {1}
    assert np.mean([outcome.score for outcome in outcomes]) > 560


def test_a_bot_that_makes_no_move_scores_the_penalty():
    assert [each.score for each in play(GUESS_THE_WORD, lambda *_: None, cases_of(GUESS_THE_WORD, 2))] == [2_000] * 2


def test_only_so_many_moves_of_a_case_are_weighed():
    rules = Rules(limit=100, penalty=200)
    (case,) = cases_of(GUESS_THE_WORD, 1, rules)
    wrong = [word for word in case.lists.words if word != case.secret]
    assert len(luck_model(GUESS_THE_WORD, rules).explain(case, wrong)[1]) == MOST_MOVES


def test_a_huge_list_keeps_its_costs_and_says_why():
    huge, long = Rules(options={"pegs": 6, "colours": 7}), Rules(options={"pegs": 5, "colours": 7})
    assert "117,649 secrets, and luck is worked out for up to 50,000" in why_unadjusted(MASTERMIND, huge)
    assert luck_model(MASTERMIND, huge) is None
    assert why_unadjusted(MASTERMIND, long) is None
    assert "for up to 10,000" in why_unadjusted(Plain(), long)
