import json
import random
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import Counter

import pytest

from judge.errors import BadInput
from judge.games import Answer, Game, Rules, by_hand, get_game
from judge.games.builtin.guess_the_word import GuessTheWord
from judge.games.by_hand import deal, resume
from judge.games.master import Master
from tests.support.bots import GAME


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(by_hand.secrets, "choice", random.Random(1).choice)


@pytest.mark.parametrize("name", ["guess-the-word", "hangman", "wordle", "mastermind"])
def test_hints_solve_a_case_whose_replies_all_fit_the_secret_shown_at_the_end(name):
    game = get_game(name)
    hand = deal(game, 7)
    while not hand.over:
        hand = hand.guess(f" {hand.hint().guess.upper()} ")
    again = resume(game, hand.state)
    assert (again.solved, again.cost, again.moves) == (True, hand.cost, hand.moves)
    for number, move in enumerate(hand.moves):
        assert game.answer(again.ending(), hand.moves[:number], move.guess).reply == move.reply
    assert again.by_advice().moves == hand.moves
    assert json.loads(urlsafe_b64decode(hand.state + "==")) == [7, [list(move) for move in hand.moves], 1]
    with pytest.raises(BadInput, match="over"):
        hand.guess(hand.lists.allowed[0])


def test_every_secret_is_as_likely_as_if_it_had_been_drawn_at_the_start():
    class Small(GuessTheWord):
        rules = Rules(words=("aaa", "aab", "bbb", "ccc", "ddd"))

    start, found = deal(Small(), 1), Counter()
    for _ in range(1000):
        hand = start
        while not hand.over:
            hand = hand.guess(hand.fitting[0].secret)
        found[hand.ending().secret] += 1
    assert len(found) == 5
    assert all(160 < count < 240 for count in found.values())


@pytest.mark.parametrize(
    ("name", "guesses", "reason"),
    [
        ("guess-the-word", ["nope"], "not in the list"),
        ("hangman", ["e", "E"], "already tried 'e'"),
        ("hangman", ["ab"], "one letter"),
        ("mastermind", ["1 1 2 9"], "'1129' is not one of the codes"),
        ("wordle", [" "], "type a guess"),
    ],
)
def test_a_slip_is_refused_with_its_reason(name, guesses, reason):
    hand = deal(get_game(name), 7)
    for guess in guesses[:-1]:
        hand = hand.guess(guess)
    with pytest.raises(BadInput, match=reason):
        hand.guess(guesses[-1])


def test_a_state_that_was_never_played_is_refused():
    word = deal(GAME, 1).lists.words[0]
    shapes = [1, [], ["1", [], 0], [1, 2, 0], [1, [[1, 1]], 0], [1, [[word, 99]], 0], [1, [[word, 0]] * 2, 0]]
    shapes += [[1, [[word, 0]], 1], [1, [[word, False]], 0]]
    texts = [json.dumps(shape).encode() for shape in shapes] + [b"[" * 5000, b"\xff", b"[1,[],0]" + b" " * 9000]
    for state in ["é", "a", *(urlsafe_b64encode(text).decode() for text in texts)]:
        with pytest.raises(BadInput, match="holds no case"):
            resume(GAME, state)


@pytest.mark.parametrize("name", ["guess-the-word", "hangman", "wordle", "mastermind"])
def test_the_adversary_replies_as_it_would_to_a_bot(name):
    game = get_game(name)
    rules = by_hand.rules_from(game, {"master": "adversary", "limit": "1"})
    hand = deal(game, 7, rules)
    master = Master(game, rules, hand.fitting[0])
    while not hand.over:
        hand = resume(game, hand.guess(hand.hint().guess).state, rules)
        master.reply_to(hand.moves[-1].guess)
    assert (hand.moves, hand.solved) == (tuple(master.moves), master.verdict == "solved")
    assert (hand.rules.limit, hand.by_advice().moves) == (game.rules.limit, hand.moves)


def test_the_longest_game_of_battleship_fits_its_url_and_a_repeat_is_free():
    game = get_game("battleship")
    hand = deal(game, 7)
    squares = [square for row in game.grid(hand.ending().secret, ()).squares for square in row]
    for square in sorted(squares, key=lambda square: square.text):  # The water first.
        hand = hand.guess(square.guess.lower())
    again = resume(game, hand.state)
    assert (again.solved, again.cost, len(again.state) < 2_000) == (True, 100, True)
    with pytest.raises(BadInput, match="already tried 'A1'"):
        deal(game, 7).guess("A1").guess("a 1")


class Coins(Game):
    """It lists neither secrets nor guesses, and each reply is a toss."""

    name, title, reply_type, has_chance, rules = "coins", "Coins", int, True, Rules(limit=100, penalty=101)

    def draw_secret(self, rules, draws):
        return "open sesame"

    def answer(self, case, moves, guess):
        return Answer(case.chance().below(2**40) >> len(moves) & 1, guess == case.secret)


def test_a_game_without_lists_takes_any_guess_again_and_keeps_its_chance():
    hand = deal(Coins(), 7)
    for _ in range(20):
        hand = resume(Coins(), hand.guess("again").state)
    assert {move.reply for move in hand.moves} == {0, 1}
    assert hand.guess(" open  sesame ").solved
    for guess in ("x" * 201, "\ud800"):
        with pytest.raises(BadInput, match="at most 200 characters"):
            hand.guess(guess)
    for _ in range(4):
        hand = hand.guess("é" * 200)
    with pytest.raises(BadInput, match="no longer fit in its URL"):
        hand.guess("é" * 200)
