"""Games that list no secrets, have chance, or are won in another way than by naming the secret."""

from dataclasses import replace

import pytest

from judge.games import PRACTICE_KEY, Answer, CaseSet, Game, Grid, InvalidMove, Lists, Scene, Square, make_cases
from judge.games.analysis.diagnosis import diagnose
from judge.games.analysis.review import review
from judge.games.analysis.skill import losses
from judge.games.grids import grid_of
from judge.games.luck.model import why_unadjusted
from judge.games.master import Master
from judge.games.settings import why_not_every_secret
from judge.games.starters import starter
from judge.referee import play_batch
from judge.referee.conformance import check_game
from submissions.languages import all_languages
from tests.support.bots import built, sandbox, terms

PLACES = tuple("123456")


class Number(Game):
    """The smallest game. It lists neither secrets nor guesses."""

    name = title = summary = rules_page = "number"
    reply_type = int

    def draw_secret(self, rules, draws):
        return str(draws.below(1_000))

    def answer(self, case, moves, guess):
        return Answer(int(guess > case.secret), hit=guess == case.secret)


class Boat(Game):
    """A boat of three lies on a line of six, and all of it must be hit."""

    name = title = summary = rules_page = "boat"
    reply_type = str

    def shared_lists(self, rules):
        return Lists(("123", "234", "345", "456"), PLACES)

    def answer(self, case, moves, guess):
        if guess not in PLACES:
            raise InvalidMove("No such place.")
        shots = {guess, *(move.guess for move in moves)}
        return Answer("hit" if guess in case.secret else "miss", hit=shots >= set(case.secret))


class AdvisedBoat(Boat):
    def advise(self, lists, fitting, moves):
        return next(place for place in fitting[0] if place not in [move.guess for move in moves])


class DrawnBoat(Boat):
    def shared_lists(self, rules):
        return Lists((), PLACES)

    def draw_secret(self, rules, draws):
        return "".join(PLACES[(start := draws.below(4)) : start + 3])


class Coin(Boat):
    def answer(self, case, moves, guess):
        return super().answer(case, moves, guess)._replace(reply=str(case.chance().below(2**40)))


class DeclaredCoin(Coin):
    has_chance = True


def cases_of(game, count=8, key=PRACTICE_KEY):
    return list(make_cases(game, game.rules, key, CaseSet.PRACTICE, range(count)))


def played(game, case, guesses):
    master = Master(game, game.rules, case)
    for guess in guesses:
        master.reply_to(guess)
    return master


@pytest.mark.parametrize(
    ("kind", "counts"), [(Number, False), (Boat, False), (AdvisedBoat, True), (DrawnBoat, False), (DeclaredCoin, False)]
)
def test_it_passes_the_check_with_or_without_counting_and_luck(kind, counts):
    game = kind()
    assert [problem for _, problem in check_game(game, sandbox())] == [None] * (6 + counts)
    assert (game.counts_secrets, why_unadjusted(game, game.rules) is None) == (counts, counts)


@pytest.mark.parametrize("kind", [Boat, AdvisedBoat, DrawnBoat])
def test_a_replay_does_not_scold_for_the_moves_that_win_once_the_secret_is_known(kind):
    game = kind()
    case = next(case for case in cases_of(game, 30) if case.secret == "123")

    def diagnosis(guesses):
        master = played(game, case, guesses)
        assert (losses(game, game.rules, [case], [master.moves]) is None) != game.counts_secrets
        return diagnose(master.verdict, review(game, game.rules.limit, case, master.moves))

    assert diagnosis("123").findings == ()
    assert [(each.flaw, each.moves) for each in diagnosis("1223").findings] == [("repeated", (3,))]


def test_chance_comes_from_the_key_and_not_from_what_the_bot_is_sent():
    game = DeclaredCoin()
    cases = [*cases_of(game), *cases_of(game, key=bytes(32))]
    replies = [played(game, case, "1").moves[0].reply for case in cases]
    assert len(set(replies)) == 16
    assert replies[:8] == [played(game, case, "2").moves[0].reply for case in cases_of(game)]
    assert "private" not in repr(cases[0])
    assert "must set `has_chance = True`" in dict(check_game(Coin(), sandbox()))["The same key gives the same cases"]


@pytest.mark.parametrize(
    "language", [each for each in all_languages() if "function" in each.styles], ids=lambda it: it.id
)
def test_the_function_starter_plays_any_game(language):
    for game, guesses in ((DrawnBoat(), ["1", "2", "3"]), (Number(), [])):
        path, under = starter(game, language), terms(game)
        (outcome,) = play_batch(built(path, under=under), under, cases_of(game, 1), sandbox()).outcomes
        assert (path.stem, outcome.verdict) == ("function", "solved" if guesses else "gave_up"), outcome
        assert [move.guess for move in outcome.moves[:3]] == guesses
        assert ("This game lists none" in outcome.detail) == (not guesses)


def test_chance_rules_out_exact_scores():
    assert why_not_every_secret(Boat(), Boat.rules, "a list") is None
    assert "only a sample" in why_not_every_secret(DeclaredCoin(), Boat.rules, "a list")


class Near(Game):
    name = title = summary = rules_page = "near"
    reply_type = str

    def shared_lists(self, rules):
        return Lists(*[tuple(map(str, range(1, 101)))] * 2)

    def answer(self, case, moves, guess):
        gap = int(case.secret) - int(guess)
        return Answer("close" if abs(gap) <= 2 else "higher" if gap > 0 else "lower", hit=abs(gap) <= 2)


def test_a_guess_that_can_win_is_not_called_ruled_out():
    game = Near()
    case = replace(cases_of(game)[0], secret="90")
    steps = review(game, game.rules.limit, case, played(game, case, ["1", "2", "1"]).moves).steps
    assert [step.flaw for step in steps] == ["weak", "weak", "repeated"]


class FlatGrid(DrawnBoat):
    scene = Scene.GRID

    def grid(self, secret, moves):
        return Grid("AB", "123", [Square()] * 6)


class DrawnInteger(Number):
    def draw_secret(self, rules, draws):
        return draws.below(1_000)


class PlainTuple(Number):
    def answer(self, case, moves, guess):
        return 0, False


@pytest.mark.parametrize(
    ("kind", "cause"),
    [(FlatGrid, "a list of rows"), (DrawnInteger, "must be a str"), (PlainTuple, "must return an `Answer`")],
)
def test_the_check_names_a_newcomers_mistake(kind, cause):
    problems = [problem for _, problem in check_game(kind(), sandbox()) if problem]
    assert cause in problems[0]


def test_a_grid_of_the_wrong_shape_is_drawn_as_rows():
    assert grid_of(FlatGrid(), "123", []) is None
