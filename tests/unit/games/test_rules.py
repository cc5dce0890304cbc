"""Each game against a naive second implementation, and what all games have in common."""

from collections import Counter
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.games import Case, CaseSet, InvalidMove, Lists, get_game, make_cases
from judge.games.settings import GivenList, configure
from judge.outcomes import Move

HANGMAN, WORDLE, MASTERMIND = map(get_game, ("hangman", "wordle", "mastermind"))
CODES = MASTERMIND.shared_lists(MASTERMIND.rules)


def case_of(game, secret, *others):
    words = tuple(dict.fromkeys((secret, *others)))
    lists = game.shared_lists(configure(game, {}, {"words": GivenList(words, "words")}).rules)
    return Case(lists, secret, game.clue(secret), 0)


def replay(game, case, guesses):
    moves, answers = [], []
    for guess in map(game.spelling, guesses):
        answers.append(game.answer(case, moves, guess))
        moves.append(Move(guess, answers[-1].reply))
    return moves, answers


@given(st.text("abcdé", min_size=1, max_size=12), st.text("abcdéxAÉ", max_size=12))
def test_hangman_agrees_with_a_naive_master(secret, guesses):
    case = case_of(HANGMAN, secret)
    moves, answers = replay(HANGMAN, case, guesses)
    named, missed = "", ""
    for letter, answer in zip(guesses.lower(), answers, strict=True):
        miss = letter in named or letter not in secret
        missed += letter * (letter not in secret + missed)
        named += letter
        mask = "".join(each if each in named else "_" for each in secret)
        assert (answer.reply, answer.cost, answer.hit) == (mask, miss, mask == secret and not miss)
    shown = [f"{at + 1}{secret[at].upper()}" for at in range(len(secret)) if secret[at] in named]
    assert HANGMAN.arguments(case, moves) == [str(len(secret)), missed.upper() or "0", *shown]


@given(st.text("abc", min_size=5, max_size=5), st.text("abcd", min_size=5, max_size=5))
def test_wordle_agrees_with_a_naive_master(secret, guess):
    def mark(at):
        letter = guess[at]
        greens = sum(guess[other] == secret[other] == letter for other in range(5))
        earlier = sum(guess[other] == letter != secret[other] for other in range(at))
        return "g" if letter == secret[at] else "y" if greens + earlier < secret.count(letter) else "-"

    answer = WORDLE.answer(case_of(WORDLE, secret, guess), [], guess)
    assert (answer.reply, answer.hit, answer.cost) == ("".join(map(mark, range(5))), guess == secret, 1)


@given(st.sampled_from(CODES.words), st.sampled_from(CODES.words))
def test_mastermind_agrees_with_a_naive_master(secret, guess):
    left = [pair for pair in zip(secret, guess, strict=True) if pair[0] != pair[1]]
    misplaced = (Counter(pair[0] for pair in left) & Counter(pair[1] for pair in left)).total()
    answer = MASTERMIND.answer(Case(CODES, secret, "", 0), [], guess)
    assert (answer.reply, answer.hit, answer.cost) == (f"{4 - len(left)} {misplaced}", guess == secret, 1)


def test_the_code_golf_arguments():
    case = case_of(HANGMAN, "people")
    assert HANGMAN.arguments(case, []) == ["6", "0"]
    assert " ".join(HANGMAN.arguments(case, replay(HANGMAN, case, "XEBPZ")[0])) == "6 XBZ 1P 2E 4P 6E"
    long = case_of(HANGMAN, "understand")
    assert HANGMAN.arguments(long, replay(HANGMAN, long, "d")[0]) == ["10", "0", "3D", "10D"]
    german = case_of(HANGMAN, "maß")
    assert HANGMAN.arguments(german, replay(HANGMAN, german, "ß")[0]) == ["3", "0", "3ß"]


