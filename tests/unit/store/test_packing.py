import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.errors import JudgeFailure
from judge.games import CaseSet, get_game, make_cases
from judge.outcomes import Move, Outcome, Verdict
from judge.store.packing import FORMAT, Packed, keep_worst_logs, pack, unpack, unpack_numbers
from tests.support.rows import KEY, first_fit_moves

texts = st.text(st.characters(exclude_categories=()), max_size=8)
moves = st.lists(st.builds(Move, texts, st.integers() | texts), max_size=4).map(tuple)
marks = st.lists(st.integers(0, 20_000), max_size=4).map(tuple)
outcomes = st.builds(Outcome, st.sampled_from(Verdict), st.integers(0, 2**31 - 1), moves, texts, texts, marks)


@given(st.lists(outcomes, max_size=6))
def test_outcomes_come_back_as_they_were(played):
    packed = pack(played)
    assert unpack(packed) == played
    assert list(unpack_numbers(packed.format, packed.costs)[0]) == [outcome.cost for outcome in played]


def test_format_1_stays_readable():
    costs = "789c636260601001620000680017"
    rest = (
        "789cab562a4b2d4ac94c2e2956b28a562acecf294b4d51d2514a2e4a2cce00b26275947252f3d24b3240d2463a86407e7a69"
        "6a71712a587962527272551550796272723698717825484b516a414e265889898e998e523c443425b524313307ac11a8b23c"
        "a3126c7a7e3a4c04c8548aad0500cde52f10"
    )
    assert unpack(Packed(1, bytes.fromhex(costs), bytes.fromhex(rest))) == [
        Outcome(Verdict.SOLVED, 2, (Move("abcczz", 4), Move("acckzz", 6))),
        Outcome(Verdict.CRASHED, 20, (Move("é", "_é"),), "why", "log"),
    ]


def test_an_unknown_format_is_refused():
    with pytest.raises(JudgeFailure, match="newer Tenguess"):
        unpack(pack([])._replace(format=FORMAT + 1))


def first_fit(case):
    made = tuple(map(Move._make, first_fit_moves(case)))
    return (
        Outcome(Verdict.SOLVED, len(made), made) if made[-1].reply == 6 else Outcome(Verdict.OUT_OF_GUESSES, 20, made)
    )


def test_a_hidden_case_takes_under_50_bytes():
    game = get_game("guess-the-word")
    played = [first_fit(case) for case in make_cases(game, game.rules, KEY, CaseSet.PROVISIONAL, range(250))]
    packed = pack(played)
    assert len(packed.costs) + len(packed.outcomes) < 50 * len(played)


def test_logs_are_kept_for_the_three_worst_cases_that_have_one():
    played = [
        Outcome(Verdict.SOLVED, 3, (Move("a", 1),), log="easy", log_marks=(2,)),
        Outcome(Verdict.OUT_OF_GUESSES, 20),
        Outcome(Verdict.SOLVED, 9, log="hard", log_marks=(3,)),
        Outcome(Verdict.SOLVED, 8, detail="late", log="fair"),
        Outcome(Verdict.GAVE_UP, 20, log="lost"),
        Outcome(Verdict.CRASHED, 20, detail="why"),
    ]
    kept = keep_worst_logs(played)
    assert [outcome.detail + outcome.log for outcome in kept] == ["", "", "hard", "", "lost", "why"]
    assert [outcome.log_marks for outcome in kept[:3]] == [(), (), (3,)]
    assert [(o.verdict, o.cost, o.moves) for o in kept] == [(o.verdict, o.cost, o.moves) for o in played]
