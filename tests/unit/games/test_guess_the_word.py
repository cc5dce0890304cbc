import math
import re
from collections import Counter
from hashlib import sha256, shake_256
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.errors import BadInput
from judge.games import CaseSet, Draws, Mark, Rules, Sizes, batches, make_cases
from judge.games.cases import set_and_batch_size, with_provisional
from judge.outcomes import Move
from judge.ranking import Tally
from tests.support.bots import GAME, case, dealt, play

KEY = bytes(range(32))
WORD = st.text("abc", min_size=6, max_size=6)


def cases(indexes, key=KEY, case_set=CaseSet.FINAL, rules=GAME.rules, **options):
    return list(make_cases(GAME, rules, key, case_set, indexes, **options))


@given(st.lists(WORD, min_size=1, unique=True), WORD)
def test_replies_agree_with_a_naive_master(words, stray):
    secret = words[0]
    for guess in (*words, stray):
        matches = len([at for at in range(6) if guess[at] == secret[at]]) if guess in words else -1
        assert GAME.answer(case(secret, tuple(words)), [], guess) == (matches, matches == 6, 1, "")


def test_a_case_is_100_different_words_and_one_of_them():
    for dealt_case in cases(range(200)):
        words = dealt_case.lists.words
        assert len(set(words)) == len(words) == 100
        assert re.fullmatch("[a-z]{6}( [a-z]{6})*", " ".join(words))
        assert dealt_case.secret in words


def test_cases_are_pinned():
    everything = [(one.lists.words, one.secret, one.seed) for one in cases(range(100))]
    assert (
        sha256(repr(everything).encode()).hexdigest()
        == "3a68ea579f3a61dedf01c96337dd887e7a05bdea90379c95bd90f3bad3537603"
    )


def test_the_documented_derivation_gives_the_same_case():
    def draw(label, size):
        return shake_256(b"\0".join([KEY, b"guess-the-word", b"1", b"final", b"7", label, b"1"])).digest(size)

    letters = "".join(ascii_lowercase[byte % 26] for byte in draw(b"setting", 758) if byte < 234)
    words = tuple(letters[at : at + 6] for at in range(0, 600, 6))
    [seventh] = cases([7])
    assert seventh.lists.words == words
    assert seventh.secret == words[int.from_bytes(draw(b"secret", 24)) % 100]
    assert seventh.seed == int.from_bytes(draw(b"seed", 24)) % 2**31


def test_a_case_depends_on_key_set_and_index_and_on_nothing_else():
    assert cases([5]) == cases(range(9))[5:6]
    others = [*cases([5, 6]), *cases([5], key=bytes(32)), *cases([5], case_set=CaseSet.PRACTICE)]
    assert len({one.secret for one in others}) == len({one.seed for one in others}) == 4


def chi_squared(counts, bins):
    expected = counts.total() / bins
    assert len(counts) == bins
    return sum((count - expected) ** 2 / expected for count in counts.values())


def test_letters_and_secrets_are_uniform():
    many = cases(range(3_000))
    # The bounds are the 99.9th percentiles for 25 and 99 degrees of freedom.
    assert chi_squared(Counter("".join("".join(one.lists.words) for one in many)), 26) < 52.6
    assert chi_squared(Counter(one.lists.words.index(one.secret) for one in many), 100) < 148.2


def test_letters_beyond_ascii():
    assert set(Draws(b"seed").letters("äßж", 200)) == set("äßж")


def test_every_secret_once():
    rules = Rules(words=("aa", "bb", "cc"))
    assert [one.secret for one in cases(range(3), rules=rules, every_secret=True)] == ["aa", "bb", "cc"]


@pytest.mark.parametrize("size", [0, 31, 33])
def test_a_key_has_32_bytes(size):
    with pytest.raises(BadInput, match="exactly 32"):
        cases([0], key=bytes(size))


def test_batches_cover_the_set():
    assert batches(501, 250) == [range(250), range(250, 500), range(500, 501)]


def test_cells_mark_the_matching_positions():
    marks = [cell.mark is Mark.HIT for cell in GAME.cells("acckzz", Move("abcczz", 4))]
    assert marks == [True, False, True, False, True, True]
    assert {cell.mark for cell in GAME.cells("acckzz", Move("acc", -1))} == {Mark.PLAIN}


# From an independent simulation of 100,000 cases.
@pytest.mark.parametrize(
    ("name", "share", "cost"), [("random", 0.933, 7.12), ("fewest zeros", 0.9986, 5.68), ("minimax", 0.9986, 5.64)]
)
def test_baselines_agree_with_the_independent_figures(name, share, cost):
    [baseline] = [baseline for baseline in GAME.baselines if baseline.name == name]
    tally = Tally.of(play(baseline.bot, dealt(3_000)))
    assert set(tally.verdicts) == {"solved", "out_of_guesses"}
    assert abs(tally.solved / 3_000 - share) < 3 * math.sqrt(share * (1 - share) / 3_000)
    low, high = tally.interval(20)
    assert abs(tally.cost - cost) < 0.75 * (high - low)  # Three standard errors.


@pytest.mark.parametrize(("cases", "batch"), [(1_000, 250), (9_999, 250), (10_000, 1_000)])
def test_a_long_set_has_a_finals_batches(cases, batch):
    assert set_and_batch_size(with_provisional(Sizes(final=1_000), cases), CaseSet.PROVISIONAL) == (cases, batch)