def test_a_final_sigma_is_named_by_its_capital():
    lists = case_of(HANGMAN, "ΟΔΟΣ").lists
    _, answers = replay(HANGMAN, Case(lists, lists.words[0], "____", 0), "ΟΔΣ")
    assert (answers[-1].hit, sum(answer.cost for answer in answers)) == (True, 0)


def test_a_repeated_letter_is_remarked_on():
    remarks = [answer.remark for answer in replay(HANGMAN, case_of(HANGMAN, "people"), "uUee")[1]]
    assert remarks == [
        "",
        "The bot named U again, which had already missed.",
        "",
        "The bot named E again, which was already revealed.",
    ]


@pytest.mark.parametrize(
    ("game", "secret"),
    [(HANGMAN, "people"), (WORDLE, "abide"), (MASTERMIND, "1123")],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_table_on_the_rules_page(game, secret):
    rows = [line.replace("`", "").split("|")[1:3] for line in game.rules_page.splitlines() if line.startswith("| `")]
    case = Case(game.shared_lists(game.rules), secret, game.clue(secret), 0)
    moves, _ = replay(game, case, [guess.strip() for guess, _ in rows])
    assert [move.reply for move in moves] == [reply.strip() for _, reply in rows] != []


@pytest.mark.parametrize(
    ("game", "guess"),
    [
        (HANGMAN, ""),
        (HANGMAN, "ab"),
        (HANGMAN, "0"),
        (HANGMAN, "_"),
        (WORDLE, "qqqqq"),
        (MASTERMIND, "1117"),
        (MASTERMIND, "111"),
    ],
)
def test_what_is_no_move_is_quoted(game, guess):
    [case] = make_cases(game, game.rules, bytes(32), CaseSet.FINAL, [0])
    with pytest.raises(InvalidMove, match=repr(guess)):
        game.answer(case, [], guess)


def test_the_default_lists():
    assert (len(CODES.words), CODES.words[0], CODES.words[-1]) == (1296, "1111", "6666")
    wordle = WORDLE.shared_lists(WORDLE.rules)
    assert set(wordle.words) < wordle.legal
    assert "".join(HANGMAN.shared_lists(HANGMAN.rules).allowed) == "abcdefghijklmnopqrstuvwxyz"


@pytest.mark.parametrize(
    ("name", "pinned"),
    [
        ("hangman", "56cd0bc4ceda3d3dcae4ede21a8551bf"),
        ("wordle", "f8e9d907fbf8e5e51266b5107d3605be"),
        ("mastermind", "a45b1839ae1279c503edb0f9d058795f"),
    ],
)
def test_cases_are_pinned(name, pinned):
    game = get_game(name)
    cases = list(make_cases(game, game.rules, bytes(range(32)), CaseSet.FINAL, range(100)))
    everything = (cases[0].lists.words, cases[0].lists.allowed, [(case.secret, case.clue, case.seed) for case in cases])
    assert sha256(repr(everything).encode()).hexdigest()[:32] == pinned


def test_which_secrets_fit_and_what_to_play_next():
    lists = case_of(HANGMAN, "people", "pebble", "temple", "settle", "cat", "eerier").lists
    assert HANGMAN.fitting(lists, "______", [Move("e", "_e___e")]) == ["people", "pebble", "temple", "settle"]
    moves = [Move("e", "_e___e"), Move("s", "_e___e"), Move("l", "_e__le")]
    assert HANGMAN.advise(lists, HANGMAN.fitting(lists, "______", moves), moves) == "p"

    # One word that cannot be the secret tells all four apart, and none of them does.
    words = ("batch", "catch", "hatch", "match")
    lists = Lists((*words, "other"), (*words, "other", "climb"))
    moves = [Move("other", "-yy--")]
    assert WORDLE.fitting(lists, "", moves) == list(words)
    assert WORDLE.advise(lists, words, moves) == "climb"
    assert MASTERMIND.fitting(CODES, "", [Move("1122", "0 4")]) == ["2211"]
