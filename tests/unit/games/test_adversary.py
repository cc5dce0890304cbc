"""The adversary never lies, always keeps a largest group, and gives a hit only when it must."""

from collections import Counter
from random import Random

import pytest

from judge.errors import BadInput
from judge.games import Answer, Case, Game, InvalidMove, Lists, get_game
from judge.games.adversary import MOST_SECRETS, as_played
from judge.games.analysis.review import review
from judge.games.chosen_secret import read_chosen, rules_for_secret
from judge.games.master import Master
from judge.games.registry import BUILT_IN
from judge.games.settings import GivenList, configure, why_not_every_secret
from judge.outcomes import Verdict
from tests.support.trusted import baseline, cases_of, play

NUMBERS = tuple(map(str, range(40)))


class Near(Game):
    """A plug-in with a clue and chance, in which a guess wins if it is near enough."""

    name = title = "near"
    reply_type = str
    has_chance = True

    def shared_lists(self, rules):
        return Lists(NUMBERS, NUMBERS)

    def clue(self, secret):
        return str(int(secret) % 3)

    def answer(self, case, moves, guess):
        if guess not in NUMBERS:
            raise InvalidMove("not a number")
        gap = int(guess) - int(case.secret)
        return Answer("close" if abs(gap) <= 4 + case.chance().below(3) else "low" if gap < 0 else "high", abs(gap) < 2)


class Unlisted(Game):
    name = title = "unlisted"
    reply_type = int

    def draw_secret(self, rules, draws):
        return f"A{draws.below(9)} B{draws.below(9)}"

    def answer(self, case, moves, guess):
        return Answer(0, hit=guess in case.secret)


class Checked(Unlisted):
    def misfits(self, rules, words):
        return ((index, "has no A") for index, word in enumerate(words) if "A" not in word)


def against(game, words=None, **settings):
    lists = {"words": GivenList(words, "words")} if words else {}
    return configure(game, {"master": "adversary", **settings}, lists).rules


OWN = ["abide", "speed", "erase", "crane", "slate", "bacon", "dance", "cabin"]
SETUPS = [
    *((game, None, {}) for game in (*BUILT_IN.values(), Near()) if game.lists_secrets),
    *((game, OWN, {}) for game in BUILT_IN.values() if game.lists_secrets and game.own_lists),
    (get_game("wordle"), None, {"hard": True}),
]


def some_guess(game, lists, moves, alive, random):
    """Often a secret that still fits, or one of its letters, or few cases would come to a hit."""
    secret = random.choice(alive).secret
    legal = [guess for guess in (secret, *secret) if guess in lists.legal and guess not in dict(moves)]
    if legal and random.random() < 0.6:
        return random.choice(legal)
    return random.choice(game.playable(lists, moves, lists.allowed) if lists.restricted else lists.allowed)


@pytest.mark.parametrize(("game", "words", "settings"), SETUPS, ids=lambda each: getattr(each, "name", None))
def test_replies_keep_a_largest_group_and_are_true_of_the_reported_secret(game, words, settings):
    rules, random, verdicts = against(game, words, limit=30, **settings), Random(1), set()
    for number, case in enumerate(cases_of(game, 9, rules)):
        lists, master = case.lists, Master(game, rules, case)
        clues = Counter(map(game.clue, lists.words))
        assert clues[case.clue] == max(clues.values())
        alive = [Case(lists, word, case.clue, 0, case.private) for word in lists.words if game.clue(word) == case.clue]
        while not master.verdict and (number % 3 or len(master.moves) < number / 3):  # Every third bot stops early.
            before, guess = tuple(master.moves), some_guess(game, lists, master.moves, alive, random)
            answers = [game.answer(each, before, guess) for each in alive]
            misses = Counter(answer.reply for answer in answers if not answer.hit)
            reply, is_hit = master.reply_to(guess), master.verdict is Verdict.SOLVED
            assert is_hit == (not misses)
            assert is_hit or misses[reply] == max(misses.values())
            alive = [each for each, answer in zip(alive, answers, strict=True) if answer[:2] == (reply, is_hit)]
        master.end(Verdict.GAVE_UP)
        verdicts.add(master.verdict)
        reported = as_played(game, rules, case, master.outcome())
        assert reported.secret in [each.secret for each in alive]
        honest = Master(game, rules.honest, reported)
        for guess, _ in master.moves:
            honest.reply_to(guess)
        honest.end(Verdict.GAVE_UP)
        assert honest.outcome() == master.outcome()
    assert {Verdict.SOLVED, Verdict.GAVE_UP} <= verdicts


