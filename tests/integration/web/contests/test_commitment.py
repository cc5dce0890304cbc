"""A new contest commits to its terms, and `verify` lists each change that was announced."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from judge.contests.access import find_contest
from judge.store.models import utc_now
from tests.integration.web.contests.test_verify_after_deletion import settle
from tests.support.commands import run
from tests.support.cup import Cup, soon
from tests.support.rows import open_contest

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def cup(web, database):
    sizes = {"practice_games": 1, "provisional_games": 2, "final_games": 2}
    return Cup(web, database, open_contest(database, slug="cup", title="Cup", game="guess-the-word", **sizes))


@pytest.fixture
def verify(cup, tmp_path):
    def finish_and_verify(*options):
        settle(cup)
        if cup.state() != "final":
            cup.close()
            settle(cup)
        (tmp_path / "cup.zip").write_bytes(cup.send("GET", "/archive.zip", None).content)
        return run("verify", tmp_path / "cup.zip", *options)

    return finish_and_verify


def test_a_change_that_was_not_announced_fails(cup, verify):
    with cup.database.read() as session:
        rules = find_contest(session, "cup").rules
    cup.set(rules=replace(rules, penalty=99))
    cup.submit("ada")
    result = verify()
    assert result.exit_code == 1
    assert "terms.rules.penalty is 99, and the contest announced 20" in result.output


def test_each_announced_change_is_listed(cup, verify):
    cup.edit(title="Renamed", max_bytes=5000, final_games=3)
    cup.submit("ada")
    settle(cup)
    cup.do("POST", "/rejudge", reason="Too kind.", contest=cup.get("/spec") | {"settings": {"penalty": 30}})
    settle(cup)
    cup.do("POST", "/rejudge/apply")
    assert "rules.penalty from 20 to 30. Reason: Too kind." in verify().output
    changes = json.loads(verify("--json").output)["changes"]
    assert [(each["field"], each["old"], each["new"]) for each in changes] == [
        ("sizes.final", 2, 3),
        ("rules.penalty", 20, 30),
    ]
    assert "Final cases: was 2, now 3" in cup.news()[-1]


def test_the_hash_from_the_start_holds_through_changes_and_shows_a_rewritten_history(cup, verify):
    noted = cup.get("", None)["terms_sha256"]
    cup.edit(settings={"penalty": 30})
    cup.submit("ada")
    assert verify("--terms-sha256", noted).exit_code == 0
    cup.set(terms_history=cup.get("/terms")["history"][1:])
    assert verify().exit_code == 0
    assert verify("--terms-sha256", noted).exit_code == 1


def test_until_the_start_a_contest_commits_anew(cup):
    first = cup.get()["terms_sha256"]
    cup.set(starts_at=utc_now() + timedelta(days=1))
    cup.edit(words=["acckzz", "ccbazz"])
    terms = cup.get("/terms")
    assert (len(terms["history"]), cup.news()) == (1, [])
    assert terms["terms_sha256"] != first


def test_a_contest_that_committed_to_nothing_verifies_and_says_so(cup, verify):
    cup.set(terms_history=None)
    cup.edit(settings={"penalty": 30})
    cup.submit("ada")
    result = verify()
    assert result.exit_code == 0
    assert "did not commit to its terms" in result.output
    assert verify("--terms-sha256", "0" * 64).exit_code == 1


def test_moving_the_start_of_a_contest_that_has_begun_does_not_renew_its_commitment(cup):
    first = cup.get()["terms_sha256"]
    cup.edit(starts_at=soon(days=1))
    cup.edit(settings={"penalty": 30})
    assert cup.get()["terms_sha256"] == first
    assert "was 20, now 30" in cup.news()[0]


def test_a_change_to_raw_scores_is_listed_by_name(cup, verify):
    cup.edit(scoring="raw")
    cup.submit("ada")
    assert "scoring from luck_adjusted to raw" in verify().output.replace('"', "")
