"""A finished contest verifies whenever its entrants deleted their accounts."""

from dataclasses import replace

import pytest

from judge.archive.reader import open_archive
from judge.archive.verification import LiveSite, verify
from judge.games import CaseSet, Sizes, get_game, make_cases
from judge.scheduling.completion import prepare_result, store_result
from judge.schemas.standings import Leaderboard
from judge.schemas.terms import ContestTerms
from judge.store.models import TieBreak
from tests.support.demo import play
from tests.support.trusted import with_luck


def play_truly(cup, job):
    game = get_game(job.game)
    cases = list(make_cases(game, job.rules, job.key, job.case_set, job.indexes))
    outcomes = [replace(play(game, job.rules, case, 1), log="printed") for case in cases]
    if job.luck_adjusted:
        outcomes = with_luck(game, job.rules, cases, outcomes)
    with cup.database.write() as session:
        assert store_result(session, job.lease, prepare_result(job, outcomes, 0.25, "test"))


def settle(cup):
    for _ in range(3):
        cup.advance()
        while job := cup.lease():
            play_truly(cup, job)


def leave(cup, who):
    assert cup.send("POST", "//account/delete", who, name=who).status_code == 204


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_archive_verifies_after_each_deletion_and_after_a_rejudge(cup, tmp_path):
    def verified():
        (tmp_path / "archive.zip").write_bytes(cup.send("GET", "/archive.zip", None).content)
        live = LiveSite("test", ContestTerms(**cup.get("/terms", None)), Leaderboard(**cup.get("/leaderboard", None)))
        with open_archive(tmp_path / "archive.zip") as archive:
            result = verify(archive, live=live)
        assert result.findings.failures == []
        return {numbers[row.submission]: row.games for row in result.rows}

    sizes = Sizes(practice=1, provisional=2, final=2, final_batch=1)
    cup.set(sizes=sizes, open_sources=True, tie_break=TieBreak.BYTES)
    numbers = {cup.submit(who): who for who in ("before", "during", "after", "stays")}
    settle(cup)
    leave(cup, "before")
    cup.close()
    cup.advance()
    half = cup.lease()
    assert (numbers[half.lease.submission_id], half.case_set) == ("during", CaseSet.FINAL)
    play_truly(cup, half)
    leave(cup, "during")
    settle(cup)
    games = {"before": 0, "during": 0, "after": 2, "stays": 2}
    assert verified() == games
    leave(cup, "after")
    assert verified() == games
    cup.do("POST", "/rejudge", reason="Again.")
    settle(cup)
    cup.do("POST", "/rejudge/apply")
    assert verified() == games