def test_knuths_strategy_needs_exactly_5_guesses_however_ties_are_broken():
    game = get_game("mastermind")
    rules = against(game)
    outcomes = play(game, baseline(game, "Knuth"), cases_of(game, 100, rules), rules)
    assert {(outcome.verdict, outcome.cost, outcome.score) for outcome in outcomes} == {("solved", 5, 500)}
    assert len({outcome.moves for outcome in outcomes}) > 10


def test_ties_follow_the_private_randomness_and_not_the_bots_seed():
    game = get_game("mastermind")
    rules = against(game)
    cases = cases_of(game, 12, rules)

    def replies(seed_and_private):
        cases_ = (Case(cases[0].lists, "1111", "", *pair) for pair in seed_and_private)
        return {Master(game, rules, case).reply_to("1122") for case in cases_}

    assert replies((0, case.private) for case in cases) == {"0 0", "0 1", "1 0"}
    assert len(replies((case.seed, cases[0].private) for case in cases)) == 1


def test_a_guess_that_hard_mode_forbids_is_an_invalid_move():
    game = get_game("wordle")
    rules = against(game, ["crane", "crate"], hard=True)
    master = Master(game, rules, *cases_of(game, 1, rules))
    assert master.reply_to("crane") is not None
    assert master.reply_to("moist") is None
    assert master.verdict is Verdict.INVALID_MOVE


def test_the_baseline_that_is_written_for_it_beats_the_best_other_one():
    game = get_game("guess-the-word")
    rules = against(game)
    cases = cases_of(game, 20, rules)
    own, other = (play(game, baseline(game, name), cases, rules) for name in ("worst case", "information"))
    assert max(each.cost for each in own) <= 9
    assert sum(each.cost for each in own) <= sum(each.cost for each in other) - len(cases) / 2


@pytest.mark.parametrize(("name", "bot"), [("guess-the-word", "random"), ("hangman", "most words")])
def test_a_replay_weighs_each_move_by_the_reply_that_it_got(name, bot):
    game = get_game(name)
    rules = against(game)
    cases = cases_of(game, 2, rules)
    for case, outcome in zip(cases, play(game, baseline(game, bot), cases, rules), strict=True):
        steps = review(
            game, rules.limit, as_played(game, rules, case, outcome), outcome.moves, has_adversary=True
        ).steps
        assert [step.own.left for step in steps[:-1]] == [step.fitting.count for step in steps[:-1]]
        assert all((step.advice.risk, step.advice.left) <= (step.own.risk, step.own.left) for step in steps)


def test_the_number_of_secrets_is_limited():
    with pytest.raises(BadInput, match=f"46,656 secrets: the adversary weighs at most {MOST_SECRETS:,}"):
        against(get_game("mastermind"), pegs=6)


def test_what_needs_a_list_of_secrets_is_refused_without_one():
    game = Unlisted()
    assert "in no list" in why_not_every_secret(game, game.rules, "a list")
    with pytest.raises(BadInput, match="lists no secrets"):
        against(game)
    with pytest.raises(BadInput, match="takes no list of words: it draws its secrets"):
        configure(game, {}, {"words": GivenList(OWN, "words")})
    with pytest.raises(BadInput, match="No secret can be chosen"):
        rules_for_secret(game, game.rules, bytes(32), "A1 B2", "")


def test_a_game_that_can_check_an_unlisted_secret_takes_it_as_typed():
    game = Checked()
    assert read_chosen(game, " A1 B2\n") == "A1 B2"
    assert rules_for_secret(game, game.rules, bytes(32), "A1 B2", "") == game.rules
    for secret, cause in (("B2", "has no A"), ("A1\nB2", "one line"), ("A" * 1001, "1,000 characters")):
        with pytest.raises(BadInput, match=cause):
            rules_for_secret(game, game.rules, bytes(32), secret, "")
