from dataclasses import replace

import pytest

from judge.games import Case, Lists, Rules, all_games, get_game
from judge.games.analysis.skill import Phase, decisions, losses
from judge.outcomes import Move
from tests.support.trusted import baseline, cases_of, play
from tests.unit.games.test_luck import Liar

GAME = get_game("guess-the-word")
WORDS = ("aaaaaa", "aaabbb", "abbbbb", "bbbbbb", "cccccc")


def decided(secret, *guesses):
    case = Case(Lists(WORDS, WORDS), secret, "", 0)
    moves = [Move(guess, GAME.answer(case, (), guess).reply) for guess in guesses]
    return decisions(GAME, GAME.rules, [case], [moves])[0]


def lost_by(game, name, count=20):
    cases = cases_of(game, count)
    return losses(game, game.rules, cases, [each.moves for each in play(game, baseline(game, name), cases)])


def test_a_move_that_is_wasted_on_a_known_secret_gives_away_one_guess():
    first, wasted, last = decided("bbbbbb", "abbbbb", "cccccc", "bbbbbb")
    assert (first.given_away, first.best, first.phase) == (0, "abbbbb", Phase.OPENING)
    assert (wasted.given_away, wasted.best, wasted.luck, wasted.phase) == (1, "bbbbbb", 0, Phase.END)
    assert (last.given_away, last.luck) == (0, 0)


def test_a_lucky_hit_does_not_make_a_poor_guess_good():
    (hit,) = decided("cccccc", "cccccc")
    assert hit.given_away > 0.3
    assert hit.luck < -1


def test_stopping_gives_away_the_rest_of_the_penalty():
    _, stop = decided("abbbbb", "aaabbb")
    assert (stop.move, stop.guess, stop.best, stop.given_away) == (2, None, "abbbbb", 18)


def test_moves_that_todays_rules_would_answer_otherwise_are_not_weighed():
    case = Case(Lists(WORDS, WORDS), "abbbbb", "", 0)
    assert len(decisions(GAME, GAME.rules, [case], [[Move("cccccc", 0), Move("aaaaaa", 5)]])[0]) == 1


@pytest.mark.parametrize("game", [game for game in all_games() if game.counts_secrets], ids=lambda game: game.name)
def test_the_weakest_baseline_loses_more_than_the_strongest(game):
    weak, strong = (lost_by(game, game.baselines[end].name) for end in (0, -1))
    assert sum(weak.by_phase.values()) > sum(strong.by_phase.values()) >= 0
    assert weak.costliest == sorted(weak.costliest, key=lambda pair: -pair[1].given_away) != []


def test_one_opening_is_listed_once():
    cases = [Case(Lists(WORDS, WORDS), secret, "", 0) for secret in WORDS[:4]]
    moves = [[Move("cccccc", 0), Move(case.secret, 6)] for case in cases]
    listed = [(each.move, each.guess) for _, each in losses(GAME, GAME.rules, cases, moves).costliest]
    assert listed.count((1, "cccccc")) == 1


def test_a_plug_in_is_weighed_with_each_cases_seed():
    game, rules = Liar(), Rules(options={"pegs": 3, "colours": 3})
    cases = cases_of(game, 20, rules)
    outcomes = play(game, lambda words, master: list(map(master.guess, words)), cases, rules)
    assert losses(game, rules, cases, [each.moves for each in outcomes]).cases == 5


def test_a_huge_list_is_not_weighed():
    game = get_game("mastermind")
    rules = replace(game.rules, options={"pegs": 6, "colours": 7})
    assert losses(game, rules, cases_of(game, 1, rules), [[]]) is None
